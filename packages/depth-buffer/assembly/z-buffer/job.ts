import { DRAW_BYTES, SCRATCH_BYTES } from '@zb/rasterizer/assembly';
import { LISTED_TOGETHER, TILE_WIDTH } from '../../src/tuned/layout';
import { TILE_BYTES } from './tile-layout';

/** A scene, and the view of it that is being solved. */
@unmanaged
export class Job {
  /** The pixels to solve: some whole rows. */
  band: v128;
  /** z = (a × reversed Z + b) / (c × reversed Z + d). */
  toDistance: v128;

  instances: usize;
  placements: usize;
  instanceCount: i32;
  /** A u32 for each instance and one more: the clusters of all those before it. */
  firstClusters: usize;
  view: usize;
  /** A byte for each instance, or 0. */
  hidden: usize;
  reversed: bool;
  sampleCount: i32;

  // The results and the mask, each by the address that the view's first pixel would have.
  ids: usize;
  depths: usize;
  mask: usize;
  hasDepths: bool;
  hasMask: bool;

  draws: usize;
  spareDraws: usize;
  /** Rectangles. */
  tiles: usize;
  tileCount: i32;
  workspaces: usize;
  threads: i32;

  // Threads share these, through atomics.
  nextCluster: i32;
  drawsEnd: usize;
  nextTile: i32;
  clustersDrawn: i32;
  clustersHidden: i32;

  @inline
  workspace(thread: i32): usize {
    return this.workspaces + thread * WORKSPACE_BYTES;
  }

  /** Adds to a shared field, and returns what it was. */
  @inline
  add(field: usize, amount: i32): i32 {
    return atomic.add<i32>(changetype<usize>(this) + field, amount);
  }
}

/** The tile that a thread is drawing. */
@unmanaged
export class Progress {
  rectangle: v128;
  /** 0 between tiles. */
  nextDraw: usize;
  /** Written only so that the reads are not optimized away. */
  prefetched: i32;
}

// A thread's workspace starts with its tile.
const CACHE_LINE = 64;
export const PROGRESS = (TILE_BYTES + CACHE_LINE - 1) & -CACHE_LINE;
export const LISTED_DRAWS = PROGRESS + CACHE_LINE;
/** Ids and depths for a row of blocks, on their way to the picture. */
export const STAGED_ROW_BYTES = TILE_WIDTH * 4 + CACHE_LINE;
export const STAGED_IDS = LISTED_DRAWS + LISTED_TOGETHER * DRAW_BYTES;
export const STAGED_DEPTHS = STAGED_IDS + 8 * STAGED_ROW_BYTES;
export const SCRATCH = STAGED_DEPTHS + 8 * STAGED_ROW_BYTES;
export const WORKSPACE_BYTES = (SCRATCH + SCRATCH_BYTES + CACHE_LINE - 1) & -CACHE_LINE;
