// How every command but a batch writes its files.

import { lstat, readFile, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import { removeTemporaries, writeFiles, type OutputFile } from '@zb/io/node';
import { catchStop, StoppedError } from '../stop';
import { printWarning } from '../terminal';
import { guard, type Output } from './guard';
import { Ledger } from './ledger';
import { hasMark, withMark } from './mark';

/** Writes every file or none, also when stopped. A source that takes long over its later files must heed `signal`. */
export async function saveFiles(
  source: readonly Output[] | ((signal: AbortSignal) => AsyncIterable<Output>),
): Promise<void> {
  const controller = new AbortController();
  const { signal } = controller;
  const outputs = (async function* () {
    yield* typeof source === 'function' ? source(signal) : source;
  })();
  let next = await outputs.next();
  if (next.done) return;
  // The same command has the same tag, so it clears up after itself in a new container too.
  const tag = crc32(resolve(next.value.path)).toString(16);

  async function* checked(): AsyncGenerator<OutputFile> {
    const ledger = new Ledger();
    const swept = new Set<string>();
    for (; !next.done; next = await outputs.next()) {
      const output = { ...next.value, bytes: withMark(next.value.path, next.value.bytes) };
      const folder = dirname(output.path);
      if (!swept.has(folder)) await removeTemporaries(folder, new Set([tag]));
      swept.add(folder);
      yield await guard(output, (...found) => ledger.has(...found));
      await ledger.add(output);
    }
    await ledger.save();
  }

  const stop = catchStop();
  stop.signal.addEventListener('abort', () => controller.abort());
  try {
    await writeFiles(checked(), { tag, signal });
  } catch (error) {
    throw signal.aborted ? new StoppedError('Stopped. No file was written.') : error;
  } finally {
    await outputs.return();
    stop.release();
  }
}

/** Whether a default name must be passed over: something is there, and it is no PNG or SVG file of zb's. */
export async function isTaken(path: string): Promise<boolean> {
  if (!(await lstat(path).catch(() => undefined))) return false;
  if (!(await stat(path).catch(() => undefined))?.isFile()) return true;
  return !hasMark(path, await readFile(path).catch(() => Buffer.alloc(0)));
}

export const keptWarning = (path: string): string =>
  `${path} is not as zb left it, so it is kept. To replace it, name it with -o.`;

/** `stem` and `extension`, with `suffix` between them as often as it takes to replace nobody's file. */
export async function freeName(stem: string, suffix: string, extension: string): Promise<string> {
  if (!(await isTaken(stem + extension))) return stem + extension;
  printWarning(keptWarning(stem + extension));
  return freeName(stem + suffix, suffix, extension);
}
