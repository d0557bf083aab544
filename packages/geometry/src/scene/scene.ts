import type { Mat4, Vec3 } from '@zb/math';
import type { Animation, Binding, Rig } from '../animation/rig';
import type { CameraOptions } from '../camera/options';
import type { Light } from './light';
import type { Material } from './material';
import type { Mesh } from './mesh';

export type { Mesh };

/** A mesh, placed in the world. Instances may share a mesh. */
export interface Instance {
  readonly mesh: Mesh;
  /** Mesh to world; affine. */
  readonly transform: Mat4;
  /** The 1-based id of the object that this is part of: `scene.objects[object - 1]`. */
  readonly object: number;
  readonly material?: Material;
  /** How the scene's animations move it. */
  readonly binding?: Binding;
}

/** A named part of a scene. */
export interface SceneObject {
  readonly name: string;
  /** Its kind, in a dataset; 0 is the background's. Default: its id. */
  readonly class?: number;
  /** The name of the model that it was placed from. */
  readonly model?: string;
  /** From the coordinates of that model's file to the world. */
  readonly pose?: Mat4;
}

/** Plain data, which can be posted to a worker. Face ids count from 1 through the instances' triangles, in order. */
export interface Scene {
  readonly objects: readonly SceneObject[];
  readonly instances: readonly Instance[];
  /** Default: +Y. */
  readonly up?: Vec3;
  /** Where to look from when the caller does not say. */
  readonly camera?: CameraOptions;
  /** Those that the file holds, in its order. */
  readonly cameras?: readonly { readonly name: string; readonly camera: CameraOptions }[];
  /** Its own lamps, which add to the environment. */
  readonly lights?: readonly Light[];
  /** The names of the sets of materials that its file can be read with. */
  readonly variants?: readonly string[];
  /** For `poseScene`. The instances are in the pose that the file has when none of them plays. */
  readonly animations?: readonly Animation[];
  readonly rig?: Rig;
  /** Where the file says what its unit is. */
  readonly metresPerUnit?: number;
}

export function triangleCount(mesh: Mesh): number {
  return mesh.indices.length / 3;
}

/** Triangles, lines and points. */
export function faceCount(mesh: Mesh): number {
  return triangleCount(mesh) + (mesh.lines?.length ?? 0) / 2 + (mesh.points?.length ?? 0);
}
