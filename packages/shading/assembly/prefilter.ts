// Blurs an environment with GGX lobes: Karis, "Real shading in Unreal Engine 4", 2013. Each node sums the whole sphere, far
// regions in large blocks and near ones in small, so there is no noise however bright a source is.

import { directionAt, Grid } from './grid';
import { Lanes } from './lanes';
import { at } from './memory';
import {
  add,
  all,
  atLeast,
  atMost,
  div,
  dot,
  fourth,
  luminance,
  mix,
  mul,
  oneMinus,
  root,
  scalar,
  square,
  sumOfFour,
  unit,
  withFourth,
} from './vector';

/** The four quarters of a block of the square. Its `Lanes` are their directions, with solid angles, and their power. */
@unmanaged
class Quarters {
  x: v128;
  y: v128;
  z: v128;
  solidAngle: v128;
  red: v128;
  green: v128;
  blue: v128;
  spare: v128;
}

/** @shared */
@unmanaged
export class Sphere {
  /** Equirectangular RGBA in f32. Alpha is the luminance that belongs to broad key lights. */
  pixels: usize;
  width: i32;
  height: i32;
  /** The same, on the octahedron: what a mirror shows. */
  sharp: Grid;
  /** A quadtree of `Quarters`, in breadth-first order. */
  tree: usize;
  depth: i32;
  leavesKeyLightsOut: bool;

  private pixel(column: i32, row: i32): v128 {
    const wrapped = (column + this.width) % this.width;
    return v128.load(this.pixels + (usize(min(max(row, 0), this.height - 1)) * this.width + wrapped) * 16);
  }

  private radiance(direction: v128): v128 {
    const x = scalar(direction);
    const z = f32x4.extract_lane(direction, 2);
    const across = (Mathf.atan2(z, x) / (2 * Mathf.PI) + 0.5) * f32(this.width) - 0.5;
    const down =
      (Mathf.atan2(sqrt(x * x + z * z), f32x4.extract_lane(direction, 1)) / Mathf.PI) * f32(this.height) - 0.5;
    const column = i32(floor(across));
    const row = i32(floor(down));
    const fraction = all(across - floor(across));
    const upper = mix(this.pixel(column, row), this.pixel(column + 1, row), fraction);
    return mix(
      upper,
      mix(this.pixel(column, row + 1), this.pixel(column + 1, row + 1), fraction),
      all(down - floor(down)),
    );
  }

  resampleRow(row: i32): void {
    const size = scalar(this.sharp.size);
    for (let column = 0; column <= i32(size); column++) {
      v128.store(this.sharp.node(column, row), this.radiance(directionAt(f32(column) / size, f32(row) / size)));
    }
  }

  /** Fills the tree below a block, and gives its power, with its solid angle in the fourth lane. */
  build(index: i32, level: i32, column: i32, row: i32): v128 {
    const block = at<Quarters>(this.tree, index);
    const lanes = changetype<usize>(block);
    const side = f32(2 << level);
    let sum = all(0);
    for (let i = 0; i < 4; i++) {
      const x = 2 * column + (i & 1);
      const y = 2 * row + (i >> 1);
      let direction = directionAt((f32(x) + 0.5) / side, (f32(y) + 0.5) / side);
      let power: v128;
      if (level + 1 < this.depth) {
        power = this.build(4 * index + 1 + i, level + 1, x, y);
        const parts = at<Quarters>(this.tree, 4 * index + 1 + i);
        const weights = parts.solidAngle;
        direction = f32x4(total(parts.x, weights), total(parts.y, weights), total(parts.z, weights), 0);
      } else {
        let color = this.sharp.sample(f32x4((f32(x) + 0.5) / side, (f32(y) + 0.5) / side, 0, 0));
        if (this.leavesKeyLightsOut)
          color = mul(color, atLeast(oneMinus(div(fourth(color), luminance(color))), all(0)));
        const squared = dot(direction, direction);
        power = div(mul(withFourth(color, all(1)), all(4 / (side * side))), mul(squared, root(squared)));
      }
      v128.store(lanes + i * 16, withFourth(unit(direction), power));
      v128.store(lanes + 64 + i * 16, power);
      sum = add(sum, power);
    }
    changetype<Lanes>(lanes).load(lanes, 16);
    changetype<Lanes>(lanes + 64).load(lanes + 64, 16);
    return sum;
  }

  /** The weighted power of a block, and the weight in the fourth lane. */
  private gather(index: i32, level: i32, direction: v128, alpha: f32): v128 {
    const block = at<Quarters>(this.tree, index);
    const cosine = changetype<Lanes>(block).dotAll(direction);
    const alphaSquared = all(alpha * alpha);
    // The squared sine of half the angle, which is the angle of the half vector.
    const away = mul(oneMinus(cosine), all(0.5));
    let weight = div(atLeast(cosine, all(0)), square(mix(alphaSquared, all(1), away)));
    let sum = all(0);
    if (level + 1 < this.depth) {
      // The lobe changes little over a block that is narrow beside its distance, or beside the lobe.
      const scale = atMost(atLeast(mul(away, all(4)), alphaSquared), all(0.5));
      const isWide = v128.and(
        f32x4.gt(block.solidAngle, mul(scale, all(0.3))),
        f32x4.gt(add(cosine, root(block.solidAngle)), all(0)),
      );
      weight = v128.andnot(weight, isWide);
      for (let rest = i32x4.bitmask(isWide); rest; rest &= rest - 1) {
        sum = add(sum, this.gather(4 * index + 1 + ctz(rest), level + 1, direction, alpha));
      }
    }
    return add(
      sum,
      f32x4(
        total(block.red, weight),
        total(block.green, weight),
        total(block.blue, weight),
        total(block.solidAngle, weight),
      ),
    );
  }

  /** An `alpha` of 1 weighs by the cosine alone, and so gives irradiance over π. The fourth lane gets the luminance. */
  blurRow(grid: Grid, alpha: f32, row: i32): void {
    const size = scalar(grid.size);
    for (let column = 0; column <= i32(size); column++) {
      const sum = this.gather(0, 0, unit(directionAt(f32(column) / size, f32(row) / size)), alpha);
      const color = div(sum, fourth(sum));
      v128.store(grid.node(column, row), withFourth(color, luminance(color)));
    }
  }
}

function total(values: v128, weights: v128): f32 {
  return scalar(sumOfFour(mul(values, weights)));
}
