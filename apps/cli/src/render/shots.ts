// The cameras of a job: one, an orbit, random ones, or those of a file.

import type { PosedModels } from '@zb/dataset';
import {
  fitPinhole,
  randomCameras,
  sphereCameras,
  turntableCameras,
  type Camera,
  type CameraOptions,
  type Scene,
} from '@zb/geometry';
import { hiddenInstances, withoutHidden } from '@zb/geometry/internal';
import type { Mat4 } from '@zb/math';
import type { Size } from '../values';
import { cameraOptions } from '../view-flags';
import type { RenderFlags } from './flags';
import type { Subject } from './subject';
import type { ViewSurvey } from './views';

export interface Shot extends Size {
  cameraFor(pose: Scene): Camera | CameraOptions;
  /** In the file that the camera came from. */
  readonly name?: string;
  /** Where that file also poses the objects. */
  readonly posed?: ReturnType<PosedModels['pose']>;
}

/** One at a time, since fitting a camera takes a pass over the model. */
export function* shotsOf(
  subject: Subject,
  flags: RenderFlags,
  { file }: ViewSurvey,
  metresPerUnit: number,
): Generator<Shot> {
  const { scene, clip } = subject;
  const { size, turntable, sphere, random, seed, elevationRange, distanceRange } = flags;
  const options = cameraOptions(flags);
  if (file) {
    const unit = file.format === 'bop' ? 1000 * metresPerUnit : 1;
    const inUnits = (m: Mat4): Mat4 => Float64Array.from(m, (value, i) => (i >= 12 && i < 15 ? value / unit : value));
    for (const { name, objects = [], ...camera } of file.cameras) {
      const posed = subject.posed?.pose(objects.map(({ model, pose }) => ({ model, pose: inUnits(pose) })));
      const cameraFor = (pose: Scene): Camera =>
        fitPinhole(withoutHidden(pose, posed?.hidden), { ...camera, view: inUnits(camera.view) }, options);
      yield { name, width: camera.width, height: camera.height, cameraFor, posed };
    }
    return;
  }
  const aspect = size.width / size.height;
  const whole = clip?.swept ?? withoutHidden(scene, hiddenInstances(scene, flags));
  let cameras = clip?.times.map(() => options) ?? [options];
  if (turntable) cameras = turntableCameras(whole, aspect, turntable, options);
  if (sphere) cameras = sphereCameras(whole, aspect, sphere, options);
  if (random) cameras = randomCameras(whole, aspect, random, { ...options, seed, elevationRange, distanceRange });
  for (const camera of cameras) yield { ...size, cameraFor: (pose) => clip?.fitCamera(pose, aspect, camera) ?? camera };
}
