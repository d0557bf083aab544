// From a pinhole's picture and maps to those of a distorted camera.

import type { PixelMap } from '@zb/geometry';
import { type FaceCorners, fillInSteps, type Steps } from '@zb/geometry/internal';
import { linearToSrgb, srgbToLinear } from '@zb/math';

type Samples = Uint8ClampedArray | Uint32Array | Float32Array;
export type Maps = Partial<Record<string, PixelMap<Samples>>>;

export interface Tile {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface Resampling {
  /** The part of the result to fill. */
  readonly tile: Tile;
  readonly width: number;
  readonly height: number;
  /** For each pixel of the result, where its ray is at unit depth. */
  readonly rays: Float32Array;
  readonly mask?: Uint8Array;
  /** The pinhole's top-left corner at unit depth, and its pixels to a unit. */
  readonly left: number;
  readonly top: number;
  readonly across: number;
  readonly down: number;
}

export function* blankLike(
  from: PixelMap<Samples>,
  width: number,
  height: number,
  color?: readonly number[],
): Steps<PixelMap<Samples>> {
  const channels = from.data.length / (from.width * from.height);
  const data = new (from.data.constructor as new (length: number) => Samples)(channels * width * height);
  if (color) yield* fillInSteps(data, (i) => color[i % 4]);
  return { width, height, data };
}

function forEachPixel(job: Resampling, visit: (pixel: number, column: number, row: number) => void): void {
  const { tile, width, rays, mask, left, top, across, down } = job;
  for (let y = tile.y; y < tile.y + tile.height; y++) {
    for (let pixel = y * width + tile.x, end = pixel + tile.width; pixel < end; pixel++) {
      if (!mask || mask[pixel]) visit(pixel, (rays[2 * pixel] - left) * across, (top - rays[2 * pixel + 1]) * down);
    }
  }
}

function indexAt({ width, height }: PixelMap<Samples>, column: number, row: number): number {
  return Math.min(Math.max(row | 0, 0), height - 1) * width + Math.min(Math.max(column | 0, 0), width - 1);
}

export function takeNearest(job: Resampling, from: PixelMap<Samples>, { data }: PixelMap<Samples>): void {
  const channels = from.data.length / (from.width * from.height);
  forEachPixel(job, (pixel, column, row) => {
    const at = channels * indexAt(from, column, row);
    for (let i = 0; i < channels; i++) data[channels * pixel + i] = from.data[at + i];
  });
}

/** Replaces the depth of the nearest sample by that at which the pixel's own ray meets the same triangle. */
export function meetRays(job: Resampling, triangles: FaceCorners, faces: PixelMap<Uint32Array>, depth: Samples): void {
  const { rays } = job;
  const { corners } = triangles;
  const plane = new Float64Array(4);
  forEachPixel(job, (pixel, column, row) => {
    if (!triangles.load(faces.data[indexAt(faces, column, row)])) return;
    triangles.plane(plane);
    const z = plane[3] / (plane[2] - plane[0] * rays[2 * pixel] - plane[1] * rays[2 * pixel + 1]);
    // Just outside a triangle that is seen edge-on, its plane is far from it.
    const nearest = -Math.max(corners[2], corners[5], corners[8]);
    const farthest = -Math.min(corners[2], corners[5], corners[8]);
    if (z > 0) depth[pixel] = Math.min(Math.max(z, nearest), farthest);
  });
}

const LINEAR = /* @__PURE__ */ Float64Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));

/** A box filter over each pixel's footprint, in linear light. Bytes are sRGB with straight alpha, and floats are premultiplied. */
export function filterColor(job: Resampling, from: PixelMap<Samples>, { data }: PixelMap<Samples>): void {
  const { rays, width, height, across, down } = job;
  const source = from.data;
  const isBytes = source instanceof Uint8ClampedArray;
  const reach = (pixel: number, axis: number): number => {
    const beside = width === 1 ? pixel : pixel + (pixel % width ? -1 : 1);
    const above = height === 1 ? pixel : pixel + (pixel < width ? width : -width);
    const own = rays[2 * pixel + axis];
    return Math.max(Math.abs(rays[2 * beside + axis] - own), Math.abs(rays[2 * above + axis] - own)) / 2;
  };
  forEachPixel(job, (pixel, column, row) => {
    const halfWidth = Math.max(0.5, reach(pixel, 0) * across);
    const halfHeight = Math.max(0.5, reach(pixel, 1) * down);
    const x0 = Math.max(0, column - halfWidth);
    const x1 = Math.min(from.width, column + halfWidth);
    const y0 = Math.max(0, row - halfHeight);
    const y1 = Math.min(from.height, row + halfHeight);
    let red = 0;
    let green = 0;
    let blue = 0;
    let alpha = 0;
    for (let y = y0 | 0; y < y1; y++) {
      const rowWeight = Math.min(y + 1, y1) - Math.max(y, y0);
      for (let x = x0 | 0; x < x1; x++) {
        const at = 4 * (y * from.width + x);
        const weight = rowWeight * (Math.min(x + 1, x1) - Math.max(x, x0));
        const covered = weight * source[at + 3];
        red += isBytes ? covered * LINEAR[source[at]] : weight * source[at];
        green += isBytes ? covered * LINEAR[source[at + 1]] : weight * source[at + 1];
        blue += isBytes ? covered * LINEAR[source[at + 2]] : weight * source[at + 2];
        alpha += covered;
      }
    }
    const area = (x1 - x0) * (y1 - y0);
    data[4 * pixel + 3] = alpha / area;
    if (isBytes && !alpha) return;
    data[4 * pixel] = isBytes ? 255 * linearToSrgb(red / alpha) : red / area;
    data[4 * pixel + 1] = isBytes ? 255 * linearToSrgb(green / alpha) : green / area;
    data[4 * pixel + 2] = isBytes ? 255 * linearToSrgb(blue / alpha) : blue / area;
  });
}
