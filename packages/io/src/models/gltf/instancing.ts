// EXT_mesh_gpu_instancing.

import type { GLTF } from '@gltf-transform/core';
import { composeTransform, type Steps } from '@zb/geometry/internal';
import type { Mat4 } from '@zb/math';
import type { Accessors } from './accessors';
import { extensionOf, type GltfFile } from './file';

/** The accessors, by name, that place the copies of a node's mesh. */
export function instancingOf(node: GLTF.INode): Record<string, number> {
  return extensionOf<{ attributes?: Record<string, number> }>(node, 'EXT_mesh_gpu_instancing')?.attributes ?? {};
}

export interface Copies {
  readonly count: number;
  /** Within the node. */
  transformOf(copy: number): Mat4 | undefined;
}

const ONE_COPY: Copies = { count: 1, transformOf: () => undefined };

export function* copiesOf(file: GltfFile, accessors: Accessors, node: GLTF.INode, place: string): Steps<Copies> {
  const attributes = instancingOf(node);
  const [first] = Object.values(attributes);
  if (first === undefined) return ONE_COPY;
  const { count } = file.item('accessors', first, place);
  function* column(name: string, width: number): Steps<(copy: number) => Float32Array | undefined> {
    if (attributes[name] === undefined) return () => undefined;
    const values = yield* accessors.floats(attributes[name], width, count, `${place}.${name}`);
    return (copy) => values.subarray(width * copy, width * (copy + 1));
  }
  const translation = yield* column('TRANSLATION', 3);
  const rotation = yield* column('ROTATION', 4);
  const scale = yield* column('SCALE', 3);
  return { count, transformOf: (copy) => composeTransform(translation(copy), rotation(copy), scale(copy)) };
}
