// A `DepthBuffer`'s planes and state. A pixel is named by its place in a plane, and four in a row are read at once.

import { BLOCK, BLOCK_BITS, REGION, SCRATCH_BYTES, STAMP } from '@zb/rasterizer/assembly';
import { QUEUED_BYTES } from '../../src/tuned/layout';
import { Face, FACE_BYTES } from './stencil';

export const BLOCK_PIXELS = BLOCK * BLOCK;

/** Triangles are gathered this many at a time. */
export const CHUNK = 32;

/** The queue is emptied when it is half full, and a region adds at most the other half. */
export const HALF_QUEUE_BYTES = ((REGION * REGION) / STAMP) * QUEUED_BYTES;

// What follows the fields.
const FACES = (i32(offsetof<Unit>()) + 15) & -16;
export const MESH = FACES + 2 * FACE_BYTES;
export const SCRATCH = MESH + 32;
export const CHUNK_POSITIONS = SCRATCH + SCRATCH_BYTES;
export const CHUNK_CORNERS = CHUNK_POSITIONS + CHUNK * 3 * 16;
export const CHUNK_NUMBERS = CHUNK_CORNERS + CHUNK * 8;
export const QUEUE = CHUNK_NUMBERS + CHUNK * 4;
export const BLOCK_TABLES = QUEUE + 2 * HALF_QUEUE_BYTES;

@unmanaged
export class Unit {
  /** The pixels that a command may touch. */
  box: v128;

  // These have one number in all four lanes.
  /** The stored value of depth 1, as f32 and as i32. */
  levels: v128;
  greatestStored: v128;
  /** The bits of a word that are its stencil. */
  packedMask: v128;
  /** As `lowerComparison` gives them. */
  depthOffset: v128;
  depthThreshold: v128;
  /** The bits of a word that a passing fragment writes. */
  depthWrite: v128;
  /** The f32 bias of the triangle in hand. */
  bias: v128;
  /** What an integer format adds after rounding. */
  biasSteps: v128;
  color: v128;
  /** All ones if lesser depths pass. A stored depth xor this is a key, which is greater for whatever wins. */
  keyFlip: v128;
  /** 2^23 as f32 and as i32, and 1, 2, 4, 8: V8 loads constants much more quickly than it builds them. */
  rounder: v128;
  roundersBits: v128;
  laneBits: v128;

  constantBias: f64;
  slopeBias: f64;
  tested: i64;
  passed: i64;

  width: i32;
  height: i32;
  /** The blocks in a strip. */
  stripBlocks: i32;
  wordBytes: i32;
  packedBits: i32;
  standaloneBits: i32;
  flags: i32;
  /** That of the triangle in hand. */
  face: Face;
  queueEnd: usize;

  // The planes; 0 for one that the buffer lacks.
  words: usize;
  stencils: usize;
  colors: usize;
  overdraws: usize;

  // Tables with an entry for each block: see blocks.ts.
  summaries: usize;
  barriers: usize;
  changed: usize;

  @inline
  faceFor(counterClockwise: bool): Face {
    return changetype<Face>(changetype<usize>(this) + FACES + select(FACE_BYTES, 0, counterClockwise));
  }

  @inline
  blockAt(x: i32, y: i32): usize {
    return (x >> BLOCK_BITS) * this.stripBlocks + (y >> BLOCK_BITS);
  }

  @inline
  pixelAt(x: i32, y: i32): usize {
    return (x >> BLOCK_BITS) * this.stripBlocks * BLOCK_PIXELS + y * BLOCK + (x & (BLOCK - 1));
  }

  @inline
  loadWords<Word>(pixel: usize): v128 {
    return sizeof<Word>() == 2 ? v128.load16x4_u(this.words + pixel * 2) : v128.load(this.words + pixel * 4);
  }

  @inline
  storeWords<Word>(pixel: usize, words: v128): void {
    if (sizeof<Word>() == 2) v128.store64_lane(this.words + pixel * 2, i16x8.narrow_i32x4_u(words, words), 0);
    else v128.store(this.words + pixel * 4, words);
  }

  /** 0 in a buffer with no stencil. */
  @inline
  loadStencils(pixel: usize, words: v128): v128 {
    if (!this.standaloneBits) return v128.and(words, this.packedMask);
    if (this.standaloneBits == 8) {
      return i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(this.stencils + pixel)));
    }
    const bits = i32x4.splat(i32(load<u8>(this.stencils + (pixel >> 3))) >> i32(pixel & STAMP));
    return i32x4.min_u(v128.and(bits, this.laneBits), i32x4.splat(1));
  }

  /** Returns the words with the stencils in them, if they are packed; the caller stores those. */
  @inline
  storeStencils(pixel: usize, words: v128, stencils: v128): v128 {
    if (!this.standaloneBits) return v128.or(v128.andnot(words, this.packedMask), stencils);
    if (this.standaloneBits == 8) {
      const halves = i16x8.narrow_i32x4_u(stencils, stencils);
      v128.store32_lane(this.stencils + pixel, i8x16.narrow_i16x8_u(halves, halves), 0);
    } else {
      const byte = this.stencils + (pixel >> 3);
      const shift = i32(pixel & STAMP);
      store<u8>(byte, (i32(load<u8>(byte)) & ~(15 << shift)) | (i32x4.bitmask(i32x4.shl(stencils, 31)) << shift));
    }
    return words;
  }

  @inline
  storeColors(pixel: usize, wanted: v128): void {
    const address = this.colors + pixel * 4;
    v128.store(address, v128.bitselect(this.color, v128.load(address), wanted));
  }

  @inline
  markChanged(pixel: usize): void {
    store<bool>(this.changed + pixel / BLOCK_PIXELS, true);
  }
}
