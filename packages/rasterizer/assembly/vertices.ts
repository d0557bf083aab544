// The vertex stage. It repeats `projectMesh` of @zb/geometry operation for operation, in float64, with a vertex's
// homogeneous x and y in one vector and its z and w in another.

import { PLACEMENT_CLIP_PLANE, PLACEMENT_TO_SCREEN, VERTEX_BYTES } from '../src/layout';
import { highHalves, SUBPIXELS } from './simd';

export const POSITION_BYTES = 12;
export const GUARD_BAND: f64 = f64(1 << 23);

/** Adding this leaves the nearest whole number, ties to even, in the low bits of a float64. */
const ROUNDER: f64 = 6755399441055744;

// An outcode. Bits 0 to 3 say that a vertex is left of, above, right of and below the rectangle being drawn.
const DEPTH_BELOW_0 = 1 << 4;
const DEPTH_ABOVE_1 = 1 << 5;
const CUT_AWAY = 1 << 6;
const PAST_GUARD_BAND = 1 << 7;

/** Nothing is left of a shape whose vertices all share one of these. */
export const OUT_OF_SIGHT = PAST_GUARD_BAND - 1;
export const NEEDS_CLIPPING = DEPTH_BELOW_0 | DEPTH_ABOVE_1 | CUT_AWAY | PAST_GUARD_BAND;

export const XY = PLACEMENT_TO_SCREEN;
export const ZW = PLACEMENT_TO_SCREEN + 16;

/** Reads one coordinate into both lanes. */
export function coordinate(position: usize, axis: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load32_splat(position + axis * 4));
}

/** Two rows of a matrix, at `placement + XY` or `placement + ZW`, times a position. */
export function transform(rows: usize, x: v128, y: v128, z: v128): v128 {
  const sum = f64x2.add(f64x2.mul(v128.load(rows), x), f64x2.mul(v128.load(rows, 32), y));
  return f64x2.add(f64x2.add(sum, f64x2.mul(v128.load(rows, 64), z)), v128.load(rows, 96));
}

export function clipPlaneDistance(placement: usize, x: v128, y: v128, z: v128): f64 {
  const plane = placement + PLACEMENT_CLIP_PLANE;
  const sum = load<f64>(plane) * f64x2.extract_lane(x, 0) + load<f64>(plane, 8) * f64x2.extract_lane(y, 0);
  return sum + load<f64>(plane, 16) * f64x2.extract_lane(z, 0) + load<f64>(plane, 24);
}

/** The left and top of a rectangle in subpixels, with a pixel to spare for rounding. */
export function lowerLimits(rectangle: v128): v128 {
  return f64x2.convert_low_i32x4_s(i32x4.mul(i32x4.sub(rectangle, i32x4.splat(1)), i32x4.splat(SUBPIXELS)));
}

export function upperLimits(rectangle: v128): v128 {
  return lowerLimits(i32x4.add(highHalves(rectangle, rectangle), i32x4.splat(3)));
}

export function outcode(xy: v128, zw: v128, distance: f64, lower: v128, upper: v128): i32 {
  const ww = highHalves(zw, zw);
  const z = f64x2.extract_lane(zw, 0);
  const w = f64x2.extract_lane(zw, 1);
  const withinGuardBand = i64x2.all_true(f64x2.lt(f64x2.abs(xy), f64x2.mul(ww, f64x2.splat(GUARD_BAND))));
  return (
    i64x2.bitmask(f64x2.lt(xy, f64x2.mul(lower, ww))) |
    (i64x2.bitmask(f64x2.gt(xy, f64x2.mul(upper, ww))) << 2) |
    select(0, DEPTH_BELOW_0, z >= 0) |
    select(0, DEPTH_ABOVE_1, z <= w) |
    select(0, CUT_AWAY, distance <= 0) |
    select(0, PAST_GUARD_BAND, withinGuardBand)
  );
}

/** 1/w in both lanes. */
export function reciprocalW(zw: v128): v128 {
  return f64x2.div(f64x2.splat(1), highHalves(zw, zw));
}

/** A projected vertex with an outcode of 0, from its divided x and y, and its divided z in the low lane. */
export function snap(xy: v128, z: v128): v128 {
  // The absolute value turns −0 into 0, so that depths can be compared as integers.
  return v128.shuffle<i32>(f64x2.add(xy, f64x2.splat(ROUNDER)), f32x4.abs(f32x4.demote_f64x2_zero(z)), 0, 2, 4, 6);
}

/** Projects vertices that are known to need no clipping. */
export function projectInside(placement: usize, position: usize, count: i32, out: usize): void {
  for (const end = out + count * VERTEX_BYTES; out < end; out += VERTEX_BYTES, position += POSITION_BYTES) {
    const x = coordinate(position, 0);
    const y = coordinate(position, 1);
    const z = coordinate(position, 2);
    const zw = transform(placement + ZW, x, y, z);
    const scale = reciprocalW(zw);
    v128.store(out, snap(f64x2.mul(transform(placement + XY, x, y, z), scale), f64x2.mul(zw, scale)));
  }
}

/** Projects any vertices. Of one that needs clipping, only the outcode means anything. */
export function projectWithOutcodes(placement: usize, position: usize, count: i32, out: usize, rectangle: v128): void {
  const lower = lowerLimits(rectangle);
  const upper = upperLimits(rectangle);
  for (const end = out + count * VERTEX_BYTES; out < end; out += VERTEX_BYTES, position += POSITION_BYTES) {
    const x = coordinate(position, 0);
    const y = coordinate(position, 1);
    const z = coordinate(position, 2);
    const xy = transform(placement + XY, x, y, z);
    const zw = transform(placement + ZW, x, y, z);
    const scale = reciprocalW(zw);
    const code = outcode(xy, zw, clipPlaneDistance(placement, x, y, z), lower, upper);
    v128.store(out, i32x4.replace_lane(snap(f64x2.mul(xy, scale), f64x2.mul(zw, scale)), 3, code));
  }
}
