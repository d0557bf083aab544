import type { Mesh } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import type { Arena } from '@zb/runtime';
import {
  CLUSTER_BYTES,
  CLUSTER_CORNERS,
  CLUSTER_MAX,
  CLUSTER_MIN,
  CLUSTER_NUMBERS,
  CLUSTER_POSITIONS,
  CLUSTER_TRIANGLE_COUNT,
  CLUSTER_VERTEX_COUNT,
  VERTEX_BYTES,
} from './layout';
import type { TriangleGroups } from './spatial-order';

/** The kernel sets up four triangles at a time, so it may follow the corners of three more than there are. */
const OVERREAD_CORNERS = 9;

const CLUSTERS_IN_A_STEP = 512;

/** Two vertices of a cluster seldom take the same slot, and then one is merely copied twice. */
const VERTEX_SLOTS = 1 << 16;

export interface Clusters {
  readonly address: number;
  readonly count: number;
}

/** Copies a mesh into the kernel's memory, in one block, as one cluster for each group of triangles. */
export function* storeClusters(
  arena: Arena,
  { positions, indices }: Pick<Mesh, 'positions' | 'indices'>,
  { order, ends }: TriangleGroups,
): Steps<Clusters> {
  const cornerBytes = Math.ceil((indices.length + OVERREAD_CORNERS) / 2) * 4;
  // Room for a vertex at every corner; what shared vertices leave over is given back below.
  const address = arena.reserve(ends.length * CLUSTER_BYTES + order.byteLength + cornerBytes + indices.length * 12);
  const numbers = address + ends.length * CLUSTER_BYTES;
  const corners = numbers + order.byteLength;
  const firstPosition = corners + cornerBytes;

  const { heap } = arena;
  new Uint32Array(heap.buffer, numbers, order.length).set(order);

  // The vertex in each slot, and one more than where it was copied to. A copy that an earlier cluster made does not count.
  const vertices = new Uint32Array(Math.min(positions.length / 3, VERTEX_SLOTS));
  const copies = new Uint32Array(vertices.length);
  let copied = 0;
  let cornersUsed = 0;
  // Clusters whose triangles share no vertex all count 0, 1, 2 and so on, so the longest list of corners serves for them.
  let loose = { first: 0, length: 0 };
  const store = (cluster: number): void => {
    const { buffer } = heap;
    const words = new Uint32Array(buffer, address, (ends.length * CLUSTER_BYTES) / 4);
    const floats = new Float32Array(buffer, address, words.length);
    const cornersOut = new Uint16Array(buffer, corners, indices.length + OVERREAD_CORNERS);
    const positionsOut = new Float32Array(buffer, firstPosition, indices.length * 3);
    const end = ends[cluster];
    const start = cluster === 0 ? 0 : ends[cluster - 1];
    const firstCopy = copied;
    for (let i = start; i < end; i++) {
      for (let corner = 0; corner < 3; corner++) {
        const vertex = indices[order[i] * 3 + corner];
        const slot = vertex & (VERTEX_SLOTS - 1);
        if (copies[slot] <= firstCopy || vertices[slot] !== vertex) {
          for (let axis = 0; axis < 3; axis++) positionsOut[copied * 3 + axis] = positions[vertex * 3 + axis];
          vertices[slot] = vertex;
          copies[slot] = ++copied;
        }
        cornersOut[cornersUsed + (i - start) * 3 + corner] = (copies[slot] - 1 - firstCopy) * VERTEX_BYTES;
      }
    }

    const length = 3 * (end - start);
    const isLoose = copied - firstCopy === length;
    if (isLoose && length > loose.length) loose = { first: cornersUsed, length };
    const firstCorner = isLoose ? loose.first : cornersUsed;
    if (firstCorner === cornersUsed) cornersUsed += length;

    const field = (offset: number): number => (cluster * CLUSTER_BYTES + offset) / 4;
    words[field(CLUSTER_POSITIONS)] = firstPosition + firstCopy * 12;
    words[field(CLUSTER_VERTEX_COUNT)] = copied - firstCopy;
    words[field(CLUSTER_CORNERS)] = corners + firstCorner * 2;
    words[field(CLUSTER_NUMBERS)] = numbers + start * 4;
    words[field(CLUSTER_TRIANGLE_COUNT)] = end - start;
    for (let axis = 0; axis < 3; axis++) {
      let min = Infinity;
      let max = -Infinity;
      for (let i = firstCopy * 3 + axis; i < copied * 3; i += 3) {
        if (positionsOut[i] < min) min = positionsOut[i];
        if (positionsOut[i] > max) max = positionsOut[i];
      }
      floats[field(CLUSTER_MIN) + axis] = min;
      floats[field(CLUSTER_MAX) + axis] = max;
    }
  };
  for (let cluster = 0; cluster < ends.length; cluster++) {
    store(cluster);
    if (cluster % CLUSTERS_IN_A_STEP === 0) yield;
  }

  new Uint16Array(heap.buffer, corners + cornersUsed * 2, OVERREAD_CORNERS).fill(0);
  heap.shrink(address, firstPosition + copied * 12 - address);
  return { address, count: ends.length };
}
