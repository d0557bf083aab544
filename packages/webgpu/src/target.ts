// Draws a tile's samples, packs them on the card, and brings them back in one trip.

import { SAMPLE_PLACES, SUBPIXELS, type SampleCount, type SamplePlace } from '@zb/geometry/internal';
import type { Mat4 } from '@zb/math';
import { BUFFER, MAP_READ, TEXTURE } from './gpu';
import { DEPTH_FORMAT, SAMPLE_FORMAT, type Pipelines } from './pipelines';
import { ENTRIES_IN_A_GROUP } from './shaders';
import { MAX_ENTRY_BYTES, type Tile } from './tiles';

/** Enough for either shader's uniforms. */
const UNIFORM_BYTES = 48;

/** What is read back of each sample. */
export interface Packing {
  readonly samples: SampleCount;
  readonly idBytes: 2 | 4;
  readonly hasDepth: boolean;
  readonly projection: Mat4;
}

/** A tile that has come back. Its arrays hold until `release`. */
export interface Readback {
  readonly ids: Uint16Array | Uint32Array;
  readonly depth?: Float32Array;
  readonly bytes: number;
  release(): void;
}

/** The textures and buffers for tiles of one size. */
interface Attachments {
  readonly width: number;
  readonly height: number;
  readonly samples: number;
  readonly layers: GPUTexture;
  readonly depth: GPUTexture;
  readonly packed: GPUBuffer;
}

export class Target {
  /** What a bundle that is given to `send` must bind. */
  readonly tileGroup: GPUBindGroup;
  private readonly device: GPUDevice;
  private readonly uniforms: GPUBuffer;
  private attachments: Attachments | undefined;
  /** Staging buffers that are not on a trip. */
  private idle: GPUBuffer[] = [];
  private isDestroyed = false;

  constructor(private readonly pipelines: Pipelines) {
    const device = (this.device = pipelines.gpu.device);
    this.uniforms = device.createBuffer({ size: UNIFORM_BYTES, usage: BUFFER.UNIFORM | BUFFER.COPY_DST });
    const entries = [{ binding: 0, resource: { buffer: this.uniforms } }];
    this.tileGroup = device.createBindGroup({ layout: pipelines.tileLayout, entries });
  }

  /** The card's memory that such a tile takes: its depth buffer, its layers, and three packed copies. */
  static bytesFor({ width, height }: Tile, samples: number): number {
    return width * height * (4 + 4 * samples * MAX_ENTRY_BYTES);
  }

  /** Queues all the work before it returns, so the next tile can be sent while this one is on its way. */
  async send(bundle: GPURenderBundle, tile: Tile, packing: Packing): Promise<Readback> {
    const attachments = this.attachmentsFor(tile, packing.samples);
    SAMPLE_PLACES[packing.samples].forEach((place, layer) => this.draw(bundle, tile, place, attachments, layer));

    const entries = tile.width * tile.height * packing.samples;
    const idBytes = 2 * Math.ceil(entries / 2) * packing.idBytes;
    const bytes = idBytes + (packing.hasDepth ? 4 * entries : 0);
    const staging = this.stagingFor(bytes);
    const commands = this.device.createCommandEncoder();
    this.pack(commands, attachments, tile.width, entries, packing, packing.hasDepth ? idBytes / 4 : 0);
    commands.copyBufferToBuffer(attachments.packed, 0, staging, 0, bytes);
    this.device.queue.submit([commands.finish()]);

    try {
      await staging.mapAsync(MAP_READ, 0, bytes);
    } catch (error) {
      staging.destroy();
      throw error;
    }
    const memory = staging.getMappedRange(0, bytes);
    return {
      ids: new (packing.idBytes === 2 ? Uint16Array : Uint32Array)(memory, 0, entries),
      depth: packing.hasDepth ? new Float32Array(memory, idBytes, entries) : undefined,
      bytes,
      release: () => {
        if (this.isDestroyed) return staging.destroy();
        staging.unmap();
        this.idle.push(staging);
      },
    };
  }

