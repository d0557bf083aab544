import {
  CLUSTER_NUMBERS,
  CLUSTER_POSITIONS,
  CLUSTER_VERTEX_COUNT,
  POSITION_BYTES,
  Draw,
  DRAW_BYTES,
  drawCluster,
  intersect,
  isEmpty,
} from '@zb/rasterizer/assembly';
import { partNotHidden } from './hierarchical-z';
import { Job, Progress, PROGRESS, SCRATCH } from './job';
import { applyMask } from './mask';
import { resolveTile } from './resolve';
import { Tile } from './tile';

/** In samples of clusters' boxes, which each of a cluster's triangles may cover. */
const WORK_IN_A_CALL = 1 << 18;
const CLUSTER_WORK = 256;

/** Draws some of the thread's tile, or of the next. Every thread calls this until it returns false. */
export function drawTiles(thread: i32, job: Job): bool {
  const workspace = job.workspace(thread);
  const progress = changetype<Progress>(workspace + PROGRESS);
  if (!progress.nextDraw) {
    const tile = job.add(offsetof<Job>('nextTile'), 1);
    if (tile >= job.tileCount) return false;
    progress.rectangle = v128.load(job.tiles + tile * 16);
  }
  if (job.sampleCount > 1) {
    if (job.reversed) drawTile<f32, v128>(job, workspace, progress);
    else drawTile<i32, v128>(job, workspace, progress);
  } else if (job.reversed) drawTile<f32, i32>(job, workspace, progress);
  else drawTile<i32, i32>(job, workspace, progress);
  return true;
}

function drawTile<Format, Sampling>(job: Job, workspace: usize, progress: Progress): void {
  const tile = changetype<Tile<Format, Sampling>>(workspace);
  const rectangle = progress.rectangle;
  if (!progress.nextDraw) {
    tile.open(rectangle);
    if (job.hasMask) applyMask(tile, rectangle, job.mask, i32x4.extract_lane(job.band, 2) + 1);
    progress.nextDraw = job.draws;
  }

  let drawn = 0;
  let hidden = 0;
  let address = progress.nextDraw;
  const end = job.drawsEnd;
  for (let work = 0; address < end && work < WORK_IN_A_CALL; address += DRAW_BYTES) {
    const draw = changetype<Draw>(address);
    let overlap = intersect(draw.rectangle, rectangle);
    if (isEmpty(overlap)) continue;
    work += CLUSTER_WORK;
    if (draw.isUnbounded && !draw.canShowIn(rectangle)) continue;
    overlap = partNotHidden(tile, overlap, tile.keyOf(f32x4.splat(draw.nearest)));
    if (isEmpty(overlap)) {
      hidden++;
      continue;
    }
    prefetch(draw.cluster, progress);
    drawCluster<Tile<Format, Sampling>>(tile, workspace + SCRATCH, draw.placement, draw.cluster, overlap, draw.mayClip);
    tile.finishCluster(overlap);
    work += areaOf(overlap) << tile.sampleBits;
    drawn++;
  }
  job.add(offsetof<Job>('clustersDrawn'), drawn);
  job.add(offsetof<Job>('clustersHidden'), hidden);

  progress.nextDraw = address < end ? address : 0;
  if (address == end) resolveTile(tile, rectangle, job);
}

/** Clusters are drawn in no order of address. Reading all of one at once lets its cache misses overlap. */
function prefetch(cluster: usize, progress: Progress): void {
  const end = load<usize>(cluster, CLUSTER_POSITIONS) + load<usize>(cluster, CLUSTER_VERTEX_COUNT) * POSITION_BYTES;
  let read = 0;
  for (let line = load<usize>(cluster, CLUSTER_NUMBERS) & -64; line < end; line += 64) read |= load<i32>(line);
  progress.prefetched = read;
}

function areaOf(rectangle: v128): i32 {
  const size = i32x4.sub(v128.shuffle<i64>(rectangle, rectangle, 1, 0), rectangle);
  return (i32x4.extract_lane(size, 0) + 1) * (i32x4.extract_lane(size, 1) + 1);
}
