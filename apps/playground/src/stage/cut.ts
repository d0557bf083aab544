import type { Bounds } from '@zb/geometry';
import type { Plane } from '@zb/math';
import type { Pose } from './shot';

export type Axis = 'x' | 'y' | 'z';

export const AXES: Readonly<Record<Axis, string>> = { x: 'X axis', y: 'Y axis', z: 'Z axis' };

/** `cut` is from 0 to 1 through the box. What lies above it along the axis is taken away, or with `flip` what lies below. */
export function sectionOf(
  { min, max }: Bounds,
  name: Axis,
  cut: number,
  flip: boolean,
): { plane: Plane; at: number; extent: number } {
  const axis = 'xyz'.indexOf(name);
  const extent = max[axis] - min[axis];
  const at = min[axis] + cut * extent;
  const sign = flip ? -1 : 1;
  return { plane: [axis === 0 ? sign : 0, axis === 1 ? sign : 0, axis === 2 ? sign : 0, -sign * at], at, extent };
}

/** The `flip` that takes away the eye's half, so that the cap faces the eye. */
export function flipFacing(pose: Pose | undefined, name: Axis): boolean {
  const axis = 'xyz'.indexOf(name);
  return pose !== undefined && pose.eye[axis] < pose.target[axis];
}
