import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { relative, resolve } from 'node:path';
import { setImmediate as turn } from 'node:timers/promises';
import { removeTemporaries } from '@zb/io/node';
import { checkAdapter } from '../methods';
import { hashText } from '../hash';
import type { Farm } from '../queue/farm';
import { setUp } from '../render/job';
import { hasManyViews, namesOutput } from '../render/names';
import { catchStop, STOPPED, StoppedError } from '../stop';
import { printWarning } from '../terminal';
import type { BatchFlags } from './flags';
import { History } from './history';
import { findModels, LEADS_OUTSIDE, type Survey } from './inputs';
import { renderFlagsOf, sharedPart } from './options';
import { planOutputs, type OutputPlan } from './plan';
import { localRunner } from './pool';
import { Progress } from './progress';
import { RecordFile } from './records';
import { printSummary, type Summary } from './summary';
import { failed, tagOf, type FailedRecord, type ModelRecord, type Task } from './task';

interface Batch extends Survey {
  readonly shared: Omit<Task, 'model' | 'source'>;
  readonly plan: OutputPlan;
  readonly farm?: Farm;
}

export async function runBatch(inputs: readonly string[], given: BatchFlags): Promise<void> {
  const start = performance.now();
  const batch = await prepare(inputs, given);
  const stop = catchStop();
  try {
    const summary = await perform(batch, given, stop.signal);
    printSummary(summary, (performance.now() - start) / 1000, given.json);
    if (summary.left) process.exitCode = STOPPED;
    else if (summary.failures.length) process.exitCode = 1;
  } catch (error) {
    throw stop.signal.aborted ? new StoppedError('Stopped. Run the same command to do the rest.') : error;
  } finally {
    batch.farm?.close();
    stop.release();
  }
}

/** What would fail for every model is refused once, here, before anything is written. */
async function prepare(inputs: readonly string[], given: BatchFlags): Promise<Batch> {
  const { out, timeout, queue } = given;
  const rest = renderFlagsOf(given);
  const output = hasManyViews(rest) ? '{model}/{view}.png' : '{model}.png';
  const flags = namesOutput(rest) ? rest : { ...rest, output };
  const { views, warnings } = await setUp(flags);
  // A queue's workers draw with their own adapters.
  const adapterWarnings = queue === undefined ? await checkAdapter(flags) : [];
  for (const folder of flags.assets ?? []) {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new Error(`--assets ${folder}: there is no such folder.`);
  }
  const survey = await findModels(inputs, flags.assets);
  const plan = planOutputs(survey.models, flags, out, views);
  [...warnings, ...adapterWarnings].forEach(printWarning);
  for (const { path, reason } of survey.skipped) printWarning(`${path} is skipped: ${reason}.`);
  const farm = queue === undefined ? undefined : await (await import('../queue/farm')).Farm.connect(queue);
  return { ...survey, shared: { ...sharedPart(flags, resolve(out)), timeout }, plan, farm };
}

async function perform(batch: Batch, given: BatchFlags, signal: AbortSignal): Promise<Summary> {
  const { models, outside, skipped, shared, plan, farm } = batch;
  const { out, force = false, threads = availableParallelism(), memoryLimit } = given;
  const records = new RecordFile(out, signal);
  const history = await History.of(await records.tidy(), shared, plan, signal);
  const all = models.map((model) => ({ ...shared, ...model }));
  const tasks: Task[] = [];
  for (const task of all) {
    const outstanding = await history.outstanding(task, force || outside.has(task.source), signal);
    if (outstanding) tasks.push(outstanding);
    await turn(0, { signal });
  }

  const progress = await Progress.start(tasks.length);
  const waiting = new Set(tasks);
  const failures = new Map<Task, FailedRecord>();
  const finish = async (task: Task, record: ModelRecord): Promise<void> => {
    await history.settle(task, record, (settled) => records.add(settled));
    waiting.delete(task);
    if (record.status === 'failed') failures.set(task, record);
    progress.add(record);
  };
  const run = farm?.runner({ force, warn: (text) => progress.warn(text) }) ?? localRunner({ threads, memoryLimit });
  try {
    for (const task of tasks.filter(({ source }) => outside.has(source))) {
      const message = `Cannot read ${relative('.', task.source)}: ${LEADS_OUTSIDE}.`;
      await finish(task, failed(task, { code: 'file-access', message }));
    }
    await run([...waiting], finish, signal);
  } finally {
    progress.close();
  }

  if (!signal.aborted) {
    await sweep(all, plan, signal);
    await records.tidy();
  } else if (!farm) {
    // Tasks are taken in order. Workers elsewhere go on with what they hold.
    await sweep([...[...waiting].slice(0, threads), ...failures.keys()], plan);
  }
  return {
    models: models.length,
    done: tasks.length - waiting.size - failures.size,
    upToDate: models.length - tasks.length,
    left: waiting.size,
    failures: [...failures.values()],
    skipped,
    records: records.path,
  };
}

/** Removes the temporaries of children that were killed, in this run or an earlier one. */
async function sweep(tasks: readonly Task[], plan: OutputPlan, signal?: AbortSignal): Promise<void> {
  const [tags, folders] = [new Set<string>(), new Set<string>()];
  for (const task of tasks) {
    // The second is how the first release tagged them.
    tags.add(tagOf(task)).add(hashText(task.model));
    for (const folder of [task.out, ...plan.foldersOf(task)]) folders.add(folder);
    await turn(0, { signal });
  }
  for (const folder of folders) {
    signal?.throwIfAborted();
    await removeTemporaries(folder, tags);
  }
}
