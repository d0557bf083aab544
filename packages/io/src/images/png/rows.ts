// Libraries decode a whole PNG in one step, and hold it two or three times over. This gives a row at a time, so that a
// signal can stop it and a large picture can be shrunk as it comes.

import { chunksOf, ColorType } from './chunks';
import { inflate } from './inflate';
import { loadKernel } from './kernel';

/** The samples of a pixel, and the depths that they may have. */
const COLOR_TYPES: Partial<Record<number, [channels: number, depths: number[]]>> = {
  [ColorType.Grey]: [1, [1, 2, 4, 8, 16]],
  [ColorType.Rgb]: [3, [8, 16]],
  [ColorType.Palette]: [1, [1, 2, 4, 8]],
  [ColorType.GreyAlpha]: [2, [8, 16]],
  [ColorType.Rgba]: [4, [8, 16]],
};

/** The first column and row of each pass, and the steps between them. */
const WHOLE = [[0, 0, 1, 1]];
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];
const LAST_FILTER = 4;

/** Some or all of the pixels of a row. */
export interface Row {
  readonly y: number;
  readonly firstX: number;
  readonly stepX: number;
  readonly count: number;
}

/** Its constructor and `forEachRow` throw if the file is damaged. */
export class PngFile {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly colorType: ColorType;
  readonly channels: number;
  readonly isInterlaced: boolean;
  readonly palette?: Uint8Array;
  /** The palette's alphas, or the one colour that is clear. */
  readonly transparency?: Uint8Array;
  private readonly packed: Uint8Array[] = [];

  constructor(file: Uint8Array) {
    const header = new DataView(file.buffer, file.byteOffset + 16, Math.min(file.length - 16, 13));
    [this.width, this.height] = [header.getUint32(0), header.getUint32(4)];
    [this.depth, this.colorType, this.isInterlaced] = [
      header.getUint8(8),
      header.getUint8(9),
      header.getUint8(12) === 1,
    ];
    const [channels, depths] = COLOR_TYPES[this.colorType] ?? [0, []];
    if (!depths.includes(this.depth)) throw new RangeError('The PNG has no known kind of pixel.');
    this.channels = channels;
    for (const { type, body } of chunksOf(file)) {
      if (type === 'IDAT' && body.length > 0) this.packed.push(body);
      else if (type === 'PLTE') this.palette = body;
      else if (type === 'tRNS') this.transparency = body;
    }
  }

  /** Sample `index` of a row, at the file's depth. */
  sampleAt(samples: Uint8Array, index: number): number {
    const { depth } = this;
    if (depth === 8) return samples[index];
    if (depth === 16) return (samples[2 * index] << 8) | samples[2 * index + 1];
    return (samples[(index * depth) >> 3] >> (8 - depth - ((index * depth) & 7))) & ((1 << depth) - 1);
  }

  /** `samples` is valid during the call. It awaits `pause` after each megabyte or so. */
  async forEachRow(take: (samples: Uint8Array, row: Row) => void, pause: () => Promise<void>): Promise<void> {
    const kernel = loadKernel();
    const bytesFor = (pixels: number): number => Math.ceil((pixels * this.channels * this.depth) / 8);
    const longest = bytesFor(this.width);
    const [filtered, samples] = [new Uint8Array(1 + longest), new Uint8Array(longest)];
    const rows = this.rows();
    let row = rows.next().value;
    let filled = 0;
    for await (const piece of inflate(this.packed)) {
      for (let at = 0; at < piece.length;) {
        if (!row) throw new RangeError('The PNG holds more than its pixels.');
        const length = bytesFor(row.count);
        const part = piece.subarray(at, at + 1 + length - filled);
        filtered.set(part, filled);
        at += part.length;
        if ((filled += part.length) <= length) break;
        if (filtered[0] > LAST_FILTER) throw new RangeError('The PNG has an unknown filter.');

        const [heap, input, above, output] = kernel.lend(length, length, length);
        heap.set(filtered.subarray(1, filled), input);
        if (row.isFirst) samples.fill(0);
        heap.set(samples.subarray(0, length), above);
        kernel.unfilterRow(filtered[0], input, above, length, bytesFor(1), output);
        samples.set(heap.subarray(output, output + length));
        take(samples, row);
        [row, filled] = [rows.next().value, 0];
      }
      await pause();
    }
    if (row) throw new RangeError('The PNG is cut short.');
  }

  private *rows(): Generator<Row & { isFirst: boolean }, undefined> {
    for (const [firstX, firstY, stepX, stepY] of this.isInterlaced ? ADAM7 : WHOLE) {
      const count = Math.ceil((this.width - firstX) / stepX);
      for (let y = firstY; y < this.height && count > 0; y += stepY)
        yield { y, firstX, stepX, count, isFirst: y === firstY };
    }
  }
}
