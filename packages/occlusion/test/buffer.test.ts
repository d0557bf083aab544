import { box, sphere } from '@zb/geometry';
import { lookAt, multiply, orthographic, perspective, scale, scaling, translation } from '@zb/math';
import { Matrix4, WebGLCoordinateSystem, WebGPUCoordinateSystem } from 'three';
import { describe, expect, test } from 'vitest';
import { randomFrom } from '../../depth-buffer/test/random-scenes';
import { OcclusionBuffer } from '../src';

const LENS = perspective({ fovY: Math.PI / 2, aspect: 1, near: 1, far: 100 });
const PARALLEL = orthographic({ left: -10, right: 10, bottom: -10, top: 10, near: 1, far: 100 });
/** Faces the camera from 10 away, and covers the middle half of its view. */
const WALL = { positions: [-5, -5, -10, 5, -5, -10, 5, 5, -10, -5, 5, -10], indices: [0, 1, 2, 0, 2, 3] };
const BEHIND = [
  [-1, -1, -22],
  [1, 1, -20],
];
const failure = (code) => expect.objectContaining({ name: 'ZbError', code });

function walled(camera = LENS, convention = undefined) {
  const buffer = new OcclusionBuffer({ width: 100, height: 100 });
  const wall = buffer.createOccluder(WALL);
  buffer.begin(camera, convention);
  buffer.draw(wall);
  return { buffer, wall };
}

const CAMERAS = ['makePerspective', 'makeOrthographic'].flatMap((kind) => {
  const side = kind === 'makePerspective' ? 1 : 10;
  const make = (...convention) => new Matrix4()[kind](-side, side, side, -side, 1, 100, ...convention).elements;
  return [
    [kind, make(WebGLCoordinateSystem), {}],
    [kind, multiply(scaling([1, 1, -1]), make(WebGLCoordinateSystem)), { reversedDepth: true }],
    [kind, make(WebGPUCoordinateSystem), { clipSpace: 'webgpu' }],
    [kind, make(WebGPUCoordinateSystem, true), { clipSpace: 'webgpu', reversedDepth: true }],
  ].map(([name, matrix, convention]) => ({ name, matrix, convention }));
});

describe.each(CAMERAS)('$name with $convention', ({ matrix, convention }) => {
  test.each([
    ['behind the wall', [0, 0, -20], 1, false],
    ['just behind it', [0, 0, -11.01], 1, false],
    ['just through it', [0, 0, -10.99], 1, true],
    ['just behind it, off the axis', [2, 2, -11.01], 1, false],
    ['past its edge', [7, 0, -12], 1, true],
    ['across the near plane', [0, 0, -1], 0.2, true],
    ['just inside the near plane', [0, 0, -1.2], 0.1, true],
    ['nearer than the near plane', [0, 0, -0.7], 0.2, false],
    ['around the camera', [0, 0, 0], 30, true],
    ['behind the camera', [0, 0, 5], 1, false],
    ['beside the camera', [30, 0, 0], 2, false],
    ['above the frustum', [0, 40, -20], 1, false],
    ['past the far plane', [0, 0, -500], 390, false],
    ['smaller than a pixel', [8.03, 0.03, -10], 1e-4, true],
  ])('a box and a sphere %s', (_, centre, half, expected) => {
    const { buffer } = walled(matrix, convention);
    const corner = (side) => centre.map((value) => value + side * half);
    expect([buffer.isBoxVisible(corner(-1), corner(1)), buffer.isSphereVisible(centre, half)]).toEqual([
      expected,
      expected,
    ]);
  });

  test('faces that the engine leaves out hide nothing', () => {
    const { buffer, wall } = walled(matrix, convention);
    const hides = (model, cull) => {
      buffer.begin(matrix, convention);
      buffer.draw(wall, model, cull);
      return !buffer.isBoxVisible(...BEHIND);
    };
    const turned = scale(translation([0, 0, -20]), [-1, 1, -1]);
    const answers = (model) => ['none', 'back', 'front'].map((cull) => hides(model, cull));
    expect(answers(undefined)).toEqual([true, true, false]);
    expect(answers(scaling([-1, 1, 1]))).toEqual([true, true, false]);
    expect(answers(turned)).toEqual([true, false, true]);
  });
});

