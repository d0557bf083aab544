// Which instances each pass leaves to the Z-buffer, to the A-buffer, or out.

import type { Instance, Material } from '@zb/geometry';
import { fillInSteps, findInPieces, type Steps } from '@zb/geometry/internal';
import { MIN_BLURRING_ROUGHNESS } from '@zb/shading/internal';

/** Its alpha is below 1 somewhere. */
export const HAS_ALPHA = 1;
/** Light passes through it somewhere, though it is a surface in the maps. */
export const TRANSMITS = 2;
/** It bends or blurs what is behind it. */
export const REFRACTS = 4;
/** No part of it blocks enough light to cast a shadow. */
export const CASTS_NONE = 8;
/** Too little of it blocks light for the sky maps, which know no holes. */
export const MOSTLY_CLEAR = 16;

/** The least alpha at which a surface counts in the depth and id maps, and at which it casts a shadow. */
export const SOLID_IN_MAPS = 0.5;
export const SOLID_IN_SHADOWS = 0.9;

const MAX_SAMPLED = 4096;

/** The flags above, for each instance. */
export function* opacityFlags(instances: readonly Instance[]): Steps<Uint8Array> {
  // Exporters often mark as blended what has no alpha at all, and that is better left to the Z-buffer.
  const means = new Map<ArrayLike<number> | undefined, number>();
  for (const { mesh, material } of instances) {
    if ((material?.alphaMode ?? 'opaque') === 'opaque') continue;
    const texels = texelsOf(material);
    if (mesh.alphas && !means.has(mesh.alphas)) means.set(mesh.alphas, yield* meanAlpha(mesh.alphas, 1, 1));
    if (texels && !means.has(texels)) means.set(texels, yield* meanAlpha(texels, 4, 255));
  }
  return yield* fillInSteps(new Uint8Array(instances.length), (i) => {
    const { mesh, material } = instances[i];
    if (!material) return 0;
    const { alphaMode = 'opaque', alpha = 1, alphaCutoff = 0.5 } = material;
    if (alphaMode === 'opaque') return transmissionFlags(material);
    const mean = (means.get(mesh.alphas) ?? 1) * (means.get(texelsOf(material)) ?? 1);
    const most = alphaMode === 'mask' ? Number(alpha >= alphaCutoff) : alpha;
    const flags =
      (most * mean < 1 ? HAS_ALPHA : 0) |
      (most < SOLID_IN_SHADOWS ? CASTS_NONE : 0) |
      (most * mean < SOLID_IN_SHADOWS ? MOSTLY_CLEAR : 0);
    return flags | transmissionFlags(material);
  });
}

function texelsOf(material: Material | undefined): ArrayLike<number> | undefined {
  return material?.colorMap ? material.colorMap.image.data : undefined;
}

/** An estimate, but exactly 1 only if every value is opaque. */
function* meanAlpha(values: ArrayLike<number>, step: number, opaque: number): Steps<number> {
  const first = yield* findInPieces(values.length / step, (start, end) => {
    for (let i = start; i < end; i++) if (!(values[step * i + step - 1] >= opaque)) return i;
    return -1;
  });
  yield;
  if (first < 0) return 1;
  const count = Math.min(values.length / step, MAX_SAMPLED);
  let sum = 0;
  for (let i = 0; i < count; i++)
    sum += values[step * Math.floor(((i * 0.6180339887) % 1) * (values.length / step)) + step - 1];
  return Math.min(sum / count / opaque, 0.999);
}

function transmissionFlags(material: Material): number {
  const {
    transmission = 0,
    transmissionMap,
    metallic = 0,
    metallicRoughnessMap,
    thickness = 0,
    roughness = 0.6,
    unlit,
  } = material;
  if (!(transmission > 0) || unlit || (metallic >= 1 && !metallicRoughnessMap)) return 0;
  // A map mostly marks the panes of something that is otherwise solid.
  const isClear = !transmissionMap && transmission * (1 - metallic) > 0.5;
  return (
    TRANSMITS |
    (thickness > 0 || roughness > MIN_BLURRING_ROUGHNESS ? REFRACTS : 0) |
    (isClear ? CASTS_NONE | MOSTLY_CLEAR : 0)
  );
}
