import { createReadStream } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { DEFAULT_LIMITS, ZbError } from '@zb/geometry';
import { checkLimit } from '@zb/geometry/internal';
import type { FileFinder, SideFile } from '../models/side-files';
import { printable } from '../quote';
import { accessError } from './access-error';
import { checkWithin, isBelow, isWithin, type Confinement } from './confine';

const OUTSIDE = "it is outside the model's folder, the working folder and the asset folders";

/** Refuses a file by its size before reading it. A pipe has no size, so it is read only to just past the limit. */
export async function readBytes(path: string, limits = DEFAULT_LIMITS, signal?: AbortSignal): Promise<Uint8Array> {
  if (typeof path !== 'string') throw new ZbError('invalid-option', "A file's path must be a string.");
  const fail = (error: unknown): never => {
    signal?.throwIfAborted();
    throw accessError('read', path, error);
  };
  const entry = await stat(path).catch(fail);
  if (!entry.isFile()) {
    const { buffer } = await import('node:stream/consumers');
    return buffer(createReadStream(path, { end: limits.fileBytes, signal })).catch(fail);
  }
  checkLimit(limits, 'fileBytes', entry.size, printable(path));
  return readFile(path, { signal }).catch(fail);
}

export interface FolderOptions extends Confinement {
  /** More folders that side files may come from. They are searched after the model's own. */
  readonly assets?: readonly string[];
  /** Side files may come from below it. Default: that of the process. */
  readonly workingFolder?: string;
}

/** The folders that a model's side files may come from. */
export class Folders implements FileFinder {
  /** The real path of each file that was found. */
  readonly found = new Set<string>();
  /** Where a file was sought in vain. */
  readonly missing = new Set<string>();
  private readonly listings = new Map<string, Promise<string[]>>();

  private constructor(
    /** Where a relative path starts, in order. */
    private readonly bases: readonly string[],
    private readonly allowed: readonly string[],
    private readonly confinement: Confinement,
  ) {}

  static async around(model: string, { assets = [], workingFolder = '.', within }: FolderOptions): Promise<Folders> {
    if (!Array.isArray(assets as unknown) || !assets.every((folder) => typeof folder === 'string')) {
      throw new ZbError('invalid-option', 'assets must be a list of folders.');
    }
    for (const folder of assets) await checkWithin('read', folder, { within });
    const bases = await Promise.all([dirname(model), ...assets].map(realFolder));
    // The working folder may have been deleted.
    return new Folders(bases, [...bases, await realpath(workingFolder).catch(() => bases[0])], { within });
  }

  async find(path: string): Promise<SideFile | undefined> {
    let refused = !this.allows(resolve(this.bases[0], path));
    for (const base of this.bases) {
      const wanted = resolve(base, path);
      const real = await this.realPath(wanted);
      if (real === undefined) {
        if (this.allows(wanted)) this.missing.add(wanted);
      } else if (!this.allows(real) || !(await isWithin(real, this.confinement))) refused = true;
      // Reading a pipe or a device might never end.
      else if ((await stat(real)).isFile()) {
        this.found.add(real);
        return { size: (await stat(real)).size, read: (signal) => readBytes(real, DEFAULT_LIMITS, signal) };
      }
    }
    if (refused) throw new ZbError('file-access', OUTSIDE);
    return undefined;
  }

  private allows(path: string): boolean {
    return this.allowed.some((folder) => isBelow(folder, path));
  }

  /** Models made on Windows and macOS name their files in any letter case, and with accents composed or not. */
  private async realPath(path: string): Promise<string | undefined> {
    const exact = await realpath(path).catch(() => undefined);
    let at = this.allowed.find((folder) => isBelow(folder, path));
    if (exact !== undefined || at === undefined) return exact;
    for (const wanted of relative(at, path).split(sep)) {
      const names = await this.list(at);
      const name = names.includes(wanted) ? wanted : names.find((other) => folded(other) === folded(wanted));
      if (name === undefined) return undefined;
      at = join(at, name);
    }
    return realpath(at).catch(() => undefined);
  }

  private list(folder: string): Promise<string[]> {
    const names = this.listings.get(folder) ?? readdir(folder).catch(() => []);
    this.listings.set(folder, names);
    return names;
  }
}

async function realFolder(path: string): Promise<string> {
  const isFolder = await stat(path).then(
    (entry) => entry.isDirectory(),
    () => false,
  );
  if (!isFolder) throw accessError('read', path, new Error('there is no such folder. Check the path'));
  return realpath(path);
}

function folded(name: string): string {
  return name.normalize().toLowerCase();
}
