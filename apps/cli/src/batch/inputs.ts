import { readdir, statSync, type Dirent } from 'node:fs';
import { basename, extname, relative, resolve, sep } from 'node:path';
import { MODEL_FORMATS } from '@zb/io';
import { glob, isDynamicPattern } from 'tinyglobby';
import { modelExtension } from '../model';
import { isBelow, realPathOf } from '../same-file';

export interface FoundModel {
  /** The path below its input, with forward slashes. */
  readonly model: string;
  /** Absolute. */
  readonly source: string;
}

export interface Survey {
  readonly models: readonly FoundModel[];
  /** The sources that are links out of the inputs, which must not be read. */
  readonly outside: ReadonlySet<string>;
  /** What may hold models, and is passed over. */
  readonly skipped: readonly { readonly path: string; readonly reason: string }[];
}

export const LEADS_OUTSIDE = 'it is a link that leads outside the inputs. Allow its target with --assets';

const LINKED_FOLDER = 'only a link leads to it from the inputs. Give it as an input, or allow it with --assets';

const EXTENSIONS = MODEL_FORMATS.map((format) => `.${format}`);

/** Of models, scenes and point clouds, and of the archives that they come in. Those in `EXTENSIONS` are read. */
const KNOWN_EXTENSIONS = new Set(
  `3dm 3ds 3dxml 7z abc amf ase b3d blend brep c4d catpart catproduct dae drc dwg dxf e57 f3d fbx fcstd iam ifc iges igs
  ipt jt kmz las laz lwo lws lxo ma max mb md2 md3 md5mesh ms3d pcd pmd pmx prt pts rar rvt sat scad skp sldasm sldprt splat
  spz step stp tar tgz u3d usd usda usdc usdz vox vrm vrml vtk vtp vtu wrl x x3d x_b x_t xyz zae zip ztl`
    .split(/\s+/)
    .map((name) => `.${name}`),
);

/** A file, or a pattern below a folder. */
interface Place {
  readonly path: string;
  readonly pattern?: string;
}

/** The models of folders, files and globs. One that two inputs give under the same name counts once. */
export async function findModels(inputs: readonly string[], assets: readonly string[] = []): Promise<Survey> {
  const places = inputs.map(placeOf);
  const roots = [...places.map(({ path }) => path), ...assets].map(realPathOf);
  const isInside = (path: string): boolean => {
    const real = realPathOf(path);
    return roots.some((root) => isBelow(root, real));
  };
  const found = new Map<string, FoundModel>();
  const outside = new Set<string>();
  const skipped = new Map<string, string>();
  const mayEnter = (folder: string): boolean => isInside(folder) || !skipped.set(resolve(folder), LINKED_FOLDER);

  for (const [index, { path, pattern }] of places.entries()) {
    const skippedBefore = skipped.size;
    const models = pattern === undefined ? [{ model: basename(path), source: resolve(path) }] : [];
    for (const model of pattern === undefined ? [] : await search(path, pattern, mayEnter)) {
      const [source, extension] = [resolve(path, model), extname(model).toLowerCase()];
      if (modelExtension(model)) {
        models.push({ model, source });
        if (!isInside(source)) outside.add(source);
      } else if (KNOWN_EXTENSIONS.has(extension) || isCompressed(model))
        skipped.set(source, `zb does not read ${extension} files`);
    }
    if (!models.length) {
      const [first] = [...skipped].slice(skippedBefore);
      const example = first ? ` It passed over ${relative('.', first[0])}: ${first[1]}.` : '';
      throw new Error(`${inputs[index]}: there is no model there. zb looks for ${EXTENSIONS.join(', ')}.${example}`);
    }
    for (const each of models) found.set(`${each.model}\0${each.source}`, each);
  }
  return {
    models: [...found.values()],
    outside,
    skipped: [...skipped].sort().map(([path, reason]) => ({ path: relative('.', path), reason })),
  };
}

/** Such as `scan.ply.gz` or `models.tar.xz`. */
function isCompressed(name: string): boolean {
  const inner = name.replace(/\.(gz|bz2|xz|zst)$/i, '');
  return inner !== name && (modelExtension(inner) !== undefined || KNOWN_EXTENSIONS.has(extname(inner).toLowerCase()));
}

function placeOf(input: string): Place {
  const stats = statSync(input, { throwIfNoEntry: false });
  if (stats) return { path: input, pattern: stats.isDirectory() ? '**/*' : undefined };
  const steps = input.replaceAll(sep, '/').split('/');
  const first = steps.findIndex((step) => step && isDynamicPattern(step));
  if (first < 0) throw new Error(`${input}: there is no such file or folder. Check the path.`);
  return { path: first ? `${steps.slice(0, first).join('/')}/` : '.', pattern: steps.slice(first).join('/') };
}

async function search(cwd: string, pattern: string, mayEnter: (folder: string) => boolean): Promise<string[]> {
  const list = (folder: string, _: unknown, done: (error: Error | null, entries: Dirent[]) => void): void =>
    mayEnter(folder) ? readdir(folder, { withFileTypes: true }, done) : process.nextTick(done, null, []);
  return (await glob(pattern, { cwd, caseSensitiveMatch: false, fs: { readdir: list as typeof readdir } })).sort();
}
