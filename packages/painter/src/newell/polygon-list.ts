import type { Meter } from '@zb/geometry/internal';
import { NONE, type Polygons } from './polygons';

/** The list, from back to front: the sorted triangles, merged as it is read with a heap of the pieces. */
export class PolygonList {
  comparisons = 0;
  private nextTriangle = 0;
  private readonly triangleCount: number;
  private heap = new Int32Array(0);
  private size = 0;

  constructor(
    private readonly polygons: Polygons,
    private readonly meter: Meter,
  ) {
    this.triangleCount = polygons.count;
  }

  insert(piece: number): void {
    const heap = (this.heap = this.meter.grow(this.heap, this.size + 1));
    let at = this.size++;
    for (; at > 0 && this.isFarther(piece, heap[(at - 1) >> 1]); at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = piece;
  }

  /** Takes the head off the list; NONE when it is empty. */
  take(): number {
    const { heap } = this;
    const hasTriangle = this.nextTriangle < this.triangleCount;
    if (this.size === 0) return hasTriangle ? this.nextTriangle++ : NONE;
    const head = heap[0];
    if (hasTriangle && !this.isFarther(head, this.nextTriangle)) return this.nextTriangle++;

    const last = heap[--this.size];
    let at = 0;
    for (let child = 1; child < this.size; at = child, child = 2 * child + 1) {
      if (child + 1 < this.size && this.isFarther(heap[child + 1], heap[child])) child++;
      if (!this.isFarther(heap[child], last)) break;
      heap[at] = heap[child];
    }
    heap[at] = last;
    return head;
  }

  private isFarther(polygon: number, other: number): boolean {
    this.comparisons++;
    return this.polygons.farthest[polygon] < this.polygons.farthest[other];
  }
}
