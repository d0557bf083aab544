import { identity, scaling } from '@zb/math';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as publicApi from '../src';
import * as internalApi from '../src/internal';

const zb = { ...publicApi, ...internalApi };
function coverCounts(scene, view) {
  const counts = new Uint8Array(view.width * view.height);
  zb.projectScene(scene, view, 'forward', (triangle) => {
    zb.forEachSpan(triangle, view.width, view.height, (y, start, end) => {
      for (let x = start; x < end; x++) counts[y * view.width + x]++;
    });
  });
  return counts;
}

test('snapping sends ties to the even number', () => {
  expect([0.5, 1.5, 2.5, -1.5, -2.5, 2.6].map(zb.roundToEven)).toEqual([0, 2, 2, -2, -2, 3]);
});

test('a square through pixel centres keeps its top and left sides, and its diagonal once', () => {
  // In a 4×4 picture these corners are the centres of pixels (0, 0) and (2, 2).
  const mesh = {
    positions: [-0.75, 0.75, 0, 0.25, 0.75, 0, 0.25, -0.25, 0, -0.75, -0.25, 0],
    indices: [0, 1, 2, 0, 3, 2],
  };
  const counts = coverCounts(zb.createScene([{ mesh }]), {
    camera: { view: identity(), projection: scaling([1, 1, -1]) },
    width: 4,
    height: 4,
  });
  expect([...counts]).toEqual([1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
});

test('spans hold exactly the pixels that the rule covers', () => {
  const coordinate = fc.oneof(
    fc.integer({ min: -4, max: 28 }).map((n) => n * 128),
    fc.integer({ min: -500, max: 3500 }),
    fc.integer({ min: -(2 ** 23), max: 2 ** 23 }),
  );
  const vertex = fc.tuple(coordinate, coordinate, fc.constant(0));
  fc.assert(
    fc.property(vertex, vertex, vertex, (a, b, c) => {
      const area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
      fc.pre(area !== 0);
      const triangle = area > 0 ? [a, b, c] : [a, c, b];
      const covered = Array(11 * 9).fill(false);
      zb.forEachSpan(triangle, 11, 9, (y, start, end) => covered.fill(true, y * 11 + start, y * 11 + end));
      expect(covered).toEqual(covered.map((_, i) => zb.coversPixel(triangle, i % 11, Math.floor(i / 11))));
    }),
    { numRuns: 2000 },
  );
});

test('from inside a closed mesh, every pixel is covered exactly once, clipped triangles and all', () => {
  const place = fc.integer({ min: -490, max: 490 }).map((n) => n / 1000);
  const point = fc.tuple(place, place, place);
  const mesh = fc.constantFrom(zb.box(), zb.sphere(1, 24), zb.cylinder(1, 2, 40), zb.box([1e5, 1, 1e5]));
  const side = fc.integer({ min: 1, max: 150 });
  fc.assert(
    fc.property(
      mesh,
      point,
      point,
      side,
      side,
      fc.constantFrom(20, 90, 170),
      (mesh, eye, target, width, height, fov) => {
        fc.pre(String(eye) !== String(target));
        const scene = zb.createScene([{ mesh }]);
        const view = { camera: zb.fitCamera(scene, width / height, { eye, target, fov }), width, height };
        expect(new Set(coverCounts(scene, view))).toEqual(new Set([1]));
      },
    ),
    { numRuns: 300 },
  );
});

test('from outside, a convex mesh covers the same pixels once with its front faces and once with its back faces', () => {
  const scene = zb.createScene([{ mesh: zb.sphere(1, 40) }]);
  const view = { camera: zb.fitCamera(scene, 1), width: 301, height: 301 };
  const front = coverCounts(scene, { ...view, cull: 'back' });
  expect(new Set(front)).toEqual(new Set([0, 1]));
  expect(coverCounts(scene, { ...view, cull: 'front' })).toEqual(front);
});

test('clipping cuts at the plane and carries further coordinates along', () => {
  const polygon = [
    [0, 0, 0, 1, 10],
    [4, 0, 0, 1, 50],
    [0, 4, 0, 1, 10],
  ];
  expect(zb.clipPolygon(polygon, [[-1, 0, 0, 1]])).toEqual([
    [0, 0, 0, 1, 10],
    [1, 0, 0, 1, 20],
    [1, 3, 0, 1, 20],
    [0, 4, 0, 1, 10],
  ]);
  expect(zb.clipPolygon(polygon, [[1, 0, 0, -5]])).toEqual([]);
});
