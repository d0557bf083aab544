// A tile's memory, as byte offsets. Its fields come first.

import { BLOCK, STAMP } from '@zb/rasterizer/assembly';
import { TILE_HEIGHT, TILE_WIDTH } from '../../src/tuned/layout';

export const SAMPLE_BYTES = 8;
export const STAMP_BYTES = STAMP * SAMPLE_BYTES;

/** A block more than the samples need, or all of a column would compete for the same few cache lines. */
export const ROW_BYTES = (TILE_WIDTH + BLOCK) * SAMPLE_BYTES;
export const BLOCK_ROWS = TILE_HEIGHT / BLOCK;
const BLOCK_COLUMNS = TILE_WIDTH / BLOCK + 1;
/** Blocks are counted column by column. */
const BLOCKS = BLOCK_COLUMNS * BLOCK_ROWS;

export const SAMPLES = 64;

/** Hierarchical Z: for each block, a key that none of its samples is below. */
export const FARTHEST = SAMPLES + TILE_HEIGHT * ROW_BYTES;

// Sets of blocks, each a u16 for a column, with a bit for each row. Eight columns are marked at once.
export const SET_BYTES = 2 * BLOCK_COLUMNS + 30;
/** Those whose `FARTHEST` might be raised by looking at the samples again. */
export const STALE = FARTHEST + BLOCKS * 4;
/** Those that may have a sample that is not clear. */
export const TOUCHED = STALE + SET_BYTES;
/** Those that have a `BlockPlane`. */
export const PLANAR = TOUCHED + SET_BYTES;

export const PLANE_BYTES = 32;
export const PLANES = (PLANAR + SET_BYTES + 63) & -64;
export const TILE_BYTES = PLANES + BLOCKS * PLANE_BYTES;

/** A triangle that covers a whole block, in place of its samples. Its depth there needs no clamping. */
@unmanaged
export class BlockPlane {
  depth: f32;
  perX: f32;
  perY: f32;
  id: i32;
  anchorX: i32;
  anchorY: i32;
  /** The key of its nearest sample. */
  nearest: i32;
}

/** Two samples whose key and id are 0. */
export function clearSamples(): v128 {
  return i32x4(~0, 0, ~0, 0);
}
