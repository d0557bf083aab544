import type { PixelMap } from '@zb/geometry';
import { loadKernel } from './kernel';

export enum ColorType {
  Grey = 0,
  Rgb = 2,
  Palette = 3,
  GreyAlpha = 4,
  Rgba = 6,
}

const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a];
/** Length, type and checksum. */
const FRAMING_BYTES = 12;
const PIECE_BYTES = 2 ** 16;

export interface Chunk {
  readonly type: string;
  readonly body: Uint8Array;
}

/** The last may be cut short. */
export function* chunksOf(file: Uint8Array): Generator<Chunk> {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  for (let at = SIGNATURE.length; at + 8 <= file.length; at += FRAMING_BYTES + view.getUint32(at)) {
    const type = String.fromCharCode(...file.subarray(at + 4, at + 8));
    if (type === 'IEND') return;
    yield { type, body: file.subarray(at + 8, at + 8 + view.getUint32(at)) };
  }
}

export function bigEndian(word: number): number[] {
  return [24, 16, 8, 0].map((shift) => (word >> shift) & 255);
}

/** `packed` is the zlib stream, in any number of pieces. */
export function pngOf(
  { width, height }: PixelMap<unknown>,
  bits: number,
  colorType: ColorType,
  ...packed: Uint8Array[]
): Uint8Array {
  const header = Uint8Array.of(...bigEndian(width), ...bigEndian(height), bits, colorType, 0, 0, 0);
  const sizeOf = (pieces: readonly Uint8Array[]): number => pieces.reduce((sum, { length }) => sum + length, 0);
  const file = new Uint8Array(SIGNATURE.length + 3 * FRAMING_BYTES + header.length + sizeOf(packed));
  let at = 0;
  const write = (bytes: ArrayLike<number>): void => {
    file.set(bytes, at);
    at += bytes.length;
  };
  write(SIGNATURE);
  for (const [type, pieces] of Object.entries({ IHDR: [header], IDAT: packed, IEND: [] })) {
    write(bigEndian(sizeOf(pieces)));
    const start = at;
    [Array.from(type, (letter) => letter.charCodeAt(0)), ...pieces].forEach(write);
    write(bigEndian(crcOf(file.subarray(start, at))));
  }
  return file;
}

function crcOf(bytes: Uint8Array): number {
  const kernel = loadKernel();
  const [heap, address] = kernel.lend(PIECE_BYTES);
  let crc = 0;
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    const piece = bytes.subarray(at, at + PIECE_BYTES);
    heap.set(piece, address);
    crc = kernel.crc32(crc, address, piece.length);
  }
  return crc;
}
