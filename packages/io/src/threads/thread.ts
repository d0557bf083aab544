// Code that cannot pause runs on a thread that lives for one job, so that a signal can end it and its memory goes with it.

/** What the thread runs: the source of an async function of the job and of `answer(result, buffersToMove)`. */
export type Work = string;

/** A thread that could not start, or stopped without an answer. */
export class ThreadFailure extends Error {}

export const IS_NODE = typeof globalThis.process?.getBuiltinModule === 'function';

/** More would only share the cores, each with a codec's memory. */
const MOST_THREADS = Math.min(globalThis.navigator?.hardwareConcurrency ?? 2, 8);

interface Thread {
  postMessage(job: unknown, moved: ArrayBuffer[]): void;
  terminate(): unknown;
}

let running = 0;
const waiting = new Set<() => void>();

export async function onThread<Result>(
  work: Work,
  job: object,
  moved: ArrayBuffer[],
  signal: AbortSignal | undefined,
): Promise<Result> {
  signal?.throwIfAborted();
  let thread: Thread | undefined;
  let [begin, onAbort] = [(): void => {}, (): void => {}];
  try {
    return await new Promise((answer, reject) => {
      const fail = (cause: unknown): void => reject(new ThreadFailure('The thread failed.', { cause }));
      signal?.addEventListener('abort', (onAbort = () => reject(signal.reason)));
      begin = () => {
        waiting.delete(begin);
        running++;
        try {
          thread = (IS_NODE ? startInNode : startInBrowser)(work, answer, fail);
          thread.postMessage(job, moved);
        } catch (cause) {
          fail(cause);
        }
      };
      if (running < MOST_THREADS) begin();
      else waiting.add(begin);
    });
  } finally {
    signal?.removeEventListener('abort', onAbort);
    thread?.terminate();
    if (!waiting.delete(begin)) {
      running--;
      waiting.values().next().value?.();
    }
  }
}

function startInNode<Result>(work: Work, answer: (result: Result) => void, fail: (cause: unknown) => void): Thread {
  const code = `const { parentPort } = process.getBuiltinModule('node:worker_threads');
    parentPort.on('message', (job) => (${work})(job, (result, moved) => parentPort.postMessage(result, moved)));`;
  const { Worker } = globalThis.process.getBuiltinModule('node:worker_threads');
  return new Worker(code, { eval: true, execArgv: [] }).on('message', answer).on('error', fail).on('exit', fail);
}

function startInBrowser<Result>(work: Work, answer: (result: Result) => void, fail: (cause: unknown) => void): Thread {
  const code = `onmessage = ({ data }) => (${work})(data, (result, moved) => postMessage(result, moved)).catch(reportError);`;
  const address = URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
  try {
    const worker = new Worker(address);
    worker.onmessage = ({ data }) => answer(data as Result);
    worker.onerror = (event) => (event.preventDefault(), fail(event.message));
    return worker;
  } finally {
    URL.revokeObjectURL(address);
  }
}
