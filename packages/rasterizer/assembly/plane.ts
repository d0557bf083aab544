// A fragment's depth is one float32 expression of its place, which `DepthPlane` in the reference spells out:
// clamp((depth + perY × dy) + perX × dx), a row term plus a column term. Rounding keeps it monotonic, so a block's
// extremes are at its corners. dx and dy are whole subpixels from the first vertex, and so are exact in float32.

import { DEPTH, DEPTH_PER_X, DEPTH_PER_Y, spread } from './batch';
import { SUBPIXEL_COUNTS } from './scratch';

/** The offsets of four neighbouring columns or rows, `skipped` pixels on from the one at `offset`. */
export function offsetsFrom(scratch: usize, offset: v128, skipped: i32): v128 {
  return f32x4.add(offset, v128.load(scratch + skipped * 4, SUBPIXEL_COUNTS));
}

export function columnTerms(triangle: usize, dx: v128): v128 {
  return f32x4.mul(spread(triangle, DEPTH_PER_X), dx);
}

export function rowTerms(triangle: usize, dy: v128): v128 {
  return f32x4.add(spread(triangle, DEPTH), f32x4.mul(spread(triangle, DEPTH_PER_Y), dy));
}

/** The limits are not negative, so floats can be clamped as integers. */
export function fragmentDepth(rows: v128, columns: v128, least: v128, greatest: v128): v128 {
  return i32x4.min_s(i32x4.max_s(f32x4.add(rows, columns), least), greatest);
}
