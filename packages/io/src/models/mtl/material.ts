import type { Material, Texture } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { srgbToLinear, type Vec3 } from '@zb/math';
import { clamp } from '../attributes';
import type { Name } from '../text-scanner';
import type { ImageLink, LoadedImages, TextureLoader } from '../textures/loader';
import { ALPHA, withOpacity, type DerivedTextures } from '../textures/texels';
import { alphaModeOf, bumpToNormalMap, opacityChannel, packMetallicRoughness, usesAlpha, type ScalarMap } from './maps';
import { numbersOf, type MapStatement, type MaterialStatements } from './parser';

const WHITE: Vec3 = [1, 1, 1];

/** Exporters write a colour as dark as this where a map takes its place. */
const PLACEHOLDER = 0.05;

export interface BuiltMaterial {
  readonly material: Material;
  /** Whether its colour comes from `map_Kd`. */
  readonly hasColorImage: boolean;
}

/** One material of a library. It first tells which images it needs, and is built once they are decoded. */
export class MtlMaterial {
  readonly name: Name;
  private readonly isLinear: boolean;
  private readonly values: MaterialStatements['values'];
  private readonly maps: MaterialStatements['maps'];
  private readonly alpha: number;
  private readonly normalKeyword: string;

  constructor(
    { name, isLinear, values, maps }: MaterialStatements,
    private readonly linkOf: (map: MapStatement) => ImageLink,
  ) {
    this.name = name;
    this.isLinear = isLinear;
    this.values = values;
    this.maps = maps;
    const [[dissolve] = [], [transparency = 0] = []] = [values.get('d'), values.get('tr')];
    // MeshLab writes "Tr 1" for what is opaque, and old Blenders "d 0" under a map that gives the opacity.
    const stated = dissolve ?? (transparency >= 1 ? 1 : 1 - transparency);
    this.alpha = stated <= 0 && maps.has('map_d') ? 1 : clamp(stated);
    this.normalKeyword = ['norm', 'map_norm', 'map_kn', 'map_bump'].find((keyword) => maps.has(keyword)) ?? 'bump';
  }

  namedImages(): ImageLink[] {
    return [...this.maps.values()].map(this.linkOf);
  }

  /** Its alpha, if it has any, is the opacity where no other map gives that. */
  colorImage(): ImageLink | undefined {
    const map = this.maps.get('map_kd');
    return map && this.linkOf(map);
  }

  /** The opacity map is always among them, because its contents decide the alpha mode. */
  wantedImages(textures: TextureLoader): ImageLink[] {
    const keywords = ['map_d'];
    if (textures.wants(this.maps.has('map_d') || this.alpha < 1)) keywords.push('map_kd');
    if (textures.wants(false)) keywords.push('map_ke', 'map_pr', 'map_pm', this.normalKeyword);
    for (const [keyword, map] of this.maps) {
      const isColor = keyword === 'map_ke' || this.linkOf(map) === this.colorImage();
      if (keywords.includes(keyword) && !isColor) textures.markAsData(this.linkOf(map));
    }
    return keywords.flatMap((keyword) => this.maps.get(keyword) ?? []).map(this.linkOf);
  }

  *build(images: LoadedImages, textures: TextureLoader, derived: DerivedTextures): Steps<BuiltMaterial> {
    const mapOf = (keyword: string): ScalarMap | undefined => {
      const map = this.maps.get(keyword);
      const image = map && images.get(this.linkOf(map));
      return image && { texture: { image, ...placementOf(map) }, channel: map.options.get('imfchan')?.[0] };
    };
    const diffuse = mapOf('map_kd')?.texture;
    const hasOwnAlpha =
      diffuse && (yield* derived.get(['alpha', { image: diffuse.image }], () => usesAlpha(diffuse.image)));
    const opacity = mapOf('map_d') ?? (hasOwnAlpha ? { texture: diffuse, channel: 'm' } : undefined);
    const texels = opacity && { image: opacity.texture.image, channel: opacity.channel };
    const channel = opacity && (yield* derived.get(['channel', texels], () => opacityChannel(opacity)));
    const mapMode =
      channel && (yield* derived.get(['mode', texels], () => alphaModeOf(opacity.texture.image, channel)));
    const alphaMode = this.alpha < 1 ? 'blend' : (mapMode ?? 'opaque');
    const visibility = { alpha: this.alpha, alphaMode } as const;
    if (!textures.wants(alphaMode !== 'opaque')) {
      return { material: { ...visibility, ...(yield* this.surface(() => undefined, derived)) }, hasColorImage: false };
    }

    const colorMap =
      !channel || mapMode === 'opaque' || (channel === ALPHA && sameTexture(diffuse, opacity.texture))
        ? diffuse
        : yield* derived.get(['opacity', diffuse, opacity], () => withOpacity(diffuse, opacity.texture, channel));
    return {
      material: { ...visibility, ...(yield* this.surface(mapOf, derived)), colorMap },
      hasColorImage: !!diffuse,
    };
  }

