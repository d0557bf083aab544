import { ZbError } from '@zb/math';
import type { LoadedKernel } from './module';
import { processorCount, startThread, type Thread } from './platform';

// A string, because a bundler may add helpers to a function that its source alone would then lack.
const HANDLER = `(() => {
  const kernels = [];
  return ({ slot, module, memory, name, args, stop }) => {
    if (module) kernels[slot] = new WebAssembly.Instance(module, { env: { memory } }).exports;
    if (name) while (!Atomics.load(stop, 0) && kernels[slot][name](...args));
  };
})()`;

/** A pool that has not run for this long gives up its workers to one that has work. */
const IDLE_MS = 500;

/** A thread, which answers requests in turn. It holds an instance of each kernel that it has run. */
export class Worker {
  isReady = false;
  failure: ZbError | undefined;
  private readonly started: Promise<void>;
  private readonly thread: Thread;
  private readonly loaded: LoadedKernel<unknown>[] = [];
  private readonly unanswered: (() => void)[] = [];
  private waiting = 0;

  constructor() {
    this.thread = startThread(HANDLER, { reply: () => this.unanswered.shift()?.(), fail: (cause) => this.stop(cause) });
    this.thread.keepAlive(false);
    this.started = this.request({}).then(() => void (this.isReady = true));
  }

  whenStarted(): Promise<void> {
    return this.waitFor(this.started);
  }

  /** Calls a function until it returns 0, or `stop[0]` is set. */
  call(kernel: LoadedKernel<unknown>, name: PropertyKey, args: readonly number[], stop: Int32Array): Promise<void> {
    const { module, memory } = kernel;
    const news = this.loaded.includes(kernel) ? {} : { module, memory };
    if (news.module) this.loaded.push(kernel);
    return this.waitFor(this.request({ slot: this.loaded.indexOf(kernel), name, args, stop, ...news }));
  }

  stop(cause: unknown): void {
    this.failure ??= new ZbError('worker-failed', `A worker thread stopped: ${String(cause)}.`, { cause });
    this.thread.terminate();
    for (const settle of this.unanswered.splice(0)) settle();
  }

  /** Resolves when the thread has answered, or has failed. */
  private request(message: object): Promise<void> {
    return new Promise((resolve) => {
      if (this.failure) return resolve();
      this.unanswered.push(resolve);
      this.thread.post(message);
    });
  }

  /** Keeps the process alive only while somebody waits. */
  private async waitFor(answer: Promise<void>): Promise<void> {
    this.thread.keepAlive(++this.waiting > 0);
    await answer;
    this.thread.keepAlive(--this.waiting > 0);
  }
}

/** The processors are the whole program's, so pools whose size nobody chose share one worker for each but the first. */
const sharers = /* @__PURE__ */ new Set<WorkerPool>();

/** The workers of a device. */
export class WorkerPool {
  readonly workers: Worker[] = [];
  private users = 0;
  private lastUsed = 0;

  constructor(
    private readonly size: number,
    private readonly sharesProcessors: boolean,
  ) {}

  /** Starts as many of the missing workers as it may. */
  grow(): void {
    this.lastUsed = performance.now();
    if (this.workers.length === this.size) return;
    let count = this.size - this.workers.length;
    if (this.sharesProcessors) {
      let spare = processorCount() - 1;
      for (const pool of sharers) {
        if (pool.users === 0 && this.lastUsed - pool.lastUsed > IDLE_MS) pool.stop('it was idle');
        spare -= pool.workers.length;
      }
      count = Math.min(count, spare);
      if (count > 0) sharers.add(this);
    }
    for (; count > 0; count--) this.workers.push(new Worker());
  }

  /** Keeps the workers for as long as `work` takes, and then throws if one of them has died. */
  async use(work: () => Promise<unknown>): Promise<void> {
    this.users++;
    try {
      await work();
    } finally {
      this.users--;
      this.lastUsed = performance.now();
    }
    for (const { failure } of this.workers) if (failure) throw failure;
  }

  stop(reason: string): void {
    for (const worker of this.workers.splice(0)) worker.stop(reason);
    sharers.delete(this);
  }
}
