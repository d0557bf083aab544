// The depth pyramid of Greene, Kass and Miller, "Hierarchical Z-buffer visibility", 1993, in three levels: pixels, the
// farthest depth of each block of 8×8 pixels, and that of each tile of 4×4 blocks.
//
// A pixel has two layers, as in Hasselgren, Andersson and Akenine-Möller, "Masked software occlusion culling", 2016.
// All of it is covered, at its `depth` or nearer. Some of its cells are covered at a nearer `partDepth`; once occluders
// have filled them all between them, that becomes its depth. A part that is not nearer than the whole counts as empty.
//
// Depth is reversed float32, compared as integers: 0 is the far plane. Drawing only raises it, so an upper level that
// is out of date errs towards "visible", and is brought up to date only when a question needs it.
//
// Every level is stored column by column; pixels in strips one block wide, so that a block's 64 lie together.
// Rectangles are in subpixels.

import { BLOCK, BLOCK_BITS, highHalves, STAMP, SUBPIXEL_BITS } from '@zb/rasterizer/assembly';
import { CELL_COLUMN_BITS, CELL_HEIGHT_BITS, CELL_ROW_BITS, CELL_WIDTH_BITS, Cells } from './cells';

const TILE_BITS = 5;
const TILE = 1 << TILE_BITS;
const ROW_BYTES = BLOCK * 4;
const BLOCK_BYTES = BLOCK * ROW_BYTES;
const TILE_BYTES = 8;

/** After the fields. */
const CELLS = 64;
const PIXELS = 128;

/** Keeps the same pixel of two planes from falling in the same set of the cache. */
const PLANE_GAP = 1344;

@unmanaged
class Tile {
  farthest: i32;
  /** A bit for each block that has been drawn in since, four for each column of them. */
  stale: i32;
}

function padded(side: i32): i32 {
  return (side + TILE - 1) & -TILE;
}

function leastLane(values: v128): i32 {
  const halves = i32x4.min_s(values, highHalves(values, values));
  return min(i32x4.extract_lane(halves, 0), i32x4.extract_lane(halves, 1));
}

/** A bit for each of `first` to `last`, within 0 to `greatest`. */
function bitsFrom(first: i32, last: i32, greatest: i32): i32 {
  return (2 << min(last, greatest)) - (1 << max(first, 0));
}

/** The blocks of the tile at x, y that some pixels reach, as in `Tile.stale`. */
function blocksReached(pixels: v128, x: i32, y: i32): i32 {
  const blocks = i32x4.shr_s(i32x4.sub(pixels, i32x4(x, y, x, y)), BLOCK_BITS);
  const columns = bitsFrom(4 * i32x4.extract_lane(blocks, 0), 4 * i32x4.extract_lane(blocks, 2) + 3, 15);
  return columns & (0x1111 * bitsFrom(i32x4.extract_lane(blocks, 1), i32x4.extract_lane(blocks, 3), 3));
}

@unmanaged
export class Pyramid {
  private rows: i32;
  /** From a pixel's depth to its part's, and from that to its part's mask. */
  private plane: usize;
  private blocks: usize;
  private tiles: usize;
  private end: usize;

  static bytes(width: i32, height: i32): f64 {
    const tiles = (padded(width) >> TILE_BITS) * (padded(height) >> TILE_BITS);
    return f64(PIXELS + 3 * PLANE_GAP + 16) + f64(tiles) * (16 * (3 * BLOCK_BYTES + 4) + TILE_BYTES);
  }

  @inline
  get cells(): Cells {
    return changetype<Cells>(changetype<usize>(this) + CELLS);
  }

  create(width: i32, height: i32): void {
    const pixels = padded(width) * padded(height);
    this.cells.create();
    this.rows = padded(height);
    this.plane = pixels * 4 + PLANE_GAP;
    this.blocks = changetype<usize>(this) + PIXELS + 3 * this.plane;
    this.tiles = this.blocks + (pixels >> (2 * BLOCK_BITS)) * 4;
    this.end = changetype<usize>(this) + usize(Pyramid.bytes(width, height));
  }

