import { chmod, copyFile, link, lstat, mkdir, readFile, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ZbError } from '@zb/geometry';
import { printable } from '../quote';
import { accessError } from './access-error';
import { checkWithin, type Confinement } from './confine';
import { inspectTarget, type Target } from './target';
import { temporaryName } from './temporaries';

export interface OutputFile {
  readonly path: string;
  readonly bytes: Uint8Array;
  /** Fail, rather than replace a file with other contents, even one that arrives at the last moment. */
  readonly exclusive?: boolean;
}

export interface WriteFilesOptions extends Confinement {
  /** Letters and digits that mark the temporary files, for `removeTemporaries`. */
  readonly tag?: string;
  /** Stops the writing, and leaves existing files as they were. */
  readonly signal?: AbortSignal;
}

interface Job {
  readonly path: string;
  /** What is still to go into a pipe. */
  readonly held?: Uint8Array;
  readonly target: Target;
  readonly exclusive?: boolean;
  /** The name of this file's temporaries, without its ending. */
  readonly id: string;
}

type Undo = () => Promise<unknown>;

/**
 * Writes every file or none. Each is written beside its target first and renamed once all are whole; a failure leaves
 * existing files as they were. Missing folders are made, and symbolic links written through. Files that come
 * from a generator are not kept in memory.
 */
export async function writeFiles(
  files: Iterable<OutputFile> | AsyncIterable<OutputFile>,
  { tag = '', within, signal }: WriteFilesOptions = {},
): Promise<void> {
  if (!/^\w*$/.test(tag)) throw new ZbError('invalid-option', 'A tag may hold only letters and digits.');
  const jobs: Job[] = [];
  const locations = new Set<string>();
  const undo: Undo[] = [];
  try {
    for await (const { path, bytes, exclusive } of files) {
      signal?.throwIfAborted();
      await checkWithin('write', path, { within });
      const target = await inspectTarget(path).catch(failedToWrite(path));
      if (target.kind !== 'stream') claim(locations, target.location, path);
      const job = {
        path,
        target,
        exclusive,
        id: temporaryName(tag),
        held: target.kind === 'stream' ? bytes : undefined,
      };
      jobs.push(job);
      await stage(job, bytes, undo).catch(failedToWrite(path));
    }
    // What goes into a pipe cannot be taken back, so it waits until every temporary is whole.
    for (const { path, held } of jobs) if (held) await pour(path, held, signal);
    signal?.throwIfAborted();
    for (const job of jobs) await putInPlace(job, undo).catch(failedToWrite(job.path));
  } catch (error) {
    for (const step of undo.reverse()) await step().catch(ignore);
    throw error;
  }
  for (const { target, id } of jobs) {
    if (target.kind === 'file') await rm(beside(target.location, id, 'old')).catch(ignore);
  }
}

/** A failure to tidy up must not hide the outcome. */
function ignore(): void {}

function failedToWrite(path: string): (cause: unknown) => never {
  return (cause) => {
    throw accessError('write', path, cause);
  };
}

/** Opening a pipe that nobody reads cannot be interrupted, so the signal only ends the wait. */
function pour(path: string, bytes: Uint8Array, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal?.reason);
    signal?.addEventListener('abort', stop);
    writeFile(path, bytes, { signal })
      .catch(failedToWrite(path))
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener('abort', stop));
  });
}

function claim(locations: Set<string>, location: string, path: string): void {
  if (locations.has(location)) {
    throw new ZbError('invalid-option', `Two outputs would be written to ${printable(path)}. Give each its own name.`);
  }
  locations.add(location);
}

function beside(location: string, id: string, version: 'new' | 'old'): string {
  return join(dirname(location), `${id}.${version}`);
}

async function stage({ target, id }: Job, bytes: Uint8Array, undo: Undo[]): Promise<void> {
  if (target.kind === 'stream') return;
  const folder = dirname(target.location);
  const outermostMade = await mkdir(folder, { recursive: true });
  if (outermostMade !== undefined) {
    undo.push(async () => {
      for (let made = folder; made.length >= outermostMade.length; made = dirname(made)) await rmdir(made);
    });
  }
  const temporary = beside(target.location, id, 'new');
  undo.push(() => rm(temporary));
  await writeFile(temporary, bytes, { flag: 'wx' });
  if (target.kind === 'file') await chmod(temporary, target.mode & 0o777).catch(ignore);
}

async function putInPlace({ target, id, exclusive }: Job, undo: Undo[]): Promise<void> {
  if (target.kind === 'stream') return;
  const { location } = target;
  if (exclusive) return createInPlace(beside(location, id, 'new'), location, undo);
  const backup = beside(location, id, 'old');
  let replaced = false;
  if (target.kind === 'file') {
    undo.push(() => (replaced ? rename(backup, location) : rm(backup)));
    // Not every file system has hard links.
    await link(location, backup).catch(() => copyFile(location, backup));
  }
  await rename(beside(location, id, 'new'), location);
  replaced = true;
  if (target.kind === 'new') undo.push(() => rm(location));
}

/** Unlike a rename, a link cannot replace a file. */
async function createInPlace(temporary: string, location: string, undo: Undo[]): Promise<void> {
  try {
    await link(temporary, location).catch(async (error: unknown) => {
      if (await lstat(location).catch(ignore)) throw error;
      // Not every file system has hard links.
      await rename(temporary, location);
    });
    undo.push(() => rm(location));
  } catch (error) {
    if (!(await lstat(location).catch(ignore))) throw error;
    const [ours, theirs] = await Promise.all([readFile(temporary), readFile(location)]);
    if (!ours.equals(theirs)) throw new Error('another file has taken that name', { cause: error });
  }
  await rm(temporary, { force: true });
}
