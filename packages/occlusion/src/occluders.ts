import { createScene, type MeshArrays } from '@zb/geometry';
import { runStepsSync } from '@zb/geometry/internal';
import type { Heap } from '@zb/runtime';
// Built in from source, as the rasterizer is, so that the clusters are always laid out as this kernel reads them.
import { storeClusters } from '../../depth-buffer/src/tuned/clusters';
import {
  CLUSTER_BYTES,
  CLUSTER_CORNERS,
  CLUSTER_NUMBERS,
  CLUSTER_POSITIONS,
} from '../../depth-buffer/src/tuned/layout';
import { groupTriangles } from '../../depth-buffer/src/tuned/spatial-order';

export type OccluderMesh = Pick<MeshArrays, 'positions' | 'indices'>;

/** A mesh in the memory of the buffer that made it. */
export interface Occluder {
  /** Frees it. What it has drawn stays drawn. */
  dispose(): void;
}

export class StoredOccluder implements Occluder {
  constructor(
    /** Undefined once it is disposed of. */
    public store: OccluderStore | undefined,
    public address: number,
    readonly bytes: number,
    readonly clusters: number,
    /** What was subtracted from positions too far out for float32. */
    readonly origin: readonly number[] | undefined,
  ) {}

  dispose(): void {
    this.store?.remove(this);
    this.store = undefined;
  }
}

/** Occluders lie end to end on the heap. Once half of that is gaps, they are moved together. */
export class OccluderStore {
  /** In order of address. */
  private readonly occluders = new Set<StoredOccluder>();
  private readonly start: number;
  private usedBytes = 0;

  constructor(
    private readonly heap: Heap,
    private readonly beforeMoving: () => void,
  ) {
    this.start = heap.top;
  }

  add({ positions, indices }: OccluderMesh): StoredOccluder {
    const { heap } = this;
    const [{ mesh, transform }] = createScene([{ name: 'occluder', mesh: { positions, indices } }]).instances;
    if (heap.top - this.start > 2 * this.usedBytes) this.closeGaps();
    const { address, count } = runStepsSync(storeClusters(heap, mesh, runStepsSync(groupTriangles(mesh))));
    const origin = [transform[12], transform[13], transform[14]];
    const occluder = new StoredOccluder(
      this,
      address,
      heap.top - address,
      count,
      origin.some(Boolean) ? origin : undefined,
    );
    this.occluders.add(occluder);
    this.usedBytes += occluder.bytes;
    return occluder;
  }

  remove(occluder: StoredOccluder): void {
    this.occluders.delete(occluder);
    this.usedBytes -= occluder.bytes;
  }

  private closeGaps(): void {
    this.beforeMoving();
    const words = new Uint32Array(this.heap.buffer);
    let top = this.start;
    for (const occluder of this.occluders) {
      const { address, bytes, clusters } = occluder;
      words.copyWithin(top / 4, address / 4, (address + bytes) / 4);
      for (let cluster = top; cluster < top + clusters * CLUSTER_BYTES; cluster += CLUSTER_BYTES) {
        for (const pointer of [CLUSTER_POSITIONS, CLUSTER_CORNERS, CLUSTER_NUMBERS])
          words[(cluster + pointer) / 4] -= address - top;
      }
      occluder.address = top;
      top += bytes;
    }
    this.heap.top = top;
  }
}