  /** Frees all that can be made again. What has been sent still arrives. */
  trim(): void {
    const { layers, depth, packed } = this.attachments ?? {};
    for (const each of [layers, depth, packed, ...this.idle]) each?.destroy();
    this.attachments = undefined;
    this.idle = [];
  }

  destroy(): void {
    this.isDestroyed = true;
    this.trim();
    this.uniforms.destroy();
  }

  private draw(bundle: GPURenderBundle, tile: Tile, place: SamplePlace, to: Attachments, layer: number): void {
    const { device } = this;
    const { width, height } = tile;
    const [left, top] = [tile.left + place.x - 0.5, tile.top + place.y - 0.5];
    const scale = [2 / (width * SUBPIXELS), -2 / (height * SUBPIXELS)];
    const offset = [-1 - (2 * left) / width, 1 + (2 * top) / height];
    device.queue.writeBuffer(this.uniforms, 0, new Float32Array([...scale, ...offset, width, height]));

    const commands = device.createCommandEncoder();
    const view = to.layers.createView({ dimension: '2d', baseArrayLayer: layer, arrayLayerCount: 1 });
    const pass = commands.beginRenderPass({
      colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }],
      depthStencilAttachment: {
        view: to.depth.createView(),
        depthClearValue: 0,
        depthLoadOp: 'clear',
        depthStoreOp: 'discard',
      },
    });
    pass.setViewport(0, 0, width, height, 0, 1);
    pass.executeBundles([bundle]);
    pass.end();
    // One by one, since a driver resets a card that spends a few seconds on one submission.
    device.queue.submit([commands.finish()]);
  }

  private pack(
    commands: GPUCommandEncoder,
    { layers, packed }: Attachments,
    width: number,
    entries: number,
    { projection: p, samples, idBytes }: Packing,
    firstDepth: number,
  ): void {
    const { device, uniforms, pipelines } = this;
    const words = new Uint32Array([0, 0, 0, 0, width, samples, entries, idBytes, firstDepth]);
    // The terms of `distanceAt`.
    new Float32Array(words.buffer).set([p[15] - p[14], -2 * p[15], p[11] - p[10], -2 * p[11]]);
    device.queue.writeBuffer(uniforms, 0, words);

    const resources = [{ buffer: uniforms }, layers.createView({ dimension: '2d-array' }), { buffer: packed }];
    const group = device.createBindGroup({
      layout: pipelines.pack.getBindGroupLayout(0),
      entries: resources.map((resource, binding) => ({ binding, resource })),
    });
    const pass = commands.beginComputePass();
    pass.setPipeline(pipelines.pack);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(Math.ceil(entries / ENTRIES_IN_A_GROUP));
    pass.end();
  }

  /** Those of an earlier tile serve while they are large enough. */
  private attachmentsFor({ width, height }: Tile, samples: number): Attachments {
    const { device, attachments: last } = this;
    if (last && last.width >= width && last.height >= height && last.samples >= samples) return last;
    this.trim();
    const usage = TEXTURE.RENDER_ATTACHMENT;
    return (this.attachments = {
      width,
      height,
      samples,
      layers: device.createTexture({
        size: [width, height, samples],
        format: SAMPLE_FORMAT,
        usage: usage | TEXTURE.TEXTURE_BINDING,
      }),
      depth: device.createTexture({ size: [width, height], format: DEPTH_FORMAT, usage }),
      packed: device.createBuffer({
        size: (width * height * samples + 1) * MAX_ENTRY_BYTES,
        usage: BUFFER.STORAGE | BUFFER.COPY_SRC,
      }),
    });
  }

  private stagingFor(size: number): GPUBuffer {
    const last = this.idle.pop();
    if (last && last.size >= size) return last;
    last?.destroy();
    return this.device.createBuffer({ size, usage: BUFFER.MAP_READ | BUFFER.COPY_DST });
  }
}
