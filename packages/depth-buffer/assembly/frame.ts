// The kernel of the `zbuffer` method. One thread lists the clusters in sight and sorts them from near to far; then all
// threads claim tiles, and draw into each the clusters that what is there already does not hide.

import {
  CLUSTER_BYTES,
  Draw,
  DRAW_BYTES,
  drawCluster,
  INSTANCE_BYTES,
  intersect,
  isEmpty,
  place,
  PLACEMENT_BYTES,
  PLACEMENT_CLUSTER_COUNT,
  PLACEMENT_CLUSTERS,
  prepareScratch,
  SCRATCH_BYTES,
  SORT_SCRATCH_BYTES,
  sortDraws,
} from '@zb/rasterizer/assembly';
import { Tile, TILE_BYTES, TILE_HEIGHT, TILE_WIDTH } from './tile';

const CACHE_LINE = 64;
const LEAST_TILE_HEIGHT = 32;

@unmanaged
class Frame {
  picture: v128;
  toDistance: v128;
  ids: usize;
  depths: usize;
  /** 0 when there is none. */
  mask: usize;
  reversed: bool;
  placements: usize;
  placementsEnd: usize;
  draws: usize;
  drawsEnd: usize;
  spareDraws: usize;
  workspaces: usize;
  threads: i32;
  // Threads share these, through atomics.
  nextTile: i32;
  clustersDrawn: i32;
  clustersHidden: i32;
}

// The frame is followed by the scratch of the sort, two lists of draws, and a workspace for each thread.
const SORT_SCRATCH = 2 * CACHE_LINE;
const DRAWS = SORT_SCRATCH + SORT_SCRATCH_BYTES;

/** The tile that a thread is drawing. */
@unmanaged
class Progress {
  rectangle: v128;
  /** 0 between tiles. */
  nextDraw: usize;
}

/** In pixels of clusters' boxes, each of which a whole cluster may cover. */
const WORK_IN_A_CALL = 1 << 18;
const CLUSTER_WORK = 256;

function areaOf(rectangle: v128): i32 {
  const size = i32x4.sub(v128.shuffle<i64>(rectangle, rectangle, 1, 0), rectangle);
  return i32x4.extract_lane(size, 0) * i32x4.extract_lane(size, 1);
}

// A workspace is a tile, its progress, and scratch memory.
const PROGRESS = (TILE_BYTES + CACHE_LINE - 1) & -CACHE_LINE;
const SCRATCH = PROGRESS + CACHE_LINE;
const WORKSPACE_BYTES = (SCRATCH + SCRATCH_BYTES + CACHE_LINE - 1) & -CACHE_LINE;

/** `clusters` counts those of every instance. The sizes are f64, so that they cannot wrap. */
export function frameBytes(clusters: f64, threads: f64): f64 {
  return DRAWS + 2 * DRAW_BYTES * clusters + WORKSPACE_BYTES * threads;
}

export function createFrame(
  frame: Frame,
  clusters: usize,
  threads: usize,
  placements: usize,
  instances: usize,
  reversed: bool,
  levels: i32,
): void {
  frame.reversed = reversed;
  frame.threads = i32(threads);
  frame.placements = placements;
  frame.placementsEnd = placements + instances * PLACEMENT_BYTES;
  frame.draws = changetype<usize>(frame) + DRAWS;
  frame.spareDraws = frame.draws + clusters * DRAW_BYTES;
  frame.workspaces = frame.spareDraws + clusters * DRAW_BYTES;
  for (let thread: usize = 0; thread < threads; thread++) {
    const workspace = frame.workspaces + thread * WORKSPACE_BYTES;
    changetype<Tile<f32>>(workspace).create(levels);
    changetype<Progress>(workspace + PROGRESS).nextDraw = 0;
    prepareScratch(workspace + SCRATCH);
  }
}

export function setPicture(frame: Frame, width: i32, height: i32, ids: usize, depths: usize): void {
  frame.picture = i32x4(0, 0, width - 1, height - 1);
  frame.ids = ids;
  frame.depths = depths;
}

/** a, b, c and d are as `Tile.resolve` takes them. */
export function beginFrame(frame: Frame, mask: usize, a: f32, b: f32, c: f32, d: f32): void {
  frame.mask = mask;
  frame.toDistance = f32x4(a, b, c, d);
  frame.nextTile = frame.clustersDrawn = frame.clustersHidden = 0;
  for (let thread = 0; thread < frame.threads; thread++) {
    const workspace = frame.workspaces + thread * WORKSPACE_BYTES;
    const progress = changetype<Progress>(workspace + PROGRESS);
    const tile = changetype<Tile<f32>>(workspace);
    // The last frame was stopped in the middle of this tile.
    if (progress.nextDraw) tile.create(tile.levels);
    progress.nextDraw = 0;
  }
}

