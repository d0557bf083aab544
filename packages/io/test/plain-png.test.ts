import { inflateSync } from 'node:zlib';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { encodeGreyPng, encodeRgbPng } from '../src';

test('a grey PNG keeps runs of every length and value, with sound checksums', async () => {
  const runs = Array.from({ length: 600 }, (_, length) => Array(length).fill((length * 85) % 256)).flat();
  for (const width of [1, 599, 8985]) {
    const data = Uint8Array.from([0, ...runs]).subarray(1);
    const file = await encodeGreyPng({ width, height: data.length / width, data });
    expect(Buffer.from(decode(file, { checkCrc: true }).data).equals(data)).toBe(true);
    expect(inflateSync(file.subarray(41, -16))).toHaveLength(data.length + data.length / width);
  }
});

test('16 bits stay 16, and colour is laid over black', async () => {
  const data = Uint16Array.of(0, 255, 256, 65535);
  expect(decode(await encodeGreyPng({ width: 2, height: 2, data }))).toMatchObject({ depth: 16, data });
  const rgb = decode(await encodeRgbPng({ width: 1, height: 2, data: Uint8Array.of(9, 8, 7, 255, 200, 100, 0, 51) }));
  expect([...rgb.data]).toEqual([9, 8, 7, 40, 20, 0]);
});
