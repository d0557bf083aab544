import type { Camera } from '@zb/geometry';
import { centreOf, eachInSteps, fitCameraInSteps, type Steps } from '@zb/geometry/internal';
import { add, dot, invert, normalize, scaleVector, subtract, transformDirection, type Vec3 } from '@zb/math';
import { Sight } from '../sight';
import { cornersOf, survey, type Survey } from '../visibility/survey';

// Towards each light, in the camera's space. The key is over the left shoulder, as in engravings.
const KEY: Vec3 = [-0.55, 0.68, 0.48];
const FILL: Vec3 = [0.25, 0.35, 0.9];

/** The key's share of the light. The fill casts no shadow, and keeps the form of what is in one. */
export const KEY_SHARE = 0.78;

/** The side of the light's view in pixels, which sets only its tolerances: shadows are cut exactly. */
const SHADOW_SIZE = 2048;

/** Unit vectors towards the lights, in world space. */
export interface Lights {
  readonly key: Vec3;
  readonly fill: Vec3;
}

export function lightsOf({ view }: Camera, key?: Vec3): Lights {
  const toWorld = invert(view);
  return {
    key: normalize(key ?? transformDirection(toWorld, KEY)),
    fill: normalize(transformDirection(toWorld, FILL)),
  };
}

/** The model as a distant light sees it. What that view hides is in shadow. */
export function* surveyFrom(light: Vec3, { model, sight, work }: Survey): Steps<Survey> {
  const target = yield* centreOf(model.scene);
  let radius = 0;
  yield* eachInSteps(model.placements, (placement) => {
    const corners = cornersOf(placement);
    for (let at = 0; at < corners.length; at += 3) {
      const offset = subtract([corners[at], corners[at + 1], corners[at + 2]], target);
      radius = Math.max(radius, Math.sqrt(dot(offset, offset)));
    }
  });
  const camera = yield* fitCameraInSteps(model.scene, 1, {
    eye: add(target, scaleVector(light, 2 * radius)),
    target,
    up: Math.abs(light[1]) < 0.5 ? [0, 1, 0] : [1, 0, 0],
    orthoHeight: 2.1 * radius,
    near: radius / 2,
    far: 4 * radius,
  });
  const view = {
    camera,
    width: SHADOW_SIZE,
    height: SHADOW_SIZE,
    cull: 'none',
    clipPlane: sight.view.clipPlane,
  } as const;
  return yield* survey(model, new Sight(view), false, work);
}
