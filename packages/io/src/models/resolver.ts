// Side files through a caller's function, which is never asked for a path that leaves the model's folder.

import { ZbError } from '@zb/geometry';
import { folderOf, startingAt, type FileFinder } from './side-files';

export interface ResolverOptions {
  /**
   * Gives a side file, or nothing if there is none. `path` has forward slashes and is never a URL. It starts at the
   * model's folder, and leads below that or below one of `assets`.
   */
  readonly resolve?: (path: string) => Promise<Uint8Array | undefined>;
  /** More folders that a path may lead to, from the model's folder or absolute: `['../textures']`. */
  readonly assets?: readonly string[];
}

export const OUTSIDE = "it is outside the model's folder. Allow its folder with --assets, or the assets option";

export function checkAssets(assets: unknown): void {
  if (!Array.isArray(assets) || !assets.every((folder) => typeof folder === 'string')) {
    throw new ZbError('invalid-option', 'assets must be a list of folders.');
  }
}

export function finderOf({ resolve, assets = [] }: ResolverOptions): FileFinder {
  if (resolve !== undefined && typeof resolve !== 'function') {
    throw new ZbError('invalid-option', 'resolve must be a function from a path to its bytes.');
  }
  checkAssets(assets);
  const keptTo = (own: string): FileFinder => {
    const folders = [own, ...assets].map(routeOf);
    return {
      async find(path) {
        if (!resolve) return undefined;
        const route = routeOf(path);
        if (!folders.some((folder) => leadsBelow(folder, route))) throw new ZbError('file-access', OUTSIDE);
        return { read: async () => resolve(path) };
      },
    };
  };
  return { ...keptTo(''), forModel: async (path) => startingAt(path, keptTo(folderOf(path))) };
}

/** A path with its `.` and `..` worked out: so many folders up from its root, and then down by `steps`. */
interface Route {
  readonly root: string;
  readonly ups: number;
  readonly steps: readonly string[];
}

function routeOf(path: string): Route {
  const [root] = /^([a-z]:)?[\\/]?/i.exec(path) ?? [''];
  const steps: string[] = [];
  let ups = 0;
  for (const step of path.slice(root.length).split(/[\\/]/)) {
    if (step === '..') ups += steps.pop() === undefined ? 1 : 0;
    else if (step !== '' && step !== '.') steps.push(step);
  }
  return { root: root.replace('\\', '/').toLowerCase(), ups, steps };
}

function leadsBelow(folder: Route, { root, ups, steps }: Route): boolean {
  if (root !== folder.root) return false;
  return folder.steps.length
    ? ups === folder.ups && folder.steps.every((step, i) => step === steps[i])
    : ups <= folder.ups;
}
