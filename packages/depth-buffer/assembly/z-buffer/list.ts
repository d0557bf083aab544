import {
  CLUSTER_BYTES,
  Draw,
  DRAW_BYTES,
  INSTANCE_BYTES,
  place,
  PLACEMENT_BYTES,
  PLACEMENT_CLUSTERS,
  sampleReach,
} from '@zb/rasterizer/assembly';
import { LISTED_TOGETHER } from '../../src/tuned/layout';
import { Job, LISTED_DRAWS } from './job';

/** Adds to the draws those of the next few clusters that are in sight. Every thread calls this until it returns false. */
export function listDraws(thread: i32, job: Job): bool {
  const total = firstClusterOf(job, job.instanceCount);
  let next = job.add(offsetof<Job>('nextCluster'), LISTED_TOGETHER);
  if (next >= total) return false;
  const last = min(next + LISTED_TOGETHER, total);
  const reach = sampleReach(job.sampleCount);
  const listed = job.workspace(thread) + LISTED_DRAWS;
  let end = listed;

  for (let instance = instanceOf(job, next); next < last; instance++) {
    const stop = min(firstClusterOf(job, instance + 1), last);
    if (next < stop && !(job.hidden && load<u8>(job.hidden + instance))) {
      // Threads that share an instance each write the same placement.
      const placement = job.placements + instance * PLACEMENT_BYTES;
      place(placement, job.instances + instance * INSTANCE_BYTES, job.view);
      let cluster = load<usize>(placement, PLACEMENT_CLUSTERS) + (next - firstClusterOf(job, instance)) * CLUSTER_BYTES;
      for (; next < stop; next++, cluster += CLUSTER_BYTES) {
        const draw = changetype<Draw>(end);
        draw.placement = placement;
        draw.cluster = cluster;
        if (draw.measure(job.band, job.reversed, reach)) end += DRAW_BYTES;
      }
    }
    next = stop;
  }
  memory.copy(usize(job.add(offsetof<Job>('drawsEnd'), i32(end - listed))), listed, end - listed);
  return last < total;
}

function firstClusterOf(job: Job, instance: i32): i32 {
  return load<i32>(job.firstClusters + instance * 4);
}

function instanceOf(job: Job, cluster: i32): i32 {
  let low = 0;
  for (let high = job.instanceCount; high - low > 1;) {
    const middle = (low + high) >>> 1;
    if (firstClusterOf(job, middle) <= cluster) low = middle;
    else high = middle;
  }
  return low;
}
