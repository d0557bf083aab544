import type { Material, Texture } from '@zb/geometry';
import type { Vec3 } from '@zb/math';

export const SHADING_MODES = ['smooth', 'flat', 'clay', 'unlit'] as const;
export type ShadingMode = (typeof SHADING_MODES)[number];

/** Of a part that has no colour: it stands out against white pages and dark ones. */
export const PLAIN_COLOR: Vec3 = [0.55, 0.59, 0.65];
const CLAY_COLOR: Vec3 = [0.66, 0.6, 0.54];

/** Warm, to stand out from the parts, and unlike each other, to tell neighbouring parts apart. */
export const CAP_COLORS: readonly Vec3[] = [
  [0.72, 0.07, 0.05],
  [0.9, 0.42, 0.04],
  [0.5, 0.04, 0.22],
  [0.88, 0.68, 0.12],
  [0.86, 0.27, 0.24],
];

/** A texture that counts as white. */
export interface AlphaTexture extends Texture {
  readonly isAlphaOnly?: boolean;
}

/** What a mode keeps of a material. All keep what decides its alpha, so that every mode shows the same surfaces. */
export function inMode(material: Material, mode: ShadingMode): Material {
  if (mode === 'smooth' && !material.unlit) return material;
  if (mode === 'flat' && !material.unlit) return { ...material, normalMap: undefined, clearcoatNormalMap: undefined };
  const { color, colorMap, alpha, alphaMode = 'opaque', alphaCutoff } = material;
  if (mode !== 'clay') return { color, colorMap, alpha, alphaMode, alphaCutoff, unlit: true };
  const holes: AlphaTexture | undefined =
    alphaMode === 'opaque' ? undefined : colorMap && { ...colorMap, isAlphaOnly: true };
  return { color: CLAY_COLOR, roughness: 0.8, colorMap: holes, alpha, alphaMode, alphaCutoff };
}
