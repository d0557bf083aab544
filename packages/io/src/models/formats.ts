import { ZbError, type Scene } from '@zb/geometry';
import { readObj } from './obj/read';
import { isOff, readOff } from './off';
import { isPly } from './ply/header';
import { readPly } from './ply/read';
import type { ReadPart } from './scene-file';
import type { SideFiles } from './side-files';
import type { Source } from './source';
import { isStl, readStl } from './stl/read';
import type { TextureLoader } from './textures/loader';

export const MODEL_FORMATS = ['glb', 'gltf', 'obj', 'stl', 'ply', 'off', '3mf', 'scene.json'] as const;

/** Also the format's extension. */
export type ModelFormat = (typeof MODEL_FORMATS)[number];

/** Which of the things that a file holds is wanted. */
export interface Choices {
  /** One of a glTF's `KHR_materials_variants`, by name. */
  readonly variant?: string;
  /** Of a slicer's 3MF project, from 1. Default: the first that has anything on it. */
  readonly plate?: number | 'all';
}

interface Reader {
  read(
    source: Source,
    textures: TextureLoader,
    files: SideFiles,
    choices: Choices,
    readPart: ReadPart,
  ): Scene | Promise<Scene>;
  /** Whether the contents can be of no other format. */
  recognize?(source: Source): boolean;
}

const readGltf: Reader['read'] = async (source, textures, files, { variant }) =>
  (await import('./gltf/read')).readGltf(source, textures, files, variant);

const read3mf: Reader['read'] = async (source, textures, _files, { plate }) =>
  (await import('./3mf/read')).read3mf(source, textures, plate);

const readScene: Reader['read'] = async (source, _textures, files, _choices, readPart) =>
  (await import('./scene-file')).readSceneFile(source, files, readPart);

/** A ZIP archive lists its entries at its end. */
function is3mf({ bytes }: Source): boolean {
  return (
    bytes[0] === 0x50 && bytes[1] === 0x4b && /3D\/[^/]+\.model/i.test(String.fromCharCode(...bytes.subarray(-8192)))
  );
}

/** Tests a file's first bytes, as Latin-1. */
function startsLike(signature: RegExp): Reader['recognize'] {
  return ({ bytes }) => signature.test(String.fromCharCode(...bytes.subarray(0, 1024)));
}

export const READERS: Record<ModelFormat, Reader> = {
  glb: { read: readGltf, recognize: startsLike(/^glTF/) },
  gltf: { read: readGltf, recognize: startsLike(/^(\xef\xbb\xbf)?\s*\{.*"(asset|accessors|scenes)"\s*:/s) },
  obj: { read: readObj },
  stl: { read: readStl, recognize: isStl },
  ply: { read: readPly, recognize: isPly },
  off: { read: readOff, recognize: isOff },
  '3mf': { read: read3mf, recognize: is3mf },
  'scene.json': { read: readScene, recognize: startsLike(/^(\xef\xbb\xbf)?\s*\{.*"objects"\s*:\s*\[/s) },
};

export function detectFormat(source: Source): ModelFormat {
  const format =
    MODEL_FORMATS.find((name) => `${source.stem}.${source.extension}`.toLowerCase().endsWith(`.${name}`)) ??
    MODEL_FORMATS.find((name) => READERS[name].recognize?.(source));
  if (format) return format;
  const extensions = MODEL_FORMATS.map((name) => `.${name}`).join(', ');
  throw new ZbError('unknown-format', `${source.label}: unknown model format. Use one of: ${extensions}.`);
}
