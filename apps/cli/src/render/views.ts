// What is known of a job's views before its model is.

import { fitPinhole, ZbError, type PinholeCamera, type Scene } from '@zb/geometry';
import { checkCameraOptions } from '@zb/geometry/internal';
import type { NamedCamera } from '@zb/io';
import { readCameraFile, type CameraFiles, type FileAccess } from '@zb/io/node';
import { UsageError } from '../terminal';
import { millimetresPerUnit } from '../units';
import type { Size } from '../values';
import { cameraOptions } from '../view-flags';
import type { RenderFlags } from './flags';
import { checkMotion, playsClip } from './motion';
import type { ViewNames } from './names';
import { asTyped } from './outputs';

const MAX_VIEWS = 100_000;

/** Each of these means nothing without one of the flags that it lists. */
const DEPENDS_ON = {
  seed: ['random', 'randomLight'],
  elevationRange: ['random'],
  distanceRange: ['random'],
  cameraFrame: ['cameras'],
} as const;

/** A frame's file may have no extension, and a dot in its name. */
const PICTURE_EXTENSION = /\.(png|jpe?g|webp|tiff?|bmp|gif|exr|hdr|heic|avif|p[bgpf]m|npy|dng|cr[23]|nef|arw)$/i;

export interface ViewSurvey extends ViewNames {
  /** Each size that a picture has. */
  readonly sizes: readonly Size[];
  /** The camera file, with BOP's lengths still in millimetres. */
  readonly file?: CameraFiles;
  readonly warnings: readonly string[];
}

export async function surveyViews(flags: RenderFlags, access: FileAccess = {}): Promise<ViewSurvey> {
  const { size, isSizeGiven, turntable, sphere, random, fov, cameraFrame } = flags;
  checkCameraOptions(cameraOptions(flags));
  checkMotion(flags);
  for (const [flag, others] of Object.entries(DEPENDS_ON)) {
    if (flag in flags && !others.some((other) => flags[other])) {
      throw new UsageError(`${asTyped(flag)} needs ${others.map(asTyped).join(' or ')}.`);
    }
  }
  if (flags.bop !== undefined && playsClip(flags)) {
    throw new UsageError('--bop: a BOP model is rigid, and an animation is not. Give --time for one pose.');
  }
  if (flags.cameras === undefined) {
    const count = turntable ?? sphere ?? random ?? 1;
    if (count > MAX_VIEWS) throw new UsageError(`${count} views are past the limit of ${MAX_VIEWS}.`);
    return { count, sizes: [size], warnings: [] };
  }

  const sizes = { size: isSizeGiven ? size : undefined, defaultSize: size };
  const read = await readCameraFile(flags.cameras, { ...sizes, fov, cameraFrame, ...access }).catch(
    (error: unknown) => {
      throw error instanceof ZbError && error.code === 'invalid-option'
        ? new UsageError(`--cameras: ${error.message}`)
        : error;
    },
  );
  const cameras = read.cameras.map((camera) => ({ ...camera, ...(isSizeGiven && resized(camera, size)) }));
  checkLenses(cameras, flags.cameras);
  const guessed = `${flags.cameras} does not hold the size of its pictures, so ${size.width}x${size.height} is taken. Give --size.`;
  const ids = new Set(cameras.flatMap(({ id }) => id ?? []));
  return {
    count: cameras.length,
    names: cameras.map(({ name }) => name.replace(/^.*[\\/]/s, '').replace(PICTURE_EXTENSION, '')),
    ids: ids.size === cameras.length ? [...ids] : undefined,
    sizes: cameras,
    file: { ...read, cameras },
    warnings: [...read.warnings, ...(read.hasSize || isSizeGiven ? [] : [guessed])],
  };
}

/** Refuses a lens that cannot be drawn before any view is, and by the name of its first picture. */
function checkLenses(cameras: readonly NamedCamera[], path: string): void {
  const checked = new Set<string>();
  for (const { name, ...camera } of cameras) {
    const lens = JSON.stringify({ ...camera, view: undefined, id: undefined });
    if (!camera.distortion || checked.has(lens)) continue;
    checked.add(lens);
    try {
      fitPinhole({ objects: [], instances: [] }, camera, { near: 1, far: 2 });
    } catch (error) {
      (error as Error).message = `${path}, ${JSON.stringify(name)}: ${(error as Error).message}`;
      throw error;
    }
  }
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

/** The length of the model's unit in metres. Only BOP needs it, and its own models are in millimetres. */
export function unitOf(scene: Scene, flags: RenderFlags, { file }: ViewSurvey, warn: (text: string) => void): number {
  const savesBop = flags.saveCameras !== undefined && flags.cameraFormat === 'bop';
  const isNeeded = file?.format === 'bop' || savesBop || (flags.bop ?? flags.bopModels) !== undefined;
  const millimetres = isNeeded ? millimetresPerUnit(scene, flags.units) : 1;
  if (!millimetres) warn("The model's unit is taken to be 1 mm. If it is not, give --units.");
  return (millimetres ?? 1) / 1000;
}
