// A thread draws the picture one tile at a time, in memory of its own that stays in its cache.
//
// A tile holds depth as a key: an integer that is 0 when cleared and greater for whatever is nearer. For reversed
// float depth that is just the float's bits, and `Tile<f32>` is compiled for that; `Tile<i32>` serves the other formats.
//
// A pixel is 64 bits: its key above its tag, which is the complement of its id. The greater of two pixels is then the
// nearer, or of two as near the one with the lower id, in whatever order they arrive. Read as float64 they keep that
// order, so the depth test and both writes are one maximum.

import { BLOCK, BLOCK_BITS, interleaveHigh, interleaveLow, intersect, STAMP, zeroBytes } from '@zb/rasterizer/assembly';

/** Wide, so that most pictures are written out in whole rows, which memory takes twice as fast as pieces of rows. */
export const TILE_WIDTH = 2048;
export const TILE_HEIGHT = 128;

const PIXEL_BYTES = 8;
const STAMP_BYTES = STAMP * PIXEL_BYTES;

/** A cache line more than the pixels need, or all of a column would compete for the same few lines. */
const ROW_BYTES = TILE_WIDTH * PIXEL_BYTES + 64;
const BLOCK_ROWS = TILE_HEIGHT / BLOCK;
const BLOCK_COLUMNS = TILE_WIDTH / BLOCK;

/** After the fields. */
const PIXELS = 64;
/** Hierarchical Z: for each block, a key that none of its pixels is below. Four are read at once, so some spare follow. */
const FARTHEST = PIXELS + TILE_HEIGHT * ROW_BYTES;

// Two sets of blocks, each a u16 for a column, with a bit for each row. Eight columns are marked at once.
const SET_BYTES = 2 * BLOCK_COLUMNS + 32;
/** Those whose `FARTHEST` might be raised by looking at the pixels again. */
const STALE = FARTHEST + BLOCK_COLUMNS * BLOCK_ROWS * 4 + 16;
/** Those that may have a pixel that is not clear. */
const TOUCHED = STALE + SET_BYTES;
export const TILE_BYTES = TOUCHED + SET_BYTES;

const ONE_AS_BITS = 0x3f800000;

/** Above the key of any fragment. */
const MASKED = 0x7f000000;

@unmanaged
export class Tile<Format> {
  /** The stored value of the far plane in an integer format; 0 for forward float depth. */
  levels: i32;
  /** How many columns have been cleared for the first time. A narrow picture never pays for the other pages. */
  readyColumns: i32;
  drewSmall: bool;

  create(levels: i32): void {
    this.levels = levels;
    this.readyColumns = 0;
    this.forgetBlocks();
  }

  /** Comes before drawing in a picture of this width. */
  widen(width: i32): void {
    for (; this.readyColumns < min(width + STAMP, TILE_WIDTH); this.readyColumns += BLOCK) {
      for (let y = 0; y < TILE_HEIGHT; y++) {
        const pixel = this.pixelAt(this.readyColumns, y);
        for (let offset = 0; offset < BLOCK * PIXEL_BYTES; offset += 16)
          v128.store(pixel + offset, clearPixels(), PIXELS);
      }
    }
  }

  private forgetBlocks(): void {
    memory.fill(changetype<usize>(this) + FARTHEST, 0, TILE_BYTES - FARTHEST);
  }

  @inline
  get greaterIsNearer(): bool {
    return isFloat<Format>();
  }

  /** A tile has room for whole blocks, and `resolve` copies only what is in the picture. */
  @inline
  get needsExactRectangle(): bool {
    return false;
  }

  /** Called before a small triangle and before each region of a large one. Returns whether to draw it. */
  @inline
  begin(_triangle: usize, isSmall: bool): bool {
    if (isSmall) this.drewSmall = true;
    return true;
  }

  /** A small triangle's stamps start at a multiple of this. Two pixels are one vector. */
  @inline
  get stampAlignment(): i32 {
    return 2;
  }

  @inline
  get rowStep(): i32 {
    return ROW_BYTES;
  }

  @inline
  get stampStep(): i32 {
    return STAMP_BYTES;
  }

  @inline
  pixelAt(x: i32, y: i32): usize {
    return changetype<usize>(this) + (y & (TILE_HEIGHT - 1)) * ROW_BYTES + (x & (TILE_WIDTH - 1)) * PIXEL_BYTES;
  }

