// The light that surfaces send each other, coarsely: for each cell of a grid and each of six directions, the mean
// radiance of the surfaces that face the cell from that side, with the near ones counting most.

import { BOUNCE_CELLS } from '../src/layout';
import {
  add,
  all,
  atLeast,
  atMost,
  combine,
  div,
  first,
  fourth,
  mix,
  mul,
  oneMinus,
  saturate,
  second,
  square,
  sub,
  third,
  toWhole,
  withFourth,
} from './vector';

const SIDES = 6;
const CELL_BYTES = SIDES * 16;
/** A border of empty cells lies all round. */
const ROW = BOUNCE_CELLS + 2;
export const BOUNCE_BYTES = ROW * ROW * ROW * CELL_BYTES;

/** What is left of a surface's weight a cell further on. */
const DECAY: f32 = 0.7;

function strideOf(axis: i32): i32 {
  return CELL_BYTES * (axis == 0 ? 1 : axis == 1 ? ROW : ROW * ROW);
}

/** @shared */
@unmanaged
export class Bounce {
  /** Shading space to cells. */
  scale: v128;
  offset: v128;
  /** Weighted radiance, and the weight. Sides 0 to 2 are what is seen looking along +X, +Y and +Z. */
  cells: usize;
  /** The same, of all surfaces. */
  total: v128;

  @inline
  private placeOf(position: v128): v128 {
    return atMost(atLeast(add(mul(position, this.scale), this.offset), all(1)), all(f32(BOUNCE_CELLS) - 0.001));
  }

  @inline
  private cellAt(corner: v128): usize {
    const whole = toWhole(corner);
    const index =
      (i32x4.extract_lane(whole, 2) * ROW + i32x4.extract_lane(whole, 1)) * ROW + i32x4.extract_lane(whole, 0);
    return this.cells + index * CELL_BYTES;
  }

  clear(): void {
    memory.fill(this.cells, 0, BOUNCE_BYTES);
    this.total = f32x4(0, 0, 0, 1e-20);
  }

  /** `area` is in shading space. */
  addSurface(position: v128, normal: v128, radiance: v128, area: f32): void {
    const cell = this.cellAt(f32x4.nearest(this.placeOf(position)));
    const scale = this.scale;
    // As a share of the cell's cross-section.
    const shares = mul(mul(square(normal), all(area)), div(mul(first(scale), mul(second(scale), third(scale))), scale));
    const isAhead = f32x4.gt(normal, all(0));
    const value = withFourth(radiance, all(1));
    // What faces +X is seen by looking along −X.
    accumulateThree(cell + 48, value, v128.and(shares, isAhead));
    accumulateThree(cell, value, v128.andnot(shares, isAhead));
    this.total = add(this.total, mul(value, all(area)));
  }

  /** Carries each side's light through the grid, spreading as it goes, until other surfaces cover it. */
  propagate(side: i32): void {
    const axis = side % 3;
    const back = side < 3 ? strideOf(axis) : -strideOf(axis);
    const across = strideOf((axis + 1) % 3);
    const down = strideOf((axis + 2) % 3);
    let slice = this.cells + side * 16 + strideOf(axis) * (side < 3 ? BOUNCE_CELLS : 1);
    for (let step = 0; step < BOUNCE_CELLS; step++, slice -= back) {
      for (let row = 1; row <= BOUNCE_CELLS; row++) {
        for (let cell = slice + row * down + across, column = 0; column < BOUNCE_CELLS; column++, cell += across) {
          const from = cell + back;
          const beside = add(
            add(v128.load(from - across), v128.load(from + across)),
            add(v128.load(from - down), v128.load(from + down)),
          );
          const carried = mul(add(beside, v128.load(from)), all(DECAY / 5));
          const own = v128.load(cell);
          v128.store(cell, add(own, mul(carried, oneMinus(mul(saturate(fourth(own)), all(0.9))))));
        }
      }
    }
  }

  /** Writes the weighted radiance on each of the six sides of a point. Where no surface is known, it is the mean of all. */
  sample(position: v128, out: usize): void {
    const place = this.placeOf(position);
    const corner = f32x4.floor(place);
    const fraction = sub(place, corner);
    const otherwise = mul(div(this.total, fourth(this.total)), all(1e-4));
    let cell = this.cellAt(corner);
    for (let side = 0; side < SIDES; side++, cell += 16) {
      const near = Bounce.bilinear(cell, fraction);
      const sum = add(mix(near, Bounce.bilinear(cell + strideOf(2), fraction), third(fraction)), otherwise);
      v128.store(out + side * 16, sum);
    }
  }

  @inline
  private static bilinear(cell: usize, fraction: v128): v128 {
    const upper = mix(v128.load(cell), v128.load(cell, CELL_BYTES), first(fraction));
    const lower = mix(v128.load(cell, ROW * CELL_BYTES), v128.load(cell, (ROW + 1) * CELL_BYTES), first(fraction));
    return mix(upper, lower, second(fraction));
  }
}

/** The mean radiance of the six sides from `sample`, by weights for +X, +Y and +Z and for their opposites. */
export function weighSides(sides: usize, ahead: v128, behind: v128): v128 {
  const front = combine(v128.load(sides), v128.load(sides, 16), v128.load(sides, 32), ahead);
  const sum = add(front, combine(v128.load(sides, 48), v128.load(sides, 64), v128.load(sides, 80), behind));
  return div(sum, atLeast(fourth(sum), all(1e-30)));
}

function accumulateThree(address: usize, value: v128, weights: v128): void {
  v128.store(address, add(v128.load(address), mul(value, first(weights))));
  v128.store(address, add(v128.load(address, 16), mul(value, second(weights))), 16);
  v128.store(address, add(v128.load(address, 32), mul(value, third(weights))), 32);
}
