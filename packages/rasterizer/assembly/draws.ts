// A draw is one cluster of one instance, with what its box says about where it can show.

import { CLUSTER_MAX, CLUSTER_MIN, PLACEMENT_CLIP_PLANE } from '../src/layout';
import { highHalves, intersect, isEmpty, lowHalves, SUBPIXEL_BITS, SUBPIXELS } from './simd';
import {
  coordinate,
  GUARD_BAND,
  lowerLimits,
  OUT_OF_SIGHT,
  outcode,
  snap,
  transform,
  upperLimits,
  XY,
  ZW,
} from './vertices';

/** A vertex's rounding may take it this far outside the depths of its box's corners, relative and absolute. */
const DEPTH_SLACK: f64 = 1e-6;
const DEPTH_FLOOR: f64 = 1e-13;

export const DRAW_BYTES = 32;

@unmanaged
export class Draw {
  rectangle: v128;
  placement: usize;
  cluster: usize;
  /** No fragment of the cluster is nearer than this depth. */
  nearest: f32;
  mayClip: bool;
  /** The box reaches behind the eye, so `rectangle` is the whole picture. */
  isUnbounded: bool;

  /** Fills in the fields from `placement` and `cluster`. Returns false if nothing of it can show in `picture`. */
  measure(picture: v128, reversed: bool, sampleReach: i32 = 0): bool {
    const placement = this.placement;
    const xs = this.extent(0);
    const ys = this.extent(1);
    const zs = this.extent(2);
    const cutAway = leastAndGreatest(placement + PLACEMENT_CLIP_PLANE, xs, ys, zs);
    if (!(f64x2.extract_lane(cutAway, 0) <= 0)) return false;

    // Two corners at a time, which differ in x. Each vector holds one coordinate of both.
    let leastX = f64x2.splat(Infinity);
    let leastY = leastX;
    let leastZ = leastX;
    let leastW = leastX;
    let greatestX = f64x2.neg(leastX);
    let greatestY = greatestX;
    let greatestZ = greatestX;
    let greatestW = greatestX;
    for (let pair = 0; pair < 4; pair++) {
      const y = this.corner(pair << 1, 1);
      const z = this.corner(pair << 1, 2);
      const xy = transformYz(placement + XY, y, z);
      const zw = transformYz(placement + ZW, y, z);
      const w = addX(placement + ZW + 8, xs, highHalves(zw, zw));
      const scale = f64x2.div(f64x2.splat(1), w);
      const across = f64x2.mul(addX(placement + XY, xs, lowHalves(xy, xy)), scale);
      const down = f64x2.mul(addX(placement + XY + 8, xs, highHalves(xy, xy)), scale);
      const depth = f64x2.mul(addX(placement + ZW, xs, lowHalves(zw, zw)), scale);
      leastX = f64x2.pmin(leastX, across);
      greatestX = f64x2.pmax(greatestX, across);
      leastY = f64x2.pmin(leastY, down);
      greatestY = f64x2.pmax(greatestY, down);
      leastZ = f64x2.pmin(leastZ, depth);
      greatestZ = f64x2.pmax(greatestZ, depth);
      leastW = f64x2.pmin(leastW, w);
      greatestW = f64x2.pmax(greatestW, w);
    }
    const leastXy = f64x2.pmin(lowHalves(leastX, leastY), highHalves(leastX, leastY));
    const leastZw = f64x2.pmin(lowHalves(leastZ, leastW), highHalves(leastZ, leastW));
    const greatestXy = f64x2.pmax(lowHalves(greatestX, greatestY), highHalves(greatestX, greatestY));
    const greatestZw = f64x2.pmax(lowHalves(greatestZ, greatestW), highHalves(greatestZ, greatestW));
    if (f64x2.extract_lane(greatestZw, 1) < 0) return false;

    this.isUnbounded = !(f64x2.extract_lane(leastZw, 1) > 0);
    if (this.isUnbounded) {
      this.rectangle = picture;
      this.nearest = reversed ? 1 : 0;
      this.mayClip = true;
      return this.canShowIn(picture);
    }
    const least = f64x2.extract_lane(leastZw, 0) * (1 - DEPTH_SLACK) - DEPTH_FLOOR;
    const greatest = f64x2.extract_lane(greatestZw, 0) * (1 + DEPTH_SLACK) + DEPTH_FLOOR;
    const reach = f64x2.pmax(greatestXy, f64x2.neg(leastXy));
    const isInGuardBand = i64x2.all_true(f64x2.lt(reach, f64x2.splat(GUARD_BAND - SUBPIXELS)));
    this.mayClip = !(f64x2.extract_lane(cutAway, 1) <= 0) || !(least > 0 && greatest < 1 && isInGuardBand);
    this.rectangle = intersect(
      picture,
      lowHalves(
        pixelsAt(leastXy, SUBPIXELS / 2 - 2 - sampleReach),
        pixelsAt(greatestXy, 1 - SUBPIXELS / 2 + sampleReach),
      ),
    );
    this.nearest = f32(reversed ? min(greatest, 1) : max(least, 0));
    return !(greatest < 0 || least > 1 || isEmpty(this.rectangle));
  }

