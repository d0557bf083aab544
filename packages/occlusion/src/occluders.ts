import { createScene, type MeshArrays } from '@zb/geometry';
import { runStepsSync } from '@zb/geometry/internal';
import { storeClusters, type ClusteringKernel } from '@zb/rasterizer';
import { Arena, type Heap } from '@zb/runtime';
import { solidOf, type Solid } from './solids';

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
    readonly address: number,
    readonly arena: Arena,
    readonly clusters: number,
    readonly solid: Solid,
    /** What was subtracted from positions too far out for float32. */
    readonly origin: readonly number[] | undefined,
  ) {}

  dispose(): void {
    this.store?.remove(this);
    this.store = undefined;
  }
}

export class OccluderStore {
  constructor(
    private readonly heap: Heap,
    private readonly kernel: ClusteringKernel,
    private readonly beforeFreeing: () => void,
  ) {}

  add({ positions, indices }: OccluderMesh): StoredOccluder {
    const [{ mesh, transform }] = createScene([{ name: 'occluder', mesh: { positions, indices } }]).instances;
    const arena = new Arena(this.heap);
    const { address, count } = runStepsSync(storeClusters(arena, this.kernel, mesh));
    const origin = [transform[12], transform[13], transform[14]];
    return new StoredOccluder(this, address, arena, count, solidOf(mesh), origin.some(Boolean) ? origin : undefined);
  }

  remove(occluder: StoredOccluder): void {
    this.beforeFreeing();
    occluder.arena.free();
  }
}
