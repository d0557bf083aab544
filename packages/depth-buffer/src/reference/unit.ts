// The depth and stencil unit, one fragment at a time, in the order of the OpenGL specification's per-fragment operations.

import { forEachSpan } from '@zb/geometry';
import { projectMesh } from '@zb/geometry/internal';
import { compare, nextStencil, passesStencil, StencilBuffer, type ResolvedFace } from '@zb/stencil';
import { packColor, type ClearCommand, type DrawCommand } from '../buffer/commands';
import type { Planes } from '../buffer/planes';
import type { PlaneName, Unit } from '../buffer/unit';
import { depthStep, fromStored, toStored, type DepthEncoding } from '../format';
import { DepthPlane } from './depth-plane';

export class ReferenceUnit implements Unit {
  counters = { tested: 0, passed: 0, shaded: 0 };
  private readonly words: Uint16Array | Uint32Array;
  private readonly standalone: StencilBuffer | undefined;
  private readonly color: Uint32Array;
  private readonly overdraw: Uint32Array | undefined;
  /** The bits of a word that are its stencil. */
  private readonly packedMask: number;

  constructor(
    private readonly planes: Planes,
    overdraw: boolean,
  ) {
    const { width, height, encoding, standaloneBits: bits } = planes;
    this.words = new (encoding.wordBytes === 2 ? Uint16Array : Uint32Array)(width * height);
    this.standalone = bits ? new StencilBuffer({ width, height, bits }) : undefined;
    this.color = new Uint32Array(planes.color ? width * height : 0);
    this.overdraw = overdraw ? new Uint32Array(width * height) : undefined;
    this.packedMask = 2 ** encoding.packedStencilBits - 1;
  }

  clear({ box, depth, stencil, color, where, mask }: ClearCommand): void {
    for (let y = box.top; y < box.bottom; y++) {
      for (let x = box.left; x < box.right; x++) {
        const pixel = y * this.planes.width + x;
        if (mask?.[pixel] === 0 || (where && !passesStencil(where, this.stencilAt(x, y)))) continue;
        if (depth !== undefined) this.setDepth(pixel, depth);
        if (stencil) this.setStencil(x, y, nextStencil(stencil, this.stencilAt(x, y), true));
        if (color !== undefined) this.color[pixel] = color;
      }
    }
  }

  draw(command: DrawCommand): void {
    const { box, stencil, color } = command;
    const { width, encoding } = this.planes;
    projectMesh(command.mesh, command.placement, (corners, triangle, clockwise) => {
      const plane = new DepthPlane(corners);
      const storedAt = biased(plane, encoding, command);
      const face = clockwise ? stencil?.clockwise : stencil?.counterClockwise;

      // The scissor test.
      forEachSpan(corners, box.right, box.bottom, (y, start, end) => {
        if (y < box.top) return;
        for (let x = Math.max(start, box.left); x < end; x++) {
          const depth = storedAt(x, y);
          if (!this.testFragment(x, y, depth, face, command) || color === undefined) continue;
          this.counters.shaded++;
          this.color[y * width + x] =
            typeof color === 'number'
              ? color
              : packColor(color({ x, y, depth: fromStored(encoding, depth), triangle }));
        }
      });
    });
  }

  private testFragment(
    x: number,
    y: number,
    depth: number,
    face: ResolvedFace | undefined,
    command: DrawCommand,
  ): boolean {
    const pixel = y * this.planes.width + x;
    this.counters.tested++;
    const passesDepth = compare(
      command.depthCompare,
      depth,
      this.words[pixel] >>> this.planes.encoding.packedStencilBits,
    );
    if (face) {
      const stored = this.stencilAt(x, y);
      this.setStencil(x, y, nextStencil(face, stored, passesDepth));
      if (!passesStencil(face, stored)) return false;
    }
    if (!passesDepth) return false;

    if (command.depthWrite) this.setDepth(pixel, depth);
    if (this.overdraw) this.overdraw[pixel]++;
    this.counters.passed++;
    return true;
  }

  resetCounters(): void {
    this.counters = { tested: 0, passed: 0, shaded: 0 };
    this.overdraw?.fill(0);
  }

  read(plane: PlaneName, top = 0, rows = this.planes.height): Uint32Array<ArrayBuffer> {
    const { width } = this.planes;
    if (plane !== 'stencil') return new Uint32Array(this[plane]?.subarray(top * width, (top + rows) * width) ?? []);
    return new Uint32Array(rows * width).map((_, pixel) =>
      this.stencilAt(pixel % width, top + Math.floor(pixel / width)),
    );
  }

  private setDepth(pixel: number, depth: number): void {
    this.words[pixel] = (depth << this.planes.encoding.packedStencilBits) | (this.words[pixel] & this.packedMask);
  }

  private stencilAt(x: number, y: number): number {
    return this.standalone ? this.standalone.get(x, y) : this.words[y * this.planes.width + x] & this.packedMask;
  }

  private setStencil(x: number, y: number, value: number): void {
    const pixel = y * this.planes.width + x;
    if (this.standalone) this.standalone.set(x, y, value);
    else this.words[pixel] = (this.words[pixel] & ~this.packedMask) | value;
  }
}

/**
 * The value that a triangle's fragment would store. An integer format adds its whole steps after rounding: before it,
 * two halves would round to one even number, and a decal one step nearer would be speckled.
 */
function biased(
  plane: DepthPlane,
  encoding: DepthEncoding,
  { constantBias, slopeBias }: DrawCommand,
): (x: number, y: number) => number {
  const { levels } = encoding;
  const clamp = (value: number, max: number): number => Math.min(Math.max(value, 0), max);
  const bias = Math.fround(slopeBias * plane.slope + (levels ? 0 : constantBias * depthStep(encoding, plane.greatest)));
  return (x, y) => {
    const stored = toStored(encoding, clamp(Math.fround(plane.at(x, plane.onLine(y)) + bias), 1));
    return levels ? clamp(stored + constantBias, levels) : stored;
  };
}
