import type { PixelMap } from '@zb/geometry';
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { decode } from 'fast-png';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { encodeDepthPng, encodeNpy, encodePfm, encodePng } from '../src';
import { failure } from './support';

const ascii = (bytes: Uint8Array): string => String.fromCharCode(...bytes);
const row = (...depths: number[]): PixelMap<Float32Array> => ({
  width: depths.length,
  height: 1,
  data: Float32Array.from(depths),
});

describe('encodePng', () => {
  it.each([Uint8Array, Uint8ClampedArray])('keeps every byte of a view, even under zero alpha', async (Bytes) => {
    const data = new Bytes(40).map((_, i) => (i * 53) % 256).subarray(5, 29);
    data[3] = 0;
    const png = decode(await encodePng({ width: 3, height: 2, data }), { checkCrc: true });
    expect(png).toMatchObject({ width: 3, height: 2, depth: 8, channels: 4 });
    expect([...png.data]).toEqual([...data]);
  });

  it.each([
    ['module', 'await import'],
    ['commonjs', 'require'],
  ])('finds its codec when the built package is loaded as %s', (type, load) => {
    const script = `${load}('@zb/io/node'); (${load}('@zb/io'))
      .encodePng({ width: 1, height: 1, data: Uint8Array.of(1, 2, 3, 4) }).then((png) => process.stdout.write(png))`;
    const cwd = fileURLToPath(new URL('..', import.meta.url));
    const png = execFileSync(process.execPath, [`--input-type=${type}`, '-e', script], { cwd });
    expect([...decode(png).data]).toEqual([1, 2, 3, 4]);
  });

  it('refuses data that does not fit the size', async () => {
    expect(await failure(encodePng({ width: 2, height: 2, data: new Uint8Array(4) }))).toMatch(
      /^invalid-option: .*16 values/,
    );
    expect(await failure(encodePng({ width: 0, height: 2, data: new Uint8Array() }))).toMatch(/^invalid-option: /);
  });
});

describe('encodeDepthPng', () => {
  it('holds round(z × scale) in 16-bit grey', async () => {
    const png = decode(await encodeDepthPng(row(0, 0.0006, 1.2346, 65.535)));
    expect(png).toMatchObject({ width: 4, height: 1, depth: 16, channels: 1 });
    expect([...png.data]).toEqual([0, 1, 1235, 65535]);
    expect([...decode(await encodeDepthPng(row(0, 0), 5)).data]).toEqual([0, 0]);
  });

  it.each([
    [[1, 65.536], /past 65535.*scale of 100,/],
    [[1, 2e6], /No scale fits .* \.npy/],
    [[0.02, 2000], /scale of 30,/],
    [[0, 0.0001, 0.002], /rounds to 0.*scale of 10000000,/],
    [[1, -2], /depth -2, at pixel \(1, 0\)/],
    [[NaN], /depth NaN/],
  ])('refuses the depths %j', async (depths, message) => {
    const result = await failure(encodeDepthPng(row(...depths)));
    expect(result).toMatch(/^out-of-range: /);
    expect(result).toMatch(message);
  });

  it('names a scale that works whenever the range allows one', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.integer({ min: -90, max: 90 }),
        fc.integer({ min: 1, max: 131_000 }),
        async (power, ratio) => {
          const map = row(1.3 ** power, ratio * 1.3 ** power);
          const scale = /scale of (\S+),/.exec(await failure(encodeDepthPng(map, 1e30)))?.[1];
          expect(decode(await encodeDepthPng(map, Number(scale))).data[0]).toBeGreaterThan(0);
        },
      ),
    );
  });

  it.each([0, -1, NaN, Infinity])('refuses the scale %d', async (scale) => {
    expect(await failure(encodeDepthPng(row(1), scale))).toMatch(/^invalid-option: /);
  });
});

it.each([
  [Float32Array, '<f4'],
  [Uint32Array, '<u4'],
])('encodeNpy writes a view as an aligned array', (Values, type) => {
  const file = encodeNpy({ width: 3, height: 2, data: new Values([9, 1, 2, 3, 4, 5, 2 ** 31, 9]).subarray(1, 7) });
  expect(ascii(file.subarray(0, 10))).toBe('\x93NUMPY\x01\x00\x76\x00');
  const fields = `{'descr': '${type}', 'fortran_order': False, 'shape': (2, 3), }`;
  expect(ascii(file.subarray(10, 128))).toBe(`${fields.padEnd(117)}\n`);
  expect([...new Values(file.slice(128).buffer)]).toEqual([1, 2, 3, 4, 5, 2 ** 31]);
});

it('encodeNpy refuses other arrays', () => {
  expect(() => encodeNpy({ width: 1, height: 1, data: new Float64Array(1) as never })).toThrow(
    /must be a Float32Array/,
  );
});

it('encodePfm writes a view, bottom row first', () => {
  const file = encodePfm({ width: 3, height: 2, data: Float32Array.of(9, 1, 2, 3, 4, 5, 6.5).subarray(1) });
  expect(ascii(file.subarray(0, 12))).toBe('Pf\n3 2\n-1.0\n');
  expect([...new Float32Array(file.slice(12).buffer)]).toEqual([4, 5, 6.5, 1, 2, 3]);
});
