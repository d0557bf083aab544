// Turns a tile's samples and planes into ids and metric depth, and leaves it clear.

import {
  BLOCK,
  BLOCK_BITS,
  centre,
  fragmentDepth,
  interleaveHigh,
  interleaveLow,
  offsetsFrom,
  sampleTerms,
  STAMP,
  SUBPIXELS,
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

export function resolveTile<Format, Sampling>(tile: Tile<Format, Sampling>, rectangle: v128, job: Job): void {
  const workspace = changetype<usize>(tile);
  const left = tile.left;
  const end = i32x4.extract_lane(rectangle, 2) + 1;
  const bottom = i32x4.extract_lane(rectangle, 3) + 1;
  const pixelBytes = 4 << tile.sampleBits;
  const pitch = usize(i32x4.extract_lane(job.band, 2) + 1) * pixelBytes;
  for (let y = tile.top; y < bottom; y += BLOCK) {
    const row = 1 << ((y - tile.top) >> BLOCK_BITS);
    // Stamps are drawn past the last block, and those samples need clearing too.
    const blocksEnd = end + (tile.isMultisampled ? 0 : STAMP);
    let used = 0;
    for (let x = left; x < blocksEnd; x += BLOCK)
      used |= load<u16>(tile.columnAt(x), TOUCHED) | load<u16>(tile.columnAt(x), PLANAR);
    used &= row;
    for (let x = left, out = workspace; used && x < blocksEnd; x += BLOCK, out += BLOCK * pixelBytes) {
      const hasSamples = load<u16>(tile.columnAt(x), TOUCHED) & row;
      const hasPlane = load<u16>(tile.columnAt(x), PLANAR) & row;
      if (hasSamples && hasPlane) Block.resolve(tile, job, x, y, out, true, true);
      else if (hasSamples) Block.resolve(tile, job, x, y, out, true, false);
      else if (hasPlane) Block.resolve(tile, job, x, y, out, false, true);
      else Block.resolve(tile, job, x, y, out, false, false);
    }
    for (let line = max(y, i32x4.extract_lane(rectangle, 1)); line < min(y + BLOCK, bottom); line++) {
      const to = line * pitch + left * pixelBytes;
      const from = workspace + (line - y) * STAGED_ROW_BYTES;
      const bytes = (end - left) * pixelBytes;
      if (used) memory.copy(job.ids + to, from + STAGED_IDS, bytes);
      else memory.fill(job.ids + to, 0, bytes);
      if (!job.hasDepths) continue;
      if (used) memory.copy(job.depths + to, from + STAGED_DEPTHS, bytes);
      else memory.fill(job.depths + to, 0, bytes);
    }
  }
}

@unmanaged
class Block {
  @inline
  static resolve<Format, Sampling>(
    tile: Tile<Format, Sampling>,
    job: Job,
    x: i32,
    y: i32,
    out: usize,
    hasSamples: bool,
    hasPlane: bool,
  ): void {
    const scratch = changetype<usize>(tile) + SCRATCH;
    const plane = changetype<usize>(tile) + PLANES + tile.blockAt(x, y) * PLANE_BYTES;
    const hasDepths = !tile.isMultisampled || job.hasDepths;
    const terms = changetype<usize>(job) + offsetof<Job>('toDistance');
    const a = v128.load32_splat(terms);
    const b = v128.load32_splat(terms + 4);
    const c = v128.load32_splat(terms + 8);
    const d = v128.load32_splat(terms + 12);
    const zero = i32x4.splat(0);
    const anchorZ = v128.load32_splat(plane + offsetof<BlockPlane>('depth'));
    const perX = v128.load32_splat(plane + offsetof<BlockPlane>('perX'));
    const perY = v128.load32_splat(plane + offsetof<BlockPlane>('perY'));
    const planeId = v128.load32_splat(plane + offsetof<BlockPlane>('id'));
    const least = v128.load32_splat(plane + offsetof<BlockPlane>('least'));
    const greatest = v128.load32_splat(plane + offsetof<BlockPlane>('greatest'));
    const dx = f32x4.splat(f32(centre(x) - changetype<BlockPlane>(plane).anchorX));
    const firstDy = f32x4.splat(f32(centre(y) - changetype<BlockPlane>(plane).anchorY));
    const stamps = tile.isMultisampled ? 2 << tile.sampleBits : 2;
    for (let stamp = 0; stamp < stamps; stamp++) {
      let columns = zero;
      if (hasPlane) {
        const offsets = offsetsFrom(scratch, dx, (stamp * STAMP) >> tile.sampleBits);
        columns = f32x4.mul(perX, tile.isMultisampled ? v128.shuffle<f32>(offsets, offsets, 0, 0, 0, 0) : offsets);
        if (tile.isMultisampled)
          columns = f32x4.add(columns, sampleTerms(scratch, (stamp & (tile.sampleBits - 2)) << 4, perX, perY));
      }
      let dy = firstDy;
      let from = tile.pixelAt(x, y) + stamp * STAMP_BYTES;
      for (let to = out + stamp * 16, end = to + BLOCK * STAGED_ROW_BYTES; to < end; to += STAGED_ROW_BYTES) {
        let keys = zero;
        let ids = zero;
        if (hasPlane) {
          keys = tile.keyOf(fragmentDepth(f32x4.add(anchorZ, f32x4.mul(perY, dy)), columns, least, greatest));
          ids = v128.and(planeId, i32x4.gt_s(keys, zero));
          dy = f32x4.add(dy, f32x4.splat(f32(SUBPIXELS)));
        }
        if (hasSamples) {
          let low = v128.load(from, SAMPLES);
          let high = v128.load(from, SAMPLES + 16);
          v128.store(from, clearSamples(), SAMPLES);
          v128.store(from, clearSamples(), SAMPLES + 16);
          from += ROW_BYTES;
          if (hasPlane) {
            low = f64x2.pmax(low, interleaveLow(v128.not(planeId), keys));
            high = f64x2.pmax(high, interleaveHigh(v128.not(planeId), keys));
          }
          ids = v128.not(v128.shuffle<i32>(low, high, 0, 2, 4, 6));
          keys = v128.shuffle<i32>(low, high, 1, 3, 5, 7);
        }
        v128.store(to, ids, STAGED_IDS);
        if (!hasDepths) continue;
        const reversedZ = tile.reversedZOf(keys);
        const z = f32x4.div(f32x4.add(f32x4.mul(a, reversedZ), b), f32x4.add(f32x4.mul(c, reversedZ), d));
        v128.store(to, hasSamples || hasPlane ? v128.andnot(z, i32x4.eq(ids, zero)) : zero, STAGED_DEPTHS);
      }
    }
  }
}
