import { ZbError } from '@zb/math';
import type { LoadedKernel } from './module';
import { startThread, type Thread } from './platform';

// A string, because a bundler may add helpers to a function that its source alone would then lack.
const HANDLER = `(() => {
  const kernels = [];
  return ({ slot, module, memory, name, args }) => {
    if (module) kernels[slot] = new WebAssembly.Instance(module, { env: { memory } }).exports;
    if (name) kernels[slot][name](...args);
  };
})()`;

/** A thread, which answers requests in turn. It holds the latest instance of each module that it has run. */
class Helper {
  ready = false;
  failure: ZbError | undefined;
  private readonly started: Promise<void>;
  private readonly thread: Thread;
  private readonly loaded: LoadedKernel<unknown>[] = [];
  private readonly unanswered: (() => void)[] = [];
  private waiting = 0;

  constructor() {
    this.thread = startThread(HANDLER, { reply: () => this.unanswered.shift()?.(), fail: (cause) => this.stop(cause) });
    this.thread.keepAlive(false);
    this.started = this.request({}).then(() => void (this.ready = true));
  }

  whenStarted(): Promise<void> {
    return this.waitFor(this.started);
  }

  call(kernel: LoadedKernel<unknown>, name: PropertyKey, args: number[]): Promise<void> {
    const { module, memory } = kernel;
    const found = this.loaded.findIndex((other) => other.module === module);
    const slot = found < 0 ? this.loaded.length : found;
    const news = this.loaded[slot] === kernel ? {} : { module, memory };
    this.loaded[slot] = kernel;
    return this.waitFor(this.request({ slot, name, args, ...news }));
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

/** Runs a kernel's function on the calling thread and on workers at once, all on that kernel's shared heap. */
export class WorkerPool {
  private readonly helpers: Helper[] = [];
  private disposed = false;

  /** `threads` counts the caller's. No worker starts before `grow`. */
  constructor(readonly threads: number) {}

  /** Starts the workers. They join in as they come up. */
  grow(): void {
    while (!this.disposed && this.helpers.length < this.threads - 1) this.helpers.push(new Helper());
  }

  /** Waits until every worker has come up. */
  started(): Promise<void> {
    return this.finish(this.helpers.map((helper) => helper.whenStarted()));
  }

  /**
   * Calls `name(thread, ...args)` on each thread that is up, the caller being thread 0, and resolves with their number
   * when all have returned. The function must share out its work itself.
   */
  async run<Exports>(kernel: LoadedKernel<Exports>, name: keyof Exports, ...args: number[]): Promise<number> {
    // A loop of awaited runs would otherwise never let the event loop bring word that a worker is up.
    if (this.helpers.some((helper) => !helper.ready)) await new Promise((resolve) => setTimeout(resolve));
    const answers = this.helpers
      .filter((helper) => helper.ready)
      .map((helper, i) => helper.call(kernel, name, [i + 1, ...args]));
    try {
      (kernel.exports[name] as (...args: number[]) => void)(0, ...args);
    } finally {
      await this.finish(answers);
    }
    return answers.length + 1;
  }

  dispose(): void {
    this.disposed = true;
    for (const helper of this.helpers) helper.stop('its pool was disposed');
  }

  private async finish(answers: Promise<void>[]): Promise<void> {
    await Promise.all(answers);
    for (const { failure } of this.helpers) if (failure) throw failure;
  }
}

/** Lets shading run on the threads of a solver, with no word of threads in the `Solver` interface. */
export const poolOfSolver = /* @__PURE__ */ new WeakMap<object, WorkerPool>();
