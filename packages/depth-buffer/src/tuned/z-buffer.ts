import { ZbError, type Method, type PrepareOptions, type Scene, type Solver } from '@zb/geometry';
import { checkObject, checkScene, createSolver, Meter, runSteps } from '@zb/geometry/internal';
import { Arena, checkThreads, Device } from '@zb/runtime';
import { encodingOf, type DepthFormat } from '../format';
import { zBufferReference, type ZBufferReferenceOptions } from '../reference/z-buffer';
import { Frame } from './frame';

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
  checkThreads(threads);
  return {
    name: 'zbuffer',
    space: 'image',
    threads,
    prepare: (scene, given) => prepare(scene, format, threads, given),
  };
}

async function prepare(
  scene: Scene,
  format: DepthFormat,
  threads: number | undefined,
  options: PrepareOptions = {},
): Promise<Solver> {
  checkScene(scene);
  const device = options.device ?? new Device({ threads });
  if (!(device instanceof Device))
    throw new ZbError('invalid-option', 'device must be a Device of this version of zb.');
  const arena = new Arena(device.heap);
  const dispose = (): void => (options.device ? arena.free() : device.dispose());
  let frame: Frame;
  try {
    if (threads !== undefined) device.startWorkers();
    frame = await runSteps(Frame.create(scene, encodingOf(format), device, arena), options.signal);
    if (threads !== undefined) await device.workersStarted();
  } catch (error) {
    dispose();
    throw error;
  }

  return createSolver(
    async (view, { budget, trace }, stop) => {
      if (trace) return (await zBufferReference({ format }).prepare(scene)).solve(view, { budget, trace });
      new Meter(budget).hold(frame.bytes);
      if (Math.max(frame.triangles, view.width * view.height) > LARGE_FRAME) device.startWorkers();
      return frame.solve(view, stop);
    },
    () => {
      frame.picture.free();
      dispose();
    },
  );
}
