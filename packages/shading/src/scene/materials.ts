import type { Material, Mesh } from '@zb/geometry';
import { MATERIAL_FACTORS, TEXTURE_SLOTS } from '@zb/geometry/internal';
import * as structs from '../generated/structs';
import type { Kernel } from '../kernel';
import { storeStructs, type Values } from '../structs';
import type { AlphaTexture } from './looks';
import { Mipmap } from './mipmaps';

export interface StoredMaterial {
  readonly address: number;
  readonly hasColorMap: boolean;
  readonly needsTangents: boolean;
  readonly tangentTexture: number;
}

/** The fields that the kernel's short path knows. */
const CORE = /^(color|alpha|metallic|roughness|normal|occlusion|emissive|unlit|doubleSided)/;

/** Copies materials and their images into the kernel, each once. */
export class MaterialStore {
  readonly mipmaps: Mipmap[] = [];
  private readonly stored = new Map<Material, Map<string, StoredMaterial>>();

  constructor(private readonly kernel: Kernel) {}

  /** A texture is left out for a mesh that lacks its coordinates. */
  add(material: Material, { uvs = [], tangents }: Mesh): StoredMaterial {
    const variants = this.stored.get(material) ?? new Map<string, StoredMaterial>();
    const key = `${uvs.length} ${!tangents}`;
    const stored = variants.get(key) ?? this.store(material, uvs.length, tangents !== undefined);
    this.stored.set(material, variants.set(key, stored));
    return stored;
  }

  private store(material: Material, uvSets: number, hasTangents: boolean): StoredMaterial {
    const fields: Record<string, unknown> = {};
    for (const [name, standard] of Object.entries(MATERIAL_FACTORS)) {
      if (name in structs.Material.fields) fields[name] = material[name as keyof Material] ?? standard;
    }
    const layouts: string[] = [];
    for (const slot of TEXTURE_SLOTS) {
      const texture: AlphaTexture | undefined = material[slot];
      if (!texture || (texture.uvSet ?? 0) >= uvSets) continue;
      const {
        image,
        uvSet = 0,
        transform: [a, b, c, d, e, f] = [1, 0, 0, 1, 0, 0],
        wrapU = 'repeat',
        wrapV = 'repeat',
        pixelated = false,
      } = texture;
      const isSrgb = /^(color|emissive)Map$|ColorMap$/.test(slot);
      const mipmap = Mipmap.hold(this.kernel, image, texture.isAlphaOnly ? 'alpha' : isSrgb ? 'srgb' : 'linear');
      const layout = [image.width, image.height, uvSet, a, b, c, d, e, f, wrapU, wrapV, pixelated].join();
      const wrapping = (mode: string): number[] => [wrapU, wrapV, wrapU, wrapV].map((wrap) => Number(wrap === mode));
      this.mipmaps.push(mipmap);
      layouts.push(layout);
      fields[slot] = storeStructs(this.kernel.arena, structs.Texture, {
        perU: [a, b, a, b],
        perV: [c, d, c, d],
        offset: [e, f, e, f],
        repeats: wrapping('repeat'),
        mirrors: wrapping('mirror'),
        mipmap: mipmap.address,
        uvSet,
        isPixelated: pixelated,
        layout: layouts.indexOf(layout),
      });
    }

    const given = fields as Values<typeof structs.Material>;
    const tangentTexture = given.normalMap ?? given.clearcoatNormalMap ?? given.anisotropyMap ?? 0;
    const address = storeStructs(this.kernel.arena, structs.Material, {
      ...given,
      alphaCutoff: material.alphaMode === 'mask' ? given.alphaCutoff : 0,
      blends: material.alphaMode === 'blend',
      isExtended: Object.entries(material).some(([name, value]) => value !== undefined && !CORE.test(name)),
    });
    const needsTangents = tangentTexture > 0 || (Boolean(material.anisotropy) && (hasTangents || uvSets > 0));
    return { address, hasColorMap: given.colorMap !== undefined, needsTangents, tangentTexture };
  }
}
