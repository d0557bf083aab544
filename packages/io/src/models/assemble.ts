import { triangulate, type MeshArrays } from '@zb/geometry';
import { inPieces, type Steps } from '@zb/geometry/internal';
import { allFinite, isFiniteVertex } from './finite';
import { triangulateRoundedConvex } from './rounded-convex';
import type { Source } from './source';

/** Splitting a polygon costs up to the square of its corners. This much of that makes a step. */
const STEP_COST = 2 ** 18;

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
  const lines = mesh.lines?.length ? mesh.lines.slice() : undefined;
  let points: Uint32Array | undefined = mesh.points?.length ? mesh.points.slice() : undefined;
  if (mesh.sizes.length === 0 && !lines) points ??= sequence(positions.length / 3);
  return { positions, normals, colors, uvs: uvs && [uvs], indices: yield* triangulateAll(source, mesh), lines, points };
}

/** Consecutive numbers. */
export function sequence(length: number, first = 0): Uint32Array {
  const numbers = new Uint32Array(length);
  for (let i = 0; i < length; i++) numbers[i] = first + i;
  return numbers;
}

/** Copies the triple that each index names into `out`. */
export function gather<T extends Float32Array | Float64Array>(triples: T, indices: Uint32Array, out: T): T {
  for (let i = 0; i < indices.length; i++) {
    const from = 3 * indices[i];
    out[3 * i] = triples[from];
    out[3 * i + 1] = triples[from + 1];
    out[3 * i + 2] = triples[from + 2];
  }
  return out;
}

export function* gatherInSteps<T extends Float32Array | Float64Array>(
  triples: T,
  indices: Uint32Array,
  out: T,
): Steps<T> {
  yield* inPieces(indices.length, (start, end) =>
    gather(triples, indices.subarray(start, end), out.subarray(3 * start) as T),
  );
  return out;
}

/** Like `gather`, for groups of any width. */
export function gatherGroups<T extends Float32Array | Float64Array>(values: T, indices: Uint32Array, width: number): T {
  const out = new (values.constructor as new (length: number) => T)(width * indices.length);
  for (let i = 0; i < indices.length; i++) {
    for (let k = 0; k < width; k++) out[width * i + k] = values[width * indices[i] + k];
  }
  return out;
}

function* triangulateAll(source: Source, { positions, corners, sizes }: PolygonMesh): Steps<Uint32Array> {
  if (corners.length === 3 * sizes.length) return corners.slice();
  const indices = new Uint32Array(3 * (corners.length - 2 * sizes.length));
  let [face, from, to] = [0, 0, 0];
  const checkCorners = (): void => source.limit('concaveCorners', sizes[face], `polygon ${face + 1}`);
  const isFinite = allFinite(positions);
  const step = (): void => {
    for (let cost = 0; face < sizes.length && cost < STEP_COST; from += sizes[face++]) {
      const size = sizes[face];
      cost += size * size;
      const bad = isFinite ? undefined : corners.subarray(from, from + size).find((v) => !isFiniteVertex(positions, v));
      if (bad === undefined && (size === 3 || (size === 4 && splitsAsFan(positions, corners, from)))) {
        for (let i = 2; i < size; i++) {
          indices[to++] = corners[from];
          indices[to++] = corners[from + i - 1];
          indices[to++] = corners[from + i];
        }
        continue;
      }
      const polygon = corners.subarray(from, from + size);
      const out = indices.subarray(to, (to += 3 * (size - 2)));
      // Each of its triangles then uses the bad vertex, and is left out with the others that do.
      if (bad !== undefined) out.fill(bad);
      else if (!(size > source.limits.concaveCorners && triangulateRoundedConvex(positions, polygon, out))) {
        out.set(triangulate(positions, polygon, checkCorners));
      }
    }
  };
  for (; face < sizes.length; yield) step();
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
  vertices.set(corners);
  vertices.set(lines, corners.length);
  vertices.set(points, corners.length + lines.length);

  const faceOfCorner = new Uint32Array(corners.length);
  let corner = 0;
  yield* inPieces(sizes.length, (start, end) => {
    for (let face = start; face < end; face++) for (let i = 0; i < sizes[face]; i++) faceOfCorner[corner++] = face;
  });
  const length = 3 * vertices.length;
  const uvs = cornerUvs ? new Float32Array(2 * vertices.length) : mesh.uvs && gatherGroups(mesh.uvs, vertices, 2);
  if (cornerUvs) uvs?.set(cornerUvs);
  return {
    positions: yield* gatherInSteps(mesh.positions, vertices, new Float64Array(length)),
    normals: mesh.normals && (yield* gatherInSteps(mesh.normals, vertices, new Float32Array(length))),
    colors: colors
      ? yield* gatherInSteps(colors, vertices, new Float32Array(length))
      : faceColors && (yield* gatherInSteps(faceColors, faceOfCorner, new Float32Array(length).fill(1))),
    uvs,
    corners: sequence(corners.length),
    sizes,
    lines: sequence(lines.length, corners.length),
    points: sequence(points.length, corners.length + lines.length),
  };
}
