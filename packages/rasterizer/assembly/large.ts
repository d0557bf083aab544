// A large triangle is drawn coarse to fine. Its box is cut into regions, placed in i64; within one, i32 is enough.
// A region's blocks are sorted into hidden, whole and cut, and the cut ones are drawn as runs trimmed to the triangle.

import {
  BOTTOM,
  DEPTH_PER_X,
  DEPTH_PER_Y,
  EDGE_0,
  GREATEST_DEPTH,
  LEAST_DEPTH,
  LEFT,
  RIGHT,
  START_X,
  START_Y,
  STEP_X,
  STEP_Y,
  TOP,
  spread,
} from './batch';
import { edgesAt, fallOver, first, ofEdges, riseOver, second, stepped, third } from './edges';
import { columnTerms, fragmentDepth, offsetsFrom, rowTerms } from './plane';
import { Run } from './run';
import { extremeSampleTerm, isMultisampled, sampleMargins, setUpSamples } from './samples';
import {
  COLUMN_TERMS,
  END_ROWS,
  FIRST_ROWS,
  COUNTS,
  PIXEL_STAMP_BYTES,
  REGION,
  ROW_TERMS,
  SAMPLE_EDGES,
  SAMPLE_TERMS,
  SUBPIXEL_COUNTS,
} from './scratch';
import { BLOCK, BLOCK_BITS, centre, STAMP } from './simd';

/** Far more than the rounding of a row number below `REGION` in float32. */
const ROW_SLACK: f32 = 0.001;

export function drawLarge<Target>(target: Target, scratch: usize, triangle: usize, id: i32): void {
  const stepsX = ofEdges(triangle, STEP_X);
  const stepsY = ofEdges(triangle, STEP_Y);
  if (isMultisampled(target)) setUpSamples(scratch, triangle);
  const margins = isMultisampled(target) ? sampleMargins(stepsX, stepsY) : i32x4.splat(0);
  const rise = i32x4.add(riseOver(stepsX, stepsY, REGION), margins);
  const fall = i32x4.add(fallOver(stepsX, stepsY, REGION), margins);
  for (let y = load<i32>(triangle, TOP) & -BLOCK; y <= load<i32>(triangle, BOTTOM); y += REGION) {
    for (let x = load<i32>(triangle, LEFT) & -BLOCK; x <= load<i32>(triangle, RIGHT); x += REGION) {
      const edges = edgesAt(triangle, stepsX, stepsY, x, y);
      if (v128.any_true(i32x4.lt_s(edges, i32x4.neg(rise)))) continue;
      target.begin(triangle, false);
      // An edge that has the whole region inside it is replaced by a constant that is just inside, and cannot overflow.
      const cuts = i32x4.lt_s(edges, fall);
      drawRegion<Target>(
        target,
        scratch,
        triangle,
        id,
        x,
        y,
        v128.bitselect(edges, margins, cuts),
        v128.and(stepsX, cuts),
        v128.and(stepsY, cuts),
        margins,
      );
    }
  }
}

function drawRegion<Target>(
  target: Target,
  scratch: usize,
  triangle: usize,
  id: i32,
  x: i32,
  y: i32,
  edges: v128,
  stepsX: v128,
  stepsY: v128,
  margins: v128,
): void {
  const width = min(load<i32>(triangle, RIGHT) - x + 1, REGION);
  const height = min(load<i32>(triangle, BOTTOM) - y + 1, REGION);
  const dx = f32x4.splat(f32(centre(x) - load<i32>(triangle, EDGE_0 + START_X)));
  const dy = f32x4.splat(f32(centre(y) - load<i32>(triangle, EDGE_0 + START_Y)));
  for (let column = 0; column < width; column += BLOCK) {
    v128.store(scratch + column * 4, columnTerms(triangle, offsetsFrom(scratch, dx, column)), COLUMN_TERMS);
    v128.store(scratch + column * 4, columnTerms(triangle, offsetsFrom(scratch, dx, column + 4)), COLUMN_TERMS + 16);
  }

  // A bit for each block, a byte for each column of them.
  const open = blocksNotHidden<Target>(target, scratch, triangle, x, y, width, height, dy);
  if (!open) return;
  const highest = isMultisampled(target) ? i32x4.add(edges, margins) : edges;
  const peaks = i32x4.add(highest, riseOver(stepsX, stepsY, BLOCK));
  const wanted = open & blocksInside(scratch, width, height, peaks, stepsX, stepsY);
  if (!wanted) return;
  for (let row = 0; row < height; row += BLOCK) {
    v128.store(scratch + row * 4, rowTerms(triangle, offsetsFrom(scratch, dy, row)), ROW_TERMS);
    v128.store(scratch + row * 4, rowTerms(triangle, offsetsFrom(scratch, dy, row + 4)), ROW_TERMS + 16);
  }

  const lowest = isMultisampled(target) ? i32x4.sub(edges, margins) : edges;
  const troughs = i32x4.sub(lowest, fallOver(stepsX, stepsY, BLOCK));
  let whole = min(width, height) < BLOCK ? 0 : wanted & blocksInside(scratch, width, height, troughs, stepsX, stepsY);
  if (target.needsExactRectangle) whole &= blocksWithinBox(triangle, x, y, width, height);
  const cut = wanted ^ whole;
  // A target may take whole blocks as they are, and leave only the others to be drawn.
  if (isDefined(target.takeWholeBlocks)) if (whole) whole = target.takeWholeBlocks(scratch, triangle, id, x, y, whole);
  target.finishRegion(x, y, whole, cut);
  if (whole) drawWholeBlocks<Target>(target, scratch, triangle, id, x, y, whole);
  if (!cut) return;
  findRows<Target>(target, scratch, max(load<i32>(triangle, TOP) - y, 0), width, height, highest, stepsX, stepsY);
  drawCutBlocks<Target>(target, scratch, triangle, id, x, y, cut, edges, stepsX, stepsY);
}

