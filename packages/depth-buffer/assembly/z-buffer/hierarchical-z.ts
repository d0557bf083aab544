// Greene, Kass and Miller, "Hierarchical Z-buffer visibility", 1993, with one level, which is brought up to date only
// where that could hide something.

import { BLOCK, BLOCK_BITS, intersect } from '@zb/rasterizer/assembly';
import { Tile } from './tile';
import { FARTHEST, ROW_BYTES, SAMPLE_BYTES, SAMPLES, STALE } from './tile-layout';

const KEYS = SAMPLES + 4;

/** Cuts a rectangle down to the blocks in which something no nearer than `key` might show. It may come out empty. */
export function partNotHidden<Format, Sampling>(tile: Tile<Format, Sampling>, rectangle: v128, key: v128): v128 {
  const top = tile.top;
  const nearest = i32x4.extract_lane(key, 0);
  const wanted = tile.rowsOf(rectangle);
  let left = i32.MAX_VALUE;
  let right = 0;
  let rows = 0;
  for (let x = i32x4.extract_lane(rectangle, 0) & -BLOCK; x <= i32x4.extract_lane(rectangle, 2); x += BLOCK) {
    const blocks = changetype<usize>(tile) + tile.blockAt(x, top) * 4;
    let open = ~hiddenRows(blocks, key) & wanted;
    const column = tile.columnAt(x);
    const stale = open & i32(load<u16>(column, STALE));
    for (let rest = stale; rest; rest &= rest - 1) {
      const row = ctz(rest);
      const y = top + (row << BLOCK_BITS);
      // Two corners mostly show that a block hides nothing. It stays stale, unless one is clear and so settles it.
      const opposite = tile.pixelAt(x + BLOCK, y + BLOCK - 1) - SAMPLE_BYTES;
      const corners = min(load<i32>(tile.pixelAt(x, y), KEYS), load<i32>(opposite, KEYS));
      store<u16>(column, i32(load<u16>(column, STALE)) ^ (i32((corners == 0) | (corners > nearest)) << row), STALE);
      if (corners <= nearest) continue;
      refreshBlock(tile, x, y);
      open ^= i32(load<i32>(blocks + row * 4, FARTHEST) > nearest) << row;
    }
    left = min(left, select(x, i32.MAX_VALUE, open));
    right = select(x, right, open);
    rows |= open;
  }
  const bottom = top + ((32 - clz(rows)) << BLOCK_BITS) - 1;
  return intersect(rectangle, i32x4(left, top + (ctz(rows) << BLOCK_BITS), right + BLOCK - 1, bottom));
}

/** A bit for each block of a column that is all nearer than a key. */
function hiddenRows(blocks: usize, key: v128): i32 {
  const upper = i16x8.narrow_i32x4_s(
    i32x4.gt_s(v128.load(blocks, FARTHEST), key),
    i32x4.gt_s(v128.load(blocks, FARTHEST + 16), key),
  );
  const lower = i16x8.narrow_i32x4_s(
    i32x4.gt_s(v128.load(blocks, FARTHEST + 32), key),
    i32x4.gt_s(v128.load(blocks, FARTHEST + 48), key),
  );
  return i8x16.bitmask(i8x16.narrow_i16x8_s(upper, lower));
}

function refreshBlock<Format, Sampling>(tile: Tile<Format, Sampling>, x: i32, y: i32): void {
  let summary = tile.emptySummary;
  const end = tile.pixelAt(x + BLOCK, y);
  for (let first = tile.pixelAt(x, y); first < end; first += 64) {
    for (let row = 0, at = first; row < BLOCK; row++, at += ROW_BYTES) {
      const left = i32x4.min_s(v128.load(at, SAMPLES), v128.load(at, SAMPLES + 16));
      const right = i32x4.min_s(v128.load(at, SAMPLES + 32), v128.load(at, SAMPLES + 48));
      summary = i32x4.min_s(summary, i32x4.min_s(left, right));
    }
    // One clear sample settles it.
    if (tile.isMultisampled && !(i32x4.extract_lane(summary, 1) && i32x4.extract_lane(summary, 3))) return;
  }
  tile.finishBlock(x, y, summary);
}
