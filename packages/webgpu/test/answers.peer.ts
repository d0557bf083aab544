import { useSoftwareVulkan } from '@zb/config/chromium';
import { zBuffer } from '@zb/depth-buffer';
import { box, builtInScene, createScene, fitCamera, listBuiltInScenes, sphere } from '@zb/geometry';
import { PROJECTIONS, SAMPLE_PLACES } from '@zb/geometry/internal';
import { lookAt, multiply, orthographic, perspective, scaling, translation } from '@zb/math';
import { render } from '@zb/render';
import { expect, test } from 'vitest';
import { webGpu } from '../src';
import { judge, solve, solverFor } from './support';

useSoftwareVulkan();

const viewOf = (scene, camera = {}, width = 120, height = 90) => ({
  camera: fitCamera(scene, width / height, camera),
  width,
  height,
});

function expectRight(scene, view, visibility, place) {
  const { covered, wrong } = judge(scene, view, visibility, place);
  expect(covered).toBeGreaterThan(500);
  expect(wrong).toBe(0);
}

const SMALLER = { knot: 20_000, torus: 20_000, city: 400, crossing: 20 };

test.each(listBuiltInScenes().map(({ name }) => name))(
  "%s: at 1920×1080, 99.9 percent of depths are within 1e-4 of the ray caster's",
  async (name) => {
    const scene = builtInScene(name, SMALLER[name]);
    const view = viewOf(scene, {}, 1920, 1080);
    const { covered, close } = judge(scene, view, await solve(scene, view), { stride: 97 });
    expect(close / covered).toBeGreaterThanOrEqual(0.999);
  },
);

const demo = builtInScene('demo');

test.each(PROJECTIONS)('a %s projection', async (projection) => {
  const view = viewOf(demo, { projection });
  expectRight(demo, view, await solve(demo, view));
});

test.each(['auto', 'none', 'back', 'front'])(
  'culls %s faces of plain and mirrored instances, cut open',
  async (cull) => {
    const mesh = sphere(1, 12);
    const scene = createScene([
      { mesh, transform: translation([-2, 0, 0]), material: { doubleSided: false } },
      { mesh, transform: scaling([-1, 1, 1]), material: { doubleSided: false } },
      { mesh, transform: translation([2, 0, 0]) },
    ]);
    const view = { ...viewOf(scene, { view: 'front' }), cull, clipPlane: [0.1, 0.4, 1, -0.6] };
    expectRight(scene, view, await solve(scene, view));
  },
);

test('clips at the near and far planes, and takes a far plane at infinity', async () => {
  const scene = builtInScene('city', 25);
  const { view: toCamera } = fitCamera(scene, 4 / 3);
  for (const far of [30, Infinity]) {
    const projection = perspective({ fovY: 1, aspect: 4 / 3, near: 5, far });
    const view = { camera: { view: toCamera, projection }, width: 240, height: 180 };
    expectRight(scene, view, await solve(scene, view));
  }
});

test.each([
  ['its transform', 1e9, 0, 1],
  ['its own vertices', 0, 2 ** 22, 1],
  ['a tiny scale', 0, 0, 1e-9],
  ['a huge scale', 0, 0, 1e12],
])('a model that is put out of the way by %s stays whole', async (_, moved, stored, size) => {
  const { positions, indices } = box([2, 2, 2]);
  const mesh = { positions: positions.map((value) => value + stored), indices };
  const transform = multiply(translation([moved, moved, moved]), scaling([size, size, size]));
  const scene = createScene([{ mesh, transform }]);
  const at = (point) => point.map((value) => moved + stored + size * value);
  const [near, far] = [size / 10, 20 * size];
  const sides = { left: -2 * size, right: 2 * size, bottom: -2 * size, top: 2 * size };
  const solver = await solverFor(scene);
  for (const projection of [perspective({ fovY: 1, aspect: 1, near, far }), orthographic({ ...sides, near, far })]) {
    const view = {
      camera: { view: lookAt(at([2.3, 1.9, 3.1]), at([0, 0, 0]), [0, 1, 0]), projection },
      width: 64,
      height: 64,
    };
    expectRight(scene, view, (await solver.solve(view)).visibility);
  }
});

test('an instance that is scaled flat is drawn', async () => {
  const scene = createScene([{ mesh: box(), transform: scaling([3, 0, 3]) }]);
  const view = { ...viewOf(scene), cull: 'back' };
  expectRight(scene, view, await solve(scene, view));
});

