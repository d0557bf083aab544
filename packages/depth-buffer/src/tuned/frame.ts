import { FaceIndex, type Mesh, type Scene, type Solution, type View, type Visibility } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { groupTriangles, Placements, storeClusters, type Clusters } from '@zb/rasterizer';
import { Arena, type Device, type LoadedKernel } from '@zb/runtime';
import { distanceTerms, type DepthEncoding } from '../format';
import { frameKernel, sharedFrameKernel } from '../generated/kernels';
import { Instances } from './instances';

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
  readonly picture: Arena;
  readonly bytes: number;
  readonly triangles: number;
  private readonly loaded: LoadedKernel<FrameKernel>;
  private readonly kernel: FrameKernel;
  private readonly instances: Instances;
  private readonly address: number;
  private mask = 0;
  private visibility: Visibility | undefined;

  static *create(scene: Scene, encoding: DepthEncoding, device: Device, arena: Arena): Steps<Frame> {
    const before = device.heap.usedBytes;
    const stored = new Map<Mesh, Clusters>();
    for (const { mesh } of scene.instances) {
      if (!stored.has(mesh)) stored.set(mesh, yield* storeClusters(arena, mesh, yield* groupTriangles(mesh)));
    }
    return new Frame(scene, device, arena, stored, encoding, before);
  }

  private constructor(
    scene: Scene,
    private readonly device: Device,
    arena: Arena,
    stored: ReadonlyMap<Mesh, Clusters>,
    private readonly encoding: DepthEncoding,
    before: number,
  ) {
    this.loaded = device.kernel<FrameKernel>(frameKernel, sharedFrameKernel);
    this.kernel = this.loaded.exports;
    this.picture = new Arena(device.heap);

    const { instances } = scene;
    const { firstIds } = new FaceIndex(scene);
    this.triangles = firstIds[instances.length] - 1;
    let clusterCount = 0;
    this.instances = new Instances(arena, instances);
    const placements = new Placements(arena, instances.length);
    instances.forEach(({ mesh }, i) => {
      const clusters = stored.get(mesh) as Clusters;
      placements.setMesh(i, clusters, firstIds[i]);
      clusterCount += clusters.count;
    });

    this.address = arena.reserve(this.kernel.frameBytes(clusterCount, device.threads));
    const reversed = encoding.direction === 'reversed';
    this.kernel.createFrame(
      this.address,
      clusterCount,
      device.threads,
      placements.address,
      instances.length,
      reversed,
      encoding.levels,
    );
    this.bytes = device.heap.usedBytes - before;
  }

  async solve(view: View, stop: Pick<AbortSignal, 'throwIfAborted'>): Promise<Solution> {
    const { kernel, address, instances } = this;
    const visibility = this.pictureFor(view);
    instances.setView(view, this.encoding.direction);
    if (view.mask) new Uint8Array(this.device.heap.buffer).set(view.mask, this.mask);
    kernel.listDraws(address, instances.address, instances.viewAddress);
    kernel.beginFrame(address, view.mask ? this.mask : 0, ...distanceTerms(view.camera.projection));
    const threads = await this.device.run(this.loaded, 'drawTiles', [address], stop);
    const counters = {
      clustersDrawn: kernel.clustersDrawn(address),
      clustersHidden: kernel.clustersHidden(address),
      threads,
    };
    return { visibility, counters, bytes: this.bytes };
  }

  private pictureFor({ width, height }: View): Visibility {
    if (this.visibility?.width === width && this.visibility.height === height) return this.visibility;
    const { heap } = this.device;
    const pixels = width * height;
    this.visibility = undefined;
    this.picture.free();
    // The mask's pages cost nothing unless a view has one.
    const [mask, ids, depth] = [pixels, pixels * 4, pixels * 4].map((bytes) => this.picture.reserve(bytes));
    this.mask = mask;
    this.kernel.setPicture(this.address, width, height, ids, depth);
    const [idsView, depthView] = [
      heap.lastingView(Uint32Array, ids, pixels),
      heap.lastingView(Float32Array, depth, pixels),
    ];
    this.visibility = {
      width,
      height,
      get ids() {
        return idsView();
      },
      get depth() {
        return depthView();
      },
    };
    return this.visibility;
  }
}
