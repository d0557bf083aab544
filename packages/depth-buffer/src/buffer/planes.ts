import { ZbError } from '@zb/geometry';
import { checkImageSize } from '@zb/geometry/internal';
import type { StencilBits } from '@zb/stencil';
import { BUFFER_FORMATS, encodingOf, type DepthEncoding } from '../format';
import type { BufferLayout } from './options';

/** What a buffer stores for each pixel. */
export interface Planes {
  readonly width: number;
  readonly height: number;
  readonly encoding: DepthEncoding;
  /** Whether packed or standalone. */
  readonly stencilBits: 0 | StencilBits;
  readonly standaloneBits: 0 | StencilBits;
  readonly color: boolean;
}

export function planesOf({ width, height, format = 'float32', stencil, color = false }: BufferLayout): Planes {
  checkImageSize(width, height);
  const encoding = encodingOf(format, BUFFER_FORMATS);
  const packed = encoding.packedStencilBits;
  if (stencil !== undefined && stencil !== 1 && stencil !== 8) {
    throw new ZbError('invalid-option', `stencil must be 1 or 8 bits, not ${String(stencil)}.`);
  }
  if (packed && stencil && stencil !== packed) {
    throw new ZbError(
      'invalid-option',
      `The format ${format} has a stencil of its own, so stencil cannot be ${stencil}.`,
    );
  }
  const standaloneBits = packed ? 0 : (stencil ?? 0);
  return { width, height, encoding, stencilBits: packed || standaloneBits, standaloneBits, color };
}
