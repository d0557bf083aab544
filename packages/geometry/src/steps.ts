// A signal that a timer or a socket fires is heard only when the event loop turns, and awaiting a promise does not turn it.

import { ZbError } from './error';

/** Long work, which yields wherever it can be stopped. It goes on once a promise that it yields has resolved. */
export type Steps<Result = void> = Generator<Promise<unknown> | undefined, Result, void>;

type Numbers = Uint8Array | Uint8ClampedArray | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

/** So many triangles, vertices or records take some milliseconds. */
const PIECE = 2 ** 15;
/** Likewise so many objects, each of which makes others. */
const ITEMS = 2 ** 11;

/** A turn of the event loop costs a millisecond or more, so work goes on for this long between them. */
const BUSY_MS = 25;

const lastTurns = /* @__PURE__ */ new WeakMap<AbortSignal, number>();

/** Calls `work` on ranges that together run from 0 to `count`. */
export function* inPieces(count: number, work: (start: number, end: number) => void): Steps {
  for (let start = 0; start < count; start += PIECE) {
    if (start > 0) yield;
    work(start, Math.min(start + PIECE, count));
  }
}

/** Like `inPieces`, until `find` gives an index and not −1. */
export function* findInPieces(count: number, find: (start: number, end: number) => number): Steps<number> {
  for (let start = 0; start < count; start += PIECE) {
    if (start > 0) yield;
    const found = find(start, Math.min(start + PIECE, count));
    if (found >= 0) return found;
  }
  return -1;
}

/** `inPieces` for each of any number of items, until `work` gives true. An empty item gets one empty range. */
export function* eachInPieces<Item>(
  items: readonly Item[],
  sizeOf: (item: Item, index: number) => number,
  work: (item: Item, start: number, end: number, index: number) => unknown,
): Steps<boolean> {
  for (let index = 0, done = 0; index < items.length; index++) {
    const size = sizeOf(items[index], index);
    for (let start = 0; start === 0 || start < size; start += PIECE) {
      const end = Math.min(start + PIECE, size);
      if (work(items[index], start, end, index)) return true;
      done += end - start + PIECE / ITEMS;
      if (done < PIECE) continue;
      done = 0;
      yield;
    }
  }
  return false;
}

export function* someInSteps<Item>(
  items: ArrayLike<Item>,
  test: (item: Item, index: number) => unknown,
): Steps<boolean> {
  const found = yield* findInPieces(items.length, (start, end) => {
    for (let i = start; i < end; i++) if (test(items[i], i)) return i;
    return -1;
  });
  return found >= 0;
}

export function* eachInSteps<Item>(items: Iterable<Item>, visit: (item: Item, index: number) => unknown): Steps {
  let index = 0;
  for (const item of items) {
    visit(item, index);
    if (++index % ITEMS === 0) yield;
  }
}

export function* mapInSteps<From, To>(items: Iterable<From>, convert: (item: From, index: number) => To): Steps<To[]> {
  const results: To[] = [];
  for (const item of items) if (results.push(convert(item, results.length)) % ITEMS === 0) yield;
  return results;
}

export function* fillInSteps<Out extends Numbers>(out: Out, valueAt: (index: number) => number): Steps<Out> {
  yield* inPieces(out.length, (start, end) => {
    for (let i = start; i < end; i++) out[i] = valueAt(i);
  });
  return out;
}

/** `out.set(values)`. Fresh memory is slow to touch, so even that may take long. */
export function* copyInto<Out extends Numbers>(out: Out, values: ArrayLike<number>): Steps<Out> {
  if (values.length <= PIECE) out.set(values);
  else if (!ArrayBuffer.isView(values)) yield* fillInSteps(out.subarray(0, values.length), (i) => values[i]);
  else yield* inPieces(values.length, (start, end) => out.set((values as Numbers).subarray(start, end), start));
  return out;
}

/** Waits within steps that `runSteps` runs. The promise must heed the signal itself. */
export function* awaited<Result>(promise: Promise<Result>): Steps<Result> {
  let outcome!: PromiseSettledResult<Result>;
  yield Promise.allSettled([promise]).then(([settled]) => (outcome = settled));
  if (outcome.status === 'rejected') throw outcome.reason;
  return outcome.value;
}

/** Rejects with the signal's reason if it has fired, having given it the chance to. */
export async function checkSignal(signal: AbortSignal | undefined): Promise<void> {
  if (signal === undefined) return;
  if (typeof signal?.throwIfAborted !== 'function')
    throw new ZbError('invalid-option', 'signal must be an AbortSignal.');
  const lastTurn = lastTurns.get(signal);
  if (lastTurn === undefined || performance.now() - lastTurn > BUSY_MS) {
    if (lastTurn !== undefined) await new Promise((resolve) => setTimeout(resolve));
    lastTurns.set(signal, performance.now());
  }
  signal.throwIfAborted();
}

export async function runSteps<Result>(steps: Steps<Result>, signal: AbortSignal | undefined): Promise<Result> {
  for (let nextCheck = 0; ;) {
    const step = steps.next();
    if (step.done) return step.value;
    if (step.value) await step.value;
    // Steps may be short, and awaiting each would cost more than they do.
    if (!signal || (!signal.aborted && performance.now() < nextCheck)) continue;
    await checkSignal(signal).catch((error: unknown) => {
      // Runs its `finally` blocks.
      steps.return(undefined as Result);
      throw error;
    });
    nextCheck = performance.now() + 1;
  }
}

export function runStepsSync<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
