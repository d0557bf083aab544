import { box, cylinder, extrude, lathe, surface } from '@zb/geometry';
import { rotation, scaling, translation } from '@zb/math';
import { expect, test } from 'vitest';
import { drawLines, solveSegments, toSvg } from '../src';
import { distance, sceneOf, viewOf } from './helpers';

/** At 100 pixels to the unit. */
const drawn = (scene, view = 'top', options = {}) =>
  drawLines(scene, viewOf(scene, { view, orthoHeight: 4, target: [0, 0, 0] }), options);
const arcsOf = ({ visible }) => visible.flatMap(({ arcs = [] }) => arcs);

test.each([12, 17, 64, 2000])('a cylinder of %d sides is one circle', (sides) => {
  const arcs = arcsOf(drawn(sceneOf({ mesh: cylinder(1.5, 1, sides), transform: rotation([0, 1, 0], 0.1) })));
  expect(arcs).toHaveLength(1);
  expect([...arcs[0].centre, arcs[0].radius, Math.abs(arcs[0].sweep)]).toEqual(
    [200, 200, 150, 2 * Math.PI].map((value) => expect.closeTo(value, 3)),
  );
});

test.each([4, 6, 8, 11])('a prism of %d sides stays a polygon', (sides) => {
  const drawing = drawn(sceneOf(cylinder(1.5, 1, sides)));
  expect(arcsOf(drawing)).toEqual([]);
  expect(drawing.visible[0].points).toHaveLength(sides + 1);
});

test.each([0.3, 0.6, 0.9])('an ellipse of %d to 1 has no arc', (ratio) => {
  expect(arcsOf(drawn(sceneOf({ mesh: cylinder(1.5, 1, 64), transform: scaling([1, 1, ratio]) })))).toEqual([]);
});

test('there are none in a perspective, or if they are not wanted', () => {
  const scene = sceneOf(cylinder(1.5, 1));
  expect(arcsOf(drawLines(scene, viewOf(scene, { view: 'top' })))).toEqual([]);
  expect(arcsOf(drawn(scene, 'top', { arcs: false }))).toEqual([]);
});

test.each([3, 8])('corners rounded in %d steps are quarter circles between straight sides', (steps) => {
  const corners = [
    [1, 0.5],
    [-1, 0.5],
    [-1, -0.5],
    [1, -0.5],
  ];
  const outline = corners.flatMap(([x, y], quarter) =>
    Array.from({ length: steps + 1 }, (_, i) => (quarter + i / steps) * (Math.PI / 2)).map((angle) => [
      x + 0.25 * Math.cos(angle),
      y + 0.25 * Math.sin(angle),
    ]),
  );
  const drawing = drawn(sceneOf(extrude(outline, 1)), 'front');
  expect(arcsOf(drawing).map(({ radius, sweep }) => [radius, Math.abs(sweep)])).toEqual(
    corners.map(() => [expect.closeTo(25, 2), expect.closeTo(Math.PI / 2, 3)]),
  );
  expect(toSvg(drawing).match(/A25 25 0 0 [01] |L\d/g)).toHaveLength(8);
});

test('a circle that passes out of sight is an arc as far as it shows', () => {
  const scene = sceneOf(cylinder(1, 1, 32), { mesh: box([1.5, 1, 3]), transform: translation([1.2, 2, 0]) });
  const [path] = drawn(scene).visible.filter(({ object }) => object === 1);
  expect(path.arcs).toMatchObject([{ first: 0, last: path.points.length - 1, radius: expect.closeTo(100, 3) }]);
  expect(Math.abs(path.arcs[0].sweep)).toBeCloseTo(2 * Math.PI - 2 * Math.acos(0.45), 2);
});

test('an edge that bends by about the crease angle is drawn whole', () => {
  // A roof, whose ridge bends by 27° to 33°.
  const rise = (v) => Math.tan(((15 + 1.5 * Math.cos(8 * Math.PI * v)) * Math.PI) / 180);
  const scene = sceneOf(surface({ columns: 2, rows: 40 }, (u, v) => [u - 0.5, -Math.abs(u - 0.5) * rise(v), 20 * v]));
  const ridge = solveSegments(scene, viewOf(scene, { view: 'top' })).filter(({ kind }) => kind === 'crease');
  expect(ridge.reduce((sum, { from, to }) => sum + distance(from, to), 0)).toBeCloseTo(20, 4);
});

test('a fleck of creases in a smooth surface is not drawn, and a small dimple is', () => {
  const sheetWith = (heightAt) =>
    sceneOf(
      surface({ columns: 100, rows: 100 }, (u, v) => [
        u,
        v,
        heightAt(Math.round(100 * u) - 50, Math.round(100 * v) - 50),
      ]),
    );
  const creases = (scene, crease) =>
    solveSegments(scene, viewOf(scene), { hidden: true, crease }).filter(({ kind }) => kind === 'crease');
  const bump = sheetWith((x, y) => (x || Math.abs(y) > 3 ? 0 : 0.004 * Math.cos(y / 2)));
  expect(creases(bump)).toEqual([]);
  expect(creases(bump, 30)).not.toEqual([]);
  expect(creases(sheetWith((x, y) => (x || y ? 0 : -0.01))).length).toBeGreaterThan(5);
});

test('the loop of creases round one tilted sliver is a fleck, and a long one is not', () => {
  const creases = (half, lean) => {
    // A flat square about a sliver that leans or stands upright, whose tip is the last vertex.
    const positions = Float32Array.of(-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0, -half, 0, 0, half, 0, 0, 0, lean, 0.002);
    const indices = Uint32Array.of(0, 1, 5, 0, 5, 4, 1, 2, 5, 5, 2, 6, 6, 2, 3, 6, 3, 4, 4, 3, 0, 4, 5, 6);
    const scene = sceneOf({ positions, indices });
    return solveSegments(scene, viewOf(scene), { hidden: true }).filter(({ kind }) => kind === 'crease').length;
  };
  expect([creases(0.04, 0.002), creases(0.04, 0), creases(0.4, 0.002)]).toEqual([0, 0, 3]);
});

test("a small loop of creases is a fleck if the file's normals are smooth across it", () => {
  const mesh = surface({ columns: 200, rows: 20 }, (u, v) => [2 * u - 1, v / 5, u === 0.5 && v === 0.5 ? 0.008 : 0]);
  const normals = mesh.positions.map((_, i) => Number(i % 3 === 2));
  const [bare, shaded] = [mesh, { ...mesh, normals }].map((each) => drawn(sceneOf(each), 'front').visible.length);
  expect(bare).toBeGreaterThan(1);
  expect(shaded).toBe(1);
});

test('the seam of a fillet is not drawn, though its two sides miss each other', () => {
  const fillet = lathe(
    [
      [1.5, -0.1],
      [1.3, -0.02],
      [1.0002, 0],
    ],
    200,
  );
  const face = lathe(
    [
      [1, 0],
      [0, 0],
    ],
    170,
  );
  const scene = sceneOf({ name: 'lid', mesh: fillet }, { name: 'lid', mesh: face });
  expect(arcsOf(drawn(scene)).map(({ radius }) => radius)).toEqual([expect.closeTo(150, 3)]);
  expect(drawn(scene).visible).toHaveLength(1);
});
