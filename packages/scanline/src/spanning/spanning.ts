// The spanning scan-line method. Watkins, "A real time visible surface algorithm", 1970.

import { defineMethod, distanceAt, type Counters, type Frame, type Method } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { leftOf, rightOf, slotOf } from '../tables/active-edges';
import { ActivePolygons } from '../tables/active-polygons';
import { NONE } from '../tables/polygon-table';
import { ActiveEdgeList } from './active-edge-list';
import { LineCoherence } from './line-coherence';
import { PolygonFlags } from './polygon-flags';
import { Span } from './span';

/** Edges passed and polygons searched between two looks at the clock. */
const WORK_PER_TIME_CHECK = 65_536;

/**
 * Watkins's method, which decides depth once for each span and has no depth buffer. It counts `edges`, `spans`,
 * `reusedSpans`, `splits`, `comparisons`, `extentTests`, `depthTests` and `writes`.
 */
export function spanningScanline(): Method {
  return defineMethod({ name: 'spanning', space: 'image', solve });
}

function* solve(frame: Frame): Steps<Counters> {
  // 1. Build the polygon table and the edge table.
  return yield* new SpanningScan(frame, yield* ActivePolygons.create(frame)).run();
}

class SpanningScan {
  private readonly list: ActiveEdgeList;
  private readonly flags: PolygonFlags;
  private readonly span: Span;
  private readonly coherence: LineCoherence;
  private readonly counters = { spans: 0, reusedSpans: 0, splits: 0, writes: 0 };
  private work = 0;

  constructor(
    private readonly frame: Frame,
    private readonly active: ActivePolygons,
  ) {
    this.list = new ActiveEdgeList(this.active, frame);
    this.flags = new PolygonFlags(this.active, frame.meter);
    this.span = new Span(this.active, this.flags, this.list, frame);
    this.coherence = new LineCoherence(this.active, this.flags, this.list, frame);
  }

  *run(): Steps<Counters> {
    const { active, list, flags, span, coherence } = this;
    for (let y = 0; y < this.frame.view.height; y++) {
      // 2. Bring the active edges down to this line, and put them back in order.
      active.nextLine();
      list.update();
      this.frame.trace?.({
        kind: 'active-edges',
        y,
        edges: Array.from(list.places.subarray(0, list.count), (place) => active.edges.describe(place)),
      });
      yield* this.scanLine();
      if (this.frame.meter.shouldYield()) yield;
    }
    return {
      edges: active.edgeTable.size,
      ...this.counters,
      comparisons: list.comparisons + flags.comparisons,
      extentTests: span.extentTests + flags.extentTests,
      depthTests: span.depthTests + coherence.depthTests,
    };
  }

  private *scanLine(): Steps {
    const { span } = this;
    const { places, column, count } = this.list;
    const { width } = this.frame.view;
    span.openBackground(0, width);
    this.coherence.startLine();

    for (let next = 0; next < count;) {
      // 3. Pass all the edges at the next x, inverting their polygons' flags.
      const x = column[places[next]];
      while (next < count && column[places[next]] === x) {
        this.passEdge(places[next++], x);
        if (this.shouldYield()) yield;
      }

      // 4. Draw each span that ends before the edges after those, and decide the one that follows it.
      const nextX = next < count ? column[places[next]] : width;
      while (span.end < nextX) {
        this.drawSpan();
        this.openSpan(span.end, span.end === x);
        if (this.shouldYield()) yield;
      }
    }
    this.drawSpan();
  }

  private passEdge(place: number, x: number): void {
    const { active, span } = this;
    const slot = slotOf(place);
    this.work += 1;
    this.coherence.pass(place);
    if (this.list.column[leftOf(slot)] === this.list.column[rightOf(slot)]) return;

    const inside = this.flags.invert(slot);
    this.frame.trace?.({
      kind: 'polygon-flag',
      ...active.describe(slot),
      edge: active.edges.edge[place],
      x,
      y: active.y,
      inside,
    });
    if (inside && x < span.end) span.challenge(slot, x);
  }

  private openSpan(x: number, isAtEdge: boolean): void {
    const { active, flags, span, coherence } = this;
    if (flags.count === 0) return span.openBackground(x, this.frame.view.width);

    const isAlone = flags.count === 1;
    const known = isAlone ? flags.top : isAtEdge ? coherence.recall() : NONE;
    span.open(known === NONE ? span.nearestAt(x) : known, x);
    this.counters.spans++;
    this.frame.trace?.({
      kind: 'span',
      ...active.describe(span.visible),
      x,
      y: active.y,
      by: isAlone ? 'alone' : known === NONE ? 'depth' : 'coherence',
      flagged: flags.describe(),
    });

    if (known === NONE) {
      this.work += flags.count;
      span.stopAtFirstCrossing();
      if (isAtEdge && !span.endsAtCrossing) coherence.remember(span.visible);
    } else if (!isAlone) {
      this.counters.reusedSpans++;
    }
  }

  private drawSpan(): void {
    const { active, span } = this;
    const { visibility, view, trace } = this.frame;
    const { y } = active;
    const slot = span.visible;
    if (slot === NONE) return;

    // What lies exactly on the far plane is not seen.
    let { start, end } = span;
    const farthest = active.farthest[slot];
    if (farthest === 0) {
      while (start < end && active.depthAt(slot, start) <= 0) start++;
      while (start < end && active.depthAt(slot, end - 1) <= 0) end--;
    }

    const { ids, depth } = visibility;
    const { projection } = view.camera;
    const id = active.idOf(slot);
    const depthStep = active.perColumn[slot];
    const atColumnZero = active.depthAt(slot, 0);
    for (let x = start, pixel = y * view.width + start; x < end; x++, pixel++) {
      const reversedZ = depthStep * x + atColumnZero;
      ids[pixel] = id;
      depth[pixel] = distanceAt(projection, reversedZ < farthest ? farthest : reversedZ > 1 ? 1 : reversedZ);
    }
    this.counters.writes += end - start;
    if (start < end) trace?.({ kind: 'write', id, y, start, end });

    if (span.endsAtCrossing) {
      this.counters.splits++;
      trace?.({ kind: 'span-split', ...active.describe(slot), x: span.end, y });
    }
  }

  private shouldYield(): boolean {
    if (this.work < WORK_PER_TIME_CHECK) return false;
    this.work = 0;
    return this.frame.meter.shouldYield();
  }
}
