import type { GLTF } from '@gltf-transform/core';
import type { RigNode } from '@zb/geometry';
import { eachInSteps, mapInSteps, type Steps, worldMatrices } from '@zb/geometry/internal';
import { identity, type Mat4, type Quat, type Vec3 } from '@zb/math';
import { extensionOf, type GltfFile } from './file';

function isVisible(node: GLTF.INode): boolean {
  return extensionOf<{ visible?: unknown }>(node, 'KHR_node_visibility')?.visible !== false;
}

/** A file's nodes, checked to form trees. */
export interface NodeTree {
  /** Node to world, for every node. */
  readonly worlds: readonly Mat4[];
  readonly rigNodes: readonly RigNode[];
  /** The nodes of the default scene that are visible, depth first. */
  readonly shown: readonly number[];
}

const NO_PARENT = -1;

export class NodeReader {
  private readonly nodes: readonly GLTF.INode[];
  /** Any number of nodes may take the weights of one mesh. */
  private readonly weights = new Map<readonly number[], readonly number[]>();

  constructor(private readonly file: GltfFile) {
    this.nodes = file.list('nodes');
  }

  *read(): Steps<NodeTree> {
    const { file, nodes } = this;
    const parents = yield* this.findParents();
    const roots = [...nodes.keys()].filter((index) => parents[index] === NO_PARENT);
    const isReached = new Uint8Array(nodes.length);
    for (const index of yield* this.depthFirst(roots)) isReached[index] = 1;
    if (isReached.includes(0)) file.fail(`nodes[${isReached.indexOf(0)}]`, 'it is in or below a cycle of nodes');
    const rigNodes = yield* mapInSteps(parents, (parent, index) => ({
      parent: parent === NO_PARENT ? undefined : parent,
      ...this.pose(index),
    }));
    const worlds = yield* worldMatrices(rigNodes);

    const hasScenes = file.list('scenes').length > 0;
    const starts = hasScenes ? (file.item('scenes', file.json.scene ?? 0, 'scene').nodes ?? []) : roots;
    yield* eachInSteps(starts, (index) => file.item('nodes', index, 'scene'));
    return { worlds, rigNodes, shown: yield* this.depthFirst(starts, isVisible) };
  }

  private *findParents(): Steps<Int32Array> {
    const parents = new Int32Array(this.nodes.length).fill(NO_PARENT);
    yield* eachInSteps(this.nodes, ({ children = [] }, index) => {
      for (const child of children) {
        this.file.item('nodes', child, `nodes[${index}]`);
        if (parents[child] !== NO_PARENT && parents[child] !== index) {
          this.file.fail(`nodes[${child}]`, 'it has two parents or is in a cycle, but nodes must form trees');
        }
        parents[child] = index;
      }
    });
    return parents;
  }

  private *depthFirst(starts: readonly number[], enters?: (node: GLTF.INode) => boolean): Steps<number[]> {
    const visited: number[] = [];
    const isVisited = new Uint8Array(this.nodes.length);
    const stack = starts.toReversed();
    for (let index; (index = stack.pop()) !== undefined;) {
      if (isVisited[index] || enters?.(this.nodes[index]) === false) continue;
      isVisited[index] = 1;
      for (const child of this.nodes[index].children?.toReversed() ?? []) stack.push(child);
      if (visited.push(index) % 4096 === 0) yield;
    }
    return visited;
  }

  private pose(index: number): RigNode {
    const { file } = this;
    const { matrix, translation, rotation, scale, mesh, weights: own } = this.nodes[index];
    const place = `nodes[${index}]`;
    const stated = own ?? (mesh === undefined ? undefined : file.json.meshes?.[mesh]?.weights);
    const weights = stated && this.weightsOf(stated, place);
    if (matrix) return { matrix: affine(file.numbers(matrix, [...identity()], `${place}.matrix`)), weights };
    return {
      translation: file.numbers<Vec3>(translation, [0, 0, 0], `${place}.translation`),
      rotation: file.numbers<Quat>(rotation, [0, 0, 0, 1], `${place}.rotation`),
      scale: file.numbers<Vec3>(scale, [1, 1, 1], `${place}.scale`),
      weights,
    };
  }

  private weightsOf(stated: readonly number[], place: string): readonly number[] {
    const weights = this.weights.get(stated) ?? stated.map((weight) => this.file.number(weight, 0, `${place}.weights`));
    this.weights.set(stated, weights);
    return weights;
  }
}

/** Exporters leave rounding errors in the last row. */
export function affine(values: ArrayLike<number>): Mat4 {
  const matrix = Float64Array.from(values);
  matrix[3] = matrix[7] = matrix[11] = 0;
  matrix[15] = 1;
  return matrix;
}
