import {
  invert,
  multiply,
  transformDirection,
  transformHomogeneous,
  transformPoint,
  translate,
  scaling,
} from '@zb/math';
import { describe, expect, test } from 'vitest';
import * as publicApi from '../src';
import * as internalApi from '../src/internal';

const zb = { ...publicApi, ...internalApi };
const close = (values, digits = 6) => values.map((value) => expect.closeTo(value, digits));
const toClip = ({ view, projection }) => multiply(projection, view);
const cube = zb.createScene([{ mesh: zb.box() }]);

function clipExtents(scene, camera) {
  const points = scene.instances.flatMap(({ mesh, transform }) => {
    const m = multiply(toClip(camera), transform);
    return Array.from({ length: mesh.positions.length / 3 }, (_, i) =>
      transformPoint(m, mesh.positions.subarray(i * 3)),
    );
  });
  return [0, 1, 2].map((axis) => [Math.min, Math.max].map((pick) => pick(...points.map((point) => point[axis]))));
}

describe('automatic framing', () => {
  const cases = zb.VIEW_NAMES.flatMap((view) => zb.PROJECTIONS.map((projection) => [view, projection]));
  test.each(cases)('%s, %s: centred with a small margin, at any size and place', (view, projection) => {
    for (const [size, offset, aspect] of [
      [1, 0, 1],
      [1e-3, 0, 2],
      [1e6, 0, 0.5],
      [1, 5e6, 1],
    ]) {
      const transform = translate(scaling(size), [offset, 1, 2]);
      const scene = zb.createScene([{ mesh: zb.cone(1, 3, 12), transform }]);
      const [x, y, z] = clipExtents(scene, zb.fitCamera(scene, aspect, { view, projection }));
      expect(Math.max(...[...x, ...y].map(Math.abs))).toBeCloseTo(0.9, 5);
      expect(Math.max(Math.abs(x[0] + x[1]), Math.abs(y[0] + y[1]))).toBeLessThan(0.05);
      expect(Math.max(-z[0], z[1])).toBeLessThan(1);
      expect(z[1] - z[0]).toBeGreaterThan(1.7);
    }
  });

  test('a target stays at the centre while all still fits', () => {
    for (const projection of zb.PROJECTIONS) {
      for (const eye of [undefined, [3, 4, 9]]) {
        const camera = zb.fitCamera(cube, 1, { target: [0.5, 0.2, 0], eye, projection });
        expect(transformPoint(toClip(camera), [0.5, 0.2, 0]).slice(0, 2)).toEqual(close([0, 0]));
        expect(Math.max(...clipExtents(cube, camera).flat().map(Math.abs))).toBeLessThan(1);
      }
    }
  });

  test.each([
    ['front', [0, 1, 0], [0, 0, 1], [0, 1, 0]],
    ['right', [0, 1, 0], [1, 0, 0], [0, 1, 0]],
    ['top', [0, 1, 0], [0, 1, 0], [0, 0, -1]],
    ['front', [0, 0, 1], [0, -1, 0], [0, 0, 1]],
    ['left', [0, 0, 1], [-1, 0, 0], [0, 0, 1]],
    ['top', [0, 0, 1], [0, 0, 1], [0, 1, 0]],
  ])('the %s view, when up is %j, is from %j with %j upwards', (view, up, from, above) => {
    const toWorld = invert(zb.fitCamera({ ...cube, up }, 1, { view }).view);
    expect(transformDirection(toWorld, [0, 0, 1])).toEqual(close(from));
    expect(transformDirection(toWorld, [0, 1, 0])).toEqual(close(above));
  });

  test.each([
    ['one-point', 1],
    ['two-point', 2],
    ['three-point', 3],
    ['iso', 0],
  ])('%s has %i vanishing points', (view, count) => {
    const m = toClip(zb.fitCamera(cube, 1, { view }));
    const axes = [
      [1, 0, 0, 0],
      [0, 1, 0, 0],
      [0, 0, 1, 0],
    ];
    expect(axes.filter((axis) => Math.abs(transformHomogeneous(m, axis)[3]) > 1e-9)).toHaveLength(count);
  });

  test('a scene that is one point, or flat towards the camera, gets a usable camera', () => {
    for (const positions of [
      [1, 1, 1, 1, 1, 1, 1, 1, 1],
      [0, 0, 0, 1, 0, 0, 0, 1, 0],
    ]) {
      for (const projection of zb.PROJECTIONS) {
        const scene = zb.createScene([{ mesh: { positions } }]);
        expect(
          Math.max(
            ...clipExtents(scene, zb.fitCamera(scene, 1, { view: 'front', projection }))
              .flat()
              .map(Math.abs),
          ),
        ).toBeLessThan(1);
      }
    }
  });
});

