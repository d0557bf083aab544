// One large mesh is not one step: more of it brings more chances to stop.

import { createScene } from '@zb/geometry';
import { boundsInSteps, checkSceneInSteps, fitCameraInSteps } from '@zb/geometry/internal';
import { Device } from '@zb/runtime';
import { expect, test } from 'vitest';
import { createRendererAsync, render } from '../src';
import { opacityFlags } from '../src/opacity';

const VERTICES = 3 * 2 ** 17;
const positions = Float32Array.from({ length: 3 * VERTICES }, (_, i) => Math.sin(i * i));
const mesh = { positions, alphas: new Float32Array(VERTICES).fill(1) };
const large = () => createScene([{ mesh: { ...mesh }, material: { alphaMode: 'blend' } }]);

function* copying() {
  const device = new Device({ threads: 1 });
  device.retainLater(new Uint8Array(2 ** 26));
  yield* device.copyRetained();
}

test.each([
  ['checking', () => checkSceneInSteps(large())],
  ['measuring', () => boundsInSteps(large())],
  ['fitting a camera to', () => fitCameraInSteps(large(), 1, {})],
  ['looking for alpha in', () => opacityFlags(large().instances)],
  ['copying', copying],
])('there are steps within %s one mesh', (_, steps) => {
  expect([...steps()].length).toBeGreaterThan(8);
});

test('a signal stops the check of a scene, before its fault at the end is found', async () => {
  const scene = large();
  scene.instances[0].mesh.indices[VERTICES - 1] = VERTICES;
  for (const start of [createRendererAsync, render]) {
    const controller = new AbortController();
    const work = start(scene, { signal: controller.signal });
    controller.abort('enough');
    await expect(work).rejects.toBe('enough');
  }
  await expect(createRendererAsync(scene)).rejects.toThrow(`index ${VERTICES - 1} is ${VERTICES}`);
});
