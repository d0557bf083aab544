// A second, closer look at a box whose rectangle is not hidden. Seen at an angle, a box fills little of its rectangle.
// It lies within three strips, one along each of its axes, which leave about the hexagon that it really covers.

import { highHalves, lowHalves, reciprocalW, STAMP, transform, XY, ZW } from '@zb/rasterizer/assembly';
import { CELL_COLUMN_BITS, CELL_HEIGHT_BITS, CELL_ROW_BITS, CELL_WIDTH_BITS, MARGIN } from './cells';
import { Pyramid } from './pyramid';

/** In columns for each row. Any slope gives a true bound, and the rectangle does the work of a flatter one. */
const MAX_SLOPE: f32 = 64;

/** More than the error of a column in float32, as a share of its terms. */
const COLUMN_ROUNDING: f32 = 1.0 / f32(1 << 20);

/** Two f32 for each corner, then a vector each of the strips' slopes, left sides and right sides. */
const SLOPES = 64;
const LEFTS = SLOPES + 16;
const RIGHTS = LEFTS + 16;
export const HEXAGON_BYTES = RIGHTS + 16;

function side(extent: v128, isGreatest: i32): v128 {
  return isGreatest ? highHalves(extent, extent) : lowHalves(extent, extent);
}

/** Finds the strips, in cells. The box must need no clipping. */
export function findHexagon(hexagon: usize, m: usize, xs: v128, ys: v128, zs: v128): void {
  const toCells = f64x2(1.0 / f64(1 << CELL_WIDTH_BITS), 1.0 / f64(1 << CELL_HEIGHT_BITS));
  // A lane for each axis.
  const bits = i32x4(1, 2, 4, 0);
  let right = f32x4.splat(0);
  let down = right;
  for (let corner = 0; corner < 8; corner++) {
    const x = side(xs, corner & 1);
    const y = side(ys, corner & 2);
    const z = side(zs, corner & 4);
    const place = f64x2.mul(f64x2.mul(transform(m + XY, x, y, z), reciprocalW(transform(m + ZW, x, y, z))), toCells);
    v128.store64_lane(hexagon + corner * 8, f32x4.demote_f64x2_zero(place), 0);
    const signs = i32x4.shl(i32x4.eq(v128.and(i32x4.splat(corner), bits), bits), 31);
    right = f32x4.add(right, v128.xor(v128.load32_splat(hexagon + corner * 8), signs));
    down = f32x4.add(down, v128.xor(v128.load32_splat(hexagon + corner * 8, 4), signs));
  }
  const ratios = f32x4.div(right, down);
  const slopes = v128.and(ratios, f32x4.le(f32x4.abs(ratios), f32x4.splat(MAX_SLOPE)));

  let least = f32x4.splat(Infinity);
  let greatest = f32x4.neg(least);
  let size = f32x4.splat(0);
  for (let corner = 0; corner < 8; corner++) {
    const x = v128.load32_splat(hexagon + corner * 8);
    const shift = f32x4.mul(slopes, v128.load32_splat(hexagon + corner * 8, 4));
    least = f32x4.pmin(least, f32x4.sub(x, shift));
    greatest = f32x4.pmax(greatest, f32x4.sub(x, shift));
    size = f32x4.pmax(size, f32x4.add(f32x4.abs(x), f32x4.abs(shift)));
  }
  const ofSnapping = f32x4.mul(
    f32x4.add(f32x4.abs(slopes), f32x4.splat(1)),
    f32x4.splat(f32(MARGIN) / f32(1 << CELL_WIDTH_BITS)),
  );
  const margin = f32x4.add(ofSnapping, f32x4.mul(size, f32x4.splat(COLUMN_ROUNDING)));
  // Of a row's top and bottom, the one where the side is farther out.
  const zero = f32x4.splat(0);
  v128.store(hexagon, slopes, SLOPES);
  v128.store(hexagon, f32x4.sub(f32x4.add(least, f32x4.pmin(slopes, zero)), margin), LEFTS);
  v128.store(hexagon, f32x4.add(f32x4.add(greatest, f32x4.pmax(slopes, zero)), margin), RIGHTS);
}

/** Whether `nearest` is strictly behind every cell that both the strips and the box's rectangle reach. */
export function hidesHexagon(pyramid: Pyramid, hexagon: usize, rectangle: v128, nearest: f32): bool {
  const cells = pyramid.cells;
  const depths = f32x4.splat(nearest);
  const firstRow = i32x4.extract_lane(rectangle, 1) >> CELL_HEIGHT_BITS;
  const lastRow = i32x4.extract_lane(rectangle, 3) >> CELL_HEIGHT_BITS;
  const start = i32x4.extract_lane(rectangle, 0) >> CELL_WIDTH_BITS;
  const last = i32x4.extract_lane(rectangle, 2) >> CELL_WIDTH_BITS;
  for (let y = firstRow >> CELL_ROW_BITS; y <= lastRow >> CELL_ROW_BITS; y++) {
    const wholeRows = i32x4.add(i32x4.splat(y << CELL_ROW_BITS), cells.counts);
    const rows = f32x4.convert_i32x4_s(wholeRows);
    let from = f32x4.splat(f32(start));
    let to = f32x4.splat(f32(last));
    for (let strip = hexagon; strip < hexagon + 12; strip += 4) {
      const shift = f32x4.mul(v128.load32_splat(strip + SLOPES), rows);
      from = f32x4.pmax(from, f32x4.add(v128.load32_splat(strip + LEFTS), shift));
      to = f32x4.pmin(to, f32x4.add(v128.load32_splat(strip + RIGHTS), shift));
    }
    const isOutside = v128.or(
      i32x4.gt_s(i32x4.splat(firstRow), wholeRows),
      i32x4.gt_s(wholeRows, i32x4.splat(lastRow)),
    );
    const starts = i32x4.trunc_sat_f32x4_s(from);
    const ends = v128.andnot(i32x4.trunc_sat_f32x4_s(f32x4.add(to, f32x4.splat(1))), isOutside);
    for (let x = (start >> CELL_COLUMN_BITS) & -STAMP; x <= last >> CELL_COLUMN_BITS; x += STAMP) {
      const column = i32x4.splat(x << CELL_COLUMN_BITS);
      const mask = cells.between(i32x4.sub(starts, column), i32x4.sub(ends, column));
      if (pyramid.exposes(pyramid.pixelAt(x, y), mask, depths)) return false;
    }
  }
  return true;
}