  /** By outcodes, which hold behind the eye too. */
  canShowIn(rectangle: v128): bool {
    const placement = this.placement;
    const lower = lowerLimits(rectangle);
    const upper = upperLimits(rectangle);
    let common = OUT_OF_SIGHT;
    for (let corner = 0; corner < 8; corner++) {
      const x = this.corner(corner, 0);
      const y = this.corner(corner, 1);
      const z = this.corner(corner, 2);
      common &= outcode(transform(placement + XY, x, y, z), transform(placement + ZW, x, y, z), 0, lower, upper);
    }
    return !common;
  }

  /** The least and greatest of one coordinate. */
  @inline
  private extent(axis: i32): v128 {
    const least = v128.load32_zero(this.cluster + axis * 4, CLUSTER_MIN);
    return f64x2.promote_low_f32x4(v128.load32_lane(this.cluster + axis * 4, least, 1, CLUSTER_MAX));
  }

  @inline
  private corner(corner: i32, axis: i32): v128 {
    return coordinate(this.cluster + select(CLUSTER_MAX, CLUSTER_MIN, (corner >> axis) & 1), axis);
  }
}

/** Two rows of a matrix times a position, but for its x. */
function transformYz(rows: usize, y: v128, z: v128): v128 {
  return f64x2.add(
    f64x2.add(f64x2.mul(v128.load(rows, 32), y), f64x2.mul(v128.load(rows, 64), z)),
    v128.load(rows, 96),
  );
}

function addX(row: usize, xs: v128, rest: v128): v128 {
  return f64x2.add(f64x2.mul(v128.load64_splat(row), xs), rest);
}

/** Of a box's distances from a plane, added up in the order of `clipPlaneDistance`, so that no vertex's lies outside. */
function leastAndGreatest(plane: usize, xs: v128, ys: v128, zs: v128): v128 {
  const sum = f64x2.add(orderedProducts(plane, xs), orderedProducts(plane + 8, ys));
  return f64x2.add(f64x2.add(sum, orderedProducts(plane + 16, zs)), v128.load64_splat(plane + 24));
}

function orderedProducts(factor: usize, extent: v128): v128 {
  const products = f64x2.mul(v128.load64_splat(factor), extent);
  const swapped = v128.shuffle<f64>(products, products, 1, 0);
  return lowHalves(f64x2.pmin(products, swapped), f64x2.pmax(products, swapped));
}

/** The pixel column and row of a place, after `nudge` subpixels that round it to a centre with one to spare. */
function pixelsAt(place: v128, nudge: i32): v128 {
  const limited = f64x2.pmin(f64x2.pmax(place, f64x2.splat(-GUARD_BAND)), f64x2.splat(GUARD_BAND));
  return i32x4.shr_s(i32x4.add(snap(limited, limited), i32x4.splat(nudge)), SUBPIXEL_BITS);
}

const DIGIT_BITS = 10;
const DIGITS = 1 << DIGIT_BITS;
export const SORT_SCRATCH_BYTES = DIGITS * 4;

/** Sorts draws from near to far, by two passes of a radix sort on the upper 20 bits that a depth up to 1 can have. */
export function sortDraws(draws: usize, count: i32, spare: usize, scratch: usize, reversed: bool): void {
  const flip = reversed ? DIGITS - 1 : 0;
  sortByDigit(draws, spare, count, scratch, 10, flip);
  sortByDigit(spare, draws, count, scratch, 20, flip);
}

function counterOf(draw: usize, counters: usize, shift: i32, flip: i32): usize {
  return counters + (((reinterpret<i32>(changetype<Draw>(draw).nearest) >> shift) & (DIGITS - 1)) ^ flip) * 4;
}

function sortByDigit(from: usize, to: usize, count: i32, counters: usize, shift: i32, flip: i32): void {
  const end = from + count * DRAW_BYTES;
  memory.fill(counters, 0, SORT_SCRATCH_BYTES);
  for (let draw = from; draw < end; draw += DRAW_BYTES) {
    const counter = counterOf(draw, counters, shift, flip);
    store<usize>(counter, load<usize>(counter) + DRAW_BYTES);
  }
  // Each counter becomes the address at which its draws go.
  for (let counter = counters; counter < counters + SORT_SCRATCH_BYTES; counter += 4) {
    const bytes = load<usize>(counter);
    store<usize>(counter, to);
    to += bytes;
  }
  for (let draw = from; draw < end; draw += DRAW_BYTES) {
    const counter = counterOf(draw, counters, shift, flip);
    const place = load<usize>(counter);
    store<usize>(counter, place + DRAW_BYTES);
    v128.store(place, v128.load(draw));
    v128.store(place, v128.load(draw, 16), 16);
  }
}
