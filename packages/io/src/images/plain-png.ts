// The PNG files of datasets: grey, or colour with no alpha.

import type { PixelMap } from '@zb/geometry';
import { deflate, RunDeflater } from './deflate';
import { ColorType, pngOf } from './png/chunks';
import { checkPixelMap } from './pixel-map';

const [FILTER_NONE, FILTER_UP] = [0, 2];

/** For masks and labels, whose rows are long runs. It has 8 or 16 bits, as the data has. */
export async function encodeGreyPng(map: PixelMap<Uint8Array | Uint16Array>): Promise<Uint8Array> {
  checkPixelMap(map, 1, ['Uint8Array', 'Uint16Array']);
  const { width, height, data } = map;
  if (data.BYTES_PER_ELEMENT === 2) {
    const bytes = new Uint8Array(2 * data.length);
    for (let i = 0; i < data.length; i++) {
      bytes[2 * i] = data[i] >> 8;
      bytes[2 * i + 1] = data[i];
    }
    return pngOf(map, 16, ColorType.Grey, await deflate(filteredUp(bytes, height)));
  }
  const runs = new RunDeflater();
  const words = new DataView(data.buffer, data.byteOffset, data.length);
  for (let at = 0; at < data.length;) {
    runs.add(FILTER_NONE, 1);
    for (const end = at + width; at < end;) {
      const start = at;
      const value = data[at];
      for (const four = Math.imul(value, 0x01010101); at + 4 <= end && words.getInt32(at, true) === four;) at += 4;
      while (at < end && data[at] === value) at++;
      runs.add(value, at - start);
    }
  }
  return pngOf(map, 8, ColorType.Grey, runs.finish());
}

/** From RGBA with straight alpha, laid over black. */
export async function encodeRgbPng(image: PixelMap<Uint8Array | Uint8ClampedArray>): Promise<Uint8Array> {
  checkPixelMap(image, 4, ['Uint8Array', 'Uint8ClampedArray']);
  const { data } = image;
  const bytes = new Uint8Array((3 * data.length) / 4);
  for (let from = 0, to = 0; from < data.length; from += 4, to += 3) {
    const alpha = data[from + 3];
    for (let i = 0; alpha && i < 3; i++) bytes[to + i] = (data[from + i] * alpha + 127) / 255;
  }
  return pngOf(image, 8, ColorType.Rgb, await deflate(filteredUp(bytes, image.height)));
}

function filteredUp(bytes: Uint8Array, rows: number): Uint8Array<ArrayBuffer> {
  const stride = bytes.length / rows;
  const out = new Uint8Array(bytes.length + rows);
  out.set(bytes.subarray(0, stride), 1);
  for (let row = 1, from = stride; row < rows; row++) {
    out[from + row] = FILTER_UP;
    for (const end = from + stride; from < end; from++) out[from + row + 1] = bytes[from] - bytes[from - stride];
  }
  return out;
}
