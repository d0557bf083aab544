// Counting the faces behind a point says whether it is inside an object only if the object's surface is closed.

import { mirrors, type Instance, type Mesh } from '@zb/geometry';
import { inPieces, weldInSteps, type Steps } from '@zb/geometry/internal';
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

export function* solidOf(instances: readonly Instance[]): Steps<Solid> {
  const { positions, indices, transform } = yield* merge(instances);
  const welded = yield* weldInSteps(positions);
  for (let i = 0; i < indices.length; i++) indices[i] = welded[indices[i]];
  const { open, isOriented } = yield* surveyEdges(indices, welded.length);
  const isClosed = !open.length && (!isOriented || (yield* hasVolume(positions, indices)));
  return { ...fillHoles(positions, indices, open), transform, isOriented, isClosed };
}

function* hasVolume(positions: Float32Array, indices: Uint32Array): Steps<boolean> {
  const at = (corner: number): Vec3 => [
    positions[3 * indices[corner]],
    positions[3 * indices[corner] + 1],
    positions[3 * indices[corner] + 2],
  ];
  let [signed, unsigned] = [0, 0];
  const origin = at(0);
  yield* inPieces(indices.length / 3, (start, end) => {
    for (let i = 3 * start; i < 3 * end; i += 3) {
      const volume = dot(subtract(at(i), origin), cross(subtract(at(i + 1), origin), subtract(at(i + 2), origin)));
      signed += volume;
      unsigned += Math.abs(volume);
    }
  });
  return Math.abs(signed) > 1e-6 * unsigned;
}

/** If they have one transform, the positions stay as they are, and so reach the very pixels that the instances do. */
function* merge(instances: readonly Instance[]): Steps<Pick<Solid, 'positions' | 'indices' | 'transform'>> {
  const first = instances[0].transform;
  const areAlike = instances.every(({ transform }) => Array.from(first).every((value, i) => value === transform[i]));
  const positions = new Float32Array(instances.reduce((sum, { mesh }) => sum + mesh.positions.length, 0));
  const indices = new Uint32Array(instances.reduce((sum, { mesh }) => sum + mesh.indices.length, 0));
  let [vertices, corners] = [0, 0];
  for (const { mesh, transform } of instances) {
    const toSolid = areAlike ? identity() : multiply(translation([-first[12], -first[13], -first[14]]), transform);
    const own = mirrors(toSolid) ? mesh.indices.toReversed() : mesh.indices;
    for (let i = 0; i < own.length; i++) indices[corners++] = vertices + own[i];
    yield* inPieces(mesh.positions.length / 3, (start, end) => {
      for (let i = 3 * start, from = mesh.positions; i < 3 * end; i += 3) {
        positions.set(transformPoint(toSolid, [from[i], from[i + 1], from[i + 2]]), 3 * vertices++);
      }
    });
    yield;
  }
  return { positions, indices, transform: areAlike ? first : translation([first[12], first[13], first[14]]) };
}

/** In a closed and oriented surface, each edge is walked as often one way as the other. */
function* surveyEdges(indices: Uint32Array, vertices: number): Steps<{ open: Edge[]; isOriented: boolean }> {
  // The uses of edges, in a linked list for each lower vertex. They count from 1.
  const [firsts, nexts] = [new Uint32Array(vertices), new Uint32Array(indices.length)];
  const endOf = (corner: number): number => indices[corner % 3 === 2 ? corner - 2 : corner + 1];
  yield* inPieces(indices.length, (start, end) => {
    for (let corner = start; corner < end; corner++) {
      const low = Math.min(indices[corner], endOf(corner));
      nexts[corner] = firsts[low];
      firsts[low] = corner + 1;
    }
  });

  const open: Edge[] = [];
  let isOriented = true;
  /** For the edge from the vertex in hand to each other: its uses that way, less those the other way. */
  const balances = new Int32Array(vertices);
  yield* inPieces(vertices, (start, end) => {
    for (let low = start; low < end; low++) {
      for (let use = firsts[low]; use; use = nexts[use - 1]) {
        balances[endOf(use - 1)]++;
        balances[indices[use - 1]]--;
      }
      balances[low] = 0;
      for (let use = firsts[low]; use; use = nexts[use - 1]) {
        const high = Math.max(indices[use - 1], endOf(use - 1));
        if (balances[high] % 2) open.push(balances[high] > 0 ? [low, high] : [high, low]);
        if (Math.abs(balances[high]) > 1) isOriented = false;
        balances[high] = 0;
      }
    }
  });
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
