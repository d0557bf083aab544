// Where each field of a `Material` lies in the KHR_materials extensions. Defaults are those of `MATERIAL_FACTORS`.

import type { MATERIAL_FACTORS, TEXTURE_SLOTS } from '@zb/geometry/internal';
import { clamp } from '../attributes';

export type FactorName = keyof typeof MATERIAL_FACTORS;
export type TextureSlot = (typeof TEXTURE_SLOTS)[number];

/** Brings a number into the range that its specification allows. */
type Range = (value: number) => number;
const ANY: Range = (value) => value;
const POSITIVE: Range = (value) => Math.max(value, 0);
/** An index of 0 stands for infinity. */
const INDEX: Range = (value) => (value === 0 ? 1000 : Math.max(value, 1));

/** A texture's key, or a factor's path and range. */
type Fields = Partial<Record<TextureSlot, string> & Record<FactorName, readonly [path: string, range: Range]>>;

export const MATERIAL_EXTENSIONS: Readonly<Record<string, Fields>> = {
  KHR_materials_ior: { ior: ['ior', INDEX] },
  KHR_materials_specular: {
    specular: ['specularFactor', clamp],
    specularMap: 'specularTexture',
    specularColor: ['specularColorFactor', POSITIVE],
    specularColorMap: 'specularColorTexture',
  },
  KHR_materials_clearcoat: {
    clearcoat: ['clearcoatFactor', clamp],
    clearcoatMap: 'clearcoatTexture',
    clearcoatRoughness: ['clearcoatRoughnessFactor', clamp],
    clearcoatRoughnessMap: 'clearcoatRoughnessTexture',
    clearcoatNormalMap: 'clearcoatNormalTexture',
    clearcoatNormalScale: ['clearcoatNormalTexture.scale', ANY],
  },
  KHR_materials_sheen: {
    sheenColor: ['sheenColorFactor', clamp],
    sheenColorMap: 'sheenColorTexture',
    sheenRoughness: ['sheenRoughnessFactor', clamp],
    sheenRoughnessMap: 'sheenRoughnessTexture',
  },
  KHR_materials_transmission: {
    transmission: ['transmissionFactor', clamp],
    transmissionMap: 'transmissionTexture',
  },
  KHR_materials_volume: {
    thickness: ['thicknessFactor', POSITIVE],
    thicknessMap: 'thicknessTexture',
    attenuationColor: ['attenuationColor', clamp],
    attenuationDistance: ['attenuationDistance', POSITIVE],
  },
  KHR_materials_iridescence: {
    iridescence: ['iridescenceFactor', clamp],
    iridescenceMap: 'iridescenceTexture',
    iridescenceIor: ['iridescenceIor', INDEX],
    iridescenceThicknessMinimum: ['iridescenceThicknessMinimum', POSITIVE],
    iridescenceThicknessMaximum: ['iridescenceThicknessMaximum', POSITIVE],
    iridescenceThicknessMap: 'iridescenceThicknessTexture',
  },
  KHR_materials_anisotropy: {
    anisotropy: ['anisotropyStrength', clamp],
    anisotropyRotation: ['anisotropyRotation', ANY],
    anisotropyMap: 'anisotropyTexture',
  },
};
