import { determinant, type Mat4, type Plane } from '@zb/math';
import { checkChoice, checkObject, ZbError } from '../error';
import { checkLimit, DEFAULT_LIMITS } from '../limits';
import type { Distortion } from './distortion';

export interface Camera {
  /** World to camera. The camera looks down −Z. */
  readonly view: Mat4;
  /** Camera to WebGL clip space: perspective or parallel, off-centre or oblique. */
  readonly projection: Mat4;
  /** Of a perspective's lens. A renderer heeds it; a solver draws straight lines only. */
  readonly distortion?: Distortion;
}

export const CULL_MODES = ['auto', 'none', 'back', 'front'] as const;

/** Which faces to leave out. `auto` leaves out the back faces of single-sided materials only. */
export type CullMode = (typeof CULL_MODES)[number];

export interface View {
  readonly camera: Camera;
  readonly width: number;
  readonly height: number;
  /** Default: `auto`. */
  readonly cull?: CullMode;
  /** Cuts away everything where Ax + By + Cz + D > 0, in world space. */
  readonly clipPlane?: Plane;
  /** A byte for each pixel. Where it is 0, nothing is drawn. */
  readonly mask?: Uint8Array;
  /** A byte for each instance. Where it is not 0, the instance is left out. The others keep their ids. */
  readonly hidden?: Uint8Array;
  /** One for each instance, in place of its own. */
  readonly transforms?: readonly Mat4[];
}

/** The default limit keeps the whole picture inside the guard band. */
export function checkImageSize(width: number, height: number, limits = DEFAULT_LIMITS): void {
  if (![width, height].every((side) => Number.isInteger(side) && side > 0)) {
    throw new ZbError('invalid-option', `The size must be whole numbers of pixels above 0, not ${width}×${height}.`);
  }
  checkLimit(limits, 'imageSide', Math.max(width, height), `The size ${width}×${height}`);
}

export function isFiniteList(values: ArrayLike<number>, length: number): boolean {
  return values?.length === length && Array.prototype.every.call(values, Number.isFinite);
}

export function checkView({ camera, width, height, cull = 'auto', clipPlane, mask }: View): void {
  checkImageSize(width, height);
  checkChoice('cull mode', cull, CULL_MODES);
  checkObject('camera', camera);
  const { view, projection } = camera;
  if (camera.distortion) throw new ZbError('invalid-option', 'A solver takes no lens distortion. Use a renderer.');
  const isInvertible = (m: Mat4): boolean => isFiniteList(m, 16) && determinant(m) !== 0;
  if (!isInvertible(view) || [3, 7, 11].some((i) => view[i] !== 0)) {
    throw new ZbError('invalid-option', "The camera's view must be an affine, invertible, column-major 4×4 matrix.");
  }
  // Depth along the camera axis must follow from the stored depth alone.
  if (!isInvertible(projection) || [1, 2, 3, 4, 6, 7].some((i) => projection[i] !== 0)) {
    throw new ZbError(
      'invalid-option',
      "The camera's projection must be a column-major perspective or parallel projection, with no view multiplied in.",
    );
  }
  if (projection[11] * projection[14] - projection[10] * projection[15] <= 0 || projection[11] > 0) {
    throw new ZbError(
      'invalid-option',
      "The camera's projection must look down −Z, with the near plane at clip z = −w.",
    );
  }
  if (mask && !(mask instanceof Uint8Array && mask.length === width * height)) {
    throw new ZbError(
      'invalid-mask',
      `The mask must be a Uint8Array with a byte for each of ${width}×${height} pixels.`,
    );
  }
  if (clipPlane && !isFiniteList(clipPlane, 4)) {
    throw new ZbError('invalid-option', 'The clip plane must be four finite numbers: A, B, C and D.');
  }
}
