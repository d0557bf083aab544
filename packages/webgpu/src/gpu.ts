// WebGPU reports failure late and quietly: a call that fails does nothing. This turns each failure into an error.

import { ZbError } from '@zb/geometry';

/** Of `GPUBufferUsage`, `GPUTextureUsage`, `GPUShaderStage` and `GPUMapMode`, which Node has no globals for. */
export const BUFFER = { MAP_READ: 1, COPY_SRC: 4, COPY_DST: 8, INDEX: 16, VERTEX: 32, UNIFORM: 64, STORAGE: 128 };
export const TEXTURE = { TEXTURE_BINDING: 4, RENDER_ATTACHMENT: 16 };
export const VERTEX_AND_FRAGMENT = 3;
export const MAP_READ = 1;

const ERROR_FILTERS = ['validation', 'internal', 'out-of-memory'] as const;

/** A device, watched for its loss. */
export class Gpu {
  private loss: ZbError | undefined;

  constructor(readonly device: GPUDevice) {
    void device.lost.then(({ message, reason }) => {
      this.loss = new ZbError(
        'gpu-lost',
        `The WebGPU device was lost (${message.trim() || reason}). Prepare the scene again on a new device, or use another method.`,
      );
    });
  }

  throwIfLost(): void {
    if (this.loss) throw this.loss;
  }

  /** Makes WebGPU calls at once. The promise rejects if one of them failed, or if the promise that they return does. */
  async checked<Result>(calls: () => Result | Promise<Result>): Promise<Result> {
    const { device } = this;
    this.throwIfLost();
    for (const filter of ERROR_FILTERS) device.pushErrorScope(filter);
    const work = (async () => calls())();
    const scopes = Promise.all(ERROR_FILTERS.map(() => device.popErrorScope()));
    const [outcome, errors] = await Promise.allSettled([work, scopes]);
    // A mapping may be refused a moment before the loss that caused it is told.
    if (outcome.status === 'rejected') await Promise.race([device.lost, pause(LOSS_NOTICE_MS)]);
    this.throwIfLost();

    const [noMemory, internal, invalid] = errors.status === 'fulfilled' ? errors.value : [];
    if (noMemory) {
      const message = 'The WebGPU adapter has too little memory for this scene and picture. Use another method.';
      throw new ZbError('out-of-memory', message, { cause: noMemory });
    }
    const cause = internal ?? invalid ?? (outcome.status === 'rejected' ? (outcome.reason as Error) : undefined);
    if (cause) throw new ZbError('gpu-lost', `WebGPU failed (${cause.message.trim()}). Use another method.`, { cause });
    return work;
  }
}

const LOSS_NOTICE_MS = 100;

function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Stops waiting when the signal fires. Nothing can stop the card, which finishes what it was sent. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort, { once: true });
  });
}
