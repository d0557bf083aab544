import { zBufferReference } from '@zb/depth-buffer';
import { builtInScene, createScene, listBuiltInScenes } from '@zb/geometry';
import { PROJECTIONS } from '@zb/geometry/internal';
import { frustum, lookAt, scale, translation } from '@zb/math';
import { rayCasting } from '@zb/raycast';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exactIds } from './exact';
import { differences, fitted, flatScene, flatView, METHODS, solve } from './helpers';

const SMALLER = { knot: 3000, torus: 20_000, atrium: 2, city: 300 };

async function expectZBuffer(method, scene, view) {
  const expected = (await solve(zBufferReference(), scene, view)).visibility;
  const { visibility } = await solve(method, scene, view);
  const { cracks, faces, depths } = differences(visibility, expected, 1e-4);
  expect({ cracks, depths }).toEqual({ cracks: 0, depths: 0 });
  const covered = expected.ids.filter(Boolean).length;
  expect(faces).toBeLessThanOrEqual(covered / 1000);
  return covered;
}

const coordinate = fc.integer({ min: -(2 ** 20), max: 2 ** 20 }).map((value) => value / 2 ** 19);
const point = fc.tuple(coordinate, coordinate, coordinate);
const soup = fc.noBias(fc.array(fc.tuple(point, point, point), { minLength: 2, maxLength: 40, size: 'max' }));

