import { dirname, isAbsolute, join, normalize, relative, resolve, sep } from 'node:path';
import type { RenderFlags } from '../render/flags';
import { countsViews, playsClip } from '../render/motion';
import { filesOf, planFiles, type PlannedFile, type ViewNames } from '../render/names';
import { asTyped, OUTPUT_FLAGS } from '../render/outputs';
import { UsageError } from '../terminal';
import type { FoundModel } from './inputs';

/** Their names must fit in memory together. */
const MAX_FILES = 10_000_000;

/** Where disks usually take `A.png` and `a.png` for one file. */
const IGNORES_CASE = ['darwin', 'win32'].includes(process.platform);

/** Frame 10 of `a` would be frame 0 of `a1`. */
const NAME_BESIDE_VIEW = /\{(stem|model)\}\d*\{view|\{view[:\d]*\}\d*\{(stem|model)/;

const keyOf = (path: string): string => (IGNORES_CASE ? normalize(path.normalize().toLowerCase()) : normalize(path));

export interface OutputPlan {
  /** The model that will write a path below `out`. */
  writerOf(path: string): FoundModel | undefined;
  /** Whether each model has its own number of views or objects, of which only the first is planned. */
  readonly isOpenEnded: boolean;
  /** The folders that a model writes to. */
  foldersOf(model: FoundModel): Set<string>;
}

/** Refuses names that leave `out` or that two files share. */
export function planOutputs(
  models: readonly FoundModel[],
  flags: RenderFlags,
  out: string,
  views: ViewNames,
): OutputPlan {
  const hasOwnViews = playsClip(flags) && !countsViews(flags);
  for (const flag of [...OUTPUT_FLAGS, 'saveCameras' as const]) {
    if (isAbsolute(flags[flag] ?? ''))
      throw new UsageError(`${asTyped(flag)} ${flags[flag]}: give a name below --out.`);
    if (hasOwnViews && NAME_BESIDE_VIEW.test(flags[flag] ?? '')) {
      throw new UsageError(
        `${asTyped(flag)} ${flags[flag]}: put a - between the name and {view}, or two could be alike.`,
      );
    }
  }
  const filesFor = ({ model }: FoundModel): PlannedFile[] => filesOf(planFiles(flags, { model, folder: '.' }, views));
  const writers = new Map<string, FoundModel>();
  const near = (path: string): string => relative('.', path);
  for (const found of models) {
    const files = filesFor(found);
    if (files.length * models.length > MAX_FILES) {
      throw new UsageError(
        `${files.length * models.length} files are past the limit of ${MAX_FILES}. Split the batch.`,
      );
    }
    for (const { flag, path } of files) {
      if (path.split(sep)[0] === '..') throw new UsageError(`${asTyped(flag)} ${path}: give a name below --out.`);
      const key = keyOf(path);
      const other = writers.get(key);
      if (other === found) throw new UsageError(`${asTyped(flag)} ${flags[flag]}: another output has that name.`);
      if (other) {
        const remedy =
          other.model === found.model ? 'Give a folder that holds both' : `Put {model} in ${asTyped(flag)}`;
        throw new UsageError(
          `${near(other.source)} and ${near(found.source)} would both write ${join(out, path)}. ${remedy}.`,
        );
      }
      writers.set(key, found);
    }
  }
  return {
    isOpenEnded: hasOwnViews || (flags.amodal ?? flags.bop ?? flags.bopModels) !== undefined,
    writerOf: (path) => writers.get(keyOf(path)),
    foldersOf: (found) => new Set(filesFor(found).map(({ path }) => resolve(out, dirname(path)))),
  };
}
