import { sampleOffsets, type SampleCount } from '@zb/geometry/internal';
import { Arena, type Heap } from '@zb/runtime';
import { planTiles, type Band } from './tiles';

export interface TargetShape extends Band {
  readonly count: SampleCount;
  readonly hasDepth: boolean;
  readonly threads: number;
}

/** The ids and depth of a band in the heap, with its tiles. They stay where they are until the shape changes. */
export class Target {
  ids = 0;
  depth = 0;
  offsets = 0;
  tiles = 0;
  tileCount = 0;
  /** As getters, since an allocation may detach the views. */
  arrays = { ids: new Uint32Array(0), depth: new Float32Array(0) };
  private readonly arena: Arena;
  private key = '';

  constructor(heap: Heap) {
    this.arena = new Arena(heap);
  }

  reshape(shape: TargetShape): void {
    const { arena } = this;
    const { width, top, rows, count, hasDepth, threads } = shape;
    const key = [width, top, rows, count, hasDepth, threads].join();
    if (key === this.key) return;
    this.free();
    const length = width * rows * count;
    this.ids = arena.reserve(4 * length);
    this.depth = hasDepth ? arena.reserve(4 * length) : 0;
    this.offsets = arena.store(Int32Array.from(sampleOffsets(count).flat()));
    const tiles = planTiles(shape, threads);
    this.tiles = arena.store(tiles);
    this.tileCount = tiles.length / 4;
    const ids = arena.heap.lastingView(Uint32Array, this.ids, length);
    const depth = arena.heap.lastingView(Float32Array, this.depth, hasDepth ? length : 0);
    this.arrays = {
      get ids() {
        return ids();
      },
      get depth() {
        return depth();
      },
    };
    this.key = key;
  }

  free(): void {
    this.arena.free();
    this.key = '';
  }
}
