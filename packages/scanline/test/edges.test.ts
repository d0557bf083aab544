import { coversPixel } from '@zb/geometry';
import { SUBPIXELS } from '@zb/geometry/internal';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { flatScene, flatView, METHODS, solve, traced } from './helpers';

const SIDE = 16;

const grid = (step, least, most) => fc.integer({ min: least / step, max: most / step }).map((value) => value * step);
const PLACES = {
  'on pixel centres and corners': grid(0.5, -2, SIDE + 2),
  'on any subpixel': grid(1 / SUBPIXELS, -2, SIDE + 2),
  'out to the guard band': fc.oneof(grid(0.5, 0, SIDE), fc.noBias(grid(1 / SUBPIXELS, -32_000, 32_000))),
};

const snapped = (outline) => outline.map(([x, y]) => [x * SUBPIXELS, y * SUBPIXELS, 0]);

test.each(METHODS.flatMap(([name, method]) => Object.keys(PLACES).map((where) => [name, where, method])))(
  '%s covers what coversPixel does, with corners %s',
  async (_, where, method) => {
    const corner = fc.tuple(PLACES[where], PLACES[where], fc.constant(5));
    await fc.assert(
      fc.asyncProperty(fc.tuple(corner, corner, corner), async (corners) => {
        const { visibility, stepsOf } = await traced(method, flatScene([corners]), flatView(SIDE, SIDE));
        const pieces = stepsOf('polygon').map(({ outline }) => snapped(outline));
        const covers = (pixel) => pieces.some((piece) => coversPixel(piece, pixel % SIDE, Math.floor(pixel / SIDE)));
        expect(visibility.ids).toEqual(visibility.ids.map((_, pixel) => Number(covers(pixel))));
      }),
      { numRuns: 300 },
    );
  },
);

test.each(METHODS)('%s steps edges and depth down the tallest picture without drifting', async (_, method) => {
  const [width, height] = [32, 16_384];
  const corners = [
    [0.5, -0.5, 2],
    [31.5, 15_871.5, 14],
    [9 + 77 / 256, 20_000 + 3 / 256, 7],
  ];
  const { ids, depth } = (await solve(method, flatScene([corners]), flatView(width, height))).visibility;

  const triangle = snapped(corners);
  const area = (p, q, r) => (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]);
  const [a, b, c] = corners;
  const wrong = ids.filter((id, pixel) => {
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    const p = [x + 0.5, y + 0.5];
    const z = (area(p, b, c) * a[2] + area(a, p, c) * b[2] + area(a, b, p) * c[2]) / area(a, b, c);
    return coversPixel(triangle, x, y) ? id !== 1 || Math.abs(depth[pixel] - z) > 2e-6 : id !== 0;
  });
  expect(ids.filter(Boolean).length).toBeGreaterThan(100_000);
  expect(wrong).toHaveLength(0);
});
