import {
  BOTTOM,
  DEPTH_PER_X,
  DEPTH_PER_Y,
  EDGE_0,
  EDGE_1,
  EDGE_2,
  FIRST_DX,
  FIRST_DY,
  FIRST_VALUE,
  GREATEST_DEPTH,
  LEAST_DEPTH,
  LEFT,
  RIGHT,
  STEP_X,
  STEP_Y,
  TOP,
  spread,
} from './batch';
import { columnTerms, fragmentDepth, offsetsFrom, rowTerms } from './plane';
import { Run } from './run';
import { isMultisampled, sampleTerms } from './samples';
import { COUNTS, PIXEL_STAMP_BYTES, ROW_TERMS, SAMPLE_XS, SAMPLE_YS, SUBPIXEL_COUNTS } from './scratch';
import { STAMP, SUBPIXEL_BITS } from './simd';

/** An edge's function over one stamp, `skipped` pixels right of the first. */
function edgeValues(edge: usize, skipped: v128): v128 {
  return i32x4.add(spread(edge, FIRST_VALUE), i32x4.mul(spread(edge, STEP_X), skipped));
}

/** An edge's undivided function at four samples of the first pixel. */
function edgeAtSamples(samples: usize, edge: usize): v128 {
  const down = i32x4.mul(spread(edge, STEP_Y), v128.load(samples, SAMPLE_YS));
  return i32x4.add(edgeValues(edge, v128.load(samples, SAMPLE_XS)), down);
}

function perPixel(triangle: usize, step: usize): v128 {
  return i32x4.shl(spread(triangle, step), SUBPIXEL_BITS);
}

/** Draws the triangles of a batch that have a bit in `lanes`. */
export function drawSmall<Target>(
  target: Target,
  scratch: usize,
  batch: usize,
  numbers: usize,
  firstId: i32,
  lanes: i32,
): void {
  do {
    const lane = ctz(lanes) * 4;
    if (target.begin(batch + lane, true))
      Box.draw<Target>(target, scratch, batch + lane, firstId + load<i32>(numbers + lane));
    lanes &= lanes - 1;
  } while (lanes);
}

/** The same for triangles that are one stamp wide, which need no table of row terms. */
export function drawNarrow<Target>(
  target: Target,
  scratch: usize,
  batch: usize,
  numbers: usize,
  firstId: i32,
  lanes: i32,
): void {
  const counts = v128.load(scratch, COUNTS);
  const pixelSize = v128.load32_splat(scratch, SUBPIXEL_COUNTS + 4);
  do {
    const lane = ctz(lanes) * 4;
    const triangle = batch + lane;
    lanes &= lanes - 1;
    if (!target.begin(triangle, true)) continue;
    const top = load<i32>(triangle, TOP);
    let rows = load<i32>(triangle, BOTTOM) - top;
    let pixel = target.pixelAt(load<i32>(triangle, LEFT) & -target.stampAlignment, top);
    const tag = target.tagOf(firstId + load<i32>(numbers + lane));
    const columns = columnTerms(triangle, offsetsFrom(scratch, spread(triangle, FIRST_DX), 0));
    let dy = spread(triangle, FIRST_DY);
    let edge0 = edgeValues(triangle + EDGE_0, counts);
    let edge1 = edgeValues(triangle + EDGE_1, counts);
    let edge2 = edgeValues(triangle + EDGE_2, counts);
    const step0 = spread(triangle, EDGE_0 + STEP_Y);
    const step1 = spread(triangle, EDGE_1 + STEP_Y);
    const step2 = spread(triangle, EDGE_2 + STEP_Y);
    do {
      const outside = i32x4.shr_s(v128.or(v128.or(edge0, edge1), edge2), 31);
      const depth = fragmentDepth(
        rowTerms(triangle, dy),
        columns,
        spread(triangle, LEAST_DEPTH),
        spread(triangle, GREATEST_DEPTH),
      );
      target.drawStamp(pixel, outside, depth, tag);
      edge0 = i32x4.add(edge0, step0);
      edge1 = i32x4.add(edge1, step1);
      edge2 = i32x4.add(edge2, step2);
      dy = f32x4.add(dy, pixelSize);
      pixel += target.rowStep;
    } while (rows--);
  } while (lanes);
}

