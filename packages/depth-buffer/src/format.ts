import type { DepthDirection } from '@zb/geometry';
import { checkChoice, roundToEven } from '@zb/geometry/internal';
import type { Mat4 } from '@zb/math';
import type { StencilBits } from '@zb/stencil';

export const DEPTH_FORMATS = ['unorm16', 'unorm24', 'float32', 'float32-reversed'] as const;
export type DepthFormat = (typeof DEPTH_FORMATS)[number];

/** A `DepthBuffer` can also keep a stencil in the low bits of its depth word. */
export const BUFFER_FORMATS = [...DEPTH_FORMATS, 'unorm15-stencil1', 'unorm24-stencil8'] as const;
export type BufferFormat = (typeof BUFFER_FORMATS)[number];

export interface DepthEncoding {
  readonly direction: DepthDirection;
  /** The whole number that stands for a depth of 1; 0 in a float format. */
  readonly levels: number;
  readonly wordBytes: 2 | 4;
  readonly packedStencilBits: 0 | StencilBits;
}

const ENCODINGS: Record<BufferFormat, DepthEncoding> = {
  unorm16: { direction: 'forward', levels: 2 ** 16 - 1, wordBytes: 2, packedStencilBits: 0 },
  unorm24: { direction: 'forward', levels: 2 ** 24 - 1, wordBytes: 4, packedStencilBits: 0 },
  float32: { direction: 'forward', levels: 0, wordBytes: 4, packedStencilBits: 0 },
  'float32-reversed': { direction: 'reversed', levels: 0, wordBytes: 4, packedStencilBits: 0 },
  'unorm15-stencil1': { direction: 'forward', levels: 2 ** 15 - 1, wordBytes: 2, packedStencilBits: 1 },
  'unorm24-stencil8': { direction: 'forward', levels: 2 ** 24 - 1, wordBytes: 4, packedStencilBits: 8 },
};

export function encodingOf(format: BufferFormat, allowed: readonly BufferFormat[] = DEPTH_FORMATS): DepthEncoding {
  checkChoice('depth format', format, allowed);
  return ENCODINGS[format];
}

const f32 = Math.fround;

const float = /* @__PURE__ */ new Float32Array(1);
const floatBits = /* @__PURE__ */ new Uint32Array(float.buffer);

/** A float32 depth from 0 to 1, rounded as the format rounds it: for an integer format, in steps. Float32 holds it exactly. */
export function quantize(levels: number, depth: number): number {
  return levels ? roundToEven(f32(depth * levels)) : depth;
}

/** The whole number that a buffer holds for a float32 depth from 0 to 1. A float's bits are in the float's own order. */
export function toStored({ levels }: DepthEncoding, depth: number): number {
  if (levels) return quantize(levels, depth);
  float[0] = Math.abs(depth);
  return floatBits[0];
}

export function fromStored({ levels }: DepthEncoding, stored: number): number {
  if (levels) return stored / levels;
  floatBits[0] = stored;
  return float[0];
}

/** The difference between the stored value at a float32 depth and the next. */
export function depthStep(encoding: DepthEncoding, depth: number): number {
  return encoding.levels ? 1 / encoding.levels : fromStored(encoding, toStored(encoding, depth) + 1) - depth;
}

/** What `quantize` gave, as reversed depth: 1 at the near plane, 0 at the far plane. */
export function toReversedZ({ direction, levels }: DepthEncoding, value: number): number {
  if (levels) return f32((levels - value) / levels);
  return direction === 'reversed' ? value : f32(1 - value);
}

/** z along the camera axis is (a × reversedZ + b) / (c × reversedZ + d), in float32. */
export type DistanceTerms = readonly [a: number, b: number, c: number, d: number];

export function distanceTerms(p: Mat4): DistanceTerms {
  return [f32(-2 * p[15]), f32(p[15] - p[14]), f32(-2 * p[11]), f32(p[11] - p[10])];
}

export function toDistance([a, b, c, d]: DistanceTerms, reversedZ: number): number {
  return f32(f32(f32(a * reversedZ) + b) / f32(f32(c * reversedZ) + d));
}
