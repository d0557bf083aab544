// The light from the environment, by the split sum: Karis, "Real shading in Unreal Engine 4", 2013.

import { ROUGHNESS_LEVELS } from '../src/layout';
import { Grid, octahedral } from './grid';
import { Lanes } from './lanes';
import { Lighting } from './lighting';
import { at, gather, sizeOf } from './memory';
import { Quad } from './quad';
import { add, all, atMost, choose, mix, mul, oneMinus, root, square, sub, toWhole } from './vector';

/** Fills in the quad's sky, reflection and albedos. */
export function lookUpEnvironment(lighting: Lighting, quad: Quad): void {
  const normal = quad.hasAnisotropy ? bentNormal(quad) : quad.normal;
  const alpha = root(quad.alphaSquared);
  // A rough lobe leans towards the normal: Lagarde and de Rousiers, "Moving Frostbite to PBR", 2014.
  const mirror = mul(oneMinus(alpha), add(root(oneMinus(alpha)), alpha));
  const nv = normal.dot(quad.toEye);
  const to = quad.half;
  to.blend(normal, add(mul(mirror, sub(add(nv, nv), all(1))), all(1)), quad.toEye, f32x4.neg(mirror));
  lighting.toEnvironment.turn(to, to);
  const x = octahedral(to.x, to.y, to.z);
  const y = octahedral(to.z, to.y, to.x);
  const level = levelOf(root(alpha));
  const finer = f32x4.floor(level);
  const coarser = shareOfCoarser(level, finer);
  sampleLevels(lighting, toWhole(finer), x, y, quad.reflection);
  sampleLevels(lighting, i32x4.add(toWhole(finer), i32x4.splat(1)), x, y, quad.sky);
  quad.reflection.blend(quad.reflection, oneMinus(coarser), quad.sky, coarser);

  lighting.toEnvironment.turn(quad.normal, to);
  lighting.irradiance.sampleFour(octahedral(to.x, to.y, to.z), octahedral(to.z, to.y, to.x), quad.sky);
  lighting.albedos.sampleFour(quad.nv, root(alpha), quad.albedos);
}

function levelOf(roughness: v128): v128 {
  return atMost(mul(roughness, all(f32(ROUGHNESS_LEVELS - 1))), all(f32(ROUGHNESS_LEVELS) - 1.001));
}

/** The lobe widens with the square of the roughness, so the first step must start gently. */
function shareOfCoarser(level: v128, finer: v128): v128 {
  return choose(f32x4.eq(finer, all(0)), square(level), sub(level, finer));
}

function sampleLevels(lighting: Lighting, levels: v128, x: v128, y: v128, out: Lanes): void {
  const offsets = i32x4.mul(levels, i32x4.splat(sizeOf<Grid>()));
  const grids = lighting.reflections;
  Grid.sampleLanes(
    gather(grids + offsetof<Grid>('size'), offsets),
    gather(grids + offsetof<Grid>('nodes'), offsets),
    x,
    y,
    out,
  );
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

/** For one point: the environment, as a surface of some roughness shows it. */
export function prefilteredAt(lighting: Lighting, place: v128, roughness: v128): v128 {
  const level = levelOf(roughness);
  const finer = f32x4.floor(level);
  const index = i32x4.extract_lane(toWhole(finer), 0);
  const sharper = at<Grid>(lighting.reflections, index).sample(place);
  return mix(sharper, at<Grid>(lighting.reflections, index + 1).sample(place), shareOfCoarser(level, finer));
}
