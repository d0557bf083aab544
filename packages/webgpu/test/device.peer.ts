import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { useSoftwareVulkan } from '@zb/config/chromium';
import { box, builtInScene, createScene, fitCamera, sphere } from '@zb/geometry';
import { SAMPLE_PLACES } from '@zb/geometry/internal';
import { translation } from '@zb/math';
import { expect, test, vi } from 'vitest';
import { findAdapter, webGpu } from '../src';
import { sharedDevice } from '../src/adapter';
import { judge, ownDevice, solve, solverFor } from './support';

useSoftwareVulkan();

const demo = builtInScene('demo');
const viewAt = (azimuth, width = 61, height = 47) => ({
  camera: fitCamera(demo, width / height, { azimuth }),
  width,
  height,
});

test('names the adapter, and knows it for software', async () => {
  expect(await findAdapter()).toEqual({ name: expect.stringMatching(/swiftshader/i), isSoftware: true });
});

test('splits meshes, instances and pictures that pass the limits', async () => {
  const small = box([0.1, 0.1, 0.1]);
  const boxes = Array.from({ length: 200 }, (_, i) => ({
    mesh: small,
    transform: translation([(i % 20) / 8 - 1, Math.floor(i / 20) / 8, 1]),
  }));
  const ball = sphere(1, 40);
  const scene = createScene([{ mesh: ball }, { mesh: ball, transform: translation([1, 0, 0]) }, ...boxes]);
  const view = { camera: fitCamera(scene, 4 / 3), width: 161, height: 121 };
  const solver = await solverFor(scene, {
    device: await ownDevice({ maxBufferSize: 8192, maxTextureDimension2D: 50 }),
  });

  const { visibility, counters } = await solver.solve(view);
  expect(counters.trips).toBeGreaterThan(19);
  const { covered, wrong } = judge(scene, view, visibility);
  expect(covered).toBeGreaterThan(3000);
  expect(wrong).toBe(0);

  const samples = await solver.multisample(view, { count: 4, top: 50, rows: 21, depth: true });
  const [ids, depth] = [samples.ids, samples.depth].map((values) => values.filter((_, i) => i % 4 === 3));
  const { x, y } = SAMPLE_PLACES[4][3];
  expect(judge(scene, view, { ids, depth }, { x, y: 50 + y }).wrong).toBe(0);
});

test('reads back 16 bits for an id where they fit, and 32 where they do not', async () => {
  const [mesh, width, height] = [box(), 31, 31];
  for (const [count, bytes] of [
    [5461, 6],
    [5462, 8],
  ]) {
    const scene = createScene(Array.from({ length: count }, () => ({ mesh })));
    const hidden = new Uint8Array(count).fill(1, 0, -1);
    const view = { camera: fitCamera(scene, 1), width, height, hidden, cull: 'none' };
    const { visibility, counters } = await (await solverFor(scene)).solve(view);
    const first = await solve(createScene([{ mesh }]), { ...view, hidden: undefined });
    expect(visibility.ids).toEqual(first.ids.map((id) => id && id + 12 * (count - 1)));
    expect(Math.round(counters.bytesRead / (width * height))).toBe(bytes);
  }
});

test('a waiting view is drawn before the one ahead of it has come back, and a bad one harms no other', async () => {
  const device = await ownDevice();
  const solver = await solverFor(demo, { device });
  const views = [viewAt(0), viewAt(90, 80, 80), viewAt(180), viewAt(270, 20, 20)];
  const alone = [];
  for (const view of views) alone.push(structuredClone((await solver.solve(view)).visibility));

  const recorded = vi.spyOn(Object.getPrototypeOf(device.queue), 'submit');
  const copy = ({ visibility }) => ({ submits: recorded.mock.calls.length, visibility: structuredClone(visibility) });
  const asked = [views[0], views[1], { ...views[0], width: -1 }, views[2], views[3]];
  const outcomes = await Promise.allSettled(asked.map((view) => solver.solve(view).then(copy)));
  recorded.mockRestore();
  expect(outcomes.splice(2, 1)[0].reason).toMatchObject({ code: 'invalid-option' });
  expect(outcomes.map(({ value }) => value.visibility)).toEqual(alone);
  // Each picture is one submission to draw and one to pack.
  expect(outcomes.map(({ value }) => value.submits)).toEqual([4, 4, 8, 8]);
});

test('a signal rejects a solve that is on the card, and the solver goes on', async () => {
  const solver = await solverFor(demo);
  const before = structuredClone((await solver.solve(viewAt(0))).visibility);
  const controller = new AbortController();
  const solving = solver.solve(viewAt(90, 400, 300), { signal: controller.signal });
  await Promise.resolve();
  controller.abort(new Error('Enough'));
  await expect(solving).rejects.toThrow('Enough');
  expect((await solver.solve(viewAt(0))).visibility).toEqual(before);
});

test('keeps to a budget, and stops when it is disposed of', async () => {
  await expect(webGpu().prepare(demo, { budget: { bytes: 1000 } })).rejects.toMatchObject({
    code: 'over-memory-budget',
  });
  const solver = await solverFor(demo);
  const { bytes } = await solver.solve(viewAt(0));
  const budget = { bytes: bytes - 1 };
  await expect(solver.solve(viewAt(0), { budget })).rejects.toMatchObject({ code: 'over-memory-budget' });

  const solving = [solver.solve(viewAt(0)), solver.solve(viewAt(90))];
  await Promise.resolve();
  solver.dispose();
  for (const { reason } of await Promise.allSettled(solving)) expect(reason).toMatchObject({ code: 'disposed' });
});

test('a scene with no triangles gives the background', async () => {
  const scene = createScene([{ mesh: { ...box(), indices: new Uint32Array(0), points: Uint32Array.of(0) } }]);
  expect((await solve(scene, viewAt(0))).ids).toEqual(new Uint32Array(61 * 47));
});

test('a lost device is an error, in the middle of a solve and after; the next solver gets a new one', async () => {
  const solver = await solverFor(demo);
  const device = await sharedDevice();
  const solving = solver.solve(viewAt(0));
  await Promise.resolve();
  device.destroy();
  const lost = { code: 'gpu-lost', message: expect.stringMatching(/was lost.*Prepare the scene again/s) };
  await expect(solving).rejects.toMatchObject(lost);
  await expect(solver.solve(viewAt(0))).rejects.toMatchObject(lost);
  await expect(webGpu({ device }).prepare(demo)).rejects.toMatchObject(lost);
  expect((await solve(demo, viewAt(0))).ids.some(Boolean)).toBe(true);
});

test('a call that WebGPU refuses is an error, and not an empty picture', async () => {
  const solver = await solverFor(demo, { device: await ownDevice({ maxTextureDimension2D: 16384 }) });
  await expect(solver.solve(viewAt(0, 16384, 1))).rejects.toMatchObject({
    code: 'gpu-lost',
    message: expect.stringMatching(/WebGPU failed/),
  });
  expect((await solver.solve(viewAt(0))).visibility.ids.some(Boolean)).toBe(true);
});

const examples = [...readFileSync(new URL('../README.md', import.meta.url), 'utf8').matchAll(/```js\n(.*?)```/gs)];

test.each(examples.map(([, code]) => code))("the README's example %# prints what it says, and ends", (code) => {
  const cwd = new URL('..', import.meta.url);
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', code], { cwd, encoding: 'utf8' });
  expect(output.trim()).toBe(code.match(/^console\.log\(.*\); \/\/ (.*)$/m)[1]);
});