  private *surface(mapOf: (keyword: string) => ScalarMap | undefined, derived: DerivedTextures): Steps<Material> {
    const [roughness, metallic, bump] = ['map_pr', 'map_pm', this.normalKeyword].map(mapOf);
    const emissiveMap = mapOf('map_ke')?.texture;
    const normals = this.maps.get(this.normalKeyword);
    return {
      color: this.color('kd', mapOf('map_kd'), clamp),
      emissive:
        this.maps.has('map_ke') && !emissiveMap
          ? undefined
          : this.color('ke', emissiveMap, (value) => Math.max(value, 0)),
      emissiveMap,
      roughness: roughness ? 1 : this.roughness(),
      metallic: metallic ? 1 : clamp(this.values.get('pm')?.[0] ?? 0),
      metallicRoughnessMap: yield* derived.get(['packed', roughness, metallic], () =>
        packMetallicRoughness(roughness, metallic),
      ),
      normalMap: bump && (yield* derived.get(['normals', bump], () => bumpToNormalMap(bump))),
      normalScale: bump && normals && numbersOf(normals, 'bm', [1])[0],
    };
  }

  /** Beside a map, a grey up to white is what exporters write when they mean the map alone. Other colours tint it. */
  private color(keyword: string, map: object | undefined, limit: (value: number) => number): Vec3 | undefined {
    const values = this.values.get(keyword);
    if (!values) return map && WHITE;
    const [red, green = red, blue = red] = values.map(limit);
    if (map && red === green && green === blue && red <= 1) return WHITE;
    if (!map && this.maps.has(`map_${keyword}`) && Math.max(red, green, blue) < PLACEHOLDER) return undefined;
    // Above 1 a value is an amount of light, not a colour on a screen.
    const linear = (value: number): number => (value > 1 || this.isLinear ? value : srgbToLinear(value));
    return [linear(red), linear(green), linear(blue)];
  }

  private roughness(): number | undefined {
    const [[stated] = [], [exponent] = []] = [this.values.get('pr'), this.values.get('ns')];
    if (stated !== undefined) return clamp(stated);
    if (this.values.get('ks')?.every((value) => value === 0)) return 1;
    // Walter et al., "Microfacet Models for Refraction through Rough Surfaces" (2007): α² = 2 / (n + 2), and α = r².
    return exponent === undefined ? undefined : (2 / (Math.max(exponent, 0) + 2)) ** 0.25;
  }
}

function placementOf(map: MapStatement): Omit<Texture, 'image'> {
  const [across, up] = numbersOf(map, 's', [1, 1]);
  const [right, raised] = numbersOf(map, 'o', [0, 0]);
  const moves = across !== 1 || up !== 1 || right !== 0 || raised !== 0;
  const wrap = map.options.get('clamp')?.[0] === 'on' ? 'clamp' : 'repeat';
  // The options speak of a v that runs up.
  return { transform: moves ? [across, 0, 0, up, right, 1 - up - raised] : undefined, wrapU: wrap, wrapV: wrap };
}

function sameTexture(a: Texture | undefined, b: Texture): boolean {
  return a?.image === b.image && String(a.transform) === String(b.transform);
}
