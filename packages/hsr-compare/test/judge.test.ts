import { createScene, depthRange, fitCamera, pixelRays } from '@zb/geometry';
import { PROJECTIONS, CULL_MODES } from '@zb/geometry/internal';
import { scaling } from '@zb/math';
import { RayCaster } from '@zb/raycast';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { differenceImage, Judge } from '../src';
import { flatView, sheets } from './support';

const judgeRow = async (scene, ids, more = {}) =>
  (await Judge.create(scene, { ...flatView(ids.length, 1), ...more })).check({
    width: ids.length,
    height: 1,
    ids: Uint32Array.from(ids),
  });

test.each([
  ['short of a centre by 1/256', 1.5 - 1 / 256, [1, 1, 0], [0, 0, 0], 1],
  ['short of a centre by 1/64', 1.5 - 1 / 64, [1, 1, 0], [0, 1, 0], 0],
  ['past a centre by 1/256', 1.5 + 1 / 256, [1, 0, 0], [0, 0, 0], 1],
  ['past a centre by 1/64', 1.5 + 1 / 64, [1, 0, 0], [0, 1, 0], 0],
])('an edge %s', async (_, edge, ids, wrong, excusedPixels) => {
  expect(await judgeRow(sheets([edge, 10]), ids)).toMatchObject({ wrong: Uint8Array.from(wrong), excusedPixels });
});

test.each([
  [10, 0],
  [10.0009, 0],
  [10.0011, 2],
])('a face at %d behind one at 10 is wrong at %d pixels', async (z, wrongPixels) => {
  expect((await judgeRow(sheets([3, 10], [3, z]), [2, 2])).wrongPixels).toBe(wrongPixels);
});

test('a face in the right plane is wrong where it does not reach, and so is one that does not exist', async () => {
  expect([...(await judgeRow(sheets([4, 10], [1, 10]), [2, 2, 3, 2 ** 32 - 1])).wrong]).toEqual([0, 1, 1, 1]);
});

test('under a mask only the background is right', async () => {
  expect([...(await judgeRow(sheets([3, 10]), [0, 1, 0], { mask: Uint8Array.of(0, 0, 1) })).wrong]).toEqual([0, 1, 1]);
});

test('a picture of another size is refused', async () => {
  const judge = await Judge.create(sheets([1, 10]), flatView(2, 1));
  expect(() => judge.check({ width: 1, height: 2, ids: new Uint32Array(2) })).toThrow('sizes differ');
});

test('no ray is cast again for a right pixel, or for one deep in a wrong region', async () => {
  const judge = await Judge.create(sheets([4, 10], [4, 20]), flatView(3, 1));
  const cast = vi.spyOn(RayCaster.prototype, 'cast');
  onTestFinished(() => cast.mockRestore());
  expect(judge.check({ width: 3, height: 1, ids: Uint32Array.of(1, 2, 0) }).wrongPixels).toBe(2);
  expect(cast).not.toHaveBeenCalled();
});

test('a long casting of rays can be aborted', async () => {
  const controller = new AbortController();
  const making = Judge.create(sheets([4, 10]), flatView(4096, 4096), { signal: controller.signal });
  controller.abort(new Error('enough'));
  await expect(making).rejects.toThrow('enough');
});

test('it agrees with all nine rays cast at each face alone, under any view', async () => {
  let [excused, wrong] = [0, 0];
  const settings = fc.record({
    seed: fc.integer({ min: 1, max: 2 ** 30 }),
    projection: fc.constantFrom(...PROJECTIONS),
    cull: fc.constantFrom(...CULL_MODES),
    clipPlane: fc.constantFrom(undefined, [1, 0.3, 0.5, -0.2]),
    planes: fc.constantFrom({}, { near: 2.6, far: 3.4 }),
  });
  const agrees = async ({ seed, projection, cull, clipPlane, planes }) => {
    const random = () => ((seed = (seed * 16807) % (2 ** 31 - 1)) / 2 ** 31) * 2 - 1;
    const distinct = Array.from({ length: 5 }, (_, i) => ({
      mesh: { positions: Array.from({ length: 9 }, random) },
      transform: scaling([i % 2 ? -1 : 1, 1, 1]),
      material: { doubleSided: i < 3 },
    }));
    const parts = [...distinct, distinct[0]];
    const scene = createScene(parts);
    const camera = fitCamera(scene, 1, { eye: [0.4, 0.3, 3], target: [0, 0, 0], fov: 35, projection, ...planes });
    const view = { camera, width: 16, height: 16, cull, clipPlane };
    const alone = parts.map((part) => new RayCaster(createScene([part])));
    const [rayThrough, limits] = [pixelRays(view), { ...depthRange(camera.projection), cull, clipPlane }];
    const nudges = [-1 / 128, 0, 1 / 128];
    const seen = Array.from({ length: 256 }, (_, pixel) =>
      nudges.flatMap((dx) =>
        nudges.flatMap((dy) => {
          const ray = rayThrough((pixel % 16) + 0.5 + dx, (pixel >> 4) + 0.5 + dy);
          const depths = alone.map((caster) => caster.cast(ray, limits)?.t ?? Infinity);
          const nearest = Math.min(...depths);
          return nearest === Infinity ? [0] : depths.flatMap((z, i) => (z <= nearest * 1.0001 ? [i + 1] : []));
        }),
      ),
    );
    const judge = await Judge.create(scene, view);
    for (let id = 0; id <= parts.length; id++) {
      const verdict = judge.check({ width: 16, height: 16, ids: new Uint32Array(256).fill(id) });
      expect([...verdict.wrong]).toEqual(seen.map((ids) => (ids.includes(id) ? 0 : 1)));
      excused += verdict.excusedPixels;
      wrong += verdict.wrongPixels;
    }
  };
  await fc.assert(fc.asyncProperty(settings, agrees), { numRuns: 40 });
  expect(Math.min(excused, wrong)).toBeGreaterThan(50);
});

test('the difference image is opaque exactly at the wrong pixels, with a halo near them', () => {
  const wrong = new Uint8Array(384);
  wrong[5] = 1;
  const verdict = { width: 384, height: 1, wrong };
  const alphas = ({ data }) => [...data].filter((_, i) => i % 4 === 3);
  expect(alphas(differenceImage(verdict)).slice(3, 9)).toEqual([0, 170, 255, 170, 170, 0]);
  const picture = { width: 384, height: 1, data: new Uint8ClampedArray(384 * 4).fill(255, 0, 40) };
  expect(alphas(differenceImage(verdict, picture)).slice(3, 11)).toEqual([72, 170, 255, 170, 170, 72, 72, 0]);
});
