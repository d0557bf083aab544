import { builtInScene, createScene, fitCamera } from '@zb/geometry';
import { multiply } from '@zb/math';
import { Device } from '@zb/runtime';
import { expect, test, vi } from 'vitest';
import { zBuffer, zBufferReference } from '../src';
import { firstDifference, solveOnce } from './helpers';

const scene = builtInScene('city', 400);
const view = { camera: fitCamera(scene, 2), width: 640, height: 320 };

test('hierarchical Z leaves out most of a city', async () => {
  const { counters } = await (await zBuffer({ threads: 1 }).prepare(scene)).solve(view);
  expect(counters.clustersHidden).toBeGreaterThan(2 * counters.clustersDrawn);
});

test.each([1, 2])('a steady-state frame allocates no buffers, at %i threads', async (threads) => {
  const solver = await zBuffer({ threads }).prepare(scene);
  const first = (await solver.solve(view)).visibility;
  const moved = { ...view, camera: fitCamera(scene, 2, { view: 'iso' }) };

  let largest = 0;
  const watch = (Type) =>
    new Proxy(Type, {
      construct(target, args) {
        const made = new target(...args);
        largest = Math.max(largest, made.byteLength);
        return made;
      },
    });
  for (const name of Object.getOwnPropertyNames(globalThis).filter((name) =>
    /^((Big)?(Int|Uint|Float)\d+\w*Array|\w*ArrayBuffer)$/.test(name),
  )) {
    vi.stubGlobal(name, watch(globalThis[name]));
  }
  const grow = vi.spyOn(WebAssembly.Memory.prototype, 'grow');
  try {
    const { visibility } = await solver.solve(moved);
    expect(visibility.ids).toBe(first.ids);
    expect(visibility.depth).toBe(first.depth);
    expect(grow).not.toHaveBeenCalled();
    // The camera's matrices are all that is made.
    expect(largest).toBe(16 * 8);
  } finally {
    vi.unstubAllGlobals();
    grow.mockRestore();
    solver.dispose();
  }
});

test('overlapping solves take turns, and each caller reads its own picture', async () => {
  const solver = await zBuffer({ threads: 2 }).prepare(scene);
  const views = ['top', 'iso', 'left'].map((name) => ({ ...view, camera: fitCamera(scene, 2, { view: name }) }));
  const expected = await Promise.all(views.map((each) => solveOnce(zBuffer(), scene, each)));
  await Promise.all(
    views.map(async (each, i) =>
      expect(firstDifference((await solver.solve(each)).visibility, expected[i])).toBeUndefined(),
    ),
  );
  solver.dispose();
});

test('a solver survives an abort and a bad view, but not dispose', async () => {
  const solver = await zBuffer({ threads: 2 }).prepare(scene);
  await expect(solver.solve(view, { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: 'AbortError' });
  await expect(solver.solve({ ...view, width: 0.5 })).rejects.toMatchObject({ code: 'invalid-option' });
  await expect(solver.solve({ ...view, width: 1e5 })).rejects.toMatchObject({ code: 'limit-exceeded' });
  const combined = { ...view.camera, projection: multiply(view.camera.projection, view.camera.view) };
  await expect(solver.solve({ ...view, camera: combined })).rejects.toThrow(/no view multiplied in/);
  expect((await solver.solve(view)).visibility.ids.some(Boolean)).toBe(true);

  const pending = solver.solve(view);
  solver.dispose();
  await expect(pending).rejects.toMatchObject({ code: 'disposed' });
});

test.each([1, 2])('solvers share a device of %i threads, and give back all its memory', async (threads) => {
  const device = new Device({ threads });
  const scenes = [scene, builtInScene('torus', 20_000)];
  const views = scenes.map((each) => ({ ...view, camera: fitCamera(each, 2) }));
  const expected = await Promise.all(scenes.map((each, i) => solveOnce(zBuffer(), each, views[i])));
  for (const order of [
    [0, 1],
    [1, 0],
  ]) {
    const solvers = await Promise.all(order.map((i) => zBuffer().prepare(scenes[i], { device })));
    const solutions = await Promise.all(order.map((i, at) => solvers[at].solve(views[i])));
    const grown = device.heap.reserve(device.heap.buffer.byteLength);
    order.forEach((i, at) => expect(firstDifference(solutions[at].visibility, expected[i])).toBeUndefined());
    device.heap.free(grown);
    for (const solver of solvers) solver.dispose();
    expect(device.heap.usedBytes).toBe(0);
  }
  device.dispose();
});

test.each([1, 2])('a signal stops a frame within a tile, on %i threads, and leaves nothing behind', async (threads) => {
  // Minutes of work, since hierarchical Z cannot pass over triangles that tie.
  const mesh = { positions: [-9, -9, 0, 9, -9, 0, 0, 9, 0], indices: Array(1000).fill([0, 1, 2]).flat() };
  const [instance] = createScene([{ mesh }]).instances;
  const heavy = { objects: [{ name: 'wall' }], instances: Array(1000).fill(instance) };
  const looking = (z) => ({
    ...view,
    camera: fitCamera(heavy, 2, { eye: [0, 0, 2], target: [0, 0, z], near: 1, far: 3 }),
  });
  const solver = await zBuffer({ threads }).prepare(heavy);
  const signal = AbortSignal.timeout(50);
  await expect(solver.solve(looking(0), { signal })).rejects.toMatchObject({ name: 'TimeoutError' });
  expect((await solver.solve(looking(4))).visibility.ids.some(Boolean)).toBe(false);
  solver.dispose();
});

test.each([{ threads: 0 }, { threads: 1.5 }, { threads: 1000 }, { format: 'unorm8' }])('refuses %j', (options) => {
  expect(() => zBuffer(options)).toThrow(expect.objectContaining({ code: 'invalid-option' }));
});

test('a trace of either Z-buffer has every test, and its writes rebuild the ids', async () => {
  const scene = builtInScene('piercing');
  const view = { camera: fitCamera(scene, 1), width: 16, height: 16 };
  for (const method of [zBuffer(), zBufferReference()]) {
    const solver = await method.prepare(scene);
    const [steps, ids] = [[], new Uint32Array(256)];
    const { counters } = await solver.solve(view, { trace: (step) => steps.push(step) });
    for (const { kind, id, y, start, end } of steps) if (kind === 'write') ids.fill(id, y * 16 + start, y * 16 + end);
    expect(ids).toEqual((await solver.solve(view)).visibility.ids);
    const tests = steps.filter(({ kind }) => kind === 'depth-test');
    expect([tests.length, tests.filter(({ depth, stored }) => depth > stored).length]).toEqual([
      counters.depthTests,
      counters.writes,
    ]);
    solver.dispose();
  }
});
