// FBX, COLLADA and USD index each attribute by itself, and give each face a material. A `Mesh` has one index for all
// attributes, and one material.

import type { MeshArrays } from '@zb/geometry';
import { fillInSteps, inPieces, type Steps } from '@zb/geometry/internal';
import { srgbToLinear } from '@zb/math';
import { assembleMesh, indexOutOfRange, SHORT_FACE_WARNING } from '../assemble';
import { clamp, zeroNonFinite } from '../attributes';
import { IndexList } from '../lists';
import type { Source } from '../source';
import { sortedInSteps } from './sort';

export interface Attribute {
  readonly values: ArrayLike<number>;
  /** How many values an element has, of which the first are used. */
  readonly stride: number;
  /** What has an element of its own. */
  readonly per: 'corner' | 'point' | 'face' | 'mesh';
  /** Which element each has. Default: the next. */
  readonly indices?: ArrayLike<number>;
}

export interface Polygons {
  /** x, y, z for each point. */
  readonly positions: ArrayLike<number>;
  /** The points of each face in turn. */
  readonly corners: ArrayLike<number>;
  /** How many corners each face has. */
  readonly sizes: ArrayLike<number>;
  /** Which material each face has. Where it ends early, its last holds; one that is negative leaves the face out. */
  readonly groups?: ArrayLike<number>;
  readonly normals?: Attribute;
  /** With v running up the image. */
  readonly uvs?: readonly Attribute[];
  readonly colors?: Attribute;
  readonly alphas?: Attribute;
  readonly srgb?: boolean;
  readonly clockwise?: boolean;
  /** The faces have two corners each, and are lines. */
  readonly lines?: boolean;
}

/** The faces of one group. */
export interface Piece {
  readonly group: number;
  readonly mesh: MeshArrays;
  /** The point that each vertex came from. */
  readonly points: Uint32Array;
}

/** An attribute, with the start of each corner's element, or −1 where it has none. */
interface Column {
  readonly values: ArrayLike<number>;
  readonly width: number;
  readonly starts: Int32Array;
}

/** A corner is compared with so many of its point's vertices. Only the tip of a cone has more. */
const MAX_CANDIDATES = 16;

export function* splitPolygons(source: Source, polygons: Polygons, place: string): Steps<Piece[]> {
  const { faceStarts, groups } = yield* groupFaces(source, polygons, place);
  const columns = new Map<Attribute, Column>();
  const { normals, colors, alphas, uvs = [] } = polygons;
  for (const [attribute, width] of [
    [normals, 3],
    [colors, 3],
    [alphas, 1],
    ...uvs.map((set) => [set, 2] as const),
  ] as const) {
    if (attribute)
      columns.set(attribute, {
        ...attribute,
        width,
        starts: yield* startsOf(attribute, width, polygons.corners, faceStarts),
      });
  }
  const welder = new Welder(polygons, [...columns.values()]);
  const pieces: Piece[] = [];
  const linear = (value: number): number => (polygons.srgb ? srgbToLinear(clamp(value)) : clamp(value));
  for (const group of yield* sortedInSteps([...groups.keys()], (a, b) => a - b)) {
    const faces = (groups.get(group) as IndexList).view();
    const { corners, sizes, firstCorners } = yield* welder.weld(faces, faceStarts);
    const { points, positions } = yield* pointsAt(polygons, firstCorners);
    const gathered = (attribute: Attribute, missing: number): Steps<Float32Array> =>
      gatherColumn(columns.get(attribute) as Column, firstCorners, missing);
    const shape = polygons.lines
      ? { positions, indices: new Uint32Array(), lines: corners }
      : yield* assembleMesh(source, { positions, corners, sizes });
    const sets = [];
    for (const set of uvs) sets.push(yield* flipV(yield* gathered(set, 0)));
    const mesh = {
      ...shape,
      normals: normals && (yield* gathered(normals, 0)),
      colors: colors && (yield* converted(yield* gathered(colors, 1), linear)),
      alphas: alphas && (yield* converted(yield* gathered(alphas, 1), clamp)),
      uvs: sets.length > 0 ? sets : undefined,
    };
    pieces.push({ group, mesh, points });
    yield;
  }
  return pieces;
}

function* groupFaces(
  source: Source,
  polygons: Polygons,
  place: string,
): Steps<{ faceStarts: Uint32Array; groups: Map<number, IndexList> }> {
  const { positions, corners, sizes, groups: given = [], lines } = polygons;
  const pointCount = Math.floor(positions.length / 3);
  const faceStarts = new Uint32Array(sizes.length + 1);
  const groups = new Map<number, IndexList>();
  let triangles = 0;
  yield* inPieces(sizes.length, (start, end) => {
    for (let face = start; face < end; face++) {
      const [first, size] = [faceStarts[face], sizes[face]];
      if (!(Number.isInteger(size) && size >= 0 && first + size <= corners.length)) {
        source.fail('malformed-file', place, `face ${face + 1} counts ${size} corners, which the mesh does not have`);
      }
      faceStarts[face + 1] = first + size;
      for (let i = first; i < first + size; i++) {
        const point = corners[i];
        if (point >>> 0 !== point || point >= pointCount)
          source.fail('malformed-file', place, indexOutOfRange(point, pointCount));
      }
      const group = given.length > 0 ? given[Math.min(face, given.length - 1)] : 0;
      if (size < 3 && !lines) source.warn(() => place, SHORT_FACE_WARNING);
      else if (group >= 0) {
        if (!groups.has(group)) groups.set(group, new IndexList());
        groups.get(group)?.push(face);
        triangles += Math.max(size - 2, 1);
      }
    }
    source.limit('triangles', triangles, place);
    source.limit('instances', groups.size, place);
  });
  return { faceStarts, groups };
}

