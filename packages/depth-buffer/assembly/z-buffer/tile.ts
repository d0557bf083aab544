// A thread draws the picture one tile at a time, in memory of its own that stays in its cache.
//
// A tile holds depth as a key: an integer that is 0 when cleared and greater for whatever is nearer. For reversed
// float depth that is just the float's bits, and a `Format` of f32 is compiled for that; i32 serves the other formats.
//
// A sample is 64 bits: its key above its tag, which is the complement of its id. The greater of two samples is then the
// nearer, or of two as near the one with the lower id, in whatever order they arrive. Read as float64 they keep that
// order, so the depth test and both writes are one maximum.
//
// A block may also hold one triangle that covers it whole, as a plane. Since order does not matter, that triangle's
// samples can wait until the tile is resolved, and most never pass through the tile at all.

import {
  BLOCK,
  BLOCK_BITS,
  COLUMN_TERMS,
  DEPTH,
  DEPTH_PER_X,
  DEPTH_PER_Y,
  EDGE_0,
  extremeSampleTerm,
  fragmentDepth,
  GREATEST_DEPTH,
  interleaveHigh,
  interleaveLow,
  LEAST_DEPTH,
  lowHalves,
  ROW_TERMS,
  spread,
  STAMP,
  START_X,
  START_Y,
} from '@zb/rasterizer/assembly';
import { TILE_HEIGHT } from '../../src/tuned/layout';
import {
  BLOCK_ROWS,
  BlockPlane,
  clearSamples,
  FARTHEST,
  PLANAR,
  PLANE_BYTES,
  PLANES,
  ROW_BYTES,
  SAMPLE_BYTES,
  SAMPLES,
  SET_BYTES,
  STALE,
  STAMP_BYTES,
  TOUCHED,
} from './tile-layout';

const ONE_AS_BITS = 0x3f800000;

/** `Sampling` is v128 for a tile that multisamples, and otherwise i32. */
@unmanaged
export class Tile<Format, Sampling> {
  /** The stored value of the far plane in an integer format; 0 for forward float depth. */
  levels: i32;
  /** How much of each row has been cleared for the first time. A narrow picture never pays for the other pages. */
  readyBytes: i32;
  /** The logarithm of the samples in a pixel. */
  sampleBits: i32;
  /** The first pixel, which starts a block. */
  left: i32;
  top: i32;
  /** Where pixel (0, 0) would be. */
  origin: usize;
  drewSmall: bool;

  /** Comes before drawing in a rectangle. Resolving the last has left the samples clear. */
  open(rectangle: v128): void {
    const base = changetype<usize>(this);
    this.left = i32x4.extract_lane(rectangle, 0);
    this.top = i32x4.extract_lane(rectangle, 1) & -BLOCK;
    this.origin = base - this.top * ROW_BYTES - (this.left << this.sampleBits) * SAMPLE_BYTES;
    // A stamp may reach into the block after the last.
    const columns = ((i32x4.extract_lane(rectangle, 2) - this.left) >> BLOCK_BITS) + 2;
    memory.fill(base + FARTHEST, 0, columns * BLOCK_ROWS * 4);
    memory.fill(base + STALE, 0, 3 * SET_BYTES);

    const rowBytes = min((columns * BLOCK * SAMPLE_BYTES) << this.sampleBits, ROW_BYTES);
    if (rowBytes <= this.readyBytes) return;
    for (let row = base; row < base + TILE_HEIGHT * ROW_BYTES; row += ROW_BYTES) {
      for (let at = row + this.readyBytes; at < row + rowBytes; at += 16) v128.store(at, clearSamples(), SAMPLES);
    }
    this.readyBytes = rowBytes;
  }

  @inline
  get isMultisampled(): bool {
    return isVector<Sampling>();
  }

  @inline
  get takesAnyOrder(): bool {
    return true;
  }

  @inline
  get greaterIsNearer(): bool {
    return isFloat<Format>();
  }

