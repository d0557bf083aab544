// How the layers of a `multiproperties` group blend, by chapter 5 of the materials extension. All of it is linear.

import type { WrapMode } from '@zb/geometry';
import type { Vec3 } from '@zb/math';

export interface TextureResource {
  readonly path: string;
  /** With `none`, a layer is clear outside its image. */
  readonly tileStyles: readonly [u: WrapMode | 'none', v: WrapMode | 'none'];
  readonly pixelated: boolean;
}

export interface Layer {
  readonly color: Vec3;
  readonly alpha: number;
  /** In place of the colour and its alpha. */
  readonly texture?: TextureResource;
  /** Whether it is what the object is made of, and not a coat on that. */
  readonly isMaterial?: boolean;
  /** Otherwise it mixes with what is below, by its alpha. */
  readonly multiplies?: boolean;
}

/** `values` has RGBA for each layer, from the lowest. The result replaces the first: RGB, and how much of it is coat. */
export function blendLayers(layers: readonly Layer[], values: Float64Array): void {
  const first = layers[0].isMaterial ? 1 : 0;
  if (first === layers.length) return void (values[3] = 0);
  const coat = 4 * first;
  // The lowest layer is opaque, unless it is mixed onto a material.
  let alpha = first === 1 && !layers[1].multiplies ? values[coat + 3] : 1;
  for (let i = first + 1; i < layers.length; i++) {
    const { multiplies } = layers[i];
    const weight = values[4 * i + 3];
    for (let k = 0; k < 3; k++) {
      const [below, above] = [values[coat + k], values[4 * i + k]];
      values[coat + k] = multiplies ? above * below : above * weight + below * (1 - weight);
    }
    alpha = multiplies ? alpha * weight : weight + alpha * (1 - weight);
  }
  if (first === 1) for (let k = 0; k < 3; k++) values[k] = values[coat + k] * alpha + values[k] * (1 - alpha);
  values[3] = alpha;
}
