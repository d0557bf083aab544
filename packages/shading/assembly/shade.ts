// One surface at one place: its occlusion and its material, queued to be lit with three others.

import { TILE_HEIGHT, TILE_WIDTH } from '../src/layout';
import { Band } from './band';
import { lightQuad } from './light';
import { Lighting } from './lighting';
import { baseColor, describe, emission } from './material';
import { sizeOf } from './memory';
import { measureAmbient, Occlusion, shadowOf } from './occlusion';
import { ShadingPoint } from './point';
import { Surface } from './surface';
import {
  add,
  all,
  atMost,
  div,
  dot,
  first,
  fourth,
  leastOfThree,
  mix,
  mul,
  oneMinus,
  reflect,
  root,
  saturate,
  scalar,
  second,
  square,
  sub,
  withFourth,
} from './vector';
import { Sums, Workspace } from './workspace';

/** In a room, the key lights come through the walls at this share of their strength, to show shape. */
const ROOM_KEY_LIGHT: f32 = 0.4;

/** `layer` counts the surfaces in front of this one. */
export function findOcclusion(band: Band, workspace: Workspace, layer: i32, out: Occlusion): void {
  const lighting = band.lighting;
  const probes = band.probes;
  const surface = workspace.surface;
  if (!probes) return out.clear();
  let unknown = probes.interpolate(lighting, band.camera, surface, out);
  if (unknown < 0) {
    recallAmbient(band, workspace, layer, out);
  } else {
    // The shadow of a wire in the sun can fall between the probes.
    for (let rest = lighting.sharpShadows & ~unknown; rest; rest &= rest - 1) {
      const isLit = load<f32>(changetype<usize>(out) + ctz(rest) * 4, offsetof<Occlusion>('shadows')) > 0.5;
      if (lighting.light(ctz(rest)).shadowMap.seemsBlocked(surface.position, surface.normal) == isLit)
        unknown |= rest & -rest;
    }
  }
  unknown &= (1 << lighting.keyLightCount) - 1;
  if (unknown) findShadows(lighting, surface, unknown, out);
  out.shadows = mix(out.shadows, fourth(out.diffuse), lighting.unmapped);
  if (lighting.fill) fillRoom(all(lighting.fill), out);
}

function findShadows(lighting: Lighting, surface: Surface, lights: i32, out: Occlusion): void {
  const origin = surface.rayOrigin;
  const normal = surface.planeNormal;
  for (let rest = lights; rest; rest &= rest - 1) {
    store<f32>(
      changetype<usize>(out) + ctz(rest) * 4,
      shadowOf(lighting.light(ctz(rest)), origin, normal),
      offsetof<Occlusion>('shadows'),
    );
  }
}

function recallAmbient(band: Band, workspace: Workspace, layer: i32, out: Occlusion): void {
  const surface = workspace.surface;
  const block =
    ((i32(surface.y) - band.top) & (TILE_HEIGHT - 4)) * (TILE_WIDTH / 16) + ((i32(surface.x) & (TILE_WIDTH - 1)) >> 2);
  const memo = workspace.memo(4 * block + (layer & 3));
  const step = f32x4.abs(dot(sub(memo.position, surface.position), surface.normal));
  const isAlike =
    scalar(dot(memo.normal, surface.normal)) > 0.9 && scalar(step) < scalar(band.camera.pixelSizeAt(surface.position));
  if (memo.tile != workspace.tile || !isAlike) {
    memo.tile = workspace.tile;
    memo.position = surface.position;
    memo.normal = surface.normal;
    const reflected = reflect(band.camera.towardsEye(surface.position), surface.normal);
    measureAmbient(band.lighting, surface.rayOrigin, surface.planeNormal, reflected, workspace.scratch, memo);
  }
  out.diffuse = memo.diffuse;
  out.specular = memo.specular;
  out.shadows = f32x4(1, 1, 1, 0.8);
}

function fillRoom(fill: v128, out: Occlusion): void {
  const share = mul(fill, fourth(out.shadows));
  out.diffuse = withFourth(out.diffuse, mix(out.diffuse, all(1), share));
  out.specular = withFourth(out.specular, mix(out.specular, all(1), share));
  out.shadows = mix(out.shadows, all(1), mul(share, all(ROOM_KEY_LIGHT)));
}