export function listDraws(frame: Frame, instance: usize, view: usize): void {
  let end = frame.draws;
  for (let placement = frame.placements; placement < frame.placementsEnd; placement += PLACEMENT_BYTES) {
    place(placement, instance, view);
    instance += INSTANCE_BYTES;
    for (let i = 0; i < load<i32>(placement, PLACEMENT_CLUSTER_COUNT); i++) {
      const draw = changetype<Draw>(end);
      draw.placement = placement;
      draw.cluster = load<usize>(placement, PLACEMENT_CLUSTERS) + i * CLUSTER_BYTES;
      if (draw.measure(frame.picture, frame.reversed)) end += DRAW_BYTES;
    }
  }
  frame.drawsEnd = end;
  const count = i32((end - frame.draws) / DRAW_BYTES);
  sortDraws(frame.draws, count, frame.spareDraws, changetype<usize>(frame) + SORT_SCRATCH, frame.reversed);
}

/** Every thread calls this until it returns false. */
export function drawTiles(thread: usize, frame: Frame): bool {
  const workspace = frame.workspaces + thread * WORKSPACE_BYTES;
  const progress = changetype<Progress>(workspace + PROGRESS);
  if (!progress.nextDraw) {
    if (!claimTile(frame, progress)) return false;
    progress.nextDraw = frame.draws;
  }
  if (frame.reversed) drawTile<f32>(frame, workspace, progress);
  else drawTile<i32>(frame, workspace, progress);
  return true;
}

function claimTile(frame: Frame, progress: Progress): bool {
  const columns = i32x4.extract_lane(frame.picture, 2) / TILE_WIDTH + 1;
  const rows = i32x4.extract_lane(frame.picture, 3) + 1;
  const claimed = atomic.add<i32>(changetype<usize>(frame) + offsetof<Frame>('nextTile'), 1);
  let top = 0;
  for (let row = claimed / columns; row > 0; row--) top += tileHeight(top, rows, frame.threads);
  const left = (claimed % columns) * TILE_WIDTH;
  const bottom = top + tileHeight(top, rows, frame.threads) - 1;
  progress.rectangle = intersect(frame.picture, i32x4(left, top, left + TILE_WIDTH - 1, bottom));
  return top < rows;
}

/** A cluster is set up again in each tile that it reaches, so tiles are tall; but the last are low, to share out evenly. */
function tileHeight(top: i32, rows: i32, threads: i32): i32 {
  let height = TILE_HEIGHT;
  while (threads > 1 && height > LEAST_TILE_HEIGHT && rows - top < height * threads * 2) height >>= 1;
  return height;
}

function drawTile<Format>(frame: Frame, workspace: usize, progress: Progress): void {
  const rectangle = progress.rectangle;
  const tile = changetype<Tile<Format>>(workspace);
  const width = i32x4.extract_lane(frame.picture, 2) + 1;
  if (progress.nextDraw == frame.draws) {
    tile.widen(width);
    if (frame.mask) tile.applyMask(rectangle, frame.mask, width);
  }

  let drawn = 0;
  let hidden = 0;
  let address = progress.nextDraw;
  for (let work = 0, end = frame.drawsEnd; address < end && work < WORK_IN_A_CALL; address += DRAW_BYTES) {
    const draw = changetype<Draw>(address);
    let overlap = intersect(draw.rectangle, rectangle);
    if (isEmpty(overlap)) continue;
    if (draw.isUnbounded && !draw.canShowIn(rectangle)) continue;
    work += areaOf(overlap) + CLUSTER_WORK;
    overlap = tile.partNotHiding(overlap, tile.keyOf(f32x4.splat(draw.nearest)));
    if (isEmpty(overlap)) {
      hidden++;
      continue;
    }
    drawCluster<Tile<Format>>(tile, workspace + SCRATCH, draw.placement, draw.cluster, overlap, draw.mayClip);
    tile.finishCluster(overlap);
    drawn++;
  }

  progress.nextDraw = address < frame.drawsEnd ? address : 0;
  if (!progress.nextDraw) tile.resolve(rectangle, frame.ids, frame.depths, width, frame.toDistance);
  atomic.add<i32>(changetype<usize>(frame) + offsetof<Frame>('clustersDrawn'), drawn);
  atomic.add<i32>(changetype<usize>(frame) + offsetof<Frame>('clustersHidden'), hidden);
}

export function clustersDrawn(frame: Frame): i32 {
  return frame.clustersDrawn;
}

export function clustersHidden(frame: Frame): i32 {
  return frame.clustersHidden;
}
