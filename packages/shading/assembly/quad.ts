import { Lanes } from './lanes';
import { at, sizeOf } from './memory';

const LANES = 26;

/** One layer of a material at four points, a lane each, and its light. The `Lanes` named here follow the fields. */
@unmanaged
export class Quad {
  /** The cosine to the eye, and GGX's alpha squared. */
  nv: v128;
  alphaSquared: v128;
  /** The share of light that the coat reflects, and so keeps from the base. */
  coat: v128;
  /** Luminance from the broad key lights: what arrives, and what would with no shadow. */
  broadArriving: v128;
  broadWhole: v128;
  hasSheen: bool;
  hasAnisotropy: bool;
  hasHighlights: bool;

  @inline
  static bytes(): i32 {
    return sizeOf<Quad>() + LANES * sizeOf<Lanes>();
  }

  @inline
  private lanes(index: i32): Lanes {
    return at<Lanes>(changetype<usize>(this) + sizeOf<Quad>(), index);
  }

  /** With the roughness. */
  @inline
  get normal(): Lanes {
    return this.lanes(0);
  }

  /** The diffuse colour, with the F0 of the dielectric above it. */
  @inline
  get albedo(): Lanes {
    return this.lanes(1);
  }

  /** With F90. */
  @inline
  get f0(): Lanes {
    return this.lanes(2);
  }

  /** With the sheen's roughness. */
  @inline
  get sheen(): Lanes {
    return this.lanes(3);
  }

  /** The direction of anisotropy, with its strength. */
  @inline
  get tangent(): Lanes {
    return this.lanes(4);
  }

  @inline
  get bitangent(): Lanes {
    return this.lanes(5);
  }

  /** The base's `normal`, which a coat's replaces while it is lit. */
  @inline
  get baseNormal(): Lanes {
    return this.lanes(6);
  }

  /** With the coat's roughness. */
  @inline
  get coatNormal(): Lanes {
    return this.lanes(7);
  }

  /** The share of the light from behind that passes, with the thickness of the volume. */
  @inline
  get transmitted(): Lanes {
    return this.lanes(8);
  }

  /** These three are as in `Occlusion`. */
  @inline
  get diffuseOcclusion(): Lanes {
    return this.lanes(9);
  }

  @inline
  get specularOcclusion(): Lanes {
    return this.lanes(10);
  }

  @inline
  get shadows(): Lanes {
    return this.lanes(11);
  }

  @inline
  get toEye(): Lanes {
    return this.lanes(12);
  }

  @inline
  get toLight(): Lanes {
    return this.lanes(13);
  }

  @inline
  get half(): Lanes {
    return this.lanes(14);
  }

  /** From the lights: what the diffuse colour multiplies, what F0 does, F90, and the sheen colour. */
  @inline
  get diffuse(): Lanes {
    return this.lanes(15);
  }

  @inline
  get highlightF0(): Lanes {
    return this.lanes(16);
  }

  @inline
  get highlightF90(): Lanes {
    return this.lanes(17);
  }

  @inline
  get highlightSheen(): Lanes {
    return this.lanes(18);
  }

  /** From the environment: irradiance over π with its luminance, the prefiltered reflection, and the albedos. */
  @inline
  get sky(): Lanes {
    return this.lanes(19);
  }

  @inline
  get reflection(): Lanes {
    return this.lanes(20);
  }

  @inline
  get albedos(): Lanes {
    return this.lanes(21);
  }

  @inline
  get radiance(): Lanes {
    return this.lanes(22);
  }

  /** Scratch. */
  @inline
  get weights(): Lanes {
    return this.lanes(23);
  }

  /** A row for each point, for the shadows of lamps. */
  @inline
  get rayOrigins(): Lanes {
    return this.lanes(24);
  }

  @inline
  get planeNormals(): Lanes {
    return this.lanes(25);
  }
}
