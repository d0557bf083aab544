// What stands between one point and the light, measured exactly there.

import { weighSides } from './bounce-grid';
import { placeOf } from './grid';
import { Light, Lighting } from './lighting';
import { sizeOf } from './memory';
import { lampVisibility } from './shadow';
import { LOOK_BYTES, SkyView } from './sky-maps';
import {
  add,
  all,
  atLeast,
  atMost,
  div,
  dot,
  fourth,
  luminance,
  mul,
  scalar,
  square,
  sub,
  unit,
  withFourth,
} from './vector';

/** The bytes of scratch that these functions need. */
const SIDES = LOOK_BYTES;
const SKY_VIEW = SIDES + 6 * 16;
export const SCRATCH_BYTES = SKY_VIEW + 128;

/** These vary slowly and do not depend on the material, so they can be interpolated. @shared */
@unmanaged
export class Occlusion {
  /** The share of the sky's diffuse light that arrives, in the fourth lane; and the radiance that bounced light adds. */
  diffuse: v128;
  /** The share of a lobe about the reflected direction that is open, in the fourth lane; and the radiance of the rest. */
  specular: v128;
  /** The share of each key light that arrives. The fourth lane is ambient occlusion within a room. */
  shadows: v128;

  clear(): void {
    this.diffuse = this.specular = f32x4(0, 0, 0, 1);
    this.shadows = all(1);
  }

  copy(other: Occlusion): void {
    this.diffuse = other.diffuse;
    this.specular = other.specular;
    this.shadows = other.shadows;
  }
}

export function lookAtSky(lighting: Lighting, origin: v128, normal: v128, scratch: usize): SkyView {
  const view = changetype<SkyView>(scratch + SKY_VIEW);
  const sky = lighting.sky;
  if (sky) sky.look(origin, normal, normal, true, scratch, view);
  return view;
}

export function measureAmbient(
  lighting: Lighting,
  origin: v128,
  normal: v128,
  reflected: v128,
  scratch: usize,
  out: Occlusion,
): void {
  const bounce = lighting.bounce;
  out.diffuse = out.specular = f32x4(0, 0, 0, 1);
  const sky = lighting.sky;
  const view = changetype<SkyView>(scratch + SKY_VIEW);
  if (!bounce || !sky || !sky.look(origin, normal, reflected, false, scratch, view)) return;
  const blocked = dot(add(view.blockedAhead, view.blockedBehind), all(1));
  if (!(scalar(blocked) > 1e-4)) return;

  const sides = scratch + SIDES;
  bounce.sample(origin, sides);
  const share = div(add(luminance(view.open), all(1e-12)), add(luminance(view.whole), all(1e-12)));
  // The part of the sky that is open may have another colour than the whole.
  const tint = sub(view.open, mul(view.whole, share));
  out.diffuse = withFourth(add(mul(weighSides(sides, view.blockedAhead, view.blockedBehind), blocked), tint), share);
  const mirrored = weighSides(sides, square(atLeast(reflected, all(0))), square(atMost(reflected, all(0))));
  out.specular = withFourth(mirrored, all(view.lobe));
}

/** Leaves the fourth lane as it is. */
export function measureShadows(lighting: Lighting, origin: v128, normal: v128, out: Occlusion): void {
  for (let i = 0; i < lighting.keyLightCount; i++) {
    store<f32>(
      changetype<usize>(out) + i * 4,
      shadowOf(lighting.light(i), origin, normal),
      offsetof<Occlusion>('shadows'),
    );
  }
}

export function shadowOf(light: Light, origin: v128, normal: v128): f32 {
  if (!light.shadowMapCount) return 1;
  if (light.hasPosition)
    return lampVisibility(light.shadowMaps, light.shadowMapCount, origin, normal, unit(sub(light.place, origin)));
  // A normal map can still turn a point to a light that is below its horizon, so it is shadowed there too.
  if (scalar(dot(normal, light.place)) < -light.size - 0.3) return 0;
  return light.size ? light.shadowMap.visibility(origin, normal) : light.shadowMap.sharpVisibility(origin, normal);
}

/** The radiance of a white matt surface under the lights alone. Without `occlusion`, nothing casts a shadow. */
export function directRadiance(lighting: Lighting, origin: v128, normal: v128, occlusion: Occlusion | null): v128 {
  let sum = all(0);
  for (let i = 0, address = lighting.lights; i < lighting.lightCount; i++, address += sizeOf<Light>()) {
    const light = changetype<Light>(address);
    const toLight = sub(light.place, mul(origin, fourth(light.place)));
    let amount = light.horizon(dot(normal, unit(toLight)));
    if (light.hasPosition)
      amount = mul(amount, light.attenuation(dot(toLight, toLight), dot(unit(toLight), light.axis)));
    if (occlusion && scalar(amount) > 0) {
      const known = changetype<usize>(occlusion) + offsetof<Occlusion>('shadows') + i * 4;
      amount = mul(amount, all(i < lighting.keyLightCount ? load<f32>(known) : shadowOf(light, origin, normal)));
    }
    sum = add(sum, mul(light.color, amount));
  }
  return mul(sum, all(1 / Mathf.PI));
}

/** Likewise under the rest of the environment, with nothing in its way. */
export function skyRadiance(lighting: Lighting, normal: v128): v128 {
  return lighting.irradiance.sample(placeOf(lighting.turned(normal)));
}
