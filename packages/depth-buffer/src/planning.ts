import { ZbError } from '@zb/geometry';
import { checkChoice } from '@zb/geometry/internal';
import type { BufferLayout } from './buffer/options';
import { planesOf } from './buffer/planes';
import { BUFFER_FORMATS, depthStep, encodingOf, type BufferFormat } from './format';

export interface BufferMemory {
  /** With a packed stencil's bits. 24-bit depth takes a 32-bit word, here as on a graphics card. */
  readonly depth: number;
  /** 0 when it is packed. */
  readonly stencil: number;
  readonly color: number;
  readonly total: number;
}

/** The bytes that a buffer's pixels need. */
export function bufferMemory(layout: BufferLayout): BufferMemory {
  const { width, height, encoding, standaloneBits, color: hasColor } = planesOf(layout);
  const depth = width * height * encoding.wordBytes;
  const stencil = Math.ceil((width * height * standaloneBits) / 8);
  const color = hasColor ? width * height * 4 : 0;
  return { depth, stencil, color, total: depth + stencil + color };
}

export interface ResolutionQuestion {
  readonly format: BufferFormat;
  readonly near: number;
  /** May be infinite for a perspective. */
  readonly far: number;
  /** Along the camera axis, from `near` to `far`. */
  readonly distance: number;
  /** Default: `perspective`. */
  readonly projection?: 'perspective' | 'orthographic';
}

/**
 * The smallest gap that a format resolves: how far behind a surface at `distance` another must be for its depth to be
 * one step greater. Infinite if no distance would do.
 */
export function depthResolution({
  format,
  near,
  far,
  distance,
  projection = 'perspective',
}: ResolutionQuestion): number {
  const encoding = encodingOf(format, BUFFER_FORMATS);
  checkChoice('projection', projection, ['perspective', 'orthographic']);
  const isPerspective = projection === 'perspective';
  if (!(
    near < far &&
    near <= distance &&
    distance <= far &&
    Number.isFinite(distance) &&
    (isPerspective ? near > 0 : far - near < Infinity)
  )) {
    throw new ZbError(
      'invalid-option',
      `The distance (${distance}) must lie from near (${near}) to far (${far}), and a perspective's near above 0.`,
    );
  }

  // Depth is linear in 1/z under perspective, and in z otherwise.
  const measure = (z: number): number => (isPerspective ? -1 / z : z);
  const span = measure(far) - measure(near);
  const depth = Math.abs(measure(distance) - measure(encoding.direction === 'reversed' ? far : near)) / span;
  const step = span * depthStep(encoding, Math.fround(depth));
  if (!isPerspective) return step;
  return distance * step < 1 ? (distance * distance * step) / (1 - distance * step) : Infinity;
}
