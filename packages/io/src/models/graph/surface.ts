// Materials whose maps each hold one thing, as FBX, COLLADA and USD have them, packed into glTF's.

import type { Material, Texture } from '@zb/geometry';
import { eachInSteps, inPieces, runSteps, type Steps } from '@zb/geometry/internal';
import { srgbToLinear, type Vec3 } from '@zb/math';
import { quotePath } from '../../quote';
import { clamp } from '../attributes';
import {
  alphaModeOf,
  bumpToNormalMap,
  channelOf,
  opacityChannel,
  packMetallicRoughness,
  type ScalarMap,
} from '../mtl/maps';
import type { ImageLink, LoadedImages, TextureLoader } from '../textures/loader';
import { ALPHA, whiteLike, withOpacity, type DerivedTextures } from '../textures/texels';

export interface ImageUse extends Omit<Texture, 'image' | 'uvSet'> {
  readonly link: ImageLink;
  /** Default: the mesh's first set of texture coordinates. */
  readonly uvName?: string;
  /** Of a map of one value: `r`, `g`, `b`, `m` for alpha, or `l` for brightness. */
  readonly channel?: string;
  /** The value is scale × texel + bias. A map of one value takes the first of the scale. Default: 1 and 0. */
  readonly scale?: Vec3;
  readonly bias?: number;
}

export interface Surface {
  /** A map takes the place of its factor here, unless its image cannot be had. */
  readonly plain: Material;
  /** `normal` may hold heights, which are told apart by their colours. */
  readonly maps?: {
    readonly [Slot in 'color' | 'opacity' | 'emissive' | 'roughness' | 'metallic' | 'occlusion' | 'normal']?: ImageUse;
  };
}

export const WHITE: Vec3 = [1, 1, 1];

/** What turns a map of gloss into one of roughness, or a map of transparency into one of opacity. */
export const INVERTED = { scale: [-1, -1, -1], bias: 1 } as const;

/** From the colour that a file states, which may be out of range. */
export function linearColor([red, green = red, blue = red]: Iterable<number>, srgb: boolean, factor = 1): Vec3 {
  const linear = (value: number): number => clamp(factor * (srgb ? srgbToLinear(clamp(value)) : value));
  return [linear(red), linear(green), linear(blue)];
}

/** Walter et al., "Microfacet Models for Refraction through Rough Surfaces" (2007): α² = 2 / (n + 2), and α = r². */
export function roughnessOfExponent(exponent: number): number {
  return clamp((2 / (Math.max(exponent, 0) + 2)) ** 0.25);
}

/** Scales, turns counter-clockwise and then moves coordinates whose v runs up the image. */
export function uvTransform(
  [across, up]: ArrayLike<number> & Iterable<number>,
  degrees: number,
  [right, raised]: Iterable<number>,
): Texture['transform'] {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const transform = [across * cos, -across * sin, up * sin, up * cos, right - up * sin, 1 - raised - up * cos] as const;
  const moves = transform.some((value, i) => value !== (i === 0 || i === 3 ? 1 : 0));
  return moves && transform.every((value) => Number.isFinite(Math.fround(value))) ? transform : undefined;
}

/** Gives each image one link, so that it is decoded once. */
export class ImageLinks {
  private readonly links = new Map<string, ImageLink>();

  get(name: string, from: ImageLink['from']): ImageLink {
    const key = JSON.stringify([name, typeof from === 'function' || from]);
    if (!this.links.has(key)) this.links.set(key, { name: quotePath(name), from });
    return this.links.get(key) as ImageLink;
  }
}

export async function loadImages(surfaces: readonly Surface[], textures: TextureLoader): Promise<LoadedImages> {
  const linksOf = (maps: Surface['maps'] = {}): ImageLink[] => Object.values(maps).flatMap((use) => use?.link ?? []);
  const wanted: ImageLink[] = [];
  const named: ImageLink[] = [];
  const listing = eachInSteps(surfaces, ({ maps = {} }) => {
    const { color, emissive, ...others } = maps;
    for (const link of linksOf(others)) if (link !== color?.link && link !== emissive?.link) textures.markAsData(link);
    // The opacity map's contents decide the alpha mode.
    wanted.push(...linksOf(textures.wants(false) ? maps : { opacity: maps.opacity }));
    named.push(...linksOf(maps));
  });
  await runSteps(listing, textures.source.signal);
  return textures.load(wanted, named);
}

