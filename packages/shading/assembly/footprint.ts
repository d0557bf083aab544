// Trilinear filtering for four points, in two steps: find their texels and weights, then sum them. A material's maps
// mostly lie alike, so one footprint serves them all.

import { FULL_LIGHT, SRGB_WHOLE } from '../src/layout';
import { Lanes } from './lanes';
import { at, sizeOf } from './memory';
import { Texture } from './texture';
import {
  add,
  all,
  atLeast,
  atMost,
  choose,
  first,
  mul,
  saturate,
  scalar,
  second,
  square,
  sub,
  toWhole,
} from './vector';

/** The weights are whole numbers with exactly this sum, so a patch of one colour gives exactly that colour. */
const TOTAL_WEIGHT: f32 = 16384;

/**
 * A level's texels are boxes, which bilinear filtering widens again, so a level this much finer is about a pixel wide. The
 * image itself has had no such filter, and is not used further.
 */
const SHARPENING: f32 = 0.7;

/** One row of texels for each point. */
@unmanaged
class Row {
  /** In bytes from the image's first texel. */
  lefts: v128;
  rights: v128;
  /** Two i16: for the left texel and the right. */
  weights: v128;

  @inline
  left(lane: i32): usize {
    return load<usize>(changetype<usize>(this) + lane * 4, offsetof<Row>('lefts'));
  }

  @inline
  right(lane: i32): usize {
    return load<usize>(changetype<usize>(this) + lane * 4, offsetof<Row>('rights'));
  }

  /** `pairs` has each channel of the left texel beside that of the right one, as i16. */
  @inline
  weigh(lane: i32, pairs: v128): v128 {
    return i32x4.dot_i16x8_s(pairs, v128.load32_splat(changetype<usize>(this) + lane * 4, offsetof<Row>('weights')));
  }

  @inline
  set(start: v128, left: v128, right: v128, weight: v128, fraction: v128): void {
    const share = toWhole(mul(weight, fraction));
    this.lefts = i32x4.add(start, left);
    this.rights = i32x4.add(start, right);
    this.weights = v128.or(i32x4.sub(toWhole(weight), share), i32x4.shl(share, 16));
  }

  @inline
  light(lane: i32, texels: usize, tables: usize): v128 {
    const left = texels + this.left(lane);
    const right = texels + this.right(lane);
    let pairs = v128.load32_zero(tables + load<u8>(left) * usize(2), SRGB_WHOLE);
    pairs = v128.load16_lane(tables + load<u8>(right) * usize(2), pairs, 1, SRGB_WHOLE);
    pairs = v128.load16_lane(tables + load<u8>(left, 1) * usize(2), pairs, 2, SRGB_WHOLE);
    pairs = v128.load16_lane(tables + load<u8>(right, 1) * usize(2), pairs, 3, SRGB_WHOLE);
    pairs = v128.load16_lane(tables + load<u8>(left, 2) * usize(2), pairs, 4, SRGB_WHOLE);
    return this.weigh(lane, v128.load16_lane(tables + load<u8>(right, 2) * usize(2), pairs, 5, SRGB_WHOLE));
  }
}

/** Four rows follow the fields: the upper and lower of the finer level, then those of the coarser. */
@unmanaged
export class Footprint {
  /** 2, or 4 if any point has two levels. */
  rows: i32;
  /** Of the texture that it was found for. */
  layout: i32;

  @inline
  static bytes(): i32 {
    return sizeOf<Footprint>() + 4 * sizeOf<Row>();
  }

  @inline
  private row(index: i32): Row {
    return at<Row>(changetype<usize>(this) + sizeOf<Footprint>(), index);
  }

  @inline
  find(texture: Texture, givenU: v128, givenV: v128, steps: Lanes, isSharpened: bool): void {
    const perU = texture.perU;
    const perV = texture.perV;
    const u = wrap(
      add(add(mul(givenU, first(perU)), mul(givenV, first(perV))), first(texture.offset)),
      first(texture.repeats),
      scalar(texture.mirrors),
    );
    const v = wrap(
      add(add(mul(givenU, second(perU)), mul(givenV, second(perV))), second(texture.offset)),
      second(texture.repeats),
      scalar(second(texture.mirrors)),
    );
    const detail = levelOfDetail(texture, steps, isSharpened);
    const level = f32x4.floor(detail);
    const coarse = f32x4.nearest(mul(sub(detail, level), all(TOTAL_WEIGHT)));
    const isNearest = texture.isPixelated ? f32x4.eq(detail, all(0)) : all(0);
    this.rows = v128.any_true(coarse) ? 4 : 2;
    this.layout = texture.layout;
    this.findLevel(0, texture, u, v, level, sub(all(TOTAL_WEIGHT), coarse), isNearest);
    if (this.rows == 4) this.findLevel(2, texture, u, v, f32x4.ceil(detail), coarse, isNearest);
  }

