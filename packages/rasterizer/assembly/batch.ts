// Triangle setup, four triangles at a time. A batch holds each field as an array with a lane for each triangle, so a
// triangle's address is the batch's plus four times its lane.

import {
  HALF_PIXEL,
  highHalves,
  interleaveHigh,
  interleaveLow,
  lowHalves,
  STAMP,
  SUBPIXEL_BITS,
  SUBPIXELS,
} from './simd';
import { NEEDS_CLIPPING, OUT_OF_SIGHT } from './vertices';

/** Setting up many before drawing any keeps the divisions out of the way of the loops' branches. */
export const BATCH_TRIANGLES = 32;
const FIELD = BATCH_TRIANGLES * 4;

/** The pixels whose centres are in the triangle's box and in the rectangle being drawn. */
export const LEFT = 0;
export const TOP = FIELD;
export const RIGHT = 2 * FIELD;
export const BOTTOM = 3 * FIELD;

/** The depth plane, through the first vertex: f32 depth, its f32 change for each subpixel, and its limits. */
export const DEPTH = 4 * FIELD;
export const DEPTH_PER_X = 5 * FIELD;
export const DEPTH_PER_Y = 6 * FIELD;
export const LEAST_DEPTH = 7 * FIELD;
export const GREATEST_DEPTH = 8 * FIELD;

/** Subpixels from the first vertex to the first pixel of the first stamp, as f32. */
export const FIRST_DX = 9 * FIELD;
export const FIRST_DY = 10 * FIELD;

/** All ones if the triangle runs counter-clockwise on the screen. */
export const COUNTER_CLOCKWISE = 11 * FIELD;

/**
 * Three edges. Edge i starts at vertex i, and its function is positive inside. Pixel centres are whole pixels apart, so
 * the function can be divided by `SUBPIXELS`, rounding down, with no change of sign; the steps are in those units.
 */
export const EDGE_0 = 12 * FIELD;
export const EDGE_BYTES = 5 * FIELD;
export const EDGE_1 = EDGE_0 + EDGE_BYTES;
export const EDGE_2 = EDGE_1 + EDGE_BYTES;
export const START_X = 0;
export const START_Y = FIELD;
export const STEP_X = 2 * FIELD;
export const STEP_Y = 3 * FIELD;
/** At the first pixel of the first stamp, negative outside. Only a small triangle's fits. Undivided when multisampling. */
export const FIRST_VALUE = 4 * FIELD;
export const BATCH_BYTES = EDGE_2 + EDGE_BYTES;

/**
 * A small triangle is drawn by visiting every stamp of its box. It is narrower and lower than this, so that its edges
 * fit i32 and its box a region, and has fewer stamps than would repay sorting out blocks.
 */
const SMALL_SIZE = 56 * SUBPIXELS;
const SMALL_STAMPS = 125;

/** `Batch.setUp` returns a bit for each lane at each of these places. */
export const TO_DRAW = 0;
export const TO_CLIP = 4;
export const IS_SMALL = 8;
/** One stamp wide. */
export const IS_NARROW = 12;

/** A triangle's field in all four lanes. V8 compiles this better than `load32_splat` with an offset. */
export function spread(triangle: usize, field: usize): v128 {
  return v128.load32_splat(triangle + field);
}

function least(a: v128, b: v128, c: v128): v128 {
  return i32x4.min_s(i32x4.min_s(a, b), c);
}

function greatest(a: v128, b: v128, c: v128): v128 {
  return i32x4.max_s(i32x4.max_s(a, b), c);
}

/** One corner of two neighbouring triangles: x, x, y, y. */
function places(vertices: usize, corner: usize): v128 {
  return interleaveLow(
    v128.load64_zero(vertices + load<u16>(corner)),
    v128.load64_zero(vertices + load<u16>(corner, 6)),
  );
}

/** One corner of two neighbouring triangles: depth, depth, outcode, outcode. */
function depths(vertices: usize, corner: usize): v128 {
  return interleaveHigh(v128.load(vertices + load<u16>(corner)), v128.load(vertices + load<u16>(corner, 6)));
}

function firstPixelFrom(subpixels: v128, reach: v128): v128 {
  return i32x4.shr_s(i32x4.add(subpixels, i32x4.sub(i32x4.splat(HALF_PIXEL - 1), reach)), SUBPIXEL_BITS);
}

function lastPixelUpTo(subpixels: v128, reach: v128): v128 {
  return i32x4.shr_s(i32x4.sub(subpixels, i32x4.sub(i32x4.splat(HALF_PIXEL), reach)), SUBPIXEL_BITS);
}

