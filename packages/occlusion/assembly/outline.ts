// Inner conservative rasterization of a convex outline: it covers only the cells that lie wholly inside, at the farthest
// depth that its planes have in each pixel.

import { highHalves, STAMP, SUBPIXEL_BITS, SUBPIXELS } from '@zb/rasterizer/assembly';
import { CELL_COLUMN_BITS, CELL_HEIGHT_BITS, CELL_ROW_BITS, CELL_WIDTH_BITS, MARGIN } from './cells';
import { Pyramid } from './pyramid';

/** A box shows no more faces, and they have no more edges. */
export const MAX_PLANES = 3;
const MAX_SIDES = 4 * MAX_PLANES;

/** More than the error of a plane in float32, as a share of its terms. */
const PLANE_ROUNDING: f64 = 1.0 / f64(1 << 21);

/** Adding this leaves the nearest whole number in the low bits of a float32. */
const ROUNDER: f32 = 8388608;

/** A projected vertex, as the rasterizer writes it. */
@unmanaged
export class Vertex {
  x: i32;
  y: i32;
  depth: f32;
  outcode: i32;
}

/** Twice the area, in subpixels. It is positive if the corners run clockwise. */
export function areaOf(a: Vertex, b: Vertex, c: Vertex): i64 {
  return i64(b.x - a.x) * (c.y - a.y) - i64(b.y - a.y) * (c.x - a.x);
}

/** The farthest depth in a pixel, which is counted from the outline's first. */
@unmanaged
export class Plane {
  atFirst: f32;
  perColumn: f32;
  perRow: f32;
}

/** In cells: a row's first or last column is (row − y) × slope + x. */
@unmanaged
class Side {
  x: f32;
  y: f32;
  slope: f32;
}

const RECORD_BYTES = 12;
const PLANES = 64;
const LEFT_SIDES = PLANES + MAX_PLANES * RECORD_BYTES;
const RIGHT_SIDES = LEFT_SIDES + MAX_SIDES * RECORD_BYTES;
export const OUTLINE_BYTES = (RIGHT_SIDES + MAX_SIDES * RECORD_BYTES + 15) & -16;

function spread(record: usize, field: usize): v128 {
  return v128.load32_splat(record + field);
}

function columnsOf(side: usize, rows: v128): v128 {
  const down = f32x4.sub(rows, spread(side, offsetof<Side>('y')));
  return f32x4.add(f32x4.mul(down, spread(side, offsetof<Side>('slope'))), spread(side, offsetof<Side>('x')));
}

function rowTermOf(plane: usize, rows: v128): v128 {
  return f32x4.add(
    spread(plane, offsetof<Plane>('atFirst')),
    f32x4.mul(spread(plane, offsetof<Plane>('perRow')), rows),
  );
}

function depthOn(plane: usize, rowTerm: v128, columns: v128): v128 {
  return f32x4.add(rowTerm, f32x4.mul(spread(plane, offsetof<Plane>('perColumn')), columns));
}

@unmanaged
export class Outline {
  /** The pixels of the picture that its box reaches. */
  left: i32;
  top: i32;
  right: i32;
  bottom: i32;
  /** No part of it is farther. */
  farthest: f32;
  planes: i32;
  /** The rows of cells that lie wholly within its box. */
  private firstRow: i32;
  private endRow: i32;
  private leftEnd: usize;
  private rightEnd: usize;

  @inline
  plane(index: i32): Plane {
    return changetype<Plane>(changetype<usize>(this) + PLANES + index * RECORD_BYTES);
  }

  /** Its pixels, in subpixels. */
  @inline
  get rectangle(): v128 {
    const pixels = v128.load(changetype<usize>(this) + offsetof<Outline>('left'));
    return i32x4.add(i32x4.shl(pixels, SUBPIXEL_BITS), i32x4(0, 0, SUBPIXELS - 1, SUBPIXELS - 1));
  }