/** `uvSets` numbers the mesh's texture coordinates by their names. */
export function* buildMaterial(
  { plain, maps = {} }: Surface,
  uvSets: ReadonlyMap<string, number> | undefined,
  images: LoadedImages,
  derived: DerivedTextures,
): Steps<Material> {
  const textureOf = (use?: ImageUse): Texture | undefined => {
    const image = use && images.get(use.link);
    return (
      image && {
        image,
        uvSet: uvSets?.get(use.uvName ?? ''),
        transform: use.transform,
        wrapU: use.wrapU,
        wrapV: use.wrapV,
      }
    );
  };
  function* scalarOf(use: ImageUse | undefined, isOpacity = false): Steps<ScalarMap | undefined> {
    const texture = textureOf(use);
    if (!use || !texture) return undefined;
    let { channel } = use;
    if (channel === undefined && isOpacity)
      channel = (yield* derived.get(['guess', texture], () => opacityChannel({ texture }))) === ALPHA ? 'm' : 'l';
    const map = { texture, channel };
    const [[scale] = WHITE, bias = 0] = [use.scale, use.bias];
    return scale === 1 && bias === 0
      ? map
      : yield* derived.get(['remapped', map, scale, bias], () => remapped(map, scale, bias));
  }
  const [color, emissive, normal] = [maps.color, maps.emissive, maps.normal].map(textureOf);
  const roughness = yield* scalarOf(maps.roughness);
  const metallic = yield* scalarOf(maps.metallic);
  const occlusion = yield* scalarOf(maps.occlusion);
  const opacity = yield* scalarOf(maps.opacity, true);
  return {
    ...plain,
    // Beside a map, exporters leave a colour black and a glow white, which would spoil a model that has lost its images.
    ...(maps.color && plain.color?.every((value) => value === 0) && { color: undefined }),
    ...(maps.emissive && { emissive: undefined }),
    ...(color && { color: linearColor(maps.color?.scale ?? WHITE, false), colorMap: color }),
    ...(emissive && { emissive: linearColor(maps.emissive?.scale ?? WHITE, false), emissiveMap: emissive }),
    ...(normal && { normalMap: yield* derived.get(['normals', normal], () => bumpToNormalMap({ texture: normal })) }),
    ...(occlusion && {
      occlusionMap:
        occlusion.channel === 'r'
          ? occlusion.texture
          : (yield* derived.get(['red', occlusion], () => remapped(occlusion, 1, 0))).texture,
    }),
    ...(roughness && { roughness: 1 }),
    ...(metallic && { metallic: 1 }),
    ...((roughness || metallic) && { metallicRoughnessMap: yield* packed(roughness, metallic, derived) }),
    ...(opacity
      ? yield* seeThrough(plain, color, opacity, derived)
      : !plain.alphaMode && { alphaMode: (plain.alpha ?? 1) < 1 ? 'blend' : 'opaque' }),
  };
}

function* seeThrough(
  plain: Material,
  color: Texture | undefined,
  opacity: ScalarMap,
  derived: DerivedTextures,
): Steps<Material> {
  const channel = channelOf(opacity);
  const mode = yield* derived.get(['mode', opacity], () => alphaModeOf(opacity.texture.image, channel));
  if (mode === 'opaque' && !plain.alphaMode) return { alpha: 1 };
  const colorMap =
    channel === ALPHA && alike(color, opacity.texture)
      ? color
      : yield* derived.get(['opacity', color, opacity], () => withOpacity(color, opacity.texture, channel));
  return { alpha: 1, alphaMode: plain.alphaMode ?? mode, colorMap };
}

function* packed(
  roughness: ScalarMap | undefined,
  metallic: ScalarMap | undefined,
  derived: DerivedTextures,
): Steps<Texture | undefined> {
  if (roughness?.channel === 'g' && metallic?.channel === 'b' && alike(metallic.texture, roughness.texture))
    return roughness.texture;
  return yield* derived.get(['packed', roughness, metallic], () => packMetallicRoughness(roughness, metallic));
}

function* remapped(map: ScalarMap, scale: number, bias: number): Steps<ScalarMap> {
  const [channel, { data }, texture] = [channelOf(map), map.texture.image, yield* whiteLike(map.texture)];
  yield* inPieces(data.length / 4, (start, end) => {
    for (let at = 4 * start; at < 4 * end; at += 4) texture.image.data[at] = scale * channel(data, at) + 255 * bias;
  });
  return { texture, channel: 'r' };
}

function alike(a: Texture | undefined, b: Texture): boolean {
  return a?.image === b.image && a.uvSet === b.uvSet && String(a.transform) === String(b.transform);
}
