import { readdir, realpath, stat } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { DEFAULT_LIMITS, ZbError } from '@zb/geometry';
import { checkAssets, OUTSIDE } from '../models/resolver';
import type { FileFinder, SideFile } from '../models/side-files';
import { accessError } from './access-error';
import { checkWithin, isBelow, isWithin } from './confine';
import { readBytes, type FileAccess } from './read-bytes';

export interface FolderOptions extends FileAccess {
  /** More folders that side files may come from. They are searched after the model's own. */
  readonly assets?: readonly string[];
}

/** The folders that a model's side files may come from: its own, and the assets. */
export class Folders implements FileFinder {
  /** Where each path that was asked for led, with its links unresolved. */
  private readonly places = new Map<string, string>();
  private readonly listings = new Map<string, Promise<string[]>>();

  private constructor(
    /** Real paths. A relative path starts at each in turn. */
    private readonly bases: readonly string[],
    private readonly access: FileAccess,
    /** The real path of each file that was found. */
    readonly found = new Set<string>(),
    /** Where a file was sought in vain: there was none of exactly that name, or a link that leads outside. */
    readonly missing = new Set<string>(),
  ) {}

  static async around(model: string, { assets = [], within, onRead }: FolderOptions): Promise<Folders> {
    checkAssets(assets);
    for (const folder of assets) await checkWithin('read', folder, { within });
    return new Folders(await Promise.all([dirname(model), ...assets].map(realFolder)), { within, onRead });
  }

  async find(path: string): Promise<SideFile | undefined> {
    let refused = !this.allows(resolve(this.bases[0], path));
    for (const base of this.bases) {
      const wanted = resolve(base, path);
      const named = await this.spelling(wanted);
      const real = named && (await realpath(named).catch(() => undefined));
      const isAllowed = real && this.allows(real) && (await isWithin(real, this.access));
      // Reading a pipe or a device might never end.
      const stats = isAllowed ? await stat(real) : undefined;
      if ((named !== wanted || !stats?.isFile()) && this.allows(wanted)) this.missing.add(wanted);
      if (real && !isAllowed) refused = true;
      if (!named || !real || !stats?.isFile()) continue;
      this.found.add(real);
      this.places.set(path, named);
      const onRead: FileAccess['onRead'] = (_, ...read) => this.access.onRead?.(named, ...read);
      return { size: stats.size, read: (signal) => readBytes(real, DEFAULT_LIMITS, signal, onRead) };
    }
    if (refused) throw new ZbError('file-access', OUTSIDE);
    return undefined;
  }

  async forModel(path: string): Promise<Folders> {
    const place = this.places.get(path);
    const own = place && (await realpath(dirname(place)));
    if (!own || !this.allows(own)) throw new ZbError('file-access', OUTSIDE);
    return new Folders([own, ...this.bases.slice(1)], this.access, this.found, this.missing);
  }

  private allows(path: string): boolean {
    return this.bases.some((folder) => isBelow(folder, path));
  }

  /** Models made on Windows and macOS name their files in any letter case, and with accents composed or not. */
  private async spelling(path: string): Promise<string | undefined> {
    if (await stat(path).catch(() => undefined)) return path;
    let at = this.bases.find((folder) => isBelow(folder, path));
    if (at === undefined) return undefined;
    for (const wanted of relative(at, path).split(sep)) {
      const names = await this.list(at);
      const name = names.includes(wanted) ? wanted : names.find((other) => folded(other) === folded(wanted));
      if (name === undefined) return undefined;
      at = join(at, name);
    }
    return at;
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
