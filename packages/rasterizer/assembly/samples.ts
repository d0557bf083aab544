// Multisampling. For a target whose `isMultisampled` is true, a stamp is four samples of one pixel, where it is otherwise
// four pixels of a row; with eight samples a pixel has two stamps, side by side.

import {
  DEPTH_PER_X,
  DEPTH_PER_Y,
  EDGE_0,
  EDGE_BYTES,
  spread,
  START_X,
  START_Y,
  STEP_X,
  STEP_Y,
  topLeftBias,
} from './batch';
import { PIXEL_STAMP_BYTES, SAMPLE_EDGES, SAMPLE_REACH, SAMPLE_TERMS, SAMPLE_XS, SAMPLE_YS } from './scratch';
import { HALF_PIXEL, SUBPIXELS } from './simd';

/** Every sample lies a multiple of 2^this subpixels from its pixel's centre. */
const GRID_BITS = 4;

/** A target that never multisamples need not say so. */
export function isMultisampled<Target>(target: Target): bool {
  if (isDefined(target.isMultisampled)) return target.isMultisampled;
  return false;
}

/** `offsets` holds i32 x and y for each of 4 or 8 samples, in subpixels from the centre of the pixel. */
export function setSamples(scratch: usize, count: i32, offsets: usize): void {
  for (let i = 0; i < count; i++) {
    store<i32>(scratch + i * 4, load<i32>(offsets + i * 8), SAMPLE_XS);
    store<i32>(scratch + i * 4, load<i32>(offsets + i * 8, 4), SAMPLE_YS);
  }
  store<i32>(scratch, count * 4, PIXEL_STAMP_BYTES);
  store<i32>(scratch, sampleReach(count), SAMPLE_REACH);
}

/** No sample is more subpixels than this across or down from the centre of its pixel. */
export function sampleReach(count: i32): i32 {
  return HALF_PIXEL - HALF_PIXEL / count;
}

/** How depth changes from the centre of a pixel to the samples of a stamp. `stamp` is 0, or 16 for the second. */
export function sampleTerms(scratch: usize, stamp: usize, perX: v128, perY: v128): v128 {
  return f32x4.add(
    f32x4.mul(perX, f32x4.convert_i32x4_s(v128.load(scratch + stamp, SAMPLE_XS))),
    f32x4.mul(perY, f32x4.convert_i32x4_s(v128.load(scratch + stamp, SAMPLE_YS))),
  );
}

/** Fills `SAMPLE_TERMS` and `SAMPLE_EDGES` for a large triangle. */
export function setUpSamples(scratch: usize, triangle: usize): void {
  const last = load<usize>(scratch, PIXEL_STAMP_BYTES) - 16;
  // With four samples the second stamp repeats the first.
  for (let stamp: usize = 0; stamp < 32; stamp += 16) {
    const own = min(stamp, last);
    const terms = sampleTerms(scratch, own, spread(triangle, DEPTH_PER_X), spread(triangle, DEPTH_PER_Y));
    v128.store(scratch + stamp, terms, SAMPLE_TERMS);
    for (let i: usize = 0; i < 3; i++) {
      v128.store(
        scratch + stamp + i * 32,
        edgeOffsets(scratch + own, triangle + EDGE_0 + i * EDGE_BYTES),
        SAMPLE_EDGES,
      );
    }
  }
}

/** An edge's function has been divided by `SUBPIXELS`. The remainder is the same at every centre, and counts here. */
function edgeOffsets(samples: usize, edge: usize): v128 {
  const stepX = spread(edge, STEP_X);
  const stepY = spread(edge, STEP_Y);
  const half = i32x4.splat(HALF_PIXEL);
  const across = i32x4.mul(stepX, i32x4.sub(half, spread(edge, START_X)));
  const down = i32x4.mul(stepY, i32x4.sub(half, spread(edge, START_Y)));
  const remainder = v128.and(i32x4.add(i32x4.add(across, down), topLeftBias(stepX, stepY)), i32x4.splat(SUBPIXELS - 1));
  const change = i32x4.add(
    i32x4.mul(stepX, i32x4.shr_s(v128.load(samples, SAMPLE_XS), GRID_BITS)),
    i32x4.mul(stepY, i32x4.shr_s(v128.load(samples, SAMPLE_YS), GRID_BITS)),
  );
  return i32x4.shr_s(i32x4.add(change, i32x4.shr_s(remainder, GRID_BITS)), 8 - GRID_BITS);
}

/** For each edge, a bound on how far its function at a sample is from that at the centre. */
export function sampleMargins(stepsX: v128, stepsY: v128): v128 {
  const sixteenth = i32x4.shr_s(i32x4.add(i32x4.abs(stepsX), i32x4.abs(stepsY)), GRID_BITS);
  return i32x4.sub(i32x4.shl(i32x4.add(sixteenth, i32x4.splat(1)), 3), sixteenth);
}

/** The greatest or the least of `SAMPLE_TERMS`, in all lanes. */
export function extremeSampleTerm(scratch: usize, greatest: bool): v128 {
  const sign = f32x4.splat(greatest ? 1 : -1);
  let terms = f32x4.pmax(
    f32x4.mul(v128.load(scratch, SAMPLE_TERMS), sign),
    f32x4.mul(v128.load(scratch, SAMPLE_TERMS + 16), sign),
  );
  terms = f32x4.pmax(terms, v128.shuffle<f32>(terms, terms, 2, 3, 0, 1));
  return f32x4.mul(f32x4.pmax(terms, v128.shuffle<f32>(terms, terms, 1, 0, 3, 2)), sign);
}
