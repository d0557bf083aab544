// Williams, "Pyramidal parametrics", 1983. Colours are filtered in linear light.

import { firsts, gather, seconds } from './memory';
import { fromBytes, fromSrgb, toBytes, toSrgb } from './srgb';
import { add, all, mul } from './vector';

const MAX_LEVELS = 32;

/** Between bytes this close, sRGB bends by under a fifth of a byte. */
const NEARLY_LINEAR: i8 = 4;

// Tables that follow the fields, with an entry for each level.
/** Width and height, as f32. */
const SIZES = 16;
const TEXELS = SIZES + 8 * MAX_LEVELS;
export const MIPMAP_BYTES = TEXELS + 8 * MAX_LEVELS;

/** An image at its own size, then at half of it, and so on down to one texel. @shared */
@unmanaged
export class Mipmap {
  lastLevel: i32;
  /** The sRGB tables, or 0 if the bytes are linear. */
  srgb: usize;

  @inline
  private entry(level: i32): usize {
    return changetype<usize>(this) + level * 8;
  }

  setLevel(level: i32, width: i32, height: i32, texels: usize): void {
    this.lastLevel = level;
    v128.store64_lane(this.entry(level), f32x4(f32(width), f32(height), 0, 0), 0, SIZES);
    store<usize>(this.entry(level), texels, TEXELS);
  }

  @inline
  sizesFrom(level: i32): v128 {
    return v128.load(this.entry(level), SIZES);
  }

  /** For four levels: the bytes from the image's first texel to theirs. */
  @inline
  offsetsOf(levels: v128): v128 {
    return i32x4.sub(gather(this.entry(0) + TEXELS, i32x4.shl(levels, 3)), i32x4.splat(i32(this.texels(0))));
  }

  @inline
  texels(level: i32): usize {
    return load<usize>(this.entry(level), TEXELS);
  }

  /** Makes a row of a level from the level before. */
  buildRow(level: i32, y: i32): void {
    const sizes = i32x4.trunc_sat_f32x4_s(this.sizesFrom(level - 1));
    const isEven = !((i32x4.extract_lane(sizes, 0) | i32x4.extract_lane(sizes, 1)) & 1);
    if (isEven) this.halveRow(level, y, i32x4.extract_lane(sizes, 2));
    else this.resampleRow(level, y, sizes);
  }

  /** The mean of the whole image. */
  mean(): v128 {
    return this.decode(this.texels(this.lastLevel));
  }

  private halveRow(level: i32, y: i32, width: i32): void {
    const srgb = this.srgb;
    let upper = this.texels(level - 1) + usize(y) * width * 16;
    let to = this.texels(level) + usize(y) * width * 4;
    for (let left = width; left > 0; left -= 4, to += 16, upper += 32) {
      const lower = upper + width * 8;
      const topLeft = firsts(v128.load(upper), v128.load(upper, 16));
      const topRight = seconds(v128.load(upper), v128.load(upper, 16));
      const bottomLeft = firsts(v128.load(lower), v128.load(lower, 16));
      const bottomRight = seconds(v128.load(lower), v128.load(lower, 16));
      let exact = (1 << min(left, 4)) - 1;
      if (left >= 4) {
        const low = i16x8.add(sumOfLow(topLeft, topRight), sumOfLow(bottomLeft, bottomRight));
        const high = i16x8.add(sumOfHigh(topLeft, topRight), sumOfHigh(bottomLeft, bottomRight));
        v128.store(to, i8x16.narrow_i16x8_u(quarter(low), quarter(high)));
        if (!srgb) continue;
        const most = i8x16.max_u(i8x16.max_u(topLeft, topRight), i8x16.max_u(bottomLeft, bottomRight));
        const least = i8x16.min_u(i8x16.min_u(topLeft, topRight), i8x16.min_u(bottomLeft, bottomRight));
        exact = i32x4.bitmask(i32x4.ne(i8x16.sub_sat_u(i8x16.sub(most, least), i8x16.splat(NEARLY_LINEAR)), all(0)));
      }
      for (; exact; exact &= exact - 1) {
        const from = upper + ctz(exact) * 8;
        const sum = add(
          add(this.decode(from), this.decode(from + 4)),
          add(this.decode(from + width * 8), this.decode(from + width * 8 + 4)),
        );
        store<u32>(to + ctz(exact) * 4, this.encode(mul(sum, all(0.25))));
      }
    }
  }

  @inline
  private decode(texel: usize): v128 {
    return this.srgb ? fromSrgb(texel, this.srgb) : fromBytes(texel);
  }

  @inline
  private encode(color: v128): u32 {
    return this.srgb ? toSrgb(color, this.srgb) : toBytes(color);
  }

  /** With an odd side, a texel covers up to three of the level before, and the outer ones in part. */
  private resampleRow(level: i32, y: i32, sizes: v128): void {
    const fromWidth = i32x4.extract_lane(sizes, 0);
    const fromHeight = i32x4.extract_lane(sizes, 1);
    const width = i32x4.extract_lane(sizes, 2);
    const across = f64(fromWidth) / width;
    const down = f64(fromHeight) / i32x4.extract_lane(sizes, 3);
    for (let x = 0; x < width; x++) {
      let sum = all(0);
      for (let row = 2 * y; row < min(2 * y + 3, fromHeight); row++) {
        for (let column = 2 * x; column < min(2 * x + 3, fromWidth); column++) {
          const texel = this.texels(level - 1) + (usize(row) * fromWidth + column) * 4;
          const weight = f32(overlap(row, y, down) * overlap(column, x, across));
          sum = add(sum, mul(this.decode(texel), all(weight)));
        }
      }
      store<u32>(this.texels(level) + (usize(y) * width + x) * 4, this.encode(sum));
    }
  }
}

/** The share of a coarse texel, which spans `span` fine ones, that one of those fills. */
function overlap(fine: i32, coarse: i32, span: f64): f64 {
  return max(min<f64>(fine + 1, (coarse + 1) * span) - max<f64>(fine, coarse * span), 0) / span;
}

function sumOfLow(a: v128, b: v128): v128 {
  return i16x8.add(i16x8.extend_low_i8x16_u(a), i16x8.extend_low_i8x16_u(b));
}

function sumOfHigh(a: v128, b: v128): v128 {
  return i16x8.add(i16x8.extend_high_i8x16_u(a), i16x8.extend_high_i8x16_u(b));
}

function quarter(sums: v128): v128 {
  return i16x8.shr_u(i16x8.add(sums, i16x8.splat(2)), 2);
}
