// Up to four points of one batch, a lane each: their geometry, and their textures.

import { Face, FIELD_BYTES, NORMALS, POSITIONS, TANGENTS } from './face';
import { Footprint } from './footprint';
import { Lanes } from './lanes';
import { at, firsts, gather, pairs, seconds, sizeOf } from './memory';
import { Batch } from './scene';
import { Texture } from './texture';
import { add, all, atLeast, div, first, mul, sub } from './vector';

const LANES = 11;

/** The `Lanes` named here follow the fields, and then a footprint. */
@unmanaged
export class Surface {
  /** A `Face` for each point, where it is in the picture, and the address of the `Sums` that it is added to. */
  faces: v128;
  x: v128;
  y: v128;
  targets: v128;
  /** One over the sum of the weights. */
  perWeight: v128;
  batch: Batch;
  count: i32;
  isOneFace: bool;
  /** Each point is all of its pixel, and its face is not pinned. */
  isSquare: bool;

  @inline
  static bytes(): i32 {
    return sizeOf<Surface>() + LANES * sizeOf<Lanes>() + Footprint.bytes();
  }

  @inline
  private lanes(index: i32): Lanes {
    return at<Lanes>(changetype<usize>(this) + sizeOf<Surface>(), index);
  }

  /** A row for each point, not a lane: how much of its light reaches its pixel, and the share that it covers. */
  @inline
  get shares(): Lanes {
    return this.lanes(0);
  }

  /** Of the three corners, and their changes with a pixel across and down. */
  @inline
  get weights(): Lanes {
    return this.lanes(1);
  }

  @inline
  get weightsAcross(): Lanes {
    return this.lanes(2);
  }

  @inline
  get weightsDown(): Lanes {
    return this.lanes(3);
  }

  @inline
  get barycentrics(): Lanes {
    return this.lanes(4);
  }

  @inline
  get position(): Lanes {
    return this.lanes(5);
  }

  /** Of unit length, on the side that is seen, and before any normal map. */
  @inline
  get normal(): Lanes {
    return this.lanes(6);
  }

  @inline
  private get tangent(): Lanes {
    return this.lanes(7);
  }

  @inline
  private get bitangent(): Lanes {
    return this.lanes(8);
  }

  /** How (u, v) changes: across in x and y, and down in z and w. */
  @inline
  private get steps(): Lanes {
    return this.lanes(9);
  }

  /** What was last read from a texture. */
  @inline
  get texel(): Lanes {
    return this.lanes(10);
  }

  @inline
  private get footprint(): Footprint {
    return changetype<Footprint>(this.lanes(LANES));
  }

  @inline
  face(lane: i32): Face {
    return load<Face>(changetype<usize>(this) + lane * 4, offsetof<Surface>('faces'));
  }

  @inline
  across(lane: i32): f32 {
    return load<f32>(changetype<usize>(this) + lane * 4, offsetof<Surface>('x'));
  }

  @inline
  down(lane: i32): f32 {
    return load<f32>(changetype<usize>(this) + lane * 4, offsetof<Surface>('y'));
  }

  @inline
  target(lane: i32): usize {
    return load<usize>(changetype<usize>(this) + lane * 4, offsetof<Surface>('targets'));
  }

  /** A point fills the lanes from its own on, so that those which stay unused hold a valid one. */
  @inline
  add(face: Face, x: f32, y: f32): void {
    const isLater = i32x4.ge_s(i32x4(0, 1, 2, 3), i32x4.splat(this.count++));
    this.faces = v128.bitselect(i32x4.splat(changetype<i32>(face)), this.faces, isLater);
    this.x = v128.bitselect(all(x), this.x, isLater);
    this.y = v128.bitselect(all(y), this.y, isLater);
    this.batch = face.batch;
    face.pins++;
  }

  @inline
  addWeighted(face: Face, x: f32, y: f32, share: v128, target: usize): void {
    this.shares.setRow(this.count, share);
    store<usize>(changetype<usize>(this) + this.count * 4, target, offsetof<Surface>('targets'));
    this.add(face, x, y);
  }

