import { Lanes } from './lanes';
import { add, combine, dot, first, fourth, mul, second, sub, third, unit } from './vector';

/**
 * A view, in shading space. For a picture that is the world, moved and scaled so that the scene fits the unit sphere. For
 * a normal map it is camera space. @shared
 */
@unmanaged
export class Camera {
  /** Homogeneous: for a parallel view, the direction towards the eye. */
  eye: v128;
  backward: v128;
  /** A plane, whose value at a point is the width of a pixel there. */
  pixelSize: v128;
  /** Sixteen f64 each: world to shading space, and shading space to homogeneous pixels. */
  fromWorld: usize;
  toPixels: usize;
  /** 1 if the picture is not mirrored, with its y running down, and otherwise −1. */
  sense: f64;
  /** The length of one of the world's units. */
  unit: f32;
  width: i32;
  height: i32;
  /** Unlike that of any other camera that the same workspaces have seen. */
  serial: u32;

  @inline
  pixelSizeAt(position: v128): v128 {
    return add(dot(this.pixelSize, position), fourth(this.pixelSize));
  }

  @inline
  towardsEye(position: v128): v128 {
    return unit(sub(this.eye, mul(position, fourth(this.eye))));
  }
}

/** A 4×4 matrix, by its columns. @shared */
@unmanaged
export class Matrix {
  x: v128;
  y: v128;
  z: v128;
  w: v128;

  @inline
  direction(v: v128): v128 {
    return combine(this.x, this.y, this.z, v);
  }

  /** Four directions. */
  @inline
  turn(from: Lanes, to: Lanes): void {
    const x = from.x;
    const y = from.y;
    const z = from.z;
    to.x = add(add(mul(x, first(this.x)), mul(y, first(this.y))), mul(z, first(this.z)));
    to.y = add(add(mul(x, second(this.x)), mul(y, second(this.y))), mul(z, second(this.z)));
    to.z = add(add(mul(x, third(this.x)), mul(y, third(this.y))), mul(z, third(this.z)));
  }

  @inline
  point(v: v128): v128 {
    return add(this.direction(v), this.w);
  }
}
