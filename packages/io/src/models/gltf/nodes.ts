import type { GLTF } from '@gltf-transform/core';
import type { RigNode } from '@zb/geometry';
import { runStepsSync, worldMatrices } from '@zb/geometry/internal';
import { identity, type Mat4, type Quat, type Vec3 } from '@zb/math';
import { extensionOf, type GltfFile } from './file';

function isVisible(node: GLTF.INode): boolean {
  return extensionOf<{ visible?: unknown }>(node, 'KHR_node_visibility')?.visible !== false;
}

/** A file's nodes, checked to form trees. */
export class NodeTree {
  /** Node to world, for every node. */
  readonly worlds: readonly Mat4[];
  readonly rigNodes: readonly RigNode[];
  /** The nodes of the default scene that are visible, depth first. */
  readonly shown: readonly number[];
  private readonly nodes: readonly GLTF.INode[];
  /** Any number of nodes may take the weights of one mesh. */
  private readonly weights = new Map<readonly number[], readonly number[]>();

  constructor(private readonly file: GltfFile) {
    const nodes = (this.nodes = file.list('nodes'));
    const parents = this.findParents();
    const roots = [...nodes.keys()].filter((index) => !parents.has(index));
    const reached = this.depthFirst(roots);
    const unreached = nodes.findIndex((_, index) => !reached.has(index));
    if (unreached >= 0) file.fail(`nodes[${unreached}]`, 'it is in or below a cycle of nodes');
    this.rigNodes = nodes.map((_, index) => ({ parent: parents.get(index), ...this.pose(index) }));
    this.worlds = runStepsSync(worldMatrices(this.rigNodes));

    const hasScenes = file.list('scenes').length > 0;
    const starts = hasScenes ? (file.item('scenes', file.json.scene ?? 0, 'scene').nodes ?? []) : roots;
    for (const index of starts) file.item('nodes', index, 'scene');
    this.shown = [...this.depthFirst(starts, isVisible)];
  }

  private findParents(): Map<number, number> {
    const parents = new Map<number, number>();
    this.nodes.forEach(({ children = [] }, index) => {
      for (const child of children) {
        this.file.item('nodes', child, `nodes[${index}]`);
        if ((parents.get(child) ?? index) !== index) {
          this.file.fail(`nodes[${child}]`, 'it has two parents or is in a cycle, but nodes must form trees');
        }
        parents.set(child, index);
      }
    });
    return parents;
  }

  private depthFirst(starts: readonly number[], enters?: (node: GLTF.INode) => boolean): Set<number> {
    const visited = new Set<number>();
    const stack = starts.toReversed();
    for (let index; (index = stack.pop()) !== undefined;) {
      if (visited.has(index) || enters?.(this.nodes[index]) === false) continue;
      visited.add(index);
      for (const child of this.nodes[index].children?.toReversed() ?? []) stack.push(child);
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
