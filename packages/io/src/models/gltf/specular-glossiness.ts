// Khronos's conversion from specular-glossiness to metallic-roughness, which keeps the perceived brightness.

import type { Material, Texture } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { linearToSrgb, srgbToLinear, type Vec3 } from '@zb/math';
import { clamp } from '../attributes';
import { copyOf, forEachOverlaid, whiteLike } from '../textures/texels';

/** What a surface that is not metal reflects head on. */
const DIELECTRIC = 0.04;
/** Enough linear steps to tell every sRGB byte apart. */
const LINEAR_STEPS = 4095;

const WHITE_MAP: Texture = { image: { width: 1, height: 1, data: Uint8Array.of(255, 255, 255, 255) } };

export interface SpecularGlossiness {
  readonly diffuse: Vec3;
  readonly specular: Vec3;
  readonly glossiness: number;
  readonly diffuseMap?: Texture;
  /** Specular colour, with glossiness in alpha. */
  readonly specularMap?: Texture;
}

export function* toMetallicRoughness(input: SpecularGlossiness): Steps<Material> {
  const { diffuse, specular, glossiness, diffuseMap, specularMap } = input;
  if (specularMap || diffuseMap) return yield* convertMaps(input, specularMap ?? WHITE_MAP);
  const color = Float64Array.from(diffuse);
  const metallic = solve(color, Float64Array.from(specular));
  return { color: [color[0], color[1], color[2]], metallic, roughness: 1 - glossiness };
}

function* convertMaps(
  { diffuse, specular, glossiness, diffuseMap }: SpecularGlossiness,
  specularMap: Texture,
): Steps<Material> {
  const colorMap = yield* diffuseMap ? copyOf(diffuseMap) : whiteLike(specularMap);
  const metallicRoughnessMap = yield* whiteLike(colorMap);
  const [colors, packed, speculars] = [colorMap, metallicRoughnessMap, specularMap].map(({ image }) => image.data);
  const toLinear = Float64Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));
  const toSrgb = Uint8ClampedArray.from(
    { length: LINEAR_STEPS + 1 },
    (_, step) => 255 * linearToSrgb(step / LINEAR_STEPS),
  );

  const [color, reflected] = [new Float64Array(3), new Float64Array(3)];
  yield* forEachOverlaid(colorMap, specularMap, (to, from) => {
    for (let i = 0; i < 3; i++) {
      color[i] = diffuse[i] * toLinear[colors[to + i]];
      reflected[i] = specular[i] * toLinear[speculars[from + i]];
    }
    packed[to + 1] = 255 - glossiness * speculars[from + 3];
    packed[to + 2] = 255 * solve(color, reflected);
    for (let i = 0; i < 3; i++) colors[to + i] = toSrgb[Math.round(LINEAR_STEPS * color[i])];
  });
  return { color: [1, 1, 1], colorMap, metallic: 1, roughness: 1, metallicRoughnessMap };
}

/** Gives how metallic the surface is, and turns its diffuse `color` into its base colour. */
function solve(color: Float64Array, specular: Float64Array): number {
  const diffuseShare = (1 - Math.max(specular[0], specular[1], specular[2])) / (1 - DIELECTRIC);
  const b = brightness(color) * diffuseShare + brightness(specular) - 2 * DIELECTRIC;
  const c = DIELECTRIC - brightness(specular);
  const metallic = c >= 0 ? 0 : Math.min((Math.sqrt(b * b - 4 * DIELECTRIC * c) - b) / (2 * DIELECTRIC), 1);
  for (let i = 0; i < 3; i++) {
    // From the diffuse colour to the specular one, as the square of `metallic`.
    const value = color[i] * diffuseShare * (1 + metallic) + (specular[i] - DIELECTRIC * (1 - metallic)) * metallic;
    color[i] = clamp(value);
  }
  return metallic;
}

function brightness(color: Float64Array): number {
  return Math.sqrt(0.299 * color[0] ** 2 + 0.587 * color[1] ** 2 + 0.114 * color[2] ** 2);
}
