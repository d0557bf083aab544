import { triangulate, type MeshArrays } from '@zb/geometry';
import { copyInto, inPieces, type Steps } from '@zb/geometry/internal';
import { triangulateLarge } from './ear-clipping';
import { allFinite, isFiniteVertex } from './finite';
import { triangulateRoundedConvex } from './rounded-convex';
import type { Source } from './source';

/** Splitting a polygon costs up to the square of its corners. This much of that makes a step. */
const STEP_COST = 2 ** 18;
/** A polygon with more corners may take longer than a step. */
const SMALL = 2 ** 12;

export const SHORT_FACE_WARNING = 'faces with fewer than three corners are left out';

export function indexOutOfRange(index: number, vertexCount: number): string {
  return `vertex index ${index} is out of range: the file has ${vertexCount} vertices, numbered from 0`;
}

/** A mesh as files hold it. Readers check the indices, because only they can name the place of a bad one. */
export interface PolygonMesh {
  /** In float64, so that `createScene` can recentre them before narrowing. */
  readonly positions: Float64Array;
  readonly normals?: Float32Array;
  readonly colors?: Float32Array;
  readonly uvs?: Float32Array;
  /** The vertices of each polygon in turn. */
  readonly corners: Uint32Array;
  /** How many corners each polygon has: three or more. */
  readonly sizes: Uint32Array;
  /** A colour for each polygon, used when the vertices have none. */
  readonly faceColors?: Float32Array;
  /** u and v for each corner, used in place of the vertices'. */
  readonly cornerUvs?: Float32Array;
  readonly lines?: Uint32Array;
  readonly points?: Uint32Array;
}

/** Triangulates in file order. Vertices with no polygon, line or point among them are a point cloud. */
export function* assembleMesh(source: Source, polygons: PolygonMesh): Steps<MeshArrays> {
  const mesh =
    polygons.cornerUvs || (polygons.faceColors && !polygons.colors) ? yield* splitByFace(polygons) : polygons;
  const { positions, normals, colors, uvs } = mesh;
  const lines = mesh.lines?.length ? yield* copyOfIndices(mesh.lines) : undefined;
  let points = mesh.points?.length ? yield* copyOfIndices(mesh.points) : undefined;
  if (mesh.sizes.length === 0 && !lines) points ??= yield* sequence(positions.length / 3);
  return { positions, normals, colors, uvs: uvs && [uvs], indices: yield* triangulateAll(source, mesh), lines, points };
}

export function copyOfIndices(indices: ArrayLike<number>): Steps<Uint32Array> {
  return copyInto(new Uint32Array(indices.length), indices);
}

/** Consecutive numbers. */
export function* sequence(length: number, first = 0): Steps<Uint32Array> {
  const numbers = new Uint32Array(length);
  yield* inPieces(length, (start, end) => {
    for (let i = start; i < end; i++) numbers[i] = first + i;
  });
  return numbers;
}

/** Copies the triple that each index names into `out`. */
export function* gather<T extends Float32Array | Float64Array>(triples: T, indices: Uint32Array, out: T): Steps<T> {
  yield* inPieces(indices.length, (start, end) => gatherRange(triples, indices, out, start, end));
  return out;
}

function gatherRange<T extends Float32Array | Float64Array>(
  triples: T,
  indices: Uint32Array,
  out: T,
  start: number,
  end: number,
): void {
  for (let i = start; i < end; i++) {
    const from = 3 * indices[i];
    out[3 * i] = triples[from];
    out[3 * i + 1] = triples[from + 1];
    out[3 * i + 2] = triples[from + 2];
  }
}

/** Like `gather`, for groups of any width. */
export function* gatherGroups<T extends Float32Array | Float64Array>(
  values: T,
  indices: Uint32Array,
  width: number,
): Steps<T> {
  const out = new (values.constructor as new (length: number) => T)(width * indices.length);
  yield* inPieces(indices.length, (start, end) => {
    for (let i = start; i < end; i++) {
      for (let k = 0; k < width; k++) out[width * i + k] = values[width * indices[i] + k];
    }
  });
  return out;
}

