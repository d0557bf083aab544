import { FaceIndex, type Instance, type Mesh, type Scene, type View } from '@zb/geometry';
import { checkView, forEachPlacement, runSteps, type Steps } from '@zb/geometry/internal';
import * as rasterizer from '@zb/rasterizer';
import type { Device } from '@zb/runtime';
import { positionRounding } from '../depths';
import { Bins } from './bins';
import { Job, type JobOptions } from './job';
import * as layout from './layout';
import { Workspaces, type SortedLists } from './workspaces';

export interface CollectOptions extends JobOptions {
  /** These bound the memory, and change no result: each thread's fragments, a multiple of 16, and the screen triangles. */
  readonly poolFragments?: number;
  readonly poolTriangles?: number;
}

/** Addresses. */
interface StoredMesh {
  readonly positions: number;
  readonly indices: number;
  readonly chunks: number;
}

const PLACEMENT_STRIDE = rasterizer.PLACEMENT_BYTES + layout.MESH_BYTES;
const INSTANCES_IN_A_STEP = 1024;

/** The tuned A-buffer: WebAssembly SIMD on a device's threads. At every sample it gives the order of `fragmentLists`. */
export class FragmentBuffer {
  private readonly meshes = new Map<Mesh, StoredMesh>();
  private faces: FaceIndex | undefined;

  /** It takes memory only for the meshes that a view draws. */
  constructor(
    private readonly device: Device,
    private readonly scene: Scene,
  ) {}

  /** Every row's lists, in bands from the top. */
  async *collect(view: View, options: CollectOptions = {}): AsyncGenerator<SortedLists, void> {
    const { poolFragments = 2 ** 18, poolTriangles = 2 ** 21, signal } = options;
    checkView(view);
    const job = new Job(this.device, view, options);
    const workspaces = new Workspaces(job, poolFragments);
    let bins: Bins | undefined;
    try {
      bins = new Bins(job, await runSteps(this.place(job, view), signal), poolTriangles);
      for (let top = job.top; top < job.end;) {
        for (const end = await bins.fill(top); top < end;) {
          const lists = await workspaces.sweep(top, end);
          top += lists.rows;
          yield lists;
        }
      }
    } finally {
      workspaces.free();
      bins?.free();
      job.arena.free();
    }
  }

  dispose(): void {
    this.device.freeEach([...this.meshes], ([{ positions, indices }, { chunks }]) => {
      this.device.release(positions);
      this.device.release(indices);
      this.device.heap.free(chunks);
    });
    this.meshes.clear();
  }

  /** Writes the placements of the instances that are drawn, and returns how many triangles they have. */
  private *place(job: Job, { hidden, transforms, ...view }: View): Steps<number> {
    const { scene } = this;
    const { firstIds } = (this.faces ??= new FaceIndex(scene));
    const drawn: number[] = [];
    scene.instances.forEach(({ mesh }, i) => hidden?.[i] || !mesh.indices.length || drawn.push(i));
    const address = job.arena.reserve(drawn.length * PLACEMENT_STRIDE);
    let [triangles, chunks] = [0, 0];
    for (let first = 0; first < drawn.length; first += INSTANCES_IN_A_STEP) {
      const instances: Instance[] = [];
      for (const i of drawn.slice(first, first + INSTANCES_IN_A_STEP)) {
        const { mesh } = scene.instances[i];
        instances.push(transforms ? { ...scene.instances[i], transform: transforms[i] } : scene.instances[i]);
        if (this.meshes.has(mesh)) continue;
        this.store(mesh);
        yield;
      }
      const records = new DataView(this.device.heap.buffer, address + first * PLACEMENT_STRIDE);
      forEachPlacement({ ...scene, instances }, view, 'reversed', ({ toScreen, clipPlane, culled }, i) => {
        const { mesh, transform } = instances[i];
        const stored = this.meshes.get(mesh) as StoredMesh;
        const placement = i * PLACEMENT_STRIDE;
        for (let k = 0; k < 16; k++)
          records.setFloat64(placement + rasterizer.PLACEMENT_TO_SCREEN + 8 * k, toScreen[k], true);
        for (let k = 0; k < 4; k++)
          records.setFloat64(placement + rasterizer.PLACEMENT_CLIP_PLANE + 8 * k, clipPlane[k], true);
        records.setInt32(placement + rasterizer.PLACEMENT_CULLED, culled, true);
        records.setUint32(placement + rasterizer.PLACEMENT_FIRST_ID, firstIds[drawn[first + i]], true);
        records.setUint32(placement + rasterizer.PLACEMENT_CLUSTERS, stored.chunks, true);
        const own = placement + rasterizer.PLACEMENT_BYTES;
        records.setFloat32(own + layout.MESH_ROUNDING, positionRounding(transform), true);
        records.setUint32(own + layout.MESH_POSITIONS, stored.positions, true);
        records.setUint32(own + layout.MESH_INDICES, stored.indices, true);
        records.setUint32(own + layout.MESH_TRIANGLES, mesh.indices.length / 3, true);
        records.setUint32(own + layout.MESH_FIRST_CHUNK, chunks, true);
        triangles += mesh.indices.length / 3;
        chunks += chunkCount(mesh);
      });
      yield;
    }
    yield* this.device.copyRetained();
    job.set(layout.JOB_PLACEMENTS, address);
    job.set(layout.JOB_PLACEMENT_COUNT, drawn.length);
    job.set(layout.JOB_CHUNK_COUNT, chunks);
    return triangles;
  }

  private store(mesh: Mesh): void {
    const { device } = this;
    this.meshes.set(mesh, {
      positions: device.retainLater(mesh.positions),
      indices: device.retainLater(mesh.indices),
      chunks: device.heap.allocate(chunkCount(mesh) * layout.CHUNK_BYTES),
    });
  }
}

function chunkCount({ indices }: Mesh): number {
  return Math.ceil(indices.length / 3 / layout.CHUNK_TRIANGLES);
}
