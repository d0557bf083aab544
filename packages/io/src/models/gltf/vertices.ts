import { gatherGroups, sequence } from '../assemble';
import type { Topology } from './topology';

export interface Vertices {
  /** In float64 once skinned, because they are then in world space, which may be far from its origin. */
  readonly positions: Float32Array | Float64Array;
  readonly normals?: Float32Array;
  readonly tangents?: Float32Array;
  readonly colors?: Float32Array;
  readonly alphas?: Float32Array;
  readonly uvs?: readonly Float32Array[];
}

export type Geometry = Vertices & Topology;

/** Above this a facet is about a pixel or less, and is not worth three vertices of its own. */
const MAX_FLAT_TRIANGLES = 250_000;

/** Gives each triangle its own vertices, with its own normal. */
export function flatShaded(geometry: Geometry): Geometry {
  const { indices, colors, alphas, uvs } = geometry;
  if (indices.length === 0 || indices.length > 3 * MAX_FLAT_TRIANGLES) return geometry;
  const positions = gatherGroups(geometry.positions, indices, 3);
  return {
    positions,
    indices: sequence(indices.length),
    normals: faceNormals(positions),
    colors: colors && gatherGroups(colors, indices, 3),
    alphas: alphas && gatherGroups(alphas, indices, 1),
    uvs: uvs?.map((set) => gatherGroups(set, indices, 2)),
  };
}

function faceNormals(corners: Float32Array | Float64Array): Float32Array {
  const normals = new Float32Array(corners.length);
  for (let at = 0; at < corners.length; at += 9) {
    const ux = corners[at + 3] - corners[at];
    const uy = corners[at + 4] - corners[at + 1];
    const uz = corners[at + 5] - corners[at + 2];
    const vx = corners[at + 6] - corners[at];
    const vy = corners[at + 7] - corners[at + 1];
    const vz = corners[at + 8] - corners[at + 2];
    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    const length = Math.sqrt(x * x + y * y + z * z);
    for (let to = at; length > 0 && to < at + 9; to += 3) {
      normals[to] = x / length;
      normals[to + 1] = y / length;
      normals[to + 2] = z / length;
    }
  }
  return normals;
}