test('no pixel gets out of a closed surface, though it is made of several meshes', async () => {
  const { positions, indices } = sphere(1, 96);
  const thirds = [0, 1, 2].map((third) => indices.filter((_, i) => Math.floor(i / 3) % 3 === third));
  const transform = translation([1e5, -3e4, 7]);
  const scene = createScene(thirds.map((indices) => ({ mesh: { positions, indices }, transform })));
  const solver = await solverFor(scene);
  for (let turn = 0; turn < 6; turn++) {
    const eye = [1e5 + 0.9 * Math.sin(turn), -3e4 + 0.1, 7 + 0.9 * Math.cos(turn)];
    const target = [1e5, -3e4 + Math.tan(turn), 7];
    const view = viewOf(scene, { eye, target, fov: 120, near: 1e-3, far: 10 }, 256, 256);
    expect((await solver.multisample(view, { count: 4, top: 0, rows: 256 })).ids).not.toContain(0);
  }
});

test('the lower id wins a tie, whichever mesh it is of', async () => {
  const [a, b] = [box(), box()];
  const scene = createScene([{ mesh: a, transform: translation([3, 0, 0]) }, { mesh: b }, { mesh: a }]);
  const { ids } = await solve(scene, viewOf(scene));
  expect(Math.ceil(Math.max(...ids) / 12)).toBe(2);
});

test('a view hides, moves and masks, and the next view is as before', async () => {
  const view = viewOf(demo);
  const solver = await solverFor(demo);
  const before = structuredClone((await solver.solve(view)).visibility);

  const hidden = Uint8Array.from(demo.instances, (_, i) => i === 1);
  const transforms = demo.instances.map(({ transform }, i) => multiply(translation([0, i / 9, 0]), transform));
  const instances = demo.instances.map((each, i) => ({
    ...each,
    transform: hidden[i] ? scaling([0, 0, 0]) : transforms[i],
  }));
  expectRight({ ...demo, instances }, view, (await solver.solve({ ...view, hidden, transforms })).visibility);

  const mask = Uint8Array.from(before.ids, (_, pixel) => pixel % 3);
  const masked = (values) => values.map((value, pixel) => (mask[pixel] ? value : 0));
  expect((await solver.solve({ ...view, mask })).visibility).toMatchObject({
    ids: masked(before.ids),
    depth: masked(before.depth),
  });
  expect((await solver.solve({ ...view, hidden: hidden.fill(1) })).visibility.ids.some(Boolean)).toBe(false);
  expect((await solver.solve(view)).visibility).toEqual(before);
});

test.each([1, 4, 8])('%i samples of a band each see what a ray through their place does', async (count) => {
  const [view, top, rows] = [viewOf(demo), 31, 40];
  const solver = await solverFor(demo);
  const samples = structuredClone(await solver.multisample(view, { count, top, rows, depth: true }));
  SAMPLE_PLACES[count].forEach(({ x, y }, sample) => {
    const pick = (values) => values.filter((_, i) => i % count === sample);
    expectRight(demo, view, { ids: pick(samples.ids), depth: pick(samples.depth) }, { x, y: top + y });
  });
  expect(await solver.multisample(view, { count, top, rows })).toEqual({ ids: samples.ids });
});

test("a lit picture is the default method's, but where a sample went to another face", async () => {
  const options = { width: 200, height: 150, samples: 4, outputs: ['color'] };
  const [ours, theirs] = [await render(demo, { ...options, method: webGpu() }), await render(demo, options)];
  const band = { count: 4, top: 0, rows: 150 };
  const onCpu = await zBuffer({ threads: 1 }).prepare(demo);
  const theirIds = (await onCpu.multisample(theirs.view, band)).ids.slice();
  onCpu.dispose();
  const { ids } = await (await solverFor(demo)).multisample(ours.view, band);

  // Four samples and four channels, so one index serves both.
  const differs = (a, b, pixel, by) => [0, 1, 2, 3].some((i) => Math.abs(a[4 * pixel + i] - b[4 * pixel + i]) > by);
  const alike = Array.from({ length: 200 * 150 }, (_, pixel) => pixel).filter(
    (pixel) => !differs(ids, theirIds, pixel, 0),
  );
  expect(alike.length).toBeGreaterThan(0.95 * 200 * 150);
  // Ambient occlusion and shared shading reach across pixels, so such a sample may also change a few pixels around its own.
  const changed = alike.filter((pixel) => differs(ours.color.data, theirs.color.data, pixel, 1));
  expect(changed.length).toBeLessThan(alike.length / 1000);
  expect(changed.filter((pixel) => differs(ours.color.data, theirs.color.data, pixel, 8))).toEqual([]);
});
