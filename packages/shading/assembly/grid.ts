import { Lanes } from './lanes';
import {
  add,
  all,
  atLeast,
  atMost,
  choose,
  div,
  first,
  fourth,
  mix,
  mul,
  oneMinus,
  second,
  sub,
  third,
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
    return Grid.bilinear(upper, upper + this.rowBytes, first(fraction), second(fraction));
  }

  /** For four places, each in a square grid of its own size and address. */
  @inline
  static sampleLanes(sizes: v128, nodes: v128, x: v128, y: v128, out: Lanes): void {
    const across = mul(x, sizes);
    const down = mul(y, sizes);
    const column = f32x4.floor(across);
    const row = f32x4.floor(down);
    const stride = add(sizes, all(1));
    const upper = i32x4.add(nodes, i32x4.shl(toWhole(add(mul(row, stride), column)), 4));
    const lower = i32x4.add(upper, i32x4.shl(toWhole(stride), 4));
    const right = sub(across, column);
    const below = sub(down, row);
    out.transpose(
      Grid.bilinear(i32x4.extract_lane(upper, 0), i32x4.extract_lane(lower, 0), first(right), first(below)),
      Grid.bilinear(i32x4.extract_lane(upper, 1), i32x4.extract_lane(lower, 1), second(right), second(below)),
      Grid.bilinear(i32x4.extract_lane(upper, 2), i32x4.extract_lane(lower, 2), third(right), third(below)),
      Grid.bilinear(i32x4.extract_lane(upper, 3), i32x4.extract_lane(lower, 3), fourth(right), fourth(below)),
    );
  }

  /** For four places in this grid, which must be square. */
  sampleFour(x: v128, y: v128, out: Lanes): void {
    Grid.sampleLanes(first(this.size), i32x4.splat(i32(this.nodes)), x, y, out);
  }

  @inline
  private static bilinear(upper: usize, lower: usize, across: v128, down: v128): v128 {
    const top = mix(v128.load(upper), v128.load(upper, 16), across);
    return mix(top, mix(v128.load(lower), v128.load(lower, 16), across), down);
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
