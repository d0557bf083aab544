import { mirrors, type DepthDirection, type Instance, type Mesh, type View } from '@zb/geometry';
import { culledFaces, culledWinding, inPieces, worldToScreen, type Steps } from '@zb/geometry/internal';
import { scaling } from '@zb/math';
import {
  INSTANCE_BYTES,
  INSTANCE_KIND,
  INSTANCE_TRANSFORM,
  Placements,
  VIEW_BYTES,
  VIEW_CLIP_PLANE,
  VIEW_CULLED,
  VIEW_TO_SCREEN,
  type Clusters,
} from '@zb/rasterizer';
import type { Arena } from '@zb/runtime';

const MIRRORED = 1;
const SINGLE_SIDED = 2;

/** One instance of each kind. Any view culls the same side of all that are of one kind. */
const KINDS = /* @__PURE__ */ [0, 1, 2, 3].map((kind) => ({
  transform: scaling(kind & MIRRORED ? -1 : 1),
  material: { doubleSided: !(kind & SINGLE_SIDED) },
}));

/** The instances and the view, from which the kernel works out the placements. */
export class Instances {
  readonly address: number;
  readonly viewAddress: number;
  readonly firstClusters: number;
  readonly placements: Placements;
  /** Those of every instance. */
  clusterCount = 0;
  private readonly viewRecord: () => Float64Array;
  private hasOwnTransforms = false;

  constructor(
    private readonly arena: Arena,
    private readonly instances: readonly Instance[],
  ) {
    this.address = arena.reserve(instances.length * INSTANCE_BYTES);
    this.viewAddress = arena.reserve(VIEW_BYTES);
    this.firstClusters = arena.allocate(4 * instances.length + 4);
    this.placements = new Placements(arena, instances.length);
    this.viewRecord = arena.heap.lastingView(Float64Array, this.viewAddress, VIEW_BYTES / 8);
  }

  *store(stored: ReadonlyMap<Mesh, Clusters>): Steps {
    let firstId = 1;
    yield* inPieces(this.instances.length, (start, end) => {
      const firstClusters = new Uint32Array(this.arena.heap.buffer, this.firstClusters, end + 1);
      for (let i = start; i < end; i++) {
        const { mesh } = this.instances[i];
        const clusters = stored.get(mesh) as Clusters;
        this.placements.setMesh(i, clusters, firstId);
        firstId += mesh.indices.length / 3;
        firstClusters[i + 1] = this.clusterCount += clusters.count;
      }
      this.setTransforms(undefined, start, end);
    });
  }

  setView(view: View, direction: DepthDirection): void {
    if (view.transforms || !this.hasOwnTransforms) this.setTransforms(view.transforms);
    const record = this.viewRecord();
    record.set(worldToScreen(view, direction), VIEW_TO_SCREEN / 8);
    record.set(view.clipPlane ?? [0, 0, 0, 0], VIEW_CLIP_PLANE / 8);
    KINDS.forEach((instance, kind) => (record[VIEW_CULLED / 8 + kind] = culledWinding(view, instance)));
  }

  private setTransforms(transforms: View['transforms'], start = 0, end = this.instances.length): void {
    const { instances } = this;
    const records = new Float64Array(this.arena.heap.buffer, this.address, (instances.length * INSTANCE_BYTES) / 8);
    for (let i = start; i < end; i++) {
      const record = (i * INSTANCE_BYTES) / 8;
      const transform = transforms?.[i] ?? instances[i].transform;
      for (let at = 0; at < 16; at++) records[record + INSTANCE_TRANSFORM / 8 + at] = transform[at];
      const isSingleSided = culledFaces('auto', instances[i]) === 'back';
      records[record + INSTANCE_KIND / 8] = (mirrors(transform) ? MIRRORED : 0) | (isSingleSided ? SINGLE_SIDED : 0);
    }
    this.hasOwnTransforms = !transforms;
  }
}
