import { ZbError } from '@zb/math';
import type { Arena } from './arena';
import { Heap } from './heap';
import { loadKernel, type LoadedKernel } from './module';
import { canUseThreads, nextTurn, processorCount } from './platform';
import { WorkerPool, type Worker } from './pool';

const MAX_THREADS = 64;

/** More threads than this are seldom worth starting unasked. */
const MAX_AUTOMATIC_THREADS = 16;

/** About what a worker takes to start. A device that has worked for less than this is better off without one. */
const WORKER_START_MS = 40;

/** The calling thread works for this long before it lets the event loop turn. */
const BUSY_MS = 25;

/** Runs may be short, with their caller's work between them, so one also starts with a turn if the last is this old. */
const STALE_MS = 100;

/** Fresh memory is slow to touch: so much takes some milliseconds. */
const COPIED_IN_A_STEP = 2 ** 22;

const FREED_IN_A_STEP = 2 ** 13;

interface Copy {
  readonly address: number;
  holders: number;
  copiedBytes: number;
}

export interface DeviceOptions {
  /**
   * The calling thread included. By default there is one for each processor, and all such devices together start no more
   * workers than there are further processors. A page that is not cross-origin isolated always has one thread.
   */
  readonly threads?: number;
}

export function checkThreads(threads: number | undefined): void {
  if (threads === undefined || (Number.isInteger(threads) && threads >= 1 && threads <= MAX_THREADS)) return;
  throw new ZbError('invalid-option', `threads must be a whole number from 1 to ${MAX_THREADS}, not ${threads}.`);
}

/** One heap and one pool of threads, which any number of solvers and renderers may share. */
export class Device {
  /** The most that a run can use. A kernel's thread numbers are below this. */
  readonly threads: number;
  readonly heap: Heap;
  private readonly pool: WorkerPool;
  private readonly kernels = new Map<string, LoadedKernel<unknown>>();
  private readonly retained = new Map<ArrayBufferView, Copy>();
  private readonly uncopied = new Map<ArrayBufferView, Copy>();
  /** Words that tell workers to stop, one for each run that is under way, kept for later runs. */
  private readonly stopWords: Int32Array[] = [];
  private wantsWorkers = false;
  private workedMs = 0;
  private workedAtLastTurn = 0;
  private lastTurn = performance.now();
  private disposed = false;

  constructor({ threads }: DeviceOptions = {}) {
    checkThreads(threads);
    this.threads = canUseThreads() ? (threads ?? Math.min(processorCount(), MAX_AUTOMATIC_THREADS)) : 1;
    this.heap = new Heap(this.threads > 1);
    this.pool = new WorkerPool(this.threads - 1, threads === undefined);
  }

  /** The caller's, and the workers that are up or on their way. */
  get startedThreads(): number {
    return this.pool.workers.length + 1;
  }

  /**
   * The address of the one copy of an array, which is made if nobody holds it yet. The array must stay as it is until
   * it has been released as often. One that lies in the heap already is not copied.
   */
  retain(array: ArrayBufferView): number {
    const address = this.retainLater(array);
    this.copySome(array, Infinity);
    return address;
  }

  /** Likewise, but the copy may be read only after `copyRetained`. */
  retainLater(array: ArrayBufferView): number {
    if (this.heap.holds(array)) return array.byteOffset;
    let copy = this.retained.get(array);
    if (!copy) {
      copy = { address: this.heap.reserveFor(array.byteLength), holders: 0, copiedBytes: 0 };
      this.retained.set(array, copy);
      this.uncopied.set(array, copy);
    }
    copy.holders++;
    return copy.address;
  }

  /** In steps. Any holder of an array may go on with its copy, so it is no matter if another stops. */
  *copyRetained(): Generator<undefined, void, void> {
    let bytes = 0;
    for (const array of this.uncopied.keys()) {
      while (this.uncopied.has(array)) {
        bytes += this.copySome(array, COPIED_IN_A_STEP);
        if (bytes < COPIED_IN_A_STEP) continue;
        bytes = 0;
        yield;
      }
    }
  }

  release(array: ArrayBufferView): void {
    const copy = this.retained.get(array);
    if (!copy || --copy.holders > 0) return;
    this.retained.delete(array);
    this.uncopied.delete(array);
    this.heap.free(copy.address);
  }

  /**
   * Calls `free` for each item, last first. A few are done at once; millions would take seconds, so the rest are done
   * between turns of the event loop, unless the device is disposed of first.
   */
  freeEach<Item>(items: Item[], free: (item: Item) => void): void {
    for (const item of items.splice(-FREED_IN_A_STEP).reverse()) free(item);
    if (items.length) void nextTurn().then(() => this.disposed || this.freeEach(items, free));
  }

  /** `arena.free()`, in the way of `freeEach`. */
  freeAll(arena: Arena): void {
    this.freeEach(arena.giveUp(), (address) => this.heap.free(address));
  }

