import type { MeshArrays, Part } from '@zb/geometry';
import { quote } from '../quote';
import { isCoordinate } from './attributes';
import type { Source } from './source';

export function isFiniteVertex(positions: ArrayLike<number>, vertex: number): boolean {
  const at = 3 * vertex;
  return isCoordinate(positions[at]) && isCoordinate(positions[at + 1]) && isCoordinate(positions[at + 2]);
}

export function allFinite(positions: ArrayLike<number>): boolean {
  for (let i = 0; i < positions.length; i++) if (!isCoordinate(positions[i])) return false;
  return true;
}

/**
 * Leaves out the triangles, lines and points that use a vertex which is not finite in float32, with one warning.
 * Scanners mark their misses so, and one bad vertex should not cost a model. Parts that shared a mesh still do.
 */
export function finiteParts(source: Source, parts: readonly Part[]): Part[] {
  const mended = new Map<MeshArrays, MeshArrays>();
  let lost = 0;
  let first: Part | undefined;
  const result = parts.map((part) => {
    let mesh = mended.get(part.mesh);
    if (!mesh) {
      mesh = allFinite(part.mesh.positions) ? part.mesh : withoutNonFinite(part.mesh);
      mended.set(part.mesh, mesh);
      lost += primitiveCount(part.mesh) - primitiveCount(mesh);
      if (lost > 0) first ??= part;
    }
    return mesh === part.mesh ? part : { ...part, mesh };
  });
  if (first) {
    const place = `object ${quote(first.name ?? source.stem)}`;
    const subject = lost === 1 ? '1 face or point is' : `${lost} faces or points are`;
    source.warn(() => place, `${subject} left out, for coordinates that are not finite`, 'not finite');
  }
  return result;
}

function primitiveCount({ positions, indices, lines, points }: MeshArrays): number {
  if (!(indices || lines || points)) return Math.floor(positions.length / 9);
  return (indices?.length ?? 0) / 3 + (lines?.length ?? 0) / 2 + (points?.length ?? 0);
}

/** The bad vertices keep their numbers. They move onto a good one, where they widen no bounds. */
function withoutNonFinite(mesh: MeshArrays): MeshArrays {
  const { positions: given, lines, points } = mesh;
  const positions = given instanceof Float32Array ? given.slice() : new Float64Array(given);
  const isBad = new Uint8Array(Math.floor(given.length / 3));
  for (let vertex = 0; vertex < isBad.length; vertex++) isBad[vertex] = isFiniteVertex(given, vertex) ? 0 : 1;
  const good = 3 * isBad.indexOf(0);
  const standIn = good < 0 ? [0, 0, 0] : positions.slice(good, good + 3);
  for (let vertex = 0; vertex < isBad.length; vertex++) if (isBad[vertex]) positions.set(standIn, 3 * vertex);

  const keep = (indices: ArrayLike<number>, size: number): Uint32Array => {
    const kept = new Uint32Array(indices.length);
    let length = 0;
    for (let at = 0; at < indices.length; at += size) {
      let bad = 0;
      for (let i = 0; i < size; i++) bad |= isBad[(kept[length + i] = indices[at + i])];
      if (!bad) length += size;
    }
    return kept.slice(0, length);
  };
  const indices = mesh.indices ?? new Uint32Array(lines || points ? 0 : isBad.length).map((_, i) => i);
  // What was derived from a bad vertex is bad too.
  const mend = (values?: ArrayLike<number>): Float32Array | undefined =>
    values && new Float32Array(values).map((value) => (Number.isFinite(value) ? value : 0));
  return {
    ...mesh,
    positions,
    normals: mend(mesh.normals),
    tangents: mend(mesh.tangents),
    indices: keep(indices, 3),
    lines: lines && keep(lines, 2),
    points: points && keep(points, 1),
  };
}
