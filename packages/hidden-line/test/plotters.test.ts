import { box, builtInScene, createScene, pixelRays, sphere, torus } from '@zb/geometry';
import { add, multiply, normalize, rotation, scaleVector, translation } from '@zb/math';
import { RayCaster } from '@zb/raycast';
import { describe, expect, test } from 'vitest';
import { drawLines, solveSegments, toSvg } from '../src';
import { distance, distanceFrom, inkLength, samplesOf, sceneOf, viewOf } from './helpers';

const share = (items, passes) => items.filter(passes).length / items.length;

describe.each(['perspective', 'orthographic'])('in %s', (projection) => {
  test('each stroke of hatching is on the object that the ray caster sees', () => {
    const scene = builtInScene('demo');
    const view = viewOf(scene, { projection });
    const [caster, rayAt] = [new RayCaster(scene), pixelRays(view)];
    const samples = samplesOf(drawLines(scene, view, { hatch: true }).hatch);
    expect(samples.length).toBeGreaterThan(3000);
    expect(share(samples, ({ at, path }) => caster.cast(rayAt(...at))?.object === path.object)).toBeGreaterThan(0.999);
  });

  test('a floor is hatched where the ray caster finds a shadow, and nowhere else', () => {
    const scene = sceneOf(
      box([7, 0.1, 7]),
      { mesh: torus(1, 0.3, 32), transform: multiply(translation([0, 2, 0]), rotation([1, 0, 0], 0.4)) },
      { mesh: box(), transform: translation([-2, 0.55, 1]) },
    );
    const [view, light] = [viewOf(scene, { projection }), normalize([-0.3, 1, 0.1])];
    const [caster, rayAt] = [new RayCaster(scene), pixelRays(view)];
    const floorAt = (at) => {
      const ray = rayAt(...at);
      const hit = caster.cast(ray);
      const point = hit && add(ray.origin, scaleVector(ray.direction, hit.t));
      return hit?.object === 1 && point[1] > 0.0499 ? point : undefined;
    };
    const isShadowed = (origin) => Boolean(origin && caster.cast({ origin, direction: light }, { near: 1e-4 }));
    const { hatch } = drawLines(scene, view, { hatch: true, light, hatchSpacing: 2 });
    const onFloor = samplesOf(hatch, 0.5)
      .map(({ at }) => floorAt(at))
      .filter(Boolean);
    expect(share(onFloor, isShadowed)).toBeGreaterThan(0.999);

    const pixels = Array.from({ length: 100 * 100 }, (_, i) => [4 * (i % 100) + 0.3, 4 * Math.floor(i / 100) + 0.6]);
    const [shadow, fromHatch] = [pixels.filter((at) => isShadowed(floorAt(at))), distanceFrom(hatch)];
    expect(shadow.length).toBeGreaterThan(100);
    expect(share(shadow, (at) => fromHatch(at) < 1.5)).toBeGreaterThan(0.98);
  });
});

test("a ball's hatching grows denser away from the light, in strokes that pass over many faces", () => {
  const scene = sceneOf(sphere(1, 96));
  const { hatch } = drawLines(scene, viewOf(scene, { view: 'front', orthoHeight: 2 }), {
    hatch: true,
    light: [-1, 0, 0.5],
  });
  const samples = samplesOf(hatch).filter(({ at }) => Math.abs(at[1] - 200) < 60);
  const inks = [70, 170, 220, 320].map((x) => samples.filter(({ at }) => Math.abs(at[0] - x) < 20).length);
  expect(inks).toEqual([...new Set(inks)].sort((a, b) => a - b));
  expect(inks[0]).toBe(0);
  expect(inkLength(hatch) / hatch.length).toBeGreaterThan(100);
});

test('the slices of a ball are circles, at even heights', () => {
  const scene = sceneOf(sphere(1, 128));
  const view = viewOf(scene, { view: 'right', orthoHeight: 4 });
  const options = { slices: 4, sliceAxis: 'x', hidden: true };
  const pieces = solveSegments(scene, view, options).filter(({ kind }) => kind === 'slice');
  expect(new Set(pieces.map(({ from }) => from[0].toFixed(6)))).toEqual(new Set(['0.250000', '0.750000']));
  const { slices } = drawLines(scene, view, options);
  expect(slices.map(({ points }) => distance(points[0], points.at(-1)))).toEqual([0, 0]);
  expect(inkLength(slices) / (200 * Math.PI)).toBeCloseTo(Math.sqrt(1 - 0.25 ** 2) + Math.sqrt(1 - 0.75 ** 2), 2);
});

describe('parts', () => {
  const scene = createScene(
    [
      ['nut <1>', [1, 0, 0]],
      ['bolt', [1, 1, 1]],
      ['nut 2', [1, 0, 0]],
    ].map(([name, color], i) => ({
      name,
      mesh: box(),
      material: { color },
      transform: translation([2 * i, 0, 0]),
    })),
  );
  const view = viewOf(scene);
  const objectsOf = (paths) => [...new Set(paths.map(({ object }) => object))].sort();

  test('are left out by name or by the view, and the others keep their ids', () => {
    expect(objectsOf(drawLines(scene, view, { hide: 'nut*' }).visible)).toEqual([2]);
    expect(
      objectsOf(drawLines(scene, { ...view, hidden: Uint8Array.of(1, 0, 0) }, { only: ['nut*'] }).visible),
    ).toEqual([3]);
    expect(drawLines(scene, view, { hide: 'washer' }).warnings).toEqual([expect.stringContaining('"washer"')]);
  });

  test('have a layer each', () => {
    const svg = toSvg(drawLines(scene, view, { layers: 'part', hatch: true }));
    expect(Array.from(svg.matchAll(/inkscape:label="(.*?)"/g), ([, name]) => name)).toEqual([
      '1 nut &#60;1&#62;',
      '2 bolt',
      '3 nut 2',
    ]);
    expect(svg).toMatch(/id="pen-2".*\n<g id="visible-2"[^]*id="hatch-2"[^]*id="pen-3"/);
  });

  test('of one colour share a pen, and a white one is dark enough to see', () => {
    const { pens, visible } = drawLines(scene, view, { layers: 'color' });
    expect(pens).toEqual([
      { name: '#ff0000', color: '#ff0000' },
      { name: '#ffffff', color: '#898989' },
    ]);
    expect([0, 1].map((index) => objectsOf(visible.filter(({ pen }) => pen === index)))).toEqual([[1, 3], [2]]);
  });
});
