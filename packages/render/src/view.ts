import { type Camera, type CameraOptions, depthRange, type Limits, pixelRays, type View, ZbError } from '@zb/geometry';
import { checkImageSize, checkView, fitCameraInSteps, placesCamera, type Steps } from '@zb/geometry/internal';
import { dot, planeSide, type Plane } from '@zb/math';
import { checkMask } from '@zb/stencil';
import type { FrameOptions } from './options';
import type { Pose } from './pose';

export function* viewOf(pose: Pose, options: FrameOptions, limits: Limits, clipPlane?: Plane): Steps<View> {
  const { width = 1024, height = 1024, camera = {}, cull, mask } = options;
  checkImageSize(width, height, limits);
  if (mask) checkMask(mask, { width, height });
  if (typeof camera !== 'object' || camera === null) {
    throw new ZbError('invalid-option', "camera must be an object, such as { view: 'top' } or { eye: [0, 0, 5] }.");
  }
  const rest = { width, height, cull, mask: mask?.data, clipPlane };
  if (hasMatrices(camera)) {
    checkView({ camera, ...rest });
    return { camera, ...rest };
  }

  const scene = pose.shown;
  const view = { camera: yield* fitCameraInSteps(scene, width / height, camera), ...rest };
  const { eye, near: givenNear } = placesCamera(camera)
    ? camera
    : { eye: scene.camera?.eye, near: camera.near ?? scene.camera?.near };
  if (!clipPlane || givenNear !== undefined || !eye) return view;
  // A near plane is fitted to the model's surfaces, and a camera inside the model may be nearer to a cap.
  const { near, far } = depthRange(view.camera.projection);
  const beforeCaps = Math.max(0.99 * nearestCut(view, clipPlane), far * 1e-6);
  return beforeCaps < near
    ? { ...view, camera: yield* fitCameraInSteps(scene, width / height, { ...camera, near: beforeCaps }) }
    : view;
}

function hasMatrices(camera: Camera | CameraOptions): camera is Camera {
  return typeof camera.view === 'object';
}

/** The least z at which a ray of the picture enters the side that is kept. It is at a corner. */
function nearestCut(view: View, plane: Plane): number {
  const rayThrough = pixelRays(view);
  const corners = [0, view.width].flatMap((x) => [0, view.height].map((y) => rayThrough(x, y)));
  if (corners.every(({ origin }) => planeSide(plane, origin) <= 0)) return Infinity;
  const depths = corners.map(({ origin, direction }) => {
    const approach = -dot([plane[0], plane[1], plane[2]], direction);
    return approach > 0 ? planeSide(plane, origin) / approach : Infinity;
  });
  return Math.min(...depths);
}
