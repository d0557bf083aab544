// Matrices are sixteen f64, column-major.

import { product, SUBPIXELS, XY, ZW } from '@zb/rasterizer/assembly';

export const MATRIX_BYTES = 128;
export const COLUMN_BYTES = 32;

/** A number this large counts as infinite, so that two matrices times a point cannot overflow. */
const TOO_LARGE: f64 = 1e90;

/** All ones for each of two f64 that is finite. */
export function areFinite(values: v128): v128 {
  return f64x2.lt(f64x2.abs(values), f64x2.splat(TOO_LARGE));
}

export function isFiniteMatrix(m: usize): bool {
  let all = i32x4.splat(-1);
  for (const end = m + MATRIX_BYTES; m < end; m += COLUMN_BYTES)
    all = v128.and(all, v128.and(areFinite(v128.load(m)), areFinite(v128.load(m, 16))));
  return i64x2.all_true(all);
}

/** out = a × b, rounded as `multiply` of @zb/math rounds it. */
export function multiply(a: usize, b: usize, out: usize): void {
  for (const end = b + MATRIX_BYTES; b < end; b += COLUMN_BYTES, out += COLUMN_BYTES) {
    v128.store(out + XY, product(a + XY, b));
    v128.store(out + ZW, product(a + ZW, b));
  }
}

/** The minor of two rows, in two columns. */
function minor(rows: usize, first: usize, second: usize): f64 {
  const a = rows + first * COLUMN_BYTES;
  const b = rows + second * COLUMN_BYTES;
  return load<f64>(a) * load<f64>(b, 8) - load<f64>(a, 8) * load<f64>(b);
}

export function determinant(m: usize): f64 {
  return (
    minor(m + XY, 0, 1) * minor(m + ZW, 2, 3) -
    minor(m + XY, 0, 2) * minor(m + ZW, 1, 3) +
    minor(m + XY, 0, 3) * minor(m + ZW, 1, 2) +
    minor(m + XY, 1, 2) * minor(m + ZW, 0, 3) -
    minor(m + XY, 1, 3) * minor(m + ZW, 0, 2) +
    minor(m + XY, 2, 3) * minor(m + ZW, 0, 1)
  );
}

/** Turns a matrix into clip space into one into homogeneous subpixels and reversed depth, as `clipToScreen` does. */
export function toScreen(m: usize, width: i32, height: i32, zeroToOne: bool, reversed: bool, out: usize): void {
  const halfWidth = f64(width * SUBPIXELS) / 2;
  const halfHeight = f64(height * SUBPIXELS) / 2;
  const perZ: f64 = (zeroToOne ? 1.0 : 0.5) * (reversed ? 1.0 : -1.0);
  const perW: f64 = zeroToOne ? (reversed ? 0.0 : 1.0) : 0.5;
  for (const end = m + MATRIX_BYTES; m < end; m += COLUMN_BYTES, out += COLUMN_BYTES) {
    const w = load<f64>(m, 24);
    store<f64>(out, halfWidth * load<f64>(m) + halfWidth * w);
    store<f64>(out, halfHeight * w - halfHeight * load<f64>(m, 8), 8);
    store<f64>(out, perZ * load<f64>(m, 16) + perW * w, 16);
    store<f64>(out, w, 24);
  }
}
