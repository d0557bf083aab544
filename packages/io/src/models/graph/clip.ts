// These formats animate Euler angles, pivots and stacks of transforms. Sampled, they become glTF's tracks.

import type { RigNode, Track } from '@zb/geometry';
import { decomposed, eachInSteps, fillInSteps, type Steps } from '@zb/geometry/internal';
import { NumberList } from './cursor';
import { sortedInSteps } from './sort';

/** A stretch of the file's time, in seconds. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

const SAMPLES_PER_SECOND = 30;
/** Between two keys, so that a clip's size follows its file's. */
const MAX_SAMPLES = 64;
/** How long before a step's key the old value is sampled. */
export const BEFORE_STEP = 1e-4;

const PATHS = ['translation', 'rotation', 'scale', 'weights'] as const;

/** The keys that lie in the span, its ends, and enough between them to follow a curve. */
export function* sampleTimes(keys: Iterable<number>, { start, end }: Span): Steps<Float64Array> {
  const inside = end > start ? [end] : [];
  yield* eachInSteps(keys, (key) => key > start && key < end && inside.push(key));
  const times = new NumberList();
  let from = start;
  times.push(start);
  yield* eachInSteps(yield* sortedInSteps(inside, (a, b) => a - b), (key) => {
    if (key === from) return;
    const count = Math.min(Math.round((key - from) * SAMPLES_PER_SECOND), MAX_SAMPLES);
    for (let i = 1; i < count; i++) times.push(from + ((key - from) * i) / count);
    times.push((from = key));
  });
  return yield* times.toArray();
}

/** A track for each property that `poseAt` gives, unless it always has the value of `rest`. */
export function* bakeTracks(
  node: number,
  rest: RigNode,
  times: Float64Array,
  poseAt: (time: number) => RigNode,
): Steps<Track[]> {
  const [first, still] = [decomposed(poseAt(times[0])), decomposed(rest)];
  const columns = PATHS.flatMap((path) => {
    const width = first[path]?.length;
    return width ? { path, width, values: new Float32Array(width * times.length), varies: false } : [];
  });
  const sample = (i: number): void => {
    const pose = i > 0 ? decomposed(poseAt(times[i])) : first;
    for (const column of columns) {
      const { path, width, values } = column;
      for (let k = 0, at = width * i; k < width; k++, at++) {
        values[at] = pose[path]?.[k] ?? 0;
        if (!Number.isFinite(values[at])) throw new RangeError('an animation has values that are not finite');
        column.varies ||= values[at] !== values[k];
      }
    }
  };
  // One pose may take in a whole skeleton.
  for (let i = 0; i < times.length; i++, yield) sample(i);
  const keys = yield* fillInSteps(new Float32Array(times.length), (i) => times[i] - times[0]);
  return columns.flatMap(({ path, width, values, varies }) => {
    if (varies) return { node, path, times: keys, values };
    const only = values.slice(0, width);
    return only.every((value, i) => value === Math.fround(still[path]?.[i] ?? NaN))
      ? []
      : { node, path, times: keys.slice(0, 1), values: only };
  });
}

/** The last of the rising `times` that is not after `time`, or −1. */
export function keyBefore(times: ArrayLike<number>, time: number): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
