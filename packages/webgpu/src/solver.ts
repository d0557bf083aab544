// A solver's calls take turns. But a call that waits for its turn is drawn while the one before it is read back.

import type { Budget, Counters, Scene, Solver, View } from '@zb/geometry';
import {
  checkBand,
  checkPlacing,
  checkView,
  createSolver,
  Meter,
  type SampleOptions,
  type Samples,
  type Stop,
} from '@zb/geometry/internal';
import type { Begun, HardwareZBuffer } from './z-buffer';

interface Call {
  readonly view: View;
  readonly band: SampleOptions;
  readonly budget?: Budget;
  begun?: Begun;
}

export function overlappingSolver(scene: Scene, buffer: HardwareZBuffer): Solver {
  /** The first is the one whose turn it is. */
  const calls: Call[] = [];
  const [picture, samples] = [new Results(), new Results()];

  function begin(call: Call): Begun {
    const { view, band, budget } = call;
    new Meter(budget).hold(buffer.bytesFor(view, band));
    return (call.begun ??= buffer.begin(view, band));
  }

  function beginNext(): void {
    const next = calls[1];
    if (!next || next.band.signal?.aborted) return;
    try {
      checkView(next.view);
      checkPlacing(scene, next.view);
      checkBand(next.view, next.band);
      begin(next);
    } catch {
      // It will fail in the same way in its own turn.
    }
  }

  async function finish(to: Samples, stop: Stop): Promise<Counters> {
    const meter = new Meter(calls[0].budget);
    const { drawing, drawCalls, trianglesDrawn } = begin(calls[0]);
    await drawing.read(to, beginNext, () => {
      stop.throwIfAborted();
      meter.checkTime();
    });
    return { drawCalls, trianglesDrawn, trips: drawing.tiles.length, bytesRead: drawing.bytesRead };
  }

  function enqueue<Result>(call: Call, result: Promise<Result>): Promise<Result> {
    const leave = (): void => calls.shift()?.begun?.drawing.abandon();
    calls.push(call);
    result.then(leave, leave);
    return result;
  }

  const inTurn = createSolver(scene, {
    async solve(view, _, stop) {
      const { width, height } = view;
      const { ids, depth } = picture.sized(width * height, true) as Required<Samples>;
      const counters = await finish({ ids, depth }, stop);
      return { visibility: { width, height, ids, depth }, counters, bytes: buffer.bytesFor(view, calls[0].band) };
    },
    async multisample({ width }, { rows, count, depth }, stop) {
      const result = samples.sized(width * rows * count, Boolean(depth));
      await finish(result, stop);
      return result;
    },
    dispose: () => buffer.destroy(),
  }) as Required<Solver>;

  return {
    solve(view, options = {}) {
      const band = { count: 1, top: 0, rows: view?.height, depth: true, signal: options.signal } as const;
      return enqueue({ view, band, budget: options.budget }, inTurn.solve(view, options));
    },
    multisample: (view, band) => enqueue({ view, band }, inTurn.multisample(view, band)),
    dispose: inTurn.dispose,
  };
}

/** Arrays that are kept from one call to the next. */
class Results {
  private ids = new Uint32Array(0);
  private depth = new Float32Array(0);

  sized(length: number, hasDepth: boolean): Samples {
    if (this.ids.length !== length) this.ids = new Uint32Array(length);
    if (hasDepth && this.depth.length !== length) this.depth = new Float32Array(length);
    return { ids: this.ids, depth: hasDepth ? this.depth : undefined };
  }
}
