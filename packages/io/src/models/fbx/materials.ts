import type { Material } from '@zb/geometry';
import { eachInSteps, inPieces, runSteps, type Steps } from '@zb/geometry/internal';
import type { Vec3 } from '@zb/math';
import {
  extractMaterial,
  extractTextureRef,
  isPbrShaderType,
  mapColor,
  mapScalar,
  type FBXMaterialData,
  type FBXMaterialMap,
  type FBXNode,
  type FBXTextureRef,
} from '@zb/vendor/fbx';
import { clamp } from '../attributes';
import {
  ImageLinks,
  INVERTED,
  linearColor,
  roughnessOfExponent,
  uvTransform,
  type ImageUse,
  type Surface,
} from '../graph/surface';
import { pathsFor } from '../side-files';
import type { Source } from '../source';
import type { FbxObject } from './connections';
import type { FbxFile } from './file';
import { child, numbersIn, textIn } from './records';

type Slot = FBXMaterialMap<FBXTextureRef> | undefined;

const CLAMP = 1;

export class FbxMaterials {
  private readonly surfaces = new Map<number, Surface>();
  private readonly links = new ImageLinks();
  /** By file name. Of the videos that name one file, only the first holds it. */
  private readonly embedded = new Map<string, () => Uint8Array | Promise<Uint8Array>>();

  constructor(
    private readonly file: FbxFile,
    private readonly source: Source,
  ) {}

  *findEmbedded(): Steps {
    yield* eachInSteps(this.file.all('Video'), ({ node }) => {
      const pieces = child(node, 'Content')?.properties ?? [];
      const first = pieces[0]?.value;
      if (!(first instanceof Uint8Array || typeof first === 'string') || first.length === 0) return;
      const read = (): Uint8Array | Promise<Uint8Array> =>
        first instanceof Uint8Array
          ? first
          : runSteps(fromBase64(pieces.map(({ value }) => String(value))), this.source.signal);
      for (const name of ['RelativeFilename', 'Filename', 'FileName'])
        this.embedded.set(textIn(node, name) ?? '', read);
    });
    this.embedded.delete('');
  }

  /** A model's materials, in the order in which its mesh numbers them. */
  *of(model: FbxObject, geometry: FBXNode): Steps<Surface[]> {
    const { file } = this;
    const surfaces: Surface[] = [];
    for (const { id, node } of file.children(model.id, 'Material')) {
      if (!this.surfaces.has(id)) {
        this.surfaces.set(id, this.convert(extractMaterial(node, id, file.view(id), file.templates), file.srgb));
        yield;
      }
      surfaces.push(this.surfaces.get(id) as Surface);
    }
    return yield* this.withLayerTextures(surfaces, model, geometry);
  }

  /** Version 6 connects textures to the model, and numbers them face by face. */
  private *withLayerTextures(surfaces: Surface[], model: FbxObject, geometry: FBXNode): Steps<Surface[]> {
    const textures = this.file.connected(model.id, 'Texture');
    if (textures.length === 0) return surfaces;
    const ids = numbersIn(child(geometry, 'LayerElementTexture'), 'TextureId') ?? [0];
    const groups = numbersIn(child(geometry, 'LayerElementMaterial'), 'Materials') ?? [0];
    const textured = surfaces.length > 0 ? [...surfaces] : [{ plain: {} }];
    yield* inPieces(Math.max(ids.length, groups.length), (start, end) => {
      for (let face = start; face < end; face++) {
        const [texture, group] = [textures[ids[face] ?? ids[0]], groups[face] ?? groups[0]];
        const surface: Surface | undefined = textured[group];
        if (!texture || !surface || surface.maps?.color) continue;
        const color = this.use(extractTextureRef(texture.id, texture.node, undefined, this.file.view()));
        textured[group] = { ...surface, maps: { ...surface.maps, color } };
      }
    });
    return textured;
  }

