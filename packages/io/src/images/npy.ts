import type { PixelMap } from '@zb/geometry';
import { bytesOf, checkPixelMap } from './pixel-map';

/** "\x93NUMPY", then the version, 1.0. */
const MAGIC = [0x93, 0x4e, 0x55, 0x4d, 0x50, 0x59, 1, 0];
/** The magic and the header's 16-bit length. */
const PREFIX_BYTES = MAGIC.length + 2;
const ALIGNMENT = 64;

/** A NumPy array of shape (height, width), or (height, width, channels) with more channels than one. */
export function encodeNpy(map: PixelMap<Float32Array | Uint32Array>, channels: 1 | 2 | 3 = 1): Uint8Array {
  checkPixelMap(map, channels, ['Float32Array', 'Uint32Array']);
  const type = map.data[Symbol.toStringTag] === 'Float32Array' ? '<f4' : '<u4';
  const shape = [map.height, map.width, ...(channels > 1 ? [channels] : [])];
  const fields = `{'descr': '${type}', 'fortran_order': False, 'shape': (${shape.join(', ')}), }`;
  const dataStart = Math.ceil((PREFIX_BYTES + fields.length + 1) / ALIGNMENT) * ALIGNMENT;
  const header = `${fields.padEnd(dataStart - PREFIX_BYTES - 1)}\n`;

  const file = new Uint8Array(dataStart + map.data.byteLength);
  file.set([...MAGIC, header.length & 0xff, header.length >> 8]);
  file.set(new TextEncoder().encode(header), PREFIX_BYTES);
  file.set(bytesOf(map.data), dataStart);
  return file;
}
