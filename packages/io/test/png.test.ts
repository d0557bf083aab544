import { deflateSync, inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { decode } from 'fast-png';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { decodeImage, encodePng } from '../src';
import { chunksOf } from '../src/images/png/chunks';
import { picture } from './pictures';
import { failure, join } from './support';

const noise = (i) => Math.imul(Math.imul(i + 1, 0x9e3779b1) ^ (i >> 3), 0x85ebca6b) >>> 24;

describe('the encoder', () => {
  async function checked(image) {
    const file = await encodePng(image);
    // zlib checks the stream's own sum, and fast-png those of the chunks.
    inflateSync(Buffer.concat([...chunksOf(file)].filter(({ type }) => type === 'IDAT').map(({ body }) => body)));
    expect(Buffer.from(decode(file, { checkCrc: true }).data).equals(Buffer.from(image.data.buffer))).toBe(true);
    return file;
  }

  it('keeps any mixture of runs, slopes and noise', async () => {
    const patch = fc.record({ length: fc.integer({ min: 1, max: 200 }), kind: fc.nat(3), seed: fc.nat(255) });
    await fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 1, max: 150 }),
        fc.integer({ min: 1, max: 120 }),
        fc.array(patch, { minLength: 1 }),
        async (width, height, patches) => {
          const kinds = patches.flatMap((each) => Array(each.length).fill(each));
          await checked(
            picture(width, height, (x, y) => {
              const { kind, seed } = kinds[(y * width + x) % kinds.length];
              const at = 4 * (y * width + x);
              return [
                [0, 0, 0, 0],
                [seed, seed, 9, 255],
                [(x + seed) & 255, y, (x * y) & 255, 255],
                [0, 1, 2, 3].map((k) => noise(at + k)),
              ][kind];
            }),
          );
        },
      ),
      { numRuns: 40 },
    );
  });

  it('keeps noise that is written in several pieces, and hardly enlarges it', async () => {
    const data = new Uint8Array(4 * 700 * 300).map((_, i) => noise(i));
    expect((await checked({ width: 700, height: 300, data })).length).toBeLessThan(1.01 * data.length);
  });

  it('keeps values that only rows outside its sample have', async () => {
    for (const row of [500, 501, 502])
      await checked(
        picture(64, 1000, (x, y) => (y === row ? [0, 1, 2, 3].map((k) => noise(4 * x + k)) : [0, 0, 0, 0])),
      );
  });

  it('packs an empty picture and a shaded ball tightly', async () => {
    expect((await checked(picture(512, 512, () => [0, 0, 0, 0]))).length).toBeLessThan(3000);
    const height = (x, y) => Math.sqrt(200 ** 2 - (x - 256) ** 2 - (y - 256) ** 2);
    const ball = picture(512, 512, (x, y) => (height(x, y) ? [height(x, y), height(x, y) / 2, 30, 255] : [0, 0, 0, 0]));
    expect((await checked(ball)).length).toBeLessThan(0.1 * ball.data.length);
  });
});

describe('the decoder', () => {
  const word = (value) => Uint8Array.of(value >> 24, value >> 16, value >> 8, value);
  const chunk = (type, body) => join(word(body.length), type, body, word(0));
  const fileOf = (width, height, depth, colorType, rows, ...more) =>
    join(
      Uint8Array.of(0x89),
      'PNG\r\n\x1a\n',
      chunk('IHDR', join(word(width), word(height), [depth, colorType, 0, 0, 0])),
      ...more,
      chunk('IDAT', deflateSync(Uint8Array.from(rows))),
      chunk('IEND', []),
    );

  it.each(
    [
      [0, 1],
      [4, 2],
      [2, 3],
      [6, 4],
    ].flatMap(([type, channels]) => [8, 16].map((depth) => [type, depth, channels])),
  )('undoes every filter as fast-png does, for colour type %i of %i bits', async (type, depth, channels) => {
    const stride = 1 + (19 * channels * depth) / 8;
    const file = fileOf(
      19,
      30,
      depth,
      type,
      Array.from({ length: 30 * stride }, (_, i) => (i % stride ? noise(i) : (7 * (i / stride) + 4) % 5)),
    );
    const { data } = decode(file);
    const expected = picture(19, 30, (x, y) => {
      const [r, g = 255, b, a = 255] = Array.from(
        data.subarray(channels * (19 * y + x)).slice(0, channels),
        (value) => value >> (depth - 8),
      );
      return channels < 3 ? [r, r, r, g] : [r, g, b, a];
    });
    expect(await decodeImage(file)).toEqual(expected);
  });

  it('clears the one colour that a file names', async () => {
    const grey = fileOf(3, 1, 2, 0, [0, 0b00011100], chunk('tRNS', [0, 1]));
    expect((await decodeImage(grey)).data.join()).toBe('0,0,0,255,85,85,85,0,255,255,255,255');
    const rgb = fileOf(2, 1, 8, 2, [0, 1, 2, 3, 1, 2, 4], chunk('tRNS', [0, 1, 0, 2, 0, 3]));
    expect((await decodeImage(rgb)).data.join()).toBe('1,2,3,0,1,2,4,255');
  });

  it.each([[[0, 1]], [[0, 1, 0, 2, 0]], [[0, 1, 5, 2]]])('refuses the rows %j', async (rows) => {
    expect(await failure(decodeImage(fileOf(1, 2, 8, 0, rows)))).toMatch(/^malformed-file/);
  });

  it("inflates with the web's streams where there is no Node", async () => {
    const spy = vi.spyOn(process, 'getBuiltinModule').mockReturnValue(undefined);
    onTestFinished(() => spy.mockRestore());
    const image = picture(200, 100, (x, y) => [noise(200 * y + x), noise(x * y), y, 255]);
    const file = await encodePng(image);
    expect(await decodeImage(file)).toEqual(image);
    expect(await failure(decodeImage(file.slice(0, -99)))).toMatch(/^malformed-file/);
  });
});
