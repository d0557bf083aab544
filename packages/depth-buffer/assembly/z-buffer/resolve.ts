// Turns a tile's samples and planes into ids and metric depth, and leaves it clear.

import {
  BLOCK,
  BLOCK_BITS,
  centre,
  interleaveHigh,
  interleaveLow,
  offsetsFrom,
  ROW_TERMS,
  sampleTerms,
  STAMP,
  SUBPIXEL_COUNTS,
} from '@zb/rasterizer/assembly';
import { Job, SCRATCH, STAGED_DEPTHS, STAGED_IDS, STAGED_ROW_BYTES } from './job';
import { Tile } from './tile';
import {
  BlockPlane,
  clearSamples,
  PLANAR,
  PLANE_BYTES,
  PLANES,
  ROW_BYTES,
  SAMPLES,
  STAMP_BYTES,
  TOUCHED,
} from './tile-layout';

const HAS_SAMPLES = 1;
const HAS_PLANE = 2;

export function resolveTile<Format, Sampling>(tile: Tile<Format, Sampling>, rectangle: v128, job: Job): void {
  const workspace = changetype<usize>(tile);
  const left = tile.left;
  const top = i32x4.extract_lane(rectangle, 1);
  const end = i32x4.extract_lane(rectangle, 2) + 1;
  const bottom = i32x4.extract_lane(rectangle, 3) + 1;
  const pixelBytes = 4 << tile.sampleBits;
  const pitch = (i32x4.extract_lane(job.band, 2) + 1) * pixelBytes;
  // Stamps are drawn past the last block, and those samples need clearing too.
  const blocksEnd = end + (tile.isMultisampled ? 0 : STAMP);
  for (let y = tile.top; y < bottom; y += BLOCK) {
    // Blocks that reach out of the rectangle go by way of the workspace.
    const staged = y < top || y + BLOCK > bottom ? left : end & -BLOCK;
    const first = usize(y * pitch + left * pixelBytes);
    resolveBlocks(tile, job, left, staged, y, job.ids + first, job.depths + first, pitch);
    resolveBlocks(tile, job, staged, blocksEnd, y, workspace + STAGED_IDS, workspace + STAGED_DEPTHS, STAGED_ROW_BYTES);
    for (let row = max(y, top); staged < end && row < min(y + BLOCK, bottom); row++) {
      const to = row * pitch + staged * pixelBytes;
      const from = workspace + (row - y) * STAGED_ROW_BYTES;
      memory.copy(job.ids + to, from + STAGED_IDS, (end - staged) * pixelBytes);
      if (job.hasDepths) memory.copy(job.depths + to, from + STAGED_DEPTHS, (end - staged) * pixelBytes);
    }
  }
}

/** Resolves part of a row of blocks, in runs that hold the same things. Each kind has its own copy of the loops. */
function resolveBlocks<Format, Sampling>(
  tile: Tile<Format, Sampling>,
  job: Job,
  x: i32,
  end: i32,
  y: i32,
  ids: usize,
  depths: usize,
  pitch: i32,
): void {
  const row = (y - tile.top) >> BLOCK_BITS;
  while (x < end) {
    let column = tile.columnAt(x);
    const contents = contentsOf(column, row);
    let next = x + BLOCK;
    while (next < end && contentsOf((column += 2), row) == contents) next += BLOCK;
    const bytes = (next - x) * (4 << tile.sampleBits);
    if (contents == HAS_SAMPLES) resolveSamples(tile, job, tile.pixelAt(x, y), bytes, ids, depths, pitch);
    else if (contents == HAS_PLANE) resolvePlanes<Format, Sampling, i32>(tile, job, x, next, y, ids, depths, pitch);
    else if (contents) resolvePlanes<Format, Sampling, v128>(tile, job, x, next, y, ids, depths, pitch);
    else {
      fill(ids, bytes, pitch, i32x4.splat(0));
      if (job.hasDepths) fill(depths, bytes, pitch, i32x4.splat(0));
    }
    ids += bytes;
    depths += bytes;
    x = next;
  }
}