test("a box that looks past an occluder's edge by less than a pixel is visible", () => {
  const { buffer } = walled(PARALLEL);
  expect(buffer.isBoxVisible([0, 0, -22], [5.01, 1, -20])).toBe(true);
  expect(buffer.isBoxVisible([0, 0, -22], [4.85, 1, -20])).toBe(false);
});

test('a wall that fills the view does not hide its own box, rounded to float32', () => {
  const buffer = new OcclusionBuffer({ width: 32, height: 32 });
  const cube = buffer.createOccluder(box([50, 50, 1]));
  for (let z = 5000; z < 5001; z += 0.0137) {
    buffer.begin(multiply(LENS, translation([0, 0, -z - 2])));
    buffer.draw(cube, translation([0, 0, z]));
    expect(buffer.testBoxes(Float32Array.of(-25, -25, z - 0.5, 25, 25, z + 0.5), new Uint8Array(1))).toBe(1);
    expect(buffer.isBoxVisible([-25, -25, z - 0.5], [25, 25, z + 0.49])).toBe(false);
  }
});

test('a scene millions of units from the origin is culled as at the origin', () => {
  const far = 6_000_000.3;
  const buffer = new OcclusionBuffer({ width: 100, height: 100 });
  buffer.begin(multiply(LENS, lookAt([far, far, far], [far, far, 0])));
  buffer.draw(buffer.createOccluder({ ...WALL, positions: WALL.positions.map((value) => value + far) }));
  const upTo = (z) => buffer.isBoxVisible([far, far, far - 12], [far + 1, far + 1, far + z]);
  expect([upTo(-10.01), upTo(-9.99)]).toEqual([false, true]);
});

test('occluders move, and a frame forgets the last', () => {
  const { buffer, wall } = walled();
  buffer.begin(LENS);
  const model = translation([8, 0, 0]);
  buffer.draw(wall, model);
  model[12] = 0;
  expect(buffer.isBoxVisible(...BEHIND)).toBe(true);
  buffer.draw(wall, model);
  expect(buffer.isBoxVisible(...BEHIND)).toBe(false);
});

test('asking between draws, and a queue that overflows, lose no occluder', () => {
  const random = randomFrom(3);
  const models = Array.from({ length: 40_000 }, (_, i) =>
    scale(multiply(translation([0, 0, -40]), translation(random.point(20))), i % 700 ? random.between(0.05, 0.5) : 3),
  );
  const spheres = Array.from({ length: 1000 }, () => [...random.point(30).with(2, -60), random.between(0, 1)]);
  const boxes = spheres.map(([x, y, z, r]) => [x - r, y - r, z - r, x + r, y + r, z + r]);
  const [atOnce, inTurns] = [false, true].map((asks) => {
    const buffer = new OcclusionBuffer({ width: 203, height: 117 });
    const occluders = [box(), sphere(1, 24)].map((mesh) => buffer.createOccluder(mesh));
    buffer.begin(LENS);
    models.forEach((model, i) => {
      buffer.draw(occluders[i % 7 || i < 20_000 ? 0 : 1], model);
      if (asks) buffer.isSphereVisible(spheres[i % 1000], 1);
    });
    return buffer;
  });
  // Occluders that share a pixel are joined in the order of drawing, but each hides its own middle in any order.
  const large = models.filter((model) => model[0] === 3);
  for (const buffer of [atOnce, inTurns])
    expect(
      large.filter((model) =>
        buffer.isSphereVisible(
          [12, 13, 14].map((i) => 1.2 * model[i]),
          0,
        ),
      ),
    ).toEqual([]);

  const visible = new Uint8Array(1000);
  for (const [method, shapes, ask] of [
    ['testBoxes', boxes, (each) => atOnce.isBoxVisible(each.slice(0, 3), each.slice(3))],
    ['testSpheres', spheres, (each) => atOnce.isSphereVisible(each, each[3])],
  ]) {
    const count = atOnce[method](shapes.flat(), visible);
    expect(Array.from(visible, Boolean)).toEqual(shapes.map(ask));
    expect(count).toBe(visible.filter(Boolean).length);
    expect(Math.min(count, 1000 - count)).toBeGreaterThan(50);
  }
});

