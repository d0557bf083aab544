// The light from the environment and from other surfaces, by the split sum: Karis, 2013.

import { ROUGHNESS_LEVELS } from '../src/layout';
import { Matrix } from './camera';
import { Grid, octahedral } from './grid';
import { Lanes } from './lanes';
import { Lighting } from './lighting';
import { at } from './memory';
import { Quad } from './point';
import {
  add,
  all,
  atMost,
  first,
  mix,
  mul,
  oneMinus,
  root,
  scalar,
  second,
  square,
  sub,
  third,
  toWhole,
} from './vector';

/** Finds, for four points at once, where they look into the environment. */
export function aimLookups(lighting: Lighting, quad: Quad): void {
  const normal = quad.hasAnisotropy ? bentNormal(quad) : quad.normal;
  const alpha = root(quad.alphaSquared);
  // A rough lobe leans towards the normal: Lagarde and de Rousiers, "Moving Frostbite to PBR", 2014.
  const mirror = mul(oneMinus(alpha), add(root(oneMinus(alpha)), alpha));
  const nv = normal.dot(quad.toEye);
  const reflected = quad.reflected;
  reflected.blend(normal, add(mul(mirror, sub(add(nv, nv), all(1))), all(1)), quad.toEye, f32x4.neg(mirror));
  turn(lighting.toEnvironment, reflected, reflected);
  const up = quad.half;
  turn(lighting.toEnvironment, quad.normal, up);
  quad.places.transpose(
    octahedral(reflected.x, reflected.y, reflected.z),
    octahedral(reflected.z, reflected.y, reflected.x),
    octahedral(up.x, up.y, up.z),
    octahedral(up.z, up.y, up.x),
  );
  quad.terms.transpose(quad.nv, root(alpha), quad.broadArriving, quad.broadWhole);
}

function turn(m: Matrix, from: Lanes, to: Lanes): void {
  const x = from.x;
  const y = from.y;
  const z = from.z;
  to.x = add(add(mul(x, first(m.x)), mul(y, first(m.y))), mul(z, first(m.z)));
  to.y = add(add(mul(x, second(m.x)), mul(y, second(m.y))), mul(z, second(m.z)));
  to.z = add(add(mul(x, third(m.x)), mul(y, third(m.y))), mul(z, third(m.z)));
}

/** Stretches a reflection along the tangent, as KHR_materials_anisotropy suggests. */
function bentNormal(quad: Quad): Lanes {
  const bent = quad.toLight;
  const bitangent = quad.bitangent;
  bent.blend(quad.toEye, all(1), bitangent, f32x4.neg(bitangent.dot(quad.toEye)));
  const kept = square(square(oneMinus(mul(quad.tangent.w, oneMinus(quad.normal.w)))));
  bent.blend(bent, oneMinus(kept), quad.normal, kept);
  bent.normalize();
  return bent;
}

/** The environment as a surface of some roughness reflects it. */
export function prefiltered(lighting: Lighting, place: v128, roughness: v128): v128 {
  const level = atMost(mul(roughness, all(f32(ROUGHNESS_LEVELS - 1))), all(f32(ROUGHNESS_LEVELS) - 1.001));
  const finer = f32x4.floor(level);
  const index = i32x4.extract_lane(toWhole(finer), 0);
  const fraction = sub(level, finer);
  const sharper = at<Grid>(lighting.reflections, index).sample(place);
  if (scalar(fraction) == 0) return sharper;
  // The lobe widens with the square of the roughness, so the first step must start gently.
  return mix(sharper, at<Grid>(lighting.reflections, index + 1).sample(place), index ? fraction : square(fraction));
}
