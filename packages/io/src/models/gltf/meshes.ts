import type { Mesh, Part } from '@zb/geometry';
import { eachInSteps, type Steps } from '@zb/geometry/internal';
import { finiteParts } from '../finite';
import type { Accessors } from './accessors';
import { nameOf, type GltfFile } from './file';
import type { NodeTree } from './nodes';
import { PrimitiveReader, type Primitive } from './primitive';

/** By the mesh's index. A primitive with no positions leaves a gap. */
export type Meshes = ReadonlyMap<number, readonly (Primitive | undefined)[]>;

/** Reads each mesh that the scene shows, once. */
export function* readMeshes(file: GltfFile, accessors: Accessors, tree: NodeTree): Steps<Meshes> {
  const nodes = file.list('nodes');
  const skinned = new Set<number | undefined>();
  yield* eachInSteps(tree.shown, (index) => nodes[index].skin !== undefined && skinned.add(nodes[index].mesh));
  const meshes = new Map<number, (Primitive | undefined)[]>();
  const parts: Part[] = [];
  for (const index of tree.shown) {
    const { mesh } = nodes[index];
    if (mesh === undefined || meshes.has(mesh)) continue;
    const primitives = [];
    for (const [i, json] of (file.item('meshes', mesh, 'nodes').primitives ?? []).entries()) {
      const place = `meshes[${mesh}].primitives[${i}]`;
      const hasPositions = json.attributes.POSITION !== undefined;
      if (!hasPositions) file.source.warn(() => place, 'primitives with no positions are left out');
      primitives.push(
        hasPositions ? yield* new PrimitiveReader(file, accessors, json, place).read(skinned.has(mesh)) : undefined,
      );
      yield;
    }
    meshes.set(mesh, primitives);
    const name = objectName(file, index);
    for (const primitive of primitives) if (primitive) parts.push({ name, mesh: primitive.mesh });
  }

  // All at once, so that the warning counts them all.
  const finite = yield* finiteParts(file.source, parts);
  let next = 0;
  const mended = (primitive?: Primitive): Primitive | undefined =>
    primitive && { ...primitive, mesh: finite[next++].mesh as Mesh };
  yield* eachInSteps(meshes, ([index, primitives]) => meshes.set(index, primitives.map(mended)));
  return meshes;
}

export function objectName(file: GltfFile, index: number): string {
  const node = file.item('nodes', index, 'scene');
  return nameOf(node) ?? nameOf(file.item('meshes', node.mesh, `nodes[${index}]`)) ?? `node ${index}`;
}
