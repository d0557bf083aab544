// A PNG or SVG file says that zb wrote it, with a checksum of the rest, so that an edited copy is its editor's.

import { extname } from 'node:path';
import { crc32 } from 'node:zlib';

interface Marker {
  /** How many bytes at the end of the file come after the mark. */
  readonly trailer: number;
  wrap(text: string): Buffer;
}

const MARKERS: Partial<Record<string, Marker>> = {
  '.png': {
    trailer: 12, // IEND
    wrap(text) {
      const body = Buffer.from(`tEXtSoftware\0${text}`);
      const chunk = Buffer.alloc(body.length + 8);
      chunk.writeUInt32BE(body.length - 4);
      chunk.set(body, 4);
      chunk.writeUInt32BE(crc32(body), body.length + 4);
      return chunk;
    },
  },
  '.svg': { trailer: 0, wrap: (text) => Buffer.from(`<!-- ${text} -->\n`) },
};

const markerOf = (path: string): Marker | undefined => MARKERS[extname(path).toLowerCase()];

const markFor = (marker: Marker, before: Uint8Array): Buffer =>
  marker.wrap(`zb ${crc32(before).toString(16).padStart(8, '0')}`);

export function canCarryMark(path: string): boolean {
  return markerOf(path) !== undefined;
}

export function withMark(path: string, bytes: Uint8Array): Uint8Array {
  const marker = markerOf(path);
  if (!marker) return bytes;
  const before = bytes.subarray(0, bytes.length - marker.trailer);
  return Buffer.concat([before, markFor(marker, before), bytes.subarray(before.length)]);
}

export function hasMark(path: string, bytes: Uint8Array): boolean {
  const marker = markerOf(path);
  if (!marker) return false;
  const end = bytes.length - marker.trailer;
  const start = end - markFor(marker, Buffer.alloc(0)).length;
  return start > 0 && markFor(marker, bytes.subarray(0, start)).equals(bytes.subarray(start, end));
}
