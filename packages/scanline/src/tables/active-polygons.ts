import type { Frame } from '@zb/geometry';
import type { Meter, Steps } from '@zb/geometry/internal';
import { ActiveEdges, leftOf, rightOf } from './active-edges';
import { EdgeTable } from './edge-table';
import { NONE, polygonOf, PolygonTable } from './polygon-table';

/**
 * The polygons that the current line crosses. Each has a slot, which indexes the arrays here, and a pair of active
 * edges. Slots are reused, so what a line works on stays small and close together.
 */
export class ActivePolygons {
  readonly edges: ActiveEdges;
  readonly capacity: number;

  y = -1;
  /** The first `count` are in use, and the first `survivors` of those were in use on the line above too. */
  readonly slots: Int32Array;
  count = 0;
  survivors = 0;

  /** Its number in the polygon table. The lower number wins a tie. */
  readonly polygon: Int32Array;
  readonly firstLine: Int32Array;
  readonly endLine: Int32Array;
  /** The change of depth from one column to the next, −A/C, and from one line to the next, −B/C. */
  readonly perColumn: Float64Array;
  readonly perLine: Float64Array;
  /** The depth of its plane at pixel (0, 0). */
  readonly atOrigin: Float64Array;
  readonly nearest: Float32Array;
  readonly farthest: Float32Array;

  private readonly slotOfPolygon: Int32Array;
  private readonly meter: Meter;

  static *create(frame: Frame): Steps<ActivePolygons> {
    const table = yield* new PolygonTable().project(frame);
    return new ActivePolygons(frame, table, yield* EdgeTable.of(table, frame));
  }

  private constructor(
    frame: Frame,
    readonly table: PolygonTable,
    readonly edgeTable: EdgeTable,
  ) {
    const meter = (this.meter = frame.meter);
    const capacity = (this.capacity = this.edgeTable.mostActive | 0);
    this.edges = new ActiveEdges(this.table, capacity, meter);
    this.slots = meter.allocate(Int32Array, capacity);
    for (let slot = 0; slot < capacity; slot++) this.slots[slot] = slot;
    this.polygon = meter.allocate(Int32Array, capacity);
    this.firstLine = meter.allocate(Int32Array, capacity);
    this.endLine = meter.allocate(Int32Array, capacity);
    this.perColumn = meter.allocate(Float64Array, capacity);
    this.perLine = meter.allocate(Float64Array, capacity);
    this.atOrigin = meter.allocate(Float64Array, capacity);
    this.nearest = meter.allocate(Float32Array, capacity);
    this.farthest = meter.allocate(Float32Array, capacity);
    this.slotOfPolygon = meter.allocate(Int32Array, this.table.count).fill(NONE);
  }

  /** Drops the polygons that have ended, steps the edges of the rest, and takes in the line's bucket of the edge table. */
  nextLine(): void {
    const { slots, edges, edgeTable, endLine, count } = this;
    const y = ++this.y;

    let kept = 0;
    for (let i = 0; i < count; i++) {
      const slot = slots[i];
      if (endLine[slot] <= y) continue;
      edges.stepDown(leftOf(slot));
      edges.stepDown(rightOf(slot));
      // A swap, so that the free slots gather behind those in use.
      slots[i] = slots[kept];
      slots[kept++] = slot;
    }
    this.count = this.survivors = kept;

    for (let edge = edgeTable.buckets[y], taken = 1; edge !== NONE; edge = edgeTable.next[edge], taken++) {
      if (taken % 4096 === 0) this.meter.checkTime();
      const polygon = polygonOf(edge);
      if (this.slotOfPolygon[polygon] === NONE) this.activate(polygon);
      edges.start(this.slotOfPolygon[polygon], edge, y);
    }
  }

  /** The depth of a polygon's plane on the current line. */
  depthAt(slot: number, x: number): number {
    return this.perColumn[slot] * x + (this.perLine[slot] * this.y + this.atOrigin[slot]);
  }

  idOf(slot: number): number {
    return this.table.ids[this.polygon[slot]];
  }

  describe(slot: number): { polygon: number; id: number } {
    return this.table.describe(this.polygon[slot]);
  }

  private activate(polygon: number): void {
    const { table } = this;
    const slot = (this.slotOfPolygon[polygon] = this.slots[this.count++]);
    this.polygon[slot] = polygon;
    this.firstLine[slot] = this.y;
    this.endLine[slot] = table.endLine(polygon);
    this.perColumn[slot] = table.planes[3 * polygon];
    this.perLine[slot] = table.planes[3 * polygon + 1];
    this.atOrigin[slot] = table.planes[3 * polygon + 2];
    this.nearest[slot] = table.nearestCorner(polygon);
    this.farthest[slot] = table.farthestCorner(polygon);
  }
}
