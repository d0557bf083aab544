import { frustum, pinhole, type DepthRange, type Intrinsics, type Mat4, type Rectangle } from '@zb/math';
import { ZbError } from '../error';
import type { Scene } from '../scene/scene';
import { runStepsSync } from '../steps';
import { fitClipPlanes } from './clip-planes';
import type { Distortion } from './distortion';
import { checkCameraOptions } from './options';
import { Sensor } from './sensor';
import type { Camera, View } from './view';

/** A calibrated camera, as computer vision describes one. It has a picture size, and no clip planes. */
export interface PinholeCamera extends Intrinsics {
  /** World to camera. The camera looks down −Z, with Y up. */
  readonly view: Mat4;
  readonly distortion?: Distortion;
}

/** Gives a calibrated camera the clip planes that are left out, fitted to the scene. */
export function fitPinhole(scene: Scene, camera: PinholeCamera, { near, far }: Partial<DepthRange> = {}): Camera {
  checkCameraOptions({ near, far });
  const { view, distortion, width, height } = camera;
  const anyPlanes = { near: 1, far: 2 };
  let sight = pinhole({ ...camera, ...anyPlanes });
  if (distortion) {
    const sensor = new Sensor({ camera: { view, projection: sight, distortion }, width, height });
    sight = frustum({ ...rayBounds(sensor, 0, 0, width, height), ...anyPlanes });
  }
  const planes = runStepsSync(fitClipPlanes(scene, view, sight, { near, far }));
  return { view, projection: pinhole({ ...camera, ...planes }), ...(distortion && { distortion }) };
}

/** The window, at unit depth, that holds the rays through a rectangle of pixels. */
export function rayBounds(sensor: Sensor, x: number, y: number, width: number, height: number): Rectangle {
  const bounds = { left: Infinity, right: -Infinity, bottom: Infinity, top: -Infinity };
  const include = (column: number, row: number): void => {
    sensor.unproject(x + column, y + row, 1);
    bounds.left = Math.min(bounds.left, sensor.x);
    bounds.right = Math.max(bounds.right, sensor.x);
    bounds.bottom = Math.min(bounds.bottom, sensor.y);
    bounds.top = Math.max(bounds.top, sensor.y);
  };
  // A lens neither folds nor tears, so the border's rays enclose the others.
  for (const row of [0, height]) for (let column = 0; column <= width; column++) include(column, row);
  for (const column of [0, width]) for (let row = 0; row <= height; row++) include(column, row);
  return bounds;
}

export function pinholeOf({ camera: { view, projection: p, distortion }, width, height }: View): PinholeCamera {
  if (p[11] === 0) {
    throw new ZbError('out-of-range', 'A parallel camera has no focal length. Use a perspective projection.');
  }
  const [across, down] = [width / 2 / -p[11], height / 2 / -p[11]];
  const [cx, cy] = [width / 2 - p[8] * across, height / 2 + p[9] * down];
  return { view, fx: p[0] * across, fy: p[5] * down, cx, cy, width, height, ...(distortion && { distortion }) };
}
