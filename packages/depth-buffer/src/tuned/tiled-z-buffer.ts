import type { Counters, Mesh, Scene, Solution, View } from '@zb/geometry';
import type { SampleOptions, Samples, Steps, Stop } from '@zb/geometry/internal';
import { storeClusters, type Clusters } from '@zb/rasterizer';
import { Arena, type Device, type LoadedKernel } from '@zb/runtime';
import { distanceTerms, type DepthEncoding } from '../format';
import { Instances } from './instances';
import { kernelOn, type Kernel } from './kernel';
import { Target } from './target';

/** Fewer clusters are listed in about the time that it takes to wake a worker. */
const MIN_SHARED_CLUSTERS = 2048;

/** One solve of this many triangles or samples repays a worker by itself. */
const LARGE_SOLVE = 2 ** 23;

/** A scene in a device's memory, ready to be solved from any view. */
export class TiledZBuffer {
  /** Of all but the results. */
  bytes = 0;
  private readonly kernel: LoadedKernel<Kernel>;
  private readonly arena: Arena;
  private readonly picture: Target;
  private readonly samples: Target;
  private instances!: Instances;
  private job = 0;
  private triangles = 0;

  constructor(
    private readonly device: Device,
    private readonly encoding: DepthEncoding,
  ) {
    this.kernel = kernelOn(device);
    this.arena = new Arena(device.heap);
    this.picture = new Target(device.heap);
    this.samples = new Target(device.heap);
  }

  *prepare(scene: Scene): Steps {
    const { arena, device, encoding } = this;
    const { exports } = this.kernel;
    const stored = new Map<Mesh, Clusters>();
    for (const { mesh } of scene.instances) {
      if (!stored.has(mesh)) stored.set(mesh, yield* storeClusters(arena, exports, mesh, device));
      this.triangles += mesh.indices.length / 3;
    }
    const instances = (this.instances = new Instances(arena, scene.instances));
    yield* instances.store(stored);

    const { clusterCount, address, placements, firstClusters, viewAddress } = instances;
    this.job = arena.reserve(exports.jobBytes(clusterCount, device.threads));
    exports.createJob(this.job, clusterCount, device.threads, encoding.direction === 'reversed', encoding.levels);
    exports.setInstances(this.job, scene.instances.length, address, placements.address, firstClusters, viewAddress);
    this.bytes = arena.bytes;
  }

  async solve(view: View, stop: Stop): Promise<Solution> {
    const { width, height } = view;
    const counters = await this.draw(view, { count: 1, top: 0, rows: height, depth: true }, this.picture, stop);
    const { arrays } = this.picture;
    const visibility = {
      width,
      height,
      get ids() {
        return arrays.ids;
      },
      get depth() {
        return arrays.depth;
      },
    };
    return { visibility, counters, bytes: this.bytes };
  }

  async multisample(view: View, options: SampleOptions, stop: Stop): Promise<Samples> {
    await this.draw(view, options, this.samples, stop);
    const { arrays } = this.samples;
    if (options.depth) return arrays;
    return {
      get ids() {
        return arrays.ids;
      },
    };
  }

  free(): void {
    for (const each of [this.picture, this.samples]) each.free();
    this.device.freeAll(this.arena);
  }

  private async draw(
    view: View,
    { count, top, rows, depth }: SampleOptions,
    target: Target,
    stop: Stop,
  ): Promise<Counters> {
    const { device, kernel, instances, job } = this;
    const { exports } = kernel;
    const { width } = view;
    if (Math.max(this.triangles, width * rows * count) > LARGE_SOLVE) device.startWorkers();
    target.reshape({ width, top, rows, count, hasDepth: depth || count === 1, threads: device.startedThreads });
    const inputs = new Arena(device.heap);
    try {
      const mask = view.mask ? inputs.store(view.mask.subarray(top * width, (top + rows) * width)) : 0;
      const hidden = view.hidden ? inputs.store(view.hidden) : 0;
      instances.setView(view, this.encoding.direction);
      exports.setBand(job, width, top, rows, count, target.offsets, target.tiles, target.tileCount);
      exports.setArrays(job, target.ids, target.depth, mask, hidden);
      exports.begin(job, ...distanceTerms(view.camera.projection));

      if (instances.clusterCount < MIN_SHARED_CLUSTERS) while (exports.listDraws(0, job));
      else await device.run(kernel, 'listDraws', [job], stop);
      exports.sortNearToFar(job);
      const threads = await device.run(kernel, 'drawTiles', [job], stop);
      return { clustersDrawn: exports.clustersDrawn(job), clustersHidden: exports.clustersHidden(job), threads };
    } finally {
      inputs.free();
    }
  }
}
