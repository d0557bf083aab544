import { ZbError, type HeightGrid, type LimitOptions, type PixelMap } from '@zb/geometry';
import { checkSignal, limitsOf } from '@zb/geometry/internal';
import { readHeights, type ReadHeightsOptions } from '../heights/read-heights';
import { decodeImage } from '../images/decode';
import { readModelWith, type Model, type ReadModelOptions } from '../models/read-model';
import { checkWithin } from './confine';
import { decodeOnThreads } from './decode-threads';
import { Folders, type FolderOptions } from './folders';
import { freeBytes, readBytes, type FileAccess } from './read-bytes';

export interface ReadModelFileOptions extends Omit<ReadModelOptions, 'resolve' | 'assets'>, FolderOptions {
  /** The most threads that decode textures, this one included. Default: one for each processor. */
  readonly threads?: number;
}

export interface ModelFile extends Model {
  /** The real paths of the side files that the model names, whether or not they were decoded. */
  readonly files: string[];
  /** Where side files were sought in vain. */
  readonly missing: string[];
}

/** `readModel` on a file. Side files come only from below its folder or `assets`. */
export async function readModelFile(path: string, options: ReadModelFileOptions = {}): Promise<ModelFile> {
  const limits = limitsOf(options);
  const { name = path, threads, signal } = options;
  if (threads !== undefined && !(Number.isInteger(threads) && threads > 0)) {
    throw new ZbError('invalid-option', `The number of threads must be a whole number above 0, not ${threads}.`);
  }
  await checkWithin('read', path, options);
  await checkSignal(signal);
  const bytes = await readBytes(path, limits, signal, options.onRead);
  const folders = await Folders.around(path, options);
  const model = await readModelWith(bytes, { ...options, name }, folders, (images, signal) =>
    decodeOnThreads(images, signal, threads),
  );
  if (!options.onRead) freeBytes(bytes);
  return { ...model, files: [...folders.found].sort(), missing: [...folders.missing].sort() };
}

/** `readHeights` on a file. */
export async function readHeightsFile(path: string, options: ReadHeightsOptions = {}): Promise<HeightGrid> {
  return readHeights(await readBytes(path, limitsOf(options), options.signal), path, options);
}

/** An image file, as 8-bit RGBA. */
export async function readImageFile(
  path: string,
  options: FileAccess & LimitOptions = {},
): Promise<PixelMap<Uint8ClampedArray>> {
  const limits = limitsOf(options);
  await checkWithin('read', path, options);
  return decodeImage(await readBytes(path, limits, undefined, options.onRead), path, options);
}
