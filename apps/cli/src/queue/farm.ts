// A batch's side of the queue.

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from '@zb/vendor/node-queue';
import { is } from 'valibot';
import { RECORD } from '../batch/shapes';
import { failed, type DoneRecord, type ModelRecord, type Runner, type Task } from '../batch/task';
import { isUpToDate } from '../batch/up-to-date';
import { hashText } from '../hash';
import { fromReason, JOB_OPTIONS, type JobData } from './jobs';
import { connect, QUEUE_NAME, watchConnection, type Connection } from './redis';

/** Bounds what one batch keeps in Redis. */
const MAX_QUEUED = 2000;
const POLL_MS = 200;
/** How often the queued jobs are added again, in case Redis has lost them. */
const REMIND_MS = 30_000;
const LONGEST_OUTAGE_S = 120;
const WITHDRAW_MS = 700;

interface FarmOptions {
  readonly force?: boolean;
  readonly warn: (text: string) => void;
}

/** The same task has the same id, so adding it twice is harmless, and a batch that is run again finds its jobs. */
const idOf = ({ out, model, source, options, timeout }: Task): string =>
  `model-${hashText(JSON.stringify([out, model, source, options, timeout]))}`;

export class Farm {
  private readonly queue: Queue<JobData, DoneRecord>;
  private readonly run = randomUUID();
  private readonly queued = new Map<string, Task>();
  private remindAt = 0;

  static async connect(address: string): Promise<Farm> {
    return new Farm(await connect(address));
  }

  private constructor(private readonly connection: Connection) {
    const { redis, prefix } = connection;
    this.queue = new Queue(QUEUE_NAME, { connection: redis, prefix, defaultJobOptions: JOB_OPTIONS });
    // Those of the connection are told below, and those of a command by its rejection.
    this.queue.on('error', () => {});
  }

  runner(options: FarmOptions): Runner {
    return async (tasks, finish, signal) => {
      // While Redis is away, a command neither succeeds nor fails.
      const stopped = signal.aborted || once(signal, 'abort');
      await Promise.race([this.work(tasks, finish, signal, options), stopped, this.longOutage(options)]);
      // A job that a worker holds cannot be removed. It is finished, and found by the next run.
      const withdrawn = [...this.queued.keys()].map(async (id) => {
        if ((await this.queue.getJobState(id)) !== 'completed') await this.queue.remove(id);
      });
      await Promise.race([Promise.allSettled(withdrawn), sleep(WITHDRAW_MS, 0, { ref: false })]);
    };
  }

  close(): void {
    this.connection.redis.disconnect();
  }

  /** It asks for results, and does not listen for them, since events are lost while Redis restarts. */
  private async work(...[tasks, finish, signal, { force, warn }]: [...Parameters<Runner>, FarmOptions]): Promise<void> {
    const { queue, queued } = this;
    // Some hosted servers do not tell their clients.
    if (tasks.length && (await queue.getWorkersCount().catch(() => undefined)) === 0) {
      warn(`No worker is running yet. Start one with: zb worker --queue ${this.connection.name}`);
    }
    for (let next = 0; (next < tasks.length || queued.size) && !signal.aborted;) {
      const fresh = tasks.slice(next, next + MAX_QUEUED - queued.size);
      next += fresh.length;
      for (const task of fresh) queued.set(idOf(task), task);
      const reminds = performance.now() >= this.remindAt;
      if (reminds) this.remindAt = performance.now() + REMIND_MS;
      await this.add(reminds ? [...queued.values()] : fresh);

      const ended = (await queue.getRanges(['completed', 'failed'], 0, -1)).filter((id) => queued.has(id));
      const collect = async (id: string): Promise<void> => {
        const task = queued.get(id) as Task;
        const record = await this.recordOf(id, task, force);
        if (signal.aborted) return;
        if (record && queued.delete(id)) await finish(task, record);
        await queue.remove(id);
        if (!record) this.remindAt = 0;
      };
      await Promise.all([...new Set(ended)].map(collect));
      if (queued.size) await sleep(POLL_MS);
    }
  }

  private async add(tasks: readonly Task[]): Promise<void> {
    const jobs = tasks.map((task) => ({
      name: task.model,
      data: { task, run: this.run },
      opts: { jobId: idOf(task) },
    }));
    if (jobs.length) await this.queue.addBulk(jobs);
  }

  /** Nothing, if the job must be done again. */
  private async recordOf(id: string, task: Task, force?: boolean): Promise<ModelRecord | undefined> {
    const job = await this.queue.getJob(id);
    if (!job?.finishedOn) return undefined;
    const record = is(RECORD, job.returnvalue) ? job.returnvalue : failed(task, fromReason(job.failedReason));
    return job.data.run === this.run || (!force && (await isUpToDate(task, record))) ? record : undefined;
  }

  private longOutage({ warn }: FarmOptions): Promise<never> {
    const { name } = this.connection;
    return new Promise((_, reject) => {
      let timer: NodeJS.Timeout | undefined;
      const giveUp = (): void =>
        reject(
          new Error(`Redis at ${name} has been away for ${LONGEST_OUTAGE_S} s. Run the same command when it is back.`),
        );
      const lost = (): void => {
        warn(`Lost the connection to Redis at ${name}. Waiting for it.`);
        timer = setTimeout(giveUp, 1000 * LONGEST_OUTAGE_S).unref();
      };
      watchConnection(this.connection, lost, () => {
        clearTimeout(timer);
        this.remindAt = 0;
      });
    });
  }
}
