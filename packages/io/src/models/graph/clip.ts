// These formats animate Euler angles, pivots and stacks of transforms. Sampled, they become glTF's tracks.

import type { RigNode, Track } from '@zb/geometry';
import { decomposed, type Steps } from '@zb/geometry/internal';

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
export function sampleTimes(keys: Iterable<number>, { start, end }: Span): number[] {
  const inside = [...new Set(keys)].filter((key) => key > start && key < end).sort((a, b) => a - b);
  const times = [start];
  for (const key of end > start ? [...inside, end] : []) {
    const from = times[times.length - 1];
    const count = Math.min(Math.round((key - from) * SAMPLES_PER_SECOND), MAX_SAMPLES);
    for (let i = 1; i < count; i++) times.push(from + ((key - from) * i) / count);
    times.push(key);
  }
  return times;
}

/** A track for each property that `poseAt` gives, unless it always has the value of `rest`. */
export function* bakeTracks(
  node: number,
  rest: RigNode,
  times: readonly number[],
  poseAt: (time: number) => RigNode,
): Steps<Track[]> {
  const poses: RigNode[] = [];
  for (const time of times) if (poses.push(decomposed(poseAt(time))) % 256 === 1) yield;
  const still = decomposed(rest);
  const keys = Float32Array.from(times, (time) => time - times[0]);
  return PATHS.flatMap((path) => {
    const width = poses[0][path]?.length;
    if (!width) return [];
    const values = new Float32Array(width * poses.length);
    poses.forEach((pose, i) => values.set(pose[path] ?? [], width * i));
    if (!values.every(Number.isFinite)) throw new RangeError('an animation has values that are not finite');
    if (values.some((value, i) => value !== values[i % width])) return { node, path, times: keys, values };
    const first = values.slice(0, width);
    return first.every((value, i) => value === Math.fround(still[path]?.[i] ?? NaN))
      ? []
      : { node, path, times: keys.slice(0, 1), values: first };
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
