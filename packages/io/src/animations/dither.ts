// Ordered dithering: a pixel's index depends on its colour and place alone, so what stands still does not shimmer.

import type { Color } from './histogram';

/** The index that no palette uses. */
export const CLEAR = 255;

/** Bayer's matrix, as thresholds of a byte. */
const THRESHOLDS = Uint8Array.from([0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5], (rank) => 16 * rank + 8);
/** What the grain of a mixture costs, beside an error in its mean. */
const GRAIN_COST = 0.1;
/** Alpha that differs by more than this from a neighbour's is at an outline, which dithering would fray. */
const OUTLINE_STEP = 40;
/** Anything fainter, such as the rim of a shadow, would be a wide field of lone dots. */
const MIN_ALPHA = 28;
const CACHE_BITS = 18;

export class Ditherer {
  private readonly palette: Int32Array;
  private readonly cachedColors = new Int32Array(2 ** CACHE_BITS).fill(-1);
  private readonly cachedMixtures = new Int32Array(2 ** CACHE_BITS);

  constructor(
    palette: readonly Color[],
    private readonly width: number,
  ) {
    this.palette = Int32Array.from(palette.flat());
  }

  /** Fills in the pixels from `start` to `end`. */
  map(rgba: Uint8Array, indices: Uint8Array, start: number, end: number): void {
    const { width, cachedColors, cachedMixtures } = this;
    for (let pixel = start; pixel < end; pixel++) {
      const at = 4 * pixel;
      const alpha = rgba[at + 3];
      indices[pixel] = CLEAR;
      if (alpha === 0) continue;
      const x = pixel % width;
      const threshold = THRESHOLDS[((((pixel - x) / width) & 3) << 2) | (x & 3)];
      if (alpha < 255 && alpha < (this.isOutline(rgba, at, x) ? 128 : Math.max(threshold, MIN_ALPHA))) continue;

      const color = (rgba[at] << 16) | (rgba[at + 1] << 8) | rgba[at + 2];
      const slot = Math.imul(color, 0x9e3779b1) >>> (32 - CACHE_BITS);
      if (cachedColors[slot] !== color) {
        cachedColors[slot] = color;
        cachedMixtures[slot] = this.mixtureOf(rgba[at], rgba[at + 1], rgba[at + 2]);
      }
      const mixture = cachedMixtures[slot];
      indices[pixel] = mixture >> 16 > threshold ? mixture >> 8 : mixture;
    }
  }

  private isOutline(rgba: Uint8Array, at: number, x: number): boolean {
    const differs = (step: number): boolean => Math.abs(rgba[at + 3 + 4 * step] - rgba[at + 3]) > OUTLINE_STEP;
    return (x > 0 && differs(-1)) || (x < this.width - 1 && differs(1)) || differs(-this.width) || differs(this.width);
  }

  /** From the lowest byte up: the nearest entry, the best one to mix with it, and that one's share. */
  private mixtureOf(red: number, green: number, blue: number): number {
    const { palette } = this;
    let [nearest, error] = [0, Infinity];
    for (let at = 0; at < palette.length; at += 3) {
      const r = red - palette[at];
      const g = green - palette[at + 1];
      const b = blue - palette[at + 2];
      if (r * r + g * g + b * b >= error) continue;
      nearest = at;
      error = r * r + g * g + b * b;
    }

    const [r0, g0, b0] = [palette[nearest], palette[nearest + 1], palette[nearest + 2]];
    let [other, share, least] = [nearest, 0, error];
    for (let at = 0; at < palette.length; at += 3) {
      const r = palette[at] - r0;
      const g = palette[at + 1] - g0;
      const b = palette[at + 2] - b0;
      const along = r * (red - r0) + g * (green - g0) + b * (blue - b0);
      if (along <= 0) continue;
      const squared = r * r + g * g + b * b;
      const t = along / squared;
      const cost = error - t * along + GRAIN_COST * t * (1 - t) * squared;
      if (cost >= least) continue;
      other = at;
      share = t;
      least = cost;
    }
    return (nearest / 3) | ((other / 3) << 8) | (Math.round(255 * share) << 16);
  }
}