  /** The centres of 2×2 pixels, from their corner. */
  @inline
  setSquare(face: Face, left: f32, top: f32, targets: v128): void {
    this.faces = i32x4.splat(changetype<i32>(face));
    this.x = add(all(left), f32x4(0.5, 1.5, 0.5, 1.5));
    this.y = add(all(top), f32x4(0.5, 0.5, 1.5, 1.5));
    this.targets = targets;
    this.batch = face.batch;
    this.count = 4;
    this.isSquare = true;
  }

  @inline
  clear(): void {
    for (let lane = 0; !this.isSquare && lane < this.count; lane++) this.face(lane).pins--;
    this.count = 0;
    this.isSquare = false;
  }

  /** One number of each point's face. */
  @inline
  numbers(field: usize): v128 {
    return this.isOneFace ? v128.load32_splat(changetype<usize>(this.face(0)) + field) : gather(field, this.faces);
  }

  @inline
  private vectors(field: usize, out: Lanes): void {
    const address = changetype<usize>(this.face(0)) + field;
    if (this.isOneFace)
      out.set(v128.load32_splat(address), v128.load32_splat(address, 4), v128.load32_splat(address, 8));
    else out.transpose(v128.load(address), this.vectorOf(1, field), this.vectorOf(2, field), this.vectorOf(3, field));
  }

  @inline
  private vectorOf(lane: i32, field: usize): v128 {
    return v128.load(changetype<usize>(this.face(lane)) + field);
  }

  /** Finds the barycentrics, as `Face` does for one point. */
  locate(): void {
    this.isOneFace = i32x4.all_true(i32x4.eq(this.faces, first(this.faces)));
    const weights = this.weights;
    const across = this.weightsAcross;
    const down = this.weightsDown;
    this.vectors(offsetof<Face>('weights'), weights);
    this.vectors(offsetof<Face>('weightsAcross'), across);
    this.vectors(offsetof<Face>('weightsDown'), down);
    const x = sub(this.x, this.numbers(offsetof<Face>('anchorX')));
    const y = sub(this.y, this.numbers(offsetof<Face>('anchorY')));
    const a = atLeast(add(weights.x, add(mul(across.x, x), mul(down.x, y))), all(1e-30));
    const b = atLeast(add(weights.y, add(mul(across.y, x), mul(down.y, y))), all(1e-30));
    const c = atLeast(add(weights.z, add(mul(across.z, x), mul(down.z, y))), all(1e-30));
    const perWeight = (this.perWeight = div(all(1), add(add(a, b), c)));
    weights.set(a, b, c);
    this.barycentrics.set(mul(a, perWeight), mul(b, perWeight), mul(c, perWeight));
    this.footprint.layout = -1;
  }

  /** Finds the position and the normal as well. */
  place(): void {
    this.locate();
    this.interpolate(POSITIONS, this.position);
    this.interpolate(NORMALS, this.normal);
    this.normal.normalize();
  }

  /** x, y and z of an attribute of the corners. */
  @inline
  interpolate(attribute: i32, out: Lanes): void {
    if (!this.isOneFace) {
      out.transpose(
        this.interpolateAt(0, attribute),
        this.interpolateAt(1, attribute),
        this.interpolateAt(2, attribute),
        this.interpolateAt(3, attribute),
      );
      return;
    }
    const corners = changetype<usize>(this.face(0)) + FIELD_BYTES + attribute;
    out.set(this.weighCorners(corners), this.weighCorners(corners + 4), this.weighCorners(corners + 8));
  }

  @inline
  private weighCorners(corners: usize): v128 {
    const b = this.barycentrics;
    return add(
      add(mul(v128.load32_splat(corners), b.x), mul(v128.load32_splat(corners, 16), b.y)),
      mul(v128.load32_splat(corners, 32), b.z),
    );
  }

  @inline
  private interpolateAt(lane: i32, attribute: i32): v128 {
    const face = this.face(lane);
    const b = changetype<usize>(this.barycentrics) + lane * 4;
    const two = add(
      mul(face.corner(attribute, 0), v128.load32_splat(b)),
      mul(face.corner(attribute, 1), v128.load32_splat(b, 16)),
    );
    return add(two, mul(face.corner(attribute, 2), v128.load32_splat(b, 32)));
  }