/** The blocks at which all three edges, given for the first block, are inside. */
function blocksInside(scratch: usize, width: i32, height: i32, edges: v128, stepsX: v128, stepsY: v128): u64 {
  const blockSteps = i32x4.shl(stepsX, BLOCK_BITS);
  let blocks: u64 = 0;
  for (let top = 0; top < height; top += 4 * BLOCK) {
    const down = i32x4.add(i32x4.shl(v128.load(scratch, COUNTS), BLOCK_BITS), i32x4.splat(top));
    let edge0 = stepped(first(edges), first(stepsY), down);
    let edge1 = stepped(second(edges), second(stepsY), down);
    let edge2 = stepped(third(edges), third(stepsY), down);
    for (let left = 0; left < width; left += BLOCK) {
      blocks |= u64(i32x4.bitmask(v128.or(v128.or(edge0, edge1), edge2)) ^ 15) << (left + (top >> BLOCK_BITS));
      edge0 = i32x4.add(edge0, first(blockSteps));
      edge1 = i32x4.add(edge1, second(blockSteps));
      edge2 = i32x4.add(edge2, third(blockSteps));
    }
  }
  return blocks;
}

/** The blocks that do not reach past the triangle's box, which has been cut to the rectangle being drawn. */
function blocksWithinBox(triangle: usize, x: i32, y: i32, width: i32, height: i32): u64 {
  const rows = ((1 << (height >> BLOCK_BITS)) - 1) & ~i32(y < load<i32>(triangle, TOP));
  const columns = width == REGION ? u64.MAX_VALUE : (u64(1) << (width & -BLOCK)) - 1;
  return (u64(rows) * (u64.MAX_VALUE / 0xff)) & (x < load<i32>(triangle, LEFT) ? columns & ~0xff : columns);
}

/** The blocks of the triangle's box in which hierarchical Z does not rule it out. */
function blocksNotHidden<Target>(
  target: Target,
  scratch: usize,
  triangle: usize,
  x: i32,
  y: i32,
  width: i32,
  height: i32,
  dy: v128,
): u64 {
  const least = spread(triangle, LEAST_DEPTH);
  const greatest = spread(triangle, GREATEST_DEPTH);
  // The corner of each block at which the triangle is nearest.
  const nearX = select(BLOCK - 1, 0, load<f32>(triangle, DEPTH_PER_X) > 0 == target.greaterIsNearer);
  const nearY = select(BLOCK - 1, 0, load<f32>(triangle, DEPTH_PER_Y) > 0 == target.greaterIsNearer);
  const blockOffsets = f32x4.mul(v128.load(scratch, SUBPIXEL_COUNTS), f32x4.splat(f32(BLOCK)));
  const toSample = isMultisampled(target) ? extremeSampleTerm(scratch, target.greaterIsNearer) : blockOffsets;
  let open: u64 = 0;
  for (let top = 0; top < height; top += 4 * BLOCK) {
    const rows = rowTerms(
      triangle,
      f32x4.add(dy, f32x4.add(v128.load32_splat(scratch + (top + nearY) * 4, SUBPIXEL_COUNTS), blockOffsets)),
    );
    const inBox = (1 << min((height - top + BLOCK - 1) >> BLOCK_BITS, 4)) - 1;
    for (let left = 0; left < width; left += BLOCK) {
      const column = v128.load32_splat(scratch + (left + nearX) * 4, COLUMN_TERMS);
      const nearest = fragmentDepth(
        rows,
        isMultisampled(target) ? f32x4.add(column, toSample) : column,
        least,
        greatest,
      );
      open |=
        u64(inBox & ~i32x4.bitmask(target.hidesBlocks(x + left, y + top, nearest))) << (left + (top >> BLOCK_BITS));
    }
  }
  return open;
}

/** A pixel's column term at the samples of one stamp. Both addresses are of scratch memory, moved on to their entry. */
function atSamples(column: usize, stamp: usize): v128 {
  return f32x4.add(v128.load32_splat(column, COLUMN_TERMS), v128.load(stamp, SAMPLE_TERMS));
}

function drawWholeBlocks<Target>(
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
function findRows<Target>(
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

function drawCutBlocks<Target>(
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
