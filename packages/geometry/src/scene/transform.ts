import {
  add,
  multiply,
  normalize,
  scaleVector,
  scaling,
  transformDirection,
  transformPoint,
  translate,
  type Mat4,
} from '@zb/math';
import type { CameraOptions } from '../camera/options';
import { sceneBounds } from './extent';
import type { Light } from './light';
import type { Scene } from './scene';

export interface NormalizedScene {
  readonly scene: Scene;
  /** From the model's own coordinates to the new ones. */
  readonly transform: Mat4;
}

/** Centres the scene's box on the origin, and scales its longest side to 1, which then counts as a metre. */
export function normalizeScene(scene: Scene): NormalizedScene {
  const { min, max } = sceneBounds(scene) ?? { min: [0, 0, 0], max: [0, 0, 0] };
  const size = Math.max(max[0] - min[0], max[1] - min[1], max[2] - min[2]) || 1;
  const transform = translate(scaling(1 / size), scaleVector(add(min, max), -0.5));
  return { scene: applyNormalization(scene, transform), transform };
}

function applyNormalization(scene: Scene, transform: Mat4): Scene {
  const factor = transform[0];
  const move = ({ eye, target, near, far, orthoHeight, ...rest }: CameraOptions): CameraOptions => ({
    ...rest,
    eye: eye && transformPoint(transform, eye),
    target: target && transformPoint(transform, target),
    near: near && near * factor,
    far: far && far * factor,
    orthoHeight: orthoHeight && orthoHeight * factor,
  });
  return {
    ...placeScene(scene, transform, factor),
    camera: scene.camera && move(scene.camera),
    cameras: scene.cameras?.map((named) => ({ ...named, camera: move(named.camera) })),
    metresPerUnit: 1,
  };
}

/** Moves the instances, the objects' poses and the lamps. */
function placeScene(scene: Scene, m: Mat4, factor: number): Scene {
  return {
    ...scene,
    objects: scene.objects.map((object) => ({ ...object, pose: object.pose ? multiply(m, object.pose) : m })),
    instances: scene.instances.map((instance) => ({ ...instance, transform: multiply(m, instance.transform) })),
    rig: scene.rig && { ...scene.rig, transform: scene.rig.transform ? multiply(m, scene.rig.transform) : m },
    lights: scene.lights?.map((light) => movedLight(light, m, factor)),
  };
}

/** Lengths grow by `factor`, and the lamp lights the model as before. */
export function movedLight(
  { position = [0, 0, 0], direction = [0, 0, -1], intensity = 1, ...light }: Light,
  m: Mat4,
  factor: number,
): Light {
  return {
    ...light,
    position: transformPoint(m, position),
    direction: normalize(transformDirection(m, direction)),
    intensity: light.type === 'directional' ? intensity : intensity * factor ** 2,
    range: light.range && light.range * factor,
  };
}
