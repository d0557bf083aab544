// An estimate of the light that bounces: points are strewn over the occluders, lit, and made to light each other
// through the grid.

import { Bounce, weighSides } from './bounce-grid';
import { Lighting } from './lighting';
import { at } from './memory';
import { Occluder, Occluders } from './occluders';
import { directRadiance, lookAtSky, measureShadows, Occlusion } from './occlusion';
import { Geometry } from './scene';
import {
  add,
  all,
  atLeast,
  div,
  dot,
  loadThree,
  luminance,
  mix,
  mul,
  oneMinus,
  root,
  saturate,
  scalar,
  second,
  square,
  sub,
  third,
  unit,
} from './vector';

const ROUNDS = 2;

/** A patch of one side of a surface. @shared */
@unmanaged
export class Surfel {
  position: v128;
  normal: v128;
  albedo: v128;
  emissive: v128;
  /** The radiance that a white surface would have here with no bounce, and the radiance that this one has. */
  direct: v128;
  radiance: v128;
  blockedAhead: v128;
  blockedBehind: v128;
  /** Its area, by the share of its view that other surfaces fill. It is less where it is shut in, as inside a solid. */
  weight: f32;
  /** The share of a light that it scatters widely. Polished metal sends the rest one way, as a glint. */
  scattering: f32;
}

/** Places `count` pairs of surfels evenly by area, one on each side. */
export function strewSurfels(geometry: Geometry, occluders: Occluders, surfels: usize, count: i32): void {
  let sum: f32 = 0;
  let made = 0;
  for (let i = 0; i < occluders.triangleCount; i++) {
    const triangle = at<Occluder>(occluders.triangles, i);
    const twice = occluders.areaVector(triangle);
    sum += 0.5 * scalar(root(dot(twice, twice)));
    for (; made < count && (f32(made) + 0.5) * occluders.area < sum * f32(count); made++) {
      // The R2 sequence, folded into the triangle.
      let s = f32(made) * 0.7548777 + 0.5;
      let t = f32(made) * 0.5698403 + 0.5;
      s -= floor(s);
      t -= floor(t);
      const a = occluders.vertex(triangle.a);
      const ab = mul(sub(occluders.vertex(triangle.b), a), all(s + t > 1 ? 1 - s : s));
      const ac = mul(sub(occluders.vertex(triangle.c), a), all(s + t > 1 ? 1 - t : t));
      for (let side = 0; side < 2; side++) {
        const surfel = at<Surfel>(surfels, 2 * made + side);
        surfel.normal = mul(unit(twice), all(side ? -1 : 1));
        // An occluder may lie a little under the true surface, whose own shadow would then fall on it.
        surfel.position = add(add(a, add(ab, ac)), mul(surfel.normal, all(0.4 / occluders.density)));
        paint(geometry, triangle.id, surfel);
      }
    }
  }
}

/** A texture counts by its mean. */
function paint(geometry: Geometry, id: u32, surfel: Surfel): void {
  const range = geometry.rangeOf(id);
  const batch = geometry.batch(range);
  const colorMap = batch.material.colorMap;
  const emissiveMap = batch.material.emissiveMap;
  const factorMap = batch.material.metallicRoughnessMap;
  const factors = mul(
    f32x4(0, batch.material.roughness, batch.material.metallic, 0),
    factorMap ? factorMap.mipmap.mean() : all(1),
  );
  surfel.scattering = scalar(saturate(mix(all(1), square(second(factors)), third(factors))));
  let color = batch.color;
  if (batch.colors)
    color = mul(color, loadThree(batch.colors + batch.vertexAt(3 * (id - geometry.firstId(range))) * 12));
  surfel.albedo = saturate(colorMap ? mul(color, colorMap.mipmap.mean()) : color);
  surfel.emissive = emissiveMap ? mul(batch.material.emissive, emissiveMap.mipmap.mean()) : batch.material.emissive;
}

export function lightSurfel(lighting: Lighting, surfel: Surfel, area: f32, scratch: usize, occlusion: Occlusion): void {
  const view = lookAtSky(lighting, surfel.position, surfel.normal, scratch);
  const blocked = dot(add(view.blockedAhead, view.blockedBehind), all(1));
  let direct = view.open;
  // Only a lamp reaches where no sky does.
  if (scalar(blocked) < 0.995 || lighting.lightCount > lighting.keyLightCount) {
    measureShadows(lighting, surfel.position, surfel.normal, occlusion);
    direct = add(
      direct,
      mul(directRadiance(lighting, surfel.position, surfel.normal, occlusion), all(surfel.scattering)),
    );
  }
  const isLit = lighting.lightCount > lighting.keyLightCount && scalar(luminance(direct)) > 0;
  surfel.weight = area * scalar(isLit ? blocked : mul(blocked, saturate(mul(sub(all(0.995), blocked), all(2)))));
  surfel.direct = direct;
  surfel.blockedAhead = view.blockedAhead;
  surfel.blockedBehind = view.blockedBehind;
  // The first guess is that what blocks its view is as bright as it is itself.
  const kept = oneMinus(mul(surfel.albedo, blocked));
  // The sky shrinks with the gap that it comes through, but a light need not, so it is multiplied less.
  const lights = div(sub(direct, view.open), atLeast(kept, all(isLit ? 0.5 : 0.1)));
  surfel.radiance = add(mul(surfel.albedo, add(div(view.open, atLeast(kept, all(0.005))), lights)), surfel.emissive);
}

export function spreadBounce(bounce: Bounce, surfels: usize, count: i32, scratch: usize): void {
  for (let round = 0; round < ROUNDS; round++) {
    for (let i = 0; round && i < count; i++) {
      const surfel = at<Surfel>(surfels, i);
      if (!surfel.weight) continue;
      bounce.sample(surfel.position, scratch);
      const blocked = dot(add(surfel.blockedAhead, surfel.blockedBehind), all(1));
      const incoming = add(surfel.direct, mul(weighSides(scratch, surfel.blockedAhead, surfel.blockedBehind), blocked));
      surfel.radiance = add(mul(surfel.albedo, incoming), surfel.emissive);
    }
    bounce.clear();
    for (let i = 0; i < count; i++) {
      const surfel = at<Surfel>(surfels, i);
      if (surfel.weight) bounce.addSurface(surfel.position, surfel.normal, surfel.radiance, surfel.weight);
    }
    for (let side = 0; side < 6; side++) bounce.propagate(side);
  }
}
