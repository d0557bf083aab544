import { ZbError, type Method } from '@zb/geometry';
import { checkObject, checkSceneInSteps, checkSignal, Meter, runSteps } from '@zb/geometry/internal';
import { sharedDevice } from './adapter';
import { unlessAborted } from './gpu';
import { Pipelines } from './pipelines';
import { overlappingSolver } from './solver';
import { HardwareZBuffer } from './z-buffer';

export interface WebGpuOptions {
  /** A device of your own, which is never destroyed here. Default: one on the fastest adapter, shared by all solvers. */
  readonly device?: GPUDevice;
}

/**
 * The Z-buffer of a graphics card, with reversed float32 depth. It counts `drawCalls`, `trianglesDrawn` (those of the
 * instances in view), the `trips` in which the picture came back, and their `bytesRead`.
 */
export function webGpu(options: WebGpuOptions = {}): Method {
  checkObject('The options', options);
  const { device } = options;
  if (device !== undefined && typeof device?.createRenderPipeline !== 'function') {
    throw new ZbError('invalid-option', "device must be a GPUDevice, from an adapter's requestDevice().");
  }
  return {
    name: 'webgpu',
    space: 'image',
    async prepare(scene, { budget, signal } = {}) {
      await checkSignal(signal);
      await runSteps(checkSceneInSteps(scene), signal);
      const pipelines = await Pipelines.of(device ?? (await unlessAborted(sharedDevice(), signal)));
      const buffer = new HardwareZBuffer(pipelines, new Meter(budget));
      try {
        await buffer.prepare(scene, signal);
      } catch (error) {
        buffer.destroy();
        throw error;
      }
      return overlappingSolver(scene, buffer);
    },
  };
}
