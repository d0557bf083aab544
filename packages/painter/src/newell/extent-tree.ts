import type { Outline } from '@zb/geometry';
import type { Meter, Steps } from '@zb/geometry/internal';
import { withRoomForPieces, type PixelBox } from '../convex';
import { mergeSort } from '../merge-sort';
import { NONE, type Polygons } from './polygons';

// A node's fields. A leaf has NONE for its first child, and its polygon for the second.
const LEFT = 0;
const TOP = 1;
const RIGHT = 2;
const BOTTOM = 3;
const PARENT = 4;
const FIRST = 5;
const SECOND = 6;
const FARTHEST = 7;
const FIELDS = 8;

/**
 * A binary tree over the polygons that are still to be painted. A node has the x and y extents of those below it, and
 * the nearness of their farthest corner, so one comparison can clear the head of the list of thousands of polygons.
 */
export class ExtentTree {
  root = NONE;
  private nodes: Int32Array;
  /** The same memory, for the field FARTHEST, so that a visit to a node reads one cache line. */
  private floats: Float32Array;
  private count: number;
  /** The node of each polygon. */
  private leaves: Int32Array;

  constructor(
    private readonly polygons: Polygons,
    private readonly meter: Meter,
  ) {
    const { count } = polygons;
    this.count = 2 * count;
    this.nodes = meter.allocate(Int32Array, FIELDS * 2 * withRoomForPieces(count));
    this.floats = new Float32Array(this.nodes.buffer);
    this.leaves = meter.allocate(Int32Array, withRoomForPieces(count));
  }

  /** Comes before any other call. */
  *sort(): Steps {
    const { polygons, meter } = this;
    const { count } = polygons;
    const keys = meter.allocate(Uint32Array, count);
    const order = meter.allocate(Uint32Array, count);
    for (let polygon = 0; polygon < count; polygon++) {
      if (polygon % 4096 === 0 && meter.shouldYield()) yield;
      const box = polygons.pixelBox(polygon);
      keys[polygon] = box ? keyOf(box) : 0;
      order[polygon] = polygon;
    }
    yield* mergeSort(keys, order, meter);
    this.root = this.build(keys, order);
    meter.release(keys, order);
  }

  /** Infinity once all below the node has been painted. */
  farthest(node: number): number {
    return this.floats[FIELDS * node + FARTHEST];
  }

  /** NONE for a group. */
  polygonAt(node: number): number {
    return this.nodes[FIELDS * node + FIRST] === NONE ? this.nodes[FIELDS * node + SECOND] : NONE;
  }

  /** `which` is 0 or 1. */
  child(node: number, which: number): number {
    return this.nodes[FIELDS * node + FIRST + which];
  }

  /** Whether a polygon has been neither painted nor split. */
  holds(polygon: number): boolean {
    const node = this.leaves[polygon];
    return this.farthest(node) < Infinity && this.polygonAt(node) === polygon;
  }

  /** Test 1: a polygon's x extent misses a node's. Test 2: its y extent does. 0 when both fail. */
  settle(polygon: number, node: number): 0 | 1 | 2 {
    const { nodes } = this;
    const p = FIELDS * this.leaves[polygon];
    const q = FIELDS * node;
    if (nodes[p + RIGHT] < nodes[q + LEFT] || nodes[q + RIGHT] < nodes[p + LEFT]) return 1;
    return nodes[p + BOTTOM] < nodes[q + TOP] || nodes[q + BOTTOM] < nodes[p + TOP] ? 2 : 0;
  }

  /** For a trace. */
  box(node: number): Outline {
    const [left, top, right, bottom] = this.nodes.subarray(FIELDS * node, FIELDS * node + PARENT);
    return [
      [left, top],
      [right + 1, top],
      [right + 1, bottom + 1],
      [left, bottom + 1],
    ];
  }

  remove(polygon: number): void {
    const node = this.leaves[polygon];
    this.floats[FIELDS * node + FARTHEST] = Infinity;
    this.updateFrom(this.nodes[FIELDS * node + PARENT]);
  }

  /** Makes a polygon's leaf the parent of its two pieces, `piece` and the next. */
  split(polygon: number, piece: number): void {
    const first = this.count;
    this.count += 2;
    this.nodes = this.meter.grow(this.nodes, FIELDS * this.count);
    if (this.floats.length < this.nodes.length) this.floats = new Float32Array(this.nodes.buffer);
    this.leaves = this.meter.grow(this.leaves, piece + 2);
    this.setLeaf(first, piece);
    this.setLeaf(first + 1, piece + 1);
    const node = this.leaves[polygon];
    this.setChildren(node, first, first + 1);
    this.updateFrom(node);
  }

