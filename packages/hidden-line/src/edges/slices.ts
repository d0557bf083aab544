import { ZbError } from '@zb/geometry';
import { checkChoice, extentsAlong, isFiniteList, type Steps } from '@zb/geometry/internal';
import { normalize, transformHomogeneous, transpose, type Plane, type Vec3 } from '@zb/math';
import type { Placement } from '../model/model';
import { place } from '../model/shape';
import type { Lines } from '../visibility/lines';
import { CULLED, MAY_SHOW } from '../visibility/projector';
import type { Survey } from '../visibility/survey';
import { SLICE } from './kinds';

const AXES = { x: [1, 0, 0], y: [0, 1, 0], z: [0, 0, 1] } as const;
const MAX_SLICES = 10_000;

export interface SliceOptions {
  /** Adds the curves where this many evenly spaced planes meet the visible surface. */
  readonly slices?: number;
  /** What those planes are square to. Default: the scene's up. */
  readonly sliceAxis?: keyof typeof AXES | Vec3;
}

export function checkSlices({ slices, sliceAxis }: SliceOptions): void {
  if (slices !== undefined && !(Number.isInteger(slices) && slices > 0 && slices <= MAX_SLICES)) {
    throw new ZbError('invalid-option', `slices must be a whole number from 1 to ${MAX_SLICES}, not ${slices}.`);
  }
  if (typeof sliceAxis === 'string') checkChoice('slice axis', sliceAxis, Object.keys(AXES));
  else if (sliceAxis !== undefined && !(isFiniteList(sliceAxis, 3) && sliceAxis.some(Boolean))) {
    throw new ZbError('invalid-option', 'The slice axis must be x, y, z, or three finite numbers that are not all 0.');
  }
}

export function* addSlices(lines: Lines, { model, seen, work }: Survey, { slices, sliceAxis }: SliceOptions): Steps {
  if (!slices) return;
  const axis = normalize(typeof sliceAxis === 'string' ? AXES[sliceAxis] : (sliceAxis ?? model.scene.up ?? AXES.y));
  const [{ min, max }] = yield* extentsAlong(model.scene, [axis], true);
  if (!(max > min)) return;
  // The planes are at whole heights, each in the middle of its share of the model.
  const density = slices / (max - min);
  const ruler: Plane = [axis[0] * density, axis[1] * density, axis[2] * density, -min * density - 0.5];

  for (const { placement, states, mayShow } of seen) {
    if (!mayShow) continue;
    const { corners, members } = placement.shape;
    const heights = heightsOf(placement, ruler);
    yield* work.over(states.length, (start, end) => {
      for (let face = start; face < end; face++) {
        if ((states[face] & (MAY_SHOW | CULLED)) !== MAY_SHOW) continue;
        const [a, b, c] = [heights[corners[face * 3]], heights[corners[face * 3 + 1]], heights[corners[face * 3 + 2]]];
        for (let level = Math.ceil(Math.min(a, b, c)); level < Math.max(a, b, c); level++) {
          cutFace(placement, face, heights, level, level, lines.ends);
          lines.add(SLICE, placement.instances[members[face]], false);
        }
      }
    });
  }
}

/** Ax + By + Cz + D at each of a placement's vertices. */
export function heightsOf({ shape: { points }, transform }: Placement, plane: Plane): Float64Array {
  const [a, b, c, d] = transformHomogeneous(transpose(transform), plane);
  const heights = new Float64Array(points.length / 3);
  for (let i = 0; i < heights.length; i++)
    heights[i] = a * points[i * 3] + b * points[i * 3 + 1] + c * points[i * 3 + 2] + d;
  return heights;
}

const corner = /* @__PURE__ */ new Float64Array(3);

/**
 * If some of a face's corners are above `parting` and some are not, writes where the sides between them are nearest to
 * `level`, in world space: first the side that rises. The face beyond a side finds the very same point.
 */
export function cutFace(
  { shape: { points, corners }, transform }: Placement,
  face: number,
  heights: Float64Array,
  parting: number,
  level: number,
  out: Float64Array,
): boolean {
  let isCut = false;
  for (let half = face * 3, before = half + 2; half < face * 3 + 3; before = half++) {
    const rises = heights[corners[half]] > parting;
    if (rises === heights[corners[before]] > parting) continue;
    const low = corners[rises ? before : half];
    const high = corners[rises ? half : before];
    const t = Math.min(1, (level - heights[low]) / (heights[high] - heights[low]));
    for (let i = 0; i < 3; i++) corner[i] = points[low * 3 + i] * (1 - t) + points[high * 3 + i] * t;
    place(transform, corner, 0, out, rises ? 0 : 3);
    isCut = true;
  }
  return isCut;
}