  /** This device's one instance of a kernel, given in base64. */
  kernel<Exports>(base64: string): LoadedKernel<Exports> {
    const kernel = this.kernels.get(base64) ?? loadKernel(base64, this.heap);
    this.kernels.set(base64, kernel);
    return kernel as LoadedKernel<Exports>;
  }

  /** Says that large work is coming. Otherwise the workers start once there has been enough work to repay them. */
  startWorkers(): void {
    this.wantsWorkers = true;
    if (!this.disposed) this.pool.grow();
  }

  /** Waits for the workers that are starting. No run needs this: they join in as they come up. */
  workersStarted(): Promise<void> {
    return this.pool.use(() => Promise.all(this.pool.workers.map((worker) => worker.whenStarted())));
  }

  /**
   * Calls `name(thread, ...args)` on every thread that is up, the caller being thread 0, and on each thread again for as
   * long as it returns something other than 0. The function shares out its work itself, and does a few milliseconds of it
   * at most in one call: between calls the event loop turns, and the signal is heard. Thread 0 must be able to do all of it.
   *
   * Resolves with the number of threads that took part. However it settles, all have left the kernel by then.
   */
  async run<Exports>(
    kernel: LoadedKernel<Exports>,
    name: keyof Exports,
    args: readonly number[],
    signal?: Pick<AbortSignal, 'throwIfAborted'>,
  ): Promise<number> {
    const work = kernel.exports[name] as (...args: number[]) => number | undefined;
    const calls = new Map<Worker, Promise<void>>();
    const stop = this.threads > 1 ? (this.stopWords.pop() ?? new Int32Array(new SharedArrayBuffer(4))) : undefined;
    const enlist = (): void => {
      if (!stop) return;
      if (this.wantsWorkers || this.workedMs > WORKER_START_MS) this.startWorkers();
      this.pool.workers.forEach((worker, i) => {
        if (worker.isReady && !calls.has(worker)) calls.set(worker, worker.call(kernel, name, [i + 1, ...args], stop));
      });
    };

    await this.pool.use(async () => {
      try {
        for (let more = true; more;) {
          if (this.workedMs - this.workedAtLastTurn >= BUSY_MS || performance.now() - this.lastTurn > STALE_MS)
            await this.turn();
          this.checkWanted(signal);
          enlist();
          more = this.workUntilTurn(() => work(0, ...args));
        }
      } catch (error) {
        if (stop) Atomics.store(stop, 0, 1);
        await Promise.all(calls.values());
        throw error;
      }
      if (stop && calls.size) await this.finish([...calls.values()], stop, signal);
      if (stop) this.stopWords.push(stop);
    });
    this.checkWanted(signal);
    return calls.size + 1;
  }

  /** Ends the threads, and any run. The memory goes when the last view of it does. */
  dispose(): void {
    this.disposed = true;
    this.pool.stop('its device was disposed');
    this.retained.clear();
    this.uncopied.clear();
  }

  /** Returns how many bytes it copied. */
  private copySome(array: ArrayBufferView, most: number): number {
    const copy = this.uncopied.get(array);
    if (!copy) return 0;
    const { address, copiedBytes: start } = copy;
    const bytes = Math.min(array.byteLength - start, most);
    new Uint8Array(this.heap.buffer, address + start, bytes).set(
      new Uint8Array(array.buffer, array.byteOffset + start, bytes),
    );
    if ((copy.copiedBytes += bytes) === array.byteLength) this.uncopied.delete(array);
    return bytes;
  }

  private checkWanted(signal: Pick<AbortSignal, 'throwIfAborted'> | undefined): void {
    signal?.throwIfAborted();
    if (this.disposed) throw new ZbError('disposed', 'The device has been disposed.');
  }

  private async turn(): Promise<void> {
    await nextTurn();
    this.workedAtLastTurn = this.workedMs;
    this.lastTurn = performance.now();
  }

  /** Returns whether there is more to do. */
  private workUntilTurn(work: () => number | undefined): boolean {
    const start = performance.now();
    const end = start + BUSY_MS - (this.workedMs - this.workedAtLastTurn);
    let more = work();
    while (more && performance.now() < end) more = work();
    this.workedMs += performance.now() - start;
    return Boolean(more);
  }

  /** A worker may be left with a long piece of work, so the signal must still be heard. */
  private async finish(
    calls: readonly Promise<void>[],
    stop: Int32Array,
    signal: Pick<AbortSignal, 'throwIfAborted'> | undefined,
  ): Promise<void> {
    const listen = (): void => {
      try {
        signal?.throwIfAborted();
      } catch {
        Atomics.store(stop, 0, 1);
      }
    };
    const timer = signal && setInterval(listen, BUSY_MS);
    await Promise.all(calls);
    clearInterval(timer);
    signal?.throwIfAborted();
  }
}
