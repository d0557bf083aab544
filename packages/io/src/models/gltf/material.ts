import type { GLTF } from '@gltf-transform/core';
import type { AlphaMode, Material, Texture } from '@zb/geometry';
import { MATERIAL_FACTORS, type Steps } from '@zb/geometry/internal';
import { scaleVector, type Vec3 } from '@zb/math';
import { clamp } from '../attributes';
import type { ImageLink, LoadedImages, TextureLoader } from '../textures/loader';
import type { DerivedTextures } from '../textures/texels';
import { extensionOf, type GltfFile } from './file';
import { MATERIAL_EXTENSIONS, type FactorName, type TextureSlot } from './material-extensions';
import { toMetallicRoughness } from './specular-glossiness';
import { planTexture, type TexturePlan } from './textures';

const WHITE: Vec3 = [1, 1, 1];
const BLACK: Vec3 = [0, 0, 0];

interface SpecularGlossinessJson {
  readonly diffuseFactor?: unknown;
  readonly diffuseTexture?: GLTF.ITextureInfo;
  readonly specularFactor?: unknown;
  readonly glossinessFactor?: unknown;
  readonly specularGlossinessTexture?: GLTF.ITextureInfo;
}

type Slot = TextureSlot | 'specularGlossiness';
type Maps = Partial<Record<Slot, Texture>>;

/** One of a file's materials. It first tells which images it needs, and is built once they are decoded. */
export class MaterialReader {
  private readonly json: GLTF.IMaterial;
  private readonly place: string;
  private readonly pbr: GLTF.IMaterialPbrMetallicRoughness;
  private readonly specular?: SpecularGlossinessJson;
  private readonly unlit: boolean;
  private readonly alphaMode: AlphaMode;
  /** Those that the material's extensions state. */
  private readonly factors: Record<string, number | number[]> = {};
  private readonly plans = new Map<Slot, TexturePlan | undefined>();

  constructor(
    private readonly file: GltfFile,
    links: readonly ImageLink[],
    index: number,
  ) {
    const json = (this.json = file.item('materials', index, 'meshes'));
    this.place = `materials[${index}]`;
    const pbr = (this.pbr = json.pbrMetallicRoughness ?? {});
    this.unlit = extensionOf(json, 'KHR_materials_unlit') !== undefined;
    const specular = (this.specular = this.unlit
      ? undefined
      : extensionOf(json, 'KHR_materials_pbrSpecularGlossiness'));

    this.alphaMode = json.alphaMode === 'BLEND' ? 'blend' : json.alphaMode === 'MASK' ? 'mask' : 'opaque';

    const plan = (slot: Slot, info: GLTF.ITextureInfo | undefined): void => {
      if (info) this.plans.set(slot, planTexture(file, links, info, this.place));
    };
    plan('colorMap', specular ? specular.diffuseTexture : pbr.baseColorTexture);
    if (this.unlit) return;
    if (specular) plan('specularGlossiness', specular.specularGlossinessTexture);
    else plan('metallicRoughnessMap', pbr.metallicRoughnessTexture);
    plan('normalMap', json.normalTexture);
    plan('occlusionMap', json.occlusionTexture);
    plan('emissiveMap', json.emissiveTexture);
    for (const [name, fields] of Object.entries(MATERIAL_EXTENSIONS)) {
      const extension = extensionOf<Record<string, GLTF.ITextureInfo>>(json, name);
      if (!extension) continue;
      for (const [field, key] of Object.entries(fields)) {
        if (typeof key === 'string') plan(field as TextureSlot, extension[key]);
        else this.readFactor(extension, field as FactorName, ...key);
      }
    }
  }

  wantedImages(textures: TextureLoader): ImageLink[] {
    for (const [slot, plan] of this.plans) {
      if (plan && !/color|emissive|glossiness/i.test(slot)) textures.markAsData(plan.link);
    }
    return [...this.plans].flatMap(([slot, plan]) =>
      plan && textures.wants(this.alphaMode !== 'opaque' && slot === 'colorMap') ? [plan.link] : [],
    );
  }

