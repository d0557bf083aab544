// A white photographer's studio, for a camera that stands towards +Z and a little above. Nothing in it is black, so no
// metal is, and its lights are placed so that the three faces of a box in the usual views differ clearly.

import type { EnvironmentMap } from '@zb/geometry';
import { cross, normalize, radians, type Vec3 } from '@zb/math';

const WIDTH = 256;
const HEIGHT = 128;

/** Angles are in degrees: azimuth to the camera's right, and elevation. Radiance is 1 for what shows as white. */
const SOFTBOXES = [
  { azimuth: -48, elevation: 52, width: 22, height: 22, radiance: 14 },
  { azimuth: 68, elevation: 12, width: 26, height: 52, radiance: 1.1 },
  { azimuth: 150, elevation: 32, width: 14, height: 56, radiance: 2.2 },
  { azimuth: -118, elevation: 10, width: 10, height: 56, radiance: 1.5 },
  { azimuth: -8, elevation: 14, width: 60, height: 22, radiance: 0.2 },
];

/** The width of a softbox's edge, as a tangent. */
const FEATHER = 0.035;

const smoothstep = (t: number): number => (t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t));

/** A pale floor that darkens towards the horizon, under walls with dark and pale panels and a bright ceiling. */
function room(height: number, panel: number): number {
  const floor = 0.14 + 0.32 * smoothstep(-height / 0.85);
  const wall = 0.16 + 0.28 * panel;
  const above = wall + (0.5 - wall) * smoothstep((height - 0.35) / 0.55);
  return floor + (above - floor) * smoothstep(0.5 + height / 0.05);
}

export function studio(): EnvironmentMap {
  const data = new Float32Array(3 * WIDTH * HEIGHT);
  const cosines = Float64Array.from({ length: WIDTH }, (_, column) =>
    Math.cos(2 * Math.PI * ((column + 0.5) / WIDTH - 0.5)),
  );
  const sines = Float64Array.from({ length: WIDTH }, (_, column) =>
    Math.sin(2 * Math.PI * ((column + 0.5) / WIDTH - 0.5)),
  );
  // Dark where the side lights stand, so that their reflections have an edge.
  const panels = sines.map((sine) => smoothstep(0.5 + (Math.abs(sine) - 0.55) / 0.3));
  const boxes = SOFTBOXES.map(({ azimuth, elevation, width, height, radiance }) => {
    const [round, above] = [radians(azimuth), radians(elevation)];
    const axis: Vec3 = [Math.sin(round) * Math.cos(above), Math.sin(above), Math.cos(round) * Math.cos(above)];
    const right = normalize(cross([0, 1, 0], axis));
    const [wide, high] = [width, height].map((angle) => Math.tan(radians(angle / 2)));
    return {
      axis,
      right,
      up: cross(axis, right),
      wide,
      high,
      radiance,
      reach: 1 / Math.hypot(1, wide + FEATHER, high + FEATHER),
    };
  });

  const line = new Float64Array(WIDTH);
  for (let row = 0; row < HEIGHT; row++) {
    const y = Math.cos((Math.PI * (row + 0.5)) / HEIGHT);
    const radius = Math.sqrt(1 - y * y);
    line.forEach((_, column) => (line[column] = room(y, panels[column])));
    for (const { axis, right, up, wide, high, radiance, reach } of boxes) {
      if (y * axis[1] + radius * Math.hypot(axis[0], axis[2]) < reach) continue;
      for (let column = 0; column < WIDTH; column++) {
        const x = radius * cosines[column];
        const z = radius * sines[column];
        const ahead = x * axis[0] + y * axis[1] + z * axis[2];
        if (ahead < reach) continue;
        const across = Math.abs(x * right[0] + z * right[2]) / ahead;
        const along = Math.abs(x * up[0] + y * up[1] + z * up[2]) / ahead;
        line[column] +=
          radiance *
          smoothstep(0.5 + (wide - across) / (2 * FEATHER)) *
          smoothstep(0.5 + (high - along) / (2 * FEATHER));
      }
    }
    for (let column = 0, at = 3 * row * WIDTH; column < WIDTH; column++, at += 3)
      data[at] = data[at + 1] = data[at + 2] = line[column];
  }
  return { width: WIDTH, height: HEIGHT, data };
}
