import { Batch } from './scene';
import { add, all, atLeast, combine, div, leastOfThree, mul, scalar, sumOfThree } from './vector';

// What is interpolated, as byte offsets. Each has a vector for each corner, in shading space.
/** On the side that is seen. */
export const NORMALS = 0;
export const COLORS = 48;
/** With 1 in the fourth lane. */
export const POSITIONS = 96;
/** With the handedness in the fourth lane. */
export const TANGENTS = 144;
const CORNER_BYTES = 192;

/** A triangle, line or point that has been set up for one view. */
@unmanaged
export class Face {
  /** A lane for each corner: its weight at the anchor, and the changes of that across and down. */
  weights: v128;
  weightsAcross: v128;
  weightsDown: v128;
  /** Of unit length, towards the camera. */
  normal: v128;
  /** The index of each corner's vertex. */
  vertices: v128;
  /** A place in the picture near the face, from which float32 is precise enough. */
  anchorX: f32;
  anchorY: f32;
  id: u32;
  batch: Batch;
  /** How fast its normal turns along it: above 0 where it bulges towards the camera. */
  curvature: f32;
  /** Of the normals within one pixel, in the units of GGX's alpha squared. */
  normalVariance: f32;
  /** The length of one of its mesh's units. */
  unit: f32;
  isFront: bool;
  /** How many points that wait to be shaded lie on it. */
  pins: i32;

  @inline
  vertex(corner: i32): usize {
    return load<usize>(changetype<usize>(this) + corner * 4, offsetof<Face>('vertices'));
  }

  @inline
  setVertex(corner: i32, vertex: usize): void {
    store<usize>(changetype<usize>(this) + corner * 4, vertex, offsetof<Face>('vertices'));
  }

  /** A corner's (u, v, u, v), from an array of texture coordinates. */
  @inline
  uv(uvs: usize, corner: i32): v128 {
    return v128.load64_splat(uvs + this.vertex(corner) * 8);
  }

  @inline
  corner(attribute: i32, corner: i32): v128 {
    return v128.load(changetype<usize>(this) + attribute + corner * 16, FIELD_BYTES);
  }

  @inline
  setCorner(attribute: i32, corner: i32, value: v128): void {
    v128.store(changetype<usize>(this) + attribute + corner * 16, value, FIELD_BYTES);
  }

  /** Snapping can put a covered place just outside the true triangle, so no weight is let below zero. */
  @inline
  weightsAt(x: f32, y: f32): v128 {
    const offset = add(mul(this.weightsAcross, all(x - this.anchorX)), mul(this.weightsDown, all(y - this.anchorY)));
    return atLeast(add(this.weights, offset), all(1e-30));
  }

  contains(x: f32, y: f32): bool {
    return scalar(leastOfThree(this.weightsAt(x, y))) > 1e-30;
  }

  /** The weights are linear in the picture, so dividing by their sum is perspective-correct. */
  @inline
  static barycentrics(weights: v128): v128 {
    return div(weights, sumOfThree(weights));
  }

  @inline
  interpolate(attribute: i32, barycentrics: v128): v128 {
    return combine(this.corner(attribute, 0), this.corner(attribute, 1), this.corner(attribute, 2), barycentrics);
  }
}

export const FIELD_BYTES = (i32(offsetof<Face>()) + 15) & -16;
export const FACE_BYTES = FIELD_BYTES + CORNER_BYTES;
