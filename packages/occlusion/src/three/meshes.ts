// What a mesh allows, given its kind, its geometry and its materials.

import { BackSide, DoubleSide, type InstancedMesh, type Material, type Mesh, type Object3D } from 'three';
import type { CulledFaces } from '../buffer';
import { canHide, mayReadInstanceIndex } from './materials';

/** three.js marks its classes so, and the marks hold even where a program has two copies of it. */
export type Marked = Object3D & Partial<Record<`is${MeshKind | GroupKind}`, boolean>>;
type MeshKind = 'Mesh' | 'SkinnedMesh' | 'BatchedMesh' | 'Reflector' | 'Water';
type GroupKind = 'Group' | 'LOD' | 'BundleGroup' | 'ClippingGroup';

/** A mesh whose triangles are where its geometry and its matrices say. */
export function isRigid(object: Marked): object is Mesh {
  if (!object.isMesh || object.isSkinnedMesh || object.isBatchedMesh) return false;
  const { geometry } = object as Mesh;
  return !geometry.morphAttributes.position?.length && !geometry.indirect && !('isInstancedBufferGeometry' in geometry);
}

export function isInstanced(object: Object3D): object is InstancedMesh {
  return (object as InstancedMesh).isInstancedMesh === true;
}

/** The faces that three.js leaves out, or undefined if the mesh may not be an occluder. */
export function culledFacesOf(mesh: Mesh, corners: number, override: Material | null): CulledFaces | undefined {
  const { drawRange, groups } = mesh.geometry;
  if (mesh.count < 1 || drawRange.start > 0 || drawRange.count < corners) return undefined;
  const { material } = mesh;
  const first = Array.isArray(material) ? material[groups[0]?.materialIndex ?? 0] : material;
  if (!first || !canHide(first)) return undefined;
  if (override && !(canHide(override) && override.side === first.side)) return undefined;
  if (Array.isArray(material)) {
    let end = 0;
    for (const { start, count, materialIndex = 0 } of groups) {
      const each = material[materialIndex];
      if (start !== end || each?.side !== first.side || !canHide(each)) return undefined;
      end += count;
    }
    if (end < corners) return undefined;
  }
  return first.side === DoubleSide ? 'none' : first.side === BackSide ? 'front' : 'back';
}

/** Whether a matrix and a colour are all that an instance has, and are this mesh's alone. */
export function mayReorder(mesh: InstancedMesh, sharedArrays: ReadonlySet<unknown>): boolean {
  const { instanceMatrix, instanceColor, geometry, material } = mesh;
  const isShared = [instanceMatrix, instanceColor].some(
    (each) => each && (sharedArrays.has(each.array) || each.meshPerAttribute !== 1),
  );
  const hasMore = Object.values(geometry.attributes).some(
    (each) => 'meshPerAttribute' in ('data' in each ? each.data : each),
  );
  return !isShared && !hasMore && ![material].flat().some(mayReadInstanceIndex);
}
