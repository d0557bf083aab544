import { Lanes } from './lanes';
import { at, gather, sizeOf } from './memory';
import { Occlusion } from './occlusion';

/** One layer of a material at one place, ready to be lit. */
@unmanaged
export class ShadingPoint extends Occlusion {
  /** With the variance of the normals within the pixel in the fourth lane. */
  position: v128;
  /** With the roughness. */
  normal: v128;
  /** The diffuse colour, with the F0 of the dielectric above it. */
  albedo: v128;
  /** With F90. */
  f0: v128;
  /** How much of its light reaches the pixel. */
  weight: v128;
  /** With the sheen's roughness. */
  sheen: v128;
  /** The direction of anisotropy, with its strength. */
  tangent: v128;
  /** For the shadows of lamps. */
  rayOrigin: v128;
  planeNormal: v128;
  /** The address of the vector that its light is added to. */
  sum: usize;
}

const LANES = 16;

/** Four points that are lit together, a lane each. The points follow the fields, and then the `Lanes` named here. */
@unmanaged
export class Quad {
  /** For each point: the cosine to the eye, and GGX's alpha squared. */
  nv: v128;
  alphaSquared: v128;
  /** Luminance from the broad key lights: what arrives, and what would with no shadow. */
  broadArriving: v128;
  broadWhole: v128;
  count: i32;
  hasSheen: bool;
  hasAnisotropy: bool;
  hasHighlights: bool;

  @inline
  static bytes(): i32 {
    return sizeOf<Quad>() + 4 * sizeOf<ShadingPoint>() + LANES * sizeOf<Lanes>();
  }

  @inline
  point(index: i32): ShadingPoint {
    return at<ShadingPoint>(changetype<usize>(this) + sizeOf<Quad>(), index);
  }

  /** Gathers one field of the points. */
  @inline
  gather(lanes: Lanes, field: usize): Lanes {
    lanes.load(changetype<usize>(this.point(0)) + field, sizeOf<ShadingPoint>());
    return lanes;
  }

  /** The fourth lane of one field of the points. */
  @inline
  fourths(field: usize): v128 {
    const stride = sizeOf<ShadingPoint>();
    return gather(changetype<usize>(this.point(0)) + field + 12, i32x4(0, stride, 2 * stride, 3 * stride));
  }

  @inline
  private lanes(index: i32): Lanes {
    return at<Lanes>(changetype<usize>(this.point(4)), index);
  }

  @inline
  get position(): Lanes {
    return this.lanes(0);
  }

  @inline
  get normal(): Lanes {
    return this.lanes(1);
  }

  @inline
  get toEye(): Lanes {
    return this.lanes(2);
  }

  @inline
  get tangent(): Lanes {
    return this.lanes(3);
  }

  @inline
  get bitangent(): Lanes {
    return this.lanes(4);
  }

  @inline
  get sheen(): Lanes {
    return this.lanes(5);
  }

  @inline
  get shadows(): Lanes {
    return this.lanes(6);
  }

  @inline
  get toLight(): Lanes {
    return this.lanes(7);
  }

  @inline
  get half(): Lanes {
    return this.lanes(8);
  }

  /** What the diffuse colour multiplies, from the lights. */
  @inline
  get diffuse(): Lanes {
    return this.lanes(9);
  }

  /** Their highlights: what F0 multiplies, what F90 does, and what the sheen colour does. */
  @inline
  get highlightF0(): Lanes {
    return this.lanes(10);
  }

  @inline
  get highlightF90(): Lanes {
    return this.lanes(11);
  }

  @inline
  get highlightSheen(): Lanes {
    return this.lanes(12);
  }

  @inline
  get reflected(): Lanes {
    return this.lanes(13);
  }

  /** On the octahedron: of the reflected direction, and of the normal. */
  @inline
  get places(): Lanes {
    return this.lanes(14);
  }

  /** The cosine to the eye, the roughness, `broadArriving` and `broadWhole`. */
  @inline
  get terms(): Lanes {
    return this.lanes(15);
  }
}
