// The depth pyramid of Greene, Kass and Miller, "Hierarchical Z-buffer visibility", 1993, in three levels: pixels, the
// farthest depth of each block of 8×8 pixels, and that of each cell of 4×4 blocks.
//
// Depth is reversed float32, compared as integers: 0 is the far plane. Drawing only raises it, so an upper level that
// is out of date errs towards "visible", and is brought up to date only when a question needs it.
//
// Every level is stored column by column; pixels in strips one block wide, so that a block's 64 lie together.

import { BLOCK, BLOCK_BITS, highHalves, STAMP } from '@zb/rasterizer/assembly';

const CELL_BITS = 5;
const CELL = 1 << CELL_BITS;
const ROW_BYTES = BLOCK * 4;
const BLOCK_BYTES = BLOCK * ROW_BYTES;
const CELL_BYTES = 8;

/** After the fields. */
const PIXELS = 64;

@unmanaged
class Cell {
  farthest: i32;
  /** A bit for each block that has been drawn in since, four for each column of them. */
  stale: i32;
}

function padded(side: i32): i32 {
  return (side + CELL - 1) & -CELL;
}

function leastLane(values: v128): i32 {
  const halves = i32x4.min_s(values, highHalves(values, values));
  return min(i32x4.extract_lane(halves, 0), i32x4.extract_lane(halves, 1));
}

/** A bit for each of `first` to `last`, within 0 to `greatest`. */
function bitsFrom(first: i32, last: i32, greatest: i32): i32 {
  return (2 << min(last, greatest)) - (1 << max(first, 0));
}

/** The blocks of the cell at x, y that a rectangle reaches, as in `Cell.stale`. */
function blocksReached(rectangle: v128, x: i32, y: i32): i32 {
  const blocks = i32x4.shr_s(i32x4.sub(rectangle, i32x4(x, y, x, y)), BLOCK_BITS);
  const columns = bitsFrom(4 * i32x4.extract_lane(blocks, 0), 4 * i32x4.extract_lane(blocks, 2) + 3, 15);
  return columns & (0x1111 * bitsFrom(i32x4.extract_lane(blocks, 1), i32x4.extract_lane(blocks, 3), 3));
}

/** Also a `Target` of the rasterizer: see `Tile` in @zb/depth-buffer. */
@unmanaged
export class Pyramid {
  private rows: i32;
  private blocks: usize;
  private cells: usize;
  private end: usize;

  static bytes(width: i32, height: i32): i32 {
    const cells = (padded(width) >> CELL_BITS) * (padded(height) >> CELL_BITS);
    return PIXELS + cells * (16 * (BLOCK_BYTES + 4) + CELL_BYTES) + 16;
  }

  create(width: i32, height: i32): void {
    const pixels = padded(width) * padded(height);
    this.rows = padded(height);
    this.blocks = changetype<usize>(this) + PIXELS + pixels * 4;
    this.cells = this.blocks + (pixels >> (2 * BLOCK_BITS)) * 4;
    this.end = changetype<usize>(this) + Pyramid.bytes(width, height);
  }

  clear(): void {
    const start = changetype<usize>(this) + PIXELS;
    memory.fill(start, 0, this.end - start);
  }

  @inline
  pixelAt(x: i32, y: i32): usize {
    return changetype<usize>(this) + PIXELS + ((x >> BLOCK_BITS) * this.rows + y) * ROW_BYTES + (x & (BLOCK - 1)) * 4;
  }

  @inline
  private blockAt(x: i32, y: i32): usize {
    return this.blocks + (((x >> BLOCK_BITS) * this.rows + y) >> BLOCK_BITS) * 4;
  }

  @inline
  private cellAt(x: i32, y: i32): Cell {
    return changetype<Cell>(this.cells + (((x >> CELL_BITS) * this.rows + y) >> CELL_BITS) * CELL_BYTES);
  }

  /** Call before drawing in a rectangle. */
  touch(rectangle: v128): void {
    for (let x = i32x4.extract_lane(rectangle, 0) & -CELL; x <= i32x4.extract_lane(rectangle, 2); x += CELL) {
      for (let y = i32x4.extract_lane(rectangle, 1) & -CELL; y <= i32x4.extract_lane(rectangle, 3); y += CELL)
        this.cellAt(x, y).stale |= blocksReached(rectangle, x, y);
    }
  }

