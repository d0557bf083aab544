// Light is worked out in float32, so the world is first moved and scaled until the scene fits the unit sphere.

import type { Bounds, View } from '@zb/geometry';
import {
  add,
  determinant,
  identity,
  invert,
  length,
  multiply,
  normalize,
  scale,
  scaleVector,
  subtract,
  transformDirection,
  transformHomogeneous,
  translate,
  translation,
  transpose,
  windowToViewport,
  scaling,
  type Mat4,
  type Vec3,
} from '@zb/math';
import type { Arena } from '@zb/runtime';
import { Camera } from './generated/structs';
import type { Kernel } from './kernel';
import { storeStructs } from './structs';

export interface ShadingSpace {
  readonly bounds: Bounds;
  readonly centre: Vec3;
  readonly radius: number;
  readonly fromWorld: Mat4;
  readonly toWorld: Mat4;
}

export function shadingSpace(bounds: Bounds): ShadingSpace {
  const centre = scaleVector(add(bounds.min, bounds.max), 0.5);
  const radius = length(subtract(bounds.max, bounds.min)) / 2 || 1;
  const fromWorld = translate(scaling(1 / radius), scaleVector(centre, -1));
  return { bounds, centre, radius, fromWorld, toWorld: scale(translation(centre), [radius, radius, radius]) };
}

/** Camera space to homogeneous pixels. */
export function cameraToPixels({ camera, width, height }: View): Float64Array {
  const picture = { left: 0, right: width, bottom: height, top: 0 };
  return multiply(windowToViewport({ left: -1, right: 1, bottom: -1, top: 1 }, picture), camera.projection);
}

/** Shading space to homogeneous pixels, but with z the distance along the camera's axis, and w in those units too. */
export function spaceToPicture(view: View, { toWorld, radius }: ShadingSpace): Float64Array {
  const toCamera = multiply(view.camera.view, toWorld);
  const m = multiply(cameraToPixels(view), toCamera);
  if (view.camera.projection[11]) m.forEach((value, i) => (m[i] = value / radius));
  for (let at = 2; at < 16; at += 4) m[at] = -toCamera[at] / radius;
  return m;
}

/** Without a space, faces are set up in camera space. */
export function storeCamera(arena: Arena, kernel: Kernel, view: View, space?: ShadingSpace): number {
  const { camera, width, height } = view;
  const toPixels = cameraToPixels(view);
  const toCamera = space ? multiply(camera.view, space.toWorld) : identity();
  const fromCamera = space ? multiply(space.fromWorld, invert(camera.view)) : identity();
  const p = camera.projection;
  const eye = p[11] ? fromCamera.slice(12) : normalize(transformDirection(fromCamera, [-p[8] / p[0], -p[9] / p[5], 1]));
  // The projection's w, over the pixels that a unit at w = 1 spans.
  const w = transformHomogeneous(transpose(toCamera), [0, 0, p[11], p[15]]);
  return storeStructs(arena, Camera, {
    eye,
    backward: normalize(transformDirection(fromCamera, [0, 0, 1])),
    pixelSize: w.map((value) => value / Math.abs(toPixels[5]) / (space?.radius ?? 1)),
    fromWorld: arena.store(Float64Array.from(space?.fromWorld ?? camera.view)),
    toPixels: arena.store(space ? multiply(toPixels, toCamera) : toPixels),
    sense: (toPixels[0] * toPixels[5] < 0 ? 1 : -1) * (space ? Math.sign(determinant(camera.view)) : 1),
    unit: 1 / (space?.radius ?? 1),
    width,
    height,
    serial: kernel.nextSerial(),
  });
}