  /** The masks can stay, since every part is then empty. */
  clear(): void {
    memory.fill(changetype<usize>(this) + PIXELS, 0, 2 * this.plane);
    memory.fill(this.blocks, 0, this.end - this.blocks);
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
  private tileAt(x: i32, y: i32): Tile {
    return changetype<Tile>(this.tiles + (((x >> TILE_BITS) * this.rows + y) >> TILE_BITS) * TILE_BYTES);
  }

  /** Covers some cells of a stamp, at `depth` or nearer. */
  @inline
  cover(stamp: usize, mask: v128, depth: v128): void {
    const ones = i32x4.splat(-1);
    const whole = i32x4.max_s(v128.load(stamp), v128.and(depth, i32x4.eq(mask, ones)));
    const part = stamp + this.plane;
    const partDepth = v128.load(part);
    const hasPart = i32x4.gt_s(partDepth, whole);
    const partMask = v128.and(v128.load(part + this.plane), hasPart);
    const united = v128.or(partMask, mask);
    const adds = v128.andnot(i32x4.gt_s(depth, whole), i32x4.eq(united, partMask));
    const merged = v128.bitselect(i32x4.min_u(v128.or(partDepth, v128.not(hasPart)), depth), partDepth, adds);
    const fills = v128.and(adds, i32x4.eq(united, ones));
    v128.store(stamp, v128.bitselect(merged, whole, fills));
    // A part that has filled its pixel stays as it was, which may be nearer.
    v128.store(part, v128.bitselect(partDepth, merged, fills));
    v128.store(part + this.plane, v128.bitselect(united, partMask, v128.andnot(adds, fills)));
  }

  /** Call after drawing in a rectangle. */
  touch(rectangle: v128): void {
    const pixels = i32x4.shr_s(rectangle, SUBPIXEL_BITS);
    for (let x = i32x4.extract_lane(pixels, 0) & -TILE; x <= i32x4.extract_lane(pixels, 2); x += TILE) {
      for (let y = i32x4.extract_lane(pixels, 1) & -TILE; y <= i32x4.extract_lane(pixels, 3); y += TILE)
        this.tileAt(x, y).stale |= blocksReached(pixels, x, y);
    }
  }

  /** Whether `nearest` is strictly behind every cell that a rectangle reaches. */
  @inline
  hides(rectangle: v128, nearest: f32): bool {
    const depth = reinterpret<i32>(nearest);
    const pixels = i32x4.shr_s(rectangle, SUBPIXEL_BITS);
    for (let x = i32x4.extract_lane(pixels, 0) & -TILE; x <= i32x4.extract_lane(pixels, 2); x += TILE) {
      for (let y = i32x4.extract_lane(pixels, 1) & -TILE; y <= i32x4.extract_lane(pixels, 3); y += TILE) {
        if (this.tileAt(x, y).farthest <= depth && !this.tileHides(x, y, rectangle, depth)) return false;
      }
    }
    return true;
  }

  private tileHides(x: i32, y: i32, rectangle: v128, depth: i32): bool {
    if (this.tileAt(x, y).stale) this.refreshTile(x, y);
    let hiding = 0;
    for (let column = 0; column < 4; column++) {
      const blocks = v128.load(this.blockAt(x + column * BLOCK, y));
      hiding |= i32x4.bitmask(i32x4.gt_s(blocks, i32x4.splat(depth))) << (4 * column);
    }
    for (let open = blocksReached(i32x4.shr_s(rectangle, SUBPIXEL_BITS), x, y) & ~hiding; open; open &= open - 1) {
      if (!this.blockHides(x + (ctz(open) >> 2) * BLOCK, y + (ctz(open) & 3) * BLOCK, rectangle, depth)) return false;
    }
    return true;
  }

  @inline
  private blockHides(x: i32, y: i32, rectangle: v128, depth: i32): bool {
    const depths = i32x4.splat(depth);
    const firstRow = i32x4.extract_lane(rectangle, 1) >> CELL_HEIGHT_BITS;
    const lastRow = i32x4.extract_lane(rectangle, 3) >> CELL_HEIGHT_BITS;
    const start = i32x4.extract_lane(rectangle, 0) >> CELL_WIDTH_BITS;
    const end = (i32x4.extract_lane(rectangle, 2) >> CELL_WIDTH_BITS) + 1;
    const top = max(y, firstRow >> CELL_ROW_BITS);
    const bottom = min(y + BLOCK - 1, lastRow >> CELL_ROW_BITS);
    const topRows = -1 << (8 * max(firstRow - (top << CELL_ROW_BITS), 0));
    const bottomRows = -1 >>> (8 * max((bottom << CELL_ROW_BITS) + 3 - lastRow, 0));
    const right = min(x + BLOCK - 1, (end - 1) >> CELL_COLUMN_BITS);
    for (let left = max(x, (start >> CELL_COLUMN_BITS) & -STAMP); left <= right; left += STAMP) {
      const column = left << CELL_COLUMN_BITS;
      const columns = this.cells.between(i32x4.splat(start - column), i32x4.splat(end - column));
      let wanted = v128.and(columns, i32x4.splat(topRows));
      let stamp = this.pixelAt(left, top);
      for (const last = stamp + (bottom - top) * ROW_BYTES; stamp < last; stamp += ROW_BYTES, wanted = columns)
        if (this.exposes(stamp, wanted, depths)) return false;
      if (this.exposes(stamp, v128.and(wanted, i32x4.splat(bottomRows)), depths)) return false;
    }
    return true;
  }

  /** Whether something at `depths` could show in some cells of a stamp. */
  @inline
  exposes(stamp: usize, mask: v128, depths: v128): bool {
    const open = v128.andnot(mask, i32x4.gt_s(v128.load(stamp), depths));
    if (!v128.any_true(open)) return false;
    // A part that hides what its pixel does not is the nearer, and so is not empty.
    const part = stamp + this.plane;
    return v128.any_true(
      v128.andnot(open, v128.and(v128.load(part + this.plane), i32x4.gt_s(v128.load(part), depths))),
    );
  }

  private refreshTile(x: i32, y: i32): void {
    const tile = this.tileAt(x, y);
    for (let stale = tile.stale; stale; stale &= stale - 1) {
      const left = x + (ctz(stale) >> 2) * BLOCK;
      const top = y + (ctz(stale) & 3) * BLOCK;
      let row = this.pixelAt(left, top);
      let summary = v128.load(row);
      for (const end = row + BLOCK_BYTES; row < end; row += ROW_BYTES)
        summary = i32x4.min_s(summary, i32x4.min_s(v128.load(row), v128.load(row, 16)));
      store<i32>(this.blockAt(left, top), leastLane(summary));
    }
    let farthest = v128.load(this.blockAt(x, y));
    for (let left = x + BLOCK; left < x + TILE; left += BLOCK)
      farthest = i32x4.min_s(farthest, v128.load(this.blockAt(left, y)));
    tile.farthest = leastLane(farthest);
    tile.stale = 0;
  }
}
