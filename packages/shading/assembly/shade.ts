// Shades up to four points of one batch: surface, then occlusion, then material, then light.

import { Band } from './band';
import { Face } from './face';
import { findOcclusion } from './find-occlusion';
import { Lanes } from './lanes';
import { lightLayer } from './light';
import { baseColor, colored, describe } from './material';
import { Surface } from './surface';
import { add, all, atMost, div, mul, oneMinus, root, saturate, square, sub } from './vector';
import { QUEUES, Sums, Workspace } from './workspace';

/** `share` is how much of a point's light gets to its pixel, with the part of the pixel that it covers in the fourth lane. */
export function enqueue(band: Band, workspace: Workspace, face: Face, x: f32, y: f32, share: v128, sums: Sums): void {
  let index = 0;
  while (index < QUEUES && !(workspace.queue(index).count && workspace.queue(index).batch == face.batch)) index++;
  if (index == QUEUES) {
    for (index = 0; index < QUEUES - 1 && workspace.queue(index).count;) index++;
    if (workspace.queue(index).count) shade(band, workspace, workspace.queue(index), false);
  }
  const queue = workspace.queue(index);
  queue.addWeighted(face, x, y, share, changetype<usize>(sums));
  if (queue.count == 4) shade(band, workspace, queue, false);
}

/** Adds the points to their pixels' sums, and clears the surface. For those `seenThrough`, the quad then says what passes. */
export function shade(band: Band, workspace: Workspace, surface: Surface, seenThrough: bool): void {
  const batch = surface.batch;
  const material = batch.material;
  const quad = workspace.quad;
  const radiance = quad.radiance;
  let coat = all(0);
  if (batch.isUnlit) {
    surface.locate();
    baseColor(surface, radiance);
  } else {
    surface.place();
    findOcclusion(band, workspace, surface);
    quad.toEye.towards(band.camera.eye, surface.position);
    describe(surface, seenThrough, quad);
    if (band.lighting.hasLampShadows) findRayOrigins(workspace, surface);
    const underneath = lightLayer(band.lighting, surface, quad);
    if (material.clearcoat) coat = quad.coat;
    if (seenThrough) quad.transmitted.scale(mul(underneath, oneMinus(coat)));
  }
  if (v128.any_true(material.emissive))
    radiance.blend(radiance, all(1), colored(surface, material.emissive, material.emissiveMap, quad.half), all(1));
  if (v128.any_true(coat)) addCoat(band, workspace, surface);

  if (batch.isUnlit) radiance.set(saturate(radiance.x), saturate(radiance.y), saturate(radiance.z));
  radiance.w = batch.isUnlit ? all(0) : all(1);
  accumulate(surface, radiance, batch.isUnlit ? offsetof<Sums>('unlit') : offsetof<Sums>('lit'));
  if (band.film.wireWidth && batch.corners == 3 && !batch.palette) addWire(surface, band.film.wireWidth, radiance);
  surface.clear();
}

function findRayOrigins(workspace: Workspace, surface: Surface): void {
  for (let lane = 0; lane < 4; lane++) {
    const point = workspace.point.place(surface.face(lane), surface.across(lane), surface.down(lane));
    workspace.quad.rayOrigins.setRow(lane, point.rayOrigin);
    workspace.quad.planeNormals.setRow(lane, point.planeNormal);
  }
}

/** The coat is a second layer: a white mirror, weighted by its Fresnel term. */
function addCoat(band: Band, workspace: Workspace, surface: Surface): void {
  const quad = workspace.quad;
  const base = quad.sheen;
  base.copy(quad.radiance);
  quad.normal.copy(quad.coatNormal);
  quad.f0.setAll(all(1));
  quad.albedo.setAll(all(0));
  quad.hasSheen = quad.hasAnisotropy = false;
  lightLayer(band.lighting, surface, quad);
  quad.radiance.blend(base, oneMinus(quad.coat), quad.radiance, quad.coat);
}

function accumulate(surface: Surface, values: Lanes, field: usize): void {
  values.transpose(values.x, values.y, values.z, values.w);
  for (let lane = 0; lane < surface.count; lane++) {
    const sum = surface.target(lane) + field;
    v128.store(
      sum,
      add(v128.load(sum), surface.isSquare ? values.row(lane) : mul(values.row(lane), surface.shares.row(lane))),
    );
  }
}

/** A weight is zero along the opposite edge, so dividing by its slope gives the distance from that edge. */
function addWire(surface: Surface, width: f32, scratch: Lanes): void {
  let distance = all(Infinity);
  for (let corner = 0; corner < 3; corner++) {
    const slope = root(add(square(surface.weightsAcross.row(corner)), square(surface.weightsDown.row(corner))));
    distance = atMost(div(surface.weights.row(corner), slope), distance);
  }
  scratch.setAll(all(0));
  scratch.w = atMost(saturate(sub(all(0.5 * width + 0.5), distance)), all(width));
  accumulate(surface, scratch, offsetof<Sums>('unlit'));
}
