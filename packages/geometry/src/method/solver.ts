import { checkView, type View } from '../camera/view';
import { ZbError } from '../error';
import type { Solution, SolveOptions, Solver } from './method';

/** Throws once the caller's signal has fired, or the solver has been disposed of. */
export type Stop = Pick<AbortSignal, 'throwIfAborted'>;

/**
 * Wraps an algorithm in what every `Solver` owes its callers: views are checked, overlapping calls take turns, and
 * the signal and `dispose` are honoured between frames. `dispose` is called once, and never during a solve.
 */
export function createSolver(
  solve: (view: View, options: SolveOptions, stop: Stop) => Solution | Promise<Solution>,
  dispose?: () => void,
): Solver {
  let disposed = false;
  let isBusy = false;
  let previous: Promise<unknown> = Promise.resolve();

  return {
    solve(view, options = {}) {
      const throwIfAborted = (): void => {
        options.signal?.throwIfAborted();
        if (disposed) throw new ZbError('disposed', 'The solver has been disposed.');
      };
      const turn = previous.then(async () => {
        throwIfAborted();
        checkView(view);
        isBusy = true;
        try {
          return await solve(view, options, { throwIfAborted });
        } finally {
          isBusy = false;
          if (disposed) dispose?.();
          throwIfAborted();
        }
      });
      // The next call starts a step later than this caller resumes, so the caller can still read its result.
      previous = turn.catch(() => undefined).then();
      return turn;
    },
    dispose() {
      if (!disposed && !isBusy) dispose?.();
      disposed = true;
    },
  };
}
