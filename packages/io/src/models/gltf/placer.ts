import type { GLTF } from '@gltf-transform/core';
import type { Steps } from '@zb/geometry/internal';
import { identity, multiply, type Mat4 } from '@zb/math';
import type { Accessors } from './accessors';
import { nameOf, type GltfFile } from './file';
import { affine, compose, instancingOf, NO_ROTATION, NO_SCALE, NO_TRANSLATION, type NodeTree } from './nodes';
import { isSkinned, PrimitiveReader } from './primitive';
import type { Geometry } from './vertices';

export interface PlacedObject {
  readonly name: string;
  readonly parts: readonly { readonly mesh: Geometry; readonly transform?: Mat4; readonly material?: number }[];
}

/** Turns each node that has a mesh into an object. Nodes that pose a mesh alike share it. */
export class MeshPlacer {
  private readonly posed = new Map<string, (Geometry | undefined)[]>();
  private readonly buffersHeld = new Set<ArrayBufferLike>();
  private bytesHeld = 0;

  constructor(
    private readonly file: GltfFile,
    private readonly accessors: Accessors,
    private readonly tree: NodeTree,
    private readonly packedSize: number,
  ) {}

  *objects(): Steps<PlacedObject[]> {
    const nodes = this.file.list('nodes');
    const objects = [];
    for (const index of this.tree.shown) {
      if (nodes[index].mesh !== undefined) objects.push(yield* this.place(nodes[index], index));
    }
    return objects;
  }

  private *place(node: GLTF.INode, index: number): Steps<PlacedObject> {
    const place = `nodes[${index}]`;
    const mesh = this.file.item('meshes', node.mesh, place);
    const geometries = yield* this.geometriesOf(node, mesh, place);
    const world = this.tree.worlds[index];
    const parts = this.copiesOf(node, place).flatMap((copy) =>
      geometries.flatMap((geometry, i) => {
        const primitive = mesh.primitives[i];
        // A skin's joints place it in the world, and its own node does not.
        const inWorld = node.skin !== undefined && isSkinned(primitive);
        const transform = inWorld ? copy : copy ? multiply(world, copy) : world;
        return geometry ? [{ mesh: geometry, transform, material: primitive.material }] : [];
      }),
    );
    return { name: nameOf(node) ?? nameOf(mesh) ?? `node ${index}`, parts };
  }

  private *geometriesOf(node: GLTF.INode, mesh: GLTF.IMesh, place: string): Steps<(Geometry | undefined)[]> {
    const { file } = this;
    const morphWeights = (node.weights ?? mesh.weights ?? []).map((weight) =>
      file.number(weight, 0, `${place}.weights`),
    );
    const key = [node.mesh, node.skin, morphWeights].join(';');
    const known = this.posed.get(key);
    if (known) return known;

    const pose = { morphWeights, jointMatrices: node.skin === undefined ? undefined : this.joints(node.skin, place) };
    const geometries = [];
    for (const [i, primitive] of (mesh.primitives ?? []).entries()) {
      const where = `meshes[${node.mesh}].primitives[${i}]`;
      if (primitive.attributes.POSITION === undefined) {
        file.source.warn(() => where, 'primitives with no positions are left out');
        geometries.push(undefined);
        continue;
      }
      geometries.push(this.hold(new PrimitiveReader(file, this.accessors, primitive, pose, where).read(), where));
      yield;
    }
    this.posed.set(key, geometries);
    return geometries;
  }

  /** One accessor can be copied for any number of primitives and poses, so the copies count as unpacked data. */
  private hold(geometry: Geometry, place: string): Geometry {
    for (const array of Object.values(geometry).flat()) {
      if (!ArrayBuffer.isView(array) || this.buffersHeld.has(array.buffer)) continue;
      this.buffersHeld.add(array.buffer);
      this.bytesHeld += array.byteLength;
    }
    this.file.source.limitUnpacked(this.packedSize, this.bytesHeld, place);
    return geometry;
  }

  private joints(skin: number, from: string): Mat4[] {
    const { file } = this;
    const { joints, inverseBindMatrices } = file.item('skins', skin, from);
    const place = `skins[${skin}]`;
    const inverses =
      inverseBindMatrices === undefined ? undefined : this.accessors.floats(inverseBindMatrices, 16, undefined, place);
    if (!joints?.length) file.fail(place, 'it has no joints');
    if (inverses && inverses.length < 16 * joints.length) file.fail(place, 'it has fewer matrices than joints');
    return joints.map((joint, i) => {
      file.item('nodes', joint, place);
      return multiply(this.tree.worlds[joint], inverses ? affine(inverses.subarray(16 * i, 16 * i + 16)) : identity());
    });
  }

  /** The transform of each copy that GPU instancing makes; without it, there is one copy and no transform. */
  private copiesOf(node: GLTF.INode, place: string): (Mat4 | undefined)[] {
    const { accessors } = this;
    const attributes = instancingOf(node);
    const [first] = Object.values(attributes);
    if (first === undefined) return [undefined];
    const { count } = this.file.item('accessors', first, place);

    const column = (name: string, fallback: readonly number[]): ((copy: number) => ArrayLike<number>) => {
      if (attributes[name] === undefined) return () => fallback;
      const { length } = fallback;
      const values = accessors.floats(attributes[name], length, count, `${place}.${name}`);
      return (copy) => values.subarray(length * copy, length * (copy + 1));
    };
    const translation = column('TRANSLATION', NO_TRANSLATION);
    const rotation = column('ROTATION', NO_ROTATION);
    const scale = column('SCALE', NO_SCALE);
    return Array.from({ length: count }, (_, copy) => compose(translation(copy), rotation(copy), scale(copy)));
  }
}
