// A span is what one triangle covers of one row. Its vectors have a lane for each sample, so eight samples take two of
// each. The type parameter `Samples` stands for their number, which is its size.

import { SUBPIXEL_BITS, SUBPIXELS } from '@zb/rasterizer/assembly';
import { DISTANCE_ROUNDING, MAX_DISTANCE, PLANE_ROUNDING } from '../src/constants';
import {
  EXTRA_COLUMN,
  EXTRA_DEPTH,
  EXTRA_ID,
  EXTRA_MASK,
  JOB_DISTANCE_TERMS,
  JOB_PROJECTION,
  JOB_SAMPLE_X,
  JOB_SAMPLE_Y,
  JOB_WIDTH,
} from '../src/tuned/layout';
import { Triangle } from './triangles';

/** Four samples of a span. */
@unmanaged
export class Lanes {
  /** The first column in which each sample is covered, and the one after the last. */
  start: v128;
  end: v128;
  /** Reversed Z in the span's `anchor` column. */
  atAnchor: v128;
  /** In the pixel in hand: z along the camera axis, and how near and far it may really be, or ±∞ if not covered. */
  depth: v128;
  near: v128;
  far: v128;
  /** The least `near` of this span and those after it. */
  nearestFromHere: v128;
}

const LANES = 80;

export function vectorsOf<Samples>(): i32 {
  return sizeof<Samples>() == 8 ? 2 : 1;
}

export function spanBytes<Samples>(): usize {
  return LANES + vectorsOf<Samples>() * offsetof<Lanes>();
}

/** Numbers in all four lanes. Loading them is much quicker than building them. */
@unmanaged
export class Splats {
  private a: v128;
  private b: v128;
  private c: v128;
  private d: v128;
  private maxDistance: v128;
  distanceRounding: v128;
  infinity: v128;
  minusInfinity: v128;

  create(job: usize): void {
    this.a = v128.load32_splat(job, JOB_DISTANCE_TERMS);
    this.b = v128.load32_splat(job, JOB_DISTANCE_TERMS + 4);
    this.c = v128.load32_splat(job, JOB_DISTANCE_TERMS + 8);
    this.d = v128.load32_splat(job, JOB_DISTANCE_TERMS + 12);
    this.maxDistance = f32x4.splat(f32(MAX_DISTANCE));
    this.distanceRounding = f32x4.splat(f32(DISTANCE_ROUNDING));
    this.infinity = f32x4.splat(Infinity);
    this.minusInfinity = f32x4.splat(-Infinity);
  }

  @inline
  distanceOf(z: v128): v128 {
    const distance = f32x4.div(f32x4.add(f32x4.mul(this.a, z), this.b), f32x4.add(f32x4.mul(this.c, z), this.d));
    return f32x4.pmin(distance, this.maxDistance);
  }
}

@unmanaged
export class Span {
  /** The order among spans that are equally near: extra fragments, then by id. No two have the same. */
  rank: u64;
  /** The plane in float64: reversed Z is (perColumn × x + rowTerm) + constant. */
  perColumn: f64;
  rowTerm: f64;
  constant: f64;
  id: u32;
  start: i32;
  end: i32;
  anchor: i32;
  /** The next that starts in the same column. */
  next: usize;
  step: f32;
  least: f32;
  greatest: f32;
  /** The uncertainty of its reversed Z, and that of its distance. */
  slack: f32;
  rounding: f32;
  /** The samples at which it shows in the pixel in hand, and is not yet in the list. */
  mask: i32;
  /** Its `depth` is given. */
  isExtra: bool;

  @inline
  lanes(vector: i32): Lanes {
    return changetype<Lanes>(changetype<usize>(this) + LANES + vector * offsetof<Lanes>());
  }

  /** One sample's lane of a field of `Lanes`. */
  @inline
  lane(sample: i32, field: usize): usize {
    return changetype<usize>(this.lanes(sample >> 2)) + field + (sample & 3) * 4;
  }

