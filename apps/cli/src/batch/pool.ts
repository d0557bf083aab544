import { fork, type ChildProcess } from 'node:child_process';
import { availableParallelism, totalmem } from 'node:os';
import type { Confinement } from '@zb/io/node';
import type { MachineFlags } from './flags';
import { failed, type Failure, type ModelRecord, type Runner, type Task } from './task';

export interface Request extends Confinement {
  readonly task: Task;
}

export interface Reply {
  readonly record: ModelRecord;
  readonly memory: number;
}

const MEBIBYTE = 2 ** 20;
/** A child keeps the memory of its largest model, so past this it makes way for a new one. */
const MAX_KEPT = 512 * MEBIBYTE;
/** The longest that a timer can wait. */
const FOREVER_MS = 2 ** 31 - 1;

/** Draws each model in a child process, where it can hang, crash or fill its memory and harm no other. */
export class Pool {
  /** How many calls of `run` should overlap. */
  readonly size: number;
  private readonly memoryLimit: number;
  private readonly idle = new Set<ChildProcess>();
  /** Each child that has not ended yet, and its end. */
  private readonly ends = new Map<ChildProcess, Promise<void>>();

  constructor({ threads = availableParallelism(), memoryLimit }: MachineFlags) {
    this.size = threads;
    const machine = Math.min(totalmem(), process.constrainedMemory() || Infinity);
    this.memoryLimit = memoryLimit ? memoryLimit * MEBIBYTE : machine / 2;
  }

  /** It does not reject: a failure is a record. `signal` ends the child. */
  run(request: Request, signal?: AbortSignal): Promise<ModelRecord> {
    const { task } = request;
    const [child = this.start()] = this.idle;
    this.idle.delete(child);
    return new Promise((resolve) => {
      let lastWords = '';
      let isLate = false;
      const stop = (): void => void (isLate = child.kill('SIGKILL'));
      const timer = setTimeout(stop, Math.min(1000 * task.timeout, FOREVER_MS));
      signal?.addEventListener('abort', stop);
      const listen = (text: Buffer): void => void (lastWords = (lastWords + text).slice(-16384));
      const finish = (record: ModelRecord): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', stop);
        child.off('message', onReply).off('close', onEnd).stderr?.off('data', listen);
        resolve(record);
      };
      const onReply = ({ record, memory }: Reply): void => {
        if (isLate || memory > Math.min(MAX_KEPT, this.memoryLimit / 2)) child.kill('SIGKILL');
        else this.idle.add(child);
        finish(record);
      };
      const onEnd = (status: number | null, signal: string | null): void => {
        const late = { code: 'timeout', message: `It took more than ${task.timeout} s. Raise --timeout.` };
        finish(failed(task, isLate ? late : this.causeOfDeath(lastWords, signal ?? `status ${status}`)));
      };
      child.on('message', onReply).on('close', onEnd).stderr?.on('data', listen);
      child.send?.(request);
    });
  }

  /** Ends every child, even in the middle of a model. */
  async close(): Promise<void> {
    for (const child of this.ends.keys()) child.kill('SIGKILL');
    await Promise.all(this.ends.values());
  }

  private start(): ChildProcess {
    const file = new URL('./batch-child.js', import.meta.url);
    const child = fork(file, [this.memoryLimit, process.pid].map(String), {
      // Every processor has a child of its own, so threads that help to collect garbage would only take turns with them.
      execArgv: [...process.execArgv, '--single-threaded-gc'],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    // A failure to start or to send is followed by `close`.
    child.on('error', () => {});
    const end = new Promise<void>((resolve) => child.once('close', () => resolve()));
    this.ends.set(child, end);
    void end.then(() => [this.idle, this.ends].forEach((children) => children.delete(child)));
    return child;
  }

  private causeOfDeath(lastWords: string, how: string): Failure {
    if (lastWords.includes('out of memory')) {
      const limit = Math.round(this.memoryLimit / MEBIBYTE);
      return { code: 'out-of-memory', message: `It ran out of memory. --memory-limit is ${limit} MiB.` };
    }
    const cause = /^\w*Error.*/m.exec(lastWords)?.[0] ?? 'If the machine ran out of memory, lower --threads.';
    return { code: 'crashed', message: `The process that drew it ended with ${how}. ${cause}` };
  }
}

/** On this machine. */
export function localRunner(flags: MachineFlags): Runner {
  return async (tasks, finish, signal) => {
    const pool = new Pool(flags);
    signal.addEventListener('abort', () => void pool.close());
    let next = 0;
    const work = async (): Promise<void> => {
      let recording: Promise<void> | undefined;
      while (next < tasks.length && !signal.aborted) {
        const task = tasks[next++];
        const record = await pool.run({ task });
        // The child starts on its next model while this one is recorded.
        await recording;
        if (signal.aborted && record.status === 'failed') break;
        recording = finish(task, record);
        recording.catch(() => (next = tasks.length));
      }
      await recording;
    };
    try {
      await Promise.all(Array.from({ length: Math.min(pool.size, tasks.length) }, work));
    } finally {
      next = tasks.length;
      await pool.close();
    }
  };
}
