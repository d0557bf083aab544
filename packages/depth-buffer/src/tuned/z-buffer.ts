import { ZbError, type Method, type PrepareOptions, type Scene, type Solver } from '@zb/geometry';
import { checkObject, checkSceneInSteps, createSolver, Meter, runSteps } from '@zb/geometry/internal';
import { checkThreads, Device } from '@zb/runtime';
import { encodingOf, type DepthFormat } from '../format';
import { zBufferReference, type ZBufferReferenceOptions } from '../reference/z-buffer';
import { TiledZBuffer } from './tiled-z-buffer';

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
  await runSteps(checkSceneInSteps(scene), options.signal);
  const device = options.device ?? new Device({ threads });
  if (!(device instanceof Device))
    throw new ZbError('invalid-option', 'device must be a Device of this version of zb.');
  const buffer = new TiledZBuffer(device, encodingOf(format));
  const dispose = (): void => (options.device ? buffer.free() : device.dispose());
  try {
    if (threads !== undefined) device.startWorkers();
    await runSteps(buffer.prepare(scene), options.signal);
    if (threads !== undefined) await device.workersStarted();
  } catch (error) {
    dispose();
    throw error;
  }

  return createSolver(scene, {
    async solve(view, { budget, trace, signal }, stop) {
      if (trace) return (await zBufferReference({ format }).prepare(scene)).solve(view, { budget, trace, signal });
      new Meter(budget).hold(buffer.bytes);
      return buffer.solve(view, stop);
    },
    multisample: (view, band, stop) => buffer.multisample(view, band, stop),
    dispose,
  });
}