/**
 * Adds the workspace's surface to a pixel's sums, now or when its quad is full. `weight` is how much of its light gets
 * there, with the share of the pixel that it covers in the fourth lane. `layer` is −1 for an opaque surface. For others
 * it leaves the workspace's layers set, and returns the shading normal with the roughness.
 */
export function shade(band: Band, workspace: Workspace, sums: Sums, weight: v128, layer: i32): v128 {
  const surface = workspace.surface;
  const batch = surface.face.batch;
  const material = batch.material;
  if (band.film.wireWidth && batch.corners == 3 && !batch.palette) addWire(surface, band.film.wireWidth, sums, weight);
  if (batch.isUnlit) {
    const color = saturate(add(baseColor(surface), emission(surface, material)));
    sums.unlit = withFourth(add(sums.unlit, mul(color, weight)), sums.unlit);
    return all(0);
  }

  const quad = workspace.quad;
  const point = quad.point(quad.count++);
  const layers = workspace.layers;
  const lighting = band.lighting;
  const toEye = material.isExtended ? band.camera.towardsEye(surface.position) : all(0);
  findOcclusion(band, workspace, layer + 1, point);
  describe(surface, toEye, layer >= 0, point, layers);
  if (lighting.hasLampShadows) {
    point.rayOrigin = surface.rayOrigin;
    point.planeNormal = surface.planeNormal;
  }
  point.sum = changetype<usize>(sums) + offsetof<Sums>('lit');
  point.weight = material.isExtended ? withFourth(mul(weight, all(1 - layers.coat)), weight) : weight;
  if (v128.any_true(material.emissive))
    sums.lit = withFourth(add(sums.lit, mul(emission(surface, material), point.weight)), sums.lit);
  const normal = point.normal;
  if (material.isExtended) addLayers(band, workspace, point, weight);
  if (quad.count == 4) lightQuad(lighting, band.camera, quad);
  return normal;
}

function addLayers(band: Band, workspace: Workspace, point: ShadingPoint, weight: v128): void {
  const quad = workspace.quad;
  const layers = workspace.layers;
  if (i32x4.bitmask(f32x4.gt(point.sheen, all(0))) & 7) quad.hasSheen = true;
  if (scalar(fourth(point.tangent)) > 0) quad.hasAnisotropy = true;
  if (v128.any_true(layers.transmitted)) {
    const nv = saturate(dot(point.normal, band.camera.towardsEye(point.position)));
    const albedos = band.lighting.albedos.sample(v128.shuffle<f32>(nv, point.normal, 0, 7, 0, 7));
    const reflected = add(mul(fourth(point.albedo), first(albedos)), mul(fourth(point.f0), second(albedos)));
    layers.transmitted = withFourth(
      mul(layers.transmitted, mul(oneMinus(reflected), all(1 - layers.coat))),
      layers.transmitted,
    );
  }
  if (!layers.coat) return;

  // The coat is a second point: a white mirror, weighted by its Fresnel term.
  if (quad.count == 4) lightQuad(band.lighting, band.camera, quad);
  const coat = quad.point(quad.count++);
  memory.copy(changetype<usize>(coat), changetype<usize>(point), sizeOf<ShadingPoint>());
  coat.normal = layers.coatNormal;
  coat.f0 = all(1);
  coat.albedo = coat.sheen = coat.tangent = all(0);
  coat.weight = withFourth(mul(weight, all(layers.coat)), all(0));
}

/** A weight is zero along the opposite edge, so dividing by its slope gives the distance from that edge. */
function addWire(surface: Surface, width: f32, sums: Sums, weight: v128): void {
  const slopes = root(add(square(surface.face.weightsAcross), square(surface.face.weightsDown)));
  const wire = atMost(saturate(sub(all(0.5 * width + 0.5), leastOfThree(div(surface.weights, slopes)))), all(width));
  sums.unlit = withFourth(sums.unlit, add(sums.unlit, mul(wire, weight)));
}
