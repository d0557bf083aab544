import { gather } from './memory';
import { add, all, atLeast, div, first, fourth, mul, root, second, sub, third } from './vector';

/** Four vectors side by side: a lane for each. */
@unmanaged
export class Lanes {
  x: v128;
  y: v128;
  z: v128;
  w: v128;

  @inline
  set(x: v128, y: v128, z: v128): void {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  @inline
  setAll(v: v128): void {
    this.set(first(v), second(v), third(v));
    this.w = fourth(v);
  }

  /** From four vectors that lie `stride` bytes apart. */
  @inline
  load(address: usize, stride: usize): void {
    this.transpose(
      v128.load(address),
      v128.load(address + stride),
      v128.load(address + 2 * stride),
      v128.load(address + 3 * stride),
    );
  }

  @inline
  transpose(a: v128, b: v128, c: v128, d: v128): void {
    const lowAb = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
    const lowCd = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
    const highAb = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
    const highCd = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
    this.x = v128.shuffle<i64>(lowAb, lowCd, 0, 2);
    this.y = v128.shuffle<i64>(lowAb, lowCd, 1, 3);
    this.z = v128.shuffle<i64>(highAb, highCd, 0, 2);
    this.w = v128.shuffle<i64>(highAb, highCd, 1, 3);
  }

  /** The sum of the four vectors. */
  @inline
  total(): v128 {
    const xy = add(v128.shuffle<f32>(this.x, this.y, 0, 4, 1, 5), v128.shuffle<f32>(this.x, this.y, 2, 6, 3, 7));
    const zw = add(v128.shuffle<f32>(this.z, this.w, 0, 4, 1, 5), v128.shuffle<f32>(this.z, this.w, 2, 6, 3, 7));
    return add(v128.shuffle<i64>(xy, zw, 0, 2), v128.shuffle<i64>(xy, zw, 1, 3));
  }

  /** One component of all four: 0 is `x`. */
  @inline
  row(index: i32): v128 {
    return v128.load(changetype<usize>(this) + index * 16);
  }

  @inline
  setRow(index: i32, v: v128): void {
    v128.store(changetype<usize>(this) + index * 16, v);
  }

  /** One component of one vector, in all lanes. */
  @inline
  splat(row: i32, lane: i32): v128 {
    return v128.load32_splat(changetype<usize>(this) + row * 16 + lane * 4);
  }

  /** One of the four vectors. */
  lane(index: i32): v128 {
    return gather(changetype<usize>(this) + index * 4, i32x4(0, 16, 32, 48));
  }

  setLane(index: i32, v: v128): void {
    const address = changetype<usize>(this) + index * 4;
    v128.store32_lane(address, v, 0);
    v128.store32_lane(address, v, 1, 16);
    v128.store32_lane(address, v, 2, 32);
    v128.store32_lane(address, v, 3, 48);
  }

  @inline
  copy(other: Lanes): void {
    this.set(other.x, other.y, other.z);
    this.w = other.w;
  }

  /** Leaves `w` as it is. */
  @inline
  multiply(other: Lanes): void {
    this.set(mul(this.x, other.x), mul(this.y, other.y), mul(this.z, other.z));
  }

  @inline
  get greatest(): v128 {
    return atLeast(atLeast(this.x, this.y), this.z);
  }

  @inline
  dot(other: Lanes): v128 {
    return add(add(mul(this.x, other.x), mul(this.y, other.y)), mul(this.z, other.z));
  }

  /** With one vector for all lanes. */
  @inline
  dotAll(v: v128): v128 {
    return add(add(mul(this.x, first(v)), mul(this.y, second(v))), mul(this.z, third(v)));
  }

  @inline
  scale(factor: v128): void {
    this.set(mul(this.x, factor), mul(this.y, factor), mul(this.z, factor));
  }

  /** Becomes a × s + b × t. */
  @inline
  blend(a: Lanes, s: v128, b: Lanes, t: v128): void {
    this.set(add(mul(a.x, s), mul(b.x, t)), add(mul(a.y, s), mul(b.y, t)), add(mul(a.z, s), mul(b.z, t)));
  }

  /** Adds a colour, times a number for each lane. */
  @inline
  addAll(color: v128, amount: v128): void {
    this.set(
      add(this.x, mul(first(color), amount)),
      add(this.y, mul(second(color), amount)),
      add(this.z, mul(third(color), amount)),
    );
  }

  @inline
  cross(a: Lanes, b: Lanes): void {
    this.set(sub(mul(a.y, b.z), mul(a.z, b.y)), sub(mul(a.z, b.x), mul(a.x, b.z)), sub(mul(a.x, b.y), mul(a.y, b.x)));
  }

  /** Becomes the unit vectors from four points to a homogeneous place, which may be a direction. Returns the squared distances. */
  @inline
  towards(place: v128, from: Lanes): v128 {
    const w = v128.shuffle<f32>(place, place, 3, 3, 3, 3);
    this.set(sub(first(place), mul(from.x, w)), sub(second(place), mul(from.y, w)), sub(third(place), mul(from.z, w)));
    return this.normalize();
  }

  /** Returns the squared lengths that they had. */
  @inline
  normalize(): v128 {
    const squared = atLeast(this.dot(this), all(1e-24));
    this.scale(div(all(1), root(squared)));
    return squared;
  }
}
