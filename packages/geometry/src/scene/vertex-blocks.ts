import type { Mesh } from './scene';

export interface Interval {
  min: number;
  max: number;
}

/** In coordinates. Vertices that are near in a file are mostly near in space. */
const BLOCK = 3 * 64;

/** The vertices of a mesh that are drawn, with a box around each run of them, so that finding an extreme looks at few. */
export class VertexBlocks {
  readonly positions: Float32Array;
  /** Least x, y and z, then greatest. */
  private readonly boxes: Float32Array;

  constructor(mesh: Mesh, trianglesOnly: boolean) {
    this.positions = usedPositions(mesh, trianglesOnly);
    this.boxes = boxesOf(this.positions);
  }

  /** Makes an interval hold ax + by + cz + d of every vertex. */
  widen(extent: Interval, a: number, b: number, c: number, d: number): void {
    const { boxes, positions } = this;
    // The side of a box at which each term is least. Rounding is monotonic, so no vertex gets past the box's corner.
    const x = a < 0 ? 3 : 0;
    const y = b < 0 ? 4 : 1;
    const z = c < 0 ? 5 : 2;
    // A sample of the vertices comes close to the answer, so that few blocks can better it.
    if (boxes.length > 6) widenBy(extent, positions, 0, positions.length, BLOCK, a, b, c, d);
    for (let box = 0, start = 0; box < boxes.length; box += 6, start += BLOCK) {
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

function boxesOf(positions: Float32Array): Float32Array {
  const boxes = new Float32Array(6 * Math.ceil(positions.length / BLOCK));
  for (let box = 0, start = 0; box < boxes.length; box += 6, start += BLOCK) {
    const end = Math.min(start + BLOCK, positions.length);
    for (let axis = 0; axis < 3; axis++) setSides(boxes, box + axis, positions, start + axis, end);
  }
  return boxes;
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

function usedPositions({ positions, indices, lines, points }: Mesh, trianglesOnly: boolean): Float32Array {
  const used = new Uint8Array(positions.length / 3);
  for (const list of trianglesOnly ? [indices] : [indices, lines, points]) if (list) mark(used, list);
  if (!used.includes(0)) return positions;
  const kept = new Float32Array(positions.length);
  let length = 0;
  for (let vertex = 0; vertex < used.length; vertex++) {
    for (let axis = 0; used[vertex] && axis < 3; axis++) kept[length++] = positions[3 * vertex + axis];
  }
  return kept.subarray(0, length);
}

function mark(used: Uint8Array, list: Uint32Array): void {
  for (let i = 0; i < list.length; i++) used[list[i]] = 1;
}
