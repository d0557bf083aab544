import { interleaveHigh, interleaveLow, STAMP, zeroBytes } from '@zb/rasterizer/assembly';
import { Tile } from './tile';
import { SAMPLES, STAMP_BYTES } from './tile-layout';

/** Above the key of any fragment. */
const MASKED = 0x7f000000;

/** Puts masked pixels in front of everything, so that hierarchical Z skips their blocks. They keep the id 0. */
export function applyMask<Format, Sampling>(
  tile: Tile<Format, Sampling>,
  rectangle: v128,
  mask: usize,
  width: i32,
): void {
  const left = i32x4.extract_lane(rectangle, 0);
  const stamps = (((i32x4.extract_lane(rectangle, 2) + 1 - left) << tile.sampleBits) + STAMP - 1) / STAMP;
  for (let y = i32x4.extract_lane(rectangle, 1); y <= i32x4.extract_lane(rectangle, 3); y++) {
    const row = mask + y * width + left;
    for (let i = 0, stamp = tile.pixelAt(left, y); i < stamps; i++, stamp += STAMP_BYTES) {
      const masked = tile.isMultisampled
        ? i32x4.splat(-i32(!load<u8>(row + ((i * STAMP) >> tile.sampleBits))))
        : zeroBytes(row + i * STAMP);
      const keys = v128.and(masked, i32x4.splat(MASKED));
      v128.store(stamp, interleaveLow(tile.tagOf(0), keys), SAMPLES);
      v128.store(stamp, interleaveHigh(tile.tagOf(0), keys), SAMPLES + 16);
    }
  }
  tile.touch(rectangle);
}
