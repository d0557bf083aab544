// The greatest distance between two points, by branch and bound over pairs of boxes (Har-Peled, "A Practical Approach for
// Computing the Diameter of a Point Set", 2001).

import { fillInSteps, inPieces, type Steps } from '@zb/geometry/internal';

const LEAF_POINTS = 16;
const PAIRS_PER_STEP = 4096;

interface Box {
  readonly points: Uint32Array;
  readonly min: number[];
  readonly max: number[];
  halves?: Box[];
}

export function* diameter(positions: Float32Array): Steps<number> {
  const root = yield* boundsOf(positions);
  const pairs = [[root, root]];
  let best = 0;
  for (let pair, turn = 1; (pair = pairs.pop()); turn++) {
    if (turn % PAIRS_PER_STEP === 0) yield;
    const [a, b] = pair[0].points.length < pair[1].points.length ? [pair[1], pair[0]] : pair;
    if (reach(a, b) <= best) continue;
    if (a.points.length > LEAF_POINTS) {
      a.halves ??= yield* split(positions, a);
      pairs.push(...a.halves.map((half) => [half, b]).sort(([p], [q]) => reach(p, b) - reach(q, b)));
      continue;
    }
    for (const p of a.points) {
      for (const q of b.points) {
        let squared = 0;
        for (let axis = 0; axis < 3; axis++) squared += (positions[3 * p + axis] - positions[3 * q + axis]) ** 2;
        best = Math.max(best, squared);
      }
    }
  }
  return Math.sqrt(best);
}

export function* boundsOf(positions: Float32Array): Steps<Box> {
  return yield* boxOf(positions, yield* fillInSteps(new Uint32Array(positions.length / 3), (i) => i));
}

function* boxOf(positions: Float32Array, points: Uint32Array): Steps<Box> {
  const box = { points, min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
  yield* inPieces(points.length, (start, end) => {
    for (let i = start; i < end; i++) {
      for (let axis = 0; axis < 3; axis++) {
        box.min[axis] = Math.min(box.min[axis], positions[3 * points[i] + axis]);
        box.max[axis] = Math.max(box.max[axis], positions[3 * points[i] + axis]);
      }
    }
  });
  return box;
}

/** Reorders the box's points, which its halves then share. */
function* split(positions: Float32Array, { points, min, max }: Box): Steps<Box[]> {
  const sides = max.map((high, axis) => high - min[axis]);
  const axis = sides.indexOf(Math.max(...sides));
  // Points in one place count once.
  if (!sides[axis]) return [yield* boxOf(positions, points.subarray(0, 1))];
  let lows = 0;
  yield* inPieces(points.length, (start, end) => {
    for (let i = start; i < end; i++) {
      const point = points[i];
      if (positions[3 * point + axis] > min[axis] + sides[axis] / 2) continue;
      points[i] = points[lows];
      points[lows++] = point;
    }
  });
  yield;
  return [yield* boxOf(positions, points.subarray(0, lows)), yield* boxOf(positions, points.subarray(lows))];
}

/** The square of the greatest distance from one box to another. */
function reach(a: Box, b: Box): number {
  let squared = 0;
  for (let axis = 0; axis < 3; axis++) squared += Math.max(a.max[axis] - b.min[axis], b.max[axis] - a.min[axis]) ** 2;
  return squared;
}
