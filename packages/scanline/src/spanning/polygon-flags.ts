import type { Meter } from '@zb/geometry/internal';
import type { ActivePolygons } from '../tables/active-polygons';
import { NONE } from '../tables/polygon-table';

/** A walk of a binary heap keeps at most one branch waiting on each level. */
const MAX_LEVELS = 32;

/**
 * The in/out flag of each active polygon. Those that are in also form a heap, with the nearest corner on top, so a
 * search can pass over all that lie wholly behind some depth, however many they are.
 */
export class PolygonFlags {
  /** How many are in. */
  count = 0;
  /** Made in keeping the heap in order. */
  comparisons = 0;
  /** Of a polygon's nearest corner with the depth that a search asks for. */
  extentTests = 0;
  private readonly isIn: Uint8Array;
  private readonly heap: Int32Array;
  private readonly indexInHeap: Int32Array;
  private readonly nearest: Float32Array;
  private readonly branches: Int32Array;
  private branchCount = 0;

  constructor(
    private readonly active: ActivePolygons,
    meter: Meter,
  ) {
    this.nearest = active.nearest;
    this.isIn = meter.allocate(Uint8Array, active.capacity);
    this.heap = meter.allocate(Int32Array, active.capacity);
    this.indexInHeap = meter.allocate(Int32Array, active.capacity);
    this.branches = meter.allocate(Int32Array, MAX_LEVELS);
  }

  /** The polygon that is in and has the nearest corner. */
  get top(): number {
    return this.heap[0];
  }

  /** Returns whether the polygon is now in. */
  invert(slot: number): boolean {
    if ((this.isIn[slot] ^= 1)) {
      this.rise(slot, this.count++);
      return true;
    }
    const hole = this.indexInHeap[slot];
    const last = this.heap[--this.count];
    if (last !== slot && this.rise(last, hole) === hole) this.sink(last, hole);
    return false;
  }

  startSearch(): void {
    this.branches[0] = 0;
    this.branchCount = this.count > 0 ? 1 : 0;
  }

  /** The next polygon that is in and comes at least as near as `depth`, or `NONE`. `depth` may rise between calls. */
  nextReaching(depth: number): number {
    const { branches, count } = this;
    while (this.branchCount > 0) {
      const index = branches[--this.branchCount];
      const slot = this.heap[index];
      this.extentTests++;
      if (this.nearest[slot] < depth) continue;
      if (2 * index + 2 < count) branches[this.branchCount++] = 2 * index + 2;
      if (2 * index + 1 < count) branches[this.branchCount++] = 2 * index + 1;
      return slot;
    }
    return NONE;
  }

  describe(): number[] {
    return Array.from(this.heap.subarray(0, this.count), (slot) => this.active.polygon[slot]).sort((a, b) => a - b);
  }

  /** Puts a polygon in a hole or above it, and returns where. */
  private rise(slot: number, hole: number): number {
    const { heap, nearest } = this;
    while (hole > 0) {
      const parent = (hole - 1) >> 1;
      this.comparisons++;
      if (nearest[heap[parent]] >= nearest[slot]) break;
      this.put(heap[parent], hole);
      hole = parent;
    }
    this.put(slot, hole);
    return hole;
  }

  private sink(slot: number, hole: number): void {
    const { heap, nearest, count } = this;
    for (let child = 2 * hole + 1; child < count; child = 2 * hole + 1) {
      this.comparisons += child + 1 < count ? 2 : 1;
      if (child + 1 < count && nearest[heap[child + 1]] > nearest[heap[child]]) child++;
      if (nearest[heap[child]] <= nearest[slot]) break;
      this.put(heap[child], hole);
      hole = child;
    }
    this.put(slot, hole);
  }

  private put(slot: number, index: number): void {
    this.heap[index] = slot;
    this.indexInHeap[slot] = index;
  }
}
