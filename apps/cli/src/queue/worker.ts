import { once } from 'node:events';
import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { UnrecoverableError, WaitingError, Worker, type Job } from '@zb/vendor/node-queue';
import { is } from 'valibot';
import type { MachineFlags } from '../batch/flags';
import { Pool } from '../batch/pool';
import { TASK, VERSIONED } from '../batch/shapes';
import { TASK_VERSION, type DoneRecord, type Failure } from '../batch/task';
import { isBelow, realPathOf } from '../same-file';
import { catchStop } from '../stop';
import { printError, printProgress, printWarning, UsageError } from '../terminal';
import { toReason, WORTH_RETRYING, type JobData } from './jobs';
import { connect, QUEUE_NAME, watchConnection } from './redis';

export interface WorkerFlags extends MachineFlags {
  readonly queue: string;
  readonly lockTime: number;
}

/** How often a job may outlive its worker. A model cannot kill a worker, only the child that draws it. */
const MAX_STALLS = 3;
/** After this, the models in hand go to others only once their locks lapse. */
const HAND_BACK_MS = 700;
const REPEAT_WARNING_MS = 60_000;

export async function runWorker(folders: readonly string[], flags: WorkerFlags): Promise<void> {
  // Services start there, and whoever can reach the Redis would have the run of all their files.
  if (!folders.length && isBelow(realPathOf('.'), realPathOf(homedir()))) {
    throw new UsageError('The working folder holds the home folder. Name the folders that the worker may use.');
  }
  const within = (folders.length ? folders : ['.']).map((folder) => {
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(folder);
    throw new Error(`${folder}: there is no such folder. Check the path.`);
  });
  const connection = await connect(flags.queue);
  const { redis, name, prefix } = connection;
  watchConnection(
    connection,
    () => printWarning(`Lost the connection to Redis at ${name}. Waiting for it.`),
    () => printProgress(`Redis at ${name} is back.`),
  );

  // The pool's children draw, so this process is always free to renew its locks.
  const pool = new Pool(flags);
  const stop = catchStop();
  const perform = async (job: Job<JobData>, token?: string, cancelled?: AbortSignal): Promise<DoneRecord> => {
    const task = job.data?.task;
    const refusal = refusalOf(task);
    if (refusal) throw failure(job.name, refusal);
    const record = stop.signal.aborted ? undefined : await pool.run({ task, within }, cancelled);
    if (!record || (cancelled?.aborted && (record.status === 'failed' || !stop.signal.aborted))) {
      if (stop.signal.aborted) await job.moveToWait(token);
      else printWarning(`${task.model}: its lock has lapsed, so it is left to another worker.`);
      // Tells BullMQ that the job is no longer in our hands.
      throw new WaitingError();
    }
    if (record.status === 'failed') throw failure(task.model, record.error);
    printProgress(`done ${task.model}`);
    return record;
  };
  const lockMs = 1000 * flags.lockTime;
  const worker = new Worker(QUEUE_NAME, perform, {
    connection: redis,
    prefix,
    concurrency: pool.size,
    lockDuration: lockMs,
    stalledInterval: lockMs,
    maxStalledCount: MAX_STALLS,
  });
  worker.on('lockRenewalFailed', (ids) => ids.forEach((id) => worker.cancelJob(id)));
  const warn = withoutRepeats(printWarning);
  worker.on('error', ({ message }) => {
    if (redis.status === 'ready' && message && !message.startsWith('could not renew lock')) warn(message);
  });
  printProgress(`Serving ${name}, ${pool.size} at a time, in ${within.join(' and ')}`);

  await once(stop.signal, 'abort');
  printProgress('Stopped. The models in hand go to other workers.');
  // Without Redis no job could be handed back.
  const closed = worker.close(redis.status !== 'ready');
  worker.cancelAllJobs();
  await Promise.race([closed, sleep(HAND_BACK_MS, 0, { ref: false })]);
  await pool.close();
  redis.disconnect();
  // BullMQ's own connection would wait for a Redis that does not answer.
  process.exit();
}

function refusalOf(task: unknown): Failure | undefined {
  if (is(VERSIONED, task) && task.version > TASK_VERSION) {
    return { code: 'newer-version', message: 'The batch has a newer zb than the worker. Update it.' };
  }
  return is(TASK, task) ? undefined : { code: 'invalid-option', message: 'The job is not one of zb batch.' };
}

function failure(model: string, error: Failure): Error {
  printProgress(`failed ${model}`);
  printError(`${model}: ${error.message}`);
  return new (WORTH_RETRYING.includes(error.code) ? Error : UnrecoverableError)(toReason(error));
}

/** BullMQ tries a refused command again at once, for as long as Redis refuses it. */
function withoutRepeats(print: (text: string) => void): (text: string) => void {
  const recent = new Set<string>();
  return (text) => {
    if (recent.has(text)) return;
    recent.add(text);
    setTimeout(() => recent.delete(text), REPEAT_WARNING_MS).unref();
    print(text);
  };
}
