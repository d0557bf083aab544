// In the worker, once an animation is chosen.

import { createClip, isRigid, poseScene, type Scene } from '@zb/geometry';
import type { Mat4 } from '@zb/math';

export interface Motion {
  /** Reaches as far as all the poses, so that the camera stays put. */
  readonly swept: Scene;
  readonly ground: number;
  /** `transforms` is there when a renderer of the unposed scene can draw the pose with them. */
  at(time: number): { readonly posed: Scene; readonly transforms?: readonly Mat4[] };
}

/** So many poses are enough to tell how far an animation reaches. */
const SWEPT_POSES = 100;

export async function motionOf(scene: Scene, animation: number): Promise<Motion> {
  const seconds = scene.animations?.[animation - 1].seconds || 1;
  const { swept, ground } = await createClip(scene, { animation, fps: SWEPT_POSES / seconds });
  const movesOnly = isRigid(scene, animation);
  return {
    swept: { ...swept, up: scene.up, camera: scene.camera },
    ground,
    at(time) {
      const posed = poseScene(scene, { animation, time });
      return { posed, transforms: movesOnly ? posed.instances.map(({ transform }) => transform) : undefined };
    },
  };
}
