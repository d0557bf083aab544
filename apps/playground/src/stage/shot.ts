// What a page tells its worker of the scene and the camera.

import type { CameraOptions, Scene } from '@zb/geometry';
import type { Vec3 } from '@zb/math';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Those with a `view` hold only from one direction. */
export const LENSES = {
  perspective: { label: 'Perspective', projection: 'perspective' },
  'one-point': { label: 'One-point', projection: 'perspective', view: 'one-point' },
  'two-point': { label: 'Two-point', projection: 'perspective', view: 'two-point' },
  orthographic: { label: 'Orthographic', projection: 'orthographic' },
  isometric: { label: 'Isometric', projection: 'orthographic', view: 'iso' },
  dimetric: { label: 'Dimetric', projection: 'orthographic', view: 'dimetric' },
  trimetric: { label: 'Trimetric', projection: 'orthographic', view: 'trimetric' },
  cavalier: { label: 'Cavalier', projection: 'cavalier' },
  cabinet: { label: 'Cabinet', projection: 'cabinet' },
} as const satisfies Record<string, CameraOptions & { label: string }>;

export type Lens = keyof typeof LENSES;

export const UP_AXES = {
  auto: undefined,
  x: [1, 0, 0],
  y: [0, 1, 0],
  z: [0, 0, 1],
  '-x': [-1, 0, 0],
  '-y': [0, -1, 0],
  '-z': [0, 0, -1],
} as const;

export type Up = keyof typeof UP_AXES;

export interface Shot extends Size {
  readonly lens: Lens;
  /** The eye and then the target, or null to frame the scene. */
  readonly camera: readonly number[] | null;
}

export interface StageInput {
  /** A built-in scene's name, or the user's model. */
  readonly source: string | Scene;
  /** Default: `auto`, which is the scene's own. */
  readonly up?: Up;
  readonly shot: Shot;
}

/** Where the camera stands, for the next gesture to start from. */
export interface Pose {
  readonly eye: Vec3;
  readonly target: Vec3;
  readonly up: Vec3;
  /** Vertical, in degrees. A parallel view is as high as this makes the picture at the target. */
  readonly fov: number;
}

export function eyeAndTarget([a, b, c, x, y, z]: readonly number[]): Pick<Pose, 'eye' | 'target'> {
  return { eye: [a, b, c], target: [x, y, z] };
}
