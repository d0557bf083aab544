import { pixelRays, ZbError, type View } from '@zb/geometry';
import { checkView } from '@zb/geometry/internal';
import { multiply, normalize, scaleVector, type Plane, type Vec3, type Vec4 } from '@zb/math';
import type { Point } from './paths/path';

/** A line nearer to a surface than this share of the picture lies on it. That is some tens of float32 roundings. */
const CONTACT = 4e-6;

/** A face is edge-on when the cosine between its normal and the line of sight is less than this. */
const EDGE_ON = 1e-9;

export function pointBetween(from: Vec3, to: Vec3, t: number): Vec3 {
  if (t === 0 || t === 1) return t ? to : from;
  return [from[0] + (to[0] - from[0]) * t, from[1] + (to[1] - from[1]) * t, from[2] + (to[2] - from[2]) * t];
}

/** A view, as it bears on points and planes in world space. */
export class Sight {
  /** What is in view is on the positive side of them all. */
  readonly bounds: readonly Plane[];
  /** The last of the `bounds`, if the view has a clip plane. */
  readonly section?: Plane;
  /** The width of a pixel in world units, where w is 1. */
  readonly pixel: number;
  /** In pixels. */
  readonly contact: number;
  /** A point for a perspective, and a direction for a parallel view. */
  readonly eye: Vec4;
  private readonly toClip: Float64Array;
  private readonly projected = new Float64Array(3);

  constructor(readonly view: View) {
    checkView(view);
    if (view.mask) throw new ZbError('invalid-option', 'A line drawing has no pixels to mask. Leave the mask out.');
    const { camera, width, height, clipPlane } = view;
    const m = (this.toClip = multiply(camera.projection, camera.view));
    const side = (row: number, sign: number): Plane => [
      m[3] + sign * m[row],
      m[7] + sign * m[row + 4],
      m[11] + sign * m[row + 8],
      m[15] + sign * m[row + 12],
    ];
    this.section = clipPlane && [-clipPlane[0], -clipPlane[1], -clipPlane[2], -clipPlane[3]];
    this.bounds = [
      ...[2, 0, 1].flatMap((row) => [side(row, 1), side(row, -1)]),
      ...(this.section ? [this.section] : []),
    ];

    const zoom = Math.abs(camera.projection[5]) * Math.hypot(camera.view[1], camera.view[5], camera.view[9]);
    this.pixel = 2 / (height * zoom);
    this.contact = CONTACT * Math.max(width, height);
    const { origin, direction } = pixelRays(view)(width / 2, height / 2);
    this.eye = camera.projection[11] ? [...origin, 1] : [...normalize(scaleVector(direction, -1)), 0];
  }

  /** The perspective divisor. */
  w(x: number, y: number, z: number): number {
    const m = this.toClip;
    return m[3] * x + m[7] * y + m[11] * z + m[15];
  }

  /** `contact` in world units, at a point of a list. */
  contactAt(points: Float64Array, at: number): number {
    return this.contact * this.pixel * Math.abs(this.w(points[at], points[at + 1], points[at + 2]));
  }

  /** Writes a point's place in the picture, then a depth on a scale that makes a small ball as deep as it is wide. */
  project(x: number, y: number, z: number, out: Float64Array, at: number): void {
    const { toClip: m, eye, view } = this;
    const w = this.w(x, y, z);
    out[at] = (1 + (m[0] * x + m[4] * y + m[8] * z + m[12]) / w) * 0.5 * view.width;
    out[at + 1] = (1 - (m[1] * x + m[5] * y + m[9] * z + m[13]) / w) * 0.5 * view.height;
    out[at + 2] = (eye[3] ? Math.log(w) : -(eye[0] * x + eye[1] * y + eye[2] * z)) / this.pixel;
  }

  toPicture(point: Vec3): Point {
    this.project(point[0], point[1], point[2], this.projected, 0);
    return [this.projected[0], this.projected[1]];
  }

  /** 1 if the eye is on the positive side of a plane with a unit normal, −1 if on the other, and 0 if in it. */
  sideOfEye(planes: Float64Array, at: number, w: number): number {
    const { eye } = this;
    const side = planes[at] * eye[0] + planes[at + 1] * eye[1] + planes[at + 2] * eye[2] + planes[at + 3] * eye[3];
    return Math.abs(side) <= EDGE_ON * Math.abs(w) ? 0 : Math.sign(side);
  }

  /** The part of a line segment that is in view. One that lies in the clip plane must not be lost to rounding. */
  clip(from: Vec3, to: Vec3, inSection = false): [Vec3, Vec3] | undefined {
    let enter = 0;
    let leave = 1;
    for (const plane of this.bounds) {
      if (inSection && plane === this.section) continue;
      const start = plane[0] * from[0] + plane[1] * from[1] + plane[2] * from[2] + plane[3];
      const end = plane[0] * to[0] + plane[1] * to[1] + plane[2] * to[2] + plane[3];
      if (start < 0 && end < 0) return undefined;
      if (start < 0) enter = Math.max(enter, start / (start - end));
      if (end < 0) leave = Math.min(leave, start / (start - end));
    }
    return enter < leave ? [pointBetween(from, to, enter), pointBetween(from, to, leave)] : undefined;
  }
}
