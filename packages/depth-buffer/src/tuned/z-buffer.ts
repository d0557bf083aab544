import { ZbError, type Method, type Scene, type Solver } from '@zb/geometry';
import { checkObject, checkScene, createSolver, Meter, runSteps } from '@zb/geometry/internal';
import { canUseThreads, poolOfSolver, processorCount } from '@zb/runtime';
import { encodingOf, type DepthFormat } from '../format';
import { zBufferReference, type ZBufferReferenceOptions } from '../reference/z-buffer';
import { Frame } from './frame';

const MAX_THREADS = 64;

/** More threads than this find too few tiles in a usual picture to be worth starting unasked. */
const MAX_AUTOMATIC_THREADS = 8;

/** About what a worker takes to start. A solver that has drawn for less than this is better off without one. */
const WORKER_START_MS = 40;

/** One frame of this many triangles or pixels repays a worker by itself. */
const LARGE_FRAME = 2 ** 23;

export interface ZBufferOptions extends ZBufferReferenceOptions {
  /**
   * The calling thread included. By default a solver starts on one, and adds one for each further processor once it has
   * had enough work to repay them. A page that is not cross-origin isolated always uses one.
   */
  readonly threads?: number;
}

/**
 * The tuned Z-buffer: WebAssembly SIMD, hierarchical Z and threads. It counts `threads`, and `clustersDrawn` and
 * `clustersHidden` once for each tile that a cluster reaches. A traced frame comes from the reference, which gives the
 * same bits.
 */
export function zBuffer(options: ZBufferOptions = {}): Method {
  checkObject('The options', options);
  const { format = 'float32-reversed', threads } = options;
  encodingOf(format);
  if (threads !== undefined && !(Number.isInteger(threads) && threads >= 1 && threads <= MAX_THREADS)) {
    throw new ZbError('invalid-option', `threads must be a whole number from 1 to ${MAX_THREADS}, not ${threads}.`);
  }
  return { name: 'zbuffer', space: 'image', prepare: (scene, given) => prepare(scene, format, threads, given?.signal) };
}

async function prepare(
  scene: Scene,
  format: DepthFormat,
  wanted: number | undefined,
  signal?: AbortSignal,
): Promise<Solver> {
  checkScene(scene);
  const threads = canUseThreads() ? (wanted ?? Math.min(processorCount(), MAX_AUTOMATIC_THREADS)) : 1;
  const frame = await runSteps(Frame.create(scene, encodingOf(format), threads), signal);
  if (wanted !== undefined) {
    frame.pool.grow();
    await frame.pool.started().catch((error: unknown) => {
      frame.pool.dispose();
      throw error;
    });
  }

  let workedMs = 0;
  const solver = createSolver(
    async (view, { budget, trace }) => {
      if (trace) return (await zBufferReference({ format }).prepare(scene)).solve(view, { budget, trace });
      new Meter(budget).hold(frame.bytes);
      const isLarge = Math.max(frame.triangles, view.width * view.height) > LARGE_FRAME;
      if (isLarge || workedMs > WORKER_START_MS) frame.pool.grow();
      if (isLarge) await frame.pool.started();
      const start = performance.now();
      const solution = await frame.solve(view);
      workedMs += performance.now() - start;
      return solution;
    },
    () => frame.pool.dispose(),
  );
  poolOfSolver.set(solver, frame.pool);
  return solver;
}
