import { mirrors } from '@zb/geometry';
import { culledFaces, culledWinding, worldToScreen } from '@zb/geometry/internal';
import type { DepthDirection, Instance, View } from '@zb/geometry';
import {
  INSTANCE_BYTES,
  INSTANCE_KIND,
  INSTANCE_TRANSFORM,
  VIEW_BYTES,
  VIEW_CLIP_PLANE,
  VIEW_CULLED,
  VIEW_TO_SCREEN,
} from '@zb/rasterizer';
import type { Arena } from '@zb/runtime';

/** The instances and the view, from which the kernel works out the placements. */
export class Instances {
  readonly address: number;
  readonly viewAddress: number;
  /** One instance of each kind. Any view culls the same side of all that are of one kind. */
  private readonly kinds: Instance[] = [];
  private record = new Float64Array(0);

  constructor(
    private readonly arena: Arena,
    instances: readonly Instance[],
  ) {
    this.address = arena.allocate(instances.length * INSTANCE_BYTES);
    this.viewAddress = arena.allocate(VIEW_BYTES);
    const records = new Float64Array(arena.heap.buffer, this.address, (instances.length * INSTANCE_BYTES) / 8);
    instances.forEach((instance, i) => {
      const kind = Number(mirrors(instance.transform)) + (culledFaces('auto', instance) === 'back' ? 2 : 0);
      this.kinds[kind] = instance;
      records.set(instance.transform, (i * INSTANCE_BYTES + INSTANCE_TRANSFORM) / 8);
      records[(i * INSTANCE_BYTES + INSTANCE_KIND) / 8] = kind;
    });
  }

  setView(view: View, direction: DepthDirection): void {
    // It is empty at first, and again when growth has detached it.
    if (!this.record.length) this.record = new Float64Array(this.arena.heap.buffer, this.viewAddress, VIEW_BYTES / 8);
    const { record } = this;
    record.set(worldToScreen(view, direction), VIEW_TO_SCREEN / 8);
    record.set(view.clipPlane ?? [0, 0, 0, 0], VIEW_CLIP_PLANE / 8);
    this.kinds.forEach((instance, kind) => (record[VIEW_CULLED / 8 + kind] = culledWinding(view, instance)));
  }
}
