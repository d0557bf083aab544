// A ZIP archive that holds a model and its side files.

import { ZbError, type Limits, type ZbErrorCode } from '@zb/geometry';
import { quotePath } from '../quote';
import { decodeText } from '../text';
import type { FileFinder } from './side-files';
import type { Source } from './source';
import { entryKey, ZipArchive } from './zip';

/** Of several exports of one model, the first here is taken: those that keep the most of it lead. */
const BEST_FIRST = [
  'scene.json',
  'glb',
  'gltf',
  'usdz',
  'fbx',
  'usdc',
  'usda',
  'usd',
  'dae',
  'zae',
  '3mf',
  'obj',
  'step',
  'stp',
  'ply',
  'stl',
  'off',
];

/** What macOS adds. */
const LITTER = /(^|\/)(__macosx\/|\._[^/]*$)/;
const FORMAT_SUFFIX = new RegExp(`[ _.-](${BEST_FIRST.join('|')}|collada|ascii|binary)$`);
const MAX_LISTED = 20;

/** So many exports of a model are tried, while they fail in one of these ways. */
const MAX_TRIED = 3;
const UNREADABLE: readonly ZbErrorCode[] = ['malformed-file', 'truncated-file', 'empty-scene', 'file-access'];

interface Unpacked {
  readonly bytes: Uint8Array;
  /** The archive's, and then the model's path in it. */
  readonly name: string;
  /** What is left of them, so that the archive and what it holds cannot each grow by the most that is allowed. */
  readonly limits: Limits;
  /** The choice, if it is still to be made in an archive that this one held. */
  readonly entry?: string;
  /** Finds the model's side files, in the archive and nowhere else. */
  readonly finder: FileFinder;
}

/** Gives what `read` makes of the archive's model. `outer` finds files in the archive that this one came in, if any. */
export async function readArchive<Model extends { readonly warnings: string[] }>(
  source: Source,
  entry: string | undefined,
  outer: FileFinder | undefined,
  read: (model: Unpacked) => Promise<Model>,
): Promise<Model> {
  const archive = await ZipArchive.open(source);
  const names = archive.names.filter((name) => !LITTER.test(entryKey(name)));
  const models = names.filter((name) => rankOf(name) >= 0);
  // Marketplaces put the upload, itself an archive, beside its textures.
  const candidates = models.length > 0 ? models : names.filter((name) => /\.zip$/i.test(name));
  // Those could lead to more archives without end.
  const usable = outer ? models.filter((name) => !/\.(zae|json)$/i.test(name)) : candidates;
  if (usable.length === 0) {
    source.fail(
      'empty-scene',
      'directory',
      `the archive holds no model. It needs one of: ${BEST_FIRST.map((name) => `.${name}`).join(', ')}`,
    );
  }
  const passesOn = models.length === 0 && usable.length === 1;
  const named =
    entry === undefined || passesOn ? await rootOfManifest(archive, usable) : namedModel(source, usable, entry);
  const failures: ZbError[] = [];
  for (const name of named === undefined ? exportsOfSoleModel(source, usable).slice(0, MAX_TRIED) : [named]) {
    try {
      const bytes = await archive.read(name);
      const model = await read({
        bytes,
        name: `${source.label}/${name}`,
        limits: { ...source.limits, unpackedBytes: Math.max(source.mostUnpacked - bytes.length, 1) },
        entry: passesOn ? entry : undefined,
        finder: finderIn(archive, names, name, outer),
      });
      model.warnings.unshift(...failures.map(({ message }) => `${message} ${quotePath(name)} is read in its place.`));
      return model;
    } catch (error) {
      if (!(error instanceof ZbError && UNREADABLE.includes(error.code))) throw error;
      failures.push(error);
    }
  }
  throw failures[0];
}

function rankOf(name: string): number {
  return BEST_FIRST.findIndex((extension) => name.toLowerCase().endsWith(`.${extension}`));
}

