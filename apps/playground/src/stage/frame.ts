// In a worker: turns a page's `StageInput` into a scene and a view.

import {
  builtInScene,
  fitCamera,
  pixelRays,
  sceneBounds,
  type Bounds,
  type CameraOptions,
  type Scene,
  type View,
} from '@zb/geometry';
import { measured } from '@zb/geometry/internal';
import {
  add,
  dot,
  length,
  normalize,
  radians,
  scaleVector,
  subtract,
  transformPoint,
  type DepthRange,
  type Vec3,
} from '@zb/math';
import { keepLast } from '../jobs/keep';
import { eyeAndTarget, LENSES, UP_AXES, type Pose, type Shot, type StageInput, type Up } from './shot';

export interface Framed {
  readonly scene: Scene;
  readonly bounds: Bounds;
  readonly view: View;
  readonly pose: Pose;
}

interface Subject extends Pick<Framed, 'scene' | 'bounds'> {
  readonly centre: Vec3;
  readonly radius: number;
}

/** From inside a scene, the near plane is this share of the far one. */
const NEAREST = 1e-4;

/** A file's own camera was placed for its own up axis. */
export const sceneOf = keepLast((source: StageInput['source'], up: Up): Scene => {
  const scene = measured(typeof source === 'string' ? builtInScene(source) : source);
  return up === 'auto' ? scene : { ...scene, up: UP_AXES[up], camera: undefined };
});

const subjectOf = keepLast((scene: Scene): Subject => {
  const bounds = sceneBounds(scene) ?? { min: [0, 0, 0], max: [0, 0, 0] };
  const centre = scaleVector(add(bounds.min, bounds.max), 0.5);
  return { scene, bounds, centre, radius: length(subtract(bounds.max, centre)) || 1 };
});

/** `planes` replaces the near and far planes, which otherwise enclose the scene. */
export function frame({ source, up = 'auto', shot }: StageInput, planes?: DepthRange): Framed {
  return frameScene(sceneOf(source, up), shot, planes);
}

export function frameScene(scene: Scene, shot: Shot, planes?: DepthRange): Framed {
  const subject = subjectOf(scene);
  const { bounds } = subject;
  const { width, height } = shot;
  const lens: CameraOptions = LENSES[shot.lens];
  const fov = scene.camera?.fov ?? (scene.camera?.eye ? 60 : 30);
  const up = scene.up ?? [0, 1, 0];
  const viewFrom = (options: CameraOptions): View => ({
    camera: fitCamera(scene, width / height, { ...lens, fov, ...options, ...planes }),
    width,
    height,
  });

  const placed = shot.camera ? eyeAndTarget(shot.camera) : !lens.view && scene.camera;
  if (placed && placed.eye && placed.target) {
    const pose = { eye: placed.eye, target: placed.target, up, fov };
    return { scene, bounds, pose, view: viewFrom(placeCamera(subject, pose, shot)) };
  }
  const view = viewFrom({});
  return { scene, bounds, view, pose: { ...poseOf(subject, view, fov), up, fov } };
}

/** How far a parallel camera stands behind the eye that the user placed. Depths are told from that eye. */
export function setback({ view: { camera }, pose }: Framed): number {
  return camera.projection[11] ? 0 : -transformPoint(camera.view, pose.eye)[2];
}

/** The planes come from the scene's sphere, which spares each frame of a drag a pass over the vertices. */
function placeCamera({ scene, centre, radius }: Subject, { eye, target, fov }: Pose, { lens }: Shot): CameraOptions {
  const distance = length(subtract(eye, target));
  const back = normalize(subtract(eye, target));
  const isParallel = LENSES[lens].projection !== 'perspective';
  // A parallel view zooms by its height, so its eye can stay outside the scene.
  const from = isParallel ? add(target, scaleVector(back, length(subtract(target, centre)) + 2 * radius)) : eye;
  const middle = dot(subtract(from, centre), back);
  const far = Math.max(middle, 0) + 1.01 * radius;
  const near = Math.min(Math.max(middle - 1.01 * radius, NEAREST * far), scene.camera?.near ?? Infinity);
  const orthoHeight = isParallel ? 2 * distance * Math.tan(radians(fov) / 2) : undefined;
  return { view: undefined, eye: from, target, near, far, orthoHeight };
}

/** The target is the point in the middle of the picture that is as deep as the scene's centre. */
function poseOf({ centre }: Subject, view: View, fov: number): Pick<Pose, 'eye' | 'target'> {
  const { view: m, projection } = view.camera;
  const back: Vec3 = [m[2], m[6], m[10]];
  const { origin, direction } = pixelRays(view)(view.width / 2, view.height / 2);
  const target = add(origin, scaleVector(direction, dot(subtract(origin, centre), back)));
  if (projection[11]) return { eye: origin, target };
  return { eye: add(target, scaleVector(back, 1 / projection[5] / Math.tan(radians(fov) / 2))), target };
}
