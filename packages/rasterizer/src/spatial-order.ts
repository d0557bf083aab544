// Groups triangles by their place on a Morton curve: Lauterbach et al., "Fast BVH construction on GPUs", 2009.

import type { Mesh } from '@zb/geometry';
import { inPieces, type Steps } from '@zb/geometry/internal';
import { CLUSTER_TRIANGLES } from './layout';

const CELL_BITS = 10;
const CELLS = 1 << CELL_BITS;

/** A code is sorted in three digits of this many bits. */
const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;

export interface TriangleGroups {
  /** Triangle numbers, group after group. */
  readonly order: Uint32Array;
  /** Where each group ends in `order`. */
  readonly ends: readonly number[];
}

/** Triangle numbers, and the code of each. */
interface Coded {
  readonly order: Uint32Array;
  readonly codes: Uint32Array;
}

/** Groups of at most `CLUSTER_TRIANGLES` triangles that are close together, and of about one size. */
export function* groupTriangles(mesh: Mesh): Steps<TriangleGroups> {
  const count = mesh.indices.length / 3;
  const numbers = new Uint32Array(count);
  for (let i = 0; i < count; i++) numbers[i] = i;
  if (count <= CLUSTER_TRIANGLES) return { order: numbers, ends: count ? [count] : [] };

  const { order, codes } = yield* sortByCode({ order: numbers, codes: yield* codesOf(mesh) });
  const ends: number[] = [];
  const split = (start: number, end: number): void => {
    if (end - start <= CLUSTER_TRIANGLES) return void ends.push(end);
    const middle = widestGap(codes, start, end);
    split(start, middle);
    split(middle, end);
  };
  split(0, count);
  return { order, ends };
}

/** Where the highest bit in which a range's codes differ changes, or its middle if they are all the same. */
function widestGap(codes: Uint32Array, start: number, end: number): number {
  const difference = codes[start] ^ codes[end - 1];
  if (difference === 0) return (start + end) >>> 1;
  const bit = 1 << (31 - Math.clz32(difference));
  let [low, high] = [start, end - 1];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (codes[middle] & bit) high = middle;
    else low = middle;
  }
  return high;
}

/** A radix sort, lowest digit first, so that triangles of one code stay in order. It overwrites its input. */
function* sortByCode(triangles: Coded): Steps<Coded> {
  const { length } = triangles.codes;
  let spare: Coded = { codes: new Uint32Array(length), order: new Uint32Array(length) };
  for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
    sortByDigit(triangles, spare, shift);
    [triangles, spare] = [spare, triangles];
    yield;
  }
  return triangles;
}

function sortByDigit({ codes, order }: Coded, out: Coded, shift: number): void {
  const starts = new Uint32Array(DIGITS + 1);
  for (let i = 0; i < codes.length; i++) starts[((codes[i] >>> shift) & (DIGITS - 1)) + 1]++;
  for (let digit = 1; digit < DIGITS; digit++) starts[digit] += starts[digit - 1];
  for (let i = 0; i < codes.length; i++) {
    const to = starts[(codes[i] >>> shift) & (DIGITS - 1)]++;
    out.codes[to] = codes[i];
    out.order[to] = order[i];
  }
}

function gridAround(positions: Float32Array): { min: number[]; toCells: number } {
  const min = [Infinity, Infinity, Infinity];
  const max = [-Infinity, -Infinity, -Infinity];
  for (let axis = 0; axis < 3; axis++) {
    for (let i = axis; i < positions.length; i += 3) {
      if (positions[i] < min[axis]) min[axis] = positions[i];
      if (positions[i] > max[axis]) max[axis] = positions[i];
    }
  }
  return { min, toCells: (CELLS - 1) / Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]) };
}

function* codesOf({ positions, indices }: Mesh): Steps<Uint32Array> {
  const { min, toCells } = gridAround(positions);
  const codes = new Uint32Array(indices.length / 3);
  yield* inPieces(codes.length, (start, end) => {
    for (let triangle = start; triangle < end; triangle++) {
      const a = indices[triangle * 3] * 3;
      const b = indices[triangle * 3 + 1] * 3;
      const c = indices[triangle * 3 + 2] * 3;
      let code = 0;
      let size = 0;
      for (let axis = 0; axis < 3; axis++) {
        const low = Math.min(positions[a + axis], positions[b + axis], positions[c + axis]);
        const high = Math.max(positions[a + axis], positions[b + axis], positions[c + axis]);
        code |= spreadBits(((low + high) / 2 - min[axis]) * toCells) << axis;
        size = Math.max(size, (high - low) * toCells);
      }
      // One large triangle would stretch the box of a group of small ones, so size comes before place.
      const sizeClass = size < CELLS / 32 ? 0 : size < CELLS / 8 ? 1 : 2;
      codes[triangle] = code | (sizeClass << (3 * CELL_BITS));
    }
  });
  return codes;
}

/** Puts two zeros after each of ten bits. */
function spreadBits(cell: number): number {
  let bits = (cell | (cell << 16)) & 0x030000ff;
  bits = (bits | (bits << 8)) & 0x0300f00f;
  bits = (bits | (bits << 4)) & 0x030c30c3;
  return (bits | (bits << 2)) & 0x09249249;
}
