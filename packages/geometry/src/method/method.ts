import type { View } from '../camera/view';
import type { Scene } from '../scene/scene';
import type { SampleCount } from '../screen/samples';
import type { Trace } from '../trace/step';
import type { Budget } from './meter';

/** What the centre of each pixel sees. Row 0 is the top; both arrays hold 0 for the background. */
export interface Visibility {
  readonly width: number;
  readonly height: number;
  /** The face id of the nearest triangle. The lower id wins a tie. */
  readonly ids: Uint32Array;
  /** Its z along the camera axis, in model units. */
  readonly depth: Float32Array;
}

/**
 * The work that a solve took. Where they apply, all methods use the names `depthTests` (comparisons of two depths at a
 * place in the picture), `writes` (of a pixel), `comparisons` (made in sorting) and `splits` (of a polygon, span or area).
 */
export type Counters = Readonly<Record<string, number>>;

export interface Solution {
  /** The solver owns this until its next solve. Copy what you want to keep. */
  readonly visibility: Visibility;
  readonly counters: Counters;
  /** The most working memory held at once: what was prepared included, the scene and the visibility not. */
  readonly bytes?: number;
}

/** Memory and threads that several solvers and renderers can share. */
export interface Device {
  readonly threads: number;
  /** Ends its threads, and any work on them. */
  dispose(): void;
}

export interface PrepareOptions {
  readonly budget?: Budget;
  readonly signal?: AbortSignal;
  /** Where a method that has a kernel runs it. By default the solver makes its own, and disposes of it. */
  readonly device?: Device;
}

export interface SolveOptions extends Omit<PrepareOptions, 'device'> {
  /** Is told each step of the algorithm, and changes no result. */
  readonly trace?: Trace;
}

/** Some whole rows of a view, and how they are sampled. */
export interface SampleOptions {
  /** Samples in each pixel. */
  readonly count: SampleCount;
  readonly top: number;
  readonly rows: number;
  /** Whether depth is wanted besides the ids. */
  readonly depth?: boolean;
  readonly signal?: AbortSignal;
}

/** As in a `Visibility`, but of a band of rows, and with `count` entries in a row for each pixel. */
export interface Samples {
  readonly ids: Uint32Array;
  readonly depth?: Float32Array;
}

export interface Solver {
  solve(view: View, options?: SolveOptions): Promise<Solution>;
  /** For a method that can solve several samples of each pixel in one pass. It owns the result until its next call. */
  multisample?(view: View, options: SampleOptions): Promise<Samples>;
  /** Frees the solver's memory and threads. */
  dispose(): void;
}

/** A hidden-surface method: it decides which triangle is nearest at each pixel, and never shades. */
export interface Method {
  readonly name: string;
  readonly space: 'object' | 'image';
  /** How many threads it was asked to use, for a caller that makes the device. */
  readonly threads?: number;
  /** Does the work that no view changes. The scene must stay as it is while the solver is in use. */
  prepare(scene: Scene, options?: PrepareOptions): Promise<Solver>;
}