  /** Whether `nearest` is strictly behind every pixel of a rectangle. */
  @inline
  hides(rectangle: v128, nearest: f32): bool {
    const depth = reinterpret<i32>(nearest);
    for (let x = i32x4.extract_lane(rectangle, 0) & -CELL; x <= i32x4.extract_lane(rectangle, 2); x += CELL) {
      for (let y = i32x4.extract_lane(rectangle, 1) & -CELL; y <= i32x4.extract_lane(rectangle, 3); y += CELL) {
        if (this.cellAt(x, y).farthest <= depth && !this.cellHides(x, y, rectangle, depth)) return false;
      }
    }
    return true;
  }

  private cellHides(x: i32, y: i32, rectangle: v128, depth: i32): bool {
    if (this.cellAt(x, y).stale) this.refreshCell(x, y);
    let hiding = 0;
    for (let column = 0; column < 4; column++)
      hiding |= i32x4.bitmask(this.hidesBlocks(x + column * BLOCK, y, i32x4.splat(depth))) << (4 * column);
    for (let open = blocksReached(rectangle, x, y) & ~hiding; open; open &= open - 1) {
      if (!this.blockHides(x + (ctz(open) >> 2) * BLOCK, y + (ctz(open) & 3) * BLOCK, rectangle, depth)) return false;
    }
    return true;
  }

  @inline
  private blockHides(x: i32, y: i32, rectangle: v128, depth: i32): bool {
    const top = max(y, i32x4.extract_lane(rectangle, 1));
    const bottom = min(y + BLOCK - 1, i32x4.extract_lane(rectangle, 3));
    let left = this.emptySummary;
    let right = left;
    for (let row = this.pixelAt(x, top), last = row + (bottom - top) * ROW_BYTES; row <= last; row += ROW_BYTES) {
      left = i32x4.min_s(left, v128.load(row));
      right = i32x4.min_s(right, v128.load(row, 16));
    }
    const depths = i32x4.splat(depth);
    const hiding = i32x4.bitmask(i32x4.gt_s(left, depths)) | (i32x4.bitmask(i32x4.gt_s(right, depths)) << STAMP);
    return !(bitsFrom(i32x4.extract_lane(rectangle, 0) - x, i32x4.extract_lane(rectangle, 2) - x, BLOCK - 1) & ~hiding);
  }

  private refreshCell(x: i32, y: i32): void {
    const cell = this.cellAt(x, y);
    for (let stale = cell.stale; stale; stale &= stale - 1) {
      const left = x + (ctz(stale) >> 2) * BLOCK;
      const top = y + (ctz(stale) & 3) * BLOCK;
      let summary = this.emptySummary;
      for (let row = this.pixelAt(left, top), end = row + BLOCK_BYTES; row < end; row += ROW_BYTES)
        summary = this.merge(summary, this.merge(v128.load(row), v128.load(row, 16)));
      this.finishBlock(left, top, summary);
    }
    let farthest = this.emptySummary;
    for (let left = x; left < x + CELL; left += BLOCK)
      farthest = this.merge(farthest, v128.load(this.blockAt(left, y)));
    cell.farthest = leastLane(farthest);
    cell.stale = 0;
  }

  @inline
  get greaterIsNearer(): bool {
    return true;
  }

  /** There is room for whole cells, and no question reaches past the picture. */
  @inline
  get needsExactRectangle(): bool {
    return false;
  }

  @inline
  get stampAlignment(): i32 {
    return STAMP;
  }

  @inline
  get rowStep(): i32 {
    return ROW_BYTES;
  }

  @inline
  get stampStep(): i32 {
    return STAMP * 4;
  }

  @inline
  get emptySummary(): v128 {
    return i32x4.splat(i32.MAX_VALUE);
  }

  @inline
  begin(_triangle: usize, _isSmall: bool): bool {
    return true;
  }

  @inline
  tagOf(_id: i32): v128 {
    return i32x4.splat(0);
  }

  @inline
  drawStamp(pixel: usize, outside: v128, depth: v128, _tag: v128): v128 {
    // All ones make −1, which is never the greater.
    const nearer = i32x4.max_s(v128.load(pixel), v128.or(depth, outside));
    v128.store(pixel, nearer);
    return nearer;
  }

  @inline
  hidesBlocks(x: i32, y: i32, nearest: v128): v128 {
    return i32x4.gt_s(v128.load(this.blockAt(x, y)), nearest);
  }

  @inline
  merge(a: v128, b: v128): v128 {
    return i32x4.min_s(a, b);
  }

  @inline
  finishBlock(x: i32, y: i32, summary: v128): void {
    store<i32>(this.blockAt(x, y), leastLane(summary));
  }

  @inline
  finishRegion(_x: i32, _y: i32, _whole: u64, _cut: u64): void {
    // `touch` has marked its blocks.
  }

  @inline
  finishRun(_stamps: i32, _summary: v128): void {
    // A run is only part of a block, so its summary says nothing.
  }
}
