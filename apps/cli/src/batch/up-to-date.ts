import { dirname, resolve } from 'node:path';
import { isBelow, realPathOf } from '../same-file';
import { isUnchanged, regularFile, Spellings, type Stamp } from './stamps';
import { headingOf, type DoneRecord, type ModelRecord, type Task } from './task';

/** Whether doing the task again would change nothing. */
export async function isUpToDate(
  task: Task,
  record: ModelRecord,
  spellings = new Spellings(),
  signal?: AbortSignal,
): Promise<boolean> {
  const { model, source, options } = headingOf(task);
  if (record.status !== 'done' || record.model !== model || record.source !== source) return false;
  if (record.options !== options || brokeRules(task, record)) return false;

  const present = record.inputs.filter(({ bytes }) => bytes !== undefined);
  const hasArrived = ({ path, bytes }: Stamp): boolean => {
    const found = bytes === undefined && spellings.find(resolve(task.out, path));
    if (!found || !regularFile(found) || !mayBeSideFile(task, found)) return false;
    return !present.some((stamp) => realPathOf(resolve(task.out, stamp.path)) === realPathOf(found));
  };
  if (record.inputs.some(hasArrived)) return false;
  for (const stamp of [...present, ...record.outputs]) if (!(await isUnchanged(task.out, stamp, signal))) return false;
  return true;
}

function mayBeSideFile({ source, flags }: Task, path: string): boolean {
  return [dirname(source), ...(flags.assets ?? [])].some((folder) => isBelow(realPathOf(folder), realPathOf(path)));
}

/** The first release took side files from the working folder too, and let a file's unit overrule `--units`. */
function brokeRules(task: Task, { inputs, warnings }: DoneRecord): boolean {
  const { out, source, flags } = task;
  const isLeak = ({ path, bytes, inode }: Stamp): boolean => {
    if (bytes === undefined || inode !== undefined) return false;
    const file = resolve(out, path);
    const isNamed = file === source || file === flags.mask || (flags.cameras && /\.(json|txt)$/i.test(file));
    return !isNamed && !mayBeSideFile(task, file);
  };
  return inputs.some(isLeak) || warnings.some((text) => /--units \w+ is not used/.test(text));
}