function baseName(name: string): string {
  return entryKey(name).replace(/^.*\//s, '');
}

/** A .zae names its model. */
async function rootOfManifest(archive: ZipArchive, models: readonly string[]): Promise<string | undefined> {
  if (!((archive.sizeOf('manifest.xml') ?? Infinity) < 2 ** 16)) return undefined;
  const [, root = ''] = /<dae_root>([^<#]*)/.exec(decodeText(await archive.read('manifest.xml'))) ?? [];
  return models.find((name) =>
    [name, encodeURI(name), name.replaceAll(' ', '%20')].map(entryKey).includes(entryKey(root.trim())),
  );
}

/** The best first. */
function exportsOfSoleModel(source: Source, models: readonly string[]): string[] {
  const stemOf = (name: string): string =>
    baseName(name)
      .replace(/\.[^.]*$/, '')
      .replace(FORMAT_SUFFIX, '');
  const depthOf = (name: string): number => entryKey(name).split('/').length;
  // A scene file's models, and a USD's layers in the folders below it, are parts of it.
  const scenes = models.filter((name) => rankOf(name) === 0);
  const isLayer = (name: string): boolean => /\.usd[ac]?$/i.test(name);
  const top = models.reduce((least, name) => (isLayer(name) ? Math.min(least, depthOf(name)) : least), Infinity);
  const layers = models.filter((name) => isLayer(name) && depthOf(name) === top);
  // An asset's root layer is named as its folder, with its payload, geometry and materials beside it.
  const named = layers.filter((name) => stemOf(name) === (entryKey(name).split('/').at(-2) ?? stemOf(source.label)));
  const roots = new Set(named.length > 0 ? named : layers);
  const wholes = scenes.length > 0 ? scenes : models.filter((name) => !isLayer(name) || roots.has(name));
  const ranked = wholes.toSorted((a, b) => rankOf(a) - rankOf(b));
  const [best, next] = ranked;
  const isTwin = next !== undefined && rankOf(next) === rankOf(best) && baseName(next) === baseName(best);
  if (!isTwin && wholes.every((name) => stemOf(name) === stemOf(best))) return ranked;
  throw choiceError(source, `the archive holds ${wholes.length} models`, wholes);
}

/** By its path, or by the end of its path if only one has that. */
function namedModel(source: Source, models: readonly string[], entry: string): string {
  const key = entryKey(entry);
  const exact = models.filter((name) => entryKey(name) === key);
  const found = exact.length > 0 ? exact : models.filter((name) => entryKey(name).endsWith(`/${key}`));
  if (found.length === 1) return found[0];
  throw choiceError(
    source,
    `the archive has ${found.length || 'no'} models called ${quotePath(entry)}`,
    found.length > 0 ? found : models,
  );
}

function choiceError({ label }: Source, problem: string, models: readonly string[]): ZbError {
  const listed = models.toSorted().slice(0, MAX_LISTED).map(quotePath).join(', ');
  const rest = models.length > MAX_LISTED ? ` and ${models.length - MAX_LISTED} more` : '';
  return new ZbError('invalid-option', `${label}: ${problem}. Name one as the entry (--entry): ${listed}${rest}.`);
}

export function finderIn(archive: ZipArchive, names: readonly string[], model: string, outer?: FileFinder): FileFinder {
  const folder = entryKey(model).split('/').slice(0, -1);
  const shared = (name: string): number =>
    entryKey(name)
      .split('/')
      .findIndex((step, i) => step !== folder[i]);
  // Uploads are often rearranged, so a bare name is sought in every folder, the nearest to the model first.
  const nearestLast = names.toSorted((a, b) => shared(a) - shared(b));
  const byBaseName = new Map([
    ...nearestLast.flatMap((name) => formerNames(baseName(name)).map((former) => [former, name] as const)),
    ...nearestLast.map((name) => [baseName(archive.spellingOf(name)), name] as const),
    ...nearestLast.map((name) => [baseName(name), name] as const),
  ]);
  return {
    async find(path) {
      const whole = pathWithin(folder, path);
      const name =
        whole !== undefined && archive.has(whole)
          ? whole
          : path.includes('/')
            ? undefined
            : byBaseName.get(entryKey(path));
      if (name !== undefined) return { size: archive.sizeOf(name), read: () => archive.read(name) };
      return path.includes('/') ? undefined : outer?.find(path);
    },
  };
}

/** Marketplaces save an upload's `a.jpg` as `a.jpeg`, and its `a.tga` as `a.tga.png`, and leave the model as it is. */
function formerNames(name: string): string[] {
  if (name.endsWith('.jpeg')) return [name.replace(/jpeg$/, 'jpg')];
  return /\.(tga|tiff?|bmp|dds|psd)\.png$/.test(name) ? [name.slice(0, -'.png'.length)] : [];
}

/** Gives nothing for a path that is absolute, or leads out of the archive. */
function pathWithin(folder: readonly string[], path: string): string | undefined {
  if (path.startsWith('/')) return undefined;
  const steps = [...folder];
  for (const step of path.split('/')) {
    if (step === '..' && steps.pop() === undefined) return undefined;
    if (step !== '..' && step !== '.' && step !== '') steps.push(step);
  }
  return steps.join('/');
}
