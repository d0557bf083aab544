// Ear clipping takes up to the square of a polygon's corners, and cannot pause.

import { awaited, completeTriangles, flattenPolygon, isConvex, type Steps } from '@zb/geometry/internal';
import { TaskRunner } from '../threads/task-runner';
import type { Source } from './source';

/** A tangle of more corners takes too long for one step. */
const LONG = 2 ** 12;

/** `triangulate`, in steps. */
export function* triangulateLarge(
  source: Source,
  positions: Float64Array,
  corners: Uint32Array,
  onConcave: () => void,
): Steps<number[]> {
  const flat = flattenPolygon(positions, corners);
  if (isConvex(flat)) return completeTriangles([], corners);
  onConcave();
  return completeTriangles(yield* clipEars(source, flat), corners);
}

/** For a polygon whose corners are all of `positions`: its outline, and then a hole from each of `holes`. */
export function triangulateWithHoles(
  source: Source,
  positions: ArrayLike<number>,
  holes: readonly number[],
): Steps<number[]> {
  const corners = Array.from({ length: positions.length / 3 }, (_, i) => i);
  return clipEars(source, flattenPolygon(positions, corners, holes[0]), holes);
}

function* clipEars({ signal }: Source, flat: readonly number[], holes?: readonly number[]): Steps<number[]> {
  const runner = new TaskRunner(() => import('@zb/vendor/earcut'), signal);
  const triangles = yield* awaited(runner.run({ flat: Float64Array.from(flat), holes }, flat.length > 2 * LONG));
  return Array.from(triangles ?? []);
}
