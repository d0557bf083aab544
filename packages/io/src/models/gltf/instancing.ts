// EXT_mesh_gpu_instancing.

import type { GLTF } from '@gltf-transform/core';
import { composeTransform } from '@zb/geometry/internal';
import type { Mat4 } from '@zb/math';
import type { Accessors } from './accessors';
import { extensionOf, type GltfFile } from './file';

/** The accessors, by name, that place the copies of a node's mesh. */
export function instancingOf(node: GLTF.INode): Record<string, number> {
  return extensionOf<{ attributes?: Record<string, number> }>(node, 'EXT_mesh_gpu_instancing')?.attributes ?? {};
}

/** The transform of each copy within its node; without instancing, there is one copy and no transform. */
export function* copiesOf(
  file: GltfFile,
  accessors: Accessors,
  node: GLTF.INode,
  place: string,
): Iterable<Mat4 | undefined> {
  const attributes = instancingOf(node);
  const [first] = Object.values(attributes);
  if (first === undefined) return yield undefined;
  const { count } = file.item('accessors', first, place);
  const column = (name: string, width: number): ((copy: number) => Float32Array | undefined) => {
    if (attributes[name] === undefined) return () => undefined;
    const values = accessors.floats(attributes[name], width, count, `${place}.${name}`);
    return (copy) => values.subarray(width * copy, width * (copy + 1));
  };
  const [translation, rotation, scale] = [column('TRANSLATION', 3), column('ROTATION', 4), column('SCALE', 3)];
  for (let copy = 0; copy < count; copy++) yield composeTransform(translation(copy), rotation(copy), scale(copy));
}
