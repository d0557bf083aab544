import { createReadStream, type Stats } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { DEFAULT_LIMITS, ZbError } from '@zb/geometry';
import { checkLimit } from '@zb/geometry/internal';
import { printable } from '../quote';
import { accessError } from './access-error';
import type { Confinement } from './confine';

export interface FileAccess extends Confinement {
  /** Hears of each file as it is read. `path` has its links unresolved, and `stats` are from just before the reading. */
  readonly onRead?: (path: string, bytes: Uint8Array, stats: Stats) => void;
}

/** Refuses a file by its size before reading it. A pipe has no size, so it is read only to just past the limit. */
export async function readBytes(
  path: string,
  limits = DEFAULT_LIMITS,
  signal?: AbortSignal,
  onRead?: FileAccess['onRead'],
): Promise<Uint8Array> {
  if (typeof path !== 'string') throw new ZbError('invalid-option', "A file's path must be a string.");
  const fail = (error: unknown): never => {
    signal?.throwIfAborted();
    throw accessError('read', path, error);
  };
  const stats = await stat(path).catch(fail);
  if (stats.isFile()) checkLimit(limits, 'fileBytes', stats.size, printable(path));
  const reading = stats.isFile()
    ? readFile(path, { signal })
    : (await import('node:stream/consumers')).buffer(createReadStream(path, { end: limits.fileBytes, signal }));
  const bytes = await reading.catch(fail);
  onRead?.(path, bytes, stats);
  return bytes;
}

/** A smaller file is not worth freeing early, and may lie in a buffer that Node shares. */
const LARGE_FILE_BYTES = 2 ** 26;

/**
 * Frees a large file's bytes at once. The collector might leave them until the model has been copied again for drawing.
 * Posting them to a closed port drops them, and Node 20 has no other way to.
 */
export function freeBytes({ buffer, length }: Uint8Array): void {
  if (length < LARGE_FILE_BYTES || length !== buffer.byteLength) return;
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(undefined, [buffer as ArrayBuffer]);
}
