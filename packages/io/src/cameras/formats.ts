import { ZbError, type LimitOptions } from '@zb/geometry';
import { checkChoice, limitsOf, runStepsSync } from '@zb/geometry/internal';
import type { Mat4 } from '@zb/math';
import { jsonOf } from '../json';
import { Source } from '../models/source';
import { readBop, writeBop } from './bop';
import { isRecord, type CameraFile, type CameraFrame, type NamedCamera, type Size } from './camera';
import { notesNormalization, readColmap, writeColmap } from './colmap';
import { readExportedCameras, readSplatCameras } from './lists';
import { CAMERA_FRAMES, readNerfstudio, writeBlender, writeNerfstudio, type CameraFrameChoice } from './nerfstudio';

/** Those that can be written. */
export const CAMERA_FORMATS = ['nerfstudio', 'colmap', 'bop', 'blender'] as const;
export type CameraFormat = (typeof CAMERA_FORMATS)[number];

interface Unit {
  /** The model's unit, for BOP, whose lengths are in millimetres. Default: 0.001. */
  readonly metresPerUnit?: number;
}

export interface ReadCamerasOptions extends Unit, LimitOptions {
  /** Of the pictures, for files that do not say: BOP's, the original NeRF's and those of `ns-export`. */
  readonly size?: Size;
  /** The vertical field of view in degrees, for those of `ns-export`, which hold no lens. */
  readonly fov?: number;
  /** Whether the model's coordinates are those before nerfstudio's `applied_transform`, or after. Default: `original`. */
  readonly cameraFrame?: CameraFrameChoice;
}

export interface WriteCamerasOptions extends Unit {
  /** The depth files hold z times this. Default: 1000, as in `encodeDepthPng`. */
  readonly depthScale?: number;
  /** The `transform` of `normalizeScene`, to be recorded. */
  readonly normalization?: Mat4;
}

export interface Cameras {
  /** The format that would hold them again. */
  readonly format: CameraFormat;
  readonly cameras: NamedCamera[];
  /** Whether the file gave the size of every picture. */
  readonly hasSize: boolean;
  /** False for a BOP scene that poses only its objects. Each camera then stands at the origin. */
  readonly hasWorld: boolean;
  /** Whether they were saved with a `normalization`, and so stand about the normalized model. */
  readonly isNormalized: boolean;
  readonly warnings: readonly string[];
}

/**
 * Reads one JSON file of any name, BOP's `scene_camera.json` with its `scene_gt.json`, or COLMAP's `cameras` and `images`,
 * as `.txt` or `.bin`.
 */
export function readCameras(files: readonly CameraFile[], options: ReadCamerasOptions = {}): Cameras {
  const limits = limitsOf(options);
  checkChoice('camera frame', options.cameraFrame ?? 'original', CAMERA_FRAMES);
  const sources = files.map(({ name, bytes }) => new Source(bytes, name, limits));
  const [cameras, images, truth] = [/^cameras\.(txt|bin)$/i, /^images\.(txt|bin)$/i, /^scene_gt\.json$/i].map((name) =>
    sources.find(({ stem, extension }) => name.test(`${stem}.${extension}`)),
  );
  const others = sources.filter((source) => source !== truth);
  if ((!cameras || !images) && (cameras || images || others.length !== 1)) {
    throw new ZbError('invalid-option', "Give one JSON file of cameras, or both of COLMAP's cameras and images.");
  }
  let hasSize = true;
  const size = (): Size => {
    hasSize = false;
    if (options.size) return options.size;
    throw new ZbError('invalid-option', `${others[0].label} does not hold the size of its pictures. Give one.`);
  };
  const read: Contents =
    cameras && images
      ? { format: 'colmap', cameras: readColmap(cameras, images), isNormalized: notesNormalization(images) }
      : readJson(others[0], truth, size, options);
  if (!read.cameras.length) throw new ZbError('malformed-file', `${(images ?? others[0]).label} lists no picture.`);
  const { fov } = options;
  if (fov !== undefined && !read.takesFov) {
    throw new ZbError('invalid-option', `${others[0].label} holds its own lenses, so it takes no --fov.`);
  }
  const warnings = sources.flatMap((source) => source.warnings);
  const { hasWorld = true, isNormalized = false } = read;
  return { format: read.format, cameras: read.cameras, hasSize, hasWorld, isNormalized, warnings };
}

type Contents = Pick<Cameras, 'format' | 'cameras'> &
  Partial<Pick<Cameras, 'hasWorld' | 'isNormalized'>> & { readonly takesFov?: boolean };

function readJson(source: Source, truth: Source | undefined, size: () => Size, options: ReadCamerasOptions): Contents {
  const { metresPerUnit = 0.001, cameraFrame, fov } = options;
  const json = runStepsSync(jsonOf(source));
  if (isRecord(json) && 'frames' in json) {
    return {
      format: 'nerfstudio',
      cameras: readNerfstudio(source, json, size, cameraFrame),
      isNormalized: 'normalization' in json,
    };
  }
  if (isRecord(json) && Object.keys(json).every((key) => /^\d+$/.test(key))) {
    const isNormalized = Object.values(json).some((image) => isRecord(image) && 'normalization' in image);
    return { format: 'bop', ...readBop(source, json, truth, size(), 1000 * metresPerUnit), isNormalized };
  }
  if (Array.isArray(json) && json[0]?.position) return { format: 'colmap', cameras: readSplatCameras(source, json) };
  if (Array.isArray(json) && json[0]?.transform) {
    return { format: 'nerfstudio', cameras: readExportedCameras(source, json, size(), fov), takesFov: true };
  }
  throw new ZbError(
    'unknown-format',
    `${source.label} has neither the "frames" of transforms.json, the image ids of scene_camera.json, nor a list of poses.`,
  );
}

/** The format's files, under their usual names. Ids follow the order of `frames`, unless each has its own. */
export function writeCameras(
  format: CameraFormat,
  frames: readonly CameraFrame[],
  { metresPerUnit = 0.001, depthScale = 1000, normalization }: WriteCamerasOptions = {},
): CameraFile[] {
  checkChoice('camera format', format, CAMERA_FORMATS);
  if (!frames.length) throw new ZbError('invalid-option', 'There is no camera to write.');
  const tidied = frames.map(tidy);
  if (format === 'bop') return writeBop(tidied, 1000 * metresPerUnit, depthScale, normalization);
  return { colmap: writeColmap, nerfstudio: writeNerfstudio, blender: writeBlender }[format](tidied, normalization);
}

/** Drops the rounding errors of a projection matrix, so that cameras with one lens are seen to share it. */
function tidy(frame: CameraFrame): CameraFrame {
  const [fx, fy, cx, cy] = [frame.fx, frame.fy, frame.cx, frame.cy].map((value) => Number(value.toPrecision(13)));
  return { ...frame, fx, fy, cx, cy };
}