describe.each(METHODS)('%s', (name, method) => {
  test('has its name, and works in image space', () => {
    expect(method).toMatchObject({ name, space: 'image' });
  });

  test.each(listBuiltInScenes().map((scene) => scene.name))('agrees with the Z-buffer on %s', async (sceneName) => {
    const scene = builtInScene(sceneName, SMALLER[sceneName]);
    expect(await expectZBuffer(method, scene, fitted(scene, 161, 120))).toBeGreaterThan(1000);
  });

  // In the orthographic view a silhouette runs down a column of pixel centres, where the faces that meet at it tie.
  test.each(PROJECTIONS)('is exact under %s projection', async (projection) => {
    const scene = builtInScene('concave');
    const view = fitted(scene, 90, 111, { projection });
    const { visibility } = await solve(method, scene, view);
    expect(visibility.ids).toEqual(exactIds(scene, view));
    expect(differences(visibility, (await solve(zBufferReference(), scene, view)).visibility, 1e-6).depths).toBe(0);
  });

  test('agrees with the Z-buffer on piercing triangles, clipped, culled and mirrored, from inside and out', async () => {
    const views = fc.record({
      width: fc.integer({ min: 1, max: 90 }),
      height: fc.integer({ min: 1, max: 130 }),
      cull: fc.constantFrom('none', 'back', 'front'),
      clipPlane: fc.constantFrom(undefined, [0.3, -0.5, 0.8, -0.6]),
    });
    const cameras = fc
      .tuple(fc.constantFrom(0.5, 2, 5), fc.constantFrom(4.5, 100, Infinity))
      .map(([distance, far]) => ({
        view: lookAt([0.3, 0.2, distance], [0, 0, -1], [0.1, 1, 0]),
        projection: frustum({ left: -0.2, right: 0.1, bottom: -0.1, top: 0.15, near: 0.3, far }),
      }));
    await fc.assert(
      fc.asyncProperty(soup, views, cameras, fc.constantFrom(1, -1), async (triangles, view, camera, mirror) => {
        const transform = scale(translation([0, 0, 0]), [mirror, 1, 1]);
        const scene = createScene([{ mesh: { positions: triangles.flat(2) }, transform }]);
        await expectZBuffer(method, scene, { ...view, camera });
      }),
      { numRuns: 150 },
    );
  });

  test('agrees with the ray caster, but for rounding along edges', async () => {
    const scene = builtInScene('crossing', 30);
    const view = fitted(scene, 128, 128);
    const expected = (await solve(rayCasting(), scene, view)).visibility;
    const { faces } = differences((await solve(method, scene, view)).visibility, expected, 0);
    expect(faces).toBeLessThan(expected.ids.filter(Boolean).length / 1000);
  });

  test.each([
    [4, 12, [1, 1, 1, 2, 2, 2, 2, 2]],
    [12, 4, [2, 2, 1, 1, 1, 1, 1, 1]],
  ])('gives the lower id a crossing through a pixel centre (%d to %d)', async (from, to, row) => {
    // The slope meets the wall at x = 2.5.
    const slope = [
      [-13.5, -8, from],
      [18.5, -8, to],
      [2.5, 24, 8],
    ];
    const scene = flatScene([slope, slope.map(([x, y]) => [x, y, 8])]);
    const { ids, depth } = (await solve(method, scene, flatView(8, 1))).visibility;
    expect([...ids]).toEqual(row);
    expect([...depth]).toEqual(row.map((id, x) => (id === 2 ? 8 : 8 + ((x - 2) * (to - from)) / 32)));
  });

  test('gives ties to the lower id, whichever polygon is active first', async () => {
    const corner = fc.tuple(fc.nat(32), fc.nat(32));
    const triangle = fc.tuple(corner, corner, corner, fc.constantFrom(0, 1 / 8, -1 / 16));
    await fc.assert(
      fc.asyncProperty(fc.array(triangle, { minLength: 2, maxLength: 25, size: 'max' }), async (triangles) => {
        // Each is in one of three planes, which meet along a line of pixel centres.
        const placed = ([a, b, c, slope]) => [a, b, c].map(([x, y]) => [x + 0.5, y + 0.5, 9 + slope * (x - y)]);
        const [scene, view] = [flatScene(triangles.map(placed)), flatView(32, 32)];
        expect((await solve(method, scene, view)).visibility.ids).toEqual(exactIds(scene, view));
      }),
    );
  });

  test('does not see what lies on the far plane', async () => {
    const sheet = (left, right) => [
      [0.5, -8, left],
      [0.5, 8, left],
      [16.5, 0, right],
    ];
    const idsOf = async (triangle) => [...(await solve(method, flatScene([triangle]), flatView(4, 1))).visibility.ids];
    expect(await idsOf(sheet(17, 17))).toEqual([0, 0, 0, 0]);
    expect(await idsOf(sheet(17, 9))).toEqual([0, 1, 1, 1]);
  });

  test('keeps the depth of slivers within their corners', async () => {
    const slivers = Array.from({ length: 60 }, (_, i) => [
      [i + 0.5 - 4000, 0.5 - 4000, 2],
      [i + 0.5 + 4000, 0.5 + 4000, 3],
      [i + 30.5 + 1 / 256, 30.5, 16],
    ]);
    const { ids, depth } = (await solve(method, flatScene(slivers), flatView(64, 64))).visibility;
    const seen = depth.filter((_, pixel) => ids[pixel]);
    expect(seen.length).toBeGreaterThan(1000);
    expect(seen.filter((z) => !(z >= 2 && z <= 16))).toHaveLength(0);
  });

  test('shows the first of thousands of copies, among degenerate and edge-on polygons', async () => {
    const [a, b, c] = [
      [1, 1, 3],
      [15, 4, 9],
      [6, 15, 5],
    ];
    const group = [
      [a, b, c],
      [a, a, a],
      [a, b, b],
      [a, b, [15, 4, 2]],
    ];
    const many = await solve(method, flatScene(Array(3000).fill(group).flat()), flatView(16, 16));
    const one = await solve(zBufferReference(), flatScene([[a, b, c]]), flatView(16, 16));
    expect(many.visibility.ids).toEqual(one.visibility.ids);
  });

  test('serves views in turn, one of which sees nothing', async () => {
    const scene = builtInScene('piercing');
    const solver = await method.prepare(scene);
    const away = { eye: [0, 0, 9], target: [0, 0, 20] };
    for (const view of [
      fitted(scene, 40, 30),
      fitted(scene, 40, 30, away),
      fitted(scene, 1, 1),
      fitted(scene, 7, 50),
    ]) {
      const expected = await solve(zBufferReference(), scene, view);
      expect((await solver.solve(view)).visibility.ids).toEqual(expected.visibility.ids);
    }
  });

  test('needs memory for a line, and not for the picture', async () => {
    const scene = builtInScene('piercing');
    const { bytes } = await solve(method, scene, fitted(scene, 512, 512));
    expect(bytes).toBeGreaterThan(512 * 4);
    expect(bytes).toBeLessThan(512 * 4 * 8);
  });

  test('stops at its budgets', async () => {
    const scene = builtInScene('crossing', 3000);
    const within = (budget) => solve(method, scene, fitted(scene, 2048, 2048), { budget });
    await expect(within({ milliseconds: 20 })).rejects.toMatchObject({ code: 'over-time-budget' });
    await expect(within({ bytes: 100_000 })).rejects.toMatchObject({ code: 'over-memory-budget' });
  });
});
