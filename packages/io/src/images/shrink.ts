import { linearToSrgb, srgbToLinear } from '@zb/math';
import type { Decoded, ImageJob } from './job';

type Wanted = Pick<ImageJob, 'width' | 'height' | 'maxSide' | 'isData'>;

/** Linear light is summed in whole steps of this many, which tell the darkest sRGB values apart. */
const STEPS = 2 ** 14;
/** So many pixels take some milliseconds. */
const PIECE = 2 ** 21;

let srgb: { toLinear: Int32Array; fromLinear: Uint8Array } | undefined;

function transferOf(isData = false): NonNullable<typeof srgb> {
  const tables = (decode: typeof srgbToLinear, encode: typeof linearToSrgb): NonNullable<typeof srgb> => ({
    toLinear: new Int32Array(256).map((_, byte) => Math.round(STEPS * decode(byte / 255))),
    fromLinear: new Uint8Array(STEPS + 1).map((_, step) => Math.round(255 * encode(step / STEPS))),
  });
  return isData ? tables(Number, Number) : (srgb ??= tables(srgbToLinear, linearToSrgb));
}

/** How many times a side is longer in the file. */
export function shrinkFactor({ width, height, maxSide = Infinity }: Wanted): number {
  return 2 ** Math.max(0, Math.ceil(Math.log2(Math.max(width, height) / maxSide)));
}

/** Takes an image's rows from the top, and averages the texels that come to share one: colours in linear light. */
export class Shrinker {
  readonly image: Decoded;
  /** Where the texels of each column end in a row of the file. */
  private readonly ends: Int32Array;
  private readonly sums: Float64Array;
  private readonly transfer?: ReturnType<typeof transferOf>;
  private rowsTaken = 0;
  private rowsSummed = 0;
  private y = 0;

  constructor(private readonly wanted: Wanted) {
    const factor = shrinkFactor(wanted);
    const [width, height] = [Math.ceil(wanted.width / factor), Math.ceil(wanted.height / factor)];
    this.image = { width, height, data: new Uint8ClampedArray(4 * width * height) };
    this.ends = new Int32Array(width).map((_, x) => 4 * Math.round(((x + 1) * wanted.width) / width));
    this.sums = new Float64Array(4 * width);
    this.transfer = factor > 1 ? transferOf(wanted.isData) : undefined;
  }

  add(rgba: Uint8Array): void {
    const { ends, sums, transfer, image } = this;
    if (!transfer) return image.data.set(rgba, 4 * image.width * this.y++);
    const { toLinear } = transfer;
    for (let x = 0, at = 0; x < ends.length; x++) {
      let red = 0;
      let green = 0;
      let blue = 0;
      let alpha = 0;
      for (const end = ends[x]; at < end; at += 4) {
        red += toLinear[rgba[at]];
        green += toLinear[rgba[at + 1]];
        blue += toLinear[rgba[at + 2]];
        alpha += rgba[at + 3];
      }
      sums[4 * x] += red;
      sums[4 * x + 1] += green;
      sums[4 * x + 2] += blue;
      sums[4 * x + 3] += alpha;
    }
    this.rowsSummed++;
    if (++this.rowsTaken === Math.round(((this.y + 1) * this.wanted.height) / image.height))
      this.endRow(transfer.fromLinear);
  }

  private endRow(fromLinear: Uint8Array): void {
    const { ends, sums, image } = this;
    const row = image.data.subarray(4 * image.width * this.y++);
    for (let x = 0; x < ends.length; x++) {
      const weight = 4 / (this.rowsSummed * (ends[x] - (x > 0 ? ends[x - 1] : 0)));
      for (let at = 4 * x; at < 4 * x + 3; at++) row[at] = fromLinear[(sums[at] * weight + 0.5) | 0];
      row[4 * x + 3] = sums[4 * x + 3] * weight;
    }
    sums.fill(0);
    this.rowsSummed = 0;
  }
}

/** Gives the image itself if it is small enough. */
export async function shrunk(
  image: Decoded,
  { maxSide, isData }: Wanted,
  pause: () => Promise<void>,
): Promise<Decoded> {
  const { width, height, data } = image;
  const wanted = { width, height, maxSide, isData };
  if (shrinkFactor(wanted) === 1) return image;
  const shrinker = new Shrinker(wanted);
  for (let y = 0; y < height; y++) {
    shrinker.add(new Uint8Array(data.buffer, data.byteOffset + 4 * width * y, 4 * width));
    if (y % Math.ceil(PIECE / width) === 0) await pause();
  }
  return shrinker.image;
}
