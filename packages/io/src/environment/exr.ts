// OpenEXR. The decoder takes a whole file in one step and trusts its header. So the header is checked here, and the
// decoder is given one row of chunks at a time, as a small file of its own.

import { ZbError, type EnvironmentMap } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { decodeExr } from '@zb/vendor/exr';
import type { Source } from '../models/source';
import { EnvironmentRows } from './rows';

enum Flag {
  Tiled = 0x200,
  Deep = 0x800,
  MultiPart = 0x1000,
}

/** By the number of the compression: none, RLE, ZIPS, ZIP, PIZ, PXR24, B44, B44A, DWAA and DWAB. */
const ROWS_PER_CHUNK = [1, 1, 1, 16, 32, 16, 32, 32, 32, 256];
const LONGEST_NAME = 256;

interface Attribute {
  /** With its name, type and size. */
  readonly whole: Uint8Array;
  readonly value: DataView;
}

export function* readExr(source: Source): Steps<EnvironmentMap> {
  try {
    return yield* readBands(source);
  } catch (cause) {
    if (cause instanceof ZbError) throw cause;
    const problem = /data channels/.test(String(cause))
      ? 'it has no channels named R, G and B, or Y'
      : 'it is a damaged OpenEXR file, or is cut short';
    throw new ZbError('malformed-file', `${source.label}: ${problem}.`, { cause });
  }
}

function* readBands(source: Source): Steps<EnvironmentMap> {
  const { bytes } = source;
  const view = viewOf(bytes);
  const flags = view.getUint32(4, true);
  if (flags & (Flag.Deep | Flag.MultiPart)) {
    source.fail('unknown-format', 'header', 'it is deep, or has several parts. Save it as a plain OpenEXR picture');
  }
  const { attributes, end: tableAt } = readHeader(bytes);
  const attribute = (name: string): Attribute =>
    attributes.get(name) ?? source.fail('malformed-file', 'header', `it lacks the attribute "${name}"`);
  const [channels, compression, window] = ['channels', 'compression', 'dataWindow'].map(attribute);
  const tiles = flags & Flag.Tiled ? attribute('tiles') : undefined;
  const [left, top, right, bottom] = [0, 4, 8, 12].map((at) => window.value.getInt32(at, true));
  const [width, height] = [right - left + 1, bottom - top + 1];
  const rows = new EnvironmentRows(source, width, height);
  const bandHeight =
    tiles?.value.getUint32(4, true) ??
    ROWS_PER_CHUNK[compression.value.getUint8(0)] ??
    source.fail('unknown-format', 'header', 'its compression is not one that is read. Save it with ZIP or PIZ');
  const across = tiles ? Math.ceil(width / tiles.value.getUint32(0, true)) : 1;
  if (!(bandHeight > 0 && across < Infinity)) source.fail('malformed-file', 'header', 'its tiles have no size');
  // Only the finest level is taken, and it comes first.
  tiles?.value.setUint8(8, 0);

  // A chunk starts with its row, or with its tile's column, row and levels, and then has the size of its data.
  const [rowAt, sizeAt] = tiles ? [4, 16] : [0, 4];
  for (let band = 0, y = 0; y < height; band++, y += bandHeight) {
    const count = Math.min(bandHeight, height - y);
    const chunks = Array.from({ length: across }, (_, column) => {
      const at = Number(view.getBigUint64(tableAt + 8 * (band * across + column), true));
      const end = at + sizeAt + 4 > bytes.length ? Infinity : at + sizeAt + 4 + view.getUint32(at + sizeAt, true);
      if (end > bytes.length) source.truncated(`row ${y}`, 'its pixels are missing');
      const chunk = bytes.slice(at, end);
      if (view.getInt32(at + rowAt, true) !== (tiles ? band : top + y)) throw new RangeError('A chunk is misplaced.');
      viewOf(chunk).setInt32(rowAt, 0, true);
      return chunk;
    });
    [0, 0, width - 1, count - 1].forEach((value, i) => window.value.setInt32(4 * i, value, true));
    const header = [channels, compression, window, ...(tiles ? [tiles] : [])].map(({ whole }) => whole);
    // The decoder passes over the table of chunks, which follows the zero that ends the header.
    const rgba = decodeExr(joined([bytes.subarray(0, 8), ...header, new Uint8Array(1 + 8 * across), ...chunks]));
    for (let i = 0; i < count; i++) rows.add(y + i, rgba.subarray(4 * width * (count - 1 - i)), 4);
    yield;
  }
  return rows.map;
}

/** The attributes are copies. */
function readHeader(bytes: Uint8Array): { attributes: Map<string, Attribute>; end: number } {
  const attributes = new Map<string, Attribute>();
  let at = 8;
  const word = (): string => {
    const length = bytes.subarray(at, at + LONGEST_NAME).indexOf(0);
    if (length < 0) throw new RangeError('A name has no end.');
    return String.fromCharCode(...bytes.subarray(at, (at += length + 1) - 1));
  };
  for (let start = at, name; (name = word()); start = at) {
    word();
    const size = viewOf(bytes).getUint32(at, true);
    const valueAt = at + 4 - start;
    const whole = bytes.slice(start, (at += 4 + size));
    attributes.set(name, { whole, value: viewOf(whole.subarray(valueAt)) });
  }
  return { attributes, end: at };
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function joined(pieces: readonly Uint8Array[]): ArrayBuffer {
  const bytes = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  pieces.reduce((at, piece) => (bytes.set(piece, at), at + piece.length), 0);
  return bytes.buffer;
}
