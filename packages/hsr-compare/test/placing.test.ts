import { box, createScene, fitCamera } from '@zb/geometry';
import { multiply, scaling, translation } from '@zb/math';
import { expect, test } from 'vitest';
import { createMethod, METHOD_NAMES } from '../src';

const material = { doubleSided: false };
const scene = createScene(
  [0, 1, 2].map((i) => ({ mesh: box([1, 1, 1]), material, transform: translation([0.4 * i, 0, -2 * i]) })),
);
const view = { camera: fitCamera(scene, 1, { eye: [0.3, 0.7, 6], near: 1, far: 30 }), width: 40, height: 40 };

test.each(METHOD_NAMES)('%s hides and moves instances, and keeps their ids', async (name) => {
  const transforms = scene.instances.map(({ transform }) => multiply(transform, scaling([-1, 1.5, 1])));
  const instances = scene.instances.map((instance, i) => ({ ...instance, transform: transforms[i] })).slice(1);
  const solvers = await Promise.all([scene, { ...scene, instances }].map((each) => createMethod(name).prepare(each)));
  const { visibility } = await solvers[0].solve({ ...view, transforms, hidden: Uint8Array.of(1, 0, 0) });
  const expected = (await solvers[1].solve(view)).visibility.ids.map((id) => id && id + 12);
  expect(expected.some(Boolean)).toBe(true);
  expect(visibility.ids).toEqual(expected);
  for (const solver of solvers) solver.dispose();
});
