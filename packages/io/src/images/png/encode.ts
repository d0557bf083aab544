// A library's Deflate would take longer than the picture took to draw: see assembly/deflate.ts.

import type { PixelMap } from '@zb/geometry';
import { bytesOf, checkPixelMap } from '../pixel-map';
import { bigEndian, ColorType, pngOf } from './chunks';
import { blockHeader, canonicalCodes, codeLengths, LAST_BLOCK, LONGEST_MATCH, matchSymbol, type Code } from './huffman';
import { loadKernel } from './kernel';

enum Filter {
  Sub = 1,
  Paeth = 4,
}

const ZLIB_HEADER: Code = { bits: 0x0178, length: 16 };
const END_OF_BLOCK = 256;
const SYMBOLS = 286;
/** The kernel's table has the literals, and then the runs by their length. */
const RUNS = 256;
const TABLE_WORDS = RUNS + LONGEST_MATCH + 1;
const LONGEST_CODE = 14;
/** The filter and the code are chosen from about so many rows. */
const SAMPLE_ROWS = 96;
/** fflate, which many programs read PNGs with, loses what follows so many literals unless a new block starts. */
const MAX_LITERALS = 2 ** 17;
const PIECE_BYTES = 2 ** 18;

/** An 8-bit RGBA PNG, with straight alpha. */
export async function encodePng(image: PixelMap<Uint8Array | Uint8ClampedArray>): Promise<Uint8Array> {
  checkPixelMap(image, 4, ['Uint8Array', 'Uint8ClampedArray']);
  const encoder = new Encoder(image);
  const [sub, paeth] = [Filter.Sub, Filter.Paeth].map((filter) => encoder.plan(filter));
  return pngOf(image, 8, ColorType.Rgba, ...encoder.pack(paeth.bits < sub.bits ? paeth : sub));
}

interface Plan {
  readonly filter: Filter;
  /** Of each symbol's code. */
  readonly lengths: readonly number[];
  /** What the sample comes to. */
  readonly bits: number;
}

class Encoder {
  private readonly kernel = loadKernel();
  private readonly pixels: Uint8Array;
  private readonly height: number;
  private readonly rowBytes: number;
  private readonly heap: Uint8Array;
  private readonly at: Record<'even' | 'odd' | 'filtered' | 'table' | 'writer' | 'out', number>;
  private readonly table: Uint32Array;

  constructor({ width, height, data }: PixelMap<Uint8Array | Uint8ClampedArray>) {
    const row = 4 * width;
    const [heap, even, odd, filtered, table, writer, out] = this.kernel.lend(
      row,
      row,
      row,
      4 * TABLE_WORDS,
      12,
      PIECE_BYTES + 2 * row + 1024,
    );
    [this.pixels, this.height, this.rowBytes, this.heap] = [bytesOf(data), height, row, heap];
    this.at = { even, odd, filtered, table, writer, out };
    this.table = new Uint32Array(heap.buffer, table, TABLE_WORDS);
  }

  plan(filter: Filter): Plan {
    const { height, table } = this;
    const stride = Math.ceil(height / SAMPLE_ROWS);
    table.fill(0);
    for (let first = 0, i = 0; first < height; first += stride, i++) {
      // Evenly spaced rows could all fall on the same stripe of a pattern.
      const y = Math.min(first + (((i * i) >> 1) % stride), height - 1);
      this.loadRow(y - 1);
      this.filterRow(filter, y);
      this.kernel.countSymbols(this.at.filtered, this.rowBytes, this.at.table);
      table[filter]++;
    }
    // What the sample lacks may be in the other rows.
    const counts = Array.from(
      { length: SYMBOLS },
      (_, symbol) => (symbol < RUNS ? table[symbol] : 0) + (stride > 1 ? 0.25 : 0),
    );
    counts[END_OF_BLOCK] = 1;
    let bits = 0;
    for (let length = 3; length <= LONGEST_MATCH; length++) {
      const { symbol, extra } = matchSymbol(length);
      counts[symbol] += table[RUNS + length];
      bits += table[RUNS + length] * (extra.length + 1);
    }
    const lengths = codeLengths(counts, LONGEST_CODE);
    return { filter, lengths, bits: lengths.reduce((sum, length, symbol) => sum + length * counts[symbol], bits) };
  }

  /** The zlib stream, in pieces. */
  pack({ filter, lengths }: Plan): Uint8Array[] {
    const { kernel, heap, at, rowBytes } = this;
    const codes = canonicalCodes(lengths);
    this.storeCodes(codes);
    const writer = new Uint32Array(heap.buffer, at.writer, 3);
    writer.set([at.out, 0, 0]);
    const write = ({ bits, length }: Code): void => kernel.writeBits(at.writer, bits, length);
    const header = blockHeader(lengths);
    [ZLIB_HEADER, ...header].forEach(write);

    const pieces: Uint8Array[] = [];
    let checksum = 1;
    let literals = 0;
    this.loadRow(-1);
    for (let y = 0; y < this.height; y++) {
      this.filterRow(filter, y);
      if ((literals += rowBytes + 1) > MAX_LITERALS) {
        [codes[END_OF_BLOCK], ...header].forEach(write);
        literals = rowBytes + 1;
      }
      write(codes[filter]);
      if (kernel.writeRow(at.writer, at.filtered, rowBytes, at.table)) literals = rowBytes;
      heap[at.filtered - 1] = filter;
      checksum = kernel.adler32(checksum, at.filtered - 1, rowBytes + 1);
      if (writer[0] - at.out < PIECE_BYTES) continue;
      pieces.push(heap.slice(at.out, writer[0]));
      writer[0] = at.out;
    }
    write(codes[END_OF_BLOCK]);
    write(LAST_BLOCK);
    write({ bits: 0, length: -writer[2] & 7 });
    for (const bits of bigEndian(checksum)) write({ bits, length: 8 });
    return [...pieces, heap.slice(at.out, writer[0])];
  }

  private storeCodes(codes: readonly Code[]): void {
    for (let byte = 0; byte < RUNS; byte++) this.table[byte] = (codes[byte].bits << 8) | codes[byte].length;
    for (let run = 3; run <= LONGEST_MATCH; run++) {
      const { symbol, extra } = matchSymbol(run);
      const { bits, length } = codes[symbol];
      this.table[RUNS + run] = ((bits | (extra.bits << length)) << 8) | (length + extra.length + 1);
    }
  }

  private addressOf(y: number): number {
    return y & 1 ? this.at.odd : this.at.even;
  }

  /** Above the first row are zeros. */
  private loadRow(y: number): void {
    const { heap, rowBytes } = this;
    if (y < 0) heap.fill(0, this.addressOf(y), this.addressOf(y) + rowBytes);
    else heap.set(this.pixels.subarray(y * rowBytes, (y + 1) * rowBytes), this.addressOf(y));
  }

  /** The row above must be loaded. */
  private filterRow(filter: Filter, y: number): void {
    this.loadRow(y);
    this.kernel.filterRow(filter, this.addressOf(y), this.addressOf(y - 1), this.rowBytes, this.at.filtered);
  }
}
