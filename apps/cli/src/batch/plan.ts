import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { RenderFlags } from '../render/flags';
import { filesOf, planFiles } from '../render/names';
import { asTyped, OUTPUT_FLAGS } from '../render/outputs';
import { UsageError } from '../terminal';
import type { FoundModel } from './inputs';

/** Their names must fit in memory together. */
const MAX_FILES = 10_000_000;

/** Where disks usually take `A.png` and `a.png` for one file. */
const IGNORES_CASE = ['darwin', 'win32'].includes(process.platform);

/** Refuses names that leave `out` or that two files share. Gives the folders that will be written to. */
export function checkOutputs(
  models: readonly FoundModel[],
  flags: RenderFlags,
  out: string,
  views: number,
): Set<string> {
  for (const flag of [...OUTPUT_FLAGS, 'saveCameras' as const]) {
    if (isAbsolute(flags[flag] ?? ''))
      throw new UsageError(`${asTyped(flag)} ${flags[flag]}: give a name below --out.`);
  }
  const folders = new Set<string>();
  const writers = new Map<string, FoundModel>();
  const near = (path: string): string => relative('.', path);
  for (const found of models) {
    const files = filesOf(planFiles(flags, { model: found.model, folder: '.' }, views));
    if (files.length * models.length > MAX_FILES) {
      throw new UsageError(
        `${files.length * models.length} files are past the limit of ${MAX_FILES}. Split the batch.`,
      );
    }
    for (const { flag, path } of files) {
      if (path.split(sep)[0] === '..') throw new UsageError(`${asTyped(flag)} ${path}: give a name below --out.`);
      const key = IGNORES_CASE ? path.normalize().toLowerCase() : path;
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
      folders.add(resolve(out, dirname(path)));
    }
  }
  return folders;
}
