// Depth and normals as 8-bit pictures, for people and for image generators.

import type { PixelMap } from '@zb/geometry';
import { blankImage, type Image } from './image';

/** Du's polynomial fit of Mikhailov's Turbo colour map, for red, green and blue, highest power first. */
const TURBO = [
  [59.28637943, -152.94239396, 132.13108234, -42.66032258, 4.6153926, 0.13572138],
  [2.82956604, 4.27729857, -14.18503333, 4.84296658, 2.19418839, 0.09140261],
  [27.34824973, -89.90310912, 110.36276771, -60.58204836, 12.64194608, 0.1066733],
];

/** Keeps the outline of the farthest surface against the black background. */
const FARTHEST_GREY = 32;

/** Values that differ by less than this share are one flat surface and its rounding errors. */
const FLAT = 1e-5;

/** Red for the nearest surface, through green, to dark blue for the farthest, on a transparent background. */
export function colorDepth(depth: PixelMap<Float32Array>): Image {
  const colorAt = (t: number): number[] => TURBO.map((terms) => 255 * terms.reduce((sum, term) => sum * t + term));
  // The fit's first steps are nearly black.
  const palette = Array.from({ length: 256 }, (_, step) => [...colorAt(0.05 + (0.95 * step) / 255), 255]);
  return paintRange(depth, (z) => -z, palette, [0, 0, 0, 0]);
}

/** What ControlNet's depth models were trained on: inverse depth, with the nearest surface white, on black. */
export function controlNetDepth(depth: PixelMap<Float32Array>): Image {
  const palette = Array.from({ length: 256 - FARTHEST_GREY }, (_, step) => {
    const grey = FARTHEST_GREY + step;
    return [grey, grey, grey, 255];
  });
  return paintRange(depth, (z) => 1 / z, palette, [0, 0, 0, 255]);
}

/** Spreads the palette from the least measure in the map to the greatest, which is the nearest. */
function paintRange(
  { width, height, data }: PixelMap<Float32Array>,
  measure: (z: number) => number,
  palette: readonly number[][],
  background: readonly number[],
): Image {
  let [least, most] = [Infinity, -Infinity];
  for (const z of data) {
    if (!z) continue;
    least = Math.min(least, measure(z));
    most = Math.max(most, measure(z));
  }
  const last = palette.length - 1;
  const steps = most - least > FLAT * Math.abs(most) ? last / (most - least) : 0;
  const image = blankImage(width, height);
  for (let pixel = 0; pixel < data.length; pixel++) {
    const z = data[pixel];
    const color = z ? palette[last - Math.round((most - measure(z)) * steps)] : background;
    for (let i = 0; i < 4; i++) image.data[4 * pixel + i] = color[i];
  }
  return image;
}

/** Red, green and blue are (n + 1) / 2 of x, y and z. The background is black. */
export function colorNormals(normals: PixelMap<Float32Array>): Image {
  return paintNormals(normals, 1, [0, 0, 0]);
}

/** For camera-space normals. ControlNet has red to the left, and a background that faces the camera. */
export function controlNetNormals(normals: PixelMap<Float32Array>): Image {
  return paintNormals(normals, -1, [128, 128, 255]);
}

function paintNormals({ width, height, data }: PixelMap<Float32Array>, xSign: number, background: number[]): Image {
  const image = blankImage(width, height);
  for (let from = 0, to = 0; from < data.length; from += 3, to += 4) {
    const isSurface = data[from] || data[from + 1] || data[from + 2];
    for (let i = 0; i < 3; i++) {
      image.data[to + i] = isSurface ? 127.5 * (1 + data[from + i] * (i ? 1 : xSign)) : background[i];
    }
    image.data[to + 3] = 255;
  }
  return image;
}
