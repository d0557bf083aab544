// The geometry of a face at one place in the picture, and its textures there.

import { Face, NORMALS, POSITIONS, TANGENTS } from './face';
import { Footprint } from './footprint';
import { sizeOf } from './memory';
import { Texture } from './texture';
import {
  add,
  all,
  atLeast,
  combine,
  cross,
  dot,
  fourth,
  mix,
  mul,
  root,
  saturate,
  scalar,
  sub,
  unit,
  first,
  second,
  third,
  withFourth,
} from './vector';

/** The most that a ray's origin is lifted off a face, in shading space. */
const MAX_LIFT: f32 = 0.012;

/** A footprint follows the fields. */
@unmanaged
export class Surface {
  weights: v128;
  barycentrics: v128;
  position: v128;
  /** Of unit length, on the side that is seen, and before any normal map. */
  normal: v128;
  face: Face;
  x: f32;
  y: f32;

  @inline
  static bytes(): i32 {
    return sizeOf<Surface>() + sizeOf<Footprint>();
  }

  @inline
  private get footprint(): Footprint {
    return changetype<Footprint>(changetype<usize>(this) + sizeOf<Surface>());
  }

  @inline
  place(face: Face, x: f32, y: f32): void {
    const weights = (this.weights = face.weightsAt(x, y));
    const barycentrics = (this.barycentrics = Face.barycentrics(weights));
    this.position = face.interpolate(POSITIONS, barycentrics);
    this.normal = unit(face.interpolate(NORMALS, barycentrics));
    this.face = face;
    this.x = x;
    this.y = y;
    this.footprint.layout = -1;
  }

  /** A texture's bytes as they are, from 0 to 1. */
  data(texture: Texture): v128 {
    if (this.footprint.layout != texture.layout) this.findFootprint(texture);
    return this.footprint.sumOfBytes(texture.mipmap.texels(0));
  }

  /** Red, green and blue of an sRGB texture, in linear light. */
  @inline
  light(texture: Texture): v128 {
    if (this.footprint.layout != texture.layout) this.findFootprint(texture);
    return this.footprint.sumOfLight(texture.mipmap.texels(0), texture.mipmap.srgb);
  }

  private findFootprint(texture: Texture): void {
    const face = this.face;
    const uvs = face.batch.uvsOf(texture.uvSet);
    const origin = face.uv(uvs, 0);
    const one = sub(face.uv(uvs, 1), origin);
    const other = sub(face.uv(uvs, 2), origin);
    const barycentrics = this.barycentrics;
    const across = Face.changeOf(this.weights, barycentrics, face.weightsAcross);
    const down = Face.changeOf(this.weights, barycentrics, face.weightsDown);
    this.footprint.find(
      texture,
      add(origin, add(mul(one, second(barycentrics)), mul(other, third(barycentrics)))),
      add(
        mul(one, v128.shuffle<f32>(across, down, 1, 1, 5, 5)),
        mul(other, v128.shuffle<f32>(across, down, 2, 2, 6, 6)),
      ),
    );
  }

  /** From tangent space, at unit length. */
  @inline
  fromTangentSpace(v: v128): v128 {
    const normal = this.normal;
    const given = this.face.interpolate(TANGENTS, this.barycentrics);
    const tangent = unit(sub(given, mul(normal, dot(normal, given))));
    return unit(combine(tangent, mul(cross(normal, tangent), fourth(given)), normal, v));
  }

  mappedNormal(texture: Texture, scale: f32): v128 {
    const texel = this.data(texture);
    return this.fromTangentSpace(mul(sub(add(texel, texel), all(1)), f32x4.replace_lane(all(scale), 2, 1)));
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