function* triangulateAll(source: Source, { positions, corners, sizes }: PolygonMesh): Steps<Uint32Array> {
  if (corners.length === 3 * sizes.length) return yield* copyOfIndices(corners);
  const indices = new Uint32Array(3 * (corners.length - 2 * sizes.length));
  let [face, from, to] = [0, 0, 0];
  const checkCorners = (): void => source.limit('concaveCorners', sizes[face], `polygon ${face + 1}`);
  const isFinite = yield* allFinite(positions);
  const small = Math.min(SMALL, Math.max(source.limits.concaveCorners, 4));
  const firstBad = (polygon: Uint32Array): number | undefined =>
    isFinite ? undefined : polygon.find((vertex) => !isFiniteVertex(positions, vertex));
  /** Stops before a polygon that takes steps of its own. */
  const splitSmall = (): void => {
    for (let cost = 0; face < sizes.length && cost < STEP_COST && sizes[face] <= small; from += sizes[face++]) {
      const size = sizes[face];
      cost += size * size;
      const bad = isFinite ? undefined : firstBad(corners.subarray(from, from + size));
      if (bad === undefined && (size === 3 || (size === 4 && splitsAsFan(positions, corners, from)))) {
        for (let i = 2; i < size; i++) {
          indices[to++] = corners[from];
          indices[to++] = corners[from + i - 1];
          indices[to++] = corners[from + i];
        }
        continue;
      }
      const out = indices.subarray(to, (to += 3 * (size - 2)));
      // Each of its triangles then uses the bad vertex, and is left out with the others that do.
      if (bad !== undefined) out.fill(bad);
      else out.set(triangulate(positions, corners.subarray(from, from + size), checkCorners));
    }
  };
  for (; face < sizes.length; yield) {
    const size = sizes[face];
    if (size <= small) {
      splitSmall();
      continue;
    }
    const [polygon, out] = [corners.subarray(from, (from += size)), indices.subarray(to, (to += 3 * (size - 2)))];
    const bad = firstBad(polygon);
    if (bad !== undefined) out.fill(bad);
    else if (!(size > source.limits.concaveCorners && (yield* triangulateRoundedConvex(positions, polygon, out)))) {
      out.set(yield* triangulateLarge(source, positions, polygon, checkCorners));
    }
    face++;
  }
  return indices;
}

/** Whether the diagonal from a quad's first corner lies inside it, which it does when both halves face one way. */
function splitsAsFan(positions: Float64Array, corners: Uint32Array, first: number): boolean {
  let sideSide = 0;
  let sideDiagonal = 0;
  let diagonalSide = 0;
  let diagonalDiagonal = 0;
  for (let axis = 0; axis < 3; axis++) {
    const origin = positions[3 * corners[first] + axis];
    const before = positions[3 * corners[first + 1] + axis] - origin;
    const diagonal = positions[3 * corners[first + 2] + axis] - origin;
    const after = positions[3 * corners[first + 3] + axis] - origin;
    sideSide += before * after;
    sideDiagonal += before * diagonal;
    diagonalSide += diagonal * after;
    diagonalDiagonal += diagonal * diagonal;
  }
  // (before × diagonal) · (diagonal × after), by Lagrange's identity.
  return sideDiagonal * diagonalSide > sideSide * diagonalDiagonal;
}

/** Gives each corner a vertex of its own, which can take its polygon's colour. Those of lines and points are then white. */
function* splitByFace(mesh: PolygonMesh): Steps<PolygonMesh> {
  const { corners, sizes, colors, faceColors, cornerUvs, lines = new Uint32Array(), points = new Uint32Array() } = mesh;
  const vertices = new Uint32Array(corners.length + lines.length + points.length);
  yield* copyInto(vertices, corners);
  yield* copyInto(vertices.subarray(corners.length), lines);
  yield* copyInto(vertices.subarray(corners.length + lines.length), points);

  const faceOfCorner = new Uint32Array(corners.length);
  let corner = 0;
  yield* inPieces(sizes.length, (start, end) => {
    for (let face = start; face < end; face++) for (let i = 0; i < sizes[face]; i++) faceOfCorner[corner++] = face;
  });
  const length = 3 * vertices.length;
  const uvs = cornerUvs
    ? yield* copyInto(new Float32Array(2 * vertices.length), cornerUvs)
    : mesh.uvs && (yield* gatherGroups(mesh.uvs, vertices, 2));
  return {
    positions: yield* gather(mesh.positions, vertices, new Float64Array(length)),
    normals: mesh.normals && (yield* gather(mesh.normals, vertices, new Float32Array(length))),
    colors: colors
      ? yield* gather(colors, vertices, new Float32Array(length))
      : faceColors && (yield* gather(faceColors, faceOfCorner, new Float32Array(length).fill(1, 3 * corners.length))),
    uvs,
    corners: yield* sequence(corners.length),
    sizes,
    lines: yield* sequence(lines.length, corners.length),
    points: yield* sequence(points.length, corners.length + lines.length),
  };
}
