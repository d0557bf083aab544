import type { Frame, Trace, View } from '@zb/geometry';
import { Meter, type Steps } from '@zb/geometry/internal';
import { ActiveEdges } from './active-edges';
import { firstPixelFrom, nextEdge, NONE, type PolygonTable } from './polygon-table';

/**
 * A bucket for each scan line, with the edges that it is the first to cross. A line crosses an edge at its upper end
 * but not at its lower end, so it always meets one left and one right edge of a polygon, and never a horizontal one.
 */
export class EdgeTable {
  /** Each bucket is a linked list: its first edge, and for each edge the next. */
  readonly buckets: Int32Array;
  readonly next: Int32Array;
  size = 0;
  /** The most polygons that any one line crosses. */
  mostActive = 0;

  private constructor(polygons: PolygonTable, { view, meter }: Frame) {
    this.buckets = meter.allocate(Int32Array, view.height).fill(NONE);
    this.next = meter.allocate(Int32Array, 3 * polygons.count);
  }

  static *of(polygons: PolygonTable, frame: Frame): Steps<EdgeTable> {
    const { view, meter, trace } = frame;
    const { count } = polygons;
    const table = new EdgeTable(polygons, frame);
    const changeOfActive = meter.allocate(Int32Array, view.height + 1);
    // Backwards, which leaves each bucket in the order of the ids.
    yield* meter.inPieces(count, (start, end) => table.add(polygons, count - end, count - start, view, changeOfActive));

    for (let y = 0, activeEdges = 0; y < view.height; y++) {
      activeEdges += changeOfActive[y];
      table.mostActive = Math.max(table.mostActive, activeEdges / 2);
    }
    meter.release(changeOfActive);
    if (trace) table.report(polygons, trace);
    return table;
  }

  private add(
    polygons: PolygonTable,
    start: number,
    end: number,
    { width, height }: View,
    changeOfActive: Int32Array,
  ): void {
    for (let polygon = end - 1; polygon >= start; polygon--) {
      if (!polygons.reachesAColumn(polygon, width)) continue;
      for (let edge = 3 * polygon; edge < 3 * polygon + 3; edge++) {
        const from = firstPixelFrom(polygons.yOf(edge));
        const to = firstPixelFrom(polygons.yOf(nextEdge(edge)));
        const firstLine = Math.max(Math.min(from, to), 0);
        const endLine = Math.min(Math.max(from, to), height);
        if (firstLine >= endLine) continue;
        this.next[edge] = this.buckets[firstLine];
        this.buckets[firstLine] = edge;
        this.size++;
        changeOfActive[firstLine]++;
        changeOfActive[endLine]--;
      }
    }
  }

  private report(polygons: PolygonTable, trace: Trace): void {
    // Not from the frame's meter: a trace must not change the memory that is reported.
    const edges = new ActiveEdges(polygons, 1, new Meter());
    this.buckets.forEach((first, y) => {
      for (let edge = first; edge !== NONE; edge = this.next[edge]) {
        const place = edges.start(0, edge, y);
        trace({
          kind: 'edge-table',
          ...edges.describe(place),
          y,
          endY: edges.endLine[place],
          slope: edges.slope(place),
        });
      }
    });
  }
}