  @inline
  keyOf(depth: v128): v128 {
    if (isFloat<Format>()) return depth;
    if (this.levels == 0) return i32x4.sub(i32x4.splat(ONE_AS_BITS), depth);
    const stored = f32x4.nearest(f32x4.mul(depth, f32x4.splat(f32(this.levels))));
    return i32x4.sub(i32x4.splat(this.levels), i32x4.trunc_sat_f32x4_s(stored));
  }

  /** Back from a key to reversed depth: 1 at the near plane, 0 at the far plane. */
  @inline
  private nearnessOf(key: v128): v128 {
    if (isFloat<Format>()) return key;
    if (this.levels == 0) return f32x4.sub(f32x4.splat(1), i32x4.sub(i32x4.splat(ONE_AS_BITS), key));
    return f32x4.div(f32x4.convert_i32x4_s(key), f32x4.splat(f32(this.levels)));
  }

  /** What `drawStamp` takes to stand for a triangle. */
  @inline
  tagOf(id: i32): v128 {
    return i32x4.splat(~id);
  }

  /** The depth test of four pixels, of which those that are all ones in `outside` take no part. Returns a summary. */
  @inline
  drawStamp(pixel: usize, outside: v128, depth: v128, tag: v128): v128 {
    // All ones make a NaN, which is never the greater.
    const keys = v128.or(this.keyOf(depth), outside);
    const left = f64x2.pmax(v128.load(pixel, PIXELS), interleaveLow(tag, keys));
    const right = f64x2.pmax(v128.load(pixel, PIXELS + 16), interleaveHigh(tag, keys));
    v128.store(pixel, left, PIXELS);
    v128.store(pixel, right, PIXELS + 16);
    return i32x4.min_s(left, right);
  }

  /** For four blocks, one below the other, whether something no nearer than `nearest` is strictly behind all their pixels. */
  @inline
  hidesBlocks(x: i32, y: i32, nearest: v128): v128 {
    return i32x4.gt_s(v128.load(changetype<usize>(this) + blockAt(x, y) * 4, FARTHEST), this.keyOf(nearest));
  }

  /** `summary` is the least of what `drawStamp` returned, over a whole block. */
  @inline
  finishBlock(x: i32, y: i32, summary: v128): void {
    store<i32>(
      changetype<usize>(this) + blockAt(x, y) * 4,
      min(i32x4.extract_lane(summary, 1), i32x4.extract_lane(summary, 3)),
      FARTHEST,
    );
  }

  /** Called for each region of a large triangle, with its blocks as large.ts gives them. */
  @inline
  finishRegion(x: i32, y: i32, whole: u64, cut: u64): void {
    const column = this.columnAt(x);
    const stale = v128.andnot(v128.load(column, STALE), inSet(whole, y));
    v128.store(column, v128.or(stale, inSet(cut, y)), STALE);
    v128.store(column, v128.or(v128.load(column, TOUCHED), inSet(whole | cut, y)), TOUCHED);
  }

  /** Its entry in a set of blocks, less the set's offset. */
  @inline
  private columnAt(x: i32): usize {
    return changetype<usize>(this) + ((x & (TILE_WIDTH - 1)) >> BLOCK_BITS) * 2;
  }

  @inline
  get emptySummary(): v128 {
    return i32x4.splat(i32.MAX_VALUE);
  }

  @inline
  merge(a: v128, b: v128): v128 {
    return i32x4.min_s(a, b);
  }

  @inline
  finishRun(_stamps: i32, _summary: v128): void {
    // A run is only part of a block, so its summary says nothing.
  }

  /** Cuts a rectangle down to the blocks in which something no nearer than `key` might show. It may come out empty. */
  partNotHiding(rectangle: v128, key: v128): v128 {
    const top = i32x4.extract_lane(rectangle, 1) & -TILE_HEIGHT;
    const wanted = rowsOf(rectangle);
    let left = i32.MAX_VALUE;
    let right = 0;
    let rows = 0;
    for (let x = i32x4.extract_lane(rectangle, 0) & -BLOCK; x <= i32x4.extract_lane(rectangle, 2); x += BLOCK) {
      let open = this.openRows(x, key) & wanted;
      const stale = open & load<u16>(this.columnAt(x), STALE);
      if (stale) {
        store<u16>(this.columnAt(x), load<u16>(this.columnAt(x), STALE) ^ stale, STALE);
        for (let rest = stale; rest; rest &= rest - 1) {
          this.refreshBlock(x, ctz(rest) << BLOCK_BITS);
          open ^=
            i32(
              load<i32>(changetype<usize>(this) + blockAt(x, ctz(rest) << BLOCK_BITS) * 4, FARTHEST) >
                i32x4.extract_lane(key, 0),
            ) << ctz(rest);
        }
      }
      left = min(left, select(x, i32.MAX_VALUE, open));
      right = select(x, right, open);
      rows |= open;
    }
    const bottom = top + ((32 - clz(rows)) << BLOCK_BITS) - 1;
    return intersect(rectangle, i32x4(left, top + (ctz(rows) << BLOCK_BITS), right + BLOCK - 1, bottom));
  }

