import type { MeshArrays, Part } from '@zb/geometry';
import { copyInto, fillInSteps, findInPieces, inPieces, type Steps } from '@zb/geometry/internal';
import { quote } from '../quote';
import { isCoordinate } from './attributes';
import type { Source } from './source';

export function isFiniteVertex(positions: ArrayLike<number>, vertex: number): boolean {
  const at = 3 * vertex;
  return isCoordinate(positions[at]) && isCoordinate(positions[at + 1]) && isCoordinate(positions[at + 2]);
}

export function* allFinite(positions: ArrayLike<number>): Steps<boolean> {
  return (yield* findInPieces(positions.length, (start, end) => firstNonFinite(positions, start, end))) < 0;
}

function firstNonFinite(positions: ArrayLike<number>, start: number, end: number): number {
  for (let i = start; i < end; i++) if (!isCoordinate(positions[i])) return i;
  return -1;
}

/**
 * Leaves out the triangles, lines and points that use a vertex which is not finite in float32, with one warning.
 * Scanners mark their misses so, and one bad vertex should not cost a model. Parts that shared a mesh still do.
 */
export function* finiteParts(source: Source, parts: readonly Part[]): Steps<Part[]> {
  const mended = new Map<MeshArrays, MeshArrays>();
  let lost = 0;
  let first: Part | undefined;
  const result: Part[] = [];
  for (const part of parts) {
    let mesh = mended.get(part.mesh);
    if (!mesh) {
      mesh = (yield* allFinite(part.mesh.positions)) ? part.mesh : yield* withoutNonFinite(part.mesh);
      mended.set(part.mesh, mesh);
      lost += primitiveCount(part.mesh) - primitiveCount(mesh);
      if (lost > 0) first ??= part;
      yield;
    }
    if (result.push(mesh === part.mesh ? part : { ...part, mesh }) % 1024 === 0) yield;
  }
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
function* withoutNonFinite(mesh: MeshArrays): Steps<MeshArrays> {
  const { positions: given, lines, points } = mesh;
  const positions = yield* copyInto(
    new (given instanceof Float32Array ? Float32Array : Float64Array)(given.length),
    given,
  );
  const isBad = yield* fillInSteps(new Uint8Array(given.length / 3), (vertex) =>
    isFiniteVertex(given, vertex) ? 0 : 1,
  );
  const good = 3 * isBad.indexOf(0);
  const standIn = good < 0 ? [0, 0, 0] : positions.slice(good, good + 3);
  yield* inPieces(isBad.length, (start, end) => {
    for (let vertex = start; vertex < end; vertex++) if (isBad[vertex]) positions.set(standIn, 3 * vertex);
  });

  function* keep(indices: ArrayLike<number>, size: number): Steps<Uint32Array> {
    const kept = new Uint32Array(indices.length);
    let length = 0;
    yield* inPieces(indices.length / size, (start, end) => {
      for (let at = size * start; at < size * end; at += size) {
        let bad = 0;
        for (let i = 0; i < size; i++) bad |= isBad[(kept[length + i] = indices[at + i])];
        if (!bad) length += size;
      }
    });
    return yield* copyInto(new Uint32Array(length), kept.subarray(0, length));
  }
  const indices = mesh.indices ?? (yield* fillInSteps(new Uint32Array(lines || points ? 0 : isBad.length), (i) => i));
  // What was derived from a bad vertex is bad too.
  const mend = (values: ArrayLike<number>): Steps<Float32Array> =>
    fillInSteps(new Float32Array(values.length), (i) => (isCoordinate(values[i]) ? values[i] : 0));
  return {
    ...mesh,
    positions,
    normals: mesh.normals && (yield* mend(mesh.normals)),
    tangents: mesh.tangents && (yield* mend(mesh.tangents)),
    indices: yield* keep(indices, 3),
    lines: lines && (yield* keep(lines, 2)),
    points: points && (yield* keep(points, 1)),
  };
}