test('memory that is freed is used again, and other occluders are unharmed', () => {
  const buffer = new OcclusionBuffer({ width: 64, height: 64 });
  const [mesh, model] = [sphere(5, 48), translation([0, 0, -10])];
  const picture = (occluder) => {
    buffer.begin(LENS);
    buffer.draw(occluder, model);
    return buffer.readDepth();
  };
  let kept = buffer.createOccluder(mesh);
  const [expected, bytes] = [picture(kept), buffer.bytes];
  for (let round = 0; round < 150; round++) {
    const [other, next] = [sphere(1, 3 + (round % 60)), mesh].map((each) => buffer.createOccluder(each));
    buffer.begin(LENS);
    buffer.draw(kept, model);
    kept.dispose();
    other.dispose();
    buffer.createOccluder(WALL).dispose();
    expect(buffer.readDepth().join()).toBe(expected.join());
    kept = next;
  }
  expect(picture(kept)).toEqual(expected);
  expect(buffer.bytes).toBeLessThan(bytes * 1.3);
});

test.each([NaN, Infinity, -Infinity, 1e300, -1e300, undefined, null, 'wall'])(
  '%s in a query answers "visible"',
  (bad) => {
    const { buffer } = walled();
    const visible = new Uint8Array(3);
    const [good, ball] = [BEHIND.flat(), [0, 0, -20, 1]];
    for (let i = 0; i < 6; i++) {
      const numbers = good.with(i, bad);
      expect(buffer.isBoxVisible(numbers.slice(0, 3), numbers.slice(3))).toBe(true);
      buffer.testBoxes([...good, ...numbers, ...good], visible);
      expect([...visible]).toEqual([0, 1, 0]);
    }
    for (let i = 0; i < 4; i++) {
      const numbers = ball.with(i, bad);
      expect(buffer.isSphereVisible(numbers.slice(0, 3), numbers[3])).toBe(true);
      buffer.testSpheres([...ball, ...numbers, ...ball], visible);
      expect([...visible]).toEqual([0, 1, 0]);
    }
    expect(buffer.isBoxVisible(...BEHIND, [...scaling(1)].with(13, bad))).toBe(true);
  },
);

test('a shape that is inside out or incomplete answers "visible"', () => {
  const { buffer } = walled();
  const [min, max] = BEHIND;
  for (const axis of [0, 1, 2]) expect(buffer.isBoxVisible(min.with(axis, max[axis] + 0.5), max)).toBe(true);
  expect(buffer.isBoxVisible([0, 0], max)).toBe(true);
  expect(buffer.isBoxVisible(min, { x: 1, y: 1, z: -20 })).toBe(true);
  expect(buffer.isSphereVisible(min, -1)).toBe(true);
  expect([buffer.isBoxVisible(min, min), buffer.isSphereVisible(min, 0)]).toEqual([false, false]);
});

test('misuse is refused with a code', () => {
  const { buffer, wall } = walled();
  const invalid = failure('invalid-option');
  expect(() => new OcclusionBuffer({ width: 0, height: 1.5 })).toThrow(invalid);
  expect(() => new OcclusionBuffer({ width: 1e6, height: 1 })).toThrow(failure('limit-exceeded'));
  expect(() => new OcclusionBuffer({ width: 1, height: 1 }).isBoxVisible(...BEHIND)).toThrow(/begin/);
  for (const mesh of [{}, { ...WALL, indices: [0, 1, 4] }, { ...WALL, positions: WALL.positions.with(4, NaN) }])
    expect(() => buffer.createOccluder(mesh)).toThrow(failure('invalid-scene'));
  expect(() => buffer.draw(walled().wall)).toThrow(invalid);
  expect(() => buffer.draw(wall, new Matrix4())).toThrow(invalid);
  expect(() => buffer.draw(wall, scaling(NaN))).toThrow(invalid);
  expect(() => buffer.draw(wall, undefined, 'both')).toThrow(invalid);
  expect(() => buffer.testBoxes(BEHIND, new Uint8Array(1))).toThrow(invalid);
  expect(() => buffer.testBoxes(BEHIND.flat(), new Uint8Array(0))).toThrow(invalid);
  buffer.draw(buffer.createOccluder({ positions: [] }));
  wall.dispose();
  wall.dispose();
  expect(() => buffer.draw(wall)).toThrow(failure('disposed'));
  expect(() => buffer.begin(LENS, { clipSpace: 'vulkan' })).toThrow(invalid);
  expect(() => buffer.begin(scaling(NaN))).toThrow(invalid);
  expect(() => buffer.isBoxVisible(...BEHIND)).toThrow(/begin/);
});
