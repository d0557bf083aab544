// Linear blend skinning.

import { multiply, scale, translation, type Mat4, type Vec3 } from '@zb/math';
import { copyInto, eachInSteps, inPieces, type Steps } from '../steps';
import type { Influences, Skin, Vertices } from './rig';

export interface SkinnedVertices {
  readonly vertices: Vertices;
  /** From them to the space of the joints' `worlds`. */
  readonly transform: Mat4;
}

/**
 * The vertices come out about the first joint, since the world's origin may be too far away for float32. Where the
 * joints mirror them, the transform takes that over, so that the triangles keep their winding.
 */
export function* skinVertices(
  bound: Vertices,
  sets: readonly Influences[],
  { joints, inverseBindMatrices }: Skin,
  worlds: readonly Mat4[],
): Steps<SkinnedVertices> {
  const first = worlds[joints[0]];
  const origin: Vec3 = [first[12], first[13], first[14]];
  const palette = new Float64Array(16 * joints.length);
  yield* eachInSteps(joints, (joint, i) => {
    palette.set(inverseBindMatrices ? multiply(worlds[joint], inverseBindMatrices[i]) : worlds[joint], 16 * i);
    for (let k = 0; k < 3; k++) palette[16 * i + 12 + k] -= origin[k];
  });

  const copy = (values: Float32Array): Steps<Float32Array> => copyInto(new Float32Array(values.length), values);
  const vertices = {
    ...bound,
    positions: yield* copy(bound.positions),
    normals: bound.normals && (yield* copy(bound.normals)),
    tangents: bound.tangents && (yield* copy(bound.tangents)),
  };
  const count = bound.positions.length / 3;
  let mirrored = 0;
  yield* inPieces(count, (start, end) => (mirrored += skinRange(vertices, sets, palette, start, end)));
  if (2 * mirrored <= count) return { vertices, transform: translation(origin) };
  yield* inPieces(count, (start, end) => mirrorInX(vertices, start, end));
  return { vertices, transform: scale(translation(origin), [-1, 1, 1]) };
}

/** In place. Gives the number of vertices that were mirrored. */
function skinRange(
  vertices: Vertices,
  sets: readonly Influences[],
  palette: Float64Array,
  start: number,
  end: number,
): number {
  const { positions, normals, tangents } = vertices;
  const [matrix, cofactors] = [new Float64Array(16), new Float64Array(16)];
  let mirrored = 0;
  for (let vertex = start; vertex < end; vertex++) {
    blend(matrix, vertex, sets, palette);
    const sign = cofactorsOf(matrix, cofactors) < 0 ? -1 : 1;
    if (sign < 0) mirrored++;
    apply(matrix, positions, 3 * vertex, 1);
    if (normals) {
      // The inverse transpose, up to its size; and it holds where a joint flattens the mesh.
      apply(cofactors, normals, 3 * vertex, 0);
      resize(normals, 3 * vertex, sign);
    }
    if (tangents) {
      apply(matrix, tangents, 4 * vertex, 0);
      resize(tangents, 4 * vertex, 1);
      tangents[4 * vertex + 3] *= sign;
    }
  }
  return mirrored;
}

/** Weights are normalised, since in real files they do not always sum to 1. With none, the first joint holds. */
function blend(out: Float64Array, vertex: number, sets: readonly Influences[], palette: Float64Array): void {
  out.fill(0);
  let total = 0;
  for (const { joints, weights } of sets) {
    for (let i = 4 * vertex; i < 4 * vertex + 4; i++) {
      const weight = weights[i];
      if (!(weight > 0)) continue;
      const from = 16 * joints[i];
      for (let k = 0; k < 15; k++) out[k] += weight * palette[from + k];
      total += weight;
    }
  }
  if (total > 0) {
    for (let k = 0; k < 15; k++) out[k] /= total;
    return;
  }
  const named = 16 * sets[0].joints[4 * vertex];
  const from = named < palette.length ? named : 0;
  out.set(palette.subarray(from, from + 16));
}

/** Of the upper 3×3. Gives its determinant. */
function cofactorsOf(m: Float64Array, out: Float64Array): number {
  for (let column = 0; column < 12; column += 4) {
    const a = (column + 4) % 12;
    const b = (column + 8) % 12;
    out[column] = m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1];
    out[column + 1] = m[a + 2] * m[b] - m[a] * m[b + 2];
    out[column + 2] = m[a] * m[b + 1] - m[a + 1] * m[b];
  }
  return m[0] * out[0] + m[1] * out[1] + m[2] * out[2];
}

function apply(m: Float64Array, values: Float32Array, at: number, w: number): void {
  const x = values[at];
  const y = values[at + 1];
  const z = values[at + 2];
  for (let row = 0; row < 3; row++) values[at + row] = m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row] * w;
}

/** A direction that has collapsed or overflowed becomes zero, which tells shading to derive it. */
function resize(values: Float32Array, at: number, length: number): void {
  const size = Math.sqrt(values[at] ** 2 + values[at + 1] ** 2 + values[at + 2] ** 2);
  for (let k = at; k < at + 3; k++) values[k] = size > 0 && size < Infinity ? (values[k] * length) / size : 0;
}

function mirrorInX({ positions, normals, tangents }: Vertices, start: number, end: number): void {
  for (let vertex = start; vertex < end; vertex++) {
    positions[3 * vertex] *= -1;
    if (normals) normals[3 * vertex] *= -1;
    if (!tangents) continue;
    tangents[4 * vertex] *= -1;
    tangents[4 * vertex + 3] *= -1;
  }
}