  /** A tile has room for whole blocks, and resolving copies only what is in the picture. */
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
    return this.origin + y * ROW_BYTES + (isVector<Sampling>() ? x << this.sampleBits : x) * SAMPLE_BYTES;
  }

  /** Its place in the tables that have an entry for each block. */
  @inline
  blockAt(x: i32, y: i32): usize {
    return ((x - this.left) >> BLOCK_BITS) * BLOCK_ROWS + ((y - this.top) >> BLOCK_BITS);
  }

  /** Its entry in a set of blocks, less the set's offset. */
  @inline
  columnAt(x: i32): usize {
    return changetype<usize>(this) + ((x - this.left) >> BLOCK_BITS) * 2;
  }

  @inline
  keyOf(depth: v128): v128 {
    if (isFloat<Format>()) return depth;
    if (this.levels == 0) return i32x4.sub(i32x4.splat(ONE_AS_BITS), depth);
    const stored = f32x4.nearest(f32x4.mul(depth, f32x4.splat(f32(this.levels))));
    return i32x4.sub(i32x4.splat(this.levels), i32x4.trunc_sat_f32x4_s(stored));
  }

  /** Back from a key to reversed Z: 1 at the near plane, 0 at the far plane. */
  @inline
  reversedZOf(key: v128): v128 {
    if (isFloat<Format>()) return key;
    if (this.levels == 0) return f32x4.sub(f32x4.splat(1), i32x4.sub(i32x4.splat(ONE_AS_BITS), key));
    return f32x4.div(f32x4.convert_i32x4_s(key), f32x4.splat(f32(this.levels)));
  }

  /** What `drawStamp` takes to stand for a triangle. */
  @inline
  tagOf(id: i32): v128 {
    return i32x4.splat(~id);
  }

  /** The depth test of four samples, of which those that are all ones in `outside` take no part. Returns a summary. */
  @inline
  drawStamp(pixel: usize, outside: v128, depth: v128, tag: v128): v128 {
    // All ones make a NaN, which is never the greater.
    const keys = v128.or(this.keyOf(depth), outside);
    const left = f64x2.pmax(v128.load(pixel, SAMPLES), interleaveLow(tag, keys));
    const right = f64x2.pmax(v128.load(pixel, SAMPLES + 16), interleaveHigh(tag, keys));
    v128.store(pixel, left, SAMPLES);
    v128.store(pixel, right, SAMPLES + 16);
    return i32x4.min_s(left, right);
  }

  /** For four blocks, one below the other, whether something no nearer than `nearest` is strictly behind all their samples. */
  @inline
  hidesBlocks(x: i32, y: i32, nearest: v128): v128 {
    return i32x4.gt_s(v128.load(changetype<usize>(this) + this.blockAt(x, y) * 4, FARTHEST), this.keyOf(nearest));
  }

  /** Keeps a triangle as the plane of each block that has none, or one wholly behind it. Returns the other blocks. */
  takeWholeBlocks(scratch: usize, triangle: usize, id: i32, x: i32, y: i32, blocks: u64): u64 {
    const nearX = select(BLOCK - 1, 0, load<f32>(triangle, DEPTH_PER_X) > 0 == this.greaterIsNearer);
    const nearY = select(BLOCK - 1, 0, load<f32>(triangle, DEPTH_PER_Y) > 0 == this.greaterIsNearer);
    const toSamples = isVector<Sampling>()
      ? interleaveLow(
          extremeSampleTerm(scratch, this.greaterIsNearer),
          extremeSampleTerm(scratch, !this.greaterIsNearer),
        )
      : f32x4.splat(0);
    const least = spread(triangle, LEAST_DEPTH);
    const greatest = spread(triangle, GREATEST_DEPTH);
    const slopes = i32x4(
      load<i32>(triangle, DEPTH),
      load<i32>(triangle, DEPTH_PER_X),
      load<i32>(triangle, DEPTH_PER_Y),
      id,
    );
    const anchor = i32x4(load<i32>(triangle, EDGE_0 + START_X), load<i32>(triangle, EDGE_0 + START_Y), 0, 0);
    const base = changetype<usize>(this);
    const firstBlock = this.blockAt(x, y);
    const planar = v128.load(this.columnAt(x), PLANAR);
    const hadPlane = this.inRegion(planar, y);

    let others: u64 = 0;
    for (let rest = blocks; rest; rest &= rest - 1) {
      const index = i32(ctz(rest));
      const rows = nearAndFar(scratch + ROW_TERMS + (index & 7) * BLOCK * 4, nearY);
      let columns = nearAndFar(scratch + COLUMN_TERMS + (index & -BLOCK) * 4, nearX);
      if (isVector<Sampling>()) columns = f32x4.add(columns, toSamples);
      const depths = fragmentDepth(rows, columns, least, greatest);
      const isClamped = i64x2.extract_lane(v128.xor(depths, f32x4.add(rows, columns)), 0) != 0;
      const keys = this.keyOf(depths);
      const farthest = i32x4.extract_lane(keys, 1);
      const block = firstBlock + (index >> 3) * BLOCK_ROWS + (index & 7);
      const plane = base + PLANES + block * PLANE_BYTES;
      if (isClamped || farthest <= (changetype<BlockPlane>(plane).nearest & -i32((hadPlane >> index) & 1))) {
        others |= rest & (0 - rest);
        continue;
      }
      store<i32>(base + block * 4, max(load<i32>(base + block * 4, FARTHEST), farthest), FARTHEST);
      v128.store(plane, slopes);
      v128.store(plane, lowHalves(anchor, keys), 16);
    }
    v128.store(this.columnAt(x), v128.or(planar, this.inSet(blocks ^ others, y)), PLANAR);
    return others;
  }

  /** `summary` is the least of what `drawStamp` returned, over a whole block. */
  @inline
  finishBlock(x: i32, y: i32, summary: v128): void {
    const entry = changetype<usize>(this) + this.blockAt(x, y) * 4;
    const farthest = min(i32x4.extract_lane(summary, 1), i32x4.extract_lane(summary, 3));
    store<i32>(entry, max(load<i32>(entry, FARTHEST), farthest), FARTHEST);
  }

  /** Called for each region of a large triangle, with the blocks that will be drawn, as large.ts gives them. */
  @inline
  finishRegion(x: i32, y: i32, whole: u64, cut: u64): void {
    const column = this.columnAt(x);
    const stale = v128.andnot(v128.load(column, STALE), this.inSet(whole, y));
    v128.store(column, v128.or(stale, this.inSet(cut, y)), STALE);
    v128.store(column, v128.or(v128.load(column, TOUCHED), this.inSet(whole | cut, y)), TOUCHED);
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

  /** Large triangles mark their own blocks, but for small ones it is cheaper to mark all of their cluster's. */
  finishCluster(rectangle: v128): void {
    if (this.drewSmall) this.touch(rectangle);
    this.drewSmall = false;
  }

  touch(rectangle: v128): void {
    const rows = this.rowsOf(rectangle);
    // The last stamp may reach into the next block.
    const last = this.columnAt(i32x4.extract_lane(rectangle, 2) + (isVector<Sampling>() ? 0 : STAMP - 1));
    for (let column = this.columnAt(i32x4.extract_lane(rectangle, 0)); column <= last; column += 2) {
      store<u16>(column, load<u16>(column, STALE) | rows, STALE);
      store<u16>(column, load<u16>(column, TOUCHED) | rows, TOUCHED);
    }
  }

  /** A bit for each row of blocks that a rectangle meets. */
  @inline
  rowsOf(rectangle: v128): i32 {
    const top = (i32x4.extract_lane(rectangle, 1) - this.top) >> BLOCK_BITS;
    return (2 << ((i32x4.extract_lane(rectangle, 3) - this.top) >> BLOCK_BITS)) - (1 << top);
  }

  /** The blocks of a region whose top is at `y`, as eight columns of a set. */
  @inline
  private inSet(blocks: u64, y: i32): v128 {
    return i16x8.shl(i16x8.extend_low_i8x16_u(i64x2.splat(blocks)), (y - this.top) >> BLOCK_BITS);
  }

  @inline
  private inRegion(columns: v128, y: i32): u64 {
    const bytes = v128.and(i16x8.shr_u(columns, (y - this.top) >> BLOCK_BITS), i16x8.splat(0xff));
    return i64x2.extract_lane(i8x16.narrow_i16x8_u(bytes, bytes), 0);
  }
}

/** Of a block's eight row or column terms, that of its near side and that of its far side. */
function nearAndFar(terms: usize, near: i32): v128 {
  return v128.load32_lane(terms + (near ^ (BLOCK - 1)) * 4, v128.load32_zero(terms + near * 4), 1);
}
