// A linear bounding volume hierarchy: Lauterbach, Garland, Sengupta, Luebke and Manocha, "Fast BVH construction on
// GPUs", 2009, with size as the first digit of the key: Vinkler, Bittner and Havran, "Extended Morton codes", 2017.

import type { Mat4 } from '@zb/math';
import { inPieces, type Steps } from './steps';

/** A node is a box, which is the least x, y, z and then the greatest, and two links. */
export const NODE_SIZE = 8;
/** The first of a node's two adjacent children, which come after it; 0 for a leaf. */
export const NODE_CHILD = 6;
/** A leaf's item. */
export const NODE_ITEM = 7;

/** So many pairs of nodes are tested between yields. */
export const PAIRS_PER_STEP = 2 ** 12;

export interface PairOptions {
  /** From the other tree's space to this one's; affine. */
  readonly transform?: Mat4;
  /** May know that no two items of two inner nodes matter to each other, though their boxes overlap. */
  readonly areApart?: (node: number, otherNode: number) => boolean;
}

/** A binary tree of boxes, with one item in each leaf. Node 0 is the root. */
export class BoxTree {
  /** The same memory as `boxes`, so that a visit to a node reads one cache line. */
  readonly links: Int32Array;

  constructor(
    readonly boxes: Float32Array,
    public nodeCount: number,
  ) {
    this.links = new Int32Array(boxes.buffer);
  }

  /** Items are numbered as their boxes are. Those whose keys share more leading bits are joined sooner. */
  static *build(
    itemBoxes: Float32Array,
    { keys, nodes }: { keys?: Uint32Array; nodes?: Float32Array } = {},
  ): Steps<BoxTree> {
    const count = itemBoxes.length / 6;
    const [sorted, items] = yield* radixSort(keys ?? (yield* mortonKeys(itemBoxes)));
    const tree = new BoxTree(nodes ?? new Float32Array(2 * count * NODE_SIZE), Math.min(1, count));
    const { boxes, links } = tree;
    const total = Math.max(0, 2 * count - 1);
    const pending = [0, 0, count];
    yield* inPieces(total, (from, to) => {
      for (let left = to - from; left > 0; left--) {
        const end = pending.pop() as number;
        const start = pending.pop() as number;
        const at = (pending.pop() as number) * NODE_SIZE;
        if (end - start > 1) {
          const middle = splitOf(sorted, start, end);
          const child = (links[at + NODE_CHILD] = tree.nodeCount);
          tree.nodeCount += 2;
          pending.push(child + 1, middle, end, child, start, middle);
        } else {
          const item = (links[at + NODE_ITEM] = items[start]);
          for (let i = 0; i < 6; i++) boxes[at + i] = itemBoxes[item * 6 + i];
        }
      }
    });
    yield* inPieces(total, (from, to) => {
      for (let node = total - 1 - from; node >= total - to; node--) if (tree.childOf(node)) tree.refit(node);
    });
    return tree;
  }

  childOf(node: number): number {
    return this.links[node * NODE_SIZE + NODE_CHILD];
  }

  itemOf(leaf: number): number {
    return this.links[leaf * NODE_SIZE + NODE_ITEM];
  }

  /** Fits an inner node to its children. An empty box runs from Infinity to −Infinity. */
  refit(node: number): void {
    const { boxes } = this;
    const at = node * NODE_SIZE;
    const first = this.childOf(node) * NODE_SIZE;
    for (let i = 0; i < 3; i++) {
      const low = boxes[first + i];
      const otherLow = boxes[first + NODE_SIZE + i];
      const high = boxes[first + 3 + i];
      const otherHigh = boxes[first + NODE_SIZE + 3 + i];
      boxes[at + i] = low < otherLow ? low : otherLow;
      boxes[at + 3 + i] = high > otherHigh ? high : otherHigh;
    }
  }

  /** Visits the items whose boxes pass a test, which any box around one that passes must pass too. */
  search(passes: (boxes: Float32Array, at: number) => boolean, visit: (item: number) => void, root = 0): void {
    for (const pending = this.nodeCount ? [root] : []; pending.length;) {
      const node = pending.pop() as number;
      if (!passes(this.boxes, node * NODE_SIZE)) continue;
      const child = this.childOf(node);
      if (child) pending.push(child + 1, child);
      else visit(this.itemOf(node));
    }
  }

  /** Visits each pair of an item of this tree and one of the other whose boxes overlap; with no other, of two of its own. */
  *forEachPair(other: BoxTree | undefined, visit: (a: number, b: number) => void, options: PairOptions = {}): Steps {
    const pending = this.nodeCount && other?.nodeCount !== 0 ? [0, 0] : [];
    while (this.descend(other, pending, visit, options)) yield;
  }

  /** Returns whether there is more to do. */
  private descend(
    other: BoxTree | undefined,
    pending: number[],
    visit: (a: number, b: number) => void,
    { transform, areApart }: PairOptions,
  ): boolean {
    const { boxes, links } = this;
    const { boxes: otherBoxes, links: otherLinks } = other ?? this;
    const scale = transform ? Math.hypot(transform[0], transform[1], transform[2]) : 1;
    for (let left = PAIRS_PER_STEP; left > 0 && pending.length; left--) {
      const b = pending.pop() as number;
      const a = pending.pop() as number;
      const i = a * NODE_SIZE;
      const j = b * NODE_SIZE;
      const childOfA = links[i + NODE_CHILD];
      const childOfB = otherLinks[j + NODE_CHILD];
      if (!other && a === b) {
        if (childOfA) pending.push(childOfA, childOfA, childOfA + 1, childOfA + 1, childOfA, childOfA + 1);
      } else if (!(transform ? overlapMoved(boxes, i, otherBoxes, j, transform) : overlap(boxes, i, otherBoxes, j))) {
        continue;
      } else if (childOfA && childOfB) {
        if (areApart?.(a, b)) continue;
        // Boxes of slivers hardly shrink, so both nodes are opened unless one is much the larger.
        const ratio = girth(boxes, i) / (girth(otherBoxes, j) * scale);
        if (ratio > 2) pending.push(childOfA, b, childOfA + 1, b);
        else if (ratio < 0.5) pending.push(a, childOfB, a, childOfB + 1);
        else
          pending.push(childOfA, childOfB, childOfA + 1, childOfB, childOfA, childOfB + 1, childOfA + 1, childOfB + 1);
      } else if (childOfA) {
        pending.push(childOfA, b, childOfA + 1, b);
      } else if (childOfB) {
        pending.push(a, childOfB, a, childOfB + 1);
      } else {
        visit(links[i + NODE_ITEM], otherLinks[j + NODE_ITEM]);
      }
    }
    return pending.length > 0;
  }
}

