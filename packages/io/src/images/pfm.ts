import type { PixelMap } from '@zb/geometry';
import { bytesOf, checkPixelMap } from './pixel-map';

/** A Portable Float Map: grey, or colour with three channels. */
export function encodePfm(map: PixelMap<Float32Array>, channels: 1 | 3 = 1): Uint8Array {
  checkPixelMap(map, channels, ['Float32Array']);
  const { width, height, data } = map;
  // A negative scale means little-endian.
  const header = new TextEncoder().encode(`${channels > 1 ? 'PF' : 'Pf'}\n${width} ${height}\n-1.0\n`);
  const file = new Uint8Array(header.length + data.byteLength);
  file.set(header);
  const row = width * channels;
  // The bottom row comes first.
  for (let y = height - 1, at = header.length; y >= 0; y--, at += row * data.BYTES_PER_ELEMENT) {
    file.set(bytesOf(data.subarray(y * row, (y + 1) * row)), at);
  }
  return file;
}