function centres(pixels: v128): v128 {
  return i32x4.add(i32x4.shl(pixels, SUBPIXEL_BITS), i32x4.splat(HALF_PIXEL));
}

function lanesWith(outcodes: v128, bits: i32): i32 {
  return i32x4.bitmask(i32x4.gt_s(v128.and(outcodes, i32x4.splat(bits)), i32x4.splat(0)));
}

/** a × b − c × d, in float64. */
function determinant(a: v128, b: v128, c: v128, d: v128): v128 {
  return f64x2.sub(f64x2.mul(a, b), f64x2.mul(c, d));
}

@unmanaged
export class Batch {
  /** Sets up the four triangles whose corners are given, and says what each needs. `reach` is 0 unless multisampling. */
  @inline
  setUp(
    vertices: usize,
    corners: usize,
    rectangle: usize,
    culled: i32,
    mayClip: bool,
    alignment: i32,
    multisamples: bool,
    reach: v128,
  ): i32 {
    const batch = changetype<usize>(this);
    const frontA = places(vertices, corners);
    const backA = places(vertices, corners + 12);
    const frontB = places(vertices, corners + 2);
    const backB = places(vertices, corners + 14);
    const frontC = places(vertices, corners + 4);
    const backC = places(vertices, corners + 16);
    const ax = lowHalves(frontA, backA);
    const ay = highHalves(frontA, backA);
    const bx = lowHalves(frontB, backB);
    const by = highHalves(frontB, backB);
    const cx = lowHalves(frontC, backC);
    const cy = highHalves(frontC, backC);

    const minX = least(ax, bx, cx);
    const minY = least(ay, by, cy);
    const maxX = greatest(ax, bx, cx);
    const maxY = greatest(ay, by, cy);
    const left = i32x4.max_s(firstPixelFrom(minX, reach), v128.load32_splat(rectangle));
    const top = i32x4.max_s(firstPixelFrom(minY, reach), v128.load32_splat(rectangle, 4));
    const right = i32x4.min_s(lastPixelUpTo(maxX, reach), v128.load32_splat(rectangle, 8));
    const bottom = i32x4.min_s(lastPixelUpTo(maxY, reach), v128.load32_splat(rectangle, 12));
    let toDraw = i32x4.bitmask(v128.or(i32x4.gt_s(left, right), i32x4.gt_s(top, bottom))) ^ 15;
    if (!(toDraw | i32(mayClip))) return 0;

    const size = i32x4.max_s(i32x4.sub(maxX, minX), i32x4.sub(maxY, minY));
    const stampWidth = multisamples ? 1 : STAMP;
    const boxArea = i32x4.mul(i32x4.add(i32x4.sub(right, left), i32x4.splat(stampWidth)), i32x4.sub(bottom, top));
    const isSmall = i32x4.bitmask(
      v128.and(i32x4.gt_s(i32x4.splat(SMALL_SIZE), size), i32x4.gt_s(i32x4.splat(SMALL_STAMPS * stampWidth), boxArea)),
    );
    v128.store(batch, left, LEFT);
    v128.store(batch, top, TOP);
    v128.store(batch, right, RIGHT);
    v128.store(batch, bottom, BOTTOM);

    const frontZa = depths(vertices, corners);
    const backZa = depths(vertices, corners + 12);
    const frontZb = depths(vertices, corners + 2);
    const backZb = depths(vertices, corners + 14);
    const frontZc = depths(vertices, corners + 4);
    const backZc = depths(vertices, corners + 16);
    let toClip = 0;
    if (mayClip) {
      const codesA = highHalves(frontZa, backZa);
      const codesB = highHalves(frontZb, backZb);
      const codesC = highHalves(frontZc, backZc);
      const crossing = lanesWith(v128.or(v128.or(codesA, codesB), codesC), NEEDS_CLIPPING);
      toClip = crossing & ~lanesWith(v128.and(v128.and(codesA, codesB), codesC), OUT_OF_SIGHT);
      toDraw &= ~crossing;
      if (!toDraw) return toClip << TO_CLIP;
    }

    const az = lowHalves(frontZa, backZa);
    const bz = lowHalves(frontZb, backZb);
    const cz = lowHalves(frontZc, backZc);
    v128.store(batch, az, DEPTH);
    v128.store(batch, least(az, bz, cz), LEAST_DEPTH);
    v128.store(batch, greatest(az, bz, cz), GREATEST_DEPTH);
    const area = lowHalves(
      this.setPlanes(0, i32x4.sub(frontB, frontA), i32x4.sub(frontC, frontA), frontZa, frontZb, frontZc),
      this.setPlanes(8, i32x4.sub(backB, backA), i32x4.sub(backC, backA), backZa, backZb, backZc),
    );
    const clockwise = i32x4.bitmask(i32x4.gt_s(area, i32x4.splat(0)));
    const counterClockwise = i32x4.bitmask(f32x4.lt(area, f32x4.splat(0)));
    toDraw &= select(0, clockwise, culled > 0) | select(0, counterClockwise, culled < 0);

    const flip = i32x4.shr_s(area, 31);
    v128.store(batch, flip, COUNTER_CLOCKWISE);
    const firstX = centres(v128.and(left, i32x4.splat(-alignment)));
    const firstY = centres(top);
    v128.store(batch, f32x4.convert_i32x4_s(i32x4.sub(firstX, ax)), FIRST_DX);
    v128.store(batch, f32x4.convert_i32x4_s(i32x4.sub(firstY, ay)), FIRST_DY);
    Batch.setEdge(batch + EDGE_0, ax, ay, bx, by, flip, firstX, firstY, multisamples);
    Batch.setEdge(batch + EDGE_1, bx, by, cx, cy, flip, firstX, firstY, multisamples);
    Batch.setEdge(batch + EDGE_2, cx, cy, ax, ay, flip, firstX, firstY, multisamples);
    const isNarrow = i32x4.bitmask(
      i32x4.sub(i32x4.sub(right, v128.and(left, i32x4.splat(-alignment))), i32x4.splat(STAMP)),
    );
    return (toDraw << TO_DRAW) | (toClip << TO_CLIP) | (isSmall << IS_SMALL) | (isNarrow << IS_NARROW);
  }

