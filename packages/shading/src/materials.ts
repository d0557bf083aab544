import type { Material, TextureImage } from '@zb/geometry';
import { TEXTURE_SLOTS } from '@zb/geometry/internal';
import type { Kernel } from './kernel';
import { CLAMP, COLOR_MAP, EMISSIVE_MAP, MIRROR, REPEAT } from './layout';

const WRAPS = { repeat: REPEAT, clamp: CLAMP, mirror: MIRROR };

export interface StoredMaterial {
  readonly address: number;
  /** For each slot, the set of coordinates that its texture needs, if it has one. */
  readonly uvSets: readonly (number | undefined)[];
  /** The kernel interpolates two sets. A third is taken for the first. */
  readonly firstSet: number;
  readonly secondSet: number;
}

/** Copies materials and their images into the kernel, each once. */
export class MaterialStore {
  private readonly mipmaps: { image: TextureImage; isSrgb: boolean }[] = [];
  private readonly firstMipmap: number;
  private readonly stored = new Map<Material, StoredMaterial>();

  constructor(
    private readonly kernel: Kernel,
    private readonly srgb: number,
    materials: ReadonlySet<Material>,
  ) {
    const textures = [...materials].flatMap((material) => TEXTURE_SLOTS.filter((slot) => material[slot]));
    this.firstMipmap = kernel.heap.allocate(textures.length * kernel.exports.mipmapBytes());
  }

  get texels(): number {
    return this.mipmaps.reduce((sum, { image }) => sum + image.width * image.height, 0);
  }

  add(material: Material): StoredMaterial {
    const stored = this.stored.get(material) ?? this.store(material);
    this.stored.set(material, stored);
    return stored;
  }

  async buildMipmaps(): Promise<void> {
    if (this.mipmaps.length) await this.kernel.run('buildMipmaps', this.firstMipmap, this.mipmaps.length);
  }

  private store(material: Material): StoredMaterial {
    const { kernel } = this;
    const { emissive = [0, 0, 0], occlusionStrength = 1, roughness = 0.6, metallic = 0, normalScale = 1 } = material;
    const { alphaMode, alphaCutoff = 0.5 } = material;
    const textures = TEXTURE_SLOTS.slice(0, 5).map((slot) => material[slot]);
    const uvSets = textures.map((texture) => texture && (texture.uvSet ?? 0));
    const [firstSet = 0, secondSet = firstSet] = new Set(uvSets.filter((set) => set !== undefined));

    const address = kernel.record();
    const factors = [occlusionStrength, roughness, metallic].map((factor) => Math.min(Math.max(factor, 0), 1));
    kernel.exports.setMaterial(
      address,
      kernel.heap.allocate(textures.some(Boolean) ? textures.length * kernel.exports.textureBytes() : 0),
      alphaMode === 'blend',
      alphaMode === 'mask' ? alphaCutoff : 0,
      kernel.floats([...emissive, 0], [...factors, 0], [normalScale, normalScale, 1, 0]),
    );
    const layouts: string[] = [];
    textures.forEach((texture, slot) => {
      if (!texture) return;
      const { image, transform = [1, 0, 0, 1, 0, 0], wrapU = 'repeat', wrapV = 'repeat', pixelated = false } = texture;
      const mipmap = this.mipmapOf(image, slot === COLOR_MAP || slot === EMISSIVE_MAP);
      const sampler = [uvSets[slot] === secondSet, pixelated, WRAPS[wrapU], WRAPS[wrapV]];
      layouts[slot] = [image.width, image.height, sampler, transform].join();
      const layout = layouts.indexOf(layouts[slot]);
      kernel.exports.setTexture(address, slot, layout, mipmap, ...sampler, kernel.floats(transform));
    });
    return { address, uvSets, firstSet, secondSet };
  }

  /** Images of one size have their levels at the same distances from the first, as a shared footprint needs. */
  private mipmapOf(image: TextureImage, isSrgb: boolean): number {
    const { heap, exports } = this.kernel;
    const known = this.mipmaps.findIndex((other) => other.image === image && other.isSrgb === isSrgb);
    const address = this.firstMipmap + (known < 0 ? this.mipmaps.length : known) * exports.mipmapBytes();
    if (known >= 0) return address;

    this.mipmaps.push({ image, isSrgb });
    for (let level = 0; Math.max(image.width, image.height) >> level; level++) {
      const [width, height] = [image.width, image.height].map((side) => Math.max(side >> level, 1));
      const texels = level ? heap.allocate(width * height * 4) : heap.store(image.data);
      exports.setLevel(address, isSrgb ? this.srgb : 0, level, width, height, texels);
    }
    return address;
  }
}
