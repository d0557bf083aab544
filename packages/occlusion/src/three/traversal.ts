import type { Camera, LOD, Mesh, Object3D } from 'three';
import { isInstanced, type Marked } from './meshes';

/** A mesh, line, point cloud or sprite. */
export type Drawable = Marked & Pick<Mesh, 'geometry' | 'material'>;

/** What an object's ancestors decide for it. */
export interface Inherited {
  readonly isClipped: boolean;
  /** A bundle is recorded once, and replayed from other places. */
  readonly isBundled: boolean;
  readonly groupOrder: number;
}

const NOTHING_INHERITED: Inherited = { isClipped: false, isBundled: false, groupOrder: 0 };

function handDown(object: Marked, camera: Camera, from: Inherited): Inherited {
  if (!object.isGroup) return from;
  return {
    isClipped: from.isClipped || object.isClippingGroup === true,
    isBundled: from.isBundled || object.isBundleGroup === true,
    groupOrder: object.layers.test(camera.layers) ? object.renderOrder : from.groupOrder,
  };
}

/** Undefined if an ancestor is invisible. */
export function inheritedBy({ parent }: Object3D, camera: Camera): Inherited | undefined {
  if (!parent) return NOTHING_INHERITED;
  const above = parent.visible ? inheritedBy(parent, camera) : undefined;
  return above && handDown(parent, camera, above);
}

/** Visits what a renderer would draw for a camera, if it is in the frustum. */
export function forEachDrawn(
  object: Marked,
  camera: Camera,
  visit: (object: Drawable, inherited: Inherited) => unknown,
  inherited = NOTHING_INHERITED,
): void {
  if (!object.visible) return;
  if (object.layers.test(camera.layers)) {
    if (object.isLOD && (object as LOD).autoUpdate) (object as LOD).update(camera);
    if ((object as Drawable).material && (object as Drawable).geometry) visit(object as Drawable, inherited);
  }
  const handed = handDown(object, camera, inherited);
  for (const child of object.children) forEachDrawn(child, camera, visit, handed);
}

/** The arrays of instance matrices and colours that more than one mesh uses. */
export function sharedInstanceArrays(scene: Object3D): Set<unknown> {
  const [used, shared] = [new Set(), new Set()];
  scene.traverse((object) => {
    if (!isInstanced(object)) return;
    for (const attribute of [object.instanceMatrix, object.instanceColor])
      if (attribute) (used.has(attribute.array) ? shared : used).add(attribute.array);
  });
  return shared;
}
