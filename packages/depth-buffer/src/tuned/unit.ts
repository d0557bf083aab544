import { Placements, VERTEX_BYTES } from '@zb/rasterizer';
import { Arena, Heap, loadKernel } from '@zb/runtime';
import { packColor, type ClearCommand, type DrawCommand } from '../buffer/commands';
import type { FragmentColor, FragmentCounters } from '../buffer/options';
import type { Planes } from '../buffer/planes';
import type { PlaneName, Unit } from '../buffer/unit';
import { fromStored } from '../format';
import { bufferKernel } from '../generated/kernels';
import * as layout from './layout';
import { drawFlags, lowerComparison, lowerFace, type LoweredFace } from './unit-state';

const PLANES: readonly PlaneName[] = ['words', 'stencil', 'color', 'overdraw'];
const STRIP = 8;

/** The exports of assembly/buffer/index.ts. */
interface BufferKernel {
  unitBytes(blocks: number): number;
  createUnit(
    unit: number,
    width: number,
    height: number,
    wordBytes: number,
    levels: number,
    packedBits: number,
    standaloneBits: number,
  ): void;
  setPlanes(unit: number, ...addresses: number[]): void;
  setBox(unit: number, left: number, top: number, right: number, bottom: number): void;
  setFace(unit: number, counterClockwise: boolean, ...face: LoweredFace): void;
  setDepthState(unit: number, offset: number, threshold: number, constantBias: number, slopeBias: number): void;
  clear(
    unit: number,
    flags: number,
    depth: number,
    stencil: number,
    writeMask: number,
    color: number,
    mask: number,
  ): void;
  draw(
    unit: number,
    flags: number,
    color: number,
    placement: number,
    positions: number,
    vertexCount: number,
    indices: number,
    triangles: number,
    vertices: number,
  ): void;
  read(unit: number, plane: number, top: number, rows: number, out: number): void;
  tested(unit: number): number;
  passed(unit: number): number;
  resetCounters(unit: number): void;
}

/** Carries out a buffer's commands in the kernel. */
export class TunedUnit implements Unit {
  private readonly heap = new Heap(false);
  /** What the latest command needed. */
  private readonly command = new Arena(this.heap);
  private readonly kernel: BufferKernel;
  private readonly address: number;
  private readonly placements: Placements;
  private readonly colorPlane: number;
  private readonly stripPixels: number;
  private shade: FragmentColor | undefined;
  private shaded = 0;

  constructor(
    private readonly planes: Planes,
    private readonly overdraw: boolean,
  ) {
    const { heap } = this;
    const { width, height, encoding, standaloneBits } = planes;
    const shadeQueue = (start: number, end: number): void => this.shadeQueue(start, end);
    this.kernel = loadKernel<BufferKernel>(bufferKernel, heap, { shadeQueue }).exports;

    this.stripPixels = Math.ceil(height / STRIP) * STRIP * STRIP;
    const pixels = Math.ceil(width / STRIP) * this.stripPixels;
    this.address = heap.allocate(this.kernel.unitBytes(pixels / (STRIP * STRIP)));
    this.placements = new Placements(new Arena(heap), 1);
    const pixelBytes = [encoding.wordBytes, standaloneBits / 8, planes.color ? 4 : 0, overdraw ? 4 : 0];
    const addresses = pixelBytes.map((bytes) => bytes && heap.allocate(pixels * bytes));
    this.colorPlane = addresses[PLANES.indexOf('color')];
    this.kernel.createUnit(
      this.address,
      width,
      height,
      encoding.wordBytes,
      encoding.levels,
      encoding.packedStencilBits,
      standaloneBits,
    );
    this.kernel.setPlanes(this.address, ...addresses);
  }

  get counters(): FragmentCounters {
    return { tested: this.kernel.tested(this.address), passed: this.kernel.passed(this.address), shaded: this.shaded };
  }

  resetCounters(): void {
    this.kernel.resetCounters(this.address);
    this.shaded = 0;
  }

  clear({ box, depth, stencil, color, where, mask }: ClearCommand): void {
    const { kernel, address } = this;
    this.command.free();
    const flags =
      (depth === undefined ? 0 : layout.WRITES_DEPTH) |
      (stencil ? layout.WRITES_STENCIL : 0) |
      (color === undefined ? 0 : layout.WRITES_COLOR) |
      (where ? layout.TESTS_STENCIL : 0);
    const maskAddress = mask ? this.command.store(mask) : 0;
    kernel.setBox(address, box.left, box.top, box.right, box.bottom);
    if (where) kernel.setFace(address, false, ...lowerFace(where));
    kernel.clear(address, flags, depth ?? 0, stencil?.reference ?? 0, stencil?.writeMask ?? 0, color ?? 0, maskAddress);
  }

  draw(command: DrawCommand): void {
    const { kernel, address, placements } = this;
    const { mesh, box, stencil, color } = command;
    this.command.free();
    const [positions, indices] = [this.command.store(mesh.positions), this.command.store(mesh.indices)];
    const vertexCount = mesh.positions.length / 3;
    const vertices = this.command.reserve(vertexCount * VERTEX_BYTES);

    placements.place(0, command.placement);
    kernel.setBox(address, box.left, box.top, box.right, box.bottom);
    kernel.setDepthState(address, ...lowerComparison(command.depthCompare), command.constantBias, command.slopeBias);
    if (stencil) {
      kernel.setFace(address, false, ...lowerFace(stencil.clockwise));
      kernel.setFace(address, true, ...lowerFace(stencil.counterClockwise));
    }
    this.shade = typeof color === 'function' ? color : undefined;
    const flags = drawFlags(command) | (this.overdraw ? layout.COUNTS_OVERDRAW : 0);
    const constant = typeof color === 'number' ? color : 0;
    const passedBefore = kernel.passed(address);
    kernel.draw(
      address,
      flags,
      constant,
      placements.address,
      positions,
      vertexCount,
      indices,
      mesh.indices.length / 3,
      vertices,
    );
    if (color !== undefined) this.shaded += kernel.passed(address) - passedBefore;
  }

  read(plane: PlaneName, top = 0, rows = this.planes.height): Uint32Array<ArrayBuffer> {
    const { heap } = this;
    const pixels = this.planes.width * rows;
    this.command.free();
    const out = this.command.reserve((pixels + STRIP) * 4);
    this.kernel.read(this.address, PLANES.indexOf(plane), top, rows, out);
    return new Uint32Array(heap.buffer, out, pixels).slice();
  }

  private shadeQueue(start: number, end: number): void {
    const { shade, stripPixels } = this;
    const words = new Uint32Array(this.heap.buffer);
    for (let stamp = start; shade && stamp < end; stamp += layout.QUEUED_BYTES) {
      const pixel = words[(stamp + layout.QUEUED_PIXEL) / 4];
      const triangle = words[(stamp + layout.QUEUED_TRIANGLE) / 4];
      const x = Math.floor(pixel / stripPixels) * STRIP + (pixel % STRIP);
      const y = Math.floor((pixel % stripPixels) / STRIP);
      for (let lane = 0; lane < 4; lane++) {
        if (!((words[(stamp + layout.QUEUED_LANES) / 4] >> lane) & 1)) continue;
        const depth = fromStored(this.planes.encoding, words[(stamp + layout.QUEUED_DEPTHS) / 4 + lane]);
        words[this.colorPlane / 4 + pixel + lane] = packColor(shade({ x: x + lane, y, depth, triangle }));
      }
    }
  }
}
