import { zBufferReference } from '@zb/depth-buffer';
import { box, builtInScene, createScene, listBuiltInScenes, sphere } from '@zb/geometry';
import { PROJECTIONS } from '@zb/geometry/internal';
import { frustum, lookAt, multiply, orthographic, rollPitchYaw, scaling, translation } from '@zb/math';
import { bsp, newell } from '@zb/painter';
import { rayCasting } from '@zb/raycast';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  difference,
  expectAgreement,
  fragmentsOf,
  point,
  solve,
  soup,
  transformed,
  triangles,
  viewOf,
} from './helpers';

const SIZES = { knot: 3000, torus: 10_000, atrium: 1, city: 200, crossing: 40 };

describe.each([newell(), bsp()])('$name', (method) => {
  test.each(listBuiltInScenes().map(({ name }) => name))("gives the Z-buffer's ids on %s", async (name) => {
    await expectAgreement(method, builtInScene(name, SIZES[name]));
  });

  test('sorts random piercing triangles, whose pieces write each fragment exactly once', async () => {
    const options = fc.record({ eye: point, projection: fc.constantFrom(...PROJECTIONS) });
    await fc.assert(
      fc.asyncProperty(triangles(point, 8, 25), options, async (corners, { eye, projection }) => {
        const scene = soup(corners);
        const view = viewOf(scene, { eye: eye.map((value) => 4 * value), projection }, 201, 150);
        const { counters } = await expectAgreement(method, scene, view);
        expect(counters.writes).toBe(fragmentsOf(scene, view).count);
      }),
      { numRuns: 30 },
    );
  });

  test("gives the ray caster's depths", async () => {
    const scene = builtInScene('piercing');
    const view = viewOf(scene, { eye: [1, 2, 4] }, 512);
    const { ids, depth } = (await solve(method, scene, view)).visibility;
    const rays = (await solve(rayCasting(), scene, view)).visibility;
    const errors = [...depth].flatMap((z, i) =>
      ids[i] && ids[i] === rays.ids[i] ? Math.abs(z / rays.depth[i] - 1) : [],
    );
    expect(errors.length).toBeGreaterThan(1000);
    expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThan(1e-4);
  });

  test('serves every kind of view from one solver', async () => {
    const { instances, objects } = builtInScene('crossing', 25);
    const mirrored = instances.map((instance, i) =>
      i % 2 ? { ...instance, transform: scaling([-1, 1, 1]) } : instance,
    );
    const scene = { objects, instances: mirrored };
    const window = { left: -0.3, right: 0.9, bottom: -0.7, top: 0.2, near: 1.5, far: 2.4 };
    const plain = viewOf(scene, {}, 131, 77);
    const from = lookAt([0.4, 0.3, 2], [0, 0, 0], [0, 1, 0]);
    const solver = await method.prepare(scene);
    for (const view of [
      plain,
      { ...plain, cull: 'back' },
      { ...plain, cull: 'front' },
      { ...plain, clipPlane: [1, 0.4, 0.2, -0.1] },
      { ...plain, camera: { view: from, projection: frustum(window) } },
      { ...plain, camera: { view: from, projection: orthographic(window) } },
      { ...plain, camera: { ...plain.camera, view: multiply(scaling([-1, 1, 1]), plain.camera.view) } },
      viewOf(scene, { eye: [0.1, 0, 0.2], target: [-1, 0, 0], fov: 100 }),
      viewOf(scene, { view: 'back', projection: 'cavalier' }),
      viewOf(scene, {}, 1),
    ]) {
      const expected = (await solve(zBufferReference(), scene, view)).visibility;
      const { covered, cracks, wrong } = difference((await solver.solve(view)).visibility.ids, expected.ids);
      expect(covered).toBeGreaterThan(0);
      expect(cracks).toBe(0);
      expect(wrong).toBeLessThanOrEqual(covered / 1000);
    }
  });

  test.each([
    ['tiny', scaling([1e-3, 1e-3, 1e-3])],
    ['huge', scaling([1e6, 1e6, 1e6])],
    ['far from the origin', translation([1e8, -3e7, 5e6])],
  ])('treats a model that is %s as at unit size', async (_, matrix) => {
    const scene = builtInScene('crossing', 30);
    const moved = await expectAgreement(method, transformed(scene, matrix));
    const unit = await expectAgreement(method, transformed(scene, scaling([1, 1, 1])));
    expect(moved.counters.splits).toBeLessThan(1.2 * unit.counters.splits);
  });

  test('finds where vast faces meet, from close by', async () => {
    const far = 1e6;
    const scene = soup([
      [
        [-far, 0, far],
        [far, 0, far],
        [0, 0, -far],
      ],
      [
        [-0.4, -0.3, 0],
        [far, far, 0.3 * far],
        [0, far, -far],
      ],
      [
        [0.3, -0.2, 0.4],
        [-far, far, 0],
        [far, far, -far],
      ],
    ]);
    await expectAgreement(method, scene, viewOf(scene, { eye: [0, 0.5, 3], target: [0, 0, 0], near: 1, far: 50 }));
  });

  test('agrees on the row and column of centres that lie in a plane of symmetry', async () => {
    const scene = createScene([
      { mesh: sphere(1, 24) },
      { mesh: box([3, 3, 1]), transform: translation([0, 0, -0.3]) },
    ]);
    const view = viewOf(scene, { view: 'front', projection: 'orthographic' }, 61);
    expect((await expectAgreement(method, scene, view)).wrong).toBe(0);
  });

  test('puts the lowest id on top in a slanting plane, whatever the sizes', async () => {
    const slanting = ([x, y]) => [x, y, 0.3 * x + 0.21 * y];
    await fc.assert(
      fc.asyncProperty(triangles(point, 2, 12), fc.boolean(), async (corners, isRotated) => {
        const sized = corners.map((triangle, i) => triangle.map(([x, y]) => (i % 2 ? [x, y, 0] : [x / 9, y / 9, 0])));
        const scene = isRotated
          ? transformed(soup(sized), rollPitchYaw(0.3, 0.2, 0.1))
          : soup(sized.map((triangle) => triangle.map(slanting)));
        const view = viewOf(scene, { eye: [0.5, 1, 3] });
        const { ids } = (await solve(method, scene, view)).visibility;
        expect(difference(ids, fragmentsOf(scene, view).lowestIds).wrong).toBe(0);
      }),
      { numRuns: 40 },
    );
  });
});
