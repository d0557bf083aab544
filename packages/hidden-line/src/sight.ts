import { pixelRays, ZbError, type View } from '@zb/geometry';
import { checkView } from '@zb/geometry/internal';
import { multiply, normalize, scaleVector, type Plane, type Vec3, type Vec4 } from '@zb/math';
import type { Point } from './paths/path';

/** A line nearer to a surface than this share of the picture lies on it. That is some tens of float32 roundings. */
const CONTACT = 4e-6;

/** A view, as it bears on points and planes in world space. */
export class Sight {
  /** Near, far, the four sides, and the clip plane if there is one. What is in view is on the positive side of all. */
  readonly bounds: readonly Plane[];
  /** Those of the `bounds` that are not the clip plane. */
  readonly frustum: readonly Plane[];
  /** The width of a pixel in world units, where w is 1. */
  readonly pixel: number;
  /** In pixels. */
  readonly contact: number;
  /** A point for a perspective, and a direction for a parallel view. */
  readonly eye: Vec4;
  /** To x and y in the picture, a depth that is linear across it on any plane, and the w to divide all three by. */
  readonly toPixels: Float64Array;

  constructor(readonly view: View) {
    checkView(view);
    if (view.mask) throw new ZbError('invalid-option', 'A line drawing has no pixels to mask. Leave the mask out.');
    const { camera, width, height, clipPlane } = view;
    const m = multiply(camera.projection, camera.view);
    const side = (row: number, sign: number): Plane => [
      m[3] + sign * m[row],
      m[7] + sign * m[row + 4],
      m[11] + sign * m[row + 8],
      m[15] + sign * m[row + 12],
    ];
    this.frustum = [2, 0, 1].flatMap((row) => [side(row, 1), side(row, -1)]);
    this.bounds = clipPlane
      ? [...this.frustum, [-clipPlane[0], -clipPlane[1], -clipPlane[2], -clipPlane[3]]]
      : this.frustum;

    const zoom = Math.abs(camera.projection[5]) * Math.hypot(camera.view[1], camera.view[5], camera.view[9]);
    this.pixel = 2 / (height * zoom);
    this.contact = CONTACT * Math.max(width, height);
    const { origin, direction } = pixelRays(view)(width / 2, height / 2);
    const eye = (this.eye = camera.projection[11] ? [...origin, 1] : [...normalize(scaleVector(direction, -1)), 0]);
    const [left, top] = [side(0, 1), side(1, -1)];
    this.toPixels = Float64Array.from(
      [0, 1, 2, 3].flatMap((i) => [
        (left[i] * width) / 2,
        (top[i] * height) / 2,
        eye[3] && i < 3 ? 0 : -eye[i],
        m[4 * i + 3],
      ]),
    );
  }

  /** The perspective divisor. */
  w(x: number, y: number, z: number): number {
    const m = this.toPixels;
    return m[3] * x + m[7] * y + m[11] * z + m[15];
  }

  /** `contact` in world units, at a point of a list. */
  contactAt(points: Float64Array, at: number): number {
    return this.contact * this.pixel * Math.abs(this.w(points[at], points[at + 1], points[at + 2]));
  }

  /** A depth that is well out of contact with the one given, and behind it. */
  behind(depth: number): number {
    return depth + 8 * this.contact * this.pixel * (this.eye[3] ? -depth : 1);
  }

  /** Writes a point's x, y and depth, and returns 1 / w. */
  project(x: number, y: number, z: number, out: Float64Array, at: number): number {
    const m = this.toPixels;
    const scale = 1 / (m[3] * x + m[7] * y + m[11] * z + m[15]);
    out[at] = (m[0] * x + m[4] * y + m[8] * z + m[12]) * scale;
    out[at + 1] = (m[1] * x + m[5] * y + m[9] * z + m[13]) * scale;
    out[at + 2] = (m[2] * x + m[6] * y + m[10] * z + m[14]) * scale;
    return scale;
  }

  toPicture(point: ArrayLike<number> | Vec3, at = 0): Point {
    const m = this.toPixels;
    const x = point[at];
    const y = point[at + 1];
    const z = point[at + 2];
    const w = this.w(x, y, z);
    return [(m[0] * x + m[4] * y + m[8] * z + m[12]) / w, (m[1] * x + m[5] * y + m[9] * z + m[13]) / w];
  }
}
