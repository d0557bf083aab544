// A signal that a timer or a socket fires is heard only when the event loop turns, and awaiting a promise does not turn it.

import { ZbError } from './error';

/** Long work, which yields wherever it can be stopped. */
export type Steps<Result = void> = Generator<void, Result, void>;

/** So many triangles, vertices or records take some milliseconds. */
const PIECE = 2 ** 15;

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
