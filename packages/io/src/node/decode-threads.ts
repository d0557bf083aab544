import { createRequire } from 'node:module';
import type { Worker } from 'node:worker_threads';
import { decodeInTurn, ImageDecoder, type EncodedImage, type Pixels } from '../images/codecs';
import { drain, type Decoded, type DecodeQueue } from './decode-queue';

/** Decoding takes about as long for a byte of the file as for this many pixels. */
const PIXELS_PER_BYTE = 8;
/** What could be decoded, in pixels, in the time that a worker takes to start. */
const WORKER_COST = 4e6;
/** Each holds a codec's memory, which is as large as the largest image that it met. */
const MAX_DEFAULT_THREADS = 4;

/** Asked for only here, so that a model with no texture does not wait for them to load. */
const builtIn = globalThis.process.getBuiltinModule;

function cost({ width, height, bytes }: EncodedImage): number {
  return width * height + PIXELS_PER_BYTE * bytes.length;
}

/** Decodes on this thread and on as many workers as the work repays. None of them outlives the call. */
export async function decodeOnThreads(
  images: readonly EncodedImage[],
  pause: () => Promise<void>,
  threads = Math.min(builtIn('node:os').availableParallelism(), MAX_DEFAULT_THREADS),
): Promise<(Pixels | undefined)[]> {
  const costs = images.map(cost).sort((a, b) => b - a);
  const shareable = costs.slice(1).reduce((sum, each) => sum + each, 0);
  const workerCount = Math.min(threads - 1, images.length - 1, Math.floor(shareable / WORKER_COST));
  if (workerCount < 1) return decodeInTurn(images, pause);

  const queue = sharedQueue(images);
  const results = new Map<number, Pixels | undefined>();
  const keep = ({ index, pixels }: Decoded): void => void results.set(index, pixels);
  const workers = startWorkers(workerCount, queue);
  const workersDone = new Promise<void>((resolve) => {
    let running = workers.length;
    for (const worker of workers) {
      worker.on('message', (decoded: Decoded) => {
        keep(decoded);
        if (results.size === images.length) resolve();
      });
      // Whatever a worker leaves undone is decoded below, where a lasting fault shows again.
      worker.on('error', () => {}).on('exit', () => --running === 0 && resolve());
    }
    if (running === 0) resolve();
  });

  try {
    await drain(queue, (decoded) => {
      keep(decoded);
      return pause();
    });
    if (results.size < images.length) await workersDone;
  } finally {
    for (const worker of workers) void worker.terminate();
  }
  const decoder = new ImageDecoder();
  for (const [index, image] of images.entries()) {
    if (!results.has(index)) results.set(index, await decoder.decode(image));
  }
  return images.map((_, index) => results.get(index));
}

function sharedQueue(images: readonly EncodedImage[]): DecodeQueue {
  const jobs = images.map((image, index) => {
    const bytes = new Uint8Array(new SharedArrayBuffer(image.bytes.length));
    bytes.set(image.bytes);
    return { index, image: { ...image, bytes } };
  });
  return { jobs: jobs.sort((a, b) => cost(b.image) - cost(a.image)), taken: new Int32Array(new SharedArrayBuffer(4)) };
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
