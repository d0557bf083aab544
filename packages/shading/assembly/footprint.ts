// Trilinear filtering, in two steps: find the eight texels and their weights, then sum them. A material's maps mostly
// lie alike, so one footprint serves them all.

import { FULL_LIGHT, SRGB_WHOLE } from '../src/layout';
import { Texture } from './texture';
import { add, all, mul, scalar, sub, toWhole } from './vector';

/** The weights are whole numbers with exactly this sum, so a patch of one colour gives exactly that colour. */
const TOTAL_WEIGHT: f32 = 16384;

/** A lane for each of four rows: the upper and lower of the finer level, then those of the coarser. */
@unmanaged
export class Footprint {
  /** In bytes from the image's first texel. */
  lefts: v128;
  rights: v128;
  /** Two i16: for the left texel and the right. */
  weights: v128;
  hasTwoLevels: bool;
  /** Of the texture that it was found for. */
  layout: i32;

  /** `uv` is (u, v, u, v), and `steps` its changes with a pixel across and a pixel down. */
  @inline
  find(texture: Texture, uv: v128, steps: v128): void {
    const mipmap = texture.mipmap;
    const detail = texture.levelOfDetail(steps);
    const level = i32(scalar(detail));
    const sizes = mipmap.sizesFrom(level);
    const place = sub(mul(texture.wrap(add(texture.directions(uv), texture.offset)), sizes), all(0.5));
    const before = f32x4.floor(place);
    let fractions = sub(place, before);
    if (texture.isPixelated && scalar(detail) == 0) fractions = v128.and(f32x4.ge(fractions, all(0.5)), all(1));

    // A texel past the edge is the one at the other edge, or else the last.
    const last = sub(sizes, all(1));
    const after = add(before, all(1));
    const lesser = v128.bitselect(mul(last, texture.repeats), before, f32x4.lt(before, all(0)));
    const greater = v128.bitselect(sub(last, mul(last, texture.repeats)), after, f32x4.gt(after, last));
    const from = i32x4.mul(toWhole(lesser), mipmap.stridesFrom(level));
    const to = i32x4.mul(toWhole(greater), mipmap.stridesFrom(level));
    const starts = mipmap.texelsFrom(level);
    const rows = i32x4.add(
      v128.shuffle<i32>(from, to, 1, 5, 3, 7),
      i32x4.sub(v128.shuffle<i32>(starts, starts, 0, 0, 2, 2), i32x4.splat(i32(mipmap.texels(0)))),
    );
    this.lefts = i32x4.add(rows, v128.shuffle<i32>(from, from, 0, 0, 2, 2));
    this.rights = i32x4.add(rows, v128.shuffle<i32>(to, to, 0, 0, 2, 2));

    const coarse = f32x4.nearest(mul(sub(detail, f32x4.floor(detail)), all(TOTAL_WEIGHT)));
    const levels = v128.shuffle<i64>(sub(all(TOTAL_WEIGHT), coarse), coarse, 0, 2);
    const lower = f32x4.nearest(mul(levels, v128.shuffle<f32>(fractions, fractions, 1, 1, 3, 3)));
    const inRows = v128.shuffle<f32>(sub(levels, lower), lower, 0, 5, 2, 7);
    const right = toWhole(mul(inRows, v128.shuffle<f32>(fractions, fractions, 0, 0, 2, 2)));
    this.weights = v128.or(i32x4.sub(toWhole(inRows), right), i32x4.shl(right, 16));
    this.hasTwoLevels = scalar(coarse) != 0;
    this.layout = texture.layout;
  }

  @inline
  private left(row: i32): usize {
    return load<usize>(changetype<usize>(this) + row * 4, offsetof<Footprint>('lefts'));
  }

  @inline
  private right(row: i32): usize {
    return load<usize>(changetype<usize>(this) + row * 4, offsetof<Footprint>('rights'));
  }

  /** `pairs` has each channel of the left texel beside that of the right one, as i16. */
  @inline
  private weigh(row: i32, pairs: v128): v128 {
    const weights = v128.load32_splat(changetype<usize>(this) + row * 4, offsetof<Footprint>('weights'));
    return i32x4.dot_i16x8_s(pairs, weights);
  }

  @inline
  private sumOfLevel(upper: i32, texels: usize): v128 {
    const lefts = v128.load32_lane(texels + this.left(upper + 1), v128.load32_zero(texels + this.left(upper)), 1);
    const rights = v128.load32_lane(texels + this.right(upper + 1), v128.load32_zero(texels + this.right(upper)), 1);
    const pairs = i8x16.shuffle(lefts, rights, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    return i32x4.add(
      this.weigh(upper, i16x8.extend_low_i8x16_u(pairs)),
      this.weigh(upper + 1, i16x8.extend_high_i8x16_u(pairs)),
    );
  }

  /** The bytes as they are, from 0 to 1. */
  @inline
  sumOfBytes(texels: usize): v128 {
    let sum = this.sumOfLevel(0, texels);
    if (this.hasTwoLevels) sum = i32x4.add(sum, this.sumOfLevel(2, texels));
    return mul(f32x4.convert_i32x4_s(sum), all(1 / (255 * TOTAL_WEIGHT)));
  }

  @inline
  private lightOfRow(row: i32, texels: usize, tables: usize): v128 {
    const left = texels + this.left(row);
    const right = texels + this.right(row);
    let pairs = v128.load32_zero(tables + load<u8>(left) * usize(2), SRGB_WHOLE);
    pairs = v128.load16_lane(tables + load<u8>(right) * usize(2), pairs, 1, SRGB_WHOLE);
    pairs = v128.load16_lane(tables + load<u8>(left, 1) * usize(2), pairs, 2, SRGB_WHOLE);
    pairs = v128.load16_lane(tables + load<u8>(right, 1) * usize(2), pairs, 3, SRGB_WHOLE);
    pairs = v128.load16_lane(tables + load<u8>(left, 2) * usize(2), pairs, 4, SRGB_WHOLE);
    return this.weigh(row, v128.load16_lane(tables + load<u8>(right, 2) * usize(2), pairs, 5, SRGB_WHOLE));
  }

  /** Red, green and blue of an sRGB image, in linear light. */
  @inline
  sumOfLight(texels: usize, tables: usize): v128 {
    let sum = i32x4.add(this.lightOfRow(0, texels, tables), this.lightOfRow(1, texels, tables));
    if (this.hasTwoLevels) {
      sum = i32x4.add(sum, i32x4.add(this.lightOfRow(2, texels, tables), this.lightOfRow(3, texels, tables)));
    }
    return mul(f32x4.convert_i32x4_s(sum), all(1 / (f32(FULL_LIGHT) * TOTAL_WEIGHT)));
  }
}
