import { ZbError, type Scene } from '@zb/geometry';
import { readObj } from './obj/read';
import { isOff, readOff } from './off';
import { isPly } from './ply/header';
import { readPly } from './ply/read';
import type { ReadPart } from './scene-file';
import type { SideFiles } from './side-files';
import type { Source } from './source';
import type { OcctFiles } from './step/occt';
import { isStl, readStl } from './stl/read';
import type { TextureLoader } from './textures/loader';

export const MODEL_FORMATS = [
  'glb',
  'gltf',
  'obj',
  'stl',
  'ply',
  'off',
  '3mf',
  'fbx',
  'dae',
  'usdz',
  'usd',
  'usda',
  'usdc',
  'step',
  'stp',
  'zip',
  'zae',
  'scene.json',
] as const;

/** Also the format's extension. */
export type ModelFormat = (typeof MODEL_FORMATS)[number];

/** The options that concern some formats only. */
export interface Choices {
  /** One of a glTF's `KHR_materials_variants`, by name. */
  readonly variant?: string;
  /** Of a slicer's 3MF project, from 1. Default: the first that has anything on it. */
  readonly plate?: number | 'all';
  /** The model to read of a ZIP archive that has several: its path there, or the end of that. */
  readonly entry?: string;
  /** Where the STEP reader is. Node finds it by itself. */
  readonly occt?: OcctFiles;
}

interface Reader {
  /** An archive has none, since it only holds a model. */
  read?(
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

const readFbx: Reader['read'] = async (source, textures) => (await import('./fbx/read')).readFbx(source, textures);

const readCollada: Reader['read'] = async (source, textures) =>
  (await import('./collada/read')).readCollada(source, textures);

const readUsd: Reader['read'] = async (source, textures, files) =>
  (await import('./usd/read')).readUsd(source, textures, files);

const readStep: Reader['read'] = async (source, _textures, _files, { occt }) =>
  (await import('./step/read')).readStep(source, occt);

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
  fbx: { read: readFbx, recognize: startsLike(/^Kaydara FBX Binary|^(\xef\xbb\xbf)?; FBX \d|^FBXHeaderExtension:/m) },
  dae: { read: readCollada, recognize: startsLike(/^[^<]{0,64}<(.*<)?COLLADA\b/s) },
  // The first entry of a USDZ is a layer, and is not compressed.
  usdz: { read: readUsd, recognize: startsLike(/^PK.{28}[^\0]*\.usd[ac]?.*(PXR-USDC|#usda )/s) },
  usd: { read: readUsd, recognize: startsLike(/^PXR-USDC|^(\xef\xbb\xbf)?#usda /) },
  usda: { read: readUsd },
  usdc: { read: readUsd },
  step: { read: readStep, recognize: startsLike(/^(\xef\xbb\xbf)?\s*ISO-10303-21/) },
  stp: { read: readStep },
  zip: { recognize: ({ bytes }) => bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] < 8 },
  zae: {},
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
