import { Device, type Heap, type LoadedKernel } from '@zb/runtime';
import { shadingKernel, sharedShadingKernel } from './generated/kernels';

type Job = 'buildMipmaps' | 'measureOcclusion' | 'blurOcclusion' | 'findAlphas' | 'findNormals' | 'paint';
type Size = 'batchBytes' | 'mipmapBytes' | 'textureBytes' | 'workspaceBytes' | 'recordBytes';
type Setter =
  | `set${'Level' | 'Material' | 'Texture' | 'Faces' | 'Attributes' | 'Look' | 'Palette' | 'Scene' | 'View' | 'Style'}`
  | `set${'Grid' | 'GridPlanes' | 'Band' | 'BandPlanes' | 'Fragments' | 'Coarse'}`;

/** The exports of assembly/index.ts, which names their arguments. */
type Exports = Record<Size, () => number> & Record<Job | Setter | 'beginJob', (...args: (number | boolean)[]) => void>;

/** A heap with one user, handed out like a stack. Setting `top` back frees all that came after. */
export class Stack {
  private readonly blocks: number[] = [];

  constructor(private readonly heap: Heap) {}

  get buffer(): ArrayBuffer {
    return this.heap.buffer;
  }

  get top(): number {
    return this.heap.usedBytes + 64;
  }

  set top(address: number) {
    while (this.top > address) this.heap.free(this.blocks.pop() as number);
  }

  allocate(bytes: number): number {
    return this.blocks[this.blocks.push(this.heap.reserve(bytes)) - 1];
  }

  store(...arrays: readonly ArrayBufferView[]): number {
    return this.blocks[this.blocks.push(this.heap.store(...arrays)) - 1];
  }
}

/** The shading kernel with its memory. */
export class Kernel {
  readonly device = new Device({ threads: 1 });
  readonly heap = new Stack(this.device.heap);
  readonly exports: Exports;
  readonly frame: number;
  private readonly loaded: LoadedKernel<Exports>;

  constructor() {
    this.loaded = this.device.kernel<Exports>(shadingKernel, sharedShadingKernel);
    this.exports = this.loaded.exports;
    this.frame = this.record();
  }

  record(): number {
    return this.heap.allocate(this.exports.recordBytes());
  }

  floats(...lists: readonly (readonly number[])[]): number {
    return this.heap.store(new Float32Array(lists.flat()));
  }

  async run(job: Job, ...args: number[]): Promise<void> {
    this.exports.beginJob(this.frame);
    await this.device.run(this.loaded, job, [this.frame, ...args]);
  }
}