  private findLevel(upper: i32, texture: Texture, u: v128, v: v128, level: v128, weight: v128, isNearest: v128): void {
    const mipmap = texture.mipmap;
    const levels = toWhole(level);
    // A power of two, from its bits.
    const shrink = i32x4.shl(i32x4.sub(i32x4.splat(127), levels), 23);
    const width = atLeast(f32x4.floor(mul(first(mipmap.sizesFrom(0)), shrink)), all(1));
    const height = atLeast(f32x4.floor(mul(second(mipmap.sizesFrom(0)), shrink)), all(1));
    const x = sub(mul(u, width), all(0.5));
    const y = sub(mul(v, height), all(0.5));
    const column = f32x4.floor(x);
    const row = f32x4.floor(y);
    let across = sub(x, column);
    let down = sub(y, row);
    if (texture.isPixelated) {
      across = choose(isNearest, v128.and(f32x4.ge(across, all(0.5)), all(1)), across);
      down = choose(isNearest, v128.and(f32x4.ge(down, all(0.5)), all(1)), down);
    }

    const left = i32x4.shl(before(column, width, first(texture.repeats)), 2);
    const right = i32x4.shl(after(column, width, first(texture.repeats)), 2);
    const rowBytes = i32x4.shl(toWhole(width), 2);
    const start = v128.any_true(levels) ? mipmap.offsetsOf(levels) : levels;
    const lower = f32x4.nearest(mul(weight, down));
    this.row(upper).set(
      i32x4.add(start, i32x4.mul(before(row, height, second(texture.repeats)), rowBytes)),
      left,
      right,
      sub(weight, lower),
      across,
    );
    this.row(upper + 1).set(
      i32x4.add(start, i32x4.mul(after(row, height, second(texture.repeats)), rowBytes)),
      left,
      right,
      lower,
      across,
    );
  }

  @inline
  private bytesOfLevel(upper: i32, lane: i32, texels: usize): v128 {
    const top = this.row(upper);
    const bottom = this.row(upper + 1);
    const lefts = v128.load32_lane(texels + bottom.left(lane), v128.load32_zero(texels + top.left(lane)), 1);
    const rights = v128.load32_lane(texels + bottom.right(lane), v128.load32_zero(texels + top.right(lane)), 1);
    const pairs = i8x16.shuffle(lefts, rights, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    return i32x4.add(
      top.weigh(lane, i16x8.extend_low_i8x16_u(pairs)),
      bottom.weigh(lane, i16x8.extend_high_i8x16_u(pairs)),
    );
  }

  /** The bytes as they are, from 0 to 1. */
  @inline
  sumOfBytes(texels: usize, out: Lanes): Lanes {
    let a = all(0);
    let b = a;
    let c = a;
    let d = a;
    for (let upper = 0; upper < this.rows; upper += 2) {
      a = i32x4.add(a, this.bytesOfLevel(upper, 0, texels));
      b = i32x4.add(b, this.bytesOfLevel(upper, 1, texels));
      c = i32x4.add(c, this.bytesOfLevel(upper, 2, texels));
      d = i32x4.add(d, this.bytesOfLevel(upper, 3, texels));
    }
    const scale = all(1 / (255 * TOTAL_WEIGHT));
    out.transpose(scaled(a, scale), scaled(b, scale), scaled(c, scale), scaled(d, scale));
    return out;
  }

  /** Red, green and blue of an sRGB image, in linear light. */
  @inline
  sumOfLight(texels: usize, tables: usize, out: Lanes): Lanes {
    let a = all(0);
    let b = a;
    let c = a;
    let d = a;
    for (let index = 0; index < this.rows; index++) {
      const row = this.row(index);
      a = i32x4.add(a, row.light(0, texels, tables));
      b = i32x4.add(b, row.light(1, texels, tables));
      c = i32x4.add(c, row.light(2, texels, tables));
      d = i32x4.add(d, row.light(3, texels, tables));
    }
    const scale = all(1 / (f32(FULL_LIGHT) * TOTAL_WEIGHT));
    out.transpose(scaled(a, scale), scaled(b, scale), scaled(c, scale), scaled(d, scale));
    return out;
  }
}

function scaled(sums: v128, scale: v128): v128 {
  return mul(f32x4.convert_i32x4_s(sums), scale);
}

/** `repeats` is 1 or 0. */
function wrap(place: v128, repeats: v128, mirrors: f32): v128 {
  if (mirrors) return saturate(f32x4.abs(sub(place, mul(f32x4.nearest(mul(place, all(0.5))), all(2)))));
  return saturate(sub(place, mul(f32x4.floor(place), repeats)));
}

// A texel past the edge is the one at the other edge, or else the last.

function before(texel: v128, size: v128, repeats: v128): v128 {
  return toWhole(choose(f32x4.lt(texel, all(0)), mul(sub(size, all(1)), repeats), texel));
}

function after(texel: v128, size: v128, repeats: v128): v128 {
  const next = add(texel, all(1));
  return toWhole(choose(f32x4.ge(next, size), sub(texel, mul(texel, repeats)), next));
}

/** The logarithm of the texels in a pixel's longer side, within the levels that there are. */
function levelOfDetail(texture: Texture, steps: Lanes, isSharpened: bool): v128 {
  const size = texture.mipmap.sizesFrom(0);
  const perU = mul(texture.perU, size);
  const perV = mul(texture.perV, size);
  const across = add(
    square(add(mul(steps.x, first(perU)), mul(steps.y, first(perV)))),
    square(add(mul(steps.x, second(perU)), mul(steps.y, second(perV)))),
  );
  const down = add(
    square(add(mul(steps.z, first(perU)), mul(steps.w, first(perV)))),
    square(add(mul(steps.z, second(perU)), mul(steps.w, second(perV)))),
  );
  const longer = atLeast(atLeast(across, down), all(1));
  // A float's bits are nearly its logarithm, and a parabola takes out all but 0.008 of the difference.
  const rough = mul(f32x4.convert_i32x4_s(i32x4.sub(longer, all(1))), all(1.0 / f32(1 << 23)));
  const fraction = sub(rough, f32x4.floor(rough));
  let level = mul(add(rough, mul(mul(fraction, sub(all(1), fraction)), all(0.3466))), all(0.5));
  if (isSharpened) level = sub(level, mul(saturate(sub(level, all(1))), all(SHARPENING)));
  return atMost(level, all(f32(texture.mipmap.lastLevel)));
}