  private convert({ model: { shaderType, fbx, pbr, features }, properties }: FBXMaterialData, srgb: boolean): Surface {
    const map = (slot: Slot, more?: Partial<ImageUse>): ImageUse | undefined =>
      slot?.textureEnabled ? this.use(slot.texture, more) : undefined;
    const colorOf = (color: Slot, factor: Slot): Vec3 | undefined => {
      const stated = mapColor(color);
      return stated && linearColor(stated, srgb && !isPbrShaderType(shaderType), mapScalar(factor));
    };
    const fraction = (slot: Slot): number | undefined => (slot?.value ? clamp(slot.value[0]) : undefined);
    const normal = map(pbr.normalMap) ?? map(fbx.normalMap) ?? map(fbx.bump);
    if (isPbrShaderType(shaderType)) {
      const plain: Material = {
        color: colorOf(pbr.baseColor, pbr.baseFactor),
        emissive: colorOf(pbr.emissionColor, pbr.emissionFactor),
        roughness: fraction(pbr.roughness),
        metallic: fraction(pbr.metalness),
        alpha: features.opacity?.enabled ? fraction(pbr.opacity) : undefined,
        transmission: features.transmission?.enabled ? fraction(pbr.transmissionFactor) : undefined,
        clearcoat: features.coat?.enabled ? fraction(pbr.coatFactor) : undefined,
        clearcoatRoughness: fraction(pbr.coatRoughness),
      };
      const roughness = map(pbr.roughness) ?? map(pbr.glossiness, INVERTED);
      const maps = {
        color: map(pbr.baseColor),
        emissive: map(pbr.emissionColor),
        opacity: map(pbr.opacity),
        metallic: map(pbr.metalness),
        occlusion: map(pbr.ambientOcclusion),
      };
      return { plain, maps: { ...maps, roughness, normal } };
    }

    // Blender keeps its roughness in the shininess, and its metallic in the reflection.
    const isBlender = !srgb;
    const exponent = mapScalar(fbx.specularExponent);
    const isMatt =
      shaderType === 'fbxLambert' || colorOf(fbx.specularColor, fbx.specularFactor)?.every((value) => value === 0);
    const phong = isMatt ? 1 : exponent === undefined ? undefined : roughnessOfExponent(exponent);
    const plain: Material = {
      color: colorOf(fbx.diffuseColor, undefined),
      emissive: colorOf(fbx.emissionColor, fbx.emissionFactor),
      roughness: isBlender && exponent !== undefined ? clamp(1 - Math.sqrt(exponent) / 10) : phong,
      metallic: isBlender ? fraction(fbx.reflectionFactor) : undefined,
      alpha: opacityOf(properties.opacity, mapColor(fbx.transparencyColor), mapScalar(fbx.transparencyFactor)),
    };
    const maps = {
      color: map(fbx.diffuseColor),
      emissive: map(fbx.emissionColor) ?? map(fbx.emissionFactor),
      opacity: map(fbx.transparencyColor) ?? map(fbx.transparencyFactor),
      roughness: isBlender ? map(fbx.specularExponent) : undefined,
      metallic: isBlender ? map(fbx.reflectionFactor) : undefined,
    };
    return { plain, maps: { ...maps, normal } };
  }

  private use(texture: FBXTextureRef | undefined, more?: Partial<ImageUse>): ImageUse | undefined {
    const names = [texture?.relativeFileName, texture?.fileName].filter(
      (name) => typeof name === 'string' && name !== '',
    ) as string[];
    if (!texture || (names.length === 0 && !texture.embeddedData)) return undefined;
    const { id, embeddedData, uvScaling = [1, 1], uvRotation = 0, uvTranslation = [0, 0], uvSetName } = texture;
    const inside = embeddedData ? () => embeddedData : names.map((name) => this.embedded.get(name)).find(Boolean);
    // The FBX SDK unpacks the textures of `a.fbx` into `a.fbm`.
    const paths = names.flatMap((name) => pathsFor(name, '', `${this.source.stem}.fbm`));
    return {
      link: this.links.get(names[0] ?? `#${id}`, inside ?? [...new Set(paths)]),
      uvName: uvSetName,
      transform: uvTransform(uvScaling, uvRotation, uvTranslation),
      wrapU: texture.wrapU === CLAMP ? 'clamp' : undefined,
      wrapV: texture.wrapV === CLAMP ? 'clamp' : undefined,
      ...more,
    };
  }
}

/** Exporters disagree on what is clear. None of them means a surface that cannot be seen at all. */
function opacityOf(stated: number | undefined, color: Vec3 = [1, 1, 1], factor = 0): number {
  return clamp(stated ?? 1 - (factor * (color[0] + color[1] + color[2])) / 3) || 1;
}

/** Each piece has its own padding. A damaged one gives nothing, which is then refused as an image. */
function* fromBase64(pieces: readonly string[]): Steps<Uint8Array> {
  const bytes = new Uint8Array(pieces.reduce((sum, piece) => sum + Math.ceil(0.75 * piece.length), 0));
  let length = 0;
  try {
    for (const piece of pieces) {
      // Each four digits make three bytes, so those left over wait for the next.
      let waiting = '';
      yield* inPieces(piece.length, (start, end) => {
        const digits = waiting + piece.slice(start, end).replace(/\s+/g, '');
        const whole = end < piece.length ? digits.length - (digits.length % 4) : digits.length;
        const text = atob(digits.slice(0, whole));
        waiting = digits.slice(whole);
        for (let i = 0; i < text.length; i++) bytes[length++] = text.charCodeAt(i);
      });
      yield;
    }
  } catch {
    length = 0;
  }
  return bytes.subarray(0, length);
}
