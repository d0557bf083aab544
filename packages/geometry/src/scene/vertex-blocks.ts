import { inPieces, type Steps } from '../steps';
import type { Mesh } from './scene';

export interface Interval {
  min: number;
  max: number;
}

/** In coordinates. Vertices that are near in a file are mostly near in space. */
const BLOCK = 3 * 64;

/** The vertices of a mesh that are drawn, with a box around each run of them, so that finding an extreme looks at few. */
export class VertexBlocks {
  private constructor(
    readonly positions: Float32Array,
    /** Least x, y and z, then greatest. */
    private readonly boxes: Float32Array,
  ) {}

  static *of(mesh: Mesh, trianglesOnly: boolean): Steps<VertexBlocks> {
    const positions = yield* usedPositions(mesh, trianglesOnly);
    const boxes = new Float32Array(6 * Math.ceil(positions.length / BLOCK));
    yield* inPieces(boxes.length / 6, (first, end) => setBoxes(boxes, positions, first, end));
    return new VertexBlocks(positions, boxes);
  }

  get count(): number {
    return this.boxes.length / 6;
  }

  /** Makes an interval hold ax + by + cz + d of every vertex in a range of blocks. */
  widen(extent: Interval, first: number, end: number, a: number, b: number, c: number, d: number): void {
    const { boxes, positions } = this;
    // The side of a box at which each term is least. Rounding is monotonic, so no vertex gets past the box's corner.
    const x = a < 0 ? 3 : 0;
    const y = b < 0 ? 4 : 1;
    const z = c < 0 ? 5 : 2;
    // A sample of the vertices comes close to the answer, so that few blocks can better it.
    if (end - first > 1) widenBy(extent, positions, first * BLOCK, end * BLOCK, BLOCK, a, b, c, d);
    for (let box = 6 * first, start = first * BLOCK; box < 6 * end; box += 6, start += BLOCK) {
      const least = a * boxes[box + x] + b * boxes[box + y] + c * boxes[box + z] + d;
      const greatest = a * boxes[box + 3 - x] + b * boxes[box + 5 - y] + c * boxes[box + 7 - z] + d;
      if (least >= extent.min && greatest <= extent.max) continue;
      widenBy(extent, positions, start, Math.min(start + BLOCK, positions.length), 3, a, b, c, d);
    }
  }
}

function widenBy(
  extent: Interval,
  positions: Float32Array,
  start: number,
  end: number,
  step: number,
  a: number,
  b: number,
  c: number,
  d: number,
): void {
  let { min, max } = extent;
  for (let i = start; i < end; i += step) {
    const value = a * positions[i] + b * positions[i + 1] + c * positions[i + 2] + d;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  extent.min = min;
  extent.max = max;
}

function setBoxes(boxes: Float32Array, positions: Float32Array, first: number, end: number): void {
  for (let box = 6 * first, start = first * BLOCK; box < 6 * end; box += 6, start += BLOCK) {
    const stop = Math.min(start + BLOCK, positions.length);
    for (let axis = 0; axis < 3; axis++) setSides(boxes, box + axis, positions, start + axis, stop);
  }
}

function setSides(boxes: Float32Array, at: number, positions: Float32Array, start: number, end: number): void {
  let min = Infinity;
  let max = -Infinity;
  for (let i = start; i < end; i += 3) {
    const value = positions[i];
    if (value < min) min = value;
    if (value > max) max = value;
  }
  boxes[at] = min;
  boxes[at + 3] = max;
}

function* usedPositions({ positions, indices, lines, points }: Mesh, trianglesOnly: boolean): Steps<Float32Array> {
  const used = new Uint8Array(positions.length / 3);
  for (const list of trianglesOnly ? [indices] : [indices, lines, points]) {
    if (list) yield* inPieces(list.length, (start, end) => mark(used, list, start, end));
  }
  if (!used.includes(0)) return positions;
  const kept = new Float32Array(positions.length);
  let length = 0;
  yield* inPieces(used.length, (start, end) => {
    for (let vertex = start; vertex < end; vertex++) {
      for (let axis = 0; used[vertex] && axis < 3; axis++) kept[length++] = positions[3 * vertex + axis];
    }
  });
  return kept.subarray(0, length);
}

function mark(used: Uint8Array, list: Uint32Array, start: number, end: number): void {
  for (let i = start; i < end; i++) used[list[i]] = 1;
}
