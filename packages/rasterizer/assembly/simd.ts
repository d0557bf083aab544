// A rectangle is one vector of pixels: left, top, right, bottom, with all four sides included.

export const SUBPIXEL_BITS = 8;
export const SUBPIXELS = 1 << SUBPIXEL_BITS;
export const HALF_PIXEL = SUBPIXELS / 2;

/** Hierarchical Z keeps one depth for each block of 8×8 pixels. */
export const BLOCK_BITS = 3;
export const BLOCK = 1 << BLOCK_BITS;

/** The pixels of a row that are drawn at once. */
export const STAMP = 4;

export function lowHalves(a: v128, b: v128): v128 {
  return v128.shuffle<i64>(a, b, 0, 2);
}

export function highHalves(a: v128, b: v128): v128 {
  return v128.shuffle<i64>(a, b, 1, 3);
}

export function intersect(a: v128, b: v128): v128 {
  return v128.shuffle<i64>(i32x4.max_s(a, b), i32x4.min_s(a, b), 0, 3);
}

export function unite(a: v128, b: v128): v128 {
  return v128.shuffle<i64>(i32x4.min_s(a, b), i32x4.max_s(a, b), 0, 3);
}

export function isEmpty(rectangle: v128): bool {
  return v128.any_true(i32x4.gt_s(lowHalves(rectangle, rectangle), highHalves(rectangle, rectangle)));
}

export function interleaveLow(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 0, 4, 1, 5);
}

export function interleaveHigh(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 2, 6, 3, 7);
}

/** The centre of a pixel column or row, in subpixels. */
export function centre(pixel: i32): i32 {
  return (pixel << SUBPIXEL_BITS) + HALF_PIXEL;
}

/** All ones for each of four bytes that is 0. It reads eight. */
export function zeroBytes(address: usize): v128 {
  return i32x4.eq(i32x4.extend_low_i16x8_u(v128.load8x8_u(address)), i32x4.splat(0));
}
