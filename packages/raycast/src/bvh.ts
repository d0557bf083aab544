// A bounding volume hierarchy, split by the surface area heuristic over bins:
// Wald, "On fast construction of SAH-based bounding volume hierarchies", 2007.

import type { Meter, Steps } from '@zb/geometry/internal';

const BINS = 12;
const LEAF_SIZE = 4;

/** Past this depth nodes are halved by count, so that no tree is deeper than `MAX_DEPTH`. */
const HEURISTIC_DEPTH = 64;
export const MAX_DEPTH = HEURISTIC_DEPTH + 32;

/** Node 0 is the root. */
export interface Bvh {
  /** For each node: the least x, y, z, then the greatest. */
  readonly boxes: Float64Array;
  /** For an inner node, the first of its two adjacent children. For a leaf, its first place in `order`. */
  readonly first: Uint32Array;
  /** The triangles of a leaf; 0 for an inner node. */
  readonly count: Uint32Array;
  readonly order: Uint32Array;
}

function emptyBox(boxes: Float64Array, at: number): void {
  boxes[at] = boxes[at + 1] = boxes[at + 2] = Infinity;
  boxes[at + 3] = boxes[at + 4] = boxes[at + 5] = -Infinity;
}

function growBox(boxes: Float64Array, at: number, others: Float64Array, from: number): void {
  for (let axis = 0; axis < 3; axis++) {
    if (others[from + axis] < boxes[at + axis]) boxes[at + axis] = others[from + axis];
    if (others[from + axis + 3] > boxes[at + axis + 3]) boxes[at + axis + 3] = others[from + axis + 3];
  }
}

function halfArea(box: Float64Array): number {
  const x = box[3] - box[0];
  const y = box[4] - box[1];
  const z = box[5] - box[2];
  return x * y + y * z + z * x;
}

/** `corners` holds nine coordinates for each triangle. */
export function* buildBvh(corners: Float64Array, meter: Meter): Steps<Bvh> {
  const triangles = corners.length / 9;
  const triangleBoxes = meter.allocate(Float64Array, triangles * 6);
  for (let triangle = 0; triangle < triangles; triangle++) {
    for (let axis = 0, at = triangle * 9; axis < 3; axis++, at++) {
      triangleBoxes[triangle * 6 + axis] = Math.min(corners[at], corners[at + 3], corners[at + 6]);
      triangleBoxes[triangle * 6 + axis + 3] = Math.max(corners[at], corners[at + 3], corners[at + 6]);
    }
  }

  const capacity = Math.max(1, 2 * triangles - 1);
  const boxes = meter.allocate(Float64Array, capacity * 6);
  const first = meter.allocate(Uint32Array, capacity);
  const count = meter.allocate(Uint32Array, capacity);
  const order = meter.allocate(Uint32Array, triangles).map((_, i) => i);
  const split = createSplitter(triangleBoxes, order);
  let nodes = 1;

  function* build(node: number, start: number, end: number, depth: number): Steps {
    emptyBox(boxes, node * 6);
    if (end - start <= LEAF_SIZE) {
      for (let i = start; i < end; i++) growBox(boxes, node * 6, triangleBoxes, order[i] * 6);
      first[node] = start;
      count[node] = end - start;
      return;
    }
    if (meter.shouldYield()) yield;
    const middle = (depth < HEURISTIC_DEPTH ? split(start, end) : undefined) ?? (start + end) >>> 1;
    const left = (first[node] = nodes);
    nodes += 2;
    yield* build(left, start, middle, depth + 1);
    yield* build(left + 1, middle, end, depth + 1);
    growBox(boxes, node * 6, boxes, left * 6);
    growBox(boxes, node * 6, boxes, left * 6 + 6);
  }
  yield* build(0, 0, triangles, 0);
  meter.release(triangleBoxes, boxes, first, count);
  const bvh = { boxes: boxes.slice(0, nodes * 6), first: first.slice(0, nodes), count: count.slice(0, nodes), order };
  meter.hold(bvh.boxes.byteLength + bvh.first.byteLength + bvh.count.byteLength);
  return bvh;
}

/** Returns a function that parts a range of `order` where rays will find it cheapest, unless its centres coincide. */
function createSplitter(boxes: Float64Array, order: Uint32Array): (start: number, end: number) => number | undefined {
  const binBoxes = new Float64Array(BINS * 6);
  const binCounts = new Uint32Array(BINS);
  const costs = new Float64Array(BINS);
  const swept = new Float64Array(6);
  const centre = (triangle: number, axis: number): number =>
    boxes[triangle * 6 + axis] + boxes[triangle * 6 + axis + 3];

  return (start, end) => {
    let axis = 0;
    let low = 0;
    let width = 0;
    for (let candidate = 0; candidate < 3; candidate++) {
      let min = Infinity;
      let max = -Infinity;
      for (let i = start; i < end; i++) {
        const value = centre(order[i], candidate);
        if (value < min) min = value;
        if (value > max) max = value;
      }
      if (max - min > width) [axis, low, width] = [candidate, min, max - min];
    }
    if (width === 0) return undefined;
    const binOf = (triangle: number): number =>
      Math.min(BINS - 1, Math.floor(((centre(triangle, axis) - low) / width) * BINS));

    binCounts.fill(0);
    for (let bin = 0; bin < BINS; bin++) emptyBox(binBoxes, bin * 6);
    for (let i = start; i < end; i++) {
      const bin = binOf(order[i]);
      binCounts[bin]++;
      growBox(binBoxes, bin * 6, boxes, order[i] * 6);
    }

    // costs[bin] is for a cut just before that bin. The first and last bins are never empty.
    emptyBox(swept, 0);
    for (let bin = BINS - 1, above = 0; bin > 0; bin--) {
      growBox(swept, 0, binBoxes, bin * 6);
      above += binCounts[bin];
      costs[bin] = above * halfArea(swept);
    }
    let cut = 1;
    emptyBox(swept, 0);
    for (let bin = 1, below = 0; bin < BINS; bin++) {
      growBox(swept, 0, binBoxes, (bin - 1) * 6);
      below += binCounts[bin - 1];
      costs[bin] += below * halfArea(swept);
      if (costs[bin] < costs[cut]) cut = bin;
    }

    let middle = start;
    for (let i = start; i < end; i++) {
      const triangle = order[i];
      if (binOf(triangle) >= cut) continue;
      order[i] = order[middle];
      order[middle++] = triangle;
    }
    return middle;
  };
}
