// How a batch's child writes the files of one model.

import { resolve } from 'node:path';
import { readImageFile, writeFiles, type Confinement, type OutputFile } from '@zb/io/node';
import { sha256 } from '../hash';
import { guard, type Output, type Ownership } from '../output/guard';
import { hasMark, withMark } from '../output/mark';
import { claimPath, isRecorded, type Claim } from './claims';
import { dated, pathFrom, regularFile, stampOf, type Stamp } from './stamps';
import { headingOf, tagOf, type Task } from './task';

/** Gives the stamps of what it wrote. */
export async function saveOutputs(
  task: Task,
  outputs: AsyncIterable<Output>,
  { within }: Confinement,
): Promise<Stamp[]> {
  const options = { within, tag: tagOf(task) };
  const isOurs = ownershipOf(task);
  const stamps: Stamp[] = [];
  async function* checked(): AsyncGenerator<OutputFile> {
    for await (const output of outputs) {
      const bytes = withMark(output.path, output.bytes);
      stamps.push(stampOf(task.out, output.path, bytes));
      yield await guard({ ...output, bytes }, isOurs);
    }
    const claim: Claim = { ...headingOf(task), outputs: stamps };
    await writeFiles([{ path: claimPath(task), bytes: Buffer.from(JSON.stringify(claim)) }], options);
  }
  await writeFiles(checked(), options);
  return stamps.map((stamp) => dated(stamp, regularFile(resolve(task.out, stamp.path))));
}

function ownershipOf({ out, earlier = [] }: Task): Ownership {
  const paths = new Set(earlier.map(({ path }) => path));
  const hashes = new Set(earlier.map((stamp) => stamp.sha256));
  return async (output, present) => {
    const [path, hash] = [pathFrom(out, output.path), sha256(present)];
    if (paths.has(path) && (hashes.has(hash) || (await isDamaged(output, present)))) return true;
    // `zb render` wrote it, or the records are lost. Or else it is the work of a batch that runs beside this one.
    return hasMark(output.path, present) && !(await isRecorded(out, path, hash));
  };
}

/** Cut short, or not of its format at all. A whole file that differs is somebody's work. */
async function isDamaged({ path, bytes }: Output, present: Buffer): Promise<boolean> {
  if (present.equals(bytes.subarray(0, present.length))) return true;
  return present[0] !== bytes[0] && !(await readImageFile(path).catch(() => undefined));
}
