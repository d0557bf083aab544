import { encode } from 'fast-png';
import { describe, expect, it } from 'vitest';
import { decodeImage, encodeJpeg, encodeWebp } from '../src';
import { picture, png, texel } from './pictures';
import { failure } from './support';

const ramp = (alpha) => picture(41, 24, (x, y) => [60 + 3 * x, 200 - 4 * y, 90, alpha(x)]);
const meanError = (a, b) => a.data.reduce((sum, value, i) => sum + Math.abs(value - b.data[i]), 0) / a.data.length;

describe.each([
  ['JPEG', encodeJpeg],
  ['WebP', encodeWebp],
])('%s', (format, encodeLossy) => {
  const image = ramp(() => 255);

  it('gives the picture back, more nearly at a higher quality', async () => {
    const [fine, coarse] = await Promise.all(
      [{}, { quality: 5 }].map(async (options) => decodeImage(await encodeLossy(image, options))),
    );
    expect([fine.width, fine.height]).toEqual([41, 24]);
    expect(meanError(fine, image)).toBeLessThan(Math.min(2, meanError(coarse, image)));
  });

  it('refuses a bad quality, and a file that is cut short', async () => {
    expect(await failure(encodeLossy(image, { quality: 0.9 }))).toMatch(/^invalid-option: The quality/);
    const bytes = await encodeLossy(image);
    for (const length of [14, bytes.length - 40]) {
      expect(await failure(decodeImage(bytes.slice(0, length), 'a'))).toBe(
        `malformed-file: a is a damaged ${format}, or is cut short.`,
      );
    }
  });
});

it('does not call a CMYK JPEG damaged', async () => {
  const bytes = await encodeJpeg(ramp(() => 255));
  const components = Buffer.from(bytes).indexOf(Uint8Array.of(0xff, 0xc0)) + 9;
  expect(await failure(decodeImage(bytes.with(components, 4), 'a'))).toBe(
    'unknown-format: a is a CMYK JPEG. Save it as RGB.',
  );
});

it('keeps alpha exactly in a WebP, and lays a JPEG over white', async () => {
  const image = ramp((x) => (x < 16 ? 0 : 6 * x));
  const alphas = ({ data }) => data.filter((_, i) => i % 4 === 3);
  expect(alphas(await decodeImage(await encodeWebp(image)))).toEqual(alphas(image));
  expect(texel(await decodeImage(await encodeJpeg(image)))).toEqual([255, 255, 255, 255]);
});

it('refuses a JPEG that states a huge size, before decoding it', async () => {
  const bytes = Buffer.from(await encodeJpeg(ramp(() => 255)));
  bytes.writeUInt16BE(60000, bytes.indexOf('\xff\xc0', 0, 'latin1') + 5);
  expect(await failure(decodeImage(bytes))).toMatch(/^limit-exceeded: .*41×60000/);
});

it.each([
  ['grey', { channels: 1, data: Uint8Array.of(7) }, [7, 7, 7, 255]],
  ['grey with alpha', { channels: 2, data: Uint8Array.of(7, 9) }, [7, 7, 7, 9]],
  ['RGB', { channels: 3, data: Uint8Array.of(1, 2, 3) }, [1, 2, 3, 255]],
  ['16-bit RGB', { channels: 3, depth: 16, data: Uint16Array.of(257, 514, 65535) }, [1, 2, 255, 255]],
  ['16-bit RGBA', { channels: 4, depth: 16, data: Uint16Array.of(257, 514, 771, 1028) }, [1, 2, 3, 4]],
  ['16-bit grey with alpha', { channels: 2, depth: 16, data: Uint16Array.of(257, 514) }, [1, 1, 1, 2]],
  [
    'palette',
    {
      channels: 1,
      data: Uint8Array.of(1),
      palette: [
        [0, 0, 0, 0],
        [4, 5, 6, 7],
      ],
    },
    [4, 5, 6, 7],
  ],
])('reads a %s PNG', async (_, options, rgba) => {
  expect(texel(await decodeImage(encode({ width: 1, height: 1, ...options })))).toEqual(rgba);
});

it('still reads a PNG after many damaged ones', async () => {
  const bytes = png(2, 2, () => [1, 2, 3, 4]);
  for (let i = 0; i < 300; i++) await failure(decodeImage(bytes.slice(0, 45)));
  expect(texel(await decodeImage(bytes))).toEqual([1, 2, 3, 4]);
});
