import {
  ZbError,
  type Counters,
  type Scene,
  type Solution,
  type Solver,
  type View,
  type Visibility,
} from '@zb/geometry';
import { inPieces, runSteps, type Steps } from '@zb/geometry/internal';
import { timeWithin, type Timed } from './deadline';
import { plainVersionOf, type ComparedMethod, type Settings } from './options';
import type { MethodResult, Status } from './result';
import { quantile, sum } from './statistics';

/** Unless told how many frames to time, stop at the first of these that is reached. */
const ENOUGH = [
  { frames: 7, milliseconds: 0 },
  { frames: 3, milliseconds: 1000 },
  { frames: 1, milliseconds: 4000 },
];

/** One method on its way through a comparison. Whatever the method throws ends its own run, and no other. */
export class Contestant {
  /** A copy of its last frame, once it has finished. */
  visibility: Visibility | undefined;
  private solver: Solver | undefined;
  private retired = false;
  private failure: { status: Status; message: string } | undefined;
  private prepareMs: number | null = null;
  private readonly framesMs: number[] = [];
  private bytes: number | null = null;
  private threads: number | null = null;
  private counters: Counters = {};

  constructor(
    readonly method: ComparedMethod,
    private readonly view: View,
    private readonly settings: Settings,
  ) {}

  get isRunning(): boolean {
    return !this.retired;
  }

  prepare(scene: Scene): Promise<void> {
    const { budget, signal } = this.settings;
    return this.attempt('preparation', async () => {
      const { milliseconds } = await timeWithin(budget.milliseconds, signal, async () => {
        this.solver = await this.method.prepare(scene, { budget, signal });
        // It came after it was given up.
        if (this.retired) this.retire();
      });
      this.prepareMs = milliseconds;
    });
  }

  warmUp(): Promise<void> {
    return this.attempt('a frame', async () => {
      const end = performance.now() + this.settings.warmUpMs;
      do await this.solve();
      while (performance.now() < end);
    });
  }

  timeFrame(): Promise<void> {
    return this.attempt('a frame', async () => {
      const { value, milliseconds } = await this.solve();
      this.framesMs.push(milliseconds);
      this.counters = { ...value.counters };
      if (this.counters.threads) this.threads = Math.max(this.threads ?? 1, this.counters.threads);
      if (!this.hasEnoughFrames()) return;
      this.visibility = await runSteps(copyOf(value.visibility), this.settings.signal);
      this.retire();
    });
  }

  /** Disposes of the solver. It never throws, and may be called again. */
  retire(): void {
    const { solver } = this;
    this.retired = true;
    this.solver = undefined;
    try {
      solver?.dispose();
    } catch (error) {
      this.fail('dispose', error);
    }
  }

  /** Without the pixels, which are the judge's to count. */
  result(): MethodResult {
    const { method, failure, framesMs } = this;
    const unmeasured = unmeasuredResult(method, failure?.status ?? 'ok', failure?.message ?? null);
    if (failure) return { ...unmeasured, prepareMs: this.prepareMs };
    return {
      ...unmeasured,
      prepareMs: this.prepareMs,
      medianMs: quantile(framesMs, 0.5),
      quartilesMs: [quantile(framesMs, 0.25), quantile(framesMs, 0.75)],
      framesMs,
      bytes: this.bytes,
      threads: this.threads,
      counters: this.counters,
    };
  }

  private hasEnoughFrames(): boolean {
    const { framesMs, settings } = this;
    if (settings.frames !== undefined) return framesMs.length >= settings.frames;
    return ENOUGH.some(({ frames, milliseconds }) => framesMs.length >= frames && sum(framesMs) >= milliseconds);
  }

  private async solve(): Promise<Timed<Solution>> {
    const { solver, view } = this;
    const { budget, signal } = this.settings;
    if (!solver) throw new Error('prepare() gave no solver.');
    const timed = await timeWithin(budget.milliseconds, signal, () => solver.solve(view, { budget, signal }));
    checkPicture(timed.value?.visibility, view);
    const { bytes } = timed.value;
    if (typeof bytes !== 'number' || !(bytes >= 0)) return timed;
    if (bytes > budget.bytes) {
      throw new ZbError('over-memory-budget', `The method needs more than its budget of ${budget.bytes} bytes.`);
    }
    this.bytes = Math.max(this.bytes ?? 0, bytes);
    return timed;
  }

  private async attempt(stage: string, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.fail(stage, error);
      this.retire();
    }
    this.settings.signal?.throwIfAborted();
  }

  private fail(stage: string, error: unknown): void {
    // By code, since a user's method may come with its own copy of `ZbError`.
    const { code, message } = Object(error) as { code?: unknown; message?: unknown };
    const status = code === 'over-time-budget' ? 'over-time' : code === 'over-memory-budget' ? 'over-memory' : 'failed';
    this.failure ??= { status, message: `In ${stage}: ${String(message ?? error)}` };
    this.visibility = undefined;
  }
}

function unmeasuredResult(method: ComparedMethod, status: Status, message: string | null): MethodResult {
  return {
    name: method.name,
    space: method.space,
    tunes: plainVersionOf(method),
    status,
    message,
    prepareMs: null,
    medianMs: null,
    quartilesMs: null,
    framesMs: [],
    bytes: null,
    threads: null,
    wrongPixels: null,
    excusedPixels: null,
    counters: {},
  };
}

/** The solver's heap may move between steps, so its arrays are read again after each. */
function* copyOf(visibility: Visibility): Steps<Visibility> {
  const { width, height } = visibility;
  const copy = { width, height, ids: new Uint32Array(width * height), depth: new Float32Array(width * height) };
  yield* inPieces(width * height, (start, end) => {
    for (const name of ['ids', 'depth'] as const) copy[name].set(visibility[name].subarray(start, end), start);
  });
  return copy;
}

function checkPicture(visibility: Visibility | undefined, { width, height }: View): void {
  const fits =
    visibility?.width === width &&
    visibility.height === height &&
    [visibility.ids, visibility.depth].every(
      (values) => ArrayBuffer.isView(values) && values.length === width * height,
    );
  if (!fits) throw new Error(`solve() gave no visibility with ${width}×${height} ids and depths.`);
}
