import type { Vec3 } from '@zb/math';
import type { PixelMap } from '../pixel-map';

/** Four bytes a pixel, with straight alpha. Row 0 is the top. */
export type TextureImage = PixelMap<Uint8Array | Uint8ClampedArray>;

export const WRAP_MODES = ['repeat', 'clamp', 'mirror'] as const;
export type WrapMode = (typeof WRAP_MODES)[number];

/** An image laid on a mesh. (0, 0) is its top-left corner and (1, 1) its bottom-right, as in glTF. */
export interface Texture {
  /** Textures may share one. */
  readonly image: TextureImage;
  /** Which of the mesh's `uvs` to use. A mesh without them is drawn without this texture. Default: 0. */
  readonly uvSet?: number;
  /** (u, v) becomes (a u + c v + e, b u + d v + f). */
  readonly transform?: readonly [a: number, b: number, c: number, d: number, e: number, f: number];
  /** Default: `repeat`. */
  readonly wrapU?: WrapMode;
  readonly wrapV?: WrapMode;
  /** Shows enlarged texels as squares, rather than blending them. A shrunken texture is always mip-mapped. */
  readonly pixelated?: boolean;
}

export const ALPHA_MODES = ['opaque', 'mask', 'blend'] as const;

/** `opaque` ignores alpha. `mask` cuts holes where it is below the cutoff. `blend` lets what is behind show through. */
export type AlphaMode = (typeof ALPHA_MODES)[number];

/** glTF's metallic-roughness model. Colours are linear, and each map multiplies its factors. */
export interface Material {
  /** Red, green and blue, from 0 to 1. Vertex colours multiply it. Default: white under a map or vertex colours, otherwise grey. */
  readonly color?: Vec3;
  /** Default: 1. */
  readonly alpha?: number;
  /** sRGB, with alpha. */
  readonly colorMap?: Texture;
  /** Default: `opaque`. */
  readonly alphaMode?: AlphaMode;
  /** Default: 0.5. */
  readonly alphaCutoff?: number;
  /** Default: 0. */
  readonly metallic?: number;
  /** Default: 0.6. */
  readonly roughness?: number;
  /** Roughness in green, and metallic in blue. */
  readonly metallicRoughnessMap?: Texture;
  /** In tangent space: red to the right of the image, green towards its top. */
  readonly normalMap?: Texture;
  /** Default: 1. */
  readonly normalScale?: number;
  /** In red. */
  readonly occlusionMap?: Texture;
  /** Default: 1. */
  readonly occlusionStrength?: number;
  /** It may be above 1. Default: black. */
  readonly emissive?: Vec3;
  /** sRGB. */
  readonly emissiveMap?: Texture;
  /** The index of refraction. Default: 1.5. */
  readonly ior?: number;
  /** Scales a dielectric's reflection. Default: 1. */
  readonly specular?: number;
  /** In alpha. */
  readonly specularMap?: Texture;
  /** Tints a dielectric's F0. Default: white. */
  readonly specularColor?: Vec3;
  /** sRGB. */
  readonly specularColorMap?: Texture;
  /** Default: 0. */
  readonly clearcoat?: number;
  /** In red. */
  readonly clearcoatMap?: Texture;
  /** Default: 0. */
  readonly clearcoatRoughness?: number;
  /** In green. */
  readonly clearcoatRoughnessMap?: Texture;
  readonly clearcoatNormalMap?: Texture;
  /** Default: 1. */
  readonly clearcoatNormalScale?: number;
  /** Default: black, which is no sheen. */
  readonly sheenColor?: Vec3;
  /** sRGB. */
  readonly sheenColorMap?: Texture;
  /** Default: 0. */
  readonly sheenRoughness?: number;
  /** In alpha. */
  readonly sheenRoughnessMap?: Texture;
  /** The share of a dielectric's diffuse light that passes through it instead. Default: 0. */
  readonly transmission?: number;
  /** In red. */
  readonly transmissionMap?: Texture;
  /** Of the volume under the surface, in the mesh's units. Default: 0, which is a thin wall. */
  readonly thickness?: number;
  /** In green. */
  readonly thicknessMap?: Texture;
  /** What white light has become after `attenuationDistance` in the volume. Default: white. */
  readonly attenuationColor?: Vec3;
  /** In world units. Default: 0, which is no attenuation. */
  readonly attenuationDistance?: number;
  /** Default: 0. */
  readonly iridescence?: number;
  /** In red. */
  readonly iridescenceMap?: Texture;
  /** Default: 1.3. */
  readonly iridescenceIor?: number;
  /** Of the film, in nanometres. Without a map the maximum is used. Default: 100 and 400. */
  readonly iridescenceThicknessMinimum?: number;
  readonly iridescenceThicknessMaximum?: number;
  /** In green, from the minimum to the maximum. */
  readonly iridescenceThicknessMap?: Texture;
  /** Default: 0. */
  readonly anisotropy?: number;
  /** From the tangent towards the bitangent, in radians. Default: 0. */
  readonly anisotropyRotation?: number;
  /** The direction in red and green, and the strength in blue. */
  readonly anisotropyMap?: Texture;
  /** Shows exactly its colour, whatever the light. */
  readonly unlit?: boolean;
  /** When false, `cull: 'auto'` leaves out back faces. Default: true. */
  readonly doubleSided?: boolean;
}

type FieldsOf<Value> = {
  [Key in keyof Material]-?: Required<Material>[Key] extends Value ? Key : never;
}[keyof Material];

/** The defaults of a material's numbers. The checks and the kernel's layout are made from this and `TEXTURE_SLOTS`. */
export const MATERIAL_FACTORS: Pick<Required<Material>, FieldsOf<number | Vec3>> = {
  color: [1, 1, 1],
  alpha: 1,
  alphaCutoff: 0.5,
  metallic: 0,
  roughness: 0.6,
  normalScale: 1,
  occlusionStrength: 1,
  emissive: [0, 0, 0],
  ior: 1.5,
  specular: 1,
  specularColor: [1, 1, 1],
  clearcoat: 0,
  clearcoatRoughness: 0,
  clearcoatNormalScale: 1,
  sheenColor: [0, 0, 0],
  sheenRoughness: 0,
  transmission: 0,
  thickness: 0,
  attenuationColor: [1, 1, 1],
  attenuationDistance: 0,
  iridescence: 0,
  iridescenceIor: 1.3,
  iridescenceThicknessMinimum: 100,
  iridescenceThicknessMaximum: 400,
  anisotropy: 0,
  anisotropyRotation: 0,
};

export const TEXTURE_SLOTS = [
  'colorMap',
  'metallicRoughnessMap',
  'normalMap',
  'occlusionMap',
  'emissiveMap',
  'specularMap',
  'specularColorMap',
  'clearcoatMap',
  'clearcoatRoughnessMap',
  'clearcoatNormalMap',
  'sheenColorMap',
  'sheenRoughnessMap',
  'transmissionMap',
  'thicknessMap',
  'iridescenceMap',
  'iridescenceThicknessMap',
  'anisotropyMap',
] as const satisfies FieldsOf<Texture>[];
