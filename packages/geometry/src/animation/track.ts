// Appendix C of the glTF 2.0 specification.

import { slerp, type Quat } from '@zb/math';
import type { Track } from './rig';

export function sampleTrack({ path, times, values, interpolation = 'linear' }: Track, time: number): number[] {
  const isCubic = interpolation === 'cubic';
  const width = values.length / times.length / (isCubic ? 3 : 1);
  const element = (index: number): number[] => Array.from(values.subarray(width * index, width * (index + 1)));
  const valueAt = (key: number): number[] => element(isCubic ? 3 * key + 1 : key);

  // Keys are float32, so 0.1 s would otherwise fall just short of the step that was keyed there.
  const key = lastKeyUpTo(times, Math.fround(time));
  if (key < 0 || key === times.length - 1 || interpolation === 'step') return valueAt(Math.max(key, 0));
  const duration = times[key + 1] - times[key];
  const t = Math.max(time - times[key], 0) / duration;
  const [from, to] = [valueAt(key), valueAt(key + 1)];
  if (isCubic) return hermite(from, element(3 * key + 2), element(3 * key + 3), to, t, duration);
  if (path === 'rotation') return [...slerp(unitQuat(from), unitQuat(to), t)];
  return from.map((value, i) => value + t * (to[i] - value));
}

/** Zero, which is no rotation at all, becomes the identity. */
export function unitQuat([x, y, z, w]: readonly number[]): Quat {
  const size = Math.hypot(x, y, z, w);
  return size > 0 ? [x / size, y / size, z / size, w / size] : [0, 0, 0, 1];
}

function lastKeyUpTo(times: Float32Array, time: number): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The tangents are per second. */
function hermite(from: number[], out: number[], into: number[], to: number[], t: number, duration: number): number[] {
  const blend = t * t * (3 - 2 * t);
  const [leaving, arriving] = [duration * t * (t - 1) ** 2, duration * t * t * (t - 1)];
  return from.map((value, i) => (1 - blend) * value + leaving * out[i] + blend * to[i] + arriving * into[i]);
}
