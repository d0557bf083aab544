// Counting the faces behind a point says whether it is inside an object only if the object's surface is closed.

import { mirrors, type Instance, type Mesh } from '@zb/geometry';
import { weld } from '@zb/geometry/internal';
import { cross, dot, identity, multiply, subtract, transformPoint, translation, type Mat4, type Vec3 } from '@zb/math';

/** An object as one watertight mesh. */
export interface Solid extends Pick<Mesh, 'positions' | 'indices'> {
  readonly transform: Mat4;
  /** Whether neighbouring triangles agree which side is the front. If not, only the parity of a count means anything. */
  readonly isOriented: boolean;
  /** False if it had holes to fill, or if it encloses nothing, as when every face is there again, turned over. */
  readonly isClosed: boolean;
}

type Edge = readonly [from: number, to: number];

export function solidOf(instances: readonly Instance[]): Solid {
  const { positions, indices, transform } = merge(instances);
  const welded = weld(positions);
  for (let i = 0; i < indices.length; i++) indices[i] = welded[indices[i]];
  const { open, isOriented } = surveyEdges(indices, welded.length);
  const isClosed = !open.length && (!isOriented || hasVolume(positions, indices));
  return { ...fillHoles(positions, indices, open), transform, isOriented, isClosed };
}

function hasVolume(positions: Float32Array, indices: Uint32Array): boolean {
  const at = (corner: number): Vec3 => [
    positions[3 * indices[corner]],
    positions[3 * indices[corner] + 1],
    positions[3 * indices[corner] + 2],
  ];
  let [signed, unsigned] = [0, 0];
  for (let i = 0, origin = at(0); i < indices.length; i += 3) {
    const volume = dot(subtract(at(i), origin), cross(subtract(at(i + 1), origin), subtract(at(i + 2), origin)));
    signed += volume;
    unsigned += Math.abs(volume);
  }
  return Math.abs(signed) > 1e-6 * unsigned;
}

/** If they have one transform, the positions stay as they are, and so reach the very pixels that the instances do. */
function merge(instances: readonly Instance[]): Pick<Solid, 'positions' | 'indices' | 'transform'> {
  const first = instances[0].transform;
  const areAlike = instances.every(({ transform }) => Array.from(first).every((value, i) => value === transform[i]));
  const positions = new Float32Array(instances.reduce((sum, { mesh }) => sum + mesh.positions.length, 0));
  const indices = new Uint32Array(instances.reduce((sum, { mesh }) => sum + mesh.indices.length, 0));
  let [vertices, corners] = [0, 0];
  for (const { mesh, transform } of instances) {
    const toSolid = areAlike ? identity() : multiply(translation([-first[12], -first[13], -first[14]]), transform);
    for (const index of mirrors(toSolid) ? mesh.indices.toReversed() : mesh.indices)
      indices[corners++] = vertices + index;
    for (let i = 0, from = mesh.positions; i < from.length; i += 3) {
      positions.set(transformPoint(toSolid, [from[i], from[i + 1], from[i + 2]]), 3 * vertices++);
    }
  }
  return { positions, indices, transform: areAlike ? first : translation([first[12], first[13], first[14]]) };
}

/** In a closed and oriented surface, each edge is walked as often one way as the other. */
function surveyEdges(indices: Uint32Array, vertices: number): { open: Edge[]; isOriented: boolean } {
  // Sorting brings the uses of one edge together. The lowest bit is the direction.
  const keys = Float64Array.from(indices, (from, corner) => {
    const to = indices[corner % 3 === 2 ? corner - 2 : corner + 1];
    return 2 * (Math.min(from, to) * vertices + Math.max(from, to)) + Number(from < to);
  }).sort();

  const open: Edge[] = [];
  let isOriented = true;
  for (let at = 0; at < keys.length;) {
    const edge = Math.floor(keys[at] / 2);
    const [low, high] = [Math.floor(edge / vertices), edge % vertices];
    let balance = 0;
    for (; keys[at] < 2 * edge + 2; at++) balance += keys[at] > 2 * edge ? 1 : -1;
    if (low === high) continue;
    if (balance % 2) open.push(balance > 0 ? [low, high] : [high, low]);
    if (Math.abs(balance) > 1) isOriented = false;
  }
  return { open, isOriented };
}

/** Fills each hole with a fan about its middle. The shape of a patch matters only if the cut passes through it. */
function fillHoles(
  positions: Float32Array,
  indices: Uint32Array,
  open: readonly Edge[],
): Pick<Mesh, 'positions' | 'indices'> {
  const parents = new Uint32Array(positions.length / 3).map((_, vertex) => vertex);
  const holeOf = (vertex: number): number => {
    while (parents[vertex] !== vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  for (const [from, to] of open) parents[holeOf(from)] = holeOf(to);
  const holes = new Map<number, Edge[]>();
  for (const edge of open) {
    const rim = holes.get(holeOf(edge[0])) ?? [];
    holes.set(holeOf(edge[0]), rim);
    rim.push(edge);
  }

  const filled = {
    positions: new Float32Array(positions.length + 3 * holes.size),
    indices: new Uint32Array(indices.length + 3 * open.length),
  };
  filled.positions.set(positions);
  filled.indices.set(indices);
  let [middle, corner] = [parents.length, indices.length];
  for (const rim of holes.values()) {
    for (let axis = 0; axis < 3; axis++) {
      const sum = rim.reduce((total, [from, to]) => total + positions[3 * from + axis] + positions[3 * to + axis], 0);
      filled.positions[3 * middle + axis] = sum / (2 * rim.length);
    }
    for (const [from, to] of rim) {
      filled.indices.set([to, from, middle], corner);
      corner += 3;
    }
    middle++;
  }
  return filled;
}
