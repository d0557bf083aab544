// Other forms of the depth, normal and object maps.

import type { PixelMap, View } from '@zb/geometry';
import { Sensor } from '@zb/geometry/internal';
import { invert } from '@zb/math';

/** From z along the camera axis to the distance along each pixel's ray. */
export function rayDistances(depth: PixelMap<Float32Array>, view: View): PixelMap<Float32Array> {
  const { width } = depth;
  const sensor = new Sensor(view);
  const data = depth.data.map(
    (z, pixel) => z && z * sensor.rayLength((pixel % width) + 0.5, Math.floor(pixel / width) + 0.5),
  );
  return { ...depth, data };
}

/** From camera space to world space. */
export function worldNormals(normals: PixelMap<Float32Array>, { camera }: View): PixelMap<Float32Array> {
  const m = invert(camera.view);
  const from = normals.data;
  const data = new Float32Array(from.length);
  for (let at = 0; at < from.length; at += 3) {
    if (!from[at] && !from[at + 1] && !from[at + 2]) continue;
    for (let i = 0; i < 3; i++) data[at + i] = m[i] * from[at] + m[4 + i] * from[at + 1] + m[8 + i] * from[at + 2];
  }
  return { ...normals, data };
}

export interface VisibleObject {
  readonly pixels: number;
  /** Around those pixels, as in COCO and BOP; null when there are none. */
  readonly box: readonly [x: number, y: number, width: number, height: number] | null;
}

/** What shows of each of the objects with the ids 1 to `count`. */
export function visibleObjects({ width, height, data }: PixelMap<Uint32Array>, count: number): VisibleObject[] {
  const seen = Array.from({ length: count }, () => ({ pixels: 0, left: width, right: 0, top: 0, bottom: 0 }));
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const id = data[y * width + x];
      if (!id || id > count) continue;
      const object = seen[id - 1];
      if (object.pixels++ === 0) object.top = y;
      object.bottom = y + 1;
      object.left = Math.min(object.left, x);
      object.right = Math.max(object.right, x + 1);
    }
  }
  return seen.map(({ pixels, left, right, top, bottom }) => ({
    pixels,
    box: pixels ? [left, top, right - left, bottom - top] : null,
  }));
}
