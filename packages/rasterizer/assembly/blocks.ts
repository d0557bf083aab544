// Draws the blocks of a region that large.ts has sorted. A set of them has a bit for each, and a byte for each column.

import { GREATEST_DEPTH, LEAST_DEPTH, spread } from './batch';
import { first, second, stepped, third } from './edges';
import { fragmentDepth } from './plane';
import { Run } from './run';
import { isMultisampled } from './samples';
import {
  COLUMN_TERMS,
  END_ROWS,
  FIRST_ROWS,
  COUNTS,
  PIXEL_STAMP_BYTES,
  ROW_TERMS,
  SAMPLE_EDGES,
  SAMPLE_TERMS,
} from './scratch';
import { BLOCK, BLOCK_BITS, STAMP } from './simd';

/** Far more than the rounding of a row number below `REGION` in float32. */
const ROW_SLACK: f32 = 0.001;

/** A pixel's column term at the samples of one stamp. Both addresses are of scratch memory, moved on to their entry. */
function atSamples(column: usize, stamp: usize): v128 {
  return f32x4.add(v128.load32_splat(column, COLUMN_TERMS), v128.load(stamp, SAMPLE_TERMS));
}

export function drawWholeBlocks<Target>(
  target: Target,
  scratch: usize,
  triangle: usize,
  id: i32,
  x: i32,
  y: i32,
  blocks: u64,
): void {
  const tag = target.tagOf(id);
  const least = spread(triangle, LEAST_DEPTH);
  const greatest = spread(triangle, GREATEST_DEPTH);
  const none = i32x4.splat(0);
  for (; blocks; blocks &= blocks - 1) {
    const across = i32(ctz(blocks)) & -BLOCK;
    const down = (i32(ctz(blocks)) & 7) << BLOCK_BITS;
    let summary = target.emptySummary;
    // Two stamps of each row at a time: the whole block, or two pixels of four samples, or one pixel of eight.
    const step = !isMultisampled(target) ? BLOCK : 32 / load<i32>(scratch, PIXEL_STAMP_BYTES);
    for (let column = across; column < across + BLOCK; column += step) {
      const terms = scratch + column * 4;
      const left = isMultisampled(target) ? atSamples(terms, scratch) : v128.load(terms, COLUMN_TERMS);
      const right = isMultisampled(target)
        ? atSamples(terms + (step - 1) * 4, scratch + 16)
        : v128.load(terms, COLUMN_TERMS + 16);
      let pixel = target.pixelAt(x + column, y + down);
      for (let row = scratch + down * 4, end = row + BLOCK * 4; row < end; row += 4, pixel += target.rowStep) {
        const term = v128.load32_splat(row, ROW_TERMS);
        const leftSummary = target.drawStamp(pixel, none, fragmentDepth(term, left, least, greatest), tag);
        const rightSummary = target.drawStamp(
          pixel + target.stampStep,
          none,
          fragmentDepth(term, right, least, greatest),
          tag,
        );
        summary = target.merge(summary, target.merge(leftSummary, rightSummary));
      }
    }
    target.finishBlock(x + across, y + down, summary);
  }
}

