import { inPieces, runStepsSync, type Steps } from '../steps';

/** Places are compared on a grid with about this many cells across the mesh, as exporters write 0 as 1e-17 at times. */
const CELLS = 2 ** 20;

/** For each vertex, the first vertex at the same place. Files often repeat them for every triangle. */
export function weld(positions: Float32Array | Float64Array): Uint32Array {
  return runStepsSync(weldInSteps(positions));
}

export function* weldInSteps(positions: Float32Array | Float64Array): Steps<Uint32Array> {
  const toCells = CELLS / ((yield* sizeOf(positions)) || 1);
  const cell = (vertex: number, axis: number): number => Math.floor(positions[vertex * 3 + axis] * toCells + 0.5);

  const welded = new Uint32Array(positions.length / 3);
  const mask = 2 ** Math.ceil(Math.log2(2 * welded.length + 1)) - 1;
  // An open-addressed table of vertex numbers plus one.
  const table = new Uint32Array(mask + 1);
  yield* inPieces(welded.length, (start, end) => {
    for (let vertex = start; vertex < end; vertex++) {
      const x = cell(vertex, 0);
      const y = cell(vertex, 1);
      const z = cell(vertex, 2);
      for (let slot = mix(mix(mix(0, x), y), z) & mask; ; slot = (slot + 1) & mask) {
        const other = (table[slot] ||= vertex + 1) - 1;
        if (cell(other, 0) !== x || cell(other, 1) !== y || cell(other, 2) !== z) continue;
        welded[vertex] = other;
        break;
      }
    }
  });
  return welded;
}

function* sizeOf(positions: Float32Array | Float64Array): Steps<number> {
  let size = 0;
  yield* inPieces(positions.length, (start, end) => {
    let most = size;
    for (let i = start; i < end; i++) most = Math.max(most, Math.abs(positions[i] - positions[i % 3]));
    size = most;
  });
  return size;
}

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}