  *build(images: LoadedImages, derived: DerivedTextures): Steps<Material> {
    const { file, json, place } = this;
    const maps: Maps = {};
    for (const [slot, plan] of this.plans) {
      if (!plan) continue;
      const { link, ...placement } = plan;
      const image = images.get(link);
      if (image) maps[slot] = { image, ...placement };
    }
    const factor = this.specular ? this.specular.diffuseFactor : this.pbr.baseColorFactor;
    const [red, green, blue, alpha] = file.numbers(factor, [1, 1, 1, 1], `${place}.baseColorFactor`).map(clamp);
    const { specularGlossiness, ...ownMaps } = maps;
    return {
      ...this.factors,
      ...ownMaps,
      ...(yield* this.surface([red, green, blue], ownMaps, specularGlossiness, derived)),
      alpha,
      alphaMode: this.alphaMode,
      alphaCutoff: file.number(json.alphaCutoff, 0.5, `${place}.alphaCutoff`),
      normalScale: file.number(json.normalTexture?.scale, 1, `${place}.normalTexture.scale`),
      occlusionStrength: this.fraction(json.occlusionTexture?.strength, 1, 'occlusionTexture.strength'),
      // The factor is usually white under a map, and alone would make the whole surface glow.
      emissive: this.unlit || this.lacks('emissiveMap', maps) ? BLACK : this.emissive(),
      emissiveMap: maps.emissiveMap,
      unlit: this.unlit,
      doubleSided: json.doubleSided === true,
    };
  }

  /** Factors are usually 1 under a map; so without the map that they were meant for, a surface is not made metal. */
  private *surface(
    color: Vec3,
    maps: Maps,
    specularMap: Texture | undefined,
    derived: DerivedTextures,
  ): Steps<Material> {
    const { pbr, specular } = this;
    if (!specular) {
      return {
        color,
        metallic: this.lacks('metallicRoughnessMap', maps) ? 0 : this.fraction(pbr.metallicFactor, 1, 'metallicFactor'),
        roughness: this.fraction(pbr.roughnessFactor, 1, 'roughnessFactor'),
      };
    }
    if (specular.specularGlossinessTexture && !specularMap) return { color, metallic: 0, roughness: 1 };
    const glossiness = this.fraction(specular.glossinessFactor, 1, 'glossinessFactor');
    // The default specular colour is a mirror's, and would hide the whole of the map that the file does give.
    if (specular.diffuseTexture && !specular.specularFactor && !specularMap) {
      return { color, metallic: 0, roughness: 1 - glossiness };
    }
    const input = {
      diffuse: color,
      specular: this.file.numbers(specular.specularFactor, WHITE, `${this.place}.specularFactor`),
      glossiness,
      diffuseMap: maps.colorMap,
      specularMap,
    };
    return yield* derived.get([input], () => toMetallicRoughness(input));
  }

  private readFactor(extension: object, field: FactorName, path: string, range: (value: number) => number): void {
    const stated = path.split('.').reduce((owner, key) => (owner as Record<string, object>)?.[key], extension);
    if (stated === undefined || stated === null) return;
    const [standard, place] = [MATERIAL_FACTORS[field], `${this.place}.${path}`];
    this.factors[field] =
      typeof standard === 'number'
        ? range(this.file.number(stated, standard, place))
        : this.file.numbers(stated, standard, place).map(range);
  }

  private emissive(): Vec3 {
    const { file, json, place } = this;
    const strength = extensionOf<{ emissiveStrength?: unknown }>(json, 'KHR_materials_emissive_strength');
    return scaleVector(
      file.numbers(json.emissiveFactor, BLACK, `${place}.emissiveFactor`),
      file.number(strength?.emissiveStrength, 1, `${place}.emissiveStrength`),
    );
  }

  private lacks(slot: Slot, maps: Maps): boolean {
    return this.plans.has(slot) && !maps[slot];
  }

  private fraction(value: unknown, fallback: number, name: string): number {
    return clamp(this.file.number(value, fallback, `${this.place}.${name}`));
  }
}
