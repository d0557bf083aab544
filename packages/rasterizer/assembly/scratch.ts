// One thread's scratch memory for drawing triangles, as byte offsets.

import { CLUSTER_VERTICES, VERTEX_BYTES } from '../src/layout';
import { BATCH_BYTES } from './batch';
import { SUBPIXELS } from './simd';

/** Large triangles are drawn in squares of this side, across which an edge function changes by less than 2^31. */
export const REGION = 64;

/** Each plane adds one corner to a convex polygon, but rounding can make it half as many again. */
export const MAX_CORNERS = 48;
export const CORNER_BYTES = 48;

/** The pixels being drawn. */
export const RECTANGLE = 0;

/** 0, 1, 2 and so on as i32, and as many pixels in f32 subpixels. Loading these is much quicker than building them. */
export const COUNTS = RECTANGLE + 16;
export const SUBPIXEL_COUNTS = COUNTS + REGION * 4;

/** An f32 for each row and each column of the region or small triangle in hand: see plane.ts. */
export const ROW_TERMS = SUBPIXEL_COUNTS + REGION * 4;
export const COLUMN_TERMS = ROW_TERMS + REGION * 4;

/** An i32 for each column of stamps in the region: the first row that the triangle may touch, and the one after the last. */
export const FIRST_ROWS = COLUMN_TERMS + REGION * 4;
export const END_ROWS = FIRST_ROWS + REGION * 4;

/** For multisampling, i32: the offsets of up to eight samples, 16 for each of a pixel's stamps, and `sampleReach`. */
export const SAMPLE_XS = END_ROWS + REGION * 4;
export const SAMPLE_YS = SAMPLE_XS + 32;
export const PIXEL_STAMP_BYTES = SAMPLE_YS + 32;
export const SAMPLE_REACH = PIXEL_STAMP_BYTES + 4;

/** What the large triangle in hand adds at each of eight samples: to depth (f32), and to each edge function (i32). */
export const SAMPLE_TERMS = PIXEL_STAMP_BYTES + 16;
export const SAMPLE_EDGES = SAMPLE_TERMS + 32;

export const BATCH = SAMPLE_EDGES + 3 * 32;

/** Two polygons, which take turns as the clipper's input and output. */
export const POLYGONS = BATCH + BATCH_BYTES;

/** The pieces of a clipped triangle are drawn while the batch that they came from is still in use. */
export const PIECE_BATCH = POLYGONS + 2 * MAX_CORNERS * CORNER_BYTES;
export const PIECE_VERTICES = PIECE_BATCH + BATCH_BYTES;
export const PIECE_CORNERS = PIECE_VERTICES + MAX_CORNERS * VERTEX_BYTES;
export const PIECE_NUMBERS = PIECE_CORNERS + MAX_CORNERS * 8;

export const VERTICES = PIECE_NUMBERS + MAX_CORNERS * 4;
export const SCRATCH_BYTES = VERTICES + CLUSTER_VERTICES * VERTEX_BYTES;

export function prepareScratch(scratch: usize): void {
  for (let i = 0; i < REGION; i++) {
    store<i32>(scratch + i * 4, i, COUNTS);
    store<f32>(scratch + i * 4, f32(i * SUBPIXELS), SUBPIXEL_COUNTS);
  }
}
