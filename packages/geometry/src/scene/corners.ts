import { multiply, type Mat4 } from '@zb/math';
import type { View } from '../camera/view';
import { FaceIndex } from './faces';
import type { Scene } from './scene';

/** Finds the faces of a view's id map in camera space. */
export class FaceCorners {
  /** x, y and z of each corner of the triangle that was loaded last. */
  readonly corners = new Float64Array(9);
  readonly faces: FaceIndex;
  private readonly matrices: (Mat4 | undefined)[] = [];
  private loaded = 0;

  constructor(
    private readonly scene: Scene,
    private readonly view: View,
  ) {
    this.faces = new FaceIndex(scene);
  }

  /** From an instance's mesh to camera space. */
  matrixOf(instance: number): Mat4 {
    const { camera, transforms } = this.view;
    return (this.matrices[instance] ??= multiply(
      camera.view,
      transforms?.[instance] ?? this.scene.instances[instance].transform,
    ));
  }

  /** Returns false for the background, a line, a point or a cap. */
  load(id: number): boolean {
    if (!id || id >= this.faces.firstLineId) return false;
    if (id === this.loaded) return true;
    this.loaded = id;
    const instance = this.faces.instanceOf(id);
    const { positions, indices } = this.scene.instances[instance].mesh;
    const m = this.matrixOf(instance);
    const first = 3 * (id - this.faces.firstIds[instance]);
    for (let corner = 0; corner < 3; corner++) {
      const at = 3 * indices[first + corner];
      for (let axis = 0; axis < 3; axis++) {
        this.corners[3 * corner + axis] =
          m[axis] * positions[at] + m[4 + axis] * positions[at + 1] + m[8 + axis] * positions[at + 2] + m[12 + axis];
      }
    }
    return true;
  }

  /** Writes the loaded triangle's plane, Ax + By + Cz + D = 0, with a normal as long as twice its area. */
  plane(out: Float64Array): void {
    const c = this.corners;
    for (let axis = 0; axis < 3; axis++) {
      const j = (axis + 1) % 3;
      const k = (axis + 2) % 3;
      out[axis] = (c[3 + j] - c[j]) * (c[6 + k] - c[k]) - (c[3 + k] - c[k]) * (c[6 + j] - c[j]);
    }
    out[3] = -(out[0] * c[0] + out[1] * c[1] + out[2] * c[2]);
  }
}
