// A pixel's coverage is a mask of 8×4 cells: a byte for each row of them, and a bit for each column. A bit is set only
// if its cell is covered whole. A vector holds the masks of a stamp, four pixels side by side.

import { SUBPIXEL_BITS } from '@zb/rasterizer/assembly';

export const CELL_COLUMN_BITS = 3;
export const CELL_ROW_BITS = 2;

/** From subpixels to cells. */
export const CELL_WIDTH_BITS = SUBPIXEL_BITS - CELL_COLUMN_BITS;
export const CELL_HEIGHT_BITS = SUBPIXEL_BITS - CELL_ROW_BITS;

/** Snapping moves a corner by half a subpixel, here and on the GPU. Shapes are shrunk or grown by this many. */
export const MARGIN = 2;

/** Constants, which are much quicker to load than to build. */
@unmanaged
export class Cells {
  /** For each byte of a stamp, the first column of its pixel. */
  private firstColumns: v128;
  /** At 0 to 7, the bits from there on. */
  private bitsFrom: v128;
  /** 0, 1, 2 and 3. */
  counts: v128;

  create(): void {
    this.firstColumns = i32x4(0, 0x08080808, 0x10101010, 0x18181818);
    this.bitsFrom = i32x4(0xf8fcfeff, 0x80c0e0f0, 0, 0);
    this.counts = i32x4(0, 1, 2, 3);
  }

  /** Given a first column for each row of cells, and the one after the last, both counted from the stamp's first. */
  @inline
  between(starts: v128, ends: v128): v128 {
    return v128.andnot(this.from(starts), this.from(ends));
  }

  @inline
  private from(columns: v128): v128 {
    const shorts = i16x8.narrow_i32x4_s(columns, columns);
    const inPixels = i8x16.sub_sat_s(i8x16.narrow_i16x8_s(shorts, shorts), this.firstColumns);
    return i8x16.swizzle(this.bitsFrom, i8x16.max_s(inPixels, i32x4.splat(0)));
  }
}
