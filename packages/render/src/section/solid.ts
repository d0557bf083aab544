// Counting the faces behind a point says whether it is inside an object only if the object's surface is closed.

import { mirrors, type Instance, type Mesh } from '@zb/geometry';
import { copyInto, fillInSteps, inPieces, type Steps, weldInSteps } from '@zb/geometry/internal';
import { cross, dot, identity, multiply, subtract, transformPoint, translation, type Mat4, type Vec3 } from '@zb/math';

const TRIANGLES_IN_A_PIECE = 2 ** 12;

type Triangles = Pick<Mesh, 'positions' | 'indices'>;

/** An object as one watertight mesh. */
export interface Solid {
  /** Each is quick to draw. */
  readonly pieces: readonly Triangles[];
  readonly transform: Mat4;
  /** Whether neighbouring triangles agree which side is the front. If not, only the parity of a count means anything. */
  readonly isOriented: boolean;
  /** False if it had holes to fill, or if it encloses nothing, as when every face is there again, turned over. */
  readonly isClosed: boolean;
}

export function* solidOf(instances: readonly Instance[]): Steps<Solid> {
  const { positions, indices, transform } = yield* merge(instances);
  const welded = yield* weldInSteps(positions);
  yield* inPieces(indices.length, (start, end) => {
    for (let i = start; i < end; i++) indices[i] = welded[indices[i]];
  });
  const { open, isOriented } = yield* surveyEdges(indices, welded.length);
  const isClosed = !open.length && (!isOriented || (yield* hasVolume(positions, indices)));
  const filled = open.length ? yield* fillHoles(positions, indices, open) : { positions, indices };
  return { pieces: yield* piecesOf(filled), transform, isOriented, isClosed };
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
function* merge(instances: readonly Instance[]): Steps<Triangles & Pick<Solid, 'transform'>> {
  const first = instances[0].transform;
  const isInPlace = instances.every(({ transform }) => areAlike(transform, first));
  const positions = new Float32Array(instances.reduce((sum, { mesh }) => sum + mesh.positions.length, 0));
  const indices = new Uint32Array(instances.reduce((sum, { mesh }) => sum + mesh.indices.length, 0));
  let [vertices, corners] = [0, 0];
  for (const { mesh, transform } of instances) {
    const toSolid = isInPlace ? identity() : multiply(translation([-first[12], -first[13], -first[14]]), transform);
    const [own, isMirrored] = [mesh.indices, mirrors(toSolid)];
    yield* inPieces(own.length, (start, end) => {
      for (let i = start; i < end; i++) indices[corners++] = vertices + own[isMirrored ? own.length - 1 - i : i];
    });
    yield* inPieces(mesh.positions.length / 3, (start, end) => {
      for (let i = 3 * start, from = mesh.positions; i < 3 * end; i += 3) {
        positions.set(transformPoint(toSolid, [from[i], from[i + 1], from[i + 2]]), 3 * vertices++);
      }
    });
    yield;
  }
  return { positions, indices, transform: isInPlace ? first : translation([first[12], first[13], first[14]]) };
}

function areAlike(a: Mat4, b: Mat4): boolean {
  for (let i = 0; i < 16; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** In a closed and oriented surface, each edge is walked as often one way as the other. `open` has two vertices for each that is not. */
function* surveyEdges(indices: Uint32Array, vertices: number): Steps<{ open: Uint32Array; isOriented: boolean }> {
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

  // Only what is written takes memory.
  const open = new Uint32Array(2 * indices.length);
  let length = 0;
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
        if (balances[high] % 2) {
          open[length++] = balances[high] > 0 ? low : high;
          open[length++] = balances[high] > 0 ? high : low;
        }
        if (Math.abs(balances[high]) > 1) isOriented = false;
        balances[high] = 0;
      }
    }
  });
  return { open: open.subarray(0, length), isOriented };
}

/** Fills each hole with a fan about its middle. The shape of a patch matters only if the cut passes through it. */
function* fillHoles(positions: Float32Array, indices: Uint32Array, open: Uint32Array): Steps<Triangles> {
  const [vertices, edges] = [positions.length / 3, open.length / 2];
  const parents = yield* fillInSteps(new Uint32Array(vertices), (vertex) => vertex);
  const holeOf = (vertex: number): number => {
    while (parents[vertex] !== vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  yield* inPieces(edges, (start, end) => {
    for (let edge = start; edge < end; edge++) parents[holeOf(open[2 * edge])] = holeOf(open[2 * edge + 1]);
  });

  const patched = yield* copyInto(new Uint32Array(indices.length + 3 * edges), indices);
  const middles = new Uint32Array(vertices);
  let holes = 0;
  yield* inPieces(edges, (start, end) => {
    for (let edge = start, corner = indices.length + 3 * start; edge < end; edge++) {
      patched[corner++] = open[2 * edge + 1];
      patched[corner++] = open[2 * edge];
      patched[corner++] = middles[holeOf(open[2 * edge])] ||= vertices + holes++;
    }
  });

  // For each hole, the sums of x, y and z round its rim, and how many were added.
  const sums = new Float64Array(4 * holes);
  yield* inPieces(edges, (start, end) => {
    for (let edge = start; edge < end; edge++) {
      const at = 4 * (patched[indices.length + 3 * edge + 2] - vertices);
      for (let axis = 0; axis < 3; axis++) {
        sums[at + axis] =
          sums[at + axis] + positions[3 * open[2 * edge] + axis] + positions[3 * open[2 * edge + 1] + axis];
      }
      sums[at + 3] += 2;
    }
  });
  const places = yield* copyInto(new Float32Array(positions.length + 3 * holes), positions);
  yield* fillInSteps(places.subarray(positions.length), (i) => {
    const at = 4 * Math.floor(i / 3);
    return sums[at + (i % 3)] / sums[at + 3];
  });
  return { positions: places, indices: patched };
}

/** Each has only the vertices that it uses, since a draw transforms all that it is given. */
function* piecesOf(whole: Triangles): Steps<Triangles[]> {
  const corners = 3 * TRIANGLES_IN_A_PIECE;
  if (whole.indices.length <= corners) return [whole];
  const numbers = new Uint32Array(whole.positions.length / 3);
  const pieces: Triangles[] = [];
  for (let start = 0; start < whole.indices.length; start += corners) {
    pieces.push(compacted(whole.positions, whole.indices.subarray(start, start + corners), numbers));
    yield;
  }
  return pieces;
}

/** Renumbers `indices` in place. `numbers` has a 0 for each vertex, before and after. */
function compacted(all: Float32Array, indices: Uint32Array, numbers: Uint32Array): Triangles {
  const used: number[] = [];
  for (let i = 0; i < indices.length; i++) indices[i] = (numbers[indices[i]] ||= used.push(indices[i])) - 1;
  const positions = new Float32Array(3 * used.length);
  used.forEach((vertex, i) => {
    for (let axis = 0; axis < 3; axis++) positions[3 * i + axis] = all[3 * vertex + axis];
    numbers[vertex] = 0;
  });
  return { positions, indices };
}
