import type { Meter } from '@zb/geometry/internal';

/**
 * Gives out one sample's fragments from near to far. It is a heap, so what lies behind an opaque one is never sorted.
 *
 * A depth is an interval. Fragments whose intervals overlap, directly or through others, lie in one plane for all that
 * can be told. A pixel's fragments are numbered in the order of their ids, and in one plane the lower comes first.
 */
export class DepthOrder {
  comparisons = 0;
  private size = 0;
  private fragments = new Uint32Array(0);
  private nears = new Float64Array(0);
  private fars = new Float64Array(0);
  /** What is left of the nearest plane, last first. */
  private readonly plane: number[] = [];

  constructor(private readonly meter: Meter) {}

  get isEmpty(): boolean {
    return !this.size && !this.plane.length;
  }

  /** Empties it, and makes room. */
  reset(capacity: number): void {
    this.size = 0;
    while (this.plane.length) this.plane.pop();
    if (capacity <= this.nears.length) return;
    this.fragments = this.meter.grow(this.fragments, capacity);
    this.nears = this.meter.grow(this.nears, capacity);
    this.fars = this.meter.grow(this.fars, capacity);
  }

  add(fragment: number, near: number, far: number): void {
    let at = this.size++;
    for (; at > 0 && this.isBefore(near, (at - 1) >> 1); at = (at - 1) >> 1) this.move((at - 1) >> 1, at);
    this.fragments[at] = fragment;
    this.nears[at] = near;
    this.fars[at] = far;
  }

  takeNearest(): number {
    const { plane } = this;
    if (!plane.length) {
      for (let far = this.fars[0]; this.size && this.nears[0] <= far; this.removeFirst()) {
        plane.push(this.fragments[0]);
        far = Math.max(far, this.fars[0]);
      }
      if (plane.length > 1) plane.sort((a, b) => b - a);
    }
    return plane.pop() as number;
  }

  private removeFirst(): void {
    const { nears } = this;
    const last = --this.size;
    let at = 0;
    for (let child = 1; child < last; at = child, child = 2 * child + 1) {
      if (child + 1 < last && this.isBefore(nears[child + 1], child)) child++;
      if (this.isBefore(nears[last], child)) break;
      this.move(child, at);
    }
    this.move(last, at);
  }

  private isBefore(near: number, at: number): boolean {
    this.comparisons++;
    return near < this.nears[at];
  }

  private move(from: number, to: number): void {
    this.fragments[to] = this.fragments[from];
    this.nears[to] = this.nears[from];
    this.fars[to] = this.fars[from];
  }
}
