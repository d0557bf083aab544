import { checkView, type View } from '../camera/view';
import { ZbError } from '../error';
import type { Scene } from '../scene/scene';
import type { SampleOptions, Samples, Solution, SolveOptions, Solver } from './method';
import { checkBand } from './multisample';
import { checkPlacing } from './placing';

/** Throws once the caller's signal has fired, or the solver has been disposed of. */
export type Stop = Pick<AbortSignal, 'throwIfAborted'>;

interface Implementation {
  solve(view: View, options: SolveOptions, stop: Stop): Solution | Promise<Solution>;
  multisample?(view: View, options: SampleOptions, stop: Stop): Promise<Samples>;
  /** Is called once, and never during a solve. */
  dispose?(): void;
}

/**
 * Wraps an algorithm in what every `Solver` owes its callers: views are checked, overlapping calls take turns, and
 * the signal and `dispose` are honoured between frames.
 */
export function createSolver(scene: Scene, { solve, multisample, dispose }: Implementation): Solver {
  let disposed = false;
  let isBusy = false;
  let previous: Promise<unknown> = Promise.resolve();

  function inTurn<Result>(
    view: View,
    signal: AbortSignal | undefined,
    work: (stop: Stop) => Result | Promise<Result>,
  ): Promise<Result> {
    const throwIfAborted = (): void => {
      signal?.throwIfAborted();
      if (disposed) throw new ZbError('disposed', 'The solver has been disposed.');
    };
    const turn = previous.then(async () => {
      throwIfAborted();
      checkView(view);
      checkPlacing(scene, view);
      isBusy = true;
      try {
        return await work({ throwIfAborted });
      } finally {
        isBusy = false;
        if (disposed) dispose?.();
        throwIfAborted();
      }
    });
    // The next call starts a step later than this caller resumes, so the caller can still read its result.
    previous = turn.catch(() => undefined).then();
    return turn;
  }

  return {
    solve: (view, options = {}) => inTurn(view, options.signal, (stop) => solve(view, options, stop)),
    multisample:
      multisample &&
      ((view, options) =>
        inTurn(view, options.signal, (stop) => {
          checkBand(view, options);
          return multisample(view, options, stop);
        })),
    dispose() {
      if (!disposed && !isBusy) dispose?.();
      disposed = true;
    },
  };
}
