import { box, builtInScene, createScene, fitCamera } from '@zb/geometry';
import { SAMPLE_PLACES, solveSamples } from '@zb/geometry/internal';
import { multiply, scaling, translation } from '@zb/math';
import { rayCasting } from '@zb/raycast';
import { describe, expect, test } from 'vitest';
import { zBuffer, zBufferReference } from '../src';
import { planTiles } from '../src/tuned/tiles';
import { firstDifference, solveOnce } from './helpers';

describe.each([zBuffer({ threads: 2 }), zBufferReference(), rayCasting()])('$name', (method) => {
  const material = { doubleSided: false };
  const scene = createScene(
    [0, 1, 2].map((i) => ({ mesh: box([1, 1, 1]), material, transform: translation([0.4 * i, 0, -2 * i]) })),
  );
  const view = { camera: fitCamera(scene, 1, { eye: [0.3, 0.7, 6], near: 1, far: 30 }), width: 50, height: 50 };

  test('leaves hidden instances out, and the others keep their ids', async () => {
    const rest = await solveOnce(method, { ...scene, instances: scene.instances.slice(1) }, view);
    const solver = await method.prepare(scene);
    const { visibility } = await solver.solve({ ...view, hidden: Uint8Array.of(7, 0, 0) });
    expect(firstDifference(visibility, { ...rest, ids: rest.ids.map((id) => id && id + 12) })).toBeUndefined();
    expect((await solver.solve({ ...view, hidden: Uint8Array.of(1, 1, 1) })).visibility.ids.some(Boolean)).toBe(false);
    solver.dispose();
  });

  test('takes new transforms, which may mirror or change in place, and then its own again', async () => {
    const transforms = scene.instances.map(({ transform }) => multiply(transform, scaling([-1, 1, 1])));
    const solver = await method.prepare(scene);
    for (const x of [0.5, -0.5]) {
      transforms[0][12] = x;
      const moved = { ...scene, instances: scene.instances.map((each, i) => ({ ...each, transform: transforms[i] })) };
      const expected = await solveOnce(method, moved, view);
      expect(firstDifference((await solver.solve({ ...view, transforms })).visibility, expected)).toBeUndefined();
    }
    const expected = await solveOnce(method, scene, view);
    expect(firstDifference((await solver.solve(view)).visibility, expected)).toBeUndefined();
    solver.dispose();
  });

  test('refuses lists that do not fit the scene, and bands that do not fit the view', async () => {
    const solver = await method.prepare(scene);
    const own = scene.instances.map(({ transform }) => transform);
    for (const bad of [
      { hidden: [0, 0, 0] },
      { hidden: new Uint8Array(2) },
      { transforms: own.slice(1) },
      { transforms: own.with(1, scaling(NaN)) },
    ]) {
      await expect(solver.solve({ ...view, ...bad })).rejects.toMatchObject({ code: 'invalid-option' });
    }
    for (const bad of [{ count: 2 }, { top: -1 }, { rows: 0 }, { top: 1 }]) {
      await expect(solveSamples(solver, view, { count: 4, top: 0, rows: 50, ...bad })).rejects.toMatchObject({
        code: 'invalid-option',
      });
    }
    solver.dispose();
  });

  test.each([1, 4, 8])('samples a sloping half-plane at %i places', async (count) => {
    // In pixels, it covers y > 0.37x + 3.03, and lies at a distance of 10 + x/4 + y/8.
    const corners = [
      [-100, -33.97],
      [100, 40.03],
      [0, 100],
    ];
    const wall = createScene([{ mesh: { positions: corners.flatMap(([x, y]) => [x, -y, -(10 + x / 4 + y / 8)]) } }]);
    const projection = [2 / 20, 0, 0, 0, 0, 2 / 16, 0, 0, 0, 0, -2 / 200, 0, -1, 1, 0, 1];
    const solver = await method.prepare(wall);
    const square = { camera: { view: scaling(1), projection }, width: 20, height: 16 };
    const { ids, depth } = await solveSamples(solver, square, { count, top: 3, rows: 9, depth: true });
    expect(ids.length).toBe(20 * 9 * count);
    ids.forEach((id, i) => {
      const [pixel, place] = [Math.floor(i / count), SAMPLE_PLACES[count][i % count]];
      const [x, y] = [(pixel % 20) + place.x, 3 + Math.floor(pixel / 20) + place.y];
      const inside = y - 0.37 * x - 3.03;
      if (Math.abs(inside) > 0.005) expect(id).toBe(Number(inside > 0));
      expect(depth[i]).toBeCloseTo(id && 10 + x / 4 + y / 8, 2);
    });
    solver.dispose();
  });
});

test('many instances are listed on several threads', async () => {
  const scene = builtInScene('city', 3000);
  const hidden = Uint8Array.from(scene.instances, (_, i) => Number(i % 3 === 0));
  const view = { camera: fitCamera(scene, 2, { view: 'iso' }), width: 300, height: 150, hidden };
  const expected = await solveOnce(zBufferReference(), scene, view);
  expect(firstDifference(await solveOnce(zBuffer({ threads: 3 }), scene, view), expected)).toBeUndefined();
});

test('16 threads have four tiles each at 1024×1024', () => {
  expect(planTiles({ width: 1024, top: 0, rows: 1024, count: 1 }, 16).length / 4).toBeGreaterThanOrEqual(64);
});
