// glTF's model of motion, which the other formats' readers fill in too. All of it is plain data.

import type { Mat4, Quat, Vec3 } from '@zb/math';
import type { Mesh } from '../scene/mesh';

/** Scales, then rotates, then translates, within its parent. */
export interface RigNode {
  /** Its place in the rig's `nodes`. */
  readonly parent?: number;
  readonly translation?: Vec3;
  readonly rotation?: Quat;
  readonly scale?: Vec3;
  /** In place of those three. A track splits it into them, which loses any shear. */
  readonly matrix?: Mat4;
  /** Of the morph targets of the meshes that it holds. Default: 0. */
  readonly weights?: readonly number[];
}

export interface Skin {
  /** Nodes. */
  readonly joints: readonly number[];
  /** For each joint, from the mesh's space to the joint's. Default: the identity. */
  readonly inverseBindMatrices?: readonly Mat4[];
}

/** What a scene's animations move. */
export interface Rig {
  /** In any order. They must form trees. */
  readonly nodes: readonly RigNode[];
  /** From the space of the roots to the world. Whatever moves a whole scene must also move this. */
  readonly transform?: Mat4;
  /** The node that holds each of the scene's `lights`, and each of its `cameras`. They point down its −Z. */
  readonly lights?: readonly number[];
  readonly cameras?: readonly number[];
}

export type Vertices = Pick<Mesh, 'positions' | 'normals' | 'tangents' | 'colors' | 'alphas' | 'uvs'>;

/** Offsets, laid out like the arrays that they are added to; but a tangent's have no handedness. */
export interface MorphTarget extends Partial<Omit<Vertices, 'uvs'>> {
  readonly uvs?: readonly (Float32Array | undefined)[];
}

/** Four joints for each vertex, as places in a skin's `joints`, and their weights. */
export interface Influences {
  readonly joints: Uint16Array;
  readonly weights: Float32Array;
}

/** A mesh's vertices before any morph or skin, in the same order, and what moves them. Arrays left out stay still. */
export interface Deformer extends Vertices {
  readonly targets?: readonly MorphTarget[];
  readonly influences?: readonly Influences[];
}

/** Ties an instance to the rig. */
export interface Binding {
  readonly node: number;
  /** From the mesh's space, or the deformer's, to the node's. With a skin, it applies after the joints. */
  readonly offset?: Mat4;
  readonly deformer?: Deformer;
  /** It needs a deformer with `influences`. Its joints place the mesh, and `node` gives only the morph weights. */
  readonly skin?: Skin;
}

/** Keyframes of one property of a node. Before the first and after the last, the nearest one holds. */
export interface Track {
  readonly node: number;
  readonly path: 'translation' | 'rotation' | 'scale' | 'weights';
  /** In seconds, never falling. */
  readonly times: Float32Array;
  /** One value for each time; for `cubic`, three: the in-tangent, the value and the out-tangent. */
  readonly values: Float32Array;
  /** Default: `linear`, which for a rotation is spherical. */
  readonly interpolation?: 'step' | 'linear' | 'cubic';
}

/** A clip, which runs from 0 to `seconds`. */
export interface Animation {
  readonly name: string;
  readonly seconds: number;
  readonly tracks: readonly Track[];
}
