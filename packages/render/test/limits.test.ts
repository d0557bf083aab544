import { zBuffer } from '@zb/depth-buffer';
import { builtInScene, createScene } from '@zb/geometry';
import { expect, test, vi } from 'vitest';
import { createDevice, createRenderer, render } from '../src';

const size = { width: 8, height: 6 };
const mesh = { positions: [-9, -9, 0, 9, -9, 0, 0, 9, 0] };
const glass = createScene(Array(3).fill({ mesh, material: { alphaMode: 'blend', alpha: 0.5 } }));
const covering = { ...size, camera: { eye: [0, 0, 1], target: [0, 0, 0] } };

test.each([
  ['imageSide', 8],
  ['triangles', 3],
  ['instances', 3],
  ['fragments', 3 * 8 * 6],
])('%s of %i lets three sheets of glass be drawn, and one less names the limit', async (limit, amount) => {
  expect((await render(glass, { ...covering, limits: { [limit]: amount } })).warnings).toEqual([]);
  await expect(render(glass, { ...covering, limits: { [limit]: amount - 1 } })).rejects.toMatchObject({
    code: 'limit-exceeded',
    message: expect.stringContaining(`the ${limit} limit of ${amount - 1}.`),
  });
});

test('a picture past the limit is refused before the scene is prepared', async () => {
  const method = { ...zBuffer(), prepare: vi.fn() };
  await expect(render(glass, { method, width: 1e9 })).rejects.toMatchObject({ code: 'limit-exceeded' });
  expect(method.prepare).not.toHaveBeenCalled();
});

test('a signal can stop a frame at any step, and the renderer then draws as before, and frees all its memory', async () => {
  const { instances, objects } = builtInScene('knot', 2000);
  const pane = { ...glass.instances[0], material: { transmission: 1, thickness: 1, alphaMode: 'blend', alpha: 0.95 } };
  const scene = { objects, instances: [...instances, pane] };
  const options = { ...size, outputs: ['color', 'normals'], ground: true };
  const device = createDevice({ threads: 1 });
  const expected = await render(scene, { ...options, device });

  let stopped = 0;
  for (let step = 0, finished = false; !finished; step += 7) {
    const controller = new AbortController();
    const { signal } = controller;
    let checks = 0;
    vi.spyOn(signal, 'throwIfAborted').mockImplementation(() => {
      if (checks++ === step) controller.abort('enough');
      AbortSignal.prototype.throwIfAborted.call(signal);
    });
    const renderer = createRenderer(scene, { device });
    const outcome = await renderer.render({ ...options, signal }).catch((reason) => reason);
    finished = outcome !== 'enough';
    stopped += Number(!finished);
    expect(finished ? outcome : await renderer.render(options)).toEqual(expected);
    renderer.dispose();
    expect(device.heap.usedBytes).toBe(0);
  }
  expect(stopped).toBeGreaterThan(8);
});

const cover = Array.from({ length: 1000 }, (_, i) => [-9, -9, i / 1e4, 9, -9, -i / 1e4, 0, 9, 0]).flat();
const fan = { positions: [-9, -9, 0, 9, 9, 0], lines: new Uint32Array(2e6).map((_, i) => i % 2) };

// Each would run for minutes, so the test ends only if the event loop turns.
test.each([
  ['screen-filling triangles', Array(1000).fill({ mesh: { positions: cover } })],
  ['long lines', Array(20).fill({ mesh: fan })],
])('a timer stops a million %s on one thread', async (_, parts) => {
  const options = { ...covering, width: 2048, height: 2048, method: zBuffer({ threads: 1 }) };
  const drawing = render(createScene(parts), { ...options, signal: AbortSignal.timeout(400) });
  await expect(drawing).rejects.toMatchObject({ name: 'TimeoutError' });
});

test('disposing of a renderer stops its frame at the next solve', async () => {
  const solve = vi.fn();
  const prepare = async (scene) => {
    const solver = await zBuffer().prepare(scene);
    renderer.dispose();
    return { ...solver, solve };
  };
  const renderer = createRenderer(glass, { method: { ...zBuffer(), prepare } });
  await expect(renderer.render(size)).rejects.toMatchObject({ code: 'disposed' });
  expect(solve).not.toHaveBeenCalled();
});