@unmanaged
class Box {
  /** Visits every stamp of a triangle's box, column by column. */
  @inline
  static draw<Target>(target: Target, scratch: usize, triangle: usize, id: i32): void {
    const top = load<i32>(triangle, TOP);
    const rows = load<i32>(triangle, BOTTOM) - top + 1;
    const dy = spread(triangle, FIRST_DY);
    let row = 0;
    do {
      v128.store(scratch + row * 4, rowTerms(triangle, offsetsFrom(scratch, dy, row)), ROW_TERMS);
      v128.store(scratch + row * 4, rowTerms(triangle, offsetsFrom(scratch, dy, row + 4)), ROW_TERMS + 16);
      row += 8;
    } while (row < rows);

    if (isMultisampled(target)) return Box.drawSamples<Target>(target, scratch, triangle, id, top, rows);
    const left = load<i32>(triangle, LEFT) & -target.stampAlignment;
    let x = left;
    do {
      const skipped = v128.load(scratch + (x - left) * 4, COUNTS);
      const dx = offsetsFrom(scratch, spread(triangle, FIRST_DX), x - left);
      Run.draw<Target>(
        target,
        triangle,
        id,
        x,
        target.pixelAt(x, top),
        scratch,
        rows,
        columnTerms(triangle, dx),
        edgeValues(triangle + EDGE_0, skipped),
        edgeValues(triangle + EDGE_1, skipped),
        edgeValues(triangle + EDGE_2, skipped),
        spread(triangle, EDGE_0 + STEP_Y),
        spread(triangle, EDGE_1 + STEP_Y),
        spread(triangle, EDGE_2 + STEP_Y),
      );
      x += STAMP;
    } while (x <= load<i32>(triangle, RIGHT));
  }

  @inline
  static drawSamples<Target>(target: Target, scratch: usize, triangle: usize, id: i32, top: i32, rows: i32): void {
    let stamp: usize = 0;
    do {
      const terms = sampleTerms(scratch, stamp, spread(triangle, DEPTH_PER_X), spread(triangle, DEPTH_PER_Y));
      let edge0 = edgeAtSamples(scratch + stamp, triangle + EDGE_0);
      let edge1 = edgeAtSamples(scratch + stamp, triangle + EDGE_1);
      let edge2 = edgeAtSamples(scratch + stamp, triangle + EDGE_2);
      let dx = spread(triangle, FIRST_DX);
      let x = load<i32>(triangle, LEFT);
      do {
        Run.draw<Target>(
          target,
          triangle,
          id,
          x,
          target.pixelAt(x, top) + (stamp >> 4) * target.stampStep,
          scratch,
          rows,
          f32x4.add(columnTerms(triangle, dx), terms),
          edge0,
          edge1,
          edge2,
          perPixel(triangle, EDGE_0 + STEP_Y),
          perPixel(triangle, EDGE_1 + STEP_Y),
          perPixel(triangle, EDGE_2 + STEP_Y),
        );
        edge0 = i32x4.add(edge0, perPixel(triangle, EDGE_0 + STEP_X));
        edge1 = i32x4.add(edge1, perPixel(triangle, EDGE_1 + STEP_X));
        edge2 = i32x4.add(edge2, perPixel(triangle, EDGE_2 + STEP_X));
        dx = f32x4.add(dx, v128.load32_splat(scratch, SUBPIXEL_COUNTS + 4));
      } while (++x <= load<i32>(triangle, RIGHT));
      stamp += 16;
    } while (stamp < load<usize>(scratch, PIXEL_STAMP_BYTES));
  }
}