function contentsOf(column: usize, row: i32): i32 {
  return ((load<u16>(column, TOUCHED) >> row) & 1) * HAS_SAMPLES + ((load<u16>(column, PLANAR) >> row) & 1) * HAS_PLANE;
}

function fill(first: usize, bytes: i32, pitch: i32, value: v128): void {
  for (const end = first + bytes; first < end; first += 32) {
    for (let row = 0, at = first; row < BLOCK; row += 2, at += 2 * pitch) {
      v128.store(at, value);
      v128.store(at, value, 16);
      v128.store(at + pitch, value);
      v128.store(at + pitch, value, 16);
    }
  }
}

function distanceTerm(job: Job, index: usize): v128 {
  return v128.load32_splat(changetype<usize>(job) + offsetof<Job>('toDistance') + index * 4);
}

function distance(reversedZ: v128, a: v128, b: v128, c: v128, d: v128): v128 {
  return f32x4.div(f32x4.add(f32x4.mul(a, reversedZ), b), f32x4.add(f32x4.mul(c, reversedZ), d));
}

function tagsOf(low: v128, high: v128): v128 {
  return v128.shuffle<i32>(low, high, 0, 2, 4, 6);
}

function keysOf(low: v128, high: v128): v128 {
  return v128.shuffle<i32>(low, high, 1, 3, 5, 7);
}

function resolveSamples<Format, Sampling>(
  tile: Tile<Format, Sampling>,
  job: Job,
  first: usize,
  bytes: i32,
  ids: usize,
  depths: usize,
  pitch: i32,
): void {
  const hasDepths = !tile.isMultisampled || job.hasDepths;
  const a = distanceTerm(job, 0);
  const b = distanceTerm(job, 1);
  const c = distanceTerm(job, 2);
  const d = distanceTerm(job, 3);
  const clear = clearSamples();
  const toDepths = depths - ids;
  for (const end = ids + bytes; ids < end; ids += 32, first += 2 * STAMP_BYTES) {
    for (let from = first, to = ids; from < first + BLOCK * ROW_BYTES; from += ROW_BYTES, to += pitch) {
      Stamp.resolve(
        tile,
        from,
        to,
        toDepths,
        hasDepths,
        v128.load(from, SAMPLES),
        v128.load(from, SAMPLES + 16),
        clear,
        a,
        b,
        c,
        d,
      );
      Stamp.resolve(
        tile,
        from + STAMP_BYTES,
        to + 16,
        toDepths,
        hasDepths,
        v128.load(from, SAMPLES + 32),
        v128.load(from, SAMPLES + 48),
        clear,
        a,
        b,
        c,
        d,
      );
    }
  }
}

@unmanaged
class Stamp {
  @inline
  static resolve<Format, Sampling>(
    tile: Tile<Format, Sampling>,
    from: usize,
    to: usize,
    toDepths: usize,
    hasDepths: bool,
    low: v128,
    high: v128,
    clear: v128,
    a: v128,
    b: v128,
    c: v128,
    d: v128,
  ): void {
    v128.store(from, clear, SAMPLES);
    v128.store(from, clear, SAMPLES + 16);
    const ids = v128.not(tagsOf(low, high));
    v128.store(to, ids);
    if (!hasDepths) return;
    const depths = distance(tile.reversedZOf(keysOf(low, high)), a, b, c, d);
    v128.store(to + toDepths, v128.andnot(depths, i32x4.eq(ids, i32x4.splat(0))));
  }
}

