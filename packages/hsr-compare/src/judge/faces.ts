// Möller and Trumbore, "Fast, minimum storage ray/triangle intersection", 1997.

import { depthRange, FaceIndex, mirrors, type Ray, type Scene, type View } from '@zb/geometry';
import { culledFaces } from '@zb/geometry/internal';
import {
  add,
  cross,
  dot,
  planeSide,
  scaleVector,
  subtract,
  transformPoint,
  type DepthRange,
  type Vec3,
} from '@zb/math';

/** A triangle in world space. */
export interface Face {
  readonly corner: Vec3;
  readonly toSecond: Vec3;
  readonly toThird: Vec3;
  /** The side that the view leaves out: 1 where it runs counter-clockwise, −1 where clockwise, 0 for neither. */
  readonly culled: number;
}

/** Asks where a ray meets one given face, hidden or not, which a ray caster does not tell. */
export class Faces {
  readonly count: number;
  private readonly index: FaceIndex;
  private readonly range: DepthRange;

  constructor(
    private readonly scene: Scene,
    private readonly view: View,
  ) {
    this.index = new FaceIndex(scene);
    this.count = this.index.firstIds[scene.instances.length] - 1;
    this.range = depthRange(view.camera.projection);
  }

  /** Undefined for the background, and for an id that the scene does not have. */
  find(id: number): Face | undefined {
    if (!(id >= 1 && id <= this.count)) return undefined;
    const place = this.index.instanceOf(id);
    const instance = this.scene.instances[place];
    const { positions, indices } = instance.mesh;
    const corner = (i: number): Vec3 => {
      const at = indices[(id - this.index.firstIds[place]) * 3 + i] * 3;
      return transformPoint(instance.transform, [positions[at], positions[at + 1], positions[at + 2]]);
    };
    const first = corner(0);
    const side = culledFaces(this.view.cull, instance);
    return {
      corner: first,
      toSecond: subtract(corner(1), first),
      toThird: subtract(corner(2), first),
      culled: side === 'none' ? 0 : (side === 'front') !== mirrors(instance.transform) ? 1 : -1,
    };
  }

  /** z of the point where the ray meets the face. Infinity if it misses, or if the view clips or culls that point. */
  depthAlong({ origin, direction }: Ray, { corner, toSecond, toThird, culled }: Face): number {
    const across = cross(direction, toThird);
    const determinant = dot(toSecond, across);
    if (determinant === 0 || Math.sign(determinant) === culled) return Infinity;

    const offset = subtract(origin, corner);
    const along = cross(offset, toSecond);
    const u = dot(offset, across) / determinant;
    const v = dot(direction, along) / determinant;
    const z = dot(toThird, along) / determinant;
    if (!(u >= 0 && v >= 0 && u + v <= 1 && z >= this.range.near && z <= this.range.far)) return Infinity;

    const { clipPlane } = this.view;
    return clipPlane && planeSide(clipPlane, add(origin, scaleVector(direction, z))) > 0 ? Infinity : z;
  }
}