describe('clip planes', () => {
  test('inside a scene, near follows what is in sight, not what is behind', () => {
    const floor = zb.createScene([{ mesh: { positions: [-1e6, 0, 1e6, 1e6, 0, 1e6, 0, 0, -1e6] } }]);
    const { near, far } = zb.depthRange(
      zb.fitCamera(floor, 1, { eye: [0, 2, 0], target: [0, 2, -1], fov: 90 }).projection,
    );
    // The bottom of the picture meets the floor 2 ahead.
    expect([near, far / 1e6]).toEqual(close([1, 1.01]));
  });

  test('given planes are kept, and the other one makes way', () => {
    const planes = (options) => zb.depthRange(zb.fitCamera(cube, 1, { eye: [0, 0, 5], ...options }).projection);
    expect(planes({ near: 1, far: 7 })).toEqual({ near: expect.closeTo(1), far: expect.closeTo(7) });
    expect(planes({ near: 50 }).far).toBeGreaterThan(50);
    expect(planes({ far: 2 }).near).toBeLessThan(2);
  });
});

test.each(zb.PROJECTIONS)('a %s ray passes through its pixel, with t as depth', (projection) => {
  const camera = zb.fitCamera(cube, 2, { view: 'two-point', projection });
  const { origin, direction } = zb.pixelRays({ camera, width: 200, height: 100 })(50, 10);
  const point = origin.map((value, axis) => value + 3 * direction[axis]);
  expect(transformPoint(toClip(camera), point).slice(0, 2)).toEqual(close([-0.5, 0.8]));
  expect(transformPoint(camera.view, point)[2]).toBeCloseTo(-3, 9);
});

test.each([
  [{ fov: 180 }, /fov/],
  [{ near: 2, far: 1 }, /near \(2\)/],
  [{ near: 0 }, /near/],
  [{ up: [0, 0, 0] }, /up/],
  [{ eye: [0, NaN, 0] }, /eye/],
  [{ eye: [0, 0, 0] }, /both at 0,0,0/],
  [{ eye: [1, 2, 3], view: 'top' }, /not both/],
  [{ view: 'side' }, /Use one of: front/],
  [{ projection: 'perspective', orthoHeight: 1 }, /ortho height/],
])('refuses %j', (options, message) => {
  expect(() => zb.fitCamera(cube, 1, options)).toThrow(
    expect.objectContaining({ code: 'invalid-option', message: expect.stringMatching(message) }),
  );
});

test('the fitted near plane is not moved by a huge far plane, or by a floor that the eye lies in', () => {
  const floor = { positions: [-9, 0, 9, 9, 0, 9, 0, 0, -9] };
  const scene = zb.createScene([{ mesh: zb.box([2, 2, 2]) }, { mesh: floor }]);
  const near = (options) =>
    zb.depthRange(zb.fitCamera(scene, 1, { eye: [0, 0, 5], target: [0, 0, 0], ...options }).projection).near;
  for (const options of [{}, { far: 1e10 }]) expect(near(options)).toSatisfy((value) => value > 1 && value < 4);
});