  /** Stores −A/C and −B/C of two triangles, given their sides from the first vertex. Returns C, twice their area. */
  @inline
  private setPlanes(offset: usize, toB: v128, toC: v128, az: v128, bz: v128, cz: v128): v128 {
    const x1 = f64x2.convert_low_i32x4_s(toB);
    const y1 = f64x2.convert_low_i32x4_s(highHalves(toB, toB));
    const x2 = f64x2.convert_low_i32x4_s(toC);
    const y2 = f64x2.convert_low_i32x4_s(highHalves(toC, toC));
    const z0 = f64x2.promote_low_f32x4(az);
    const z1 = f64x2.sub(f64x2.promote_low_f32x4(bz), z0);
    const z2 = f64x2.sub(f64x2.promote_low_f32x4(cz), z0);
    const area = determinant(x1, y2, y1, x2);
    const lanes = changetype<usize>(this) + offset;
    v128.store64_lane(lanes, f32x4.demote_f64x2_zero(f64x2.div(determinant(z1, y2, y1, z2), area)), 0, DEPTH_PER_X);
    v128.store64_lane(lanes, f32x4.demote_f64x2_zero(f64x2.div(determinant(x1, z2, z1, x2), area)), 0, DEPTH_PER_Y);
    return f32x4.demote_f64x2_zero(area);
  }

  @inline
  private static setEdge(
    edge: usize,
    x: v128,
    y: v128,
    toX: v128,
    toY: v128,
    flip: v128,
    firstX: v128,
    firstY: v128,
    multisamples: bool,
  ): void {
    const stepX = i32x4.sub(v128.xor(i32x4.sub(y, toY), flip), flip);
    const stepY = i32x4.sub(v128.xor(i32x4.sub(toX, x), flip), flip);
    const value = i32x4.add(i32x4.mul(stepX, i32x4.sub(firstX, x)), i32x4.mul(stepY, i32x4.sub(firstY, y)));
    v128.store(edge, x, START_X);
    v128.store(edge, y, START_Y);
    v128.store(edge, stepX, STEP_X);
    v128.store(edge, stepY, STEP_Y);
    const biased = i32x4.add(value, topLeftBias(stepX, stepY));
    v128.store(edge, multisamples ? biased : i32x4.shr_s(biased, SUBPIXEL_BITS), FIRST_VALUE);
  }
}

/** 0 for a left edge (stepX > 0) or a top edge (stepX = 0, stepY > 0), whose own pixels count; −1 for the others. */
export function topLeftBias(stepX: v128, stepY: v128): v128 {
  return i32x4.shr_s(i32x4.add(i32x4.add(stepX, stepX), i32x4.gt_s(i32x4.splat(1), stepY)), 31);
}
