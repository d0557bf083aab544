import { invert, length, subtract, translation } from '@zb/math';
import { expect, test } from 'vitest';
import {
  box,
  composeScene,
  createScene,
  fitCamera,
  fitPinhole,
  normalizeScene,
  project,
  randomCameras,
  sceneBounds,
  turntableCameras,
  unproject,
} from '../src';

const cube = createScene([{ mesh: box() }]);
const close = (values, digits = 9) => Array.from(values, (value) => expect.closeTo(value, digits));
const backOf = ({ view }) => [view[2], view[6], view[10]];
const [COS, SIN] = [Math.cos(Math.PI / 6), 0.5];

test.each([
  [{ azimuth: 90, elevation: 30 }, [COS, SIN, 0]],
  [{ view: 'left', elevation: 30 }, [-COS, SIN, 0]],
  [{ view: 'front', azimuth: -30 }, [-SIN, 0, COS]],
  [{ azimuth: 90, elevation: 30, up: [0, 0, 1] }, [COS, 0, SIN]],
])('a still and a turntable look from %o', (options, back) => {
  const scene = { ...cube, camera: { eye: [9, 9, 9] } };
  expect(backOf(fitCamera(scene, 1, options))).toEqual(close(back));
  expect(backOf(fitCamera(scene, 1, turntableCameras(scene, 1, 3, options)[0]))).toEqual(close(back));
});

test.each(['perspective', 'orthographic'])('padding is the share left free on each side: %s', (projection) => {
  for (const padding of [0, 0.2]) {
    const view = { camera: fitCamera(cube, 1, { view: 'front', projection, padding }), width: 100, height: 100 };
    expect(project(view, sceneBounds(cube).max).slice(0, 2)).toEqual(close([100 - 100 * padding, 100 * padding]));
  }
  expect(() => fitCamera(cube, 1, { padding: 10 })).toThrow(/share of the picture/);
  expect(() => fitCamera(cube, 1, { eye: [0, 0, 5], azimuth: 10 })).toThrow(/eye/);
});

test('random views repeat with their seed, and spread over their ranges', () => {
  const options = { seed: 1, elevationRange: [0, 30], distanceRange: [4, 6] };
  const cameras = randomCameras(cube, 1, 400, options);
  expect(randomCameras(cube, 1, 3, options)).toEqual(cameras.slice(0, 3));
  expect(length(subtract(randomCameras(cube, 1, 1, { ...options, seed: 2 })[0].eye, cameras[0].eye))).toBeGreaterThan(
    1,
  );
  expect(() => randomCameras(cube, 1, 1, { distanceRange: [5, 1] })).toThrow(/lesser first/);
  const range = (values) => [Math.min(...values), Math.max(...values)];
  expect(range(cameras.map(({ eye }) => length(eye)))).toEqual(close([4, 6], 1));
  expect(range(cameras.map(({ eye }) => eye[1] / length(eye)))).toEqual(close([0, 0.5], 1));
  expect(range(cameras.map(({ eye }) => Math.atan2(eye[0], eye[2]) / Math.PI))).toEqual(close([-1, 1], 1));
});

const pinhole = { view: invert(translation([0, 0, 5])), fx: 100, fy: 90, cx: 60, cy: 45, width: 128, height: 96 };
const viewWith = (distortion, more = {}) => ({
  ...pinhole,
  camera: fitPinhole(cube, { ...pinhole, ...more, distortion }),
});

test.each([
  [{ model: 'opencv', k1: 0.2 }, 60 + 100 * 1.2],
  [{ model: 'opencv', k1: 0.2, k4: 0.1, p2: 0.01 }, 60 + 100 * (1.2 / 1.1 + 0.03)],
  [{ model: 'fisheye' }, 60 + 25 * Math.PI],
])('%o bends a ray at 45°, and unproject undoes it', (distortion, x) => {
  const view = viewWith(distortion);
  expect(project(view, [5, 0, 0])).toEqual(close([x, 45, 5]));
  for (const place of [
    [0, 0, 2],
    [128, 96, 7],
    [60, 45, 1],
  ])
    expect(project(view, unproject(view, place))).toEqual(close(place));
});

test('a lens with pixels that no ray reaches is refused', () => {
  expect(() => viewWith({ model: 'opencv', k1: -0.5 })).toThrow(/folds back/);
  expect(() => viewWith({ model: 'fisheye' }, { fx: 40, fy: 40 })).toThrow(/176°/);
});

test('composing reconciles units and numbers classes; normalizing makes a unit cube', () => {
  const [metres, millimetres] = [1, 0.001].map((metresPerUnit) => ({ ...cube, metresPerUnit }));
  const scene = composeScene([
    { scene: millimetres, name: 'a', transform: translation([7, 0, 0]) },
    { scene: metres, name: 'b', class: 4 },
    { scene: millimetres, name: 'c' },
  ]);
  const half = sceneBounds(cube).max[0];
  expect(scene.objects.map((object) => object.class)).toEqual([5, 4, 5]);
  expect(sceneBounds(scene).max).toEqual(close([7 + half / 1000, half, half]));
  expect(composeScene([{ scene: millimetres, name: 'a' }]).metresPerUnit).toBe(0.001);
  const { min, max } = sceneBounds(normalizeScene(scene).scene);
  expect([min[0], max[0], min[1] + max[1]]).toEqual(close([-0.5, 0.5, 0]));
});
