// Composites the see-through fragments of a pixel from near to far, keeping a transmittance for each sample. Carpenter,
// "The A-buffer, an antialiased hidden surface method", 1984.

import { MIN_BLURRING_ROUGHNESS } from '../src/layout';
import { Band, Fragments } from './band';
import { Face } from './face';
import { alphaOf } from './material';
import { shade } from './shade';
import { add, all, fourth, greatestOfThree, mul, scalar, withFourth } from './vector';
import { Sums, Workspace } from './workspace';

/** Less than this changes no byte. */
const NEGLIGIBLE: f32 = 1e-4;

/** Places the workspace's surface in the middle of some samples, which lies inside the face as the pixel's centre may not. */
export function placeAt(band: Band, workspace: Workspace, face: Face, column: i32, row: i32, samples: i32): void {
  const centroid = band.centroids + samples * 16;
  workspace.surface.place(face, f32(column) + load<f32>(centroid), f32(row) + load<f32>(centroid, 4));
}

/** How much of the pixel's light comes from what lies next behind some samples. */
export function weightOf(workspace: Workspace, samples: i32): v128 {
  let sum = all(0);
  for (let rest = samples; rest; rest &= rest - 1) sum = add(sum, v128.load(workspace.transmittances + ctz(rest) * 16));
  return sum;
}

/** Returns the samples at which the opaque surface is still to be added. */
export function addFragments(
  band: Band,
  fragments: Fragments,
  workspace: Workspace,
  sums: Sums,
  column: i32,
  row: i32,
  pixel: i32,
): i32 {
  const transmittances = workspace.transmittances;
  for (let i = 0; i < band.samples; i++) v128.store(transmittances + i * 16, all(1 / f32(band.samples)));
  let open = (1 << band.samples) - 1;
  // The samples that have entered a volume, and those that see the backdrop in place of the opaque surface.
  let inside = 0;
  let diverted = 0;
  let behind = all(0);

  const start = load<i32>(fragments.starts + pixel * 4);
  for (let i = start, end = load<i32>(fragments.starts + pixel * 4, 4); i < end && open; i++) {
    let samples = open & load<u8>(fragments.masks + i);
    if (!samples) continue;
    const face = workspace.face(load<u32>(fragments.ids + i * 4));
    const material = face.batch.material;
    const isVolume = material.transmission > 0 && material.thickness > 0;
    // Entering a volume accounts for leaving it.
    if (isVolume && !face.isFront) samples &= ~inside;
    if (material.alphaCutoff) samples = uncut(band, workspace, face, column, row, samples);
    if (!samples) continue;

    placeAt(band, workspace, face, column, row, samples);
    const alpha = material.blends ? alphaOf(workspace.surface) : f32(1);
    if (!alpha) continue;
    const normal = shade(band, workspace, sums, mul(weightOf(workspace, samples), all(alpha)), i - start);

    let passing = all(1 - alpha);
    const transmitted = workspace.layers.transmitted;
    if (material.transmission && !face.batch.isUnlit && scalar(greatestOfThree(transmitted)) > 0) {
      const passage = workspace.passage;
      const toEye = band.camera.towardsEye(workspace.surface.position);
      const backdrop = band.backdrop;
      const roughness = scalar(fourth(normal)) * min<f32>(max<f32>(2 * material.ior - 2, 0), 1);
      passage.cross(band.camera, workspace.surface, normal, toEye, scalar(fourth(transmitted)));
      passing = withFourth(add(passing, mul(mul(transmitted, passage.transmittance), all(alpha))), passing);
      if (isVolume) inside |= samples;
      if (backdrop && samples & ~diverted && (isVolume || roughness > MIN_BLURRING_ROUGHNESS)) {
        behind = passage.look(backdrop, band.lighting, band.camera, toEye, roughness);
        diverted |= samples;
      }
    }
    for (let rest = samples; rest; rest &= rest - 1) {
      const address = transmittances + ctz(rest) * 16;
      const left = mul(v128.load(address), passing);
      v128.store(address, left);
      if (!v128.any_true(f32x4.gt(left, all(NEGLIGIBLE)))) open ^= rest & -rest;
    }
  }

  if (open & diverted) {
    const weight = weightOf(workspace, open & diverted);
    sums.lit = add(sums.lit, withFourth(mul(behind, weight), mul(weight, all(1 - scalar(fourth(behind))))));
    sums.page = add(sums.page, mul(weight, fourth(behind)));
  }
  return open & ~diverted;
}

/** A cut-out is tested at each sample, so that the edges of its holes are smooth. */
function uncut(band: Band, workspace: Workspace, face: Face, column: i32, row: i32, samples: i32): i32 {
  let kept = samples;
  for (let rest = samples; rest; rest &= rest - 1) {
    placeAt(band, workspace, face, column, row, rest & -rest);
    if (!alphaOf(workspace.surface)) kept ^= rest & -rest;
  }
  return kept;
}

/** For one sample a pixel: the index of the first fragment whose alpha is `solidFrom` or more, or −1. */
export function firstSolid(
  fragments: Fragments,
  workspace: Workspace,
  column: i32,
  row: i32,
  pixel: i32,
  solidFrom: f32,
): i32 {
  for (
    let i = load<i32>(fragments.starts + pixel * 4), end = load<i32>(fragments.starts + pixel * 4, 4);
    i < end;
    i++
  ) {
    workspace.surface.place(workspace.face(load<u32>(fragments.ids + i * 4)), f32(column) + 0.5, f32(row) + 0.5);
    if (alphaOf(workspace.surface) >= solidFrom) return i;
  }
  return -1;
}