  /** The fourth number of an attribute. As a difference, so that a face with one value has exactly that value. */
  interpolateFourth(attribute: i32): v128 {
    const base = this.numbers(FIELD_BYTES + attribute + 12);
    const one = mul(sub(this.numbers(FIELD_BYTES + attribute + 28), base), this.barycentrics.y);
    return add(base, add(one, mul(sub(this.numbers(FIELD_BYTES + attribute + 44), base), this.barycentrics.z)));
  }

  /** A texture's bytes as they are, from 0 to 1. */
  data(texture: Texture): Lanes {
    if (this.footprint.layout != texture.layout) this.findFootprint(texture, true);
    return this.footprint.sumOfBytes(texture.mipmap.texels(0), this.texel);
  }

  /** Red, green and blue of an sRGB texture, in linear light. */
  light(texture: Texture): Lanes {
    if (this.footprint.layout != texture.layout) this.findFootprint(texture, true);
    return this.footprint.sumOfLight(texture.mipmap.texels(0), texture.mipmap.srgb, this.texel);
  }

  /** Not sharpened, so that the holes of a cut-out do not flicker. */
  alpha(texture: Texture): v128 {
    this.findFootprint(texture, false);
    return this.footprint.sumOfBytes(texture.mipmap.texels(0), this.texel).w;
  }

  /** u of a corner of each point's face, leaving v in the texel's `x`. */
  @inline
  private cornerU(uvs: usize, corner: i32): v128 {
    const one = uvs + this.face(0).vertex(corner) * 8;
    if (this.isOneFace) {
      this.texel.x = v128.load32_splat(one, 4);
      return v128.load32_splat(one);
    }
    const low = pairs(one, uvs + this.face(1).vertex(corner) * 8);
    const high = pairs(uvs + this.face(2).vertex(corner) * 8, uvs + this.face(3).vertex(corner) * 8);
    this.texel.x = seconds(low, high);
    return firsts(low, high);
  }

  private findFootprint(texture: Texture, isSharpened: bool): void {
    const uvs = this.batch.uvsOf(texture.uvSet);
    const u = this.cornerU(uvs, 0);
    const v = this.texel.x;
    const u1 = sub(this.cornerU(uvs, 1), u);
    const v1 = sub(this.texel.x, v);
    const u2 = sub(this.cornerU(uvs, 2), u);
    const v2 = sub(this.texel.x, v);
    const b = this.barycentrics;
    const offsetU = add(mul(u1, b.y), mul(u2, b.z));
    const offsetV = add(mul(v1, b.y), mul(v2, b.z));
    const steps = this.steps;
    steps.x = this.changeOf(u1, u2, offsetU, this.weightsAcross);
    steps.y = this.changeOf(v1, v2, offsetV, this.weightsAcross);
    steps.z = this.changeOf(u1, u2, offsetU, this.weightsDown);
    steps.w = this.changeOf(v1, v2, offsetV, this.weightsDown);
    this.footprint.find(texture, add(u, offsetU), add(v, offsetV), steps, isSharpened);
  }

  /** Of a value that is 0 at the first corner, when the weights change by `step`. */
  @inline
  private changeOf(atSecond: v128, atThird: v128, value: v128, step: Lanes): v128 {
    const total = add(add(step.x, step.y), step.z);
    return mul(sub(add(mul(atSecond, step.y), mul(atThird, step.z)), mul(value, total)), this.perWeight);
  }

  /** Turns four vectors from tangent space, to unit length. */
  fromTangentSpace(x: v128, y: v128, z: v128, out: Lanes): void {
    const normal = this.normal;
    const tangent = this.tangent;
    const bitangent = this.bitangent;
    this.interpolate(TANGENTS, tangent);
    tangent.blend(tangent, all(1), normal, f32x4.neg(normal.dot(tangent)));
    tangent.normalize();
    bitangent.cross(normal, tangent);
    out.blend(tangent, x, bitangent, mul(y, this.numbers(FIELD_BYTES + TANGENTS + 12)));
    out.blend(out, all(1), normal, z);
    out.normalize();
  }

  mapNormal(texture: Texture, scale: f32, out: Lanes): void {
    const texel = this.data(texture);
    const x = mul(sub(add(texel.x, texel.x), all(1)), all(scale));
    const y = mul(sub(add(texel.y, texel.y), all(1)), all(scale));
    this.fromTangentSpace(x, y, sub(add(texel.z, texel.z), all(1)), out);
  }
}
