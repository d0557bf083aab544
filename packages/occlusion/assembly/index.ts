// The kernel of `OcclusionBuffer`. Matrices and queries arrive in the frame's exchange: see src/layout.ts.

import { ANSWERS, BOX_NUMBERS, MATRIX, QUERIES, SPHERE_NUMBERS } from '../src/layout';
import { FrameState, HEXAGON, MODEL_TO_SCREEN, WORLD_TO_SCREEN } from './frame';
import { findHexagon, hidesHexagon } from './hexagon';
import { areFinite, multiply } from './matrix';
import { highHalves, lowHalves } from '@zb/rasterizer/assembly';

/** One step of float32, relative. A shape given in float32 may have been rounded inwards by half of it. */
const FLOAT32_STEP: f64 = 1.0 / f64(1 << 23);

export function frameBytes(width: i32, height: i32): f64 {
  return FrameState.bytes(width, height);
}

export function createFrame(frame: FrameState, width: i32, height: i32): void {
  frame.create(width, height);
}

/** Returns false, and does nothing, unless the matrix is finite. */
export function begin(frame: FrameState, zeroToOne: bool, reversed: bool): bool {
  if (!frame.matrixIsFinite) return false;
  frame.begin(zeroToOne, reversed);
  return true;
}

/** Returns false, and does nothing, unless the matrix is finite. */
export function draw(
  frame: FrameState,
  clusters: usize,
  count: i32,
  culledFaces: i32,
  innerFaces: i32,
  isBox: bool,
): bool {
  if (!frame.matrixIsFinite) return false;
  frame.enqueue(clusters, count, culledFaces, innerFaces, isBox);
  return true;
}

export function flush(frame: FrameState): void {
  frame.flush();
}

export function depthAt(frame: FrameState, x: i32, y: i32): f32 {
  return load<f32>(frame.pyramid.pixelAt(x, y));
}

/** The least and greatest of one coordinate, each moved out by `rounding` times its size. */
function extentOf(box: usize, axis: usize, rounding: v128): v128 {
  const extent = v128.load64_lane(box + axis * 8, v128.load64_zero(box + axis * 8), 1, 24);
  return f64x2.add(extent, f64x2.mul(f64x2.abs(extent), rounding));
}

export function testBoxes(frame: FrameState, count: i32, wereFloat32: bool, hasMatrix: bool): void {
  frame.flush();
  const m = frame.at(hasMatrix ? MODEL_TO_SCREEN : WORLD_TO_SCREEN);
  if (hasMatrix) {
    if (!frame.matrixIsFinite) return memory.fill(frame.at(ANSWERS), 1, count);
    multiply(frame.at(WORLD_TO_SCREEN), frame.at(MATRIX), m);
  }
  const footprint = frame.footprint;
  const rounding = wereFloat32 ? f64x2(-FLOAT32_STEP, FLOAT32_STEP) : f64x2.splat(0);
  for (let i = 0, box = frame.at(QUERIES); i < count; i++, box += BOX_NUMBERS * 8) {
    const xs = extentOf(box, 0, rounding);
    const ys = extentOf(box, 1, rounding);
    const zs = extentOf(box, 2, rounding);
    const finite = v128.and(v128.and(areFinite(xs), areFinite(ys)), areFinite(zs));
    const ordered = v128.and(f64x2.le(lowHalves(xs, ys), highHalves(xs, ys)), f64x2.le(zs, highHalves(zs, zs)));
    const isVisible =
      !i64x2.all_true(v128.and(finite, ordered)) ||
      (footprint.ofBox(m, xs, ys, zs) &&
        !frame.pyramid.hides(footprint.rectangle, footprint.nearest) &&
        mayShow(frame, m, xs, ys, zs));
    store<bool>(frame.at(ANSWERS) + i, isVisible);
  }
}

/** For a box whose footprint is not hidden. */
function mayShow(frame: FrameState, m: usize, xs: v128, ys: v128, zs: v128): bool {
  const footprint = frame.footprint;
  if (footprint.mayClip) return true;
  findHexagon(frame.at(HEXAGON), m, xs, ys, zs);
  return !hidesHexagon(frame.pyramid, frame.at(HEXAGON), footprint.rectangle, footprint.nearest);
}

export function testSpheres(frame: FrameState, count: i32, wereFloat32: bool): void {
  frame.flush();
  const footprint = frame.footprint;
  for (let i = 0, sphere = frame.at(QUERIES); i < count; i++, sphere += SPHERE_NUMBERS * 8) {
    let radius = load<f64>(sphere, 24);
    let isVisible = true;
    if (radius >= 0 && i64x2.all_true(v128.and(areFinite(v128.load(sphere)), areFinite(v128.load(sphere, 16))))) {
      if (wereFloat32)
        radius +=
          (radius + abs(load<f64>(sphere)) + abs(load<f64>(sphere, 8)) + abs(load<f64>(sphere, 16))) * FLOAT32_STEP;
      isVisible =
        footprint.ofSphere(
          frame.at(WORLD_TO_SCREEN),
          v128.load64_splat(sphere),
          v128.load64_splat(sphere, 8),
          v128.load64_splat(sphere, 16),
          f64x2.splat(radius),
        ) && !frame.pyramid.hides(footprint.rectangle, footprint.nearest);
    }
    store<bool>(frame.at(ANSWERS) + i, isVisible);
  }
}

export * from '@zb/rasterizer/assembly/clustering';
