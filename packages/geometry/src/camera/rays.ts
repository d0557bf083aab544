import {
  add,
  invert,
  scaleVector,
  transformDirection,
  transformPoint,
  type DepthRange,
  type Mat4,
  type Vec3,
} from '@zb/math';
import { Sensor } from './sensor';
import type { View } from './view';

/** The points origin + t × direction. */
export interface Ray {
  readonly origin: Vec3;
  readonly direction: Vec3;
}

/**
 * Returns a function from a place in the picture to the world-space ray through it; the top-left pixel's centre is
 * (0.5, 0.5). Each ray is scaled so that t is z along the camera axis.
 */
export function pixelRays({ camera, width, height }: View): (x: number, y: number) => Ray {
  const p = camera.projection;
  const toWorld = invert(camera.view);
  if (camera.distortion) {
    const [sensor, origin] = [new Sensor({ camera, width, height }), transformPoint(toWorld, [0, 0, 0])];
    return (x, y) => {
      sensor.unproject(x, y, 1);
      return { origin, direction: transformDirection(toWorld, [sensor.x, sensor.y, -1]) };
    };
  }
  return (x, y) => {
    const across = (2 * x) / width - 1;
    const up = 1 - (2 * y) / height;
    return {
      origin: transformPoint(toWorld, [(across * p[15] - p[12]) / p[0], (up * p[15] - p[13]) / p[5], 0]),
      direction: transformDirection(toWorld, [(p[8] - across * p[11]) / p[0], (p[9] - up * p[11]) / p[5], -1]),
    };
  };
}

/** Where a world-space point is in the picture, and its z along the camera axis, which is negative behind the camera. */
export function project(view: View, point: Vec3): Vec3 {
  const [x, y, z] = transformPoint(view.camera.view, point);
  const sensor = new Sensor(view);
  sensor.project(x, y, -z);
  return [sensor.x, sensor.y, -z];
}

/** The inverse of `project`. For many places of one view, `pixelRays` is faster. */
export function unproject(view: View, [x, y, z]: Vec3): Vec3 {
  const { origin, direction } = pixelRays(view)(x, y);
  return add(origin, scaleVector(direction, z));
}

/** z along the camera axis, from reversed Z: 1 at a projection's near plane and 0 at its far plane. */
export function distanceAt(p: Mat4, reversedZ: number): number {
  return (p[15] - p[14] - 2 * reversedZ * p[15]) / (p[11] - p[10] - 2 * reversedZ * p[11]);
}

/** The distances of a projection's near and far planes. */
export function depthRange(p: Mat4): DepthRange {
  return { near: distanceAt(p, 1), far: distanceAt(p, 0) };
}
