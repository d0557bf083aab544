import { createRequire } from 'node:module';
import type { Worker } from 'node:worker_threads';
import { checkSignal, copyInto, runSteps, type Steps } from '@zb/geometry/internal';
import { costOf, decodeHere, ImageDecoder, isLong } from '../images/codecs';
import type { Decoded, ImageJob } from '../images/job';
import { drain, type DecodeQueue, type Result } from './decode-queue';

/** What could be decoded, in pixels, in the time that a worker takes to start. */
const WORKER_COST = 4e6;
/** A codec holds about 11 bytes for each pixel, and keeps them. Threads are added only while theirs stay within this. */
const PIXELS_AT_ONCE = 2 ** 26;
/** With more pixels, the codec's memory is worth freeing at once. */
const LARGE = 2 ** 24;
/** How often the signal is looked at while only workers work. */
const WAIT_MS = 50;

/** Asked for only here, so that a model with no texture does not wait for them to load. */
const builtIn = globalThis.process.getBuiltinModule;

function pixelsOf({ width, height }: ImageJob): number {
  return width * height;
}

/** Decodes on this thread and on as many workers as the work repays. None of them outlives the call. */
export async function decodeOnThreads(
  jobs: readonly ImageJob[],
  signal: AbortSignal | undefined,
  threads = builtIn('node:os').availableParallelism(),
): Promise<(Decoded | undefined)[]> {
  const images = new Map<ImageJob, Decoded | undefined>();
  const keep = (batch: readonly ImageJob[], decoded: readonly (Decoded | undefined)[]): void =>
    batch.forEach((job, i) => images.set(job, decoded[i]));
  const pngs = jobs.filter(({ format }) => format === 'PNG');
  const others = jobs.filter(({ format }) => format !== 'PNG');
  const decodeOthers = async (): Promise<void> => {
    const small = others.filter((job) => pixelsOf(job) <= LARGE);
    // A worker takes this thread's place where a signal could not stop it.
    const helps = !(signal && small.some(isLong));
    keep(small, await share(small, Math.max(workersFor(small, threads), 0) + (helps ? 0 : 1), helps, signal));
    // One at a time, each in a worker whose end frees the codec's memory at once.
    for (const job of others) if (pixelsOf(job) > LARGE) keep([job], await share([job], 1, false, signal));
  };
  await Promise.all([decodeHere(threads)(pngs, signal).then((decoded) => keep(pngs, decoded)), decodeOthers()]);
  return jobs.map((job) => images.get(job));
}

function workersFor(jobs: readonly ImageJob[], threads: number): number {
  const costs = jobs.map(costOf).sort((a, b) => b - a);
  const shareable = costs.slice(1).reduce((sum, each) => sum + each, 0);
  const room = PIXELS_AT_ONCE / jobs.reduce((most, job) => Math.max(most, pixelsOf(job)), 1);
  return Math.floor(Math.min(threads - 1, jobs.length - 1, shareable / WORKER_COST, room - 1));
}

/** With `helps`, this thread takes jobs too. */
async function share(
  jobs: readonly ImageJob[],
  workerCount: number,
  helps: boolean,
  signal: AbortSignal | undefined,
): Promise<(Decoded | undefined)[]> {
  if (workerCount < 1) return decodeHere()(jobs, signal);
  const queue = await runSteps(sharedQueue(jobs), signal);
  const results = new Map<number, Decoded | undefined>();
  const workers = startWorkers(workerCount, queue);
  let running = workers.length;
  let wake = (): void => {};
  const keep = ({ index, image }: Result): void => {
    results.set(index, image);
    wake();
  };
  for (const worker of workers) {
    // Whatever a worker leaves undone is decoded below, where a lasting fault shows again.
    worker.on('message', keep).on('error', () => {});
    worker.on('exit', () => {
      running--;
      wake();
    });
  }

  try {
    if (helps) await drain(queue, keep, signal);
    while (results.size < jobs.length && running > 0) {
      await new Promise<void>((resolve) => {
        wake = resolve;
        setTimeout(resolve, WAIT_MS).unref();
      });
      await checkSignal(signal);
    }
  } finally {
    const ending = Promise.all(workers.map((worker) => worker.terminate()));
    if (!helps) await ending;
  }
  const decoder = new ImageDecoder(signal);
  for (const [index, job] of jobs.entries()) if (!results.has(index)) results.set(index, await decoder.decode(job));
  return jobs.map((_, index) => results.get(index));
}

function* sharedQueue(given: readonly ImageJob[]): Steps<DecodeQueue> {
  const jobs = [];
  for (const [index, job] of given.entries()) {
    const bytes = yield* copyInto(new Uint8Array(new SharedArrayBuffer(job.bytes.length)), job.bytes);
    jobs.push({ index, job: { ...job, bytes } });
  }
  return { jobs: jobs.sort((a, b) => costOf(b.job) - costOf(a.job)), taken: new Int32Array(new SharedArrayBuffer(4)) };
}

/** Gives fewer where they cannot start, as in a bundle that lacks the worker's file. */
function startWorkers(count: number, queue: DecodeQueue): Worker[] {
  const workers: Worker[] = [];
  try {
    const file = createRequire(import.meta.url).resolve('#decode-worker');
    const threads = builtIn('node:worker_threads');
    while (workers.length < count) workers.push(new threads.Worker(file, { workerData: queue, execArgv: [] }));
    return workers;
  } catch {
    return workers;
  }
}
