// The scene, as the kernel holds it. An array is the address of its first number, or 0 if there is none.

import { Texture } from './texture';

/** The fields of `Material` in `@zb/geometry`, under their own names, with its defaults filled in. @shared */
@unmanaged
export class Material {
  emissive: v128;
  specularColor: v128;
  sheenColor: v128;
  attenuationColor: v128;
  metallic: f32;
  roughness: f32;
  normalScale: f32;
  occlusionStrength: f32;
  ior: f32;
  specular: f32;
  clearcoat: f32;
  clearcoatRoughness: f32;
  clearcoatNormalScale: f32;
  sheenRoughness: f32;
  transmission: f32;
  thickness: f32;
  attenuationDistance: f32;
  iridescence: f32;
  iridescenceIor: f32;
  iridescenceThicknessMinimum: f32;
  iridescenceThicknessMaximum: f32;
  anisotropy: f32;
  colorMap: Texture | null;
  metallicRoughnessMap: Texture | null;
  normalMap: Texture | null;
  occlusionMap: Texture | null;
  emissiveMap: Texture | null;
  specularMap: Texture | null;
  specularColorMap: Texture | null;
  clearcoatMap: Texture | null;
  clearcoatRoughnessMap: Texture | null;
  clearcoatNormalMap: Texture | null;
  sheenColorMap: Texture | null;
  sheenRoughnessMap: Texture | null;
  transmissionMap: Texture | null;
  thicknessMap: Texture | null;
  iridescenceMap: Texture | null;
  iridescenceThicknessMap: Texture | null;
  anisotropyMap: Texture | null;
  anisotropyRotation: f32;
  /** Above 0 for a cut-out. */
  alphaCutoff: f32;
  blends: bool;
  /** Whether it is more than the core metallic-roughness model. */
  isExtended: bool;
}

/** The triangles, the lines or the points of a mesh with a material; or the section caps, or the ground. @shared */
@unmanaged
export class Batch {
  color: v128;
  /** 3, 2 or 1. */
  corners: i32;
  /** 0 where they only count 0, 1, 2 and so on. */
  indices: usize;
  positions: usize;
  normals: usize;
  /** As derived-normals.ts describes, for where `normals` has none. */
  derivedNormals: usize;
  colors: usize;
  alphas: usize;
  tangents: usize;
  /** The address of each set of texture coordinates. */
  uvSets: usize;
  material: Material;
  /** The texture along which tangents are derived, if the mesh has none. */
  tangentTexture: Texture | null;
  /** For the caps, which share one triangle: a colour for each, over and over. */
  palette: usize;
  paletteSize: u32;
  needsTangents: bool;
  /** Its colours are interpolated as sRGB, and not as light. */
  hasSrgbGradients: bool;
  isUnlit: bool;

  @inline
  vertexAt(place: u32): usize {
    return this.indices ? load<usize>(this.indices + place * 4) : usize(place);
  }

  @inline
  uvsOf(set: i32): usize {
    return load<usize>(this.uvSets + set * 4);
  }
}

/** Ids fall into ranges: each instance's triangles, then each one's lines, each one's points, the caps, and the ground. @shared */
@unmanaged
export class Geometry {
  instances: i32;
  /** A u32 for each range. */
  firstIds: usize;
  /** The address of a `Batch` for each range. */
  batches: usize;
  /** Sixteen f64 for each instance, for the caps, and for the ground. */
  transforms: usize;
  /** As src/layout.ts describes them. */
  srgb: usize;

  @inline
  firstId(range: i32): u32 {
    return load<u32>(this.firstIds + range * 4);
  }

  @inline
  get groundId(): u32 {
    return this.firstId(3 * this.instances + 1);
  }

  @inline
  batch(range: i32): Batch {
    return load<Batch>(this.batches + range * 4);
  }

  @inline
  transform(range: i32): usize {
    const count = this.instances;
    return (
      this.transforms + usize(range < count ? range : range < 3 * count ? range % count : range - 2 * count) * 16 * 8
    );
  }

  @inline
  rangeOf(id: u32): i32 {
    let low = 0;
    for (
      let count = id < this.firstId(this.instances) ? this.instances : 3 * this.instances + 2;
      count > 1;
      count -= count >> 1
    ) {
      const middle = low + (count >> 1);
      if (this.firstId(middle) <= id) low = middle;
    }
    return low;
  }
}
