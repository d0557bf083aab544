import { transformPoint, translation } from '@zb/math';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as publicApi from '../src';
import * as internalApi from '../src/internal';

const zb = { ...publicApi, ...internalApi };
const triangle = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] };

describe('createScene', () => {
  test('joins parts of one name into an object, shares meshes, and numbers faces in order', () => {
    const scene = zb.createScene([
      { name: 'a', mesh: triangle },
      { mesh: zb.box() },
      { name: 'empty', mesh: { positions: [] } },
      { name: 'a', mesh: triangle, transform: translation([5, 0, 0]) },
    ]);
    expect(scene.instances[0].mesh).toBe(scene.instances[3].mesh);
    expect(zb.summarizeScene(structuredClone(scene))).toEqual({
      triangles: 14,
      lines: 0,
      points: 0,
      bounds: { min: [-0.5, -0.5, -0.5], max: [6, 1, 0.5] },
      objects: [
        { id: 1, name: 'a', triangles: 2 },
        { id: 2, name: 'object 2', triangles: 12 },
        { id: 3, name: 'empty', triangles: 0 },
      ],
    });
    const faces = new zb.FaceIndex(scene);
    expect([1, 2, 13, 14].map((id) => faces.instanceOf(id))).toEqual([0, 1, 1, 3]);
  });

  test('bounds leave out vertices that no triangle uses', () => {
    const scene = zb.createScene([{ mesh: { positions: [...triangle.positions, 9, 9, 9], indices: [0, 1, 2] } }]);
    expect(zb.sceneBounds(scene).max).toEqual([1, 1, 0]);
    expect(zb.sceneBounds(zb.createScene([]))).toBeNull();
  });

  test('keeps small detail far from the origin, and rounds a seam alike on both sides', () => {
    const seam = [5e6 + 0.123, 0.456, 0];
    const scene = zb.createScene([
      { mesh: { positions: [...seam, 5e6, 1, 0, 5e6 - 0.01, 0, 0] } },
      { mesh: { positions: [...seam, 5e6 + 7.7, 3, 0, 5e6, 1, 0] } },
    ]);
    const [left, right] = scene.instances.map(({ mesh, transform }) => transformPoint(transform, mesh.positions));
    expect(left).toEqual(right);
    expect(left[0]).toBeCloseTo(seam[0], 6);
  });

  test.each([
    [{ mesh: { ...triangle, indices: [0, 1, 3] } }, /index 2 is 3/],
    [{ mesh: { ...triangle, indices: Uint32Array.of(0, 1, 3) } }, /index 2 is 3/],
    [{ mesh: { ...triangle, indices: [0, 1.5, 2] } }, /index 1 is 1.5/],
    [{ mesh: { ...triangle, indices: [0, 1] } }, /multiple of 3/],
    [{ mesh: { positions: [0, 0, 0, 1, NaN, 0, 0, 1, 0] } }, /vertex 1, is NaN/],
    [{ mesh: { ...triangle, normals: [0, 0, 1] } }, /normals holds 3/],
    [{ mesh: triangle, transform: [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] }, /column-major/],
  ])('names the object and the place of a fault %#', (part, message) => {
    const create = () => zb.createScene([{ name: 'lid', ...part }]);
    expect(create).toThrow(message);
    expect(create).toThrow(
      expect.objectContaining({ code: 'invalid-scene', message: expect.stringContaining('"lid"') }),
    );
  });
});

