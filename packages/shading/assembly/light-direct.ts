// The light that comes straight from the key lights and the lamps, for four points at once.

import { MIN_SHEEN_ALPHA } from '../src/layout';
import {
  distributionAnisotropic,
  distributionCharlie,
  distributionGgx,
  schlick,
  stretchedLength,
  visibilityGgx,
  visibilitySheen,
} from './brdf';
import { Lanes } from './lanes';
import { Light, Lighting } from './lighting';
import { shadowOf } from './occlusion';
import { Quad } from './quad';
import { add, all, atLeast, atMost, div, luminance, mix, mul, oneMinus, root, saturate, square, sub } from './vector';

export function addDirectLight(lighting: Lighting, position: Lanes, quad: Quad): void {
  const zero = all(0);
  quad.diffuse.set(zero, zero, zero);
  quad.highlightF0.set(zero, zero, zero);
  quad.highlightF90.set(zero, zero, zero);
  if (quad.hasSheen) quad.highlightSheen.set(zero, zero, zero);
  quad.broadArriving = quad.broadWhole = zero;
  quad.hasHighlights = false;

  for (let i = 0; i < lighting.lightCount; i++) {
    const light = lighting.light(i);
    const toLight = quad.toLight;
    let reaching = all(1);
    if (light.hasPosition) {
      const distanceSquared = toLight.towards(light.place, position);
      reaching = light.attenuation(distanceSquared, toLight.dotAll(light.axis));
    } else {
      toLight.setAll(light.place);
    }
    const nl = quad.normal.dot(toLight);
    const whole = mul(reaching, light.horizon(nl));
    const isLit = i32x4.bitmask(f32x4.gt(whole, zero));
    if (!isLit) continue;

    const arriving = mul(whole, i < lighting.keyLightCount ? quad.shadows.row(i) : lampShadows(light, quad, isLit));
    const half = quad.half;
    half.blend(toLight, all(1), quad.toEye, all(1));
    half.normalize();
    const rise = schlick(saturate(quad.toEye.dot(half)));
    quad.diffuse.addAll(
      light.color,
      mul(mul(arriving, all(1 / Mathf.PI)), oneMinus(mix(quad.albedo.w, quad.f0.w, rise))),
    );
    if (light.isBroad) {
      const brightness = mul(luminance(light.color), all(1 / Mathf.PI));
      quad.broadArriving = add(quad.broadArriving, mul(arriving, brightness));
      quad.broadWhole = add(quad.broadWhole, mul(whole, brightness));
    }
    if ((!light.isBroad || quad.hasSheen) && v128.any_true(arriving))
      addHighlights(light, quad, atLeast(nl, all(1e-3)), rise, arriving);
  }
}

function lampShadows(light: Light, quad: Quad, isLit: i32): v128 {
  if (!light.shadowMapCount) return all(1);
  const lanes = changetype<usize>(quad.half);
  v128.store(lanes, all(0));
  for (let rest = isLit; rest; rest &= rest - 1) {
    store<f32>(
      lanes + ctz(rest) * 4,
      shadowOf(light, quad.rayOrigins.row(ctz(rest)), quad.planeNormals.row(ctz(rest))),
    );
  }
  return v128.load(lanes);
}

function addHighlights(light: Light, quad: Quad, nl: v128, rise: v128, arriving: v128): void {
  const nh = saturate(quad.normal.dot(quad.half));
  const nv = quad.nv;
  quad.hasHighlights = true;
  if (quad.hasSheen) {
    const alpha = atLeast(square(quad.sheen.w), all(f32(MIN_SHEEN_ALPHA)));
    quad.highlightSheen.addAll(
      light.color,
      mul(mul(distributionCharlie(nh, alpha), visibilitySheen(nv, nl)), arriving),
    );
  }
  if (light.isBroad) return;

  // A light's size widens the lobe as roughness does.
  const alphaSquared = atMost(add(quad.alphaSquared, all(0.25 * light.size * light.size)), all(1));
  const lobe = quad.hasAnisotropy
    ? anisotropicLobe(quad, alphaSquared, nl, nh)
    : mul(distributionGgx(nh, alphaSquared), visibilityGgx(nv, nl, alphaSquared));
  const reflected = mul(lobe, arriving);
  const grazing = mul(reflected, rise);
  quad.highlightF0.addAll(light.color, sub(reflected, grazing));
  quad.highlightF90.addAll(light.color, grazing);
}

function anisotropicLobe(quad: Quad, alphaSquared: v128, nl: v128, nh: v128): v128 {
  const t = quad.tangent;
  const b = quad.bitangent;
  const alphaB = root(alphaSquared);
  const alphaT = mix(alphaB, all(1), square(t.w));
  const seen = mul(nl, stretchedLength(t.dot(quad.toEye), b.dot(quad.toEye), quad.nv, alphaT, alphaB));
  const lit = mul(quad.nv, stretchedLength(t.dot(quad.toLight), b.dot(quad.toLight), nl, alphaT, alphaB));
  return div(
    mul(distributionAnisotropic(t.dot(quad.half), b.dot(quad.half), nh, alphaT, alphaB), all(0.5)),
    add(seen, lit),
  );
}