  /**
   * Leaf i is node 2i, and node 2i − 1 joins what is on its left to what is on its right. The more bits two neighbours'
   * keys share, the sooner they are joined.
   */
  private build(keys: Uint32Array, order: Uint32Array): number {
    const shared = (i: number): number =>
      keys[i] === keys[i - 1] ? 32 + Math.clz32(i ^ (i - 1)) : Math.clz32(keys[i] ^ keys[i - 1]);
    // Pairs of a join and its left subtree. Each shares more bits than the one before.
    const open = this.meter.allocate(Int32Array, 2 * 64);
    let size = 0;
    let subtree = NONE;
    for (let i = 0; i < order.length; i++) {
      if (i % 4096 === 0) this.meter.checkTime();
      this.setLeaf((subtree = 2 * i), order[i]);
      const next = i + 1 < order.length ? shared(i + 1) : -1;
      for (; size > 0 && shared(open[size - 2]) > next; size -= 2) {
        subtree = this.join(2 * open[size - 2] - 1, open[size - 1], subtree);
      }
      open[size++] = i + 1;
      open[size++] = subtree;
    }
    this.meter.release(open);
    return subtree;
  }

  private setLeaf(node: number, polygon: number): void {
    const { nodes } = this;
    const at = FIELDS * node;
    const box = this.polygons.pixelBox(polygon);
    this.leaves[polygon] = node;
    this.floats[FIELDS * node + FARTHEST] = box ? this.polygons.farthest[polygon] : Infinity;
    nodes[at + PARENT] = nodes[at + FIRST] = NONE;
    nodes[at + SECOND] = polygon;
    if (!box) return;
    nodes[at + LEFT] = box.left;
    nodes[at + TOP] = box.top;
    nodes[at + RIGHT] = box.right;
    nodes[at + BOTTOM] = box.bottom;
  }

  private setChildren(node: number, first: number, second: number): void {
    const { nodes } = this;
    nodes[FIELDS * node + FIRST] = first;
    nodes[FIELDS * node + SECOND] = second;
    nodes[FIELDS * first + PARENT] = nodes[FIELDS * second + PARENT] = node;
  }

  private join(node: number, first: number, second: number): number {
    this.setChildren(node, first, second);
    this.nodes[FIELDS * node + PARENT] = NONE;
    this.refit(node);
    return node;
  }

  private updateFrom(start: number): void {
    for (let node = start; node !== NONE && this.refit(node);) node = this.nodes[FIELDS * node + PARENT];
  }

  /** Fits a group to what its children still hold. Returns whether its farthest corner changed. */
  private refit(node: number): boolean {
    const { nodes, floats } = this;
    const at = FIELDS * node;
    let first = nodes[at + FIRST];
    let second = nodes[at + SECOND];
    if (this.farthest(first) === Infinity) first = second;
    else if (this.farthest(second) === Infinity) second = first;
    for (let side = LEFT; side <= TOP; side++) {
      nodes[at + side] = Math.min(nodes[FIELDS * first + side], nodes[FIELDS * second + side]);
    }
    for (let side = RIGHT; side <= BOTTOM; side++) {
      nodes[at + side] = Math.max(nodes[FIELDS * first + side], nodes[FIELDS * second + side]);
    }
    const before = floats[at + FARTHEST];
    floats[at + FARTHEST] = Math.min(this.farthest(first), this.farthest(second));
    return floats[at + FARTHEST] !== before;
  }
}

/** Size comes first, so that no large polygon widens a group of small ones; then place, along a Z-order curve. */
function keyOf({ left, top, right, bottom }: PixelBox): number {
  const size = (32 - Math.clz32(Math.max(right - left, bottom - top))) >> 2;
  return (size << 28) | (spreadBits((top + bottom) >> 1) << 1) | spreadBits((left + right) >> 1);
}

function spreadBits(value: number): number {
  let bits = (value | (value << 8)) & 0x00ff00ff;
  bits = (bits | (bits << 4)) & 0x0f0f0f0f;
  bits = (bits | (bits << 2)) & 0x33333333;
  return (bits | (bits << 1)) & 0x55555555;
}
