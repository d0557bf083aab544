import type { Mesh } from '@zb/geometry';
import { inPieces, type Steps } from '@zb/geometry/internal';
import { Arena, type Device } from '@zb/runtime';
import { CLUSTER_BYTES, CLUSTER_TRIANGLES, CODE_DIGITS, ENTRY_BYTES, MAX_CLUSTER_DATA_BYTES } from './layout';

const CLUSTERS_IN_A_STEP = 128;

/** The exports of assembly/clustering.ts. */
export interface ClusteringKernel {
  clusteringBytes(): number;
  beginClustering(work: number, positions: number, indices: number, willSort: boolean): void;
  measureVertices(work: number, start: number, end: number): void;
  encodeTriangles(work: number, entries: number, start: number, end: number): void;
  sortEntries(work: number, from: number, to: number, digit: number, start: number, end: number): void;
  splitEntries(entries: number, start: number, end: number, ends: number, count: number): number;
  buildClusters(
    work: number,
    entries: number,
    ends: number,
    clusters: number,
    start: number,
    end: number,
    data: number,
  ): number;
  buildOnlyCluster(work: number, cluster: number, count: number, data: number): number;
}

export interface Clusters {
  readonly address: number;
  readonly count: number;
}

/**
 * Copies a mesh into an arena as clusters: at most `CLUSTER_TRIANGLES` triangles each, close together and of about one
 * size. Given a device, it reads the copy of the mesh that the device may hold already.
 */
export function* storeClusters(
  arena: Arena,
  kernel: ClusteringKernel,
  { positions, indices }: Pick<Mesh, 'positions' | 'indices'>,
  device?: Device,
): Steps<Clusters> {
  const count = indices.length / 3;
  if (count === 0) return { address: 0, count };
  const temporary = new Arena(arena.heap);
  const retained: ArrayBufferView[] = [];
  const addressOf = (array: ArrayBufferView): number => {
    if (!device) return temporary.store(array);
    const address = device.retainLater(array);
    retained.push(array);
    return address;
  };
  try {
    const work = temporary.reserve(kernel.clusteringBytes());
    const [positionsAt, indicesAt] = [addressOf(positions), addressOf(indices)];
    if (device) yield* device.copyRetained();
    kernel.beginClustering(work, positionsAt, indicesAt, count > CLUSTER_TRIANGLES);
    if (count > CLUSTER_TRIANGLES) {
      yield* inPieces(positions.length / 3, (start, end) => kernel.measureVertices(work, start, end));
      return yield* sortAndBuild(arena, temporary, kernel, work, count);
    }
    const address = arena.reserve(CLUSTER_BYTES + MAX_CLUSTER_DATA_BYTES);
    arena.heap.shrink(address, CLUSTER_BYTES + kernel.buildOnlyCluster(work, address, count, address + CLUSTER_BYTES));
    yield;
    return { address, count: 1 };
  } finally {
    temporary.free();
    for (const array of retained) device?.release(array);
  }
}

function* sortAndBuild(
  arena: Arena,
  temporary: Arena,
  kernel: ClusteringKernel,
  work: number,
  triangles: number,
): Steps<Clusters> {
  const { heap } = arena;
  // They swap an odd number of times, which leaves the spare one last in the heap, where the clusters can take its place.
  let [spare, entries] = [0, 1].map(() => temporary.reserve(triangles * ENTRY_BYTES));
  yield* inPieces(triangles, (start, end) => kernel.encodeTriangles(work, entries, start, end));
  for (let digit = 0; digit < CODE_DIGITS; digit++) {
    yield* inPieces(triangles, (start, end) => kernel.sortEntries(work, entries, spare, digit, start, end));
    [entries, spare] = [spare, entries];
  }
  const ends = spare;
  const count = kernel.splitEntries(entries, 0, triangles, ends, 0);
  heap.shrink(ends, 4 * count);

  const address = arena.reserve(count * CLUSTER_BYTES);
  for (let start = 0; start < count; start += CLUSTERS_IN_A_STEP) {
    const end = Math.min(start + CLUSTERS_IN_A_STEP, count);
    const data = arena.reserve((end - start) * MAX_CLUSTER_DATA_BYTES);
    heap.shrink(data, kernel.buildClusters(work, entries, ends, address, start, end, data));
    yield;
  }
  return { address, count };
}
