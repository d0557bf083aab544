// KHR_materials_variants.

import type { GLTF } from '@gltf-transform/core';
import { checkVariant } from '../variant';
import { extensionOf, nameOf, type GltfFile } from './file';

const VARIANTS = 'KHR_materials_variants';

interface Mappings {
  readonly mappings?: readonly { readonly material: number; readonly variants: readonly number[] }[];
}

/** The file's variants, and which material a primitive wears in the chosen one. */
export class Variants {
  readonly names: readonly string[];
  private readonly chosen: number;

  constructor(file: GltfFile, wanted: string | undefined) {
    const listed = extensionOf<{ variants?: { name?: unknown }[] }>(file.json, VARIANTS)?.variants ?? [];
    this.names = listed.map((variant, index) => nameOf(variant) ?? `variant ${index + 1}`);
    this.chosen = wanted === undefined ? -1 : checkVariant(file.source, wanted, this.names);
  }

  materialOf(primitive: GLTF.IMeshPrimitive): number | undefined {
    if (this.chosen < 0) return primitive.material;
    const mappings = extensionOf<Mappings>(primitive, VARIANTS)?.mappings;
    return mappings?.find(({ variants }) => variants.includes(this.chosen))?.material ?? primitive.material;
  }
}
