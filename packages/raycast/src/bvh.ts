// A bounding volume hierarchy, split by the surface area heuristic over bins:
// Wald, "On fast construction of SAH-based bounding volume hierarchies", 2007.

import { copyInto, fillInSteps, inPieces, type Meter, type Steps } from '@zb/geometry/internal';

const BINS = 12;
const LEAF_SIZE = 4;
const TRIANGLES_IN_A_STEP = 2 ** 15;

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
  yield* inPieces(triangles, (start, end) => {
    for (let triangle = start; triangle < end; triangle++) {
      for (let axis = 0, at = triangle * 9; axis < 3; axis++, at++) {
        triangleBoxes[triangle * 6 + axis] = Math.min(corners[at], corners[at + 3], corners[at + 6]);
        triangleBoxes[triangle * 6 + axis + 3] = Math.max(corners[at], corners[at + 3], corners[at + 6]);
      }
    }
  });

  const capacity = Math.max(1, 2 * triangles - 1);
  const boxes = meter.allocate(Float64Array, capacity * 6);
  const first = meter.allocate(Uint32Array, capacity);
  const count = meter.allocate(Uint32Array, capacity);
  const order = yield* fillInSteps(meter.allocate(Uint32Array, triangles), (i) => i);
  const splitter = new Splitter(triangleBoxes, order);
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
    splitter.begin(start, end);
    while (depth < HEURISTIC_DEPTH && splitter.advance()) if (meter.shouldYield()) yield;
    const { middle } = splitter;
    const left = (first[node] = nodes);
    nodes += 2;
    yield* build(left, start, middle, depth + 1);
    yield* build(left + 1, middle, end, depth + 1);
    growBox(boxes, node * 6, boxes, left * 6);
    growBox(boxes, node * 6, boxes, left * 6 + 6);
  }
  yield* build(0, 0, triangles, 0);
  meter.release(triangleBoxes, boxes, first, count);
  const bvh = {
    boxes: yield* copyInto(new Float64Array(nodes * 6), boxes.subarray(0, nodes * 6)),
    first: first.slice(0, nodes),
    count: count.slice(0, nodes),
    order,
  };
  meter.hold(bvh.boxes.byteLength + bvh.first.byteLength + bvh.count.byteLength);
  return bvh;
}

/** Parts a range of `order` where rays will find it cheapest, or in half if its centres coincide. */
class Splitter {
  /** Where the second part starts. */
  middle = 0;
  private start = 0;
  private end = 0;
  /** It goes over the range three times. */
  private stage: 'measure' | 'bin' | 'part' = 'measure';
  private next = 0;
  private axis = 0;
  private low = 0;
  private width = 0;
  private cut = 0;
  private readonly centreBox = new Float64Array(6);
  private readonly binBoxes = new Float64Array(BINS * 6);
  private readonly binCounts = new Uint32Array(BINS);
  private readonly costs = new Float64Array(BINS);
  private readonly swept = new Float64Array(6);

  constructor(
    private readonly boxes: Float64Array,
    private readonly order: Uint32Array,
  ) {}

  begin(start: number, end: number): void {
    this.start = this.next = start;
    this.end = end;
    this.middle = (start + end) >>> 1;
    this.stage = 'measure';
    emptyBox(this.centreBox, 0);
  }

  /** Does a step's work, and returns whether there is more. */
  advance(): boolean {
    for (;;) {
      const { stage, next, end } = this;
      const stop = (this.next = Math.min(next + TRIANGLES_IN_A_STEP, end));
      if (stage === 'measure') this.measure(next, stop);
      else if (stage === 'bin') this.bin(next, stop);
      else this.part(next, stop);
      if (stop < end) return true;

      this.next = this.start;
      if (stage === 'part' || (stage === 'measure' && !this.chooseAxis())) return false;
      if (stage === 'bin') this.chooseCut();
      this.stage = stage === 'measure' ? 'bin' : 'part';
    }
  }

  private centre(triangle: number, axis: number): number {
    return this.boxes[triangle * 6 + axis] + this.boxes[triangle * 6 + axis + 3];
  }

  private binOf(triangle: number): number {
    return Math.min(BINS - 1, Math.floor(((this.centre(triangle, this.axis) - this.low) / this.width) * BINS));
  }

  private measure(start: number, end: number): void {
    const { centreBox, order } = this;
    for (let axis = 0; axis < 3; axis++) {
      let min = centreBox[axis];
      let max = centreBox[axis + 3];
      for (let i = start; i < end; i++) {
        const value = this.centre(order[i], axis);
        if (value < min) min = value;
        if (value > max) max = value;
      }
      centreBox[axis] = min;
      centreBox[axis + 3] = max;
    }
  }

  /** Returns false if the centres coincide. */
  private chooseAxis(): boolean {
    const { centreBox } = this;
    this.width = 0;
    for (let axis = 0; axis < 3; axis++) {
      if (!(centreBox[axis + 3] - centreBox[axis] > this.width)) continue;
      this.axis = axis;
      this.low = centreBox[axis];
      this.width = centreBox[axis + 3] - centreBox[axis];
    }
    this.binCounts.fill(0);
    for (let bin = 0; bin < BINS; bin++) emptyBox(this.binBoxes, bin * 6);
    return this.width > 0;
  }

  private bin(start: number, end: number): void {
    const { binBoxes, binCounts, boxes, order } = this;
    for (let i = start; i < end; i++) {
      const bin = this.binOf(order[i]);
      binCounts[bin]++;
      growBox(binBoxes, bin * 6, boxes, order[i] * 6);
    }
  }

  private chooseCut(): void {
    const { binBoxes, binCounts, costs, swept } = this;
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
    this.cut = cut;
    this.middle = this.start;
  }

  private part(start: number, end: number): void {
    const { order, cut } = this;
    for (let i = start; i < end; i++) {
      const triangle = order[i];
      if (this.binOf(triangle) >= cut) continue;
      order[i] = order[this.middle];
      order[this.middle++] = triangle;
    }
  }
}