function* startsOf(
  { values, stride, per, indices }: Attribute,
  width: number,
  corners: ArrayLike<number>,
  faceStarts: Uint32Array,
): Steps<Int32Array> {
  const starts = new Int32Array(corners.length);
  let reached = 0;
  yield* inPieces(faceStarts[faceStarts.length - 1], (start, end) => {
    let face = reached;
    for (let corner = start; corner < end; corner++) {
      if (per === 'face') while (corner >= faceStarts[face + 1]) face++;
      const own = per === 'corner' ? corner : per === 'point' ? corners[corner] : face;
      const at = stride * (indices ? indices[own] : own);
      starts[corner] = at >= 0 && at + width <= values.length ? at : -1;
    }
    reached = face;
  });
  return starts;
}

/** Gives the corners of a point one vertex where all their attributes agree. */
class Welder {
  /** For each point, its latest vertex; for each vertex, the one before it. Vertices count from 1, through all groups. */
  private readonly latest: Uint32Array;
  private readonly previous: Uint32Array;
  private readonly firstCorners: Uint32Array;
  private count = 0;

  constructor(
    private readonly polygons: Polygons,
    private readonly columns: readonly Column[],
  ) {
    this.latest = new Uint32Array(Math.floor(polygons.positions.length / 3));
    this.previous = new Uint32Array(polygons.corners.length + 1);
    this.firstCorners = new Uint32Array(polygons.corners.length + 1);
  }

  /** The vertex of each corner of the faces, from 0, and the corner that first had each vertex. */
  *weld(faces: Uint32Array, faceStarts: Uint32Array): Steps<Record<'corners' | 'sizes' | 'firstCorners', Uint32Array>> {
    const first = this.count + 1;
    const { clockwise } = this.polygons;
    const sizes = new Uint32Array(faces.length);
    let total = 0;
    yield* inPieces(faces.length, (start, end) => {
      for (let i = start; i < end; i++) total += sizes[i] = faceStarts[faces[i] + 1] - faceStarts[faces[i]];
    });
    const corners = new Uint32Array(total);
    // A step may end within a face.
    let reached = [0, 0];
    yield* inPieces(total, (start, end) => {
      let [face, k] = reached;
      for (let at = start; at < end; at++, k++) {
        for (; k === sizes[face]; k = 0) face++;
        corners[at] =
          this.vertexOf(faceStarts[faces[face]] + (clockwise && k > 0 ? sizes[face] - k : k), first) - first;
      }
      reached = [face, k];
    });
    return { corners, sizes, firstCorners: this.firstCorners.subarray(first, this.count + 1) };
  }

  private vertexOf(corner: number, first: number): number {
    const point = this.polygons.corners[corner];
    let vertex = this.latest[point];
    for (let tried = 0; vertex >= first && tried < MAX_CANDIDATES; vertex = this.previous[vertex], tried++) {
      if (this.agree(corner, this.firstCorners[vertex])) return vertex;
    }
    this.previous[++this.count] = this.latest[point];
    this.firstCorners[this.count] = corner;
    return (this.latest[point] = this.count);
  }

  private agree(a: number, b: number): boolean {
    for (const { values, width, starts } of this.columns) {
      if (starts[a] === starts[b]) continue;
      if (starts[a] < 0 || starts[b] < 0) return false;
      for (let k = 0; k < width; k++) if (values[starts[a] + k] !== values[starts[b] + k]) return false;
    }
    return true;
  }
}

function* pointsAt(polygons: Polygons, corners: Uint32Array): Steps<{ points: Uint32Array; positions: Float64Array }> {
  const [points, positions] = [new Uint32Array(corners.length), new Float64Array(3 * corners.length)];
  yield* inPieces(corners.length, (start, end) => {
    for (let vertex = start; vertex < end; vertex++) {
      const point = (points[vertex] = polygons.corners[corners[vertex]]);
      for (let k = 0; k < 3; k++) positions[3 * vertex + k] = polygons.positions[3 * point + k];
    }
  });
  return { points, positions };
}

function* gatherColumn({ values, width, starts }: Column, corners: Uint32Array, missing: number): Steps<Float32Array> {
  const out = new Float32Array(width * corners.length);
  yield* inPieces(corners.length, (start, end) => {
    for (let vertex = start; vertex < end; vertex++) {
      const from = starts[corners[vertex]];
      for (let k = 0; k < width; k++) out[width * vertex + k] = from < 0 ? missing : values[from + k];
    }
  });
  return yield* zeroNonFinite(out, width);
}

function converted(values: Float32Array, convert: (value: number) => number): Steps<Float32Array> {
  return fillInSteps(values, (i) => convert(values[i]));
}

function* flipV(uvs: Float32Array): Steps<Float32Array> {
  yield* inPieces(uvs.length / 2, (start, end) => {
    for (let i = 2 * start + 1; i < 2 * end; i += 2) uvs[i] = 1 - uvs[i];
  });
  return uvs;
}
