import { access, constants, lstat, readlink, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { systemCode } from './access-error';

const MAX_LINKS = 40;

/** What stands where a file is to be written. `location` has no symbolic link in it. */
export type Target =
  | { readonly kind: 'new'; readonly location: string }
  | { readonly kind: 'file'; readonly location: string; readonly mode: number }
  /** A device or a pipe: written to, never replaced. */
  | { readonly kind: 'stream' };

/** Throws the file system's own kind of error for a folder or a read-only file. */
export async function inspectTarget(path: string): Promise<Target> {
  const stats = await unlessMissing(stat(path));
  if (stats?.isDirectory() || path === '' || path.endsWith('/') || path.endsWith(sep)) {
    throw systemError('EISDIR');
  }
  if (!stats) return { kind: 'new', location: await followLinks(path) };
  // A rename would replace a read-only file without complaint.
  await access(path, constants.W_OK);
  return stats.isFile() ? { kind: 'file', location: await realpath(path), mode: stats.mode } : { kind: 'stream' };
}

/** `realpath` for a path whose end may not exist yet, or be a link to something that does not. */
export async function followLinks(path: string, linksFollowed = 0): Promise<string> {
  const existing = await unlessMissing(realpath(path));
  if (existing !== undefined) return existing;
  if (dirname(path) === path) return path;
  const folder = await followLinks(dirname(path), linksFollowed);
  const location = join(folder, basename(path));
  const link = await linkAt(location);
  if (link === undefined) return location;
  // The system sees no loop in `a -> missing/../a`.
  if (linksFollowed === MAX_LINKS) throw systemError('ELOOP');
  // Not `join`, which would cancel a `..` against a link before that link is followed.
  return followLinks(isAbsolute(link) ? link : folder + sep + link, linksFollowed + 1);
}

async function unlessMissing<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

async function linkAt(path: string): Promise<string | undefined> {
  return (await unlessMissing(lstat(path)))?.isSymbolicLink() ? readlink(path) : undefined;
}

function systemError(code: string): Error {
  return Object.assign(new Error(code), { code });
}
