// The scan-line Z-buffer. Myers, "An efficient visible surface program", 1975.

import { defineMethod, type Counters, type Frame, type Method } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { LineBuffer } from './line-buffer';
import { leftOf, rightOf } from './tables/active-edges';
import { ActivePolygons } from './tables/active-polygons';

/** The scan-line method with a depth buffer of one line. It counts `edges`, `segments`, `depthTests` and `writes`. */
export function scanline(): Method {
  return defineMethod({ name: 'scanline', space: 'image', solve });
}

function* solve(frame: Frame): Steps<Counters> {
  // 1. Build the polygon table and the edge table.
  const active = yield* ActivePolygons.create(frame);
  const line = new LineBuffer(active, frame);
  const leftDepths = new LeftEdgeDepths(active, frame);

  for (let y = 0; y < frame.view.height; y++) {
    // 2. Bring the active edges down to this line.
    active.nextLine();
    frame.trace?.({
      kind: 'active-edges',
      y,
      edges: [...active.slots.subarray(0, active.count)].flatMap((slot) => [
        active.edges.describe(leftOf(slot)),
        active.edges.describe(rightOf(slot)),
      ]),
    });

    // 3. Between each pair of edges, keep the nearer of the polygon and the buffer.
    yield* drawSegments(active, leftDepths, line, frame);

    // 4. Send the line out, and clear the buffer.
    line.flush();
    if (frame.meter.shouldYield()) yield;
  }
  return { edges: active.edgeTable.size, segments: line.segments, depthTests: line.depthTests, writes: line.writes };
}

function* drawSegments(
  active: ActivePolygons,
  depths: LeftEdgeDepths,
  line: LineBuffer,
  { view, meter }: Frame,
): Steps {
  const { slots, edges } = active;
  for (let i = 0; i < active.count; i++) {
    if (i % 256 === 255 && meter.shouldYield()) yield;
    const slot = slots[i];
    const start = Math.min(Math.max(edges.x[leftOf(slot)], 0), view.width);
    const end = Math.min(edges.x[rightOf(slot)], view.width);
    if (i < active.survivors) depths.stepDown(slot, start);
    else depths.begin(slot, start);
    if (start < end) line.draw(slot, start, end, depths.depth[slot]);
  }
}

/** The depth of each active polygon at its first pixel of the line. */
class LeftEdgeDepths {
  readonly depth: Float64Array;
  private readonly x: Int32Array;

  constructor(
    private readonly active: ActivePolygons,
    { meter }: Frame,
  ) {
    this.depth = meter.allocate(Float64Array, active.capacity);
    this.x = meter.allocate(Int32Array, active.capacity);
  }

  /** The only time that a polygon's plane equation is solved. */
  begin(slot: number, x: number): void {
    this.depth[slot] = this.active.depthAt(slot, x);
    this.x[slot] = x;
  }

  /** One line down and Δx columns across, depth changes by −(A Δx + B) / C. */
  stepDown(slot: number, x: number): void {
    this.depth[slot] += this.active.perColumn[slot] * (x - this.x[slot]) + this.active.perLine[slot];
    this.x[slot] = x;
  }
}
