// How an image lies on a mesh. Its vectors hold (u, v, u, v).

import { Mipmap } from './mipmap';
import { add, mul } from './vector';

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
}
