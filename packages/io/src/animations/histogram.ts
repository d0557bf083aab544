import { quantize } from '@zb/vendor/gif-encoder';

export type Color = readonly number[];

/** Of five, six and five bits, as the quantizer has them. */
const BINS = 2 ** 16;
/** The quantizer's time grows by the square of the bins that are in use, so past this it is given coarser ones. */
const MAX_FINE_BINS = 8192;
/** A colour that fills this share of the frames, such as a background, is kept exactly, so that it is not dithered. */
const FLAT_SHARE = 0.03;

/** Counts the colours of any number of frames, in a fixed amount of memory. */
export class Histogram {
  private readonly counts = new Float64Array(BINS);
  private readonly sums = new Float64Array(3 * BINS);
  /** Boyer and Moore's vote for the colour that most of a bin has. */
  private readonly leaders = new Uint32Array(BINS);
  private readonly leads = new Float64Array(BINS);

  add(rgba: Uint8Array, start: number, end: number): void {
    const { counts, sums, leaders, leads } = this;
    for (let at = 4 * start; at < 4 * end; at += 4) {
      if (rgba[at + 3] === 0) continue;
      const [red, green, blue] = [rgba[at], rgba[at + 1], rgba[at + 2]];
      const bin = ((red >> 3) << 11) | ((green >> 2) << 5) | (blue >> 3);
      counts[bin]++;
      sums[3 * bin] += red;
      sums[3 * bin + 1] += green;
      sums[3 * bin + 2] += blue;
      const color = (red << 16) | (green << 8) | blue;
      if (leads[bin] === 0) leaders[bin] = color;
      leads[bin] += leaders[bin] === color ? 1 : -1;
    }
  }

  /** At least one colour, and at most `size`. */
  palette(size: number): Color[] {
    const { counts, sums, leaders, leads } = this;
    const used = [...counts.keys()].filter((bin) => counts[bin] > 0);
    if (used.length === 0) return [[0, 0, 0]];
    const total = used.reduce((sum, bin) => sum + counts[bin], 0);
    const flat = used
      .filter((bin) => leads[bin] > FLAT_SHARE * total)
      .map((bin) => [leaders[bin] >> 16, (leaders[bin] >> 8) & 255, leaders[bin] & 255]);

    // The quantizer takes pixels. Each bin gets its share of them, and the rarest still gets one.
    const pixels: number[] = [];
    for (const bin of used) {
      const mean = [0, 1, 2].map((channel) => Math.round(sums[3 * bin + channel] / counts[bin]));
      for (let i = 0; i < (BINS * counts[bin]) / total; i++) pixels.push(...mean, 255);
    }
    const format = used.length > MAX_FINE_BINS ? 'rgb444' : 'rgb565';
    return [...flat, ...quantize(Uint8Array.from(pixels), size - flat.length, { format })];
  }
}