  /** Takes the least and greatest of its vertices, lane by lane. Returns false if it is outside the picture. */
  @inline
  begin(least: v128, greatest: v128, picture: v128): bool {
    const first = i32x4.max_s(i32x4.shr_s(i32x4.sub(least, i32x4.splat(MARGIN)), SUBPIXEL_BITS), picture);
    const last = i32x4.min_s(
      i32x4.shr_s(i32x4.add(greatest, i32x4.splat(MARGIN)), SUBPIXEL_BITS),
      highHalves(picture, picture),
    );
    this.left = i32x4.extract_lane(first, 0);
    this.top = i32x4.extract_lane(first, 1);
    this.right = i32x4.extract_lane(last, 0);
    this.bottom = i32x4.extract_lane(last, 1);
    this.farthest = f32x4.extract_lane(least, 2);
    this.firstRow = ((i32x4.extract_lane(least, 1) + MARGIN - 1) >> CELL_HEIGHT_BITS) + 1;
    this.endRow = (i32x4.extract_lane(greatest, 1) - MARGIN) >> CELL_HEIGHT_BITS;
    this.planes = 0;
    this.leftEnd = changetype<usize>(this) + LEFT_SIDES;
    this.rightEnd = changetype<usize>(this) + RIGHT_SIDES;
    return this.left <= this.right && this.top <= this.bottom;
  }

  /** The surface is the farthest of its planes. With no area, this one is level with the farthest vertex. */
  addPlane(a: Vertex, b: Vertex, c: Vertex, area: i64): void {
    const toB = f64(b.depth) - f64(a.depth);
    const toC = f64(c.depth) - f64(a.depth);
    const scale = area ? 1 / f64(area) : 0;
    const perX = (toB * f64(c.y - a.y) - f64(b.y - a.y) * toC) * scale;
    const perY = (f64(b.x - a.x) * toC - toB * f64(c.x - a.x)) * scale;
    const x = (this.left << SUBPIXEL_BITS) + SUBPIXELS / 2 - a.x;
    const y = (this.top << SUBPIXEL_BITS) + SUBPIXELS / 2 - a.y;
    const atCentre = f64(area ? a.depth : this.farthest) + perX * f64(x) + perY * f64(y);
    const toCorner = (abs(perX) + abs(perY)) * (SUBPIXELS / 2 + MARGIN);
    const across = abs(perX) * f64(this.right - this.left + 1) + abs(perY) * f64(this.bottom - this.top + 1);
    const plane = this.plane(this.planes++);
    plane.atFirst = f32(atCentre - toCorner - (abs(atCentre) + across * SUBPIXELS) * PLANE_ROUNDING);
    plane.perColumn = f32(perX * SUBPIXELS);
    plane.perRow = f32(perY * SUBPIXELS);
  }

  /** The sides run clockwise. A level one is the top or the bottom of the box, and needs nothing more. */
  addSide(from: Vertex, to: Vertex): void {
    if (from.y == to.y) return;
    const isLeft = to.y < from.y;
    const side = changetype<Side>(isLeft ? this.leftEnd : this.rightEnd);
    if (isLeft) this.leftEnd += RECORD_BYTES;
    else this.rightEnd += RECORD_BYTES;
    const slope = (f32(to.x - from.x) / f32(to.y - from.y)) * f32(1 << (CELL_HEIGHT_BITS - CELL_WIDTH_BITS));
    // Of a row's top and bottom, the one where the side is farther in. Half a cell makes rounding go inwards too.
    const down = slope > 0 == isLeft ? (1 << CELL_HEIGHT_BITS) + MARGIN : -MARGIN;
    const inwards = MARGIN + (1 << (CELL_WIDTH_BITS - 1));
    side.slope = slope;
    side.y = f32(from.y - down) / f32(1 << CELL_HEIGHT_BITS);
    side.x = f32(from.x + (isLeft ? inwards : -inwards)) / f32(1 << CELL_WIDTH_BITS);
  }

  /** In some pixels, for an outline with one plane. */
  @inline
  depthsAt(xs: v128, ys: v128): v128 {
    const self = changetype<usize>(this);
    const down = f32x4.convert_i32x4_s(i32x4.sub(ys, spread(self, offsetof<Outline>('top'))));
    const across = f32x4.convert_i32x4_s(i32x4.sub(xs, spread(self, offsetof<Outline>('left'))));
    return f32x4.pmax(
      spread(self, offsetof<Outline>('farthest')),
      depthOn(self + PLANES, rowTermOf(self + PLANES, down), across),
    );
  }

