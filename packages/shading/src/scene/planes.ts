import type { Bounds } from '@zb/geometry';
import {
  add,
  length,
  multiply,
  planeSide,
  quatBetween,
  quatToMatrix,
  scale,
  scaleVector,
  subtract,
  translation,
  type Plane,
  type Vec3,
} from '@zb/math';

/** Lays the triangle of the caps or the ground in a plane, out to `reach` times the size of the bounds. */
export function spanning(plane: Plane, { min, max }: Bounds, reach = 1): Float64Array {
  const normal: Vec3 = [plane[0], plane[1], plane[2]];
  const centre = scaleVector(add(min, max), 0.5);
  const foot = subtract(centre, scaleVector(normal, planeSide(plane, centre) / length(normal) ** 2));
  const size = reach * length(subtract(max, min));
  return scale(multiply(translation(foot), quatToMatrix(quatBetween([0, 0, 1], normal))), [size, size, size]);
}
