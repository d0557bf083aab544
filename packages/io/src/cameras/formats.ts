import { ZbError, type LimitOptions } from '@zb/geometry';
import { checkChoice, limitsOf } from '@zb/geometry/internal';
import { Source } from '../models/source';
import { printable } from '../quote';
import { readBop, writeBop } from './bop';
import { isRecord, textOf, type CameraFile, type CameraFrame, type NamedCamera, type Size } from './camera';
import { readColmap, writeColmap } from './colmap';
import { readNerfstudio, writeNerfstudio } from './nerfstudio';

export const CAMERA_FORMATS = ['nerfstudio', 'colmap', 'bop'] as const;
export type CameraFormat = (typeof CAMERA_FORMATS)[number];

interface Unit {
  /** The model's unit, for BOP, whose lengths are in millimetres. Default: 0.001. */
  readonly metresPerUnit?: number;
}

export interface ReadCamerasOptions extends Unit, LimitOptions {
  /** Of the pictures, for files that do not say: BOP's, and the original NeRF's. */
  readonly size?: Size;
}

export interface WriteCamerasOptions extends Unit {
  /** The depth files hold z times this. Default: 1000, as in `encodeDepthPng`. */
  readonly depthScale?: number;
}

export interface Cameras {
  readonly format: CameraFormat;
  readonly cameras: NamedCamera[];
  /** Whether the file gave the size of every picture. */
  readonly hasSize: boolean;
}

/** Reads one `transforms.json` or `scene_camera.json`, of any name, or COLMAP's `cameras.txt` and `images.txt`. */
export function readCameras(files: readonly CameraFile[], options: ReadCamerasOptions = {}): Cameras {
  const limits = limitsOf(options);
  const sources = files.map(({ name, bytes }) => new Source(bytes, name, limits));
  const [cameras, images] = ['cameras', 'images'].map((stem) =>
    sources.find((source) => source.stem.toLowerCase() === stem && source.extension === 'txt'),
  );
  if ((!cameras || !images) && (cameras || images || sources.length !== 1)) {
    throw new ZbError('invalid-option', "Give one JSON file, or both of COLMAP's cameras.txt and images.txt.");
  }
  const result: Cameras =
    cameras && images
      ? { format: 'colmap', cameras: readColmap(cameras, images), hasSize: true }
      : readJson(sources[0], options);
  if (!result.cameras.length) throw new ZbError('malformed-file', `${(images ?? sources[0]).label} lists no picture.`);
  return result;
}

function readJson(source: Source, { size, metresPerUnit = 0.001 }: ReadCamerasOptions): Cameras {
  const text = textOf(source);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    const reason = printable((cause as Error).message);
    throw new ZbError('malformed-file', `${source.label} is not valid JSON: ${reason}.`, { cause });
  }

  let hasSize = true;
  const givenSize = (): Size => {
    hasSize = false;
    if (!size) throw new ZbError('invalid-option', `${source.label} does not hold the size of its pictures. Give one.`);
    return size;
  };
  if (isRecord(json) && 'frames' in json) {
    return { format: 'nerfstudio', cameras: readNerfstudio(source, json, givenSize), hasSize };
  }
  if (isRecord(json) && Object.keys(json).every((key) => /^\d+$/.test(key))) {
    return { format: 'bop', cameras: readBop(source, json, givenSize(), 1000 * metresPerUnit), hasSize };
  }
  throw new ZbError(
    'unknown-format',
    `${source.label} has neither the "frames" of transforms.json nor the image ids of scene_camera.json.`,
  );
}

/** The format's files, under their usual names. Ids follow the order of `frames`. */
export function writeCameras(
  format: CameraFormat,
  frames: readonly CameraFrame[],
  { metresPerUnit = 0.001, depthScale = 1000 }: WriteCamerasOptions = {},
): CameraFile[] {
  checkChoice('camera format', format, CAMERA_FORMATS);
  if (!frames.length) throw new ZbError('invalid-option', 'There is no camera to write.');
  const tidied = frames.map(tidy);
  if (format === 'bop') return writeBop(tidied, 1000 * metresPerUnit, depthScale);
  return format === 'colmap' ? writeColmap(tidied) : writeNerfstudio(tidied);
}

/** Drops the rounding errors of a projection matrix, so that cameras with one lens are seen to share it. */
function tidy(frame: CameraFrame): CameraFrame {
  const [fx, fy, cx, cy] = [frame.fx, frame.fy, frame.cx, frame.cy].map((value) => Number(value.toPrecision(13)));
  return { ...frame, fx, fy, cx, cy };
}
