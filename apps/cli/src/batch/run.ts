import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { removeTemporaries } from '@zb/io/node';
import type { BatchFlags } from '../commands/batch';
import type { RenderFlags } from '../render/flags';
import { setUp } from '../render/job';
import { hasManyViews, namesOutput } from '../render/names';
import { STOPPED, stopSignal } from '../stop';
import { printJson, printProgress, printWarning } from '../terminal';
import { findModels } from './inputs';
import { checkOutputs } from './plan';
import { localRunner } from './pool';
import { duration, Progress } from './progress';
import { RecordFile } from './records';
import { hashText, pathFrom } from './stamps';
import { FORMAT_VERSION, isUpToDate, type FailedRecord, type Task } from './task';

const MAX_LISTED = 10;

export async function runBatch(inputs: readonly string[], given: BatchFlags): Promise<void> {
  const start = performance.now();
  const { out, timeout, force, queue, threads, memoryLimit, json, ...rest } = given;
  const output = hasManyViews(rest) ? '{model}/{view}.png' : '{model}.png';
  const flags = namesOutput(rest) ? rest : { ...rest, output };

  // What would fail for every model is refused once, here.
  const { views, warnings } = await setUp(flags);
  for (const folder of flags.assets ?? []) {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new Error(`--assets ${folder}: there is no such folder.`);
  }
  const models = await findModels(inputs);
  const folders = checkOutputs(models, flags, out, views.count);
  warnings.forEach(printWarning);
  const farm = queue === undefined ? undefined : await (await import('../queue/farm')).Farm.connect(queue);

  const records = new RecordFile(out);
  const shared = { ...sharedPart(flags, resolve(out)), timeout };
  const failures: FailedRecord[] = [];
  let done = 0;
  let upToDate: number;
  let signal: AbortSignal;
  try {
    const earlier = await records.tidy();
    const tasks = models
      .map((model) => ({ ...shared, ...model }))
      .filter((task) => force || !isUpToDate(task, earlier.get(task.model)));
    earlier.clear();
    upToDate = models.length - tasks.length;

    signal = stopSignal();
    const progress = new Progress(tasks.length);
    const run = farm?.runner({ force, warn: (text) => progress.warn(text) }) ?? localRunner({ threads, memoryLimit });
    await run(
      tasks,
      (record) => {
        records.add(record);
        progress.add(record);
        if (record.status === 'done') done++;
        else failures.push(record);
      },
      signal,
    ).finally(() => progress.close());
  } finally {
    farm?.close();
  }

  // Workers elsewhere go on with what they hold.
  if (!(farm && signal.aborted)) {
    const tags = new Set(models.map(({ model }) => hashText(model)));
    for (const folder of folders) await removeTemporaries(folder, tags);
  }
  await records.tidy();

  const left = models.length - upToDate - done - failures.length;
  const summary = { models: models.length, done, upToDate, failed: failures.length, left };
  printSummary(summary, failures, records.path, (performance.now() - start) / 1000);
  if (json) {
    printJson({
      ...summary,
      failures: failures.map(({ model, error }) => ({ model, ...error })),
      records: records.path,
    });
  }
  if (left) process.exitCode = STOPPED;
  else if (failures.length) process.exitCode = 1;
}

function sharedPart(flags: RenderFlags, out: string): Omit<Task, 'model' | 'source' | 'timeout'> {
  const withPaths = (change: (path: string) => string): RenderFlags => ({
    ...flags,
    assets: flags.assets?.map(change),
    mask: flags.mask && change(flags.mask),
    cameras: flags.cameras && change(flags.cameras),
  });
  // Neither the order of the flags nor the working folder changes an output, and only a camera file minds a default size.
  const telling = { ...withPaths((path) => pathFrom(out, path)), isSizeGiven: flags.cameras && flags.isSizeGiven };
  const entries = Object.entries(telling).filter(([, value]) => value !== undefined);
  const options = hashText(JSON.stringify(entries.sort(([a], [b]) => (a < b ? -1 : 1))));
  return {
    version: FORMAT_VERSION,
    out,
    workingFolder: process.cwd(),
    flags: withPaths((path) => resolve(path)),
    options,
  };
}

function printSummary(
  { models, done, upToDate, failed, left }: Record<'models' | 'done' | 'upToDate' | 'failed' | 'left', number>,
  failures: readonly FailedRecord[],
  records: string,
  seconds: number,
): void {
  const counts = `${done} done, ${upToDate} up to date, ${failed} failed${left ? `, ${left} left` : ''}`;
  printProgress(
    `${models} ${models === 1 ? 'model' : 'models'} in ${duration(seconds)}: ${counts}. Records: ${records}`,
  );
  const names = failures.slice(0, MAX_LISTED).map(({ model }) => model);
  if (failed)
    printProgress(`Failed: ${names.join(', ')}${failed > MAX_LISTED ? ` and ${failed - MAX_LISTED} more` : ''}`);
  if (left) printProgress('Stopped. Run the same command to do the rest.');
}
