import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { zb } from './run';

const BALL = 'render scene:convex --size 8x2 --eye 0,0,5 --ortho-height 0.2';
const WHITE = [1, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 1, 1, 0, 0];
const png = (options) => encode({ width: 8, height: 2, channels: 1, ...options });
const grey = png({ data: Uint8Array.from(WHITE, (white) => (white ? 240 : 20)) });

test.each([
  ['8-bit grey', grey],
  ['16-bit grey', png({ depth: 16, data: Uint16Array.from(WHITE, (white) => 65535 * white) })],
  ['1-bit', png({ depth: 1, data: Uint8Array.of(0b11001010, 0b00011100) })],
  [
    'a palette',
    png({
      data: Uint8Array.from(WHITE, (white) => 1 - white),
      palette: [
        [255, 255, 255],
        [0, 0, 0],
      ],
    }),
  ],
  [
    'white on nothing',
    png({ channels: 4, data: Uint8Array.from(WHITE.flatMap((white) => [255, 255, 255, 255 * white])) }),
  ],
])('--mask draws only where it is white: %s', (_, mask) => {
  const run = zb(`${BALL} --mask m.png --objects o.npy -o c.png`, { 'm.png': mask });
  expect([...run.npy('o.npy').data]).toEqual(WHITE);
  expect(WHITE.map((_, i) => run.png('c.png').data[4 * i + 3] / 255)).toEqual(WHITE);
});

test('--section takes negative numbers, and its cap is in the maps', () => {
  const { status, npy } = zb(`${BALL} --section -0,0,2,-1 --depth d.npy --faces f.npy`);
  expect([status, new Set(npy('d.npy').data), new Set(npy('f.npy').data)]).toEqual([0, new Set([4.5]), new Set([257])]);
});

test('the posters fight their wall at 16 bits, and not with the default', () => {
  const posters = (flags) =>
    zb(`render scene:z-fighting --size 256x256 --objects o.npy ${flags}`)
      .npy('o.npy')
      .data.filter((id) => id > 1).length;
  const truth = posters('--method raycast');
  expect(posters('') / truth).toBeCloseTo(1, 3);
  expect(posters('--depth-format unorm16') / truth).toSatisfy((share) => share > 0.2 && share < 0.7);
});

test.each([
  [`${BALL} --mask none.png`, 1, /Cannot read none.png/],
  [`${BALL} --mask cut.png`, 1, /cut.png is a damaged PNG/],
  [`${BALL} --mask text.png`, 1, /text.png is not one of PNG/],
  [`${BALL} --mask huge.png`, 1, /huge.png.* past the imageSide limit/],
  ['render --mask m.png', 1, /m.png is 8x2, but the picture is 1024x1024.*--size 8x2/],
  [`${BALL} --mask m.png -o m.png`, 2, /also the mask/],
  [`${BALL} --mask m.png --method raycast`, 2, /--mask needs a Z-buffer/],
  [`${BALL} --section 0,0,1,0 --method raycast`, 2, /--section needs a Z-buffer/],
  [`${BALL} --section 0,0,0,1`, 2, /not all 0/],
  [`${BALL} --section 0,0,1`, 2, /Give A,B,C,D/],
])('%s is refused', (line, code, message) => {
  const files = { 'm.png': grey, 'cut.png': grey.subarray(0, 50), 'text.png': 'P1 8 2', 'huge.png': grey.with(17, 1) };
  const { status, stderr, written } = zb(line, files);
  expect({ status, stderr, written }).toEqual({ status: code, stderr: expect.stringMatching(message), written: [] });
});

test.each([
  [`${BALL} --mask black.png`, /no white pixel/],
  ['render scene:piercing --size 32x32 --section 1,0,0,0', /open mesh: "wall"/],
])('%s warns', (line, message) => {
  const { status, stderr } = zb(line, { 'black.png': png({ data: Uint8Array.from(WHITE) }) });
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringMatching(message) });
});
