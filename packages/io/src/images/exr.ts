// OpenEXR scan lines of float32, with ZIP compression. The libraries that were tried write only RGBA, or only half floats.

import type { PixelMap } from '@zb/geometry';
import { checkChoice } from '@zb/geometry/internal';
import { deflate } from './deflate';
import { bytesOf, checkPixelMap } from './pixel-map';

const MAGIC = 20000630;
const VERSION = 2;
const FLOAT = 2;
const ZIP = 3;
const BLOCK_ROWS = 16;
/** Every reader knows Y as a grey picture; not every one knows Z. */
const NAMES: Record<number, string> = { 1: 'Y', 3: 'RGB', 4: 'RGBA' };

const ints = (...values: number[]): number[] => [...bytesOf(Uint32Array.from(values))];
const floats = (...values: number[]): number[] => [...bytesOf(Float32Array.from(values))];
const text = (word: string): number[] => [...new TextEncoder().encode(word), 0];

/** The values as they are, in the channel Y, in R, G and B, or in those and A. Colour should be linear and premultiplied. */
export async function encodeExr(map: PixelMap<Float32Array>, channels: 1 | 3 | 4 = 1): Promise<Uint8Array> {
  checkChoice('count of channels', String(channels), Object.keys(NAMES));
  checkPixelMap(map, channels, ['Float32Array']);
  const { width, height } = map;
  const names = [...NAMES[channels]].sort();
  const window = ints(0, 0, width - 1, height - 1);
  const attributes: [name: string, type: string, value: number[]][] = [
    ['channels', 'chlist', [...names.flatMap((name) => [...text(name), ...ints(FLOAT, 0, 1, 1)]), 0]],
    ['compression', 'compression', [ZIP]],
    ['dataWindow', 'box2i', window],
    ['displayWindow', 'box2i', window],
    ['lineOrder', 'lineOrder', [0]],
    ['pixelAspectRatio', 'float', floats(1)],
    ['screenWindowCenter', 'v2f', floats(0, 0)],
    ['screenWindowWidth', 'float', floats(1)],
  ];
  const fields = attributes.flatMap(([name, type, value]) => [
    ...text(name),
    ...text(type),
    ...ints(value.length),
    ...value,
  ]);
  const header = [...ints(MAGIC, VERSION), ...fields, 0];

  const order = names.map((name) => NAMES[channels].indexOf(name));
  const blocks: Uint8Array[] = [];
  for (let top = 0; top < height; top += BLOCK_ROWS) blocks.push(await packBlock(map, order, top));
  let at = header.length + 8 * blocks.length;
  const file = new Uint8Array(blocks.reduce((sum, block) => sum + 8 + block.length, at));
  file.set(header);
  blocks.forEach((block, i) => {
    file.set(ints(at, Math.floor(at / 2 ** 32)), header.length + 8 * i);
    file.set(ints(i * BLOCK_ROWS, block.length), at);
    file.set(block, at + 8);
    at += 8 + block.length;
  });
  return file;
}

async function packBlock(
  { width, height, data }: PixelMap<Float32Array>,
  order: number[],
  top: number,
): Promise<Uint8Array> {
  const bottom = Math.min(top + BLOCK_ROWS, height);
  const planar = new Float32Array((bottom - top) * width * order.length);
  for (let y = top, at = 0; y < bottom; y++) {
    for (const channel of order)
      for (let x = 0; x < width; x++) planar[at++] = data[(y * width + x) * order.length + channel];
  }
  // The even bytes and then the odd ones, each as its difference from the one before.
  const raw = bytesOf(planar);
  const deltas = new Uint8Array(raw.length);
  for (let start = 0, at = 0, last = 128; start < 2; start++) {
    for (let i = start; i < raw.length; last = raw[i], i += 2) deltas[at++] = raw[i] - last + 128;
  }
  const packed = await deflate(deltas);
  return packed.length < raw.length ? packed : raw;
}
