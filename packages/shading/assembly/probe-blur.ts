// A few directions and taps leave faint overlapping shadows on the probes, which this blurs away: along the rows, and
// then along the columns. Beyond the nearest, probes count in opposite pairs, so that an even gradient stays as it is and
// a crease or an edge stops the blur on both sides.

import { Camera } from './camera';
import { at } from './memory';
import { Occlusion } from './occlusion';
import { Probes } from './probes';
import { add, all, atLeast, atMost, div, first, fourth, mul, oneMinus, saturate, second, sub, third } from './vector';

/** The share of the picture that it reaches to each side. */
const REACH: f32 = 0.04;
const MAX_PAIRS = 6;
const PAIR_STEP = 2;

/** A sharper turn than two directions could make is a real one. */
const MAX_BEND: f32 = 0.12;

/** For four probes side by side: how alike they are to the four at another index, from 0 to 1. */
function likeness(probes: Probes, index: i32, other: i32, perLength: v128): v128 {
  let cosine = all(0);
  let step = all(0);
  for (let axis = 0; axis < 3; axis++) {
    const normal = probes.lanes(3 + axis, index);
    const otherNormal = probes.lanes(3 + axis, other);
    cosine = add(cosine, mul(normal, otherNormal));
    step = add(step, mul(sub(probes.lanes(axis, other), probes.lanes(axis, index)), add(normal, otherNormal)));
  }
  return mul(saturate(mul(sub(cosine, all(0.88)), all(10))), saturate(oneMinus(mul(f32x4.abs(step), perLength))));
}

/** `lights` is 1 for each key light whose shadow is blurred too. `weights` is scratch. */
export function blurRow(
  probes: Probes,
  camera: Camera,
  lights: v128,
  row: i32,
  isAcross: bool,
  from: usize,
  to: usize,
  weights: usize,
): void {
  const step = isAcross ? 1 : probes.stride;
  const size = camera.pixelSize;
  const most = min(i32(REACH * sqrt(f32(probes.columns * probes.rows))) / PAIR_STEP, MAX_PAIRS);
  for (let column = 0; column < probes.columns; column += 4) {
    const index = probes.indexOf(column, row);
    const normals = v128.or(v128.or(probes.lanes(3, index), probes.lanes(4, index)), probes.lanes(5, index));
    if (!v128.any_true(normals)) continue;
    const across = add(mul(probes.lanes(0, index), first(size)), mul(probes.lanes(1, index), second(size)));
    const pixel = add(across, add(mul(probes.lanes(2, index), third(size)), fourth(size)));
    const perLength = div(first(probes.toLattice), atLeast(add(pixel, pixel), all(1e-20)));

    const before = likeness(probes, index, index - step, perLength);
    const after = likeness(probes, index, index + step, perLength);
    v128.store(weights, before);
    v128.store(weights, after, 16);
    const room = isAcross ? min(column, probes.columns - 4 - column) : min(row, probes.rows - 1 - row);
    let weight = atMost(before, after);
    let pairs = 0;
    while (pairs < min(most, room / PAIR_STEP) && v128.any_true(weight)) {
      const offset = ++pairs * PAIR_STEP * step;
      const alike = atMost(
        likeness(probes, index, index - offset, perLength),
        likeness(probes, index, index + offset, perLength),
      );
      weight = atMost(weight, mul(alike, all(1 - f32(pairs * pairs) / f32((most + 1) * (most + 1)))));
      v128.store(weights + pairs * 16, weight, 16);
    }
    for (let lane = 0; lane < min(4, probes.columns - column); lane++) {
      blur(at<Occlusion>(from, index + lane), at<Occlusion>(to, index + lane), lights, step, pairs, weights + lane * 4);
    }
  }
}

function blur(own: Occlusion, out: Occlusion, lights: v128, step: i32, pairs: i32, weights: usize): void {
  let diffuse = own.diffuse;
  let specular = own.specular;
  let shadows = own.shadows;
  let sum = all(1);
  for (let side = 0; side < 2; side++) {
    if (!load<f32>(weights + side * 16)) continue;
    const other = at<Occlusion>(changetype<usize>(own), side ? step : -step);
    const weight = mul(v128.load32_splat(weights + side * 16), all(0.6));
    diffuse = add(diffuse, mul(other.diffuse, weight));
    specular = add(specular, mul(other.specular, weight));
    shadows = add(shadows, mul(other.shadows, weight));
    sum = add(sum, weight);
  }

  let shadowSum = sum;
  for (let pair = 1; pair <= pairs && load<f32>(weights + pair * 16, 16) > 0; pair++) {
    const a = at<Occlusion>(changetype<usize>(own), -pair * PAIR_STEP * step);
    const b = at<Occlusion>(changetype<usize>(own), pair * PAIR_STEP * step);
    const alike = v128.load32_splat(weights + pair * 16, 16);
    const both = add(a.diffuse, b.diffuse);
    const weight = mul(alike, fourth(straightness(both, own.diffuse)));
    diffuse = add(diffuse, mul(both, weight));
    specular = add(specular, mul(add(a.specular, b.specular), weight));
    sum = add(sum, add(weight, weight));

    const bothShadows = add(a.shadows, b.shadows);
    const shadowWeights = mul(alike, straightness(bothShadows, own.shadows));
    shadows = add(shadows, mul(bothShadows, shadowWeights));
    shadowSum = add(shadowSum, add(shadowWeights, shadowWeights));
  }
  const scale = div(all(1), sum);
  out.diffuse = mul(diffuse, scale);
  out.specular = mul(specular, scale);
  out.shadows = add(own.shadows, mul(sub(div(shadows, shadowSum), own.shadows), lights));
}

function straightness(both: v128, middle: v128): v128 {
  return saturate(sub(all(2), mul(f32x4.abs(sub(both, add(middle, middle))), all(1 / MAX_BEND))));
}
