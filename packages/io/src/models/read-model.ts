import { ZbError, type LimitOptions, type Scene } from '@zb/geometry';
import { checkChoice, checkSignal, eachInSteps, faceCount, limitsOf, runSteps } from '@zb/geometry/internal';
import { decodeHere } from '../images/codecs';
import type { DecodeAll } from '../images/job';
import { detectFormat, MODEL_FORMATS, READERS, type Choices, type ModelFormat } from './formats';
import { finderOf, type ResolverOptions } from './resolver';
import { SideFiles, startingAt, type FileFinder } from './side-files';
import { Source } from './source';
import { TEXTURE_CHOICES, TextureLoader, type TextureChoice } from './textures/loader';
import { checkVariant } from './variant';

export interface ReadModelOptions extends LimitOptions, ResolverOptions, Choices {
  /** The file's name or path. Its extension picks the format, and it leads every message. */
  readonly name?: string;
  /** Overrides the extension. */
  readonly format?: ModelFormat;
  /** Which textures to decode. Default: `all`. */
  readonly textures?: TextureChoice;
  /** A texture with a longer side is halved until it has none, as it is decoded. Default: none is. */
  readonly maxTextureSize?: number;
  /** Stops the reading, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

export interface Model {
  readonly scene: Scene;
  /** One line for each kind of thing that was left out. */
  readonly warnings: string[];
}

/** Rejects with a `ZbError` that names the file and the place. The scene shares no memory with `bytes`. */
export async function readModel(bytes: Uint8Array, options: ReadModelOptions = {}): Promise<Model> {
  return readModelWith(bytes, options, finderOf(options ?? {}), decodeHere());
}

export async function readModelWith(
  bytes: Uint8Array,
  options: ReadModelOptions,
  finder: FileFinder,
  decodeAll: DecodeAll,
  isUnpacked = false,
): Promise<Model> {
  const limits = limitsOf(options);
  const {
    name,
    format: given,
    textures: choice = 'all',
    variant,
    plate,
    entry,
    occt,
    maxTextureSize,
    signal,
  } = options;
  await checkSignal(signal);
  if (given !== undefined) checkChoice('model format', given, MODEL_FORMATS);
  checkChoice('choice of textures', choice, TEXTURE_CHOICES);
  if (plate !== undefined && plate !== 'all' && !(Number.isInteger(plate) && plate > 0)) {
    throw new ZbError('invalid-option', 'plate must be a whole number from 1, or "all".');
  }
  if (entry !== undefined && typeof entry !== 'string')
    throw new ZbError('invalid-option', 'entry must be a path in the archive.');
  if (maxTextureSize !== undefined && !(Number.isInteger(maxTextureSize) && maxTextureSize > 0)) {
    throw new ZbError('invalid-option', 'maxTextureSize must be a whole number above 0.');
  }
  const source = new Source(bytes, name, limits, signal);
  const format = given ?? detectFormat(source);
  if (bytes.length === 0) source.fail('truncated-file', 'byte 0', 'the file is empty. Export or copy it again');
  const files = new SideFiles(source, finder);
  const { read } = READERS[format];
  try {
    if (!read) {
      const { readArchive } = await import('./archive');
      return await readArchive(
        source,
        entry,
        isUnpacked ? finder : undefined,
        ({ bytes: inner, finder: inside, ...rest }) =>
          readModelWith(inner, { ...options, format: undefined, ...rest }, inside, decodeAll, true),
      );
    }
    const scene = await read(
      source,
      new TextureLoader(source, files, decodeAll, choice, maxTextureSize),
      files,
      { variant, plate, occt },
      async (part, path) => {
        const below = (await finder.forModel?.(path)) ?? startingAt(path, finder);
        return readModelWith(
          part,
          { name: path, textures: choice, maxTextureSize, limits, occt, signal },
          below,
          decodeAll,
          isUnpacked,
        );
      },
    );
    if (variant !== undefined) checkVariant(source, variant, scene.variants ?? []);
    // Each reader refuses sooner, by the counts that it comes to first.
    let faces = 0;
    await runSteps(
      eachInSteps(scene.instances, ({ mesh }) => (faces += faceCount(mesh))),
      signal,
    );
    source.limit('triangles', faces, 'scene');
    source.limit('instances', scene.instances.length, 'scene');
    return { scene, warnings: source.warnings };
  } finally {
    // A reader may have taken the signal's reason for a fault of the file.
    await checkSignal(signal);
  }
}
