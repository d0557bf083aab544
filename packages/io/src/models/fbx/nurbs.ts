// A NURBS surface as a grid of triangles. Babylon finds its points; its own tessellation cannot be stopped.

import { inPieces, type Steps } from '@zb/geometry/internal';
import {
  evaluateNurbsSurface,
  extractNurbsSurface,
  resolveSpanSubdivision,
  type FBXNode,
  type FBXNurbsSurfaceData,
} from '@zb/vendor/fbx';
import type { SceneBuilder } from '../graph/builder';
import type { Polygons } from '../graph/polygons';
import { IndexList } from '../lists';
import { numbersIn } from './records';

/** No modeller goes past it, and each point of a surface costs its square. */
const MAX_ORDER = 16;
/** The square of the distance within which points on the border are one, as at a seam or a pole. */
const WELDED = 1e-7;

interface Grid {
  readonly columns: number;
  readonly positions: Float64Array;
  readonly uvs: Float64Array;
  /** For each point, the first that lies where it does. */
  readonly twins: Uint32Array;
}

/** Gives nothing for a surface whose knots do not fit its points. */
export function* nurbsOf(geometry: FBXNode, builder: SceneBuilder, place: string): Steps<Polygons | undefined> {
  const orders = numbersIn(geometry, 'NurbsSurfaceOrder') ?? [];
  const surface = orders[0] > MAX_ORDER || orders[1] > MAX_ORDER ? undefined : extractNurbsSurface(geometry);
  if (!surface) return undefined;
  const { basisU, basisV } = surface;
  const [across, along] = [surface.stepU, surface.stepV].map((step) => resolveSpanSubdivision(step, undefined));
  const quads = across * basisU.spans.length * along * basisV.spans.length;
  builder.source.limit('triangles', 2 * quads, place);
  builder.spend(200 * quads, place);
  if (quads === 0 || ![basisU, basisV].every(({ valid, spans }) => valid && spans.length > 1)) return undefined;
  const grid = yield* gridOf(surface, across, along);
  const corners = yield* trianglesOf(grid);
  const normals = yield* normalsOf(grid, corners, surface.flipNormals ? -1 : 1);
  return {
    positions: grid.positions,
    corners,
    sizes: new Uint8Array(corners.length / 3).fill(3),
    normals: { values: normals, stride: 3, per: 'point', indices: grid.twins },
    uvs: [{ values: grid.uvs, stride: 2, per: 'point' }],
  };
}

function* gridOf(surface: FBXNurbsSurfaceData, across: number, along: number): Steps<Grid> {
  const { basisU, basisV } = surface;
  const [columns, rows] = [(basisU.spans.length - 1) * across + 1, (basisV.spans.length - 1) * along + 1];
  const count = columns * rows;
  const [positions, uvs, twins] = [new Float64Array(3 * count), new Float64Array(2 * count), new Uint32Array(count)];
  const [found, wu, wv, du, dv] = Array.from({ length: 5 }, () => new Float64Array(MAX_ORDER + 1));
  const scratch = { wu, wv, du, dv };
  const isNear = (point: number): boolean =>
    [0, 1, 2].reduce((sum, k) => sum + (positions[3 * point + k] - found[k]) ** 2, 0) < WELDED;
  yield* inPieces(count, (start, end) => {
    for (let point = start; point < end; point++) {
      const [column, row] = [point % columns, Math.floor(point / columns)];
      const [endsRow, endsColumn] = [column === columns - 1, row === rows - 1];
      const u = (uvs[2 * point] = parameterAt(basisU.spans, column, across));
      const v = (uvs[2 * point + 1] = parameterAt(basisV.spans, row, along));
      // A closed surface ends where it began.
      const [s, t] = [
        endsRow && basisU.topology !== 'open' ? basisU.spans[0] : u,
        endsColumn && basisV.topology !== 'open' ? basisV.spans[0] : v,
      ];
      if (!evaluateNurbsSurface(surface, s, t, found, scratch)) found.fill(0);
      const candidates = [];
      if (row === 0 || column === 0) candidates.push(0);
      if (endsColumn) candidates.push(column, point - column);
      if (endsRow) candidates.push(point - column, column);
      const near = candidates.find((other) => other < point && isNear(other));
      twins[point] = near === undefined ? point : twins[near];
      for (let k = 0; k < 3; k++) positions[3 * point + k] = near === undefined ? found[k] : positions[3 * near + k];
    }
  });
  return { columns, positions, uvs, twins };
}

function parameterAt(spans: Float64Array, index: number, parts: number): number {
  const [span, t] = [Math.floor(index / parts), (index % parts) / parts];
  return t > 0 ? spans[span] * (1 - t) + t * spans[span + 1] : spans[span];
}

/** A quad that has two corners at one pole is a triangle. */
function* trianglesOf({ columns, twins }: Grid): Steps<Uint32Array> {
  const corners = new IndexList();
  yield* inPieces(twins.length - columns, (start, end) => {
    for (let first = start; first < end; first++) {
      if (first % columns === columns - 1) continue;
      const quad = [first, first + 1, first + columns + 1, first + columns];
      const side = quad.findIndex((corner, i) => twins[corner] === twins[quad[(i + 1) % 4]]);
      if (side >= 0) quad.splice((side + 1) % 4, 1);
      else quad.splice(3, 0, quad[0], quad[2]);
      for (const corner of quad) corners.push(corner);
    }
  });
  return corners.view();
}

/** For the first of each set of twins, from the triangles around it by their areas. */
function* normalsOf({ positions, twins }: Grid, corners: Uint32Array, sign: number): Steps<Float64Array> {
  const normals = new Float64Array(positions.length);
  const side = (from: number, to: number, axis: number): number =>
    positions[to + (axis % 3)] - positions[from + (axis % 3)];
  yield* inPieces(corners.length / 3, (start, end) => {
    for (let i = 3 * start; i < 3 * end; i += 3) {
      const [a, b, c] = [3 * twins[corners[i]], 3 * twins[corners[i + 1]], 3 * twins[corners[i + 2]]];
      for (let k = 0; k < 3; k++) {
        const area = side(a, b, k + 1) * side(a, c, k + 2) - side(a, b, k + 2) * side(a, c, k + 1);
        normals[a + k] += area;
        normals[b + k] += area;
        normals[c + k] += area;
      }
    }
  });
  yield* inPieces(twins.length, (start, end) => {
    for (let at = 3 * start; at < 3 * end; at += 3) {
      const size = Math.hypot(normals[at], normals[at + 1], normals[at + 2]);
      if (size > 0) for (let k = 0; k < 3; k++) normals[at + k] = (normals[at + k] / size) * sign;
    }
  });
  return normals;
}
