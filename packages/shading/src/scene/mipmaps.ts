import type { TextureImage } from '@zb/geometry';
import { Arena, type Device } from '@zb/runtime';
import { Mipmap as MipmapStruct } from '../generated/structs';
import type { Kernel } from '../kernel';
import { ROWS_IN_A_PIECE } from '../layout';
import { srgbTables } from '../srgb';
import { writeStruct } from '../structs';

/** So many texels repay the start of a worker. */
const LARGE_IMAGE = 2 ** 19;

/** The scenes on one device share their images, so that the poses of an animation do not each filter them again. */
const stored = /* @__PURE__ */ new WeakMap<Device, Set<Mipmap>>();

/** An image and its smaller levels, in a device's heap. */
export class Mipmap {
  readonly address: number;
  private readonly arena: Arena;
  private readonly levels: number;
  private built = 1;
  private holders = 0;

  static hold(kernel: Kernel, image: TextureImage, isSrgb: boolean): Mipmap {
    const all = stored.get(kernel.device) ?? new Set();
    const mipmap =
      [...all].find((other) => other.image === image && other.isSrgb === isSrgb) ??
      new Mipmap(kernel, kernel.device, image, isSrgb);
    stored.set(kernel.device, all.add(mipmap));
    mipmap.holders++;
    return mipmap;
  }

  private constructor(
    { exports }: Kernel,
    private readonly device: Device,
    private readonly image: TextureImage,
    private readonly isSrgb: boolean,
  ) {
    this.arena = new Arena(device.heap);
    this.levels = 32 - Math.clz32(Math.max(image.width, image.height));
    this.address = this.arena.allocate(exports.mipmapBytes());
    writeStruct(device.heap, MipmapStruct, this.address, { srgb: isSrgb ? device.retain(srgbTables()) : 0 });
    // In one block, so that images of one size have their levels at the same distances, as a shared footprint needs.
    const sizes = Array.from({ length: this.levels }, (_, level) => this.sizeOf(level));
    let texels = this.arena.reserve(sizes.reduce((sum, [width, height]) => sum + 4 * width * height, 32));
    new Uint8Array(device.heap.buffer, texels, image.data.length).set(image.data);
    sizes.forEach(([width, height], level) => {
      exports.setLevel(this.address, level, width, height, texels);
      texels += 4 * width * height;
    });
  }

  async build(kernel: Kernel, signal: AbortSignal | undefined): Promise<void> {
    if (this.image.width * this.image.height > LARGE_IMAGE) this.device.startWorkers();
    for (let level = this.built; level < this.levels; this.built = Math.max(this.built, ++level)) {
      const [, rows] = this.sizeOf(level);
      await kernel.run('buildLevel', rows / ROWS_IN_A_PIECE, [this.address, level, rows], signal);
    }
  }

  release(): void {
    if (--this.holders) return;
    stored.get(this.device)?.delete(this);
    this.arena.free();
    if (this.isSrgb) this.device.release(srgbTables());
  }

  private sizeOf(level: number): number[] {
    return [this.image.width, this.image.height].map((side) => Math.max(side >> level, 1));
  }
}
