// Lens distortion as OpenCV defines it, on normalized coordinates: x/z and y/z, with y down.

import { checkChoice, checkObject, ZbError } from '../error';

export const DISTORTION_COEFFICIENTS = ['k1', 'k2', 'p1', 'p2', 'k3', 'k4', 'k5', 'k6'] as const;

/** Coefficients that are left out are 0. */
export interface Distortion extends Readonly<Partial<Record<(typeof DISTORTION_COEFFICIENTS)[number], number>>> {
  /** Brown–Conrady with a rational radial term, as in `cv2.projectPoints`, or Kannala–Brandt with k1 to k4, as in `cv2.fisheye`. */
  readonly model: 'opencv' | 'fisheye';
}

/** From the axis. Depth is z, which vanishes at 90°. */
const MAX_DEGREES = 88;
const STEPS_PER_DEGREE = 20;
const MAX_ITERATIONS = 50;
const TOLERANCE = 1e-12;

const lenses = /* @__PURE__ */ new WeakMap<Distortion, Lens>();

/** Finding a lens's reach takes a thousand times as long as bending a ray, and `project` is called for one point. */
export function lensOf(distortion: Distortion): Lens {
  let lens = lenses.get(distortion);
  if (!lens?.matches(distortion)) lenses.set(distortion, (lens = new Lens(distortion)));
  return lens;
}

/** Each method leaves its result in `x` and `y`, since it is called for every pixel. */
export class Lens {
  x = 0;
  y = 0;
  /** In the order of `DISTORTION_COEFFICIENTS`. */
  private readonly terms: Float64Array;
  private readonly isFisheye: boolean;
  /** The greatest undistorted radius. Past it the polynomial folds back into the picture. */
  private readonly reach: number;
  private readonly folds: boolean;

  constructor(distortion: Distortion) {
    checkObject('distortion', distortion);
    checkChoice('distortion model', distortion.model, ['opencv', 'fisheye']);
    this.isFisheye = distortion.model === 'fisheye';
    this.terms = Float64Array.from(DISTORTION_COEFFICIENTS, (name) => distortion[name] ?? 0);
    if (!this.terms.every(Number.isFinite)) {
      throw new ZbError('invalid-option', 'The coefficients of a distortion must be finite numbers.');
    }
    const radiusAt = (step: number): number => Math.tan((step * Math.PI) / 180 / STEPS_PER_DEGREE);
    const bent = (step: number): number => radiusAt(step) * this.radialFactor(radiusAt(step) ** 2);
    let step = 0;
    while (step < MAX_DEGREES * STEPS_PER_DEGREE && bent(step + 1) > bent(step)) step++;
    this.folds = step < MAX_DEGREES * STEPS_PER_DEGREE;
    this.reach = radiusAt(this.folds ? step - 1 : step);
  }

  matches(distortion: Distortion): boolean {
    const isSameTerm = (name: (typeof DISTORTION_COEFFICIENTS)[number], i: number): boolean =>
      (distortion[name] ?? 0) === this.terms[i];
    return distortion.model === (this.isFisheye ? 'fisheye' : 'opencv') && DISTORTION_COEFFICIENTS.every(isSameTerm);
  }

  /** Returns whether the lens takes that ray in. */
  distort(x: number, y: number): boolean {
    const r2 = x * x + y * y;
    const factor = this.radialFactor(r2);
    const p1 = this.isFisheye ? 0 : this.terms[2];
    const p2 = this.isFisheye ? 0 : this.terms[3];
    this.x = x * factor + 2 * p1 * x * y + p2 * (r2 + 2 * x * x);
    this.y = y * factor + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y;
    return r2 <= this.reach * this.reach;
  }

  /** By Newton's method, from a guess: a neighbouring pixel's ray saves most of the steps. */
  undistort(xd: number, yd: number, guessX = 0, guessY = 0): void {
    let x = guessX;
    let y = guessY;
    for (let i = 0; i < MAX_ITERATIONS; i++) {
      this.distort(x, y);
      const u = this.x;
      const v = this.y;
      if (Math.abs(u - xd) + Math.abs(v - yd) < TOLERANCE) {
        this.x = x;
        this.y = y;
        return;
      }
      const h = 1e-7;
      this.distort(x + h, y);
      const ux = (this.x - u) / h;
      const vx = (this.y - v) / h;
      this.distort(x, y + h);
      const uy = (this.x - u) / h;
      const vy = (this.y - v) / h;
      const determinant = ux * vy - uy * vx;
      let dx = (vy * (xd - u) - uy * (yd - v)) / determinant;
      let dy = (ux * (yd - v) - vx * (xd - u)) / determinant;
      for (let halved = 0; halved < 30 && (x + dx) ** 2 + (y + dy) ** 2 > this.reach ** 2; halved++) {
        dx /= 2;
        dy /= 2;
      }
      x += dx;
      y += dy;
    }
    throw new ZbError(
      'out-of-range',
      this.folds
        ? "The lens's distortion folds back before the picture's corners, so no ray reaches them. Crop the picture, or undistort the cameras."
        : `The lens sees more than ${2 * MAX_DEGREES}° across, where depth along its axis has no meaning. Crop the picture, or undistort the cameras.`,
    );
  }

  private radialFactor(r2: number): number {
    const k = this.terms;
    if (!this.isFisheye) {
      return (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
    }
    const r = Math.sqrt(r2);
    const theta = Math.atan(r);
    const t2 = theta * theta;
    return r ? (theta / r) * (1 + t2 * (k[0] + t2 * (k[1] + t2 * (k[4] + t2 * k[5])))) : 1;
  }
}
