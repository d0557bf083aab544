// A shape's footprint is a rectangle of subpixels and one depth. Nothing inside the shape can show outside the
// rectangle, or nearer than that depth.

import { MARGIN } from './cells';
import { COLUMN_BYTES } from './matrix';
import {
  GUARD_BAND,
  highHalves,
  intersect,
  lowHalves,
  reciprocalW,
  snap,
  SUBPIXELS,
  transform,
  XY,
  ZW,
} from '@zb/rasterizer/assembly';

/** Rounding may take a vertex this far outside its shape's depths, relative and absolute. */
const DEPTH_SLACK: f64 = 1e-6;
const DEPTH_FLOOR: f64 = 1e-13;

/** A corner with a smaller w counts as being at the eye, so that 1/w is finite. */
const LEAST_W: f64 = 1e-200;

/** The rows of a matrix. */
const X = XY;
const Y = XY + 8;
const Z = ZW;
const W = ZW + 8;

function low(values: v128): v128 {
  return lowHalves(values, values);
}

function high(values: v128): v128 {
  return highHalves(values, values);
}

function term(row: usize, column: usize, coordinates: v128): v128 {
  return f64x2.mul(v128.load64_splat(row + column * COLUMN_BYTES), coordinates);
}

/** Each of two coefficients times whichever of two coordinates gives more. */
function greaterProducts(coefficients: v128, coordinates: v128): v128 {
  return f64x2.pmax(f64x2.mul(coefficients, low(coordinates)), f64x2.mul(coefficients, high(coordinates)));
}

function anyNegative(values: v128): bool {
  return v128.any_true(f64x2.lt(values, f64x2.splat(0)));
}

function sum(a: v128, b: v128, c: v128): v128 {
  return f64x2.add(f64x2.add(a, b), c);
}

function dot(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return sum(f64x2.mul(ax, bx), f64x2.mul(ay, by), f64x2.mul(az, bz));
}

@unmanaged
export class Footprint {
  picture: v128;
  /** The picture's width and height in subpixels, as f64. */
  size: v128;
  rectangle: v128;
  nearest: f32;
  mayClip: bool;

  create(width: i32, height: i32): void {
    this.picture = i32x4(0, 0, width * SUBPIXELS - 1, height * SUBPIXELS - 1);
    this.size = f64x2(f64(width * SUBPIXELS), f64(height * SUBPIXELS));
  }

  /** Takes the box's least and greatest x, y and z. Returns false if it is outside the frustum. */
  @inline
  ofBox(m: usize, xs: v128, ys: v128, zs: v128): bool {
    // Four vectors hold the corners: each an edge along x.
    const alongX = f64x2.add(term(m + W, 0, xs), v128.load64_splat(m + W, 3 * COLUMN_BYTES));
    const alongY = term(m + W, 1, ys);
    const alongZ = term(m + W, 2, zs);
    const w0 = sum(alongX, low(alongY), low(alongZ));
    const w1 = sum(alongX, low(alongY), high(alongZ));
    const w2 = sum(alongX, high(alongY), low(alongZ));
    const w3 = sum(alongX, high(alongY), high(alongZ));
    const leastW = f64x2.pmin(f64x2.pmin(w0, w1), f64x2.pmin(w2, w3));
    if (!i64x2.all_true(f64x2.gt(leastW, f64x2.splat(LEAST_W)))) return this.ofBoxPastTheEye(m, xs, ys, zs);

    const one = f64x2.splat(1);
    const scale0 = f64x2.div(one, w0);
    const scale1 = f64x2.div(one, w1);
    const scale2 = f64x2.div(one, w2);
    const scale3 = f64x2.div(one, w3);
    const x = this.range(m + X, xs, ys, zs, scale0, scale1, scale2, scale3);
    const y = this.range(m + Y, xs, ys, zs, scale0, scale1, scale2, scale3);
    const depth = this.range(m + Z, xs, ys, zs, scale0, scale1, scale2, scale3);
    return this.ofRanges(lowHalves(x, y), highHalves(x, y), f64x2.extract_lane(depth, 0), f64x2.extract_lane(depth, 1));
  }

  /** The least and greatest of one row of a matrix, divided by w, over a box's corners. */
  @inline
  private range(
    row: usize,
    xs: v128,
    ys: v128,
    zs: v128,
    scale0: v128,
    scale1: v128,
    scale2: v128,
    scale3: v128,
  ): v128 {
    const alongX = f64x2.add(term(row, 0, xs), v128.load64_splat(row, 3 * COLUMN_BYTES));
    const alongY = term(row, 1, ys);
    const alongZ = term(row, 2, zs);
    const a = f64x2.mul(sum(alongX, low(alongY), low(alongZ)), scale0);
    const b = f64x2.mul(sum(alongX, low(alongY), high(alongZ)), scale1);
    const c = f64x2.mul(sum(alongX, high(alongY), low(alongZ)), scale2);
    const d = f64x2.mul(sum(alongX, high(alongY), high(alongZ)), scale3);
    const least = f64x2.pmin(f64x2.pmin(a, b), f64x2.pmin(c, d));
    const greatest = f64x2.pmax(f64x2.pmax(a, b), f64x2.pmax(c, d));
    return lowHalves(f64x2.pmin(least, high(least)), f64x2.pmax(greatest, high(greatest)));
  }

