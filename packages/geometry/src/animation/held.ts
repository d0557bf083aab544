// A light or a camera points down the −Z of the node that holds it, and ignores that node's scale.

import { add, cross, length, normalize, transformDirection, type Mat4, type Vec3 } from '@zb/math';
import type { CameraOptions } from '../camera/options';
import type { Light } from '../scene/light';

export function placeLight(light: Light, world: Mat4): Light {
  const forward = transformDirection(world, [0, 0, -1]);
  const direction = hasSize(forward) ? normalize(forward) : light.direction;
  return { ...light, position: [world[12], world[13], world[14]], direction };
}

/** Gives nothing where the node is flattened, and so faces no way. */
export function placeCamera(camera: CameraOptions, world: Mat4): CameraOptions | undefined {
  const eye: Vec3 = [world[12], world[13], world[14]];
  const [forward, up] = [transformDirection(world, [0, 0, -1]), transformDirection(world, [0, 1, 0])];
  if (!hasSize(cross(forward, up))) return undefined;
  return { ...camera, eye, target: add(eye, normalize(forward)), up: normalize(up) };
}

function hasSize(vector: Vec3): boolean {
  return length(vector) > 0 && length(vector) < Infinity;
}
