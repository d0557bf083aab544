import { DEFAULT_LIMITS, type EnvironmentMap } from '@zb/geometry';
import type { Source } from '../models/source';

/** Finer than any reflection shows. At 16,384 pixels across, a map would take 1.6 GB. */
const LONGEST_SIDE = 4096;

/** Gathers a file's rows into a map, checking each value, and averaging those that share a pixel. */
export class EnvironmentRows {
  readonly map: EnvironmentMap;
  /** For each of the file's columns, where its pixel starts in a row of the map, and its share of that pixel. */
  private readonly starts: Uint32Array;
  private readonly weights: Float64Array;

  constructor(
    private readonly source: Source,
    private readonly width: number,
    private readonly height: number,
  ) {
    const size = `header (${width}×${height})`;
    if (!(width > 0 && height > 0)) source.fail('malformed-file', size, 'the picture has no pixels');
    const { imageSide } = DEFAULT_LIMITS;
    if (Math.max(width, height) > imageSide) {
      source.fail('limit-exceeded', size, `an environment may be at most ${imageSide} pixels a side`);
    }
    source.limit('texturePixels', width * height, size);
    const factor = Math.ceil(Math.max(width, height) / LONGEST_SIDE);
    const [across, down] = [Math.ceil(width / factor), Math.ceil(height / factor)];
    this.map = { width: across, height: down, data: new Float32Array(3 * across * down) };
    this.starts = Uint32Array.from({ length: width }, (_, x) => 3 * binOf(x, width, across));
    this.weights = Float64Array.from({ length: width }, (_, x) => weightOf(x, width, across));
  }

  /** `row` has `channels` numbers for each pixel, red, green and blue first. */
  add(y: number, row: Float32Array, channels: number): void {
    const { starts, weights, map } = this;
    const { data } = map;
    const rowStart = 3 * map.width * binOf(y, this.height, map.height);
    const rowWeight = weightOf(y, this.height, map.height);
    for (let x = 0; x < this.width; x++) {
      for (let i = 0; i < 3; i++) {
        const value = row[channels * x + i];
        if (!Number.isFinite(value)) {
          this.source.fail('malformed-file', `pixel (${x}, ${y})`, `light must be finite, but this is ${value}`);
        }
        // Lossy compression and changes of gamut leave values a little below 0.
        if (value > 0) data[rowStart + starts[x] + i] += value * weights[x] * rowWeight;
      }
    }
  }
}

function binOf(index: number, count: number, bins: number): number {
  return Math.floor((index * bins) / count);
}

function weightOf(index: number, count: number, bins: number): number {
  const bin = binOf(index, count, bins);
  return 1 / (Math.ceil(((bin + 1) * count) / bins) - Math.ceil((bin * count) / bins));
}
