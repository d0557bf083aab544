import type { Meter } from '@zb/geometry/internal';

/** A plane's thickness as a share of its face's size, which allows for float32 corners at any scale, */
const OF_SIZE = 2 ** -20;
/** and as a share of its distance from the origin, which allows for float64 transforms. */
const OF_PLACE = 2 ** -48;

/** A face whose height is less than this share of its length has no normal to speak of. */
const COLLINEAR = 1e-9;

/** Planes with unit normals. A polygon that is wholly within a plane's thickness counts as lying in it. */
export class Planes {
  count = 0;
  /** a, b, c and d each. */
  coefficients: Float64Array;
  thickness: Float64Array;
  /** The least distance that float64 can be trusted with, all over the scene. */
  resolution = 0;

  constructor(
    private readonly meter: Meter,
    capacity: number,
  ) {
    this.coefficients = meter.allocate(Float64Array, 4 * capacity);
    this.thickness = meter.allocate(Float64Array, capacity);
  }

  /** Adds the plane with normal (x, y, z) through the point at `points[at]`. */
  add(x: number, y: number, z: number, points: Float64Array, at: number, thickness: number): number {
    const plane = this.count++;
    if (plane === this.thickness.length) {
      this.coefficients = this.meter.grow(this.coefficients, 4 * this.count);
      this.thickness = this.meter.grow(this.thickness, this.count);
    }
    const length = Math.sqrt(x * x + y * y + z * z);
    const { coefficients } = this;
    const a = (coefficients[4 * plane] = length > 0 ? x / length : 1);
    const b = (coefficients[4 * plane + 1] = length > 0 ? y / length : 0);
    const c = (coefficients[4 * plane + 2] = length > 0 ? z / length : 0);
    coefficients[4 * plane + 3] = -(a * points[at] + b * points[at + 1] + c * points[at + 2]);
    this.thickness[plane] = thickness;
    return plane;
  }

  /** Adds the plane of the triangle at `points[at]`. A collinear one gets a plane too: snapping may give it pixels. */
  addFace(points: Float64Array, at: number): void {
    const ux = points[at + 3] - points[at];
    const uy = points[at + 4] - points[at + 1];
    const uz = points[at + 5] - points[at + 2];
    const vx = points[at + 6] - points[at];
    const vy = points[at + 7] - points[at + 1];
    const vz = points[at + 8] - points[at + 2];
    const uSize = Math.abs(ux) + Math.abs(uy) + Math.abs(uz);
    const vSize = Math.abs(vx) + Math.abs(vy) + Math.abs(vz);
    const size = Math.max(uSize, vSize);
    const place = Math.abs(points[at]) + Math.abs(points[at + 1]) + Math.abs(points[at + 2]);
    const thickness = size * OF_SIZE + place * OF_PLACE;
    this.resolution = Math.max(this.resolution, place * OF_PLACE);

    let x = uy * vz - uz * vy;
    let y = uz * vx - ux * vz;
    let z = ux * vy - uy * vx;
    if (Math.abs(x) + Math.abs(y) + Math.abs(z) <= COLLINEAR * size * size) {
      x = uSize > vSize ? uy : vy;
      y = uSize > vSize ? -ux : -vx;
      z = 0;
    }
    this.add(x, y, z, points, at, thickness);
  }

  /** Moves a plane back to `place`, and drops all after that. */
  keepOnly(plane: number, place: number): void {
    this.coefficients.copyWithin(4 * place, 4 * plane, 4 * plane + 4);
    this.thickness[place] = this.thickness[plane];
    this.count = place + 1;
  }
}
