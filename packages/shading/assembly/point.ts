// The geometry of a face at one place in the picture, for the work that is done one point at a time.

import { Face, NORMALS, POSITIONS } from './face';
import {
  add,
  all,
  atLeast,
  dot,
  first,
  mix,
  mul,
  root,
  saturate,
  scalar,
  second,
  sub,
  third,
  unit,
  withFourth,
} from './vector';

/** The most that a ray's origin is lifted off a face, in shading space. */
const MAX_LIFT: f32 = 0.012;

@unmanaged
export class SurfacePoint {
  barycentrics: v128;
  position: v128;
  /** Of unit length, on the side that is seen, and before any normal map. */
  normal: v128;
  face: Face;

  place(face: Face, x: f32, y: f32): SurfacePoint {
    const barycentrics = (this.barycentrics = Face.barycentrics(face.weightsAt(x, y)));
    this.position = face.interpolate(POSITIONS, barycentrics);
    this.normal = unit(face.interpolate(NORMALS, barycentrics));
    this.face = face;
    return this;
  }

  /** The plane that shadows are tested against: the smooth one, unless a file's normals are far from the face's own. */
  get planeNormal(): v128 {
    const flat = this.face.normal;
    return unit(mix(flat, this.normal, saturate(mul(sub(dot(flat, this.normal), all(0.8)), all(10)))));
  }

  /**
   * Where rays leave from: the smooth surface that the face stands for, so that its neighbours cast no facets on it.
   * Hanika, "Hacking the shadow terminator", 2021.
   */
  get rayOrigin(): v128 {
    const barycentrics = this.barycentrics;
    let lift = add(mul(this.liftTowards(0), first(barycentrics)), mul(this.liftTowards(1), second(barycentrics)));
    lift = add(lift, mul(this.liftTowards(2), third(barycentrics)));
    const length = scalar(root(dot(lift, lift)));
    return withFourth(add(this.position, length > MAX_LIFT ? mul(lift, all(MAX_LIFT / length)) : lift), all(1));
  }

  @inline
  private liftTowards(corner: i32): v128 {
    const normal = this.face.corner(NORMALS, corner);
    return mul(normal, atLeast(dot(sub(this.face.corner(POSITIONS, corner), this.position), normal), all(0)));
  }
}
