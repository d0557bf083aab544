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
import { drawCutBlocks, drawWholeBlocks, findRows } from './blocks';
import { edgesAt, fallOver, first, ofEdges, riseOver, second, stepped, third } from './edges';
import { columnTerms, fragmentDepth, offsetsFrom, rowTerms } from './plane';
import { extremeSampleTerm, isMultisampled, sampleMargins, setUpSamples } from './samples';
import { COLUMN_TERMS, COUNTS, REGION, ROW_TERMS, SUBPIXEL_COUNTS } from './scratch';
import { BLOCK, BLOCK_BITS, centre } from './simd';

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
