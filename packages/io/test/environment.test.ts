import { zlibSync } from 'fflate';
import { describe, expect, it, vi } from 'vitest';
import { readEnvironment } from '../src';
import { png } from './pictures';
import { failure, join } from './support';

const range = (length) => Array.from({ length }, (_, i) => i);
const pixels = (width, height, paint) => range(height).flatMap((y) => range(width).flatMap((x) => paint(x, y)));

function radiance(size, ...body) {
  return join(`#?RADIANCE\n# by hand\nFORMAT=32-bit_rle_rgbe\n\n${size}\n`, Uint8Array.from(body.flat()));
}

/** Red counts up, and green, blue and the exponent are runs. */
const packedRow = (exponent) => [2, 2, 0, 8, 8, ...range(8), 136, 128, 132, 64, 132, 32, 136, exponent];
const PACKED = radiance('-Y 2 +X 8', packedRow(136), packedRow(137));

describe('Radiance', () => {
  it('reads run-length rows', async () => {
    const { width, height, data } = await readEnvironment(PACKED);
    expect([width, height]).toEqual([8, 2]);
    expect([...data]).toEqual(pixels(8, 2, (x, y) => [x, 128, x < 4 ? 64 : 32].map((value) => value * 2 ** y)));
  });

  it('reads plain rows, old runs, and rows in another order', async () => {
    const rows = [10, 0, 0, 136, 1, 1, 1, 2, 128, 0, 0, 129, 9, 9, 9, 0, 0, 0, 128, 145];
    const { data } = await readEnvironment(radiance('+Y 2 -X 3', rows));
    expect(data.join()).toBe('0,0,65536,0,0,0,1,0,0,10,0,0,10,0,0,10,0,0');
  });

  it('reports a cut at any byte', async () => {
    for (let length = 0; length < PACKED.length; length++) {
      expect(await failure(readEnvironment(PACKED.subarray(0, length), { name: 'a.hdr' }))).toMatch(/-file: a.hdr, /);
    }
  });

  it('averages a wide map down, and keeps the light of a sun of one pixel', async () => {
    const sun = pixels(8192, 2, (x, y) => (x === 4097 && y === 1 ? [128, 0, 0, 145] : [0, 128, 0, 129]));
    const { width, height, data } = await readEnvironment(radiance('-Y 2 +X 8192', sun));
    expect([width, height, ...data.subarray(3 * 2047, 3 * 2049)]).toEqual([4096, 1, 0, 1, 0, 16384, 0.75, 0]);
  });
});

const ints = (...values) => new Uint8Array(Int32Array.from(values).buffer);

/** Float32, with its data window away from the origin. With `tile`, tiled; otherwise in ZIP chunks of 16 rows. */
function exr(width, height, paint, { tile = 0, names = ['B', 'G', 'R'] } = {}) {
  const attribute = (name, type, value) => join(`${name}\0${type}\0`, ints(value.length), value);
  const header = join(
    'v/1\x01',
    ints(tile ? 0x202 : 2),
    attribute('channels', 'chlist', join(...names.map((name) => join(`${name}\0`, ints(2, 0, 1, 1))), '\0')),
    attribute('compression', 'compression', [3]),
    attribute('dataWindow', 'box2i', ints(5, -3, width + 4, height - 4)),
    attribute('private', 'unheardOf', [1, 2, 3]),
    tile ? attribute('tiles', 'tiledesc', join(ints(tile, tile), '\0')) : '',
    '\0',
  );
  const [across, down] = [tile || width, tile || 16];
  const chunks = pixels(Math.ceil(width / across), Math.ceil(height / down), (column, row) => {
    const [left, top] = [column * across, row * down];
    const values = pixels(3, Math.min(down, height - top), (channel, y) =>
      range(Math.min(across, width - left)).map((x) => paint(left + x, top + y)[2 - channel]),
    );
    const raw = new Uint8Array(Float32Array.from(values).buffer);
    const halves = join(
      raw.filter((_, i) => i % 2 === 0),
      raw.filter((_, i) => i % 2 === 1),
    );
    const packed = zlibSync(halves.map((value, i) => (i ? value - halves[i - 1] + 128 : value)));
    const data = packed.length < raw.length ? packed : raw;
    return [join(tile ? ints(column, row, 0, 0) : ints(top - 3), ints(data.length), data)];
  });
  let at = header.length + 8 * chunks.length;
  return join(header, ...chunks.map(({ length }) => ints((at += length) - length, 0)), ...chunks);
}

describe('OpenEXR', () => {
  const paint = (x, y) => [x, y / 4, 70000];

  it.each([0, 8])('reads tiles of %i, or rows, from the top, and prints nothing', async (tile) => {
    const warn = vi.spyOn(console, 'warn');
    const { width, height, data } = await readEnvironment(exr(20, 37, paint, { tile }));
    expect([width, height, [...data]]).toEqual([20, 37, pixels(20, 37, paint)]);
    expect(warn).not.toHaveBeenCalled();
  });

  it('takes negative light for none', async () => {
    expect((await readEnvironment(exr(1, 1, () => [-0.01, 1, 2]))).data.join()).toBe('0,1,2');
  });

  it('reports a cut at any byte', async () => {
    const bytes = exr(4, 17, paint);
    for (let length = 0; length < bytes.length; length++) {
      expect(await failure(readEnvironment(bytes.subarray(0, length), { name: 'a.exr' }))).toMatch(/-file: a.exr/);
    }
  });
});

it.each([
  [exr(4, 2, (x, y) => [0, x === 3 && y === 1 ? NaN : 0, 0]), /^malformed-file: a, pixel \(3, 1\): .*finite.* NaN/],
  [exr(4, 2, () => [Infinity, 0, 0]), /^malformed-file: .*finite.* Infinity/],
  [exr(4, 2, () => [0, 0, 0], { names: ['U', 'V', 'W'] }), /^malformed-file: .*no channels named R, G and B/],
  [radiance('-Y 50000 +X 100000'), /^limit-exceeded: .*100000×50000.*16384 pixels a side/],
  [radiance('-Y 1024 +X 2048'), /^limit-exceeded: .*texturePixels limit of 1000000/],
  [radiance('-Y 0 +X 8'), /^malformed-file: .*no pixels/],
  [radiance('-Y 1 +X 8', [2, 2, 0, 8, 137, 0]), /^malformed-file: .*a row is damaged/],
  [png(2, 1, () => [0, 0, 0, 0]), /^unknown-format: .*\.hdr or an OpenEXR/],
])('gives a clear error (%#)', async (bytes, message) => {
  expect(await failure(readEnvironment(bytes, { name: 'a', limits: { texturePixels: 1e6 } }))).toMatch(message);
});

it.each([PACKED, exr(4, 40, () => [1, 1, 1])])('stops between rows for a signal (%#)', async (bytes) => {
  const { signal } = new AbortController();
  let checks = 0;
  signal.throwIfAborted = () => {
    // The first check comes before any row.
    if (++checks === 2) throw new Error('enough');
  };
  await expect(readEnvironment(bytes, { signal })).rejects.toThrow('enough');
});
