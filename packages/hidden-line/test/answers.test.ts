import { box, cylinder, sphere, surface } from '@zb/geometry';
import { PROJECTIONS } from '@zb/geometry/internal';
import { multiply, rotation, scaling, translation } from '@zb/math';
import { describe, expect, test } from 'vitest';
import { drawLines, solveSegments } from '../src';
import { distance, distanceFrom, inkLength, sceneOf, soup, strokesOf, toPixel, viewOf } from './helpers';

const counts = ({ visible, hidden }) => [strokesOf(visible).length, strokesOf(hidden).length];
const drawn = (scene, camera?) => drawLines(scene, viewOf(scene, camera), { hidden: true });
const lengthOf = (segments) => segments.reduce((sum, { from, to }) => sum + distance(from, to), 0);
const square = (side, z) => ({
  positions: [-1, -1, 1, -1, 1, 1, -1, 1].flatMap((value, i) => (i % 2 ? [value * side, z] : [value * side])),
  indices: [0, 1, 2, 0, 2, 3],
});

describe('a cube has 9 visible and 3 hidden edges', () => {
  test.each(PROJECTIONS)('in %s', (projection) => {
    expect(counts(drawn(sceneOf(box()), { projection }))).toEqual([9, 3]);
  });

  const { positions, indices } = box();
  test.each(
    Object.entries({
      'with repeated vertices': soup(box()),
      'with faces wound either way': { positions, indices: indices.map((v, i) => (i < 15 ? indices[14 - i] : v)) },
      'with every face twice': { positions, indices: [...indices, ...indices] },
      'with degenerate faces': { positions, indices: [...indices, 0, 0, 0, 0, 6, 6, 1, 7, 1] },
      mirrored: { mesh: box(), transform: scaling([-1, 1, 1]) },
      tiny: box([1e-6, 1e-6, 1e-6]),
      huge: box([1e7, 1e7, 1e7]),
      'far from the origin': { mesh: box(), transform: translation([5e6, -3e6, 1e6]) },
    }),
  )('%s', (_, mesh) => {
    expect(counts(drawn(sceneOf(mesh)))).toEqual([9, 3]);
  });

  test('with back faces culled', () => {
    const scene = sceneOf(box());
    expect(counts(drawLines(scene, { ...viewOf(scene), cull: 'back' }, { hidden: true }))).toEqual([9, 3]);
  });

  test('of which the hidden meet at the far corner', () => {
    const scene = sceneOf(box());
    const segments = solveSegments(scene, viewOf(scene, { eye: [3, 4, 5] }), { hidden: true });
    const atFarCorner = ({ from, to }) => [from, to].some((end) => end.every((value) => value === -0.5));
    expect(segments).toHaveLength(12);
    expect(segments.filter(({ visible }) => !visible)).toEqual(segments.filter(atFarCorner));
  });
});

test('a cube seen square-on is one closed square, with nothing hidden under it', () => {
  const { visible, hidden } = drawn(sceneOf(box()), { view: 'front', projection: 'orthographic', orthoHeight: 2 });
  expect([visible.length, hidden.length]).toEqual([1, 0]);
  expect(visible[0].points.at(-1)).toEqual(visible[0].points[0]);
  expect(inkLength(visible)).toBeCloseTo(800, 6);
});

test('a line passes out of sight exactly where similar triangles say', () => {
  const scene = sceneOf(square(1, 0), { positions: [-9, 0, -2, 9, 0, -14], lines: [0, 1] });
  const view = viewOf(scene, { eye: [0, 0, 4], target: [0, 0, 0], fov: 130 });
  const wire = solveSegments(scene, view, { hidden: true }).filter(({ kind }) => kind === 'wire');
  expect(wire.map(({ visible }) => visible)).toEqual([true, false, true]);
  // The square's shadow is |x| = (4 − z) / 4, and the wire is z = −8 − 2x / 3.
  expect(wire[1].from[0]).toBeCloseTo(-18 / 7, 10);
  expect(wire[1].to[0]).toBeCloseTo(18 / 5, 10);
});

test('a ball through a sheet is drawn with the circle where they meet', () => {
  const scene = sceneOf(square(2, 0.6), sphere(1, 128));
  const curve = solveSegments(scene, viewOf(scene), { hidden: true }).filter(({ kind }) => kind === 'piercing');
  expect(lengthOf(curve)).toBeCloseTo(2 * Math.PI * 0.8, 2);
  for (const { from } of curve) expect(distance(from, [0, 0, 0.6])).toBeCloseTo(0.8, 2);
});