  /** A bit for each block of a column that hierarchical Z does not rule out. */
  @inline
  private openRows(x: i32, key: v128): i32 {
    const column = changetype<usize>(this) + blockAt(x, 0) * 4;
    const upper = i16x8.narrow_i32x4_s(
      i32x4.gt_s(v128.load(column, FARTHEST), key),
      i32x4.gt_s(v128.load(column, FARTHEST + 16), key),
    );
    const lower = i16x8.narrow_i32x4_s(
      i32x4.gt_s(v128.load(column, FARTHEST + 32), key),
      i32x4.gt_s(v128.load(column, FARTHEST + 48), key),
    );
    return ~i8x16.bitmask(i8x16.narrow_i16x8_s(upper, lower));
  }

  @inline
  private refreshBlock(x: i32, y: i32): void {
    let summary = this.emptySummary;
    for (let row = 0, pixel = this.pixelAt(x, y); row < BLOCK; row++, pixel += ROW_BYTES) {
      const left = i32x4.min_s(v128.load(pixel, PIXELS), v128.load(pixel, PIXELS + 16));
      const right = i32x4.min_s(v128.load(pixel, PIXELS + 32), v128.load(pixel, PIXELS + 48));
      summary = i32x4.min_s(summary, i32x4.min_s(left, right));
    }
    this.finishBlock(x, y, summary);
  }

  /** Puts masked pixels in front of everything, so that hierarchical Z skips their blocks. They keep the id 0. */
  applyMask(rectangle: v128, mask: usize, width: i32): void {
    const left = i32x4.extract_lane(rectangle, 0);
    const right = i32x4.extract_lane(rectangle, 2);
    for (let y = i32x4.extract_lane(rectangle, 1); y <= i32x4.extract_lane(rectangle, 3); y++) {
      for (let x = left, pixel = this.pixelAt(left, y); x <= right; x += STAMP, pixel += STAMP_BYTES) {
        const keys = v128.and(zeroBytes(mask + y * width + x), i32x4.splat(MASKED));
        v128.store(pixel, interleaveLow(this.tagOf(0), keys), PIXELS);
        v128.store(pixel, interleaveHigh(this.tagOf(0), keys), PIXELS + 16);
      }
    }
    this.touch(rectangle);
  }

  /** Large triangles mark their own blocks, but for small ones it is cheaper to mark all of their cluster's. */
  finishCluster(rectangle: v128): void {
    if (this.drewSmall) this.touch(rectangle);
    this.drewSmall = false;
  }

  private touch(rectangle: v128): void {
    const rows = rowsOf(rectangle);
    const first = this.columnAt(i32x4.extract_lane(rectangle, 0));
    // The last stamp may reach into the next block.
    const columns =
      ((i32x4.extract_lane(rectangle, 2) + STAMP - 1) >> BLOCK_BITS) - (i32x4.extract_lane(rectangle, 0) >> BLOCK_BITS);
    for (let column = first; column <= first + 2 * columns; column += 2) {
      store<u16>(column, load<u16>(column, STALE) | rows, STALE);
      store<u16>(column, load<u16>(column, TOUCHED) | rows, TOUCHED);
    }
  }

  /**
   * Copies a rectangle into the picture, with z = (a × nearness + b) / (c × nearness + d) from the four lanes of
   * `toDistance`, and leaves the tile clear.
   */
  resolve(rectangle: v128, ids: usize, depths: usize, width: i32, toDistance: v128): void {
    const start = i32x4.extract_lane(rectangle, 0);
    const end = i32x4.extract_lane(rectangle, 2) + 1;
    const bottom = i32x4.extract_lane(rectangle, 3) + 1;
    // Stamps and blocks are drawn past the edges of the picture, and those pixels need clearing too.
    const blocksEnd = min(end + STAMP, start + TILE_WIDTH);
    for (let top = i32x4.extract_lane(rectangle, 1); top < bottom; top += BLOCK) {
      if (this.nextUntouched(start, end, top) < end) {
        fillBackground(ids + usize(top * width + start) * 4, end - start, min(bottom - top, BLOCK), width);
        fillBackground(depths + usize(top * width + start) * 4, end - start, min(bottom - top, BLOCK), width);
      }
      for (let left = start; left < blocksEnd; left += BLOCK) {
        const right = this.nextUntouched(left, blocksEnd, top);
        for (let y = top; y < top + BLOCK && left < right; y++) {
          const row = usize(y * width) * 4;
          this.resolveSpan(y, left, right, y < bottom ? end : 0, ids + row, depths + row, toDistance);
        }
        left = right;
      }
    }
    this.forgetBlocks();
  }

