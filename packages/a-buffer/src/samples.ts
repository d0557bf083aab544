/** A place within each pixel, from 0 to 1 across and down. */
export interface Sample {
  readonly x: number;
  readonly y: number;
  /** The z of what is opaque there, for each pixel, or 0. No fragment is kept behind it. */
  readonly opaqueDepth?: Float32Array;
}
