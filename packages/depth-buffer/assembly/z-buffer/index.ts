// The kernel of the `zbuffer` method. The threads list the clusters in sight, and one sorts them from near to far; then
// all claim tiles, and draw into each the clusters that what is there already does not hide.

import { DRAW_BYTES, prepareScratch, setSamples, SORT_SCRATCH_BYTES, sortDraws } from '@zb/rasterizer/assembly';
import { Job, Progress, PROGRESS, SCRATCH, WORKSPACE_BYTES } from './job';
import { Tile } from './tile';

export * from '@zb/rasterizer/assembly/clustering';
export { drawTiles } from './draw';
export { listDraws } from './list';

// The job is followed by the scratch of the sort, a workspace for each thread, and two lists of draws.
const SORT_SCRATCH = (offsetof<Job>() + 63) & -64;
const WORKSPACES = SORT_SCRATCH + SORT_SCRATCH_BYTES;

/** `clusters` counts those of every instance. The sizes are f64, so that they cannot wrap. */
export function jobBytes(clusters: f64, threads: f64): f64 {
  return WORKSPACES + WORKSPACE_BYTES * threads + 2 * DRAW_BYTES * clusters;
}

export function createJob(job: Job, clusters: usize, threads: i32, reversed: bool, levels: i32): void {
  job.reversed = reversed;
  job.threads = threads;
  job.workspaces = changetype<usize>(job) + WORKSPACES;
  job.draws = job.workspace(threads);
  job.spareDraws = job.draws + clusters * DRAW_BYTES;
  for (let thread = 0; thread < threads; thread++) {
    const workspace = job.workspace(thread);
    memory.fill(workspace, 0, offsetof<Tile<f32, i32>>());
    changetype<Tile<f32, i32>>(workspace).levels = levels;
    changetype<Progress>(workspace + PROGRESS).nextDraw = 0;
    prepareScratch(workspace + SCRATCH);
  }
}

export function setInstances(
  job: Job,
  count: i32,
  instances: usize,
  placements: usize,
  firstClusters: usize,
  view: usize,
): void {
  job.instanceCount = count;
  job.instances = instances;
  job.placements = placements;
  job.firstClusters = firstClusters;
  job.view = view;
}

/** `offsets` is as `setSamples` takes it. */
export function setBand(
  job: Job,
  width: i32,
  top: i32,
  rows: i32,
  samples: i32,
  offsets: usize,
  tiles: usize,
  tileCount: i32,
): void {
  job.band = i32x4(0, top, width - 1, top + rows - 1);
  job.sampleCount = samples;
  job.tiles = tiles;
  job.tileCount = tileCount;
  for (let thread = 0; thread < job.threads; thread++) {
    changetype<Tile<f32, i32>>(job.workspace(thread)).sampleBits = ctz(samples);
    setSamples(job.workspace(thread) + SCRATCH, samples, offsets);
  }
}

/** Comes after `setBand`. Each array holds only the band. `mask` and `hidden` may be 0, and when multisampling `depths` too. */
export function setArrays(job: Job, ids: usize, depths: usize, mask: usize, hidden: usize): void {
  const pixelsAbove = usize(i32x4.extract_lane(job.band, 1) * (i32x4.extract_lane(job.band, 2) + 1));
  job.ids = ids - pixelsAbove * job.sampleCount * 4;
  job.depths = depths - pixelsAbove * job.sampleCount * 4;
  job.mask = mask - pixelsAbove;
  job.hasDepths = depths != 0;
  job.hasMask = mask != 0;
  job.hidden = hidden;
}

export function begin(job: Job, a: f32, b: f32, c: f32, d: f32): void {
  job.toDistance = f32x4(a, b, c, d);
  job.nextCluster = job.nextTile = job.clustersDrawn = job.clustersHidden = 0;
  job.drawsEnd = job.draws;
  for (let thread = 0; thread < job.threads; thread++) {
    const progress = changetype<Progress>(job.workspace(thread) + PROGRESS);
    // The last solve was stopped in the middle of this tile, which is not clear.
    if (progress.nextDraw) changetype<Tile<f32, i32>>(job.workspace(thread)).readyBytes = 0;
    progress.nextDraw = 0;
  }
}

export function sortNearToFar(job: Job): void {
  const count = i32((job.drawsEnd - job.draws) / DRAW_BYTES);
  sortDraws(job.draws, count, job.spareDraws, changetype<usize>(job) + SORT_SCRATCH, job.reversed);
}

export function clustersDrawn(job: Job): i32 {
  return job.clustersDrawn;
}

export function clustersHidden(job: Job): i32 {
  return job.clustersHidden;
}
