import { determinant, identity, multiply, quatFromMatrix, quatToMatrix, type Mat4 } from '@zb/math';
import { ZbError } from '../error';
import { MatrixPool } from '../scene/matrix-pool';
import { eachInSteps, type Steps } from '../steps';
import type { Rig, RigNode, Track } from './rig';
import { sampleTrack, unitQuat } from './track';

/** Scales, then rotates, then translates. */
export function composeTransform(
  translation: ArrayLike<number> = [0, 0, 0],
  rotation: ArrayLike<number> = [0, 0, 0, 1],
  scale: ArrayLike<number> = [1, 1, 1],
): Mat4 {
  const matrix = quatToMatrix([rotation[0], rotation[1], rotation[2], rotation[3]]);
  for (let i = 0; i < 12; i++) matrix[i] *= scale[i >> 2];
  matrix.set(translation, 12);
  return matrix;
}

/** The nodes, with the values that the tracks have at `time`. */
export function* animateNodes(rig: Rig, tracks: readonly Track[], time: number): Steps<RigNode[]> {
  const nodes = [...rig.nodes];
  yield* eachInSteps(tracks, (track) => {
    const { node, path } = track;
    const value = sampleTrack(track, time);
    const base = path === 'weights' ? nodes[node] : decomposed(nodes[node]);
    nodes[node] = { ...base, [path]: path === 'rotation' ? unitQuat(value) : value };
  });
  return nodes;
}

/** With a translation, a rotation and a scale in place of its matrix. */
export function decomposed(node: RigNode): RigNode {
  const { matrix: m, ...rest } = node;
  if (!m) return node;
  const [x, y, z] = [0, 4, 8].map((column) => Math.hypot(m[column], m[column + 1], m[column + 2]));
  const scale = [determinant(m) < 0 ? -x : x, y, z] as const;
  const axes = identity().map((standard, i) => (scale[i >> 2] ? m[i] / scale[i >> 2] : standard));
  return { ...rest, translation: [m[12], m[13], m[14]], rotation: quatFromMatrix(axes), scale };
}

/** Node to the space of the roots, for each node. */
export function worldMatrices(nodes: readonly RigNode[]): Steps<Mat4[]> {
  const pool = new MatrixPool();
  return foldDown<Mat4>(nodes, (index, parent) => {
    const { matrix, translation, rotation, scale } = nodes[index];
    const local = matrix ?? composeTransform(translation, rotation, scale);
    return parent ? multiply(parent, local, pool.next()) : (matrix ?? pool.copy(local));
  });
}

/** Whether the tracks move each node, or one above it. */
export function movedNodes({ nodes }: Rig, tracks: readonly Track[]): Steps<boolean[]> {
  const keyed = new Set(tracks.filter(({ path }) => path !== 'weights').map(({ node }) => node));
  return foldDown<boolean>(nodes, (index, parent) => parent || keyed.has(index));
}

/** Makes a value for each node from its parent's. It does not recurse, since a chain may be of any length. */
function* foldDown<Value>(nodes: readonly RigNode[], make: (index: number, parent?: Value) => Value): Steps<Value[]> {
  const values = new Array<Value>(nodes.length);
  for (let start = 0, made = 0; start < nodes.length; start++) {
    const chain = [];
    let above: number | undefined = start;
    for (; above !== undefined && values[above] === undefined; above = nodes[above].parent) {
      if (!nodes[above] || chain.push(above) > nodes.length) {
        throw new ZbError('invalid-scene', `The parents of the rig's node ${start} lead to no root.`);
      }
    }
    for (const index of chain.reverse()) {
      values[index] = make(index, above === undefined ? undefined : values[above]);
      above = index;
      if (++made % 2 ** 12 === 0) yield;
    }
  }
  return values;
}
