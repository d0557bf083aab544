// Tests 3, 4 and 5, and the cuts that settle what they cannot. They work in the screen's x, y and reversed Z, where
// planes stay planes and every eye looks straight down the third axis.

import type { ScreenTriangles } from '@zb/geometry';
import { SUBPIXELS, type Meter } from '@zb/geometry/internal';
import type { Canvas } from '../canvas';
import { MARGIN } from '../convex';
import type { Polygons } from './polygons';

/** The sides of a plane that a polygon reaches, as bits. */
const BEHIND = 1;
const IN_FRONT = 2;

const FLOAT32_ROUNDING = 2 ** -24;

/** In pixels. Outlines that overlap by less only touch, as pieces do along a cut. */
const TOUCHING = 1e-9;

export class PairTests {
  private readonly triangles: ScreenTriangles;
  /**
   * For each triangle, how far snapping and rounding may have moved its plane. A corner that near to a plane counts as
   * on it, so that walls which stand on a floor, and T-junctions, are not taken for piercing.
   */
  private readonly tolerances: Float32Array;

  constructor(
    private readonly polygons: Polygons,
    canvas: Canvas,
    meter: Meter,
  ) {
    const { planes, count } = (this.triangles = canvas.triangles);
    this.tolerances = meter.allocate(Float32Array, count);
    for (let triangle = 0; triangle < count; triangle++) {
      const slope = Math.abs(planes[3 * triangle]) + Math.abs(planes[3 * triangle + 1]);
      this.tolerances[triangle] = slope / (2 * SUBPIXELS) + canvas.nearest(triangle) * FLOAT32_ROUNDING;
    }
  }

  /** The first of tests 3, 4 and 5 to show that P may be painted before Q, or 0. */
  settle(p: number, q: number): 0 | 3 | 4 | 5 {
    return this.settleByPlanes(p, q) || (this.hasSeparatingEdge(p, q) || this.hasSeparatingEdge(q, p) ? 5 : 0);
  }

  /** Test 3: P is wholly behind Q's plane. Test 4: Q is wholly in front of P's. In one plane, the higher id is behind. */
  settleByPlanes(p: number, q: number): 0 | 3 | 4 {
    const { ids } = this.triangles;
    const { triangles } = this.polygons;
    if (this.areCoplanar(p, q)) return ids[triangles[p]] >= ids[triangles[q]] ? 3 : 0;
    if (!(this.sidesReached(p, q) & IN_FRONT)) return 3;
    return this.sidesReached(q, p) & BEHIND ? 0 : 4;
  }

  /** Splits a polygon by another's plane, if that passes through it. */
  splitByPlane(polygon: number, by: number): boolean {
    if (this.areCoplanar(polygon, by) || this.sidesReached(polygon, by) !== (BEHIND | IN_FRONT)) return false;
    const { planes } = this.triangles;
    const own = 3 * this.polygons.triangles[polygon];
    const other = 3 * this.polygons.triangles[by];
    this.polygons.split(
      polygon,
      planes[own] - planes[other],
      planes[own + 1] - planes[other + 1],
      planes[own + 2] - planes[other + 2],
    );
    return true;
  }

  /** Splits a polygon along an edge of another, if one passes through it. */
  splitByEdge(polygon: number, by: number): boolean {
    const { polygons } = this;
    const { coordinates } = polygons.corners;
    const end = 2 * polygons.starts[by + 1];
    for (let to = 2 * polygons.starts[by], from = end - 2; to < end; from = to, to += 2) {
      const a = coordinates[from + 1] - coordinates[to + 1];
      const b = coordinates[to] - coordinates[from];
      const c = -a * coordinates[to] - b * coordinates[to + 1];
      const length = Math.abs(a) + Math.abs(b);
      polygons.extent(polygon, a, b, c);
      if (length > MARGIN && Math.min(polygons.greatest, -polygons.least) > MARGIN * length) {
        polygons.split(polygon, a, b, c);
        return true;
      }
    }
    return false;
  }

  private sidesReached(polygon: number, planeOf: number): number {
    const { polygons } = this;
    const { planes } = this.triangles;
    const own = polygons.triangles[polygon];
    const other = polygons.triangles[planeOf];
    const tolerance = this.tolerances[own] + this.tolerances[other];
    polygons.extent(
      polygon,
      planes[3 * own] - planes[3 * other],
      planes[3 * own + 1] - planes[3 * other + 1],
      planes[3 * own + 2] - planes[3 * other + 2],
    );
    return (polygons.least < -tolerance ? BEHIND : 0) | (polygons.greatest > tolerance ? IN_FRONT : 0);
  }

  /** Test 5. Two convex outlines that do not overlap are apart along the normal of some edge. */
  private hasSeparatingEdge(polygon: number, other: number): boolean {
    const { polygons } = this;
    const { coordinates } = polygons.corners;
    const end = 2 * polygons.starts[polygon + 1];
    for (let to = 2 * polygons.starts[polygon], from = end - 2; to < end; from = to, to += 2) {
      const inwardX = coordinates[from + 1] - coordinates[to + 1];
      const inwardY = coordinates[to] - coordinates[from];
      const touching = TOUCHING * (Math.abs(inwardX) + Math.abs(inwardY));
      polygons.extent(other, inwardX, inwardY, 0);
      const reach = polygons.greatest - touching;
      if (reach >= inwardX * coordinates[to] + inwardY * coordinates[to + 1]) continue;
      // The direction of a very short edge is mostly rounding, so its own polygon may reach past it.
      polygons.extent(polygon, inwardX, inwardY, 0);
      if (reach < polygons.least) return true;
    }
    return false;
  }

  private areCoplanar(p: number, q: number): boolean {
    const { planes } = this.triangles;
    const first = this.polygons.triangles[p];
    const second = this.polygons.triangles[q];
    const areEqual =
      planes[3 * first] === planes[3 * second] &&
      planes[3 * first + 1] === planes[3 * second + 1] &&
      planes[3 * first + 2] === planes[3 * second + 2];
    return areEqual || (this.liesInPlane(first, second) && this.liesInPlane(second, first));
  }

  /** A plane is known less well outside its triangle: its error grows as the barycentric weights do. */
  private liesInPlane(triangle: number, planeOf: number): boolean {
    const { corners, reversedZ } = this.triangles;
    const at = 6 * planeOf;
    const ux = corners[at + 2] - corners[at];
    const uy = corners[at + 3] - corners[at + 1];
    const vx = corners[at + 4] - corners[at];
    const vy = corners[at + 5] - corners[at + 1];
    const area = ux * vy - uy * vx;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      const x = corners[2 * corner] - corners[at];
      const y = corners[2 * corner + 1] - corners[at + 1];
      const u = x * vy - y * vx;
      const v = ux * y - uy * x;
      const w = area - u - v;
      const inPlane = w * reversedZ[3 * planeOf] + u * reversedZ[3 * planeOf + 1] + v * reversedZ[3 * planeOf + 2];
      const tolerance =
        area * this.tolerances[triangle] + (Math.abs(u) + Math.abs(v) + Math.abs(w)) * this.tolerances[planeOf];
      if (Math.abs(area * reversedZ[corner] - inPlane) > tolerance) return false;
    }
    return true;
  }
}