  /** Such a box has no bounds on the screen. It is out of sight only if one plane of the frustum has all of it outside. */
  private ofBoxPastTheEye(m: usize, xs: v128, ys: v128, zs: v128): bool {
    for (let pair = 0; pair < 3; pair++) {
      const deepest = sum(
        greaterProducts(this.planes(m, pair, 0), xs),
        greaterProducts(this.planes(m, pair, 1), ys),
        greaterProducts(this.planes(m, pair, 2), zs),
      );
      if (anyNegative(f64x2.add(deepest, this.planes(m, pair, 3)))) return false;
    }
    return this.ofAnything();
  }

  /** One coefficient of two planes of the frustum, positive inside: left and top, right and bottom, or far and near. */
  @inline
  private planes(m: usize, pair: i32, column: i32): v128 {
    const xy = v128.load(m + XY + column * COLUMN_BYTES);
    const zw = v128.load(m + ZW + column * COLUMN_BYTES);
    if (pair == 0) return xy;
    if (pair == 1) return f64x2.sub(f64x2.mul(this.size, high(zw)), xy);
    return f64x2.sub(zw, lowHalves(f64x2.splat(0), zw));
  }

  /** Takes each number in both lanes. Returns false if the sphere is outside the frustum. */
  ofSphere(m: usize, x: v128, y: v128, z: v128, radius: v128): bool {
    for (let pair = 0; pair < 3; pair++) {
      const a = this.planes(m, pair, 0);
      const b = this.planes(m, pair, 1);
      const c = this.planes(m, pair, 2);
      const reach = f64x2.mul(radius, f64x2.sqrt(dot(a, b, c, a, b, c)));
      if (anyNegative(sum(dot(a, b, c, x, y, z), this.planes(m, pair, 3), reach))) return false;
    }

    const zw = transform(m + ZW, x, y, z);
    const w = high(zw);
    // How w changes over one radius along each axis.
    const wx = term(m + W, 0, radius);
    const wy = term(m + W, 1, radius);
    const wz = term(m + W, 2, radius);
    const lead = f64x2.sub(f64x2.mul(w, w), dot(wx, wy, wz, wx, wy, wz));
    if (!(f64x2.extract_lane(w, 0) > 0 && f64x2.extract_lane(lead, 0) > 0)) return this.ofAnything();

    // The points whose x, y or depth is s more than the centre's form a plane. It touches the sphere at the roots of
    // lead × s² + 2 × skew × s − spread.
    let leastXy = w;
    let greatestXy = w;
    let least = w;
    let greatest = w;
    for (let rows = m + XY; rows <= m + ZW; rows += ZW - XY) {
      leastXy = least;
      greatestXy = greatest;
      const centre = f64x2.mul(transform(rows, x, y, z), reciprocalW(zw));
      const a = f64x2.sub(f64x2.mul(v128.load(rows), radius), f64x2.mul(centre, wx));
      const b = f64x2.sub(f64x2.mul(v128.load(rows, 32), radius), f64x2.mul(centre, wy));
      const c = f64x2.sub(f64x2.mul(v128.load(rows, 64), radius), f64x2.mul(centre, wz));
      const skew = dot(a, b, c, wx, wy, wz);
      const root = f64x2.sqrt(f64x2.add(f64x2.mul(skew, skew), f64x2.mul(lead, dot(a, b, c, a, b, c))));
      least = f64x2.sub(centre, f64x2.div(f64x2.add(root, skew), lead));
      greatest = f64x2.add(centre, f64x2.div(f64x2.sub(root, skew), lead));
      if (!i64x2.all_true(f64x2.le(least, greatest))) return this.ofAnything();
    }
    return this.ofRanges(leastXy, greatestXy, f64x2.extract_lane(least, 0), f64x2.extract_lane(greatest, 0));
  }

  /** A footprint that nothing hides. */
  private ofAnything(): bool {
    this.rectangle = this.picture;
    this.nearest = 1;
    this.mayClip = true;
    return true;
  }

  @inline
  private ofRanges(leastXy: v128, greatestXy: v128, leastDepth: f64, greatestDepth: f64): bool {
    const farthest = leastDepth * (1 - DEPTH_SLACK) - DEPTH_FLOOR;
    const nearest = greatestDepth * (1 + DEPTH_SLACK) + DEPTH_FLOOR;
    const zero = f64x2.splat(0);
    if (v128.any_true(v128.or(f64x2.lt(greatestXy, zero), f64x2.gt(leastXy, this.size)))) return false;
    if (nearest < 0 || farthest > 1) return false;

    const reach = f64x2.pmax(f64x2.neg(leastXy), greatestXy);
    this.mayClip = farthest <= 0 || nearest >= 1 || v128.any_true(f64x2.ge(reach, f64x2.splat(GUARD_BAND - 1)));
    this.nearest = f32(nearest < 1 ? nearest : 1);
    const corners = lowHalves(snap(f64x2.pmax(leastXy, zero), zero), snap(f64x2.pmin(greatestXy, this.size), zero));
    this.rectangle = intersect(i32x4.add(corners, i32x4(-MARGIN, -MARGIN, MARGIN, MARGIN)), this.picture);
    return true;
  }
}
