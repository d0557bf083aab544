// The painter's algorithm: the depth sort of Newell, Newell and Sancha, "A solution to the hidden surface problem",
// 1972, without the tests that put its mistakes right.

import { defineMethod, type Counters, type Frame, type Method } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { Canvas } from './canvas';
import { depthSort } from './depth-sort';

/**
 * Paints whole triangles from back to front, by their farthest corners. That is right when no two overlap both on the
 * screen and in depth. It counts `polygons`, `comparisons` and `writes`.
 */
export function painter(): Method {
  return defineMethod({ name: 'painter', space: 'object', solve });
}

function* solve(frame: Frame): Steps<Counters> {
  const canvas = yield* Canvas.create(frame);
  const { order, comparisons } = yield* depthSort(frame, canvas);
  for (let polygon = 0; polygon < order.length; polygon++) {
    canvas.paint(order[polygon], polygon);
    if (frame.meter.shouldYield()) yield;
  }
  return { ...(yield* canvas.finish()), comparisons };
}
