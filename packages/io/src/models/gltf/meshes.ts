import type { Steps } from '@zb/geometry/internal';
import type { Accessors } from './accessors';
import type { GltfFile } from './file';
import type { NodeTree } from './nodes';
import { PrimitiveReader, type Primitive } from './primitive';

/** By the mesh's index. A primitive with no positions leaves a gap. */
export type Meshes = ReadonlyMap<number, readonly (Primitive | undefined)[]>;

/** Reads each mesh that the scene shows, once. */
export function* readMeshes(file: GltfFile, accessors: Accessors, tree: NodeTree): Steps<Meshes> {
  const nodes = file.list('nodes');
  const shown = tree.shown.map((index) => nodes[index]);
  const skinned = new Set(shown.filter(({ skin }) => skin !== undefined).map(({ mesh }) => mesh));
  const meshes = new Map<number, (Primitive | undefined)[]>();
  for (const { mesh } of shown) {
    if (mesh === undefined || meshes.has(mesh)) continue;
    const primitives = [];
    for (const [i, json] of (file.item('meshes', mesh, 'nodes').primitives ?? []).entries()) {
      const place = `meshes[${mesh}].primitives[${i}]`;
      const hasPositions = json.attributes.POSITION !== undefined;
      if (!hasPositions) file.source.warn(() => place, 'primitives with no positions are left out');
      primitives.push(
        hasPositions ? new PrimitiveReader(file, accessors, json, place).read(skinned.has(mesh)) : undefined,
      );
      yield;
    }
    meshes.set(mesh, primitives);
  }
  return meshes;
}
