// How an image lies on a mesh. Two mip-map levels are addressed at once, so a place is (u, v, u, v).

import { Mipmap } from './mipmap';
import { add, all, atLeast, atMost, first, fourth, mul, saturate, second, sub, third } from './vector';

/**
 * A level's texels are boxes, which bilinear filtering widens again, so a level this much finer is about a pixel wide. The
 * image itself has had no such filter, and is not used further.
 */
const SHARPENING: f32 = 0.7;

/** @shared */
@unmanaged
export class Texture {
  /** The texture's transform. */
  perU: v128;
  perV: v128;
  offset: v128;
  /** 1 in the lanes of a direction that wraps in that way. */
  repeats: v128;
  mirrors: v128;
  mipmap: Mipmap;
  uvSet: i32;
  isPixelated: bool;
  /** The same for those of a material's textures that differ in nothing but their texels. */
  layout: i32;

  /** Transforms two (u, v) as directions. */
  @inline
  directions(pairs: v128): v128 {
    const us = v128.shuffle<f32>(pairs, pairs, 0, 0, 2, 2);
    return add(mul(us, this.perU), mul(v128.shuffle<f32>(pairs, pairs, 1, 1, 3, 3), this.perV));
  }

  /** The logarithm of the texels in a pixel's longer side, within the levels that there are. `steps` is (u, v) across, and down. */
  @inline
  levelOfDetail(steps: v128): v128 {
    const size = this.mipmap.sizesFrom(0);
    const texels = mul(this.directions(steps), v128.shuffle<i64>(size, size, 0, 0));
    const squares = mul(texels, texels);
    const longer = atLeast(atLeast(add(first(squares), second(squares)), add(third(squares), fourth(squares))), all(1));
    // A float's bits are nearly its logarithm, and a parabola takes out all but 0.008 of the difference.
    const rough = mul(f32x4.convert_i32x4_s(i32x4.sub(longer, all(1))), all(1.0 / f32(1 << 23)));
    const fraction = sub(rough, f32x4.floor(rough));
    const logarithm = add(rough, mul(mul(fraction, sub(all(1), fraction)), all(0.3466)));
    const level = mul(logarithm, all(0.5));
    const sharper = sub(level, mul(saturate(sub(level, all(1))), all(SHARPENING)));
    return atMost(sharper, all(f32(this.mipmap.lastLevel)));
  }

  @inline
  wrap(place: v128): v128 {
    if (v128.any_true(this.mirrors)) {
      const nearestEven = mul(f32x4.nearest(mul(place, all(0.5))), all(2));
      place = v128.bitselect(f32x4.abs(sub(place, nearestEven)), place, f32x4.gt(this.mirrors, all(0)));
    }
    return saturate(sub(place, mul(f32x4.floor(place), this.repeats)));
  }
}
