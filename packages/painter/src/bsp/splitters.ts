// Fuchs, Abram and Grant, "Near real-time shaded display of rigid objects", 1983, try a few faces and take the one that
// splits the fewest. That is not enough for a smooth mesh: on a convex part every face has all others behind it, so the
// tree is a list and takes quadratic time to build, and on a saddle every face's plane cuts through the whole mesh. So
// large sets are also offered auxiliary planes, which no face need lie in.

import type { Meter } from '@zb/geometry/internal';
import {
  BEHIND,
  CORNER_COUNT,
  FIRST_CORNER,
  IN_FRONT,
  POLYGON_FIELDS,
  SPANNING,
  type PolygonSets,
} from './polygon-sets';

/** A set of up to this many polygons is divided by its own faces alone. */
const SMALL_SET = 24;
const FACES_TRIED = 4;
const EDGES_TRIED = 6;
/** A plane is judged by this many polygons of the set at most. */
const SAMPLES = 64;
const MEDIAN_OF = 15;
/** A split costs as much as this many polygons more on the larger side. */
const SPLIT_COST = 2;
/** An auxiliary plane may leave no more than this share of a set on either side, so that building ends. */
const PROGRESS = 0.875;

/** Steps of this share of a set spread evenly over it, and fall in with no period of a mesh. */
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** Chooses the plane of each node. The same scene always gets the same tree. */
export class Splitters {
  private start = 0;
  private count = 0;
  private best = 0;
  private bestCost = 0;
  /** The sample that `tryAxis` sorts. */
  private readonly sorted: Int32Array;

  constructor(
    private readonly sets: PolygonSets,
    private readonly meter: Meter,
  ) {
    this.sorted = meter.allocate(Int32Array, MEDIAN_OF);
  }

  /** The plane for the `count` polygons from `start`. An auxiliary one is added to the planes. */
  choose(start: number, count: number): number {
    const { planes } = this.sets;
    this.start = start;
    this.count = count;
    this.best = this.sets.face(start);
    this.bestCost = Infinity;
    if (count === 1) return this.best;

    const firstAuxiliary = planes.count;
    if (count > SMALL_SET) {
      this.consider(this.sets.face(this.sample(1)));
      for (let axis = 0; axis < 3; axis++) this.tryAxis(axis);
      if (this.best < firstAuxiliary) for (let i = 0; i < EDGES_TRIED; i++) this.tryEdge(this.sample(i), i);
    }
    if (this.best < firstAuxiliary) {
      for (let i = 0; i < Math.min(count, FACES_TRIED); i++) {
        this.consider(this.sets.face(count <= FACES_TRIED ? start + i : this.sample(i)));
      }
    }

    if (this.best < firstAuxiliary) {
      planes.count = firstAuxiliary;
      return this.best;
    }
    planes.keepOnly(this.best, firstAuxiliary);
    return firstAuxiliary;
  }

  release(): void {
    this.meter.release(this.sorted);
  }

  private sample(i: number): number {
    const turns = 0.5 + i * GOLDEN;
    return this.start + Math.floor((turns - Math.floor(turns)) * this.count);
  }

  /** The plane across an axis through a median corner. */
  private tryAxis(axis: number): void {
    const { sorted } = this;
    const { fields, planes, corners } = this.sets;
    const cornerOf = (polygon: number): number => 3 * fields[POLYGON_FIELDS * polygon + FIRST_CORNER];
    for (let i = 0; i < MEDIAN_OF; i++) {
      const polygon = this.sample(i);
      const place = corners.coordinates[cornerOf(polygon) + axis];
      let at = i;
      for (; at > 0 && corners.coordinates[cornerOf(sorted[at - 1]) + axis] > place; at--) sorted[at] = sorted[at - 1];
      sorted[at] = polygon;
    }
    const median = sorted[MEDIAN_OF >> 1];
    const thickness = planes.thickness[this.sets.face(median)];
    this.consider(
      planes.add(+(axis === 0), +(axis === 1), +(axis === 2), corners.coordinates, cornerOf(median), thickness),
    );
  }

  /** The plane that stands upright on an edge. It parts fans and slanting strips, which any axis would cut across. */
  private tryEdge(polygon: number, edge: number): void {
    const { fields, planes } = this.sets;
    const { coordinates } = this.sets.corners;
    const first = fields[POLYGON_FIELDS * polygon + FIRST_CORNER];
    const count = fields[POLYGON_FIELDS * polygon + CORNER_COUNT];
    const from = 3 * (first + (edge % count));
    const to = 3 * (first + ((edge + 1) % count));
    const x = coordinates[to] - coordinates[from];
    const y = coordinates[to + 1] - coordinates[from + 1];
    const z = coordinates[to + 2] - coordinates[from + 2];
    const face = this.sets.face(polygon);
    const a = planes.coefficients[4 * face];
    const b = planes.coefficients[4 * face + 1];
    const c = planes.coefficients[4 * face + 2];
    this.consider(planes.add(y * c - z * b, z * a - x * c, x * b - y * a, coordinates, from, planes.thickness[face]));
  }

  private consider(plane: number): void {
    const { sets, start, count, bestCost } = this;
    const samples = Math.min(count, SAMPLES);
    let front = 0;
    let back = 0;
    let splits = 0;
    for (let i = 0; i < samples; i++) {
      const sides = sets.classify(count > SAMPLES ? this.sample(i + MEDIAN_OF) : start + i, plane);
      if (sides & IN_FRONT) front++;
      if (sides & BEHIND) back++;
      if (sides === SPANNING && Math.max(front, back) + SPLIT_COST * ++splits >= bestCost) return;
    }
    const larger = Math.max(front, back);
    const cost = larger + SPLIT_COST * splits;
    if (cost >= bestCost || (plane >= sets.faceCount && larger > PROGRESS * samples)) return;
    this.best = plane;
    this.bestCost = cost;
  }
}