  fill(pyramid: Pyramid): void {
    const self = changetype<usize>(this);
    const cells = pyramid.cells;
    const plane0 = self + PLANES;
    const plane1 = plane0 + min(this.planes - 1, 1) * RECORD_BYTES;
    const plane2 = plane0 + (this.planes - 1) * RECORD_BYTES;
    const lowest = f32x4.splat(f32(this.left << CELL_COLUMN_BITS));
    const highest = f32x4.splat(f32((this.right + 1) << CELL_COLUMN_BITS));
    const rounder = f32x4.splat(ROUNDER);
    const bottom = min(this.bottom, (this.endRow - 1) >> CELL_ROW_BITS);
    for (let y = max(this.top, this.firstRow >> CELL_ROW_BITS); y <= bottom; y++) {
      // A lane for each of the pixels' four rows of cells.
      const wholeRows = i32x4.add(i32x4.splat(y << CELL_ROW_BITS), cells.counts);
      const rows = f32x4.convert_i32x4_s(wholeRows);
      let from = lowest;
      let to = highest;
      for (let side = self + LEFT_SIDES; side < this.leftEnd; side += RECORD_BYTES)
        from = f32x4.pmax(from, columnsOf(side, rows));
      for (let side = self + RIGHT_SIDES; side < this.rightEnd; side += RECORD_BYTES)
        to = f32x4.pmin(to, columnsOf(side, rows));
      const isInBox = v128.andnot(
        i32x4.gt_s(spread(self, offsetof<Outline>('endRow')), wholeRows),
        i32x4.gt_s(spread(self, offsetof<Outline>('firstRow')), wholeRows),
      );
      const covers = v128.and(isInBox, f32x4.lt(from, to));
      const starts = i32x4.sub(f32x4.add(v128.bitselect(from, highest, covers), rounder), rounder);
      const ends = i32x4.sub(f32x4.add(v128.and(to, covers), rounder), rounder);
      const leastStarts = i32x4.min_s(starts, highHalves(starts, starts));
      const greatestEnds = i32x4.max_s(ends, highHalves(ends, ends));
      const start = min(i32x4.extract_lane(leastStarts, 0), i32x4.extract_lane(leastStarts, 1));
      const end = max(i32x4.extract_lane(greatestEnds, 0), i32x4.extract_lane(greatestEnds, 1));

      const greatestStarts = i32x4.max_s(starts, highHalves(starts, starts));
      const leastEnds = i32x4.min_s(ends, highHalves(ends, ends));
      const firstWhole = max(i32x4.extract_lane(greatestStarts, 0), i32x4.extract_lane(greatestStarts, 1));
      const lastWhole =
        min(i32x4.extract_lane(leastEnds, 0), i32x4.extract_lane(leastEnds, 1)) - (STAMP << CELL_COLUMN_BITS);

      const down = f32x4.convert_i32x4_s(i32x4.splat(y - this.top));
      const term0 = rowTermOf(plane0, down);
      const term1 = rowTermOf(plane1, down);
      const term2 = rowTermOf(plane2, down);
      for (let x = (start >> CELL_COLUMN_BITS) & -STAMP; x << CELL_COLUMN_BITS < end; x += STAMP) {
        const across = f32x4.convert_i32x4_s(i32x4.add(i32x4.splat(x - this.left), cells.counts));
        const onPlanes = f32x4.pmin(
          f32x4.pmin(depthOn(plane0, term0, across), depthOn(plane1, term1, across)),
          depthOn(plane2, term2, across),
        );
        const depth = f32x4.pmax(spread(self, offsetof<Outline>('farthest')), onPlanes);
        const stamp = pyramid.pixelAt(x, y);
        const column = x << CELL_COLUMN_BITS;
        if (column >= firstWhole && column <= lastWhole) {
          v128.store(stamp, i32x4.max_s(v128.load(stamp), depth));
        } else if (v128.any_true(i32x4.gt_s(depth, v128.load(stamp)))) {
          const columns = i32x4.splat(column);
          pyramid.cover(stamp, cells.between(i32x4.sub(starts, columns), i32x4.sub(ends, columns)), depth);
        }
      }
    }
  }
}
