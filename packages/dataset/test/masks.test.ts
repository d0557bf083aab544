import { composeScene, createScene, sphere } from '@zb/geometry';
import { runStepsSync } from '@zb/geometry/internal';
import { visibleObjects } from '@zb/shading';
import { expect, test } from 'vitest';
import { amodalMasks, bopModels, classMap, fullMask, labelsOf } from '../src';
import { diameter } from '../src/diameter';
import { draw, height, lens, pile, PILE, width } from './scenes';

const differences = (a, b) => a.reduce((sum, value, i) => sum + Number(!value !== !b[i]), 0);

test.each([
  ['a pinhole', undefined, {}],
  ['a section', undefined, { section: [0.3, 0, 1, -1.3] }],
  ['a distorted lens', { model: 'opencv', k1: -0.2, k2: 0.05, p1: 0.01 }, {}],
  ['a fisheye', { model: 'fisheye', k1: 0.1 }, {}],
])('an amodal mask equals the object drawn alone, through %s', async (_, distortion, more) => {
  const all = await draw(pile, lens(undefined, distortion), more);
  const masks = await amodalMasks(all.renderer, all, all.options);
  for (const [i, entry] of PILE.entries()) {
    const { objects } = await draw(composeScene([entry]), lens(undefined, distortion), all.options);
    expect(differences(fullMask(masks[i], all.view).data, objects.data), entry.name).toBe(0);
    expect(masks[i]).toMatchObject(visibleObjects(objects, 1)[0]);
  }
  const fractions = labelsOf(all, masks).objects.map(({ visibleFraction }) => visibleFraction);
  expect(fractions.filter((fraction) => fraction > 0 && fraction < 1).length).toBeGreaterThan(1);
});

test('what lies beyond the picture is measured as on a canvas three times its size', async () => {
  const all = await draw(pile);
  const [, , , cut] = await amodalMasks(all.renderer, all, { ...all.options, beyond: true });
  const { cx, cy } = lens();
  const large = { ...lens(), width: 3 * width, height: 3 * height, cx: cx + width, cy: cy + height };
  const [{ pixels, box }] = visibleObjects((await draw(composeScene([PILE[3]]), large)).objects, 1);
  expect(cut.whole).toEqual({ pixels, box: [box[0] - width, box[1] - height, box[2], box[3]] });
  expect(cut.pixels).toBeLessThan(pixels);
});

test('a class map gives the objects of one model one number', async () => {
  const all = await draw(pile);
  expect(classMap(all).data).toEqual(all.objects.data.map((id) => [0, 10, 11, 9, 11][id]));
});

test('BOP refuses a class of two sizes', async () => {
  await expect(bopModels(pile)).rejects.toThrow(/objects 3 and 5 of class 9/);
});

test('the diameter is that of the farthest pair', () => {
  const { positions } = createScene([{ mesh: sphere() }]).instances[0].mesh;
  const points = Float32Array.from([
    ...positions.slice(0, 1500).map((v, i) => v + 0.1 * Math.sin(i * i)),
    ...Array(99).fill(0),
  ]);
  let best = 0;
  for (let i = 0; i < points.length; i += 3) {
    for (let j = 0; j < i; j += 3)
      best = Math.max(best, Math.hypot(...[0, 1, 2].map((k) => points[i + k] - points[j + k])));
  }
  expect(runStepsSync(diameter(points))).toBeCloseTo(best, 12);
});