  @inline
  private nextUntouched(x: i32, end: i32, y: i32): i32 {
    const row = 1 << ((y & (TILE_HEIGHT - 1)) >> BLOCK_BITS);
    while (x < end && load<u16>(this.columnAt(x), TOUCHED) & row) x += BLOCK;
    return x;
  }

  /** Clears from `left` to `right`, but copies nothing from `limit` on. */
  private resolveSpan(y: i32, left: i32, right: i32, limit: i32, ids: usize, depths: usize, toDistance: v128): void {
    const a = v128.shuffle<f32>(toDistance, toDistance, 0, 0, 0, 0);
    const b = v128.shuffle<f32>(toDistance, toDistance, 1, 1, 1, 1);
    const c = v128.shuffle<f32>(toDistance, toDistance, 2, 2, 2, 2);
    const d = v128.shuffle<f32>(toDistance, toDistance, 3, 3, 3, 3);
    const cleared = clearPixels();
    for (let x = left, pixel = this.pixelAt(left, y); x < right; x += STAMP, pixel += STAMP_BYTES) {
      const low = v128.load(pixel, PIXELS);
      const high = v128.load(pixel, PIXELS + 16);
      v128.store(pixel, cleared, PIXELS);
      v128.store(pixel, cleared, PIXELS + 16);
      const id = v128.not(v128.shuffle<i32>(low, high, 0, 2, 4, 6));
      const nearness = this.nearnessOf(v128.shuffle<i32>(low, high, 1, 3, 5, 7));
      const z = f32x4.div(f32x4.add(f32x4.mul(a, nearness), b), f32x4.add(f32x4.mul(c, nearness), d));
      const depth = v128.andnot(z, i32x4.eq(id, i32x4.splat(0)));
      if (x + STAMP <= limit) {
        v128.store(ids + x * 4, id);
        v128.store(depths + x * 4, depth);
      } else if (x < limit) {
        storeFirst(ids + x * 4, id, limit - x);
        storeFirst(depths + x * 4, depth, limit - x);
      }
    }
  }
}

/** Two pixels whose key and id are 0. */
function clearPixels(): v128 {
  return i32x4(~0, 0, ~0, 0);
}

function fillBackground(first: usize, columns: i32, rows: i32, width: i32): void {
  if (columns == width) memory.fill(first, 0, rows * width * 4);
  else for (let row = 0; row < rows; row++) memory.fill(first + row * width * 4, 0, columns * 4);
}

/** A bit for each row of blocks that a rectangle meets. */
function rowsOf(rectangle: v128): i32 {
  const top = (i32x4.extract_lane(rectangle, 1) & (TILE_HEIGHT - 1)) >> BLOCK_BITS;
  return (2 << ((i32x4.extract_lane(rectangle, 3) & (TILE_HEIGHT - 1)) >> BLOCK_BITS)) - (1 << top);
}

/** The blocks of a region whose top is at `y`, as eight columns of a set. */
function inSet(blocks: u64, y: i32): v128 {
  return i16x8.shl(i16x8.extend_low_i8x16_u(i64x2.splat(blocks)), (y & (TILE_HEIGHT - 1)) >> BLOCK_BITS);
}

/** Column by column. */
function blockAt(x: i32, y: i32): usize {
  return ((x & (TILE_WIDTH - 1)) >> BLOCK_BITS) * BLOCK_ROWS + ((y & (TILE_HEIGHT - 1)) >> BLOCK_BITS);
}

/** Stores one to three lanes. What follows the end of a row is another thread's. */
function storeFirst(address: usize, values: v128, count: i32): void {
  v128.store32_lane(address, values, 0);
  if (count > 1) v128.store32_lane(address, values, 1, 4);
  if (count > 2) v128.store32_lane(address, values, 2, 8);
}
