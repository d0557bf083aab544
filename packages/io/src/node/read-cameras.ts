import { stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { ZbError } from '@zb/geometry';
import { limitsOf } from '@zb/geometry/internal';
import type { CameraFile, Size } from '../cameras/camera';
import { readCameras, type Cameras, type ReadCamerasOptions } from '../cameras/formats';
import { decodeImage } from '../images/decode';
import { printable } from '../quote';
import { checkWithin } from './confine';
import { readBytes, type FileAccess } from './read-bytes';

const inSparse = (name: string): string[] => [name, `sparse/0/${name}`, `sparse/${name}`];

/** The first group that a folder has any of counts. */
const USUAL_NAMES = [
  ['transforms.json', 'scene_camera.json', ...inSparse('images.txt')],
  inSparse('images.bin'),
  ['transforms_train.json', 'cameras.json'],
];

export interface ReadCameraFileOptions extends ReadCamerasOptions, FileAccess {
  /** For when neither the file, `size` nor the first picture beside the file tells the size. */
  readonly defaultSize?: Size;
}

export interface CameraFiles extends Cameras {
  /** The paths that were read. */
  readonly files: string[];
}

const exists = async (path: string): Promise<boolean> => Boolean(await stat(path).catch(() => undefined));

/** `readCameras` on a file, or on the folder that holds it under its usual name. */
export async function readCameraFile(path: string, options: ReadCameraFileOptions = {}): Promise<CameraFiles> {
  const limits = limitsOf(options);
  const read = async (name: string): Promise<CameraFile> => {
    await checkWithin('read', name, options);
    return { name, bytes: await readBytes(name, limits, undefined, options.onRead) };
  };
  await checkWithin('read', path, options);
  const file = (await stat(path).catch(() => undefined))?.isDirectory() ? await findIn(path) : path;
  const files = await filesWith(file);
  const contents = [];
  for (const name of files) contents.push(await read(name));

  const { size, defaultSize } = options;
  const cameras = readCameras(contents, { ...options, size: size ?? defaultSize ?? { width: 1, height: 1 } });
  if (cameras.hasSize || size) return { ...cameras, files };
  for (const name of firstPictureOf(cameras).map((picture) => join(dirname(file), picture))) {
    if (!(await stat(name).catch(() => undefined))?.isFile()) continue;
    const picture = await read(name)
      .then(({ bytes }) => decodeImage(bytes, name, options))
      .catch(() => undefined);
    if (!picture) continue;
    const { width, height } = picture;
    return { ...readCameras(contents, { ...options, size: { width, height } }), hasSize: true, files };
  }
  return { ...(defaultSize ? cameras : readCameras(contents, options)), files };
}

async function filesWith(file: string): Promise<string[]> {
  const beside = (name: string): string => join(dirname(file), name);
  const [, colmapType] = /^(?:cameras|images|points3D)\.(txt|bin)$/.exec(basename(file)) ?? [];
  if (colmapType) return ['cameras', 'images'].map((stem) => beside(`${stem}.${colmapType}`));
  const truth = beside('scene_gt.json');
  return basename(file) === 'scene_camera.json' && (await exists(truth)) ? [file, truth] : [file];
}

/** Where it may be, below the camera file's folder. */
function firstPictureOf({ format, cameras: [{ name }] }: Cameras): string[] {
  if (format !== 'bop') return name.split(/[\\/]/).includes('..') ? [] : [`${name}.png`, name];
  return ['rgb/*.png', 'rgb/*.jpg', 'depth/*.png'].map((pattern) => pattern.replace('*', name.padStart(6, '0')));
}

async function findIn(folder: string): Promise<string> {
  for (const names of USUAL_NAMES) {
    const found = [];
    for (const name of names) if (await exists(join(folder, name))) found.push(name);
    if (found.length === 1) return join(folder, found[0]);
    if (found.length)
      throw new ZbError('file-access', `${printable(folder)} holds ${found.join(' and ')}. Name one of them.`);
  }
  const usual = USUAL_NAMES.flat().filter((name) => !name.includes('/'));
  throw new ZbError('file-access', `${printable(folder)} holds none of ${usual.join(', ')}.`);
}
