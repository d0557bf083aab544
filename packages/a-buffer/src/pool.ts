import { forEachSpan, type Frame, type ScreenTriangle, type ScreenTriangles } from '@zb/geometry';
import { type Steps, SUBPIXELS } from '@zb/geometry/internal';
import type { SampleDepths } from './depths';
import type { Sample } from './samples';

/** Ends a list. Fragments are numbered from 1. */
export const NONE = 0;

const TRIANGLES_IN_A_STEP = 4096;

/** A linked list of fragments for each pixel of some rows, all drawn from one pool that serves band after band. */
export class FragmentPool {
  count = 0;
  heads = new Uint32Array(0);
  next = new Uint32Array(0);
  triangles = new Uint32Array(0);
  /** A bit for each sample that the fragment covers, and at which nothing opaque hides it. */
  masks = new Uint8Array(0);
  /** The masks of one triangle, over the band. */
  private coverage = new Uint8Array(0);
  private readonly rowStarts: Int32Array;
  private readonly rowEnds: Int32Array;

  constructor(
    private readonly frame: Omit<Frame, 'visibility'>,
    private readonly screen: ScreenTriangles,
    private readonly samples: readonly Sample[],
    private readonly depths: SampleDepths,
  ) {
    this.rowStarts = frame.meter.allocate(Int32Array, frame.view.height);
    this.rowEnds = frame.meter.allocate(Int32Array, frame.view.height);
  }

  /** Returns false if the rows have more than `capacity` fragments. */
  *fill(top: number, rows: number, capacity: number): Steps<boolean> {
    const { view, meter } = this.frame;
    const { count } = this.screen;
    this.count = 0;
    this.heads = meter.grow(this.heads, rows * view.width).fill(NONE, 0, rows * view.width);
    this.coverage = meter.grow(this.coverage, rows * view.width);
    for (let start = 0; start < count && this.count <= capacity; start += TRIANGLES_IN_A_STEP) {
      if (start > 0) yield;
      this.add(start, Math.min(start + TRIANGLES_IN_A_STEP, count), top, rows, capacity);
    }
    return this.count <= capacity;
  }

  private add(start: number, stop: number, top: number, rows: number, capacity: number): void {
    const { view, meter } = this.frame;
    const { corners } = this.screen;
    for (let triangle = start, at = 6 * start; triangle < stop && this.count <= capacity; triangle++, at += 6) {
      const first = Math.max(
        Math.floor(Math.min(corners[at + 1], corners[at + 3], corners[at + 5]) / SUBPIXELS) - top,
        0,
      );
      const end = Math.min(
        Math.ceil(Math.max(corners[at + 1], corners[at + 3], corners[at + 5]) / SUBPIXELS) - top,
        rows,
      );
      if (first >= end) continue;
      meter.checkTime();
      this.rowStarts.fill(view.width, first, end);
      this.rowEnds.fill(0, first, end);
      this.cover(triangle, top, rows);
      for (let row = first; row < end; row++) this.link(triangle, row, capacity);
    }
  }

  /** The one coverage rule, with the triangle moved so that each sample in turn falls on the pixel centres. */
  private cover(triangle: number, top: number, rows: number): void {
    const { coverage, rowStarts, rowEnds, depths } = this;
    const { width } = this.frame.view;
    const corners = this.screen.triangle(triangle);
    this.samples.forEach((place, sample) => {
      const { x: right, y: down, opaqueDepth } = place;
      const [dx, dy] = [Math.round((right - 0.5) * SUBPIXELS), Math.round((top + down - 0.5) * SUBPIXELS)];
      const moved = corners.map(([x, y, z]) => [x - dx, y - dy, z]) as unknown as ScreenTriangle;
      forEachSpan(moved, width, rows, (row, start, end) => {
        rowStarts[row] = Math.min(rowStarts[row], start);
        rowEnds[row] = Math.max(rowEnds[row], end);
        for (let x = start; x < end; x++) {
          const opaque = opaqueDepth ? opaqueDepth[(top + row) * width + x] : 0;
          if (opaque && depths.intervalAt(triangle, x, top + row, place).hiddenBy > opaque) continue;
          coverage[row * width + x] |= 1 << sample;
        }
      });
    });
  }

  private link(triangle: number, row: number, capacity: number): void {
    const { meter, view } = this.frame;
    const { coverage, heads } = this;
    const [start, end] = [row * view.width + this.rowStarts[row], row * view.width + this.rowEnds[row]];
    if (this.count > capacity) return void coverage.fill(0, start, end);
    const room = this.count + Math.max(end - start, 0) + 1;
    const next = (this.next = meter.grow(this.next, room));
    const triangles = (this.triangles = meter.grow(this.triangles, room));
    const masks = (this.masks = meter.grow(this.masks, room));
    for (let pixel = start; pixel < end; pixel++) {
      if (!coverage[pixel]) continue;
      const fragment = ++this.count;
      next[fragment] = heads[pixel];
      heads[pixel] = fragment;
      triangles[fragment] = triangle;
      masks[fragment] = coverage[pixel];
      coverage[pixel] = 0;
    }
  }
}
