import type { Meter } from '@zb/geometry/internal';

/** Gives out one sample's fragments from near to far. It is a heap, so what lies behind an opaque one is never sorted. */
export class DepthOrder {
  size = 0;
  comparisons = 0;
  private fragments = new Uint32Array(0);
  private depths = new Float64Array(0);

  constructor(private readonly meter: Meter) {}

  get nearest(): number {
    return this.fragments[0];
  }

  get nearestDepth(): number {
    return this.depths[0];
  }

  /** Empties it, and makes room. */
  reset(capacity: number): void {
    this.size = 0;
    if (capacity <= this.depths.length) return;
    this.fragments = this.meter.grow(this.fragments, capacity);
    this.depths = this.meter.grow(this.depths, capacity);
  }

  add(fragment: number, depth: number): void {
    let at = this.size++;
    for (; at > 0 && this.isBefore(fragment, depth, (at - 1) >> 1); at = (at - 1) >> 1) this.move((at - 1) >> 1, at);
    this.fragments[at] = fragment;
    this.depths[at] = depth;
  }

  removeNearest(): void {
    const { fragments, depths } = this;
    const last = --this.size;
    let at = 0;
    for (let child = 1; child < last; at = child, child = 2 * child + 1) {
      if (child + 1 < last && this.isBefore(fragments[child + 1], depths[child + 1], child)) child++;
      if (this.isBefore(fragments[last], depths[last], child)) break;
      this.move(child, at);
    }
    this.move(last, at);
  }

  /** A pixel's fragments are numbered in the order of their ids, so the lower id wins a tie. */
  private isBefore(fragment: number, depth: number, at: number): boolean {
    this.comparisons++;
    return depth < this.depths[at] || (depth === this.depths[at] && fragment < this.fragments[at]);
  }

  private move(from: number, to: number): void {
    this.fragments[to] = this.fragments[from];
    this.depths[to] = this.depths[from];
  }
}