  /** Repeats `forEachSpan` of @zb/geometry for each sample. Returns false if it covers none in this row. */
  @inline
  cover<Samples>(job: usize, triangle: Triangle, row: i32): bool {
    const width = load<i32>(job, JOB_WIDTH);
    this.start = width;
    this.end = 0;
    for (let sample = 0; sample < sizeof<Samples>(); sample += 2) {
      const x = v128.load(job + sample * 8, JOB_SAMPLE_X);
      const y = f64x2.add(v128.load(job + sample * 8, JOB_SAMPLE_Y), f64x2.splat(f64(row << SUBPIXEL_BITS)));
      let start = f64x2.splat(0);
      let end = f64x2.splat(f64(width));
      for (let i = 0; i < 3; i++) {
        const from = triangle.corner(i);
        const to = triangle.corner(i == 2 ? 0 : i + 1);
        const right = to.x - from.x;
        const down = to.y - from.y;
        const insideFrom = f64x2.splat(down < 0 || (down == 0 && right > 0) ? 0 : 1);
        const across = f64x2.mul(f64x2.splat(f64(right)), f64x2.sub(y, f64x2.splat(f64(from.y))));
        const along = f64x2.mul(f64x2.splat(f64(down)), f64x2.sub(x, f64x2.splat(f64(from.x))));
        const margin = f64x2.sub(f64x2.sub(across, along), insideFrom);
        if (down == 0) {
          end = v128.andnot(end, f64x2.lt(margin, f64x2.splat(0)));
        } else {
          const crossing = f64x2.div(margin, f64x2.splat(f64(down) * SUBPIXELS));
          if (down < 0) start = f64x2.pmax(start, f64x2.ceil(crossing));
          else end = f64x2.pmin(end, f64x2.add(f64x2.floor(crossing), f64x2.splat(1)));
        }
      }
      const covers = f64x2.lt(start, end);
      const starts = i32x4.trunc_sat_f64x2_s_zero(v128.bitselect(start, f64x2.splat(f64(width)), covers));
      const ends = i32x4.trunc_sat_f64x2_s_zero(v128.and(end, covers));
      if (sizeof<Samples>() == 1) {
        this.lanes(0).start = v128.shuffle<i64>(starts, starts, 0, 0);
        this.lanes(0).end = v128.shuffle<i64>(ends, ends, 0, 0);
      } else {
        v128.store64_lane(this.lane(sample, offsetof<Lanes>('start')), starts, 0);
        v128.store64_lane(this.lane(sample, offsetof<Lanes>('end')), ends, 0);
      }
      this.start = min(this.start, min(i32x4.extract_lane(starts, 0), i32x4.extract_lane(starts, 1)));
      this.end = max(this.end, max(i32x4.extract_lane(ends, 0), i32x4.extract_lane(ends, 1)));
    }
    return this.start < this.end;
  }

  /** Repeats the planes of `ScreenTriangles` in @zb/geometry, and `SampleDepths`, operation for operation. */
  @inline
  setPlane<Samples>(job: usize, triangle: Triangle, row: i32): void {
    const p = triangle.corner(0);
    const q = triangle.corner(1);
    const r = triangle.corner(2);
    const qx = f64(q.x - p.x);
    const qy = f64(q.y - p.y);
    const qz = f64(q.z) - f64(p.z);
    const rx = f64(r.x - p.x);
    const ry = f64(r.y - p.y);
    const rz = f64(r.z) - f64(p.z);
    const scale = f64(SUBPIXELS) / (qx * ry - qy * rx);
    const perColumn = (qz * ry - qy * rz) * scale;
    const perRow = (qx * rz - qz * rx) * scale;
    const constant = f64(p.z) + perColumn * (0.5 - f64(p.x) / SUBPIXELS) + perRow * (0.5 - f64(p.y) / SUBPIXELS);
    const least = min(min(reinterpret<i32>(p.z), reinterpret<i32>(q.z)), reinterpret<i32>(r.z));
    const greatest = max(max(reinterpret<i32>(p.z), reinterpret<i32>(q.z)), reinterpret<i32>(r.z));
    this.least = reinterpret<f32>(least);
    this.greatest = reinterpret<f32>(greatest);
    const overOneSubpixel = (abs(perColumn) + abs(perRow)) / SUBPIXELS;
    const range = f64(this.greatest) - f64(this.least);
    this.slack = f32((overOneSubpixel < range ? overOneSubpixel : range) + f64(this.greatest) * PLANE_ROUNDING);
    this.rounding = triangle.rounding;
    this.perColumn = perColumn;
    this.rowTerm = perRow * f64(row);
    this.constant = constant;
    this.step = f32(perColumn);
    this.anchor = max(min(min(p.x, q.x), r.x) >> SUBPIXEL_BITS, 0);
    this.id = triangle.id;
    this.rank = (u64(1) << 62) | (u64(triangle.id) << 30) | triangle.piece;
    this.isExtra = false;

    const toPixels = f64x2.splat(1 / f64(SUBPIXELS));
    for (let sample = 0; sample < 4 * vectorsOf<Samples>(); sample += 2) {
      const x = f64x2.add(
        f64x2.mul(v128.load(job + sample * 8, JOB_SAMPLE_X), toPixels),
        f64x2.splat(f64(this.anchor) - 0.5),
      );
      const y = f64x2.add(f64x2.mul(v128.load(job + sample * 8, JOB_SAMPLE_Y), toPixels), f64x2.splat(f64(row) - 0.5));
      const z = f64x2.add(
        f64x2.add(f64x2.mul(f64x2.splat(perColumn), x), f64x2.mul(f64x2.splat(perRow), y)),
        f64x2.splat(constant),
      );
      v128.store64_lane(this.lane(sample, offsetof<Lanes>('atAnchor')), f32x4.demote_f64x2_zero(z), 0);
    }
  }

