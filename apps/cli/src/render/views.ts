// The cameras of a job: one, an orbit, or those of a file.

import {
  fitPinhole,
  sphereCameras,
  turntableCameras,
  type Camera,
  type CameraOptions,
  type Clip,
  type PinholeCamera,
  type Scene,
} from '@zb/geometry';
import { checkCameraOptions, isParallel } from '@zb/geometry/internal';
import { readCameraFile, type CameraFiles, type FileAccess } from '@zb/io/node';
import { UsageError } from '../terminal';
import { millimetresPerUnit } from '../units';
import type { Size } from '../values';
import { cameraOptions } from '../view-flags';
import type { RenderFlags } from './flags';
import { checkMotion } from './motion';

const MAX_VIEWS = 100_000;

export interface Shot extends Size {
  cameraFor(pose: Scene): Camera | CameraOptions;
  /** In the file that the camera came from. */
  readonly name?: string;
}

export interface ViewSurvey {
  /** 1 where it depends on the length of a model's clip. */
  readonly count: number;
  /** Each size that a picture has. */
  readonly sizes: readonly Size[];
  /** The camera file, with BOP's lengths still in millimetres. */
  readonly file?: CameraFiles;
  readonly warnings: readonly string[];
}

/** All that can be known and refused without a model. */
export async function surveyViews(flags: RenderFlags, access: FileAccess = {}): Promise<ViewSurvey> {
  const { size, turntable, sphere } = flags;
  const options = cameraOptions(flags);
  checkCameraOptions(options);
  checkMotion(flags);
  if (flags.elevation !== undefined && !turntable) throw new UsageError('--elevation needs --turntable.');
  if (flags.saveCameras !== undefined && isParallel(options)) {
    throw new UsageError(
      `--save-cameras: ${flags.cameraFormat} cannot hold a parallel camera (${options.projection ?? 'orthographic'}). ` +
        'Use --projection perspective, or take the matrices from --labels.',
    );
  }
  if (flags.cameras === undefined) {
    const count = turntable ?? sphere ?? 1;
    if (count > MAX_VIEWS) throw new UsageError(`${count} views are past the limit of ${MAX_VIEWS}.`);
    return { count, sizes: [size], warnings: [] };
  }

  const read = await readCameraFile(flags.cameras, { size, ...access });
  const cameras = read.cameras.map((camera) => ({ ...camera, ...(flags.isSizeGiven && resized(camera, size)) }));
  const guessed = `${flags.cameras} does not hold the size of its pictures, so ${size.width}x${size.height} is taken. Give --size.`;
  const warnings = [...read.warnings, ...(read.hasSize || flags.isSizeGiven ? [] : [guessed])];
  return { count: cameras.length, sizes: cameras, file: { ...read, cameras }, warnings };
}

/** The same view at another resolution. */
function resized({ fx, fy, cx, cy, width, height, ...rest }: PinholeCamera, size: Size): PinholeCamera {
  const [across, down] = [size.width / width, size.height / height];
  if (Math.min(Math.abs(across * height - size.height), Math.abs(down * width - size.width)) >= 1) {
    throw new UsageError(
      `--size ${size.width}x${size.height} would stretch the ${width}x${height} pictures of --cameras. Keep their shape, or leave it out.`,
    );
  }
  return { ...rest, fx: fx * across, fy: fy * down, cx: cx * across, cy: cy * down, ...size };
}

/** One at a time, since fitting a camera takes a pass over the model. */
export function* shotsOf(
  scene: Scene,
  flags: RenderFlags,
  { file }: ViewSurvey,
  metresPerUnit: number,
  clip?: Clip,
): Generator<Shot> {
  const { size, turntable, sphere, elevation } = flags;
  const options = cameraOptions(flags);
  if (file) {
    const unit = file.format === 'bop' ? 1000 * metresPerUnit : 1;
    for (const { name, ...camera } of file.cameras) {
      const view = Float64Array.from(camera.view, (value, i) => (i >= 12 && i < 15 ? value / unit : value));
      yield {
        name,
        width: camera.width,
        height: camera.height,
        cameraFor: (pose) => fitPinhole(pose, { ...camera, view }, options),
      };
    }
    return;
  }
  const aspect = size.width / size.height;
  const whole = clip?.swept ?? scene;
  let cameras = clip?.times.map(() => options) ?? [options];
  if (turntable) cameras = turntableCameras(whole, aspect, turntable, { ...options, elevation });
  if (sphere) cameras = sphereCameras(whole, aspect, sphere, options);
  for (const camera of cameras) yield { ...size, cameraFor: (pose) => clip?.fitCamera(pose, aspect, camera) ?? camera };
}

/** The length of the model's unit in metres. Only BOP needs it, and its own models are in millimetres. */
export function unitOf(scene: Scene, flags: RenderFlags, { file }: ViewSurvey, warn: (text: string) => void): number {
  const isNeeded = file?.format === 'bop' || (flags.saveCameras !== undefined && flags.cameraFormat === 'bop');
  const millimetres = isNeeded ? millimetresPerUnit(scene, flags.units) : 1;
  if (!millimetres) warn("The model's unit is taken to be 1 mm. If it is not, give --units.");
  return (millimetres ?? 1) / 1000;
}
