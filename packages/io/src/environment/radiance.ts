// Greg Ward's RGBE ("Real Pixels", Graphics Gems II). The libraries decode a file in one step that no signal stops, and
// give black for the rows that a cut file lacks.

import type { EnvironmentMap } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import type { Source } from '../models/source';
import { EnvironmentRows } from './rows';

const LONGEST_HEADER = 2 ** 15;
const SIZE_LINE = /\n\r?\n([+-])Y +(\d+) +([+-])X +(\d+) *\r?\n/;
/** The exponent's bias, and the eight bits of a mantissa. */
const SCALES = Float32Array.from({ length: 256 }, (_, exponent) => (exponent ? 2 ** (exponent - 128 - 8) : 0));

export function* readRadiance(source: Source): Steps<EnvironmentMap> {
  const start = String.fromCharCode(...source.bytes.subarray(0, LONGEST_HEADER));
  const size = SIZE_LINE.exec(start) ?? source.fail('malformed-file', 'header', 'it has no line like "-Y 512 +X 1024"');
  if (/^FORMAT=\s*32-bit_rle_xyze/m.test(start.slice(0, size.index))) {
    source.fail('unknown-format', 'header', 'its colours are XYZ. Save it as RGB');
  }
  const [line, ySign, height, xSign, width] = [size[0], size[1], Number(size[2]), size[3], Number(size[4])];
  const rows = new EnvironmentRows(source, width, height);
  const scanlines = new Scanlines(source, size.index + line.length, width);
  const row = new Float32Array(3 * width);
  for (let y = 0; y < height; y++) {
    const rgbe = scanlines.next();
    for (let x = 0; x < width; x++) {
      const from = 4 * (xSign === '+' ? x : width - 1 - x);
      for (let i = 0; i < 3; i++) row[3 * x + i] = rgbe[from + i] * SCALES[rgbe[from + 3]];
    }
    rows.add(ySign === '-' ? y : height - 1 - y, row, 3);
    yield;
  }
  return rows.map;
}

class Scanlines {
  private readonly rgbe: Uint8Array;

  constructor(
    private readonly source: Source,
    private at: number,
    private readonly width: number,
  ) {
    this.rgbe = new Uint8Array(4 * width);
  }

  /** Valid until the next call. */
  next(): Uint8Array {
    const [first, second, high, low] = this.source.bytes.subarray(this.at, this.at + 4);
    if (this.width < 8 || first !== 2 || second !== 2 || !(high < 128)) this.readPixels();
    else if (256 * high + low === this.width) this.readChannels();
    else this.damaged();
    return this.rgbe;
  }

  /** Each channel in turn, as runs and literals. */
  private readChannels(): void {
    const { rgbe } = this;
    this.at += 4;
    for (let channel = 0; channel < 4; channel++) {
      for (let to = channel; to < rgbe.length;) {
        const code = this.byte();
        const end = to + 4 * (code > 128 ? code - 128 : code);
        if (code === 0 || end > rgbe.length + channel) this.damaged();
        const repeated = code > 128 ? this.byte() : -1;
        for (; to < end; to += 4) rgbe[to] = repeated < 0 ? this.byte() : repeated;
      }
    }
  }

  /** Whole pixels, of which (1, 1, 1, n) repeats the last; each such in a row gives a higher byte of the count. */
  private readPixels(): void {
    const { rgbe } = this;
    for (let to = 0, weight = 1; to < rgbe.length;) {
      for (let i = 0; i < 4; i++) rgbe[to + i] = this.byte();
      const isRun = to > 0 && rgbe[to] === 1 && rgbe[to + 1] === 1 && rgbe[to + 2] === 1;
      const end = to + 4 * (isRun ? weight * rgbe[to + 3] : 1);
      if (!(end <= rgbe.length)) this.damaged();
      for (; isRun && to < end; to++) rgbe[to] = rgbe[to - 4];
      to = end;
      weight = isRun ? 256 * weight : 1;
    }
  }

  private byte(): number {
    const { source } = this;
    if (this.at >= source.bytes.length) source.truncated(`byte ${source.bytes.length}`, 'rows are missing');
    return source.bytes[this.at++];
  }

  private damaged(): never {
    this.source.fail('malformed-file', `byte ${this.at}`, 'a row is damaged');
  }
}
