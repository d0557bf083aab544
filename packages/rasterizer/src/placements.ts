import type { Placement } from '@zb/geometry/internal';
import type { Arena } from '@zb/runtime';
import type { Clusters } from './clusters';
import {
  PLACEMENT_BYTES,
  PLACEMENT_CLIP_PLANE,
  PLACEMENT_CLUSTER_COUNT,
  PLACEMENT_CLUSTERS,
  PLACEMENT_CULLED,
  PLACEMENT_FIRST_ID,
  PLACEMENT_TO_SCREEN,
} from './layout';

/** The kernel's record of each instance: which clusters it has, and how they reach the screen. */
export class Placements {
  readonly address: number;
  private doubles = new Float64Array(0);
  private words = new Int32Array(0);

  constructor(
    private readonly arena: Arena,
    private readonly count: number,
  ) {
    this.address = arena.allocate(count * PLACEMENT_BYTES);
  }

  setMesh(index: number, clusters: Clusters, firstId: number): void {
    const record = this.open(index);
    this.words[(record + PLACEMENT_CLUSTERS) / 4] = clusters.address;
    this.words[(record + PLACEMENT_CLUSTER_COUNT) / 4] = clusters.count;
    this.words[(record + PLACEMENT_FIRST_ID) / 4] = firstId;
  }

  place(index: number, { toScreen, clipPlane, culled }: Placement): void {
    const record = this.open(index);
    const { doubles } = this;
    for (let i = 0; i < 16; i++) doubles[(record + PLACEMENT_TO_SCREEN) / 8 + i] = toScreen[i];
    for (let i = 0; i < 4; i++) doubles[(record + PLACEMENT_CLIP_PLANE) / 8 + i] = clipPlane[i];
    this.words[(record + PLACEMENT_CULLED) / 4] = culled;
  }

  /** Returns the byte offset of a record. The views are empty at first, and again when growth has detached them. */
  private open(index: number): number {
    if (this.words.length === 0) {
      this.doubles = new Float64Array(this.arena.heap.buffer, this.address, (this.count * PLACEMENT_BYTES) / 8);
      this.words = new Int32Array(this.arena.heap.buffer, this.address, (this.count * PLACEMENT_BYTES) / 4);
    }
    return index * PLACEMENT_BYTES;
  }
}
