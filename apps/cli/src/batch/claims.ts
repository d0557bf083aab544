// Just before a model's files take their places, a claim lists them. It stands in for the record until that is written,
// so a kill between the two leaves no file that zb does not know for its own.

import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { tagOf, type DoneRecord, type Task } from './task';

export type Claim = Pick<DoneRecord, 'version' | 'model' | 'source' | 'options' | 'outputs'>;

export const recordsPath = (out: string): string => join(out, 'zb-batch.jsonl');

export const claimPath = (task: Task): string => join(task.out, `.zb-${tagOf(task)}.claim`);

export async function claimPaths(out: string): Promise<string[]> {
  const names = await readdir(out).catch(() => []);
  return names.filter((name) => /^\.zb-\w+\.claim$/.test(name)).map((name) => join(out, name));
}

/** Whether any batch has these contents as an output, as of now. Claims come first, since they turn into records. */
export async function isRecorded(out: string, path: string, sha256: string): Promise<boolean> {
  for (const file of [...(await claimPaths(out)), recordsPath(out)]) {
    const text = await readFile(file).catch(() => undefined);
    if (text?.includes(`"path":${JSON.stringify(path)}`) && text.includes(sha256)) return true;
  }
  return false;
}
