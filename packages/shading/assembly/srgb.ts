// Conversions between RGBA bytes and vectors. `tables` is the address of what `srgbTables` in src/srgb.ts makes.

import { SRGB_ENCODED, SRGB_STEPS } from '../src/layout';
import { gather } from './memory';
import { add, all, choose, exp2, logarithm, mul, saturate, sub, toWhole, withFourth } from './vector';

export function fromBytes(address: usize): v128 {
  const words = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(address)));
  return mul(f32x4.convert_i32x4_s(words), all(1.0 / 255));
}

export function fromSrgb(address: usize, tables: usize): v128 {
  let color = v128.load32_zero(tables + load<u8>(address) * usize(4));
  color = v128.load32_lane(tables + load<u8>(address, 1) * usize(4), color, 1);
  color = v128.load32_lane(tables + load<u8>(address, 2) * usize(4), color, 2);
  return v128.load32_lane(tables + load<u8>(address, 3) * usize(4), color, 3, 256 * 4);
}

export function toBytes(color: v128): u32 {
  const words = toWhole(mul(color, all(255)));
  const halves = i16x8.narrow_i32x4_u(words, words);
  return i32x4.extract_lane(i8x16.narrow_i16x8_u(halves, halves), 0);
}

export function toSrgb(color: v128, tables: usize): u32 {
  const steps = toWhole(mul(saturate(color), f32x4(f32(SRGB_STEPS), f32(SRGB_STEPS), f32(SRGB_STEPS), 255)));
  return (
    u32(load<u8>(tables + i32x4.extract_lane(steps, 0), SRGB_ENCODED)) |
    (u32(load<u8>(tables + i32x4.extract_lane(steps, 1), SRGB_ENCODED)) << 8) |
    (u32(load<u8>(tables + i32x4.extract_lane(steps, 2), SRGB_ENCODED)) << 16) |
    (i32x4.extract_lane(steps, 3) << 24)
  );
}

/** To numbers from 0 to 1. Alpha stays as it is. */
export function encodeSrgb(color: v128): v128 {
  const curved = sub(mul(exp2(mul(logarithm(color), all(1 / 2.4))), all(1.055)), all(0.055));
  return withFourth(choose(f32x4.le(color, all(0.0031308)), mul(color, all(12.92)), curved), color);
}

/** For four numbers of any channel. */
export function decodeSrgb(encoded: v128): v128 {
  const curved = exp2(mul(logarithm(mul(add(encoded, all(0.055)), all(1 / 1.055))), all(2.4)));
  return choose(f32x4.le(encoded, all(0.04045)), mul(encoded, all(1 / 12.92)), curved);
}

/** Four numbers, each to a byte at the low end of its lane. */
export function encodeFour(light: v128, tables: usize): v128 {
  const steps = toWhole(mul(saturate(light), all(f32(SRGB_STEPS))));
  return v128.and(gather(tables + SRGB_ENCODED, steps), i32x4.splat(255));
}
