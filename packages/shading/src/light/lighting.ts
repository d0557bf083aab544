// The light of one frame, as plain data in world space.

import type { Scene, View } from '@zb/geometry';
import {
  cross,
  invert,
  multiply,
  normalize,
  quatBetween,
  quatToMatrix,
  radians,
  rollPitchYaw,
  rotate,
  scaleVector,
  transformDirection,
  fromRows,
  transpose,
  type Mat4,
  type Vec3,
} from '@zb/math';
import { prefiltered } from '../environment/environment';
import type { PrefilteredEnvironment } from '../environment/prefilter';
import type { Style } from '../options';
import type { StoredScene } from '../scene/stored-scene';

/** The studio stands upright for a camera at these angles, which are those of the default view. */
const AZIMUTH = radians(35);
const ELEVATION = radians(25);

/** A key light of the environment, or one of the scene's lamps. */
export interface LightSource {
  /** Without one it is distant. */
  readonly position?: Vec3;
  /** Of unit length, against the way that the light travels: towards a distant light, or back along a spot's axis. */
  readonly direction: Vec3;
  /** Its irradiance head on; at unit distance, if it has a position. */
  readonly color: Vec3;
  /** Angular. */
  readonly radius: number;
  readonly isBroad?: boolean;
  readonly range?: number;
  readonly cone?: readonly [inner: number, outer: number];
}

export interface Lighting {
  readonly environment: PrefilteredEnvironment;
  readonly isStudio: boolean;
  /** Turns the environment's directions into the world's. */
  readonly environmentToWorld: Mat4;
  /** The environment's key lights, and then the lamps. */
  readonly lights: readonly LightSource[];
}

export async function lightingOf(
  { kernel }: StoredScene,
  scene: Scene,
  view: View,
  style: Style,
  signal?: AbortSignal,
): Promise<Lighting> {
  const { environment: given = 'studio', environmentRotation = 0, studio = 'camera' } = style;
  const environment = await prefiltered(kernel, given, signal);
  let frame = transpose(quatToMatrix(quatBetween(scene.up ?? [0, 1, 0], [0, 1, 0])));
  if (given === 'studio')
    frame =
      studio === 'world'
        ? rotate(frame, [0, 1, 0], AZIMUTH)
        : multiply(cameraAxes(view), rollPitchYaw(0, ELEVATION, 0));
  const environmentToWorld = rotate(frame, [0, 1, 0], radians(environmentRotation));

  const keyLights = environment.keyLights.map((light) => ({
    ...light,
    direction: transformDirection(environmentToWorld, light.direction),
  }));
  const lamps = (scene.lights ?? []).map((lamp): LightSource => {
    const { type, color = [1, 1, 1], intensity = 1, position = [0, 0, 0], direction = [0, 0, -1], range } = lamp;
    const distant = {
      direction: normalize(scaleVector(direction, -1)),
      color: scaleVector(color, intensity),
      radius: 0,
    };
    if (type === 'directional') return distant;
    return {
      ...distant,
      position,
      range,
      cone: type === 'spot' ? [lamp.innerConeAngle ?? 0, lamp.outerConeAngle ?? Math.PI / 4] : undefined,
    };
  });
  return {
    environment,
    isStudio: given === 'studio',
    environmentToWorld,
    lights: [...keyLights, ...lamps.filter(({ color }) => color.some(Boolean))],
  };
}

/** As a rotation, even if the view scales or shears. */
function cameraAxes({ camera }: View): Float64Array {
  const toWorld = invert(camera.view);
  const back = normalize(transformDirection(toWorld, [0, 0, 1]));
  const right = normalize(cross(transformDirection(toWorld, [0, 1, 0]), back));
  return transpose(fromRows([...right, 0], [...cross(back, right), 0], [...back, 0], [0, 0, 0, 1]));
}
