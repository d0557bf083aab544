import { Camera } from './camera';
import { Lighting } from './lighting';
import { Probes } from './probes';
import { Backdrop } from './transmission';

/** See-through surfaces, as `@zb/a-buffer` lists them: near to far in each pixel. @shared */
@unmanaged
export class Fragments {
  /** A u32 for each pixel, and one more. */
  starts: usize;
  ids: usize;
  /** A byte each, with a bit for each sample. */
  masks: usize;

  /** Whether there are any in so many pixels from one. */
  @inline
  holds(pixel: i32, count: i32): bool {
    return load<u32>(this.starts + pixel * 4) != load<u32>(this.starts + (pixel + count) * 4);
  }
}

/** How light becomes a picture. @shared */
@unmanaged
export class Film {
  /** Linear, and multiplied by its alpha. */
  background: v128;
  backgroundBytes: u32;
  exposure: f32;
  /** In pixels; 0 for none. */
  wireWidth: f32;
  isNeutral: bool;
  isCoarse: bool;
}

/** Some whole rows of a picture. An array is an address, or 0 if there is none, and starts at the first of these rows. @shared */
@unmanaged
export class Band {
  camera: Camera;
  lighting: Lighting;
  probes: Probes | null;
  backdrop: Backdrop | null;
  film: Film;
  top: i32;
  rows: i32;
  samples: i32;
  /** A vector for each set of samples, by its bits: x and y of their middle within the pixel, and their share of it. */
  centroids: usize;
  /** The nearest opaque face at each sample of each pixel. */
  ids: usize;
  fragments: Fragments | null;
  mask: usize;
  hasGround: bool;
  /** RGBA bytes. */
  colors: usize;
  /** RGBA in f32, premultiplied, before the tone map. */
  radiance: usize;
  radianceRowBytes: i32;

  /** The middle of some samples of a pixel lies inside the face that they see, as the pixel's centre may not. */
  @inline
  across(column: i32, samples: i32): f32 {
    return f32(column) + load<f32>(this.centroids + samples * 16);
  }

  @inline
  down(row: i32, samples: i32): f32 {
    return f32(row) + load<f32>(this.centroids + samples * 16, 4);
  }
}