/** `Samples` is v128 if the blocks have samples besides their planes, and otherwise i32. */
function resolvePlanes<Format, Sampling, Samples>(
  tile: Tile<Format, Sampling>,
  job: Job,
  x: i32,
  end: i32,
  y: i32,
  ids: usize,
  depths: usize,
  pitch: i32,
): void {
  const scratch = changetype<usize>(tile) + SCRATCH;
  const hasDepths = !tile.isMultisampled || job.hasDepths;
  const a = distanceTerm(job, 0);
  const b = distanceTerm(job, 1);
  const c = distanceTerm(job, 2);
  const d = distanceTerm(job, 3);
  const toDepths = depths - ids;
  const blockBytes = tile.isMultisampled ? 32 << tile.sampleBits : 32;
  for (; x < end; x += BLOCK, ids += blockBytes) {
    const plane = changetype<usize>(tile) + PLANES + tile.blockAt(x, y) * PLANE_BYTES;
    const id = v128.load32_splat(plane + offsetof<BlockPlane>('id'));
    if (!isVector<Samples>() && !hasDepths) {
      fill(ids, blockBytes, pitch, id);
      continue;
    }
    const anchorZ = v128.load32_splat(plane + offsetof<BlockPlane>('depth'));
    const perX = v128.load32_splat(plane + offsetof<BlockPlane>('perX'));
    const perY = v128.load32_splat(plane + offsetof<BlockPlane>('perY'));
    const dx = f32x4.splat(f32(centre(x) - changetype<BlockPlane>(plane).anchorX));
    const dy = f32x4.splat(f32(centre(y) - changetype<BlockPlane>(plane).anchorY));
    v128.store(scratch, f32x4.add(anchorZ, f32x4.mul(perY, offsetsFrom(scratch, dy, 0))), ROW_TERMS);
    v128.store(scratch, f32x4.add(anchorZ, f32x4.mul(perY, offsetsFrom(scratch, dy, 4))), ROW_TERMS + 16);

    // Two stamps of each row at a time.
    let stamp = 0;
    do {
      const left = columnTermsOf(tile, scratch, stamp, dx, perX, perY);
      const right = columnTermsOf(tile, scratch, stamp + 1, dx, perX, perY);
      let from = tile.pixelAt(x, y) + stamp * STAMP_BYTES;
      let to = ids + stamp * 16;
      for (let row = scratch + ROW_TERMS; row < scratch + ROW_TERMS + BLOCK * 4; row += 4, to += pitch) {
        const term = v128.load32_splat(row);
        const leftKeys = tile.keyOf(f32x4.add(term, left));
        const rightKeys = tile.keyOf(f32x4.add(term, right));
        if (isVector<Samples>()) {
          const tag = v128.not(id);
          Stamp.resolve(
            tile,
            from,
            to,
            toDepths,
            hasDepths,
            f64x2.pmax(v128.load(from, SAMPLES), interleaveLow(tag, leftKeys)),
            f64x2.pmax(v128.load(from, SAMPLES + 16), interleaveHigh(tag, leftKeys)),
            clearSamples(),
            a,
            b,
            c,
            d,
          );
          Stamp.resolve(
            tile,
            from + STAMP_BYTES,
            to + 16,
            toDepths,
            hasDepths,
            f64x2.pmax(v128.load(from, SAMPLES + 32), interleaveLow(tag, rightKeys)),
            f64x2.pmax(v128.load(from, SAMPLES + 48), interleaveHigh(tag, rightKeys)),
            clearSamples(),
            a,
            b,
            c,
            d,
          );
          from += ROW_BYTES;
        } else {
          v128.store(to, id);
          v128.store(to, id, 16);
          v128.store(to + toDepths, distance(tile.reversedZOf(leftKeys), a, b, c, d));
          v128.store(to + toDepths, distance(tile.reversedZOf(rightKeys), a, b, c, d), 16);
        }
      }
      stamp += 2;
    } while (stamp * 16 < blockBytes);
  }
}

/** Those of a stamp, counted from the block's left. */
function columnTermsOf<Format, Sampling>(
  tile: Tile<Format, Sampling>,
  scratch: usize,
  stamp: i32,
  dx: v128,
  perX: v128,
  perY: v128,
): v128 {
  if (!tile.isMultisampled) return f32x4.mul(perX, offsetsFrom(scratch, dx, stamp * STAMP));
  const stampBits = tile.sampleBits - 2;
  const offset = f32x4.add(dx, v128.load32_splat(scratch + (stamp >> stampBits) * 4, SUBPIXEL_COUNTS));
  return f32x4.add(f32x4.mul(perX, offset), sampleTerms(scratch, (stamp & stampBits) << 4, perX, perY));
}
