import type { Mat4, Vec3 } from '@zb/math';
import type { CameraOptions } from '../camera/options';
import type { Light } from './light';
import type { Material } from './material';

export interface Mesh {
  /** x, y, z for each vertex. */
  readonly positions: Float32Array;
  /** Three vertices for each triangle, counter-clockwise as seen from the front. */
  readonly indices: Uint32Array;
  /** x, y, z for each vertex, of any length. Where one is zero, shading derives it from the triangles. */
  readonly normals?: Float32Array;
  /** Linear red, green and blue, from 0 to 1, for each vertex. */
  readonly colors?: Float32Array;
  /** The alpha of each vertex's colour. */
  readonly alphas?: Float32Array;
  /** Sets of texture coordinates, each with u and v for each vertex. */
  readonly uvs?: readonly Float32Array[];
  /** For a normal map: x, y, z and the handedness, 1 or −1, for each vertex. Without them they come from the `uvs`. */
  readonly tangents?: Float32Array;
  /** Two vertices for each line segment. */
  readonly lines?: Uint32Array;
  /** One vertex for each point. */
  readonly points?: Uint32Array;
}

/** A mesh, placed in the world. Instances may share a mesh. */
export interface Instance {
  readonly mesh: Mesh;
  /** Mesh to world; affine. */
  readonly transform: Mat4;
  /** The 1-based id of the object that this is part of: `scene.objects[object - 1]`. */
  readonly object: number;
  readonly material?: Material;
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