test('so is a sheet that meets the ball along its edges', () => {
  const scene = sceneOf({ mesh: box([4, 1, 4]), transform: translation([0, -0.5, 0]) }, sphere(1, 128));
  const curve = solveSegments(scene, viewOf(scene), { hidden: true }).filter(({ kind }) => kind === 'piercing');
  const view = viewOf(scene, { view: 'top', projection: 'orthographic', orthoHeight: 5 });
  const rim = curve.map(({ from, to }) => ({ points: [toPixel(view, from), toPixel(view, to)] }));
  for (let angle = 0; angle < 6.3; angle += 0.1) {
    expect(distanceFrom(rim)(toPixel(view, [Math.cos(angle), 0, Math.sin(angle)]))).toBeLessThan(0.05);
  }
});

test('from inside a room, edges that pass behind the camera reach the border of the picture', () => {
  const scene = sceneOf(box([2, 2, 8]));
  const { visible, hidden } = drawn(scene, { eye: [0, 0, 0], target: [0, 0, -1], fov: 90, near: 0.1 });
  // The far wall is 100 pixels across.
  expect(inkLength(visible)).toBeCloseTo(4 * 100 + 4 * 150 * Math.SQRT2, 5);
  expect(hidden).toEqual([]);
});

test('a clip plane leaves the outline of the cut', () => {
  const scene = sceneOf(box());
  const segments = solveSegments(scene, { ...viewOf(scene), clipPlane: [0, 1, 0, -0.25] }, { hidden: true });
  expect(lengthOf(segments.filter(({ kind }) => kind === 'section'))).toBeCloseTo(4, 9);
  expect(lengthOf(segments)).toBeCloseTo(4 + 4 + 4 * 0.75, 9);
});

test('the crease angle decides whether the facets of a prism are drawn', () => {
  const scene = sceneOf(cylinder(1, 2, 12));
  const uprights = (crease) =>
    solveSegments(scene, viewOf(scene, { eye: [3, 0, 9] }), { crease, hidden: true }).filter(
      ({ from, to }) => from[1] !== to[1],
    );
  expect(uprights(29)).toHaveLength(12);
  expect(uprights(30).map(({ kind }) => kind)).toEqual(['silhouette', 'silhouette']);
});

describe('a flat face shows only its outline, even at a crease angle of 0', () => {
  const sheet = surface({ columns: 9, rows: 7 }, (u, v) => [u, v, 0]);
  const tilt = multiply(rotation([1, 2, 3], 0.4), translation([0.1, 0.2, 0.3]));
  test.each(
    Object.entries({
      'in many triangles': { mesh: sheet, transform: tilt },
      'with its corners rounded to float32': surface({ columns: 9, rows: 7 }, (u, v) => [u, v, 0.37 * u - 0.21 * v]),
      'with a T-junction': {
        positions: [0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0, 1, 1, 0],
        indices: [0, 1, 2, 0, 4, 3, 4, 2, 3],
      },
    }),
  )('%s', (_, mesh) => {
    const scene = sceneOf(mesh);
    const { visible } = drawLines(scene, viewOf(scene), { crease: 0 });
    expect(visible).toHaveLength(1);
    expect(strokesOf(visible)).toHaveLength(4);
  });
});

test('three sheets on one edge are drawn with that edge', () => {
  const fins = { positions: [0, 0, 0, 0, 1, 0, 1, 0, 0, -1, 0, 0, 0, 0, -1], indices: [0, 1, 2, 0, 1, 3, 0, 1, 4] };
  const scene = sceneOf(fins);
  const segments = solveSegments(scene, viewOf(scene), { hidden: true });
  expect(lengthOf(segments.filter(({ kind }) => kind === 'junction'))).toBeCloseTo(1, 9);
  expect(lengthOf(segments.filter(({ kind }) => kind === 'boundary'))).toBeCloseTo(3 + 3 * Math.SQRT2, 9);
});

test('refuses a crease angle out of range, and a mask', () => {
  const scene = sceneOf(box());
  const view = viewOf(scene, {}, 2);
  expect(() => drawLines(scene, view, { crease: NaN })).toThrow(/from 0 to 180/);
  expect(() => drawLines(scene, { ...view, mask: new Uint8Array(4) })).toThrow(/no pixels to mask/);
});
