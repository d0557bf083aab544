import { builtInScene, createScene, listBuiltInScenes } from '@zb/geometry';
import { PROJECTIONS } from '@zb/geometry/internal';
import { frustum, scaling, translation } from '@zb/math';
import { rayCasting } from '@zb/raycast';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { warnock } from '../src';
import { againstZBuffer, flat, solve, viewOf } from './helpers';

const SMALLER = { knot: 5000, torus: 20_000, atrium: 2, city: 400 };

const triples = (item) => fc.tuple(item, item, item);
const side = fc.integer({ min: 1, max: 70 });

async function expectZBuffer(job) {
  const { covered, wrong, cracks, depthError } = await againstZBuffer(job);
  expect(covered).toBeGreaterThan(0);
  expect(cracks).toBe(0);
  expect(wrong).toBeLessThanOrEqual(covered / 1000);
  expect(depthError).toBeLessThan(1e-4);
}

describe('gives the picture of the Z-buffer', () => {
  const demo = builtInScene('demo');

  test.each([...listBuiltInScenes().map(({ name }) => [name, SMALLER[name]]), ['layers', 1000], ['crossing', 2000]])(
    'on %s',
    (name, size) => {
      const scene = builtInScene(name, size);
      return expectZBuffer({ scene, view: viewOf(scene, 131, 97) });
    },
  );

  test.each([
    ...PROJECTIONS.map((projection) => [`a ${projection} projection`, { projection }, {}]),
    ['near and far planes that cut', { eye: [0.2, 0.6, 1.5], target: [0, 0.4, 0], near: 0.9, far: 2 }, {}],
    ['back faces culled', {}, { cull: 'back' }],
    ['a clip plane', {}, { clipPlane: [1, 0.2, 0.3, 0] }],
  ])('with %s', (_, camera, rest) => {
    const scene = builtInScene('knot', 3000);
    return expectZBuffer({ scene, view: { ...viewOf(scene, 90, 75, camera), ...rest } });
  });

  test.each([
    [1, 1],
    [2, 1],
    [1, 300],
    [16_384, 1],
    [3, 1025],
  ])('at %i×%i', (width, height) => {
    const scene = builtInScene('crossing', 40);
    return expectZBuffer({ scene, view: { ...viewOf(scene, 1, 1), width, height } });
  });

  test('on mirrored random triangles around an off-centre camera', async () => {
    const coordinate = fc.noBias(fc.integer({ min: -9973, max: 9973 })).map((n) => n / 4999);
    const triangles = fc.array(triples(triples(coordinate)), { minLength: 30, maxLength: 60 });
    const projection = frustum({ left: -0.1, right: 0.05, bottom: -0.04, top: 0.1, near: 0.1, far: Infinity });
    const property = fc.asyncProperty(triangles, fc.constantFrom('none', 'back', 'front'), (corners, cull) => {
      const scene = createScene([{ mesh: { positions: corners.flat(2) }, transform: scaling([-1, 1, 1]) }]);
      const camera = { view: translation([0, 0, -1]), projection };
      return expectZBuffer({ scene, view: { camera, width: 83, height: 61, cull } });
    });
    await fc.assert(property, { numRuns: 40 });
  });

  test('exactly, where edges run through pixel centres and depths tie', async () => {
    const place = fc.integer({ min: -10, max: 80 }).map((n) => n / 2);
    const level = fc
      .tuple(triples(fc.tuple(place, place)), fc.integer({ min: 2, max: 4 }))
      .map(([corners, distance]) => corners.map((corner) => [...corner, distance]));
    const property = fc.asyncProperty(fc.array(level, { minLength: 1 }), side, side, async (triangles, ...size) => {
      expect(await againstZBuffer(flat(triangles, ...size))).toMatchObject({ wrong: 0, cracks: 0, depthError: 0 });
    });
    await fc.assert(property, { numRuns: 300 });
  });

  test('on steep slivers, whose depth stays between that of their vertices', async () => {
    const property = fc.asyncProperty(fc.noBias(fc.integer({ min: 1, max: 4_000_000 })), async (subpixels) => {
      // The long edge runs through the centre of the pixel (4, 4), and the third vertex misses it by the least it can.
      const at = (x, y, distance) => [4.5 + x / 256, 4.5 + y / 256, distance];
      const ends = [at(subpixels, subpixels + 1, 2.3), at(-subpixels, -subpixels - 1, 2.3)];
      const job = flat(
        [
          [...ends, at(1, 1, 15.7)],
          [...ends, at(-1, -1, 15.7)],
        ],
        9,
        9,
      );
      expect((await againstZBuffer(job)).cracks).toBe(0);
      const { ids, depth } = (await solve(job)).visibility;
      expect(ids[40]).toBeGreaterThan(0);
      expect(depth.filter((z, pixel) => ids[pixel] && !(z > 2.2999 && z < 15.7001))).toHaveLength(0);
    });
    await fc.assert(property);
  });

  test('from one solver, view after view', async () => {
    const solver = await warnock().prepare(demo);
    for (const view of [viewOf(demo, 40, 30), viewOf(demo, 40, 30, { view: 'left' }), viewOf(demo, 9, 50)]) {
      expect(await solver.solve(view)).toEqual(await solve({ scene: demo, view }));
    }
  });
});

