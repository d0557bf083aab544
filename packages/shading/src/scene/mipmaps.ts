import type { TextureImage } from '@zb/geometry';
import { runSteps, type Steps } from '@zb/geometry/internal';
import { Arena, type Device } from '@zb/runtime';
import { Mipmap as MipmapStruct } from '../generated/structs';
import type { Kernel } from '../kernel';
import { ROWS_IN_A_PIECE } from '../layout';
import { srgbTables } from '../srgb';
import { writeStruct } from '../structs';

/** So many texels repay the start of a worker. */
const LARGE_IMAGE = 2 ** 19;

const COPIED_IN_A_STEP = 2 ** 22;

/** How an image is read. `alpha` is as `srgb`, but white. */
type Reading = 'linear' | 'srgb' | 'alpha';

/** The scenes on one device share their images, so that the poses of an animation do not each filter them again. */
const stored = /* @__PURE__ */ new WeakMap<Device, Map<TextureImage, Partial<Record<Reading, Mipmap>>>>();

/** An image and its smaller levels, in a device's heap. */
export class Mipmap {
  readonly address: number;
  private readonly arena: Arena;
  private readonly levels: number;
  private readonly texels: number;
  private copiedBytes = 0;
  private built = 1;
  private holders = 0;

  static hold(kernel: Kernel, image: TextureImage, reading: Reading): Mipmap {
    const images = stored.get(kernel.device) ?? new Map<TextureImage, Partial<Record<Reading, Mipmap>>>();
    const readings = images.get(image) ?? {};
    const mipmap = (readings[reading] ??= new Mipmap(kernel, kernel.device, image, reading));
    stored.set(kernel.device, images.set(image, readings));
    mipmap.holders++;
    return mipmap;
  }

  private constructor(
    { exports }: Kernel,
    private readonly device: Device,
    private readonly image: TextureImage,
    private readonly reading: Reading,
  ) {
    this.arena = new Arena(device.heap);
    this.levels = 32 - Math.clz32(Math.max(image.width, image.height));
    this.address = this.arena.allocate(exports.mipmapBytes());
    writeStruct(device.heap, MipmapStruct, this.address, {
      srgb: reading !== 'linear' ? device.retain(srgbTables()) : 0,
    });
    // In one block, so that images of one size have their levels at the same distances, as a shared footprint needs.
    const sizes = Array.from({ length: this.levels }, (_, level) => this.sizeOf(level));
    this.texels = this.arena.reserve(sizes.reduce((sum, [width, height]) => sum + 4 * width * height, 32));
    let { texels } = this;
    sizes.forEach(([width, height], level) => {
      exports.setLevel(this.address, level, width, height, texels);
      texels += 4 * width * height;
    });
  }

  async build(kernel: Kernel, signal: AbortSignal | undefined): Promise<void> {
    if (this.image.width * this.image.height > LARGE_IMAGE) this.device.startWorkers();
    await runSteps(this.copyIn(), signal);
    for (let level = this.built; level < this.levels; this.built = Math.max(this.built, ++level)) {
      const [, rows] = this.sizeOf(level);
      await kernel.run('buildLevel', rows / ROWS_IN_A_PIECE, [this.address, level, rows], signal);
    }
  }

  release(): void {
    if (--this.holders) return;
    const images = stored.get(this.device);
    const readings = images?.get(this.image) ?? {};
    readings[this.reading] = undefined;
    if (!Object.values(readings).some(Boolean)) images?.delete(this.image);
    this.arena.free();
    if (this.reading !== 'linear') this.device.release(srgbTables());
  }

  /** Any holder may go on with it. */
  private *copyIn(): Steps {
    const { data } = this.image;
    while (this.copiedBytes < data.length) {
      const piece = data.subarray(this.copiedBytes, this.copiedBytes + COPIED_IN_A_STEP);
      const { buffer } = this.device.heap;
      new Uint8Array(buffer, this.texels + this.copiedBytes, piece.length).set(piece);
      if (this.reading === 'alpha') whiten(new Uint32Array(buffer, this.texels + this.copiedBytes, piece.length / 4));
      this.copiedBytes += piece.length;
      yield;
    }
  }

  private sizeOf(level: number): number[] {
    return [this.image.width, this.image.height].map((side) => Math.max(side >> level, 1));
  }
}

function whiten(texels: Uint32Array): void {
  for (let i = 0; i < texels.length; i++) texels[i] |= 0xffffff;
}
