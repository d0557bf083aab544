import type { Outline } from '@zb/geometry';
import { BoxTree, NODE_CHILD, NODE_ITEM, NODE_SIZE, type Meter, type Steps } from '@zb/geometry/internal';
import { withRoomForPieces, type PixelBox } from '../convex';
import { NONE, type Polygons } from './polygons';

// A node's box. Its z is reversed, so the least is that of the farthest corner.
const [LEFT, TOP, FARTHEST, RIGHT, BOTTOM, NEAREST] = [0, 1, 2, 3, 4, 5];

/** For each polygon, while the tree is built: its box, and four numbers for the sort. */
const BUILD_BYTES = 40;

/**
 * A tree over the polygons that are still to be painted. A node has the x and y extents of those below it, and the
 * depth of their farthest corner, so one comparison can clear the head of the list of thousands of polygons.
 */
export class ExtentTree {
  readonly root = 0;
  private tree: BoxTree;
  private parents: Int32Array;
  /** The node of each polygon. */
  private leaves: Int32Array;

  constructor(
    private readonly polygons: Polygons,
    private readonly meter: Meter,
  ) {
    const { count } = polygons;
    this.tree = new BoxTree(meter.allocate(Float32Array, NODE_SIZE * 2 * withRoomForPieces(count)), 0);
    this.parents = meter.allocate(Int32Array, 2 * withRoomForPieces(count)).fill(NONE);
    this.leaves = meter.allocate(Int32Array, withRoomForPieces(count));
  }

  /** Comes before any other call. */
  *sort(): Steps {
    const { meter } = this;
    const { count } = this.polygons;
    meter.hold(BUILD_BYTES * count);
    const [boxes, keys] = [new Float32Array(6 * count), new Uint32Array(count)];
    for (let polygon = 0; polygon < count; polygon++) {
      if (polygon % 4096 === 0 && meter.shouldYield()) yield;
      const box = this.writeBox(polygon, boxes, 6 * polygon);
      keys[polygon] = box ? keyOf(box) : 0;
    }
    const steps = BoxTree.build(boxes, { keys, nodes: this.tree.boxes });
    let step = steps.next();
    for (; !step.done; step = steps.next()) if (meter.shouldYield()) yield;
    meter.hold(-BUILD_BYTES * count);

    const tree = (this.tree = step.value);
    yield* meter.inPieces(tree.nodeCount, (start, end) => {
      for (let node = start; node < end; node++) {
        const child = tree.childOf(node);
        if (child) this.parents[child] = this.parents[child + 1] = node;
        else this.leaves[tree.itemOf(node)] = node;
      }
    });
  }

  /** Infinity once all below the node has been painted. */
  farthest(node: number): number {
    return this.tree.boxes[NODE_SIZE * node + FARTHEST];
  }

  /** NONE for a group. */
  polygonAt(node: number): number {
    return this.tree.childOf(node) ? NONE : this.tree.itemOf(node);
  }

  /** `which` is 0 or 1. */
  child(node: number, which: number): number {
    return this.tree.childOf(node) + which;
  }

  /** Whether a polygon has been neither painted nor split. */
  holds(polygon: number): boolean {
    const node = this.leaves[polygon];
    return this.farthest(node) < Infinity && this.polygonAt(node) === polygon;
  }

  /** Test 1: a polygon's x extent misses a node's. Test 2: its y extent does. 0 when both fail. */
  settle(polygon: number, node: number): 0 | 1 | 2 {
    const { boxes } = this.tree;
    const p = NODE_SIZE * this.leaves[polygon];
    const q = NODE_SIZE * node;
    if (boxes[p + RIGHT] < boxes[q + LEFT] || boxes[q + RIGHT] < boxes[p + LEFT]) return 1;
    return boxes[p + BOTTOM] < boxes[q + TOP] || boxes[q + BOTTOM] < boxes[p + TOP] ? 2 : 0;
  }

  /** For a trace. */
  box(node: number): Outline {
    const [left, top, , right, bottom] = this.tree.boxes.subarray(NODE_SIZE * node);
    return [
      [left, top],
      [right + 1, top],
      [right + 1, bottom + 1],
      [left, bottom + 1],
    ];
  }

  remove(polygon: number): void {
    const node = this.leaves[polygon];
    writeEmpty(this.tree.boxes, NODE_SIZE * node);
    this.refitFrom(this.parents[node]);
  }

  /** Makes a polygon's leaf the parent of its two pieces, `piece` and the next. */
  split(polygon: number, piece: number): void {
    const { meter } = this;
    const first = this.tree.nodeCount;
    const boxes = meter.grow(this.tree.boxes, NODE_SIZE * (first + 2));
    if (boxes !== this.tree.boxes) this.tree = new BoxTree(boxes, first);
    this.tree.nodeCount += 2;
    this.parents = meter.grow(this.parents, first + 2);
    this.leaves = meter.grow(this.leaves, piece + 2);
    const node = this.leaves[polygon];
    this.tree.links[NODE_SIZE * node + NODE_CHILD] = first;
    for (let i = 0; i < 2; i++) {
      this.writeBox(piece + i, boxes, NODE_SIZE * (first + i));
      this.tree.links[NODE_SIZE * (first + i) + NODE_ITEM] = piece + i;
      this.parents[first + i] = node;
      this.leaves[piece + i] = first + i;
    }
    this.refitFrom(node);
  }

  private writeBox(polygon: number, boxes: Float32Array, at: number): PixelBox | undefined {
    const box = this.polygons.pixelBox(polygon);
    if (!box) return void writeEmpty(boxes, at);
    boxes[at + LEFT] = box.left;
    boxes[at + TOP] = box.top;
    boxes[at + FARTHEST] = this.polygons.farthest[polygon];
    boxes[at + RIGHT] = box.right;
    boxes[at + BOTTOM] = box.bottom;
    boxes[at + NEAREST] = this.polygons.nearest[polygon];
    return box;
  }

  /** Fits groups to what they still hold, for as long as that changes their farthest corner. */
  private refitFrom(start: number): void {
    for (let node = start; node !== NONE; node = this.parents[node]) {
      const before = this.farthest(node);
      this.tree.refit(node);
      if (this.farthest(node) === before) return;
    }
  }
}

function writeEmpty(boxes: Float32Array, at: number): void {
  boxes[at + LEFT] = boxes[at + TOP] = boxes[at + FARTHEST] = Infinity;
  boxes[at + RIGHT] = boxes[at + BOTTOM] = boxes[at + NEAREST] = -Infinity;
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
