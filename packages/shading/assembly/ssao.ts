// The sky maps know only the outside of a room. Within it, the probes around one say how shut in it is.

import { Camera } from './camera';
import { at } from './memory';
import { Occlusion } from './occlusion';
import { Probes } from './probes';
import { dot, root, scalar, sub } from './vector';

/** How far ambient occlusion looks within a room, as a share of the picture's size. */
const ROOM_REACH: f32 = 0.08;
const ROOM_TAPS = 48;

export function measureRoom(probes: Probes, camera: Camera, column: i32, row: i32): void {
  const index = probes.indexOf(column, row);
  const position = probes.vector(0, index);
  const normal = probes.vector(3, index);
  if (!v128.any_true(normal)) return;
  const reach = ROOM_REACH * sqrt(f32(probes.columns * probes.rows));
  const range: f32 = (3 * reach * scalar(camera.pixelSizeAt(position))) / scalar(probes.toLattice);
  let sum: f32 = 0;
  let x: f32 = 1;
  let y: f32 = 0;
  for (let tap = 0; tap < ROOM_TAPS; tap++) {
    // Each tap is turned from the last by the golden angle.
    const turned: f32 = -0.7373689 * x - 0.6754903 * y;
    y = 0.6754903 * x - 0.7373689 * y;
    x = turned;
    const radius: f32 = 1 + (reach * f32(tap)) / f32(ROOM_TAPS);
    const other = probes.indexOf(
      min(max(column + i32(nearest(x * radius)), 0), probes.columns - 1),
      min(max(row + i32(nearest(y * radius)), 0), probes.rows - 1),
    );
    const offset = sub(probes.vector(0, other), position);
    const distance = scalar(root(dot(offset, offset)));
    if (!v128.any_true(probes.vector(3, other)) || !(distance > 0)) continue;
    sum += max<f32>(scalar(dot(offset, normal)) / distance - 0.1, 0) * max<f32>(1 - distance / range, 0);
  }
  const out = at<Occlusion>(probes.values, index);
  out.shadows = f32x4.replace_lane(out.shadows, 3, max<f32>(1 - (2.5 * sum) / f32(ROOM_TAPS), 0.3));
}