/** Fills `FIRST_ROWS` and `END_ROWS`, by solving each edge for the row at which a stamp's best pixel crosses it. */
export function findRows<Target>(
  target: Target,
  scratch: usize,
  top: i32,
  width: i32,
  height: i32,
  edges: v128,
  stepsX: v128,
  stepsY: v128,
): void {
  const zero = i32x4.splat(0);
  const limit = f32x4.splat(f32(height));
  const stampBits = isMultisampled(target) ? 0 : 2;
  const peaks = isMultisampled(target) ? edges : stepped(edges, i32x4.max_s(stepsX, zero), i32x4.splat(STAMP - 1));
  const perValue = f32x4.div(f32x4.splat(-1), f32x4.convert_i32x4_s(stepsY));
  // An edge bounds the rows from above or from below. For the other bound it gives NaN, which pmin and pmax pass over.
  const toFirst = v128.or(perValue, i32x4.le_s(stepsY, zero));
  const toLast = v128.or(perValue, i32x4.ge_s(stepsY, zero));
  for (let left = 0; left < ((width + BLOCK - 1) & -BLOCK); left += 4 << stampBits) {
    const entry = scratch + (left << (2 - stampBits));
    const across = i32x4.add(i32x4.shl(v128.load(scratch, COUNTS), stampBits), i32x4.splat(left));
    const peak0 = f32x4.convert_i32x4_s(stepped(first(peaks), first(stepsX), across));
    const peak1 = f32x4.convert_i32x4_s(stepped(second(peaks), second(stepsX), across));
    const peak2 = f32x4.convert_i32x4_s(stepped(third(peaks), third(stepsX), across));
    let from = f32x4.pmax(f32x4.splat(f32(top)), f32x4.mul(peak0, first(toFirst)));
    from = f32x4.pmax(f32x4.pmax(from, f32x4.mul(peak1, second(toFirst))), f32x4.mul(peak2, third(toFirst)));
    let to = f32x4.pmin(limit, f32x4.mul(peak0, first(toLast)));
    to = f32x4.pmin(f32x4.pmin(to, f32x4.mul(peak1, second(toLast))), f32x4.mul(peak2, third(toLast)));
    v128.store(entry, i32x4.trunc_sat_f32x4_s(f32x4.add(from, f32x4.splat(1 - ROW_SLACK))), FIRST_ROWS);
    v128.store(entry, i32x4.trunc_sat_f32x4_s(f32x4.pmin(limit, f32x4.add(to, f32x4.splat(1 + ROW_SLACK)))), END_ROWS);
  }
}

export function drawCutBlocks<Target>(
  target: Target,
  scratch: usize,
  triangle: usize,
  id: i32,
  x: i32,
  y: i32,
  blocks: u64,
  edges: v128,
  stepsX: v128,
  stepsY: v128,
): void {
  const lanes = v128.load(scratch, COUNTS);
  const across0 = i32x4.mul(first(stepsX), lanes);
  const across1 = i32x4.mul(second(stepsX), lanes);
  const across2 = i32x4.mul(third(stepsX), lanes);
  while (blocks) {
    // Takes the next blocks that are one below the other.
    const block = i32(ctz(blocks));
    const count = min(i32(ctz(~(blocks >> block))), BLOCK - (block & 7));
    blocks ^= ((u64(1) << count) - 1) << block;
    const top = (block & 7) << BLOCK_BITS;

    for (
      let across = block & -BLOCK, end = across + BLOCK;
      across < end;
      across += isMultisampled(target) ? 1 : STAMP
    ) {
      const entry = scratch + (isMultisampled(target) ? across * 4 : across);
      const down = max(top, load<i32>(entry, FIRST_ROWS));
      const bottom = min(top + count * BLOCK, load<i32>(entry, END_ROWS));
      if (down >= bottom) continue;
      const corner = stepped(
        stepped(edges, stepsX, v128.load32_splat(scratch + across * 4, COUNTS)),
        stepsY,
        v128.load32_splat(scratch + down * 4, COUNTS),
      );
      let stamp: usize = 0;
      do {
        Run.draw<Target>(
          target,
          triangle,
          id,
          x + across,
          target.pixelAt(x + across, y + down) + (stamp >> 4) * target.stampStep,
          scratch + down * 4,
          bottom - down,
          isMultisampled(target)
            ? atSamples(scratch + across * 4, scratch + stamp)
            : v128.load(scratch + across * 4, COLUMN_TERMS),
          i32x4.add(first(corner), isMultisampled(target) ? v128.load(scratch + stamp, SAMPLE_EDGES) : across0),
          i32x4.add(second(corner), isMultisampled(target) ? v128.load(scratch + stamp, SAMPLE_EDGES + 32) : across1),
          i32x4.add(third(corner), isMultisampled(target) ? v128.load(scratch + stamp, SAMPLE_EDGES + 64) : across2),
          first(stepsY),
          second(stepsY),
          third(stepsY),
        );
        stamp += 16;
      } while (isMultisampled(target) && stamp < load<usize>(scratch, PIXEL_STAMP_BYTES));
    }
  }
}
