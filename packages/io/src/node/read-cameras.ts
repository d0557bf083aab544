import { stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { ZbError } from '@zb/geometry';
import { limitsOf } from '@zb/geometry/internal';
import { readCameras, type Cameras, type ReadCamerasOptions } from '../cameras/formats';
import { printable } from '../quote';
import { checkWithin } from './confine';
import { readBytes, type FileAccess } from './read-bytes';

const USUAL_NAMES = ['transforms.json', 'scene_camera.json', 'images.txt', 'sparse/0/images.txt', 'sparse/images.txt'];

export interface CameraFiles extends Cameras {
  /** The paths that were read. */
  readonly files: string[];
}

/** `readCameras` on a file, or on the folder that holds it under its usual name. */
export async function readCameraFile(
  path: string,
  options: ReadCamerasOptions & FileAccess = {},
): Promise<CameraFiles> {
  const limits = limitsOf(options);
  await checkWithin('read', path, options);
  const file = (await stat(path).catch(() => undefined))?.isDirectory() ? await findIn(path) : path;
  const isColmap = /^(cameras|images|points3D)\.txt$/.test(basename(file));
  const files = isColmap ? ['cameras.txt', 'images.txt'].map((name) => join(dirname(file), name)) : [file];
  const contents = [];
  for (const name of files) {
    await checkWithin('read', name, options);
    contents.push({ name, bytes: await readBytes(name, limits, undefined, options.onRead) });
  }
  return { ...readCameras(contents, options), files };
}

async function findIn(folder: string): Promise<string> {
  const found = [];
  for (const name of USUAL_NAMES) if (await stat(join(folder, name)).catch(() => undefined)) found.push(name);
  if (found.length === 1) return join(folder, found[0]);
  const problem = found.length
    ? `holds ${found.join(' and ')}. Name one of them`
    : "holds no transforms.json, scene_camera.json or images.txt. COLMAP's model_converter turns .bin files into text";
  throw new ZbError('file-access', `${printable(folder)} ${problem}.`);
}
