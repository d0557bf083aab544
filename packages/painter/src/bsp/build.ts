import type { Scene } from '@zb/geometry';
import type { Meter, Steps } from '@zb/geometry/internal';
import {
  CORNER_COUNT,
  FACE,
  FIRST_CORNER,
  IN_FRONT,
  IN_PLANE,
  PIECE,
  POLYGON_FIELDS,
  PolygonSets,
  SPANNING,
} from './polygon-sets';
import { Splitters } from './splitters';
import { BACK, FIRST_POLYGON, FRONT, NODE_FIELDS, NONE, PLANE, type BspTree } from './tree';

export function buildTree(scene: Scene, meter: Meter): Steps<BspTree> {
  return new Builder(scene, meter).build();
}

const POLYGONS_IN_A_STEP = 4096;

class Builder {
  private readonly sets: PolygonSets;
  private nodes = new Int32Array(0);
  private nodeCount = 0;
  private polygons = new Int32Array(0);
  private polygonCount = 0;
  private splits = new Int32Array(0);
  private splitCount = 0;
  /**
   * The sets that wait for a node, as a stack. Four numbers each: its start and count, the field of `nodes` that is to
   * point at its node, and how many corners there were. Later ones belong to finished subtrees by then, and are reused.
   */
  private waiting = new Int32Array(0);
  private waitingSize = 0;
  /** Where the next polygon of each side goes, of the set that is being parted. */
  private front = 0;
  private back = 0;

  constructor(
    scene: Scene,
    private readonly meter: Meter,
  ) {
    this.sets = new PolygonSets(scene, meter);
  }

  *build(): Steps<BspTree> {
    const { sets, meter } = this;
    yield* sets.fill();
    const splitters = new Splitters(sets, meter);
    this.wait(0, sets.faceCount, NONE);
    while (this.waitingSize > 0) {
      const at = (this.waitingSize -= 4);
      const start = this.waiting[at];
      const count = this.waiting[at + 1];
      const link = this.waiting[at + 2];
      sets.corners.count = this.waiting[at + 3];
      if (link !== NONE) this.nodes[link] = this.nodeCount;
      if (count > 1 && meter.shouldYield()) yield;
      this.addNode(splitters.choose(start, count));

      // The last set gives way to its front and back sets.
      const node = this.nodeCount++;
      const end = start + count;
      sets.fields = meter.grow(sets.fields, POLYGON_FIELDS * (end + count));
      this.front = start;
      this.back = end;
      for (let first = start; first < end; first += POLYGONS_IN_A_STEP) {
        if (first > start && meter.shouldYield()) yield;
        this.partition(first, Math.min(first + POLYGONS_IN_A_STEP, end), node);
      }
      this.waitForSides(start, end, node);
    }
    this.addNode(NONE);

    splitters.release();
    sets.release();
    meter.release(this.waiting);
    const { nodes, nodeCount, polygons, splits, splitCount } = this;
    return {
      faceCount: sets.faceCount,
      planes: sets.planes.coefficients,
      nodes,
      nodeCount,
      polygons,
      splits,
      splitCount,
    };
  }

  private addNode(plane: number): void {
    const at = NODE_FIELDS * this.nodeCount;
    const nodes = (this.nodes = this.meter.grow(this.nodes, at + NODE_FIELDS));
    nodes[at + PLANE] = plane;
    nodes[at + FRONT] = nodes[at + BACK] = NONE;
    nodes[at + FIRST_POLYGON] = this.polygonCount;
  }

  /** Polygons keep their order, and so the order of their ids. */
  private partition(start: number, end: number, node: number): void {
    const { sets } = this;
    const plane = this.nodes[NODE_FIELDS * node + PLANE];
    for (let polygon = start; polygon < end; polygon++) {
      const sides = sets.classify(polygon, plane);
      if (sides === IN_PLANE) this.keep(polygon);
      else if (sides === SPANNING) this.split(polygon, node, this.front++, this.back++);
      else sets.copy(polygon, sides === IN_FRONT ? this.front++ : this.back++);
    }
  }

  /** Closes the gap between the two sides of the set that ran from `start` to `end`. */
  private waitForSides(start: number, end: number, node: number): void {
    const { front, back } = this;
    const { fields } = this.sets;
    if (front < end && back > end)
      fields.copyWithin(POLYGON_FIELDS * front, POLYGON_FIELDS * end, POLYGON_FIELDS * back);
    this.wait(start, front - start, NODE_FIELDS * node + FRONT);
    this.wait(front, back - end, NODE_FIELDS * node + BACK);
  }

  private keep(polygon: number): void {
    const at = 2 * this.polygonCount++;
    this.polygons = this.meter.grow(this.polygons, at + 2);
    this.polygons[at] = this.sets.fields[POLYGON_FIELDS * polygon + FACE];
    this.polygons[at + 1] = this.sets.fields[POLYGON_FIELDS * polygon + PIECE];
  }

  /** Puts the two pieces of a polygon in the places `front` and `back`. */
  private split(polygon: number, node: number, front: number, back: number): void {
    const { sets } = this;
    const { fields, corners } = sets;
    const face = fields[POLYGON_FIELDS * polygon + FACE];
    const first = fields[POLYGON_FIELDS * polygon + FIRST_CORNER];
    const count = fields[POLYGON_FIELDS * polygon + CORNER_COUNT];
    const piece = 2 * this.splitCount++;
    this.splits = this.meter.grow(this.splits, piece + 2);
    this.splits[piece] = node;
    this.splits[piece + 1] = fields[POLYGON_FIELDS * polygon + PIECE];

    const plane = this.nodes[NODE_FIELDS * node + PLANE];
    const { coefficients: p } = sets.planes;
    const at = 4 * plane;
    corners.measure(first, count, p[at], p[at + 1], p[at + 2], p[at + 3], sets.rounding(face, plane));
    sets.set(front, face, piece, corners.count, corners.addSide(first, count, 1));
    sets.set(back, face, piece + 1, corners.count, corners.addSide(first, count, -1));
  }

  private wait(start: number, count: number, link: number): void {
    if (count === 0) return;
    const at = this.waitingSize;
    const waiting = (this.waiting = this.meter.grow(this.waiting, (this.waitingSize += 4)));
    waiting[at] = start;
    waiting[at + 1] = count;
    waiting[at + 2] = link;
    waiting[at + 3] = this.sets.corners.count;
  }
}
