import type { GLTF } from '@gltf-transform/core';
import type { Deformer, Instance, Material, Mesh, Scene, SceneObject, Skin } from '@zb/geometry';
import { mapInSteps, MatrixPool, type Steps } from '@zb/geometry/internal';
import { multiply, type Mat4 } from '@zb/math';
import { quote } from '../../quote';
import { isCoordinate } from '../attributes';
import { sceneOfObjects } from '../objects';
import type { Accessors } from './accessors';
import type { GltfFile } from './file';
import { copiesOf } from './instancing';
import { objectName, type Meshes } from './meshes';
import { affine, type NodeTree } from './nodes';

/** A primitive, checked and with its material. */
interface Piece {
  readonly mesh: Mesh;
  readonly material: Material;
  readonly deformer: Deformer;
  readonly jointCount: number;
}

/** Turns each node that has a mesh into an object. Instances that deform are left in their bind pose. */
export class MeshPlacer {
  private readonly instances: Instance[] = [];
  private readonly pieces = new Map<number, Piece[]>();
  private readonly skins = new Map<number, Skin>();
  private readonly poses = new Set<string>();
  private readonly transforms = new MatrixPool();

  constructor(
    private readonly file: GltfFile,
    private readonly accessors: Accessors,
    private readonly tree: NodeTree,
    private readonly meshes: Meshes,
    private readonly materialOf: (primitive: GLTF.IMeshPrimitive, mesh: Mesh) => Material,
    /** The nodes that an animation moves or morphs. */
    private readonly animated: (node: number) => boolean,
  ) {}

  *place(): Steps<Pick<Scene, 'objects' | 'instances'>> {
    const { file, instances } = this;
    const nodes = file.list('nodes');
    const objects: SceneObject[] = [];
    for (const index of this.tree.shown) {
      const node = nodes[index];
      if (node.mesh === undefined) continue;
      const name = objectName(file, index);
      const before = instances.length;
      yield* this.placeNode(node, index, yield* this.piecesOf(node.mesh, name), name, objects.length + 1);
      if (instances.length > before) objects.push({ name });
      yield;
    }
    return { objects, instances };
  }

  private *placeNode(json: GLTF.INode, node: number, pieces: readonly Piece[], name: string, object: number): Steps {
    const place = `nodes[${node}]`;
    const isSkinned = json.skin !== undefined && pieces.some(({ deformer }) => deformer.influences?.length);
    const ownSkin = isSkinned ? yield* this.skin(json.skin as number, place) : undefined;
    const ties = pieces.map(({ deformer, jointCount }) => {
      const skin = deformer.influences?.length ? ownSkin : undefined;
      if (skin && jointCount > skin.joints.length) {
        this.file.fail(place, `joint ${jointCount - 1} is out of range: its skin has ${skin.joints.length}`);
      }
      return skin || deformer.targets?.length ? { deformer, skin } : undefined;
    });
    this.countPose(
      json,
      node,
      ties.flatMap((tie) => tie?.deformer ?? []),
    );

    const isAnimated = this.animated(node);
    const copies = yield* copiesOf(this.file, this.accessors, json, place);
    for (let copy = 0; pieces.length > 0 && copy < copies.count; copy++) {
      const offset = copies.transformOf(copy);
      const transform = this.transformOf(this.tree.worlds[node], offset, name);
      for (const [i, { mesh, material }] of pieces.entries()) {
        const instance = { mesh, transform, object, material };
        const binding = (ties[i] || isAnimated) && { node, offset, ...ties[i] };
        if (this.instances.push(binding ? { ...instance, binding } : instance) % 1024 === 0) yield;
      }
    }
  }

  private transformOf(world: Mat4, offset: Mat4 | undefined, name: string): Mat4 {
    const transform = offset ? multiply(world, offset, this.transforms.next()) : this.transforms.copy(world);
    if (!transform.every(isCoordinate))
      this.file.fail(`object ${quote(name)}`, 'its transform must be finite in float32');
    return transform;
  }

  private *piecesOf(index: number, name: string): Steps<Piece[]> {
    const known = this.pieces.get(index);
    if (known) return known;
    const { primitives } = this.file.item('meshes', index, 'nodes');
    const pieces = [];
    for (const [i, primitive] of this.meshes.get(index)?.entries() ?? []) {
      if (!primitive) continue;
      const { targets, influences, jointCount } = primitive;
      const material = this.materialOf(primitives[i], primitive.mesh);
      const parts = [{ mesh: primitive.mesh, material }];
      for (const { mesh } of (yield* sceneOfObjects(this.file.source, [{ name, parts }], {})).instances) {
        const { positions, normals, tangents, colors, alphas, uvs } = mesh;
        const deformer = { positions, normals, tangents, colors, alphas, uvs, targets, influences };
        pieces.push({ mesh, material, deformer, jointCount });
      }
      yield;
    }
    this.pieces.set(index, pieces);
    return pieces;
  }

  /** Each way of posing a mesh makes a copy of its vertices, which counts as unpacked data. */
  private countPose({ mesh, skin }: GLTF.INode, node: number, deformers: readonly Deformer[]): void {
    const key = [mesh, skin, this.animated(node) ? `node ${node}` : this.tree.rigNodes[node].weights].join(';');
    if (deformers.length === 0 || this.poses.has(key)) return;
    this.poses.add(key);
    for (const { positions, normals, tangents, colors, uvs = [] } of deformers) {
      const bytes = [positions, normals, tangents, colors, ...uvs].reduce(
        (sum, array) => sum + (array?.byteLength ?? 0),
        0,
      );
      this.accessors.count(bytes, `nodes[${node}]`);
    }
  }

  private *skin(index: number, from: string): Steps<Skin> {
    const known = this.skins.get(index);
    if (known) return known;
    const { file } = this;
    const { joints, inverseBindMatrices: accessor } = file.item('skins', index, from);
    const place = `skins[${index}]`;
    const inverses = accessor === undefined ? undefined : yield* this.accessors.floats(accessor, 16, undefined, place);
    if (!joints?.length) file.fail(place, 'it has no joints');
    if (inverses && inverses.length < 16 * joints.length) file.fail(place, 'it has fewer matrices than joints');
    for (const joint of joints) file.item('nodes', joint, place);
    const inverseBindMatrices =
      inverses && (yield* mapInSteps(joints, (_, i) => affine(inverses.subarray(16 * i, 16 * i + 16))));
    const skin = { joints, inverseBindMatrices };
    this.skins.set(index, skin);
    return skin;
  }
}
