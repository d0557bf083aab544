// Composites the see-through fragments of a pixel from near to far, keeping a transmittance for each sample. Carpenter,
// "The A-buffer, an antialiased hidden surface method", 1984.

import { MIN_BLURRING_ROUGHNESS } from '../src/layout';
import { Band, Fragments } from './band';
import { Face } from './face';
import { alphaOf } from './material';
import { enqueue, shade } from './shade';
import { add, all, fourth, greatestOfThree, mul, scalar, withFourth } from './vector';
import { Sums, Workspace } from './workspace';

/** Less than this changes no byte. */
const NEGLIGIBLE: f32 = 1e-4;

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

    const x = band.across(column, samples);
    const y = band.down(row, samples);
    const alpha = material.blends ? alphaAt(workspace, face, x, y) : f32(1);
    if (!alpha) continue;
    const weight = mul(weightOf(workspace, samples), all(alpha));
    let passing = all(1 - alpha);
    let transmitted = all(0);
    if (material.transmission && !face.batch.isUnlit) {
      // What lies behind depends on this one's material, so it cannot wait.
      workspace.single.addWeighted(face, x, y, weight, changetype<usize>(sums));
      shade(band, workspace, workspace.single, true);
      transmitted = workspace.quad.transmitted.lane(0);
    } else {
      enqueue(band, workspace, face, x, y, weight, sums);
    }

    if (scalar(greatestOfThree(transmitted)) > 0) {
      const point = workspace.point.place(face, x, y);
      const normal = workspace.quad.baseNormal.lane(0);
      const passage = workspace.passage;
      const toEye = band.camera.towardsEye(point.position);
      const backdrop = band.backdrop;
      const roughness = scalar(fourth(normal)) * min<f32>(max<f32>(2 * material.ior - 2, 0), 1);
      passage.cross(band.camera, point, normal, toEye, scalar(fourth(transmitted)));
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

function alphaAt(workspace: Workspace, face: Face, x: f32, y: f32): f32 {
  const batch = face.batch;
  if (!batch.alphas && !batch.material.colorMap && batch.material.blends)
    return min<f32>(max<f32>(f32x4.extract_lane(batch.color, 3), 0), 1);
  workspace.single.add(face, x, y);
  return scalar(alphaOf(workspace.single));
}

/** A cut-out is tested at each sample, so that the edges of its holes are smooth. */
function uncut(band: Band, workspace: Workspace, face: Face, column: i32, row: i32, samples: i32): i32 {
  let kept = 0;
  for (let from = 0; from < band.samples; from += 4) {
    for (let i = from; i < min(from + 4, band.samples); i++)
      workspace.single.add(face, band.across(column, 1 << i), band.down(row, 1 << i));
    kept |= i32x4.bitmask(f32x4.gt(alphaOf(workspace.single), all(0))) << from;
  }
  return kept & samples;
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
    const face = workspace.face(load<u32>(fragments.ids + i * 4));
    if (alphaAt(workspace, face, f32(column) + 0.5, f32(row) + 0.5) >= solidFrom) return i;
  }
  return -1;
}