describe('triangulate', () => {
  const signedArea = (points) =>
    points.reduce((sum, [x, y], i) => sum + (x * points.at(i - 1)[1] - y * points.at(i - 1)[0]) / -2, 0);

  test('fills any star-shaped polygon exactly, in any plane and either winding', () => {
    const radii = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 3, maxLength: 30 });
    fc.assert(
      fc.property(radii, fc.nat(2), fc.constantFrom(1, -1), (radii, axis, turn) => {
        const outline = radii.map((r, i) =>
          [Math.cos, Math.sin].map((f) => r * f((turn * 2 * Math.PI * i) / radii.length)),
        );
        const positions = outline.flatMap((point) => point.toSpliced(axis, 0, 0.3 * point[0] + 7));
        const indices = zb.triangulate(positions, [...outline.keys()]);
        expect(indices).toHaveLength(3 * (outline.length - 2));
        const areas = Array.from(
          { length: outline.length - 2 },
          (_, t) => turn * signedArea(indices.slice(3 * t, 3 * t + 3).map((i) => outline[i])),
        );
        expect(Math.min(...areas)).toBeGreaterThan(-1e-9);
        expect(areas.reduce((a, b) => a + b)).toBeCloseTo(turn * signedArea(outline), 8);
      }),
    );
  });

  test('a polygon with no area still gives n − 2 triangles', () => {
    expect(zb.triangulate([0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3], [0, 1, 2, 3])).toHaveLength(6);
  });
});

test.each([
  ['box', zb.box([1, 2, 3]), 6],
  ['sphere', zb.sphere(2), (32 / 3) * Math.PI],
  ['cylinder', zb.cylinder(1, 3), 3 * Math.PI],
  ['cone', zb.cone(1, 3), Math.PI],
  ['torus', zb.torus(2, 0.5), Math.PI ** 2],
  // The middle of the trefoil is 9.609 long.
  ['knot', zb.knot(0.1), 9.609 * Math.PI * 0.01],
  [
    'concave prism',
    zb.extrude(
      [
        [0, 0],
        [2, 0],
        [2, 1],
        [1, 1],
        [1, 2],
        [0, 2],
      ],
      2,
    ),
    6,
  ],
])('the %s faces outwards and encloses its volume', (_, { positions, indices }, volume) => {
  let sum = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [0, 1, 2].map((corner) => positions.subarray(indices[i + corner] * 3));
    sum += a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
  }
  expect(Math.abs(sum / 6 / volume - 1)).toBeLessThan(0.01);
});

test('built-in scenes take their size, and refuse what they cannot', () => {
  expect(zb.summarizeScene(zb.builtInScene('crossing', 7)).triangles).toBe(7);
  expect(zb.builtInScene('city', 9)).toEqual(zb.builtInScene('city', 9));
  expect(() => zb.builtInScene('teapot')).toThrow(/Use one of: demo/);
  expect(() => zb.builtInScene('city', 1e9)).toThrow(/buildings from 1 to/);
  expect(() => zb.builtInScene('demo', 2)).toThrow(/no size/);
});

test('an unused vertex at the origin costs a distant mesh no precision', () => {
  const positions = [5e6, 5e6, 0, 5e6 + 0.2, 5e6, 0, 5e6, 5e6 + 0.2, 0, 0, 0, 0];
  const { min, max } = zb.sceneBounds(zb.createScene([{ mesh: { positions, indices: [0, 1, 2] } }]));
  expect(max[0] - min[0]).toBeCloseTo(0.2, 6);
});

test.each([
  [{ roughness: NaN }, /roughness/],
  [{ alphaMode: 'BLEND' }, /alphaMode must be one of/],
  [{ colorMap: { image: { width: 2, height: 2, data: new Uint8Array(12) } } }, /colorMap must have four bytes/],
])('a material with %j is refused', (material, message) => {
  expect(() => zb.createScene([{ mesh: zb.box(), material }])).toThrow(message);
});

test('the bounds of a large, turned mesh are those of its used vertices, to the last bit', () => {
  const { positions, indices } = zb.builtInScene('knot', 4000).instances[0].mesh;
  const m = [0.3, -0.5, 0.8, 0, -0.9, 0.1, 0.4, 0, 0.2, 0.7, -0.6, 0, 5, 6, 7, 1];
  const used = indices.subarray(300, 6000);
  const bounds = zb.sceneBounds(zb.createScene([{ mesh: { positions, indices: used }, transform: m }]));
  for (const row of [0, 1, 2]) {
    const values = Array.from(
      used,
      (i) => [0, 1, 2].reduce((sum, axis) => sum + m[row + 4 * axis] * positions[3 * i + axis], 0) + m[row + 12],
    );
    expect([bounds.min[row], bounds.max[row]]).toEqual([Math.min(...values), Math.max(...values)]);
  }
});
