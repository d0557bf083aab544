import { add, dot, scaleVector, subtract, type Vec3 } from '@zb/math';
import { extentsAlong, type Interval } from '../scene/extent';
import type { Scene } from '../scene/scene';
import type { Steps } from '../steps';
import type { CameraOptions } from './options';

/** The share of the frame that the scene fills in its tighter direction. */
export function fillOf({ padding = 0.05 }: CameraOptions): number {
  return 1 - 2 * padding;
}

/** A point's coordinates across, up and into the picture are its dot products with these. */
export type SightAxes = readonly [across: Vec3, up: Vec3, into: Vec3];

/** Half the width and half the height of the frame: at unit depth for a perspective, in model units otherwise. */
export type HalfSize = readonly [width: number, height: number];

const SIDES = [0, 1] as const;
const middle = ({ min, max }: Interval): number => (min + max) / 2;

/** Whether a size is lost in the rounding of a place, as that of a scene that is one point is. */
const isRounding = (size: number, place: Vec3): boolean => size <= 1e-12 * Math.hypot(...place);

/** The nearest eye, in sight coordinates, whose frame holds every vertex. It stays in line with `target`, if given. */
export function* framePerspective(scene: Scene, axes: SightAxes, half: HalfSize, options: CameraOptions): Steps<Vec3> {
  const [{ target }, fill] = [options, fillOf(options)];
  const [depth] = yield* extentsAlong(scene, [axes[2]]);

  // Slides the two opposite planes of the frustum, of the given slope, inwards until each touches the scene.
  function* touch(side: 0 | 1, slope: number): Steps<{ centre: number; eyeDepth: number }> {
    const tilt = scaleVector(axes[2], slope);
    const [{ min: low }, { max: high }] = yield* extentsAlong(scene, [
      add(axes[side], tilt),
      subtract(axes[side], tilt),
    ]);
    const centre = target ? dot(axes[side], target) : (low + high) / 2;
    return { centre, eyeDepth: Math.min(centre - high, low - centre) / slope };
  }

  const fits = [yield* touch(0, half[0] * fill), yield* touch(1, half[1] * fill)];
  // A scene that points at the camera fits any frame; keep clear of its tip.
  const clearance = 0.05 * (depth.max - depth.min);
  let eyeDepth = Math.min(fits[0].eyeDepth, fits[1].eyeDepth, depth.min - clearance);
  if (isRounding(depth.min - eyeDepth, [fits[0].centre, fits[1].centre, depth.min])) eyeDepth = depth.min - 1;

  // In the direction with room to spare, centre the scene between the narrower planes that it really fills.
  for (const side of SIDES) {
    const filled = (middle(depth) - fits[side].eyeDepth) / (middle(depth) - eyeDepth);
    if (filled > 0 && filled < 1) fits[side] = yield* touch(side, half[side] * fill * filled);
  }
  return [fits[0].centre, fits[1].centre, eyeDepth];
}

/** An eye, in sight coordinates, that is clear of the scene and centred on it, or in line with `target`. */
export function* frameParallel(scene: Scene, axes: SightAxes, target?: Vec3): Steps<Vec3> {
  const extents = yield* extentsAlong(scene, axes);
  const [across, up] = SIDES.map((side) => (target ? dot(axes[side], target) : middle(extents[side])));
  const size = Math.hypot(...extents.map(({ min, max }) => max - min));
  return [across, up, extents[2].min - (size || 1)];
}

/** The least height of a parallel view from `eye` that holds every vertex. */
export function* parallelHeight(scene: Scene, axes: SightAxes, eye: Vec3, aspect: number, fill: number): Steps<number> {
  const [across, up] = (yield* extentsAlong(scene, [axes[0], axes[1]])).map(({ min, max }, side) => {
    const centre = dot(axes[side], eye);
    return Math.max(max - centre, centre - min);
  });
  const height = (2 * Math.max(across / aspect, up)) / fill;
  return isRounding(height, eye) ? 1 : height;
}
