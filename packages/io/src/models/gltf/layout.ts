// Every count and offset is checked here, before anything is allocated by it.

import type { GLTF } from '@gltf-transform/core';
import { eachInSteps, mapInSteps, type Steps } from '@zb/geometry/internal';
import { meshoptOf, type Buffers } from './buffers';
import { COMPONENT_TYPES, WIDTHS } from './components';
import type { GltfFile } from './file';
import { instancingOf } from './instancing';
import type { NodeTree } from './nodes';
import { elementCount } from './topology';

export function* checkLayout(file: GltfFile, buffers: Buffers): Steps {
  let unpacked = 0;
  const viewLengths = yield* mapInSteps(file.list('bufferViews'), (view, index) => {
    const place = `bufferViews[${index}]`;
    file.item('buffers', view.buffer, place);
    const meshopt = meshoptOf(view);
    const { length } = buffers.bytesOf(meshopt ?? view, place);
    if (!meshopt) return length;
    const size = file.size(meshopt.count, `${place}.count`) * file.size(meshopt.byteStride, `${place}.byteStride`);
    unpacked += size;
    return size;
  });

  const sizeOf = (type: number, place: string): number =>
    COMPONENT_TYPES.get(String(type))?.array.BYTES_PER_ELEMENT ?? file.fail(place, `unknown componentType ${type}`);
  const checkFit = (data: Partial<GLTF.IAccessor>, count: number, elementSize: number, place: string): void => {
    const { byteStride = elementSize } = file.item('bufferViews', data.bufferView, place);
    if (file.size(byteStride, place) < elementSize)
      file.fail(place, `its elements overlap at a stride of ${byteStride}`);
    const end = file.size(data.byteOffset ?? 0, `${place}.byteOffset`) + (count - 1) * byteStride + elementSize;
    const length = viewLengths[data.bufferView as number];
    if (end > length) file.fail(place, `its ${count} elements need ${end} bytes, but its buffer view has ${length}`);
  };

  yield* eachInSteps(file.list('accessors'), (accessor, index) => {
    const place = `accessors[${index}]`;
    const width = WIDTHS.get(accessor.type) ?? file.fail(place, `unknown type ${accessor.type}`);
    const elementSize = width * sizeOf(accessor.componentType, place);
    const count = file.size(accessor.count, `${place}.count`);
    unpacked += count * elementSize;
    if (accessor.bufferView !== undefined) checkFit(accessor, count, elementSize, place);
    const { sparse } = accessor;
    if (!sparse) return;
    if (file.size(sparse.count, `${place}.sparse.count`) > count) file.fail(place, 'it replaces more than it holds');
    checkFit(sparse.indices, sparse.count, sizeOf(sparse.indices.componentType, place), `${place}.sparse.indices`);
    checkFit(sparse.values, sparse.count, elementSize, `${place}.sparse.values`);
  });

  file.source.limitUnpacked(buffers.size, unpacked, 'accessors');
}

/** Counts what the scene draws, from the JSON alone. */
export function checkCounts(file: GltfFile, tree: NodeTree): Steps {
  const nodes = file.list('nodes');
  const facesOfMesh = new Map<GLTF.IMesh, number>();
  let [instances, faces] = [0, 0];
  return eachInSteps(tree.shown, (index) => {
    if (nodes[index].mesh === undefined) return;
    const place = `nodes[${index}]`;
    const mesh = file.item('meshes', nodes[index].mesh, place);
    const primitives = mesh.primitives ?? [];
    const each = facesOfMesh.get(mesh) ?? primitives.reduce((sum, primitive) => sum + facesOf(file, primitive), 0);
    facesOfMesh.set(mesh, each);
    const [first] = Object.values(instancingOf(nodes[index]));
    const copies = first === undefined ? 1 : file.item('accessors', first, place).count;
    file.source.limit('instances', (instances += copies * Math.max(primitives.length, 1)), place);
    file.source.limit('triangles', (faces += copies * each), place);
  });
}

/** A wrong reference counts for nothing here, and is reported when the primitive is read. */
function facesOf({ json }: GltfFile, { attributes, indices, mode }: GLTF.IMeshPrimitive): number {
  if (attributes.POSITION === undefined) return 0;
  return elementCount(json.accessors?.[indices ?? attributes.POSITION]?.count ?? 0, mode as number);
}
