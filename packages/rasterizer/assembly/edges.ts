// A triangle's three edges side by side, in the first three lanes of a vector. The fourth is 0, which is inside.

import { EDGE_0, EDGE_1, EDGE_2, START_X, START_Y, STEP_X, STEP_Y, topLeftBias } from './batch';
import { centre, SUBPIXEL_BITS } from './simd';

export function ofEdges(triangle: usize, field: usize): v128 {
  const edge = triangle + field;
  return i32x4(load<i32>(edge, EDGE_0), load<i32>(edge, EDGE_1), load<i32>(edge, EDGE_2), 0);
}

export function first(edges: v128): v128 {
  return v128.shuffle<i32>(edges, edges, 0, 0, 0, 0);
}

export function second(edges: v128): v128 {
  return v128.shuffle<i32>(edges, edges, 1, 1, 1, 1);
}

export function third(edges: v128): v128 {
  return v128.shuffle<i32>(edges, edges, 2, 2, 2, 2);
}

export function stepped(values: v128, steps: v128, counts: v128): v128 {
  return i32x4.add(values, i32x4.mul(steps, counts));
}

/** How much each edge function can rise from the first pixel of a square. */
export function riseOver(stepsX: v128, stepsY: v128, side: i32): v128 {
  const zero = i32x4.splat(0);
  return i32x4.mul(i32x4.add(i32x4.max_s(stepsX, zero), i32x4.max_s(stepsY, zero)), i32x4.splat(side - 1));
}

export function fallOver(stepsX: v128, stepsY: v128, side: i32): v128 {
  return riseOver(i32x4.neg(stepsX), i32x4.neg(stepsY), side);
}

/** The edge functions at a pixel. Beyond i32 they saturate, which no step within a region can make up for. */
export function edgesAt(triangle: usize, stepsX: v128, stepsY: v128, x: i32, y: i32): v128 {
  const bias = topLeftBias(stepsX, stepsY);
  return i32x4(
    edgeAt(triangle + EDGE_0, i32x4.extract_lane(bias, 0), x, y),
    edgeAt(triangle + EDGE_1, i32x4.extract_lane(bias, 1), x, y),
    edgeAt(triangle + EDGE_2, i32x4.extract_lane(bias, 2), x, y),
    0,
  );
}

function edgeAt(edge: usize, bias: i32, x: i32, y: i32): i32 {
  const across = i64(load<i32>(edge, STEP_X)) * (centre(x) - load<i32>(edge, START_X));
  const down = i64(load<i32>(edge, STEP_Y)) * (centre(y) - load<i32>(edge, START_Y));
  return i32(min<i64>(max<i64>((across + down + bias) >> SUBPIXEL_BITS, i32.MIN_VALUE), i32.MAX_VALUE));
}