/** The sum of a box's three sides. */
export function girth(boxes: Float32Array, at: number): number {
  return boxes[at + 3] - boxes[at] + (boxes[at + 4] - boxes[at + 1]) + (boxes[at + 5] - boxes[at + 2]);
}

function overlap(a: Float32Array, i: number, b: Float32Array, j: number): boolean {
  return (
    a[i] <= b[j + 3] &&
    b[j] <= a[i + 3] &&
    a[i + 1] <= b[j + 4] &&
    b[j + 1] <= a[i + 4] &&
    a[i + 2] <= b[j + 5] &&
    b[j + 2] <= a[i + 5]
  );
}

/** Arvo, "Transforming axis-aligned bounding boxes", 1990. */
function overlapMoved(a: Float32Array, i: number, b: Float32Array, j: number, m: Mat4): boolean {
  const x = (b[j + 3] - b[j]) / 2;
  const y = (b[j + 4] - b[j + 1]) / 2;
  const z = (b[j + 5] - b[j + 2]) / 2;
  for (let row = 0; row < 3; row++) {
    const centre = m[row] * (b[j] + x) + m[row + 4] * (b[j + 1] + y) + m[row + 8] * (b[j + 2] + z) + m[row + 12];
    const reach = Math.abs(m[row]) * x + Math.abs(m[row + 4]) * y + Math.abs(m[row + 8]) * z;
    if (centre - reach > a[i + row + 3] || centre + reach < a[i + row]) return false;
  }
  return true;
}

/** Size comes first, so that no large box widens a group of small ones; then place, along a Z-order curve. */
function* mortonKeys(boxes: Float32Array): Steps<Uint32Array> {
  const keys = new Uint32Array(boxes.length / 6);
  const all = Float32Array.of(Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity);
  yield* inPieces(keys.length, (start, end) => {
    for (let at = start * 6; at < end * 6; at += 6) {
      for (let i = 0; i < 3; i++) {
        if (boxes[at + i] < all[i]) all[i] = boxes[at + i];
        if (boxes[at + i + 3] > all[i + 3]) all[i + 3] = boxes[at + i + 3];
      }
    }
  });
  const toCells = 1023 / Math.max(all[3] - all[0], all[4] - all[1], all[5] - all[2]);
  yield* inPieces(keys.length, (start, end) => {
    for (let item = start, at = start * 6; item < end; item++, at += 6) {
      let key = Math.min(3, (32 - Math.clz32(girth(boxes, at) * toCells * 0.25)) >> 2) << 30;
      for (let i = 0; i < 3; i++) key |= spreadBits(((boxes[at + i] + boxes[at + i + 3]) / 2 - all[i]) * toCells) << i;
      keys[item] = key;
    }
  });
  return keys;
}

/** Puts two zeros between each two of ten bits. */
function spreadBits(value: number): number {
  let bits = (value | (value << 16)) & 0x030000ff;
  bits = (bits | (bits << 8)) & 0x0300f00f;
  bits = (bits | (bits << 4)) & 0x030c30c3;
  return (bits | (bits << 2)) & 0x09249249;
}

/** The keys in order, and where each was. It overwrites those given. */
function* radixSort(keys: Uint32Array): Steps<[Uint32Array, Uint32Array]> {
  const count = keys.length;
  let from = [keys, new Uint32Array(count)];
  let to: Uint32Array[] = [new Uint32Array(count), new Uint32Array(count)];
  for (let shift = 0; shift < 32; shift += 8) {
    sortByDigit(from[0], from[1], to[0], to[1], shift);
    [from, to] = [to, from];
    if (count > 2 ** 16) yield;
  }
  return [from[0], from[1]];
}

function sortByDigit(
  keys: Uint32Array,
  items: Uint32Array,
  toKeys: Uint32Array,
  toItems: Uint32Array,
  shift: number,
): void {
  const starts = new Uint32Array(257);
  for (let i = 0; i < keys.length; i++) starts[((keys[i] >>> shift) & 255) + 1]++;
  for (let digit = 1; digit < 256; digit++) starts[digit] += starts[digit - 1];
  for (let i = 0; i < keys.length; i++) {
    const place = starts[(keys[i] >>> shift) & 255]++;
    toKeys[place] = keys[i];
    toItems[place] = shift ? items[i] : i;
  }
}

/** Where the highest bit that varies in a range of sorted keys turns to 1. */
function splitOf(keys: Uint32Array, start: number, end: number): number {
  if (keys[start] === keys[end - 1]) return (start + end) >>> 1;
  const bit = 1 << (31 - Math.clz32(keys[start] ^ keys[end - 1]));
  let low = start;
  let high = end - 1;
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (keys[middle] & bit) high = middle;
    else low = middle;
  }
  return high;
}
