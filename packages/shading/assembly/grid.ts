import {
  add,
  all,
  atLeast,
  atMost,
  choose,
  div,
  first,
  mix,
  mul,
  oneMinus,
  second,
  sub,
  timesSign,
  toWhole,
} from './vector';

/** A vector at each node of a lattice over the unit square, edges included. A spare row and node follow. @shared */
@unmanaged
export class Grid {
  /** The spaces between nodes, across and down. */
  size: v128;
  nodes: usize;
  rowBytes: i32;

  @inline
  node(column: i32, row: i32): usize {
    return this.nodes + row * this.rowBytes + column * 16;
  }

  /** Bilinear. `place` has x and y, from 0 to 1. */
  @inline
  sample(place: v128): v128 {
    const scaled = mul(place, this.size);
    const corner = f32x4.floor(scaled);
    const fraction = sub(scaled, corner);
    const whole = toWhole(corner);
    const upper = this.node(i32x4.extract_lane(whole, 0), i32x4.extract_lane(whole, 1));
    const lower = upper + this.rowBytes;
    const across = first(fraction);
    const top = mix(v128.load(upper), v128.load(upper, 16), across);
    return mix(top, mix(v128.load(lower), v128.load(lower, 16), across), second(fraction));
  }
}

// The sphere is laid on the square as an octahedron, with +Y in the middle. Engelhardt and Dachsbacher, 2008.

/** For four directions of any length: x on the square. With `x` and `z` swapped, y. */
export function octahedral(x: v128, y: v128, z: v128): v128 {
  const sum = atLeast(add(add(f32x4.abs(x), f32x4.abs(y)), f32x4.abs(z)), all(1e-20));
  const folded = timesSign(sub(sum, f32x4.abs(z)), x);
  const place = add(mul(div(choose(f32x4.lt(y, all(0)), folded, x), sum), all(0.5)), all(0.5));
  return atMost(atLeast(place, all(0)), all(1));
}

/** The place of one direction. */
export function placeOf(direction: v128): v128 {
  const xz = v128.shuffle<f32>(direction, direction, 0, 2, 0, 2);
  return octahedral(xz, second(direction), v128.shuffle<f32>(direction, direction, 2, 0, 2, 0));
}

/** The point of the octahedron at a place on the square. */
export function directionAt(across: f32, down: f32): v128 {
  const flat = f32x4(2 * across - 1, 0, 2 * down - 1, 0);
  const y: f32 = 1 - abs<f32>(2 * across - 1) - abs<f32>(2 * down - 1);
  const folded = timesSign(oneMinus(f32x4.abs(v128.shuffle<f32>(flat, flat, 2, 1, 0, 3))), flat);
  return f32x4.replace_lane(f32x4.replace_lane(y < 0 ? folded : flat, 1, y), 3, 0);
}
