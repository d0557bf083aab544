import { ZbError, type Budget, type Method } from '@zb/geometry';
import { checkChoice } from '@zb/geometry/internal';

export interface ComparedMethod extends Method {
  /**
   * The name of the plain method that this is a tuned version of. It is then set beside that one, and kept out of the
   * ranking of algorithms. `zbuffer` and `webgpu` are known to tune `zbuffer-reference`.
   */
  readonly tunes?: string;
}

export const REFERENCES = ['raycast', 'none'] as const;

export const DEFAULT_BUDGET: Required<Budget> = Object.freeze({ milliseconds: 10_000, bytes: 2 ** 30 });

export interface Progress {
  readonly stage: 'prepare' | 'warm-up' | 'frame' | 'judge';
  /** The method that is about to be worked on. */
  readonly method: string;
  /** In a sweep: its name, and which of its points this is, from 1. */
  readonly sweep?: { readonly name: string; readonly point: number; readonly points: number };
}

export interface CompareOptions {
  /** Timed frames for each method. Default: 7, or fewer of a slow method. */
  readonly frames?: number;
  /** Each method first solves untimed frames for this long, and at least one. Default: 100. */
  readonly warmUpMs?: number;
  /** For each method's preparation, and for each of its frames. Default: `DEFAULT_BUDGET`, 10 s and 1 GiB. */
  readonly budget?: Budget;
  /** `none` leaves the pictures unjudged. Default: `raycast`. */
  readonly reference?: (typeof REFERENCES)[number];
  readonly signal?: AbortSignal;
  /** Is never called while a clock runs. */
  readonly onProgress?: (progress: Progress) => void;
}

export interface Settings extends CompareOptions {
  readonly warmUpMs: number;
  readonly budget: Required<Budget>;
  readonly reference: (typeof REFERENCES)[number];
}

function fail(message: string): never {
  throw new ZbError('invalid-option', message);
}

/** Checks the options, and fills in their defaults. */
export function settle(options: CompareOptions): Settings {
  const { frames, warmUpMs = 100, reference = 'raycast' } = options;
  const { milliseconds = DEFAULT_BUDGET.milliseconds, bytes = DEFAULT_BUDGET.bytes } = options.budget ?? {};
  checkChoice('reference', reference, REFERENCES);
  if (frames !== undefined && !(Number.isInteger(frames) && frames > 0)) {
    fail(`frames must be a whole number above 0, not ${frames}.`);
  }
  if (!(warmUpMs >= 0 && warmUpMs < Infinity)) fail(`warmUpMs must be a finite number from 0, not ${warmUpMs}.`);
  if (!(milliseconds > 0 && bytes > 0)) fail("A budget's milliseconds and bytes must be above 0.");
  return { ...options, warmUpMs, reference, budget: { milliseconds, bytes } };
}

export function checkMethods(methods: readonly ComparedMethod[]): void {
  if (methods.length === 0) fail('Give at least one method to compare.');
  const names = new Set<string>();
  for (const method of methods) {
    if (typeof method?.name !== 'string' || typeof method.prepare !== 'function') {
      fail('Each method must be a Method: an object with a name, a space and prepare(). createMethod makes one.');
    }
    checkChoice('space', method.space, ['object', 'image']);
    if (names.has(method.name)) fail(`Two methods are named ${JSON.stringify(method.name)}. Give each its own name.`);
    names.add(method.name);
  }
}

export function plainVersionOf({ name, tunes }: ComparedMethod): string | null {
  return tunes ?? (name === 'zbuffer' || name === 'webgpu' ? 'zbuffer-reference' : null);
}
