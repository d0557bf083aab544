import type { Vec3 } from '@zb/math';
import { checkChoice, ZbError } from '../error';
import { VIEW_NAMES, type ViewName } from './named-views';
import { isFiniteList } from './view';

export const PROJECTIONS = ['perspective', 'orthographic', 'cavalier', 'cabinet'] as const;
export type Projection = (typeof PROJECTIONS)[number];

/** Whatever is left out is fitted to the scene. */
export interface CameraOptions {
  /** The side to look from, when there is no `eye`. Default: a three-quarter view. */
  readonly view?: ViewName;
  /** Degrees to the right of the front, in place of the view's own. Default: 35. */
  readonly azimuth?: number;
  /** Degrees above the horizon, in place of the view's own. Default: 25. */
  readonly elevation?: number;
  /** The share of the picture that stays free on each side of the scene, in its tighter direction. Default: 0.05. */
  readonly padding?: number;
  readonly eye?: Vec3;
  /** The point at the centre of the picture. */
  readonly target?: Vec3;
  /** Default: the scene's. */
  readonly up?: Vec3;
  /** Default: perspective, but orthographic for an axonometric view or an `orthoHeight`. */
  readonly projection?: Projection;
  /** The vertical field of view of a perspective, in degrees. Default: 30, or 60 with an `eye`. */
  readonly fov?: number;
  /** The height of a parallel view, in model units. */
  readonly orthoHeight?: number;
  /** The width-to-height ratio of the frame that `fov` or `orthoHeight` is for. A narrower picture still holds all of it. */
  readonly frameAspect?: number;
  readonly near?: number;
  readonly far?: number;
}

/** Whether the options say where to look from, so that the scene's own camera is not used. */
export function placesCamera({ view, eye, azimuth, elevation, padding }: CameraOptions): boolean {
  return (view ?? eye ?? azimuth ?? elevation ?? padding) !== undefined;
}

function fail(message: string): never {
  throw new ZbError('invalid-option', message);
}

export function checkCameraOptions(options: CameraOptions): void {
  const { view, eye, up, projection, fov, orthoHeight, near, far, azimuth, elevation, padding } = options;
  if (view !== undefined) checkChoice('view', view, VIEW_NAMES);
  if (projection !== undefined) checkChoice('projection', projection, PROJECTIONS);
  for (const key of ['eye', 'target', 'up'] as const) {
    const vector = options[key];
    if (vector !== undefined && !isFiniteList(vector, 3)) fail(`The camera's ${key} must be three finite numbers.`);
  }
  for (const key of ['orthoHeight', 'frameAspect', 'near', 'far'] as const) {
    const value = options[key];
    if (value !== undefined && !(value > 0 && value < Infinity)) {
      fail(`The camera's ${key} must be a finite number above 0, not ${value}.`);
    }
  }
  if (fov !== undefined && !(fov > 0 && fov < 180)) fail(`The fov must be between 0 and 180 degrees, not ${fov}.`);
  if (up?.every((component) => component === 0)) fail("The camera's up must not be 0,0,0.");
  if (view && eye) fail('Give the camera either a named view or an eye, not both.');
  if (azimuth !== undefined && !Number.isFinite(azimuth)) fail(`The azimuth must be a finite number, not ${azimuth}.`);
  if (elevation !== undefined && !(Number.isFinite(elevation) && Math.abs(elevation) <= 90)) {
    fail(`The elevation must be from -90 to 90 degrees, not ${elevation}.`);
  }
  if (padding !== undefined && !(Number.isFinite(padding) && padding >= 0 && padding < 0.5)) {
    fail(`The padding is a share of the picture, from 0 to below 0.5, not ${padding}.`);
  }
  if (eye && (azimuth ?? elevation ?? padding) !== undefined) {
    fail('An eye places the camera, so it takes no azimuth, elevation or padding.');
  }
  if (near !== undefined && far !== undefined && near >= far) fail(`near (${near}) must be less than far (${far}).`);
  if (orthoHeight !== undefined && projection === 'perspective')
    fail('A perspective view takes a fov, not an ortho height.');
}
