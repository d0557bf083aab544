import { once } from 'node:events';
import { realpathSync, statSync } from 'node:fs';
import { UnrecoverableError, Worker, type Job } from 'bullmq';
import { Pool } from '../batch/pool';
import { failed, FORMAT_VERSION, type DoneRecord } from '../batch/task';
import type { WorkerFlags } from '../commands/worker';
import { stopSignal } from '../stop';
import { printError, printProgress, printWarning } from '../terminal';
import { toReason, WORTH_RETRYING, type JobData } from './jobs';
import { connect, QUEUE_NAME, watchConnection } from './redis';

/** How often a job may outlive its worker. A model cannot kill a worker, only the child that draws it. */
const MAX_STALLS = 3;

export async function runWorker(folders: readonly string[], flags: WorkerFlags): Promise<void> {
  const within = folders.map((folder) => {
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(folder);
    throw new Error(`${folder}: there is no such folder. Check the path.`);
  });
  const connection = await connect(flags.queue);
  const { redis, name } = connection;
  watchConnection(
    connection,
    () => printWarning(`Lost the connection to Redis at ${name}. Waiting for it.`),
    () => printProgress(`Redis at ${name} is back.`),
  );

  // The pool's children draw, so this process is always free to renew its locks.
  const pool = new Pool(flags);
  const perform = async ({ data: { task } }: Job<JobData>): Promise<DoneRecord> => {
    const record =
      task.version > FORMAT_VERSION
        ? failed(task, { code: 'newer-version', message: 'The batch has a newer zb than the worker. Update it.' })
        : await pool.run({ task, within });
    printProgress(`${record.status} ${record.model}`);
    if (record.status === 'done') return record;
    printError(`${record.model}: ${record.error.message}`);
    throw new (WORTH_RETRYING.includes(record.error.code) ? Error : UnrecoverableError)(toReason(record.error));
  };
  const lockMs = 1000 * flags.lockTime;
  const worker = new Worker(QUEUE_NAME, perform, {
    connection: redis,
    concurrency: pool.size,
    lockDuration: lockMs,
    stalledInterval: lockMs,
    maxStalledCount: MAX_STALLS,
  });
  worker.on('error', (error) => {
    if (redis.status === 'ready' && error.message) printWarning(error.message);
  });
  const signal = stopSignal();
  printProgress(`Serving ${name}, ${pool.size} at a time, in ${within.join(' and ')}`);

  await once(signal, 'abort');
  printProgress('Finishing the models in hand. Ctrl-C again leaves them to other workers.');
  // Without Redis no result could be handed in.
  await worker.close(redis.status !== 'ready');
  await pool.close();
  redis.disconnect();
}
