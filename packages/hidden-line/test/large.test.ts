import { box, cone, createScene, cylinder, sphere, surface } from '@zb/geometry';
import { runStepsSync } from '@zb/geometry/internal';
import { multiply, rotation, scaling, transformPoint, translation } from '@zb/math';
import { expect, test } from 'vitest';
import { drawLines, drawLinesAsync, drawSheet, solveSegments } from '../src';
import { Sight } from '../src/sight';
import { prepare, solve } from '../src/solve';
import { survey } from '../src/visibility/survey';
import { Work } from '../src/work';
import { distance, sceneOf, viewOf } from './helpers';

const lengthOf = (segments) => segments.reduce((sum, { from, to }) => sum + distance(from, to), 0);
const modelOf = (scene) => runStepsSync(prepare(scene, undefined, {}));
const baked = ({ positions, indices }, transform) => ({
  positions: Array.from({ length: positions.length / 3 }, (_, i) =>
    transformPoint(transform, positions.subarray(3 * i, 3 * i + 3)),
  ).flat(),
  indices,
});
const wall = (left, right, z) =>
  surface({ columns: 30, rows: 30 }, (u, v) => [left + u * (right - left), 2 * v - 1, z]);

test('the Z-buffer discards a part behind a wall, and keeps a line that shows through a slit of a tenth of a pixel', () => {
  const scene = sceneOf(
    wall(-1, 0.123, 0),
    wall(0.124, 1, 0),
    { positions: [0.1235, -0.5, -1, 0.1235, 0.5, -1], lines: [0, 1] },
    { mesh: sphere(0.2), transform: translation([-0.5, 0, -1]) },
  );
  const view = viewOf(scene, { view: 'front', orthoHeight: 4 });
  const { seen } = runStepsSync(survey(modelOf(scene), new Sight(view), false, new Work()));
  expect(seen.map(({ placement }) => placement.object).sort()).toEqual([1, 2, 3]);
  expect(lengthOf(solveSegments(scene, view).filter(({ kind }) => kind === 'wire'))).toBeCloseTo(1, 6);
});

test('it keeps the bottom of a groove that lies between its samples', () => {
  const profile = [
    [-1, 0],
    [0.123, 0],
    [0.1235, -1],
    [0.124, 0],
    [1, 0],
  ];
  const scene = sceneOf(
    surface({ columns: 4, rows: 200 }, (u, v) => [profile[4 * u][0], 2 * v - 1, profile[4 * u][1]]),
  );
  const segments = solveSegments(scene, viewOf(scene, { view: 'front', orthoHeight: 4 }));
  expect(lengthOf(segments.filter(({ from, to }) => from[2] === -1 && to[2] === -1))).toBeCloseTo(2, 6);
});

test('placements of a mesh share one shape, and are drawn as copies of it would be', () => {
  const mesh = cylinder(0.5, 2, 16);
  const transforms = [
    scaling([1, 1, 1]),
    scaling([-3, 0.5, 0.6]),
    multiply(translation([0.3, 0.2, 0.1]), rotation([1, 2, 3], 1)),
  ];
  const [shared, copied] = [
    sceneOf(...transforms.map((transform) => ({ mesh, transform }))),
    sceneOf(...transforms.map((transform) => baked(mesh, transform))),
  ];
  expect(new Set(modelOf(shared).placements.map(({ shape }) => shape)).size).toBe(1);
  const [a, b] = [shared, copied].map((scene) => solveSegments(scene, viewOf(copied), { hidden: true }));
  for (const kind of ['crease', 'silhouette', 'piercing']) {
    for (const visible of [true, false]) {
      const pick = (segments) => segments.filter((each) => each.kind === kind && each.visible === visible);
      expect(lengthOf(pick(a))).toBeCloseTo(lengthOf(pick(b)), 3);
    }
  }
});

test.each(Object.entries({ cone, cylinder }))(
  'a slanted %s with ten times the slivers takes nowhere near a hundred times the tests',
  (_, make) => {
    const [few, many] = [500, 5000].map((sides) => {
      const scene = sceneOf(baked(make(1, 2, sides), rotation([1, 2, 3], 0.7)));
      return runStepsSync(solve(modelOf(scene), viewOf(scene), { hidden: true })).survey.work.tests;
    });
    expect(many / few).toBeLessThan(30);
  },
);

test('two fans in one mesh still pierce each other', () => {
  const parts = [cone(1, 2, 600), baked(cone(1, 2, 500), scaling([1, -1, 1]))].map((mesh) => ({ name: 'one', mesh }));
  const scene = createScene(parts);
  const curve = solveSegments(scene, viewOf(scene), { hidden: true }).filter(
    ({ kind, from }) => kind === 'piercing' && Math.abs(from[1]) < 0.1,
  );
  expect(lengthOf(curve)).toBeCloseTo(Math.PI, 1);
});

test('too many triangles are refused before any work', () => {
  const mesh = sphere(1, 200);
  const scene = createScene(Array.from({ length: 4000 }, () => ({ mesh })));
  const view = viewOf(sceneOf(box()));
  expect(() => drawLines(scene, view)).toThrow(/160000000 triangles are past a line drawing's limit of 134217728/);
  expect(() => drawLines(sceneOf(box()), view, { limits: { triangles: 11 } })).toThrow(/triangles limit of 11/);
});

test('a signal stops a drawing that would take minutes', async () => {
  const mesh = sphere(1, 64);
  const scene = createScene(Array.from({ length: 1000 }, (_, i) => ({ mesh, transform: rotation([1, i, 2], i) })));
  const view = viewOf(sceneOf(mesh));
  const stopped = { name: 'TimeoutError' };
  await expect(drawLinesAsync(scene, view, { hidden: true, signal: AbortSignal.timeout(100) })).rejects.toMatchObject(
    stopped,
  );
  await expect(drawSheet(scene, { hidden: true, signal: AbortSignal.timeout(100) })).rejects.toMatchObject(stopped);
});