test('sees what the ray caster sees, but for rounding along edges', async () => {
  const scene = builtInScene('piercing', 7);
  const job = { scene, view: viewOf(scene, 128, 128) };
  const { ids } = (await solve(job)).visibility;
  const expected = (await solve(job, {}, rayCasting())).visibility.ids;
  expect(ids.filter((id, pixel) => id !== expected[pixel]).length).toBeLessThan(ids.length / 1000);
});

const wall = (left, right = left) => [
  [-32, -32, left],
  [96, -32, right],
  [-32, 96, left],
];

test('two planes change places at the column where they cross', async () => {
  // The first is 2 + (x + 32) / 16 away, which is 4.25 at x = 4.
  const { ids, depth } = (await solve(flat([wall(2, 10), wall(4.25)], 6, 1))).visibility;
  expect([...ids]).toEqual([1, 1, 1, 1, 2, 2]);
  expect([...depth]).toEqual([4.03125, 4.09375, 4.15625, 4.21875, 4.25, 4.25]);
});

test.each([
  ['a face', wall(17), 0],
  [
    'a left corner',
    [
      [0.5, 0.5, 17],
      [4.5, 0.5, 9],
      [0.5, 4.5, 9],
    ],
    9,
  ],
  [
    'a top edge',
    [
      [0.5, 0.5, 17],
      [4.5, 0.5, 17],
      [0.5, 4.5, 9],
    ],
    6,
  ],
])('%s on the far plane is background', async (_, triangle, covered) => {
  expect(await againstZBuffer(flat([triangle], 8, 8))).toMatchObject({ covered, wrong: 0, cracks: 0 });
});

test('the first copy of a face wins, whichever vertex each starts from', async () => {
  const corner = fc.noBias(triples(fc.integer({ min: 200, max: 1600 }))).map(([x, y, z]) => [x / 50, y / 50, z / 100]);
  const property = fc.asyncProperty(triples(corner), async ([a, b, c]) => {
    const { ids } = (
      await solve(
        flat(
          [
            [a, b, c],
            [b, c, a],
            [c, b, a],
          ],
          32,
          32,
        ),
      )
    ).visibility;
    expect(Math.max(...ids)).toBeLessThanOrEqual(1);
  });
  await fc.assert(property);
});

test('the first of thousands of slanted copies wins, among degenerate and edge-on triangles', async () => {
  const [a, b, c] = [
    [1.3, 2.1, 2.7],
    [30.2, 7.7, 5.1],
    [9.9, 29.4, 11.3],
  ];
  const kinds = [
    [a, b, c],
    [b, c, a],
    [a, a, b],
    [a, b, [a[0], a[1], 9]],
  ];
  const triangles = Array.from({ length: 8000 }, (_, i) => kinds[i % 4]);
  const { visibility } = await solve(flat(triangles, 32, 32));
  expect(visibility).toEqual((await solve(flat([kinds[0]], 32, 32))).visibility);
  expect(new Set(visibility.ids)).toEqual(new Set([0, 1]));
});

test('hidden layers cost one classification each, whatever the size of the picture', async () => {
  const walls = Array.from({ length: 1000 }, (_, i) => wall(12 - i / 100));
  const { counters } = await solve(flat(walls, 30, 30));
  expect(counters).toMatchObject({ areas: 1, splits: 0, classifications: 1000, hidden: 999, writes: 900 });
});

test('stops at its budgets', async () => {
  const scene = builtInScene('crossing', 200);
  // Too few triangles to use up the time before the subdivision starts.
  const slow = solve({ scene, view: viewOf(scene, 4096, 4096) }, { budget: { milliseconds: 30 } });
  await expect(slow.then(({ counters }) => counters)).rejects.toMatchObject({ code: 'over-time-budget' });

  const job = { scene, view: viewOf(scene, 64, 64) };
  const { bytes } = await solve(job);
  await expect(solve(job, { budget: { bytes } })).resolves.toMatchObject({ bytes });
  await expect(solve(job, { budget: { bytes: bytes - 1 } })).rejects.toMatchObject({ code: 'over-memory-budget' });
});
