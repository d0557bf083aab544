import { FaceIndex, type Mesh, type Scene, type Solution, type View, type Visibility } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { Heap, loadKernel, WorkerPool, type LoadedKernel } from '@zb/runtime';
import { distanceTerms, type DepthEncoding } from '../format';
import { frameKernel, sharedFrameKernel } from '../generated/kernels';
import { storeClusters, type Clusters } from './clusters';
import { Instances } from './instances';
import { Placements } from './placements';
import { groupTriangles } from './spatial-order';

/** The exports of assembly/frame.ts. */
interface FrameKernel {
  frameBytes(clusters: number, threads: number): number;
  createFrame(
    frame: number,
    clusters: number,
    threads: number,
    placements: number,
    instances: number,
    reversed: boolean,
    levels: number,
  ): void;
  setPicture(frame: number, width: number, height: number, ids: number, depths: number): void;
  listDraws(frame: number, instances: number, view: number): void;
  beginFrame(frame: number, mask: number, a: number, b: number, c: number, d: number): void;
  drawTiles(thread: number, frame: number): void;
  clustersDrawn(frame: number): number;
  clustersHidden(frame: number): number;
}

/** A scene in the kernel's memory, and the threads that draw it. */
export class Frame {
  readonly pool: WorkerPool;
  readonly triangles: number;
  private readonly loaded: LoadedKernel<FrameKernel>;
  private readonly kernel: FrameKernel;
  private readonly instances: Instances;
  private readonly address: number;
  private readonly pictureStart: number;
  private mask = new Uint8Array(0);
  private visibility: Visibility | undefined;

  static *create(scene: Scene, encoding: DepthEncoding, maxThreads: number): Steps<Frame> {
    const heap = new Heap(maxThreads > 1);
    const stored = new Map<Mesh, Clusters>();
    for (const { mesh } of scene.instances) {
      if (!stored.has(mesh)) stored.set(mesh, yield* storeClusters(heap, mesh, yield* groupTriangles(mesh)));
    }
    return new Frame(scene, heap, stored, encoding, maxThreads);
  }

  private constructor(
    scene: Scene,
    private readonly heap: Heap,
    stored: ReadonlyMap<Mesh, Clusters>,
    private readonly encoding: DepthEncoding,
    maxThreads: number,
  ) {
    this.loaded = loadKernel<FrameKernel>(heap.shared ? sharedFrameKernel : frameKernel, heap);
    this.kernel = this.loaded.exports;
    this.pool = new WorkerPool(maxThreads);

    const { instances } = scene;
    const { firstIds } = new FaceIndex(scene);
    this.triangles = firstIds[instances.length] - 1;
    let clusterCount = 0;
    this.instances = new Instances(heap, instances);
    const placements = new Placements(heap, instances.length);
    instances.forEach(({ mesh }, i) => {
      const clusters = stored.get(mesh) as Clusters;
      placements.setMesh(i, clusters, firstIds[i]);
      clusterCount += clusters.count;
    });

    this.address = heap.allocate(this.kernel.frameBytes(clusterCount, maxThreads));
    const reversed = encoding.direction === 'reversed';
    this.kernel.createFrame(
      this.address,
      clusterCount,
      maxThreads,
      placements.address,
      instances.length,
      reversed,
      encoding.levels,
    );
    this.pictureStart = heap.top;
  }

  async solve(view: View): Promise<Solution> {
    const { kernel, address, instances } = this;
    const visibility = this.pictureFor(view);
    instances.setView(view, this.encoding.direction);
    if (view.mask) this.mask.set(view.mask);
    kernel.listDraws(address, instances.address, instances.viewAddress);
    kernel.beginFrame(address, view.mask ? this.mask.byteOffset : 0, ...distanceTerms(view.camera.projection));
    const threads = await this.pool.run(this.loaded, 'drawTiles', address);
    const counters = {
      clustersDrawn: kernel.clustersDrawn(address),
      clustersHidden: kernel.clustersHidden(address),
      threads,
    };
    return { visibility, counters, bytes: this.bytes };
  }

  /** All that comes before the picture. */
  get bytes(): number {
    return this.pictureStart;
  }

  private pictureFor({ width, height }: View): Visibility {
    if (this.visibility?.width === width && this.visibility.height === height) return this.visibility;
    const { heap } = this;
    const pixels = width * height;
    this.visibility = undefined;
    heap.top = this.pictureStart;
    // The mask's pages cost nothing unless a view has one.
    const [mask, ids, depth] = [pixels, pixels * 4, pixels * 4].map((bytes) => heap.allocate(bytes));
    this.mask = new Uint8Array(heap.buffer, mask, pixels);
    this.kernel.setPicture(this.address, width, height, ids, depth);
    this.visibility = {
      width,
      height,
      ids: new Uint32Array(heap.buffer, ids, pixels),
      depth: new Float32Array(heap.buffer, depth, pixels),
    };
    return this.visibility;
  }
}
