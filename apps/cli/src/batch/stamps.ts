// Whether a file is still what it was.

import { readdirSync, statSync, type Stats } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { hashFile, sha256 } from '../hash';

/** A path alone stands for a file that was absent. */
export interface Stamp {
  /** From the batch's folder, so that a tree can be moved as a whole. Links in it are followed anew each time. */
  readonly path: string;
  readonly bytes?: number;
  readonly sha256?: string;
  /** While these two stay, the contents need not be read again. The first release kept no inode. */
  readonly changedMs?: number;
  readonly inode?: number;
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function regularFile(path: string): Stats | undefined {
  const stats = statOf(path);
  return stats?.isFile() ? stats : undefined;
}

export function pathFrom(out: string, path: string): string {
  return relative(out, path).replaceAll(sep, '/');
}

export function stampOf(out: string, path: string, contents: Uint8Array): Stamp {
  return { path: pathFrom(out, path), bytes: contents.length, sha256: sha256(contents) };
}

export function dated(stamp: Stamp, stats: Stats | undefined): Stamp {
  return { ...stamp, changedMs: stats?.ctimeMs, inode: stats?.ino };
}

/** A file that was changed within the last tick of its disk's clock could change again and keep its date. */
export function stampOfInput(out: string, path: string, contents: Uint8Array, stats: Stats): Stamp {
  const isFresh = Date.now() - stats.ctimeMs < (stats.ctimeMs % 1000 ? 50 : 2000);
  return { ...dated(stampOf(out, path, contents), stats), ...(isFresh && { changedMs: 0 }) };
}

/** Of a file that was not read. */
export async function stampOnDisk(out: string, path: string): Promise<Stamp> {
  const stats = regularFile(path);
  const hash = stats && (await hashFile(path).catch(() => undefined));
  const stamp = { path: pathFrom(out, path) };
  return hash ? dated({ ...stamp, bytes: stats?.size, sha256: hash }, stats) : stamp;
}

export async function isUnchanged(out: string, stamp: Stamp, signal?: AbortSignal): Promise<boolean> {
  const path = resolve(out, stamp.path);
  const stats = regularFile(path);
  if (!stats || stats.size !== stamp.bytes) return false;
  if (stats.ctimeMs === stamp.changedMs && stats.ino === (stamp.inode ?? stats.ino)) return true;
  return (await hashFile(path, signal).catch(() => null)) === stamp.sha256;
}

const folded = (name: string): string => name.normalize().toLowerCase();

/** Finds what a model's reader would take a path for: in any letter case, and with accents composed or not. */
export class Spellings {
  private readonly listings = new Map<string, Map<string, string>>();

  find(path: string): string | undefined {
    if (statOf(path)) return path;
    const folder = dirname(path) === path ? undefined : this.find(dirname(path));
    const name = folder && this.list(folder).get(folded(basename(path)));
    return folder && name && join(folder, name);
  }

  private list(folder: string): Map<string, string> {
    let names = this.listings.get(folder);
    try {
      names ??= new Map(
        readdirSync(folder)
          .reverse()
          .map((name) => [folded(name), name]),
      );
    } catch {
      names = new Map();
    }
    this.listings.set(folder, names);
    return names;
  }
}