  /** `order` is its place among the row's extra fragments. */
  setExtra<Samples>(extra: usize, order: i32): void {
    this.start = load<i32>(extra, EXTRA_COLUMN);
    this.end = this.start + 1;
    this.id = load<u32>(extra, EXTRA_ID);
    this.rank = (u64(this.id) << 30) | order;
    this.isExtra = true;
    for (let vector = 0; vector < vectorsOf<Samples>(); vector++) {
      const lanes = this.lanes(vector);
      const bits = sizeof<Samples>() == 1 ? i32x4.splat(1) : i32x4.shl(i32x4(1, 2, 4, 8), 4 * vector);
      const isCovered = i32x4.eq(v128.and(i32x4.splat(load<i32>(extra, EXTRA_MASK)), bits), bits);
      lanes.start = i32x4.splat(this.start);
      lanes.end = v128.and(i32x4.splat(this.end), isCovered);
      lanes.depth = f32x4.splat(load<f32>(extra, EXTRA_DEPTH));
    }
  }

  /** A field in all four lanes. */
  @inline
  private spread(field: usize): v128 {
    return v128.load32_splat(changetype<usize>(this) + field);
  }

  /** Works out four samples' depths in a column. Returns a bit for each that shows in front of `opaque`. */
  @inline
  sample(lanes: Lanes, column: v128, opaque: v128, splats: Splats): i32 {
    let depth: v128;
    let slack: v128;
    if (this.isExtra) {
      depth = lanes.depth;
      slack = f32x4.mul(f32x4.abs(depth), splats.distanceRounding);
    } else {
      const across = f32x4.convert_i32x4_s(i32x4.sub(column, this.spread(offsetof<Span>('anchor'))));
      const onPlane = f32x4.add(lanes.atAnchor, f32x4.mul(this.spread(offsetof<Span>('step')), across));
      const z = f32x4.pmin(
        f32x4.pmax(onPlane, this.spread(offsetof<Span>('least'))),
        this.spread(offsetof<Span>('greatest')),
      );
      lanes.depth = depth = splats.distanceOf(z);
      const ofPlane = f32x4.abs(
        f32x4.sub(depth, splats.distanceOf(f32x4.add(z, this.spread(offsetof<Span>('slack'))))),
      );
      slack = f32x4.add(
        f32x4.add(ofPlane, f32x4.mul(f32x4.abs(depth), splats.distanceRounding)),
        this.spread(offsetof<Span>('rounding')),
      );
    }
    const near = f32x4.sub(depth, slack);
    const isCovered = v128.andnot(i32x4.gt_s(lanes.end, column), i32x4.gt_s(lanes.start, column));
    // An opaque surface in the same plane is as uncertain as this one.
    const shows = v128.and(isCovered, f32x4.le(f32x4.sub(near, slack), opaque));
    lanes.near = v128.bitselect(near, splats.infinity, shows);
    lanes.far = v128.bitselect(f32x4.add(depth, slack), splats.minusInfinity, shows);
    return i32x4.bitmask(shows);
  }

  /** At the centre of a pixel, by `distanceAt` of @zb/geometry, for the depth map. */
  @inline
  exactDepth(job: usize, x: i32): f32 {
    const onPlane = this.perColumn * f64(x) + this.rowTerm + this.constant;
    const z = onPlane < this.least ? f64(this.least) : onPlane > this.greatest ? f64(this.greatest) : onPlane;
    const p = job + JOB_PROJECTION;
    const above = load<f64>(p, 8 * 15) - load<f64>(p, 8 * 14) - 2 * z * load<f64>(p, 8 * 15);
    return f32(above / (load<f64>(p, 8 * 11) - load<f64>(p, 8 * 10) - 2 * z * load<f64>(p, 8 * 11)));
  }
}
