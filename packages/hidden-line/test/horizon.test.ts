import { fitCamera, heightMesh, heightPoints, pixelRays, sampleHeights } from '@zb/geometry';
import { transformPoint } from '@zb/math';
import { RayCaster } from '@zb/raycast';
import { expect, test } from 'vitest';
import { floatingHorizon } from '../src';
import { distanceFrom, inkLength, sceneOf, toPixel, viewOf } from './helpers';

const waves = sampleHeights(
  { columns: 61, rows: 61, x: [-3, 3], z: [-3, 3] },
  (x, z) => Math.sin(1.7 * x) * Math.cos(1.3 * z) + 0.1 * x,
);
const scene = sceneOf(heightMesh(waves));
/** f″ × h² / 8, along the diagonal of a cell. */
const BULGE = ((1.7 + 1.3) * 0.1) ** 2 / 8;

function traced(grid, view, options = {}) {
  const steps = [];
  return { drawing: floatingHorizon(grid, view, { ...options, trace: (step) => steps.push(step) }), steps };
}

test.each([
  ['from the front', { eye: [2, 4, 9], projection: 'orthographic' }],
  ['from behind', { eye: [-3, 3, -9], projection: 'orthographic' }],
  ['from the side', { eye: [9, 4, 1], projection: 'orthographic' }],
  ['from below', { eye: [3, -4, 9], projection: 'orthographic' }],
  ['in isometric', { view: 'iso' }],
  ['in cabinet projection', { projection: 'cabinet' }],
  ['in perspective', { eye: [4, 4, 9] }],
  ['in a close perspective', { eye: [2, 3, 4.5], fov: 90 }],
])('shows what the ray caster sees of the surface, %s', (_, camera) => {
  const view = viewOf(scene, camera, 600);
  const [caster, rayAt, points] = [new RayCaster(scene), pixelRays(view), heightPoints(waves)];
  const { drawing, steps } = traced(waves, view);
  const fromInk = distanceFrom(drawing.visible);
  const keyOf = (pixel) => pixel.map((value) => value.toFixed(5)).join();
  const shown = new Set(steps.flatMap(({ place, to }) => (place && place !== 'between' ? keyOf(to) : [])));
  const sees = (point) =>
    !caster.cast(rayAt(...toPixel(view, point)), { near: 0, far: -transformPoint(view.camera.view, point)[2] - 1e-3 });
  // The method knows the surface only on its curves, and between two of them it bulges by up to this much.
  const nearlySees = ([x, y, z]) => sees([x, y + BULGE, z]) || sees([x, y - BULGE, z]);
  const tally = { seen: 0, missing: 0, unseen: 0, shown: 0 };
  for (let i = 0; i < points.length; i += 3) {
    const point = Array.from(points.subarray(i, i + 3));
    const pixel = toPixel(view, point);
    if (!pixel.every((value) => value > 0 && value < 600)) continue;
    const isSeen = sees(point);
    tally[isSeen ? 'seen' : 'unseen']++;
    if (isSeen && fromInk(pixel) > 0.6) tally.missing++;
    if (!isSeen && shown.has(keyOf(pixel)) && !nearlySees(point)) tally.shown++;
  }
  expect(Math.min(tally.seen, tally.unseen, shown.size)).toBeGreaterThan(1000);
  expect(tally).toMatchObject({ missing: 0, shown: 0 });
});

// Seen square-on, a level near curve, a second that is 1 lower, and a far one that slopes from 3 above to 4 below.
const ramp = { columns: 2, rows: 3, heights: [3, -4, -1, -1, 0, 0], x: [0, 7] };
const squareOn = viewOf(sceneOf(heightMesh(ramp)), { view: 'front', projection: 'orthographic', orthoHeight: 10 });

test('crossings of both horizons are interpolated between columns', () => {
  const { drawing, steps } = traced(ramp, squareOn, { columns: 38, hidden: true });
  const crossings = steps.filter(({ kind }) => kind === 'horizon-crossing');
  expect(crossings.map(({ horizon }) => horizon)).toEqual(['upper', 'lower']);
  [toPixel(squareOn, [3, 0, 0]), toPixel(squareOn, [4, -1, 0])].forEach((expected, i) => {
    expect(crossings[i].at).toEqual(expected.map((value) => expect.closeTo(value, 5)));
  });
  expect(inkLength(drawing.hidden)).toBeCloseTo(40 * Math.SQRT2, 4);
});

test('the trace changes nothing, survives JSON, and is enough to rebuild the horizons and the drawing', () => {
  const view = viewOf(scene, { projection: 'orthographic' }, 200);
  const { drawing, steps } = traced(waves, view, { curves: 12, columns: 201 });
  expect(drawing).toEqual(floatingHorizon(waves, view, { curves: 12, columns: 201 }));
  expect(JSON.parse(JSON.stringify(steps))).toEqual(steps);
  expect(steps[0]).toEqual({ kind: 'horizon-start', columns: 201, spacing: 1, curves: 12 });
  expect(steps.filter(({ kind }) => kind === 'horizon-curve').map(({ curve }) => curve)).toEqual([...Array(12).keys()]);

  const horizons = { upper: [], lower: [] };
  const shown = [];
  let crossings = 0;
  for (const step of steps) {
    for (const [column, upper, lower] of step.moved ?? []) {
      horizons.upper[column] = upper;
      horizons.lower[column] = lower;
    }
    if (step.kind === 'horizon-piece' && step.place !== 'between') shown.push({ points: [step.from, step.to] });
    if (step.kind !== 'horizon-crossing') continue;
    const [x, y] = step.at;
    const [left, right] = horizons[step.horizon].slice(Math.floor(x));
    expect(left + (right - left) * (x % 1)).toBeCloseTo(y, 5);
    crossings++;
  }
  expect(crossings).toBeGreaterThan(10);
  expect(inkLength(drawing.visible) / inkLength(shown)).toBeCloseTo(1, 1);
});

test('refuses what it cannot draw', () => {
  const view = viewOf(scene);
  const overhead = { ...view, camera: fitCamera(scene, 1, { eye: [0, 9, 0.1] }) };
  expect(() => floatingHorizon(waves, overhead)).toThrow(/beside the grid, not over it/);
  expect(() => floatingHorizon(waves, viewOf(scene, { eye: [2, 4, 9], up: [1, 1, 0] }))).toThrow(/upright/);
  expect(() => floatingHorizon(waves, viewOf(scene, { view: 'iso', projection: 'cavalier' }))).toThrow(/upright/);
  expect(() => floatingHorizon(waves, view, { curves: 1 })).toThrow(/whole number of curves/);
  expect(() => floatingHorizon({ columns: 2, rows: 2, heights: [0, 0, Infinity, 0] }, view)).toThrow(
    /x = 0, z = 1 is Infinity/,
  );
  expect(() => floatingHorizon({ columns: 2, rows: 2, heights: [0] }, view)).toThrow(/needs 4 heights/);
});

test('a grid becomes a mesh that faces up and passes through its heights', () => {
  const caster = new RayCaster(sceneOf(heightMesh(ramp)));
  const down = (x, z) => caster.cast({ origin: [x, 10, z], direction: [0, -1, 0] }, { cull: 'back' });
  expect(10 - down(1, 1e-9).t).toBeCloseTo(2, 5);
  expect(10 - down(5, 1.5).t).toBeCloseTo(-0.5, 5);
});

test('leaves a gap in a curve and in the mesh at a hole', () => {
  const flat = { columns: 5, rows: 3, heights: Array(15).fill(0) };
  const holed = { ...flat, heights: flat.heights.with(7, NaN) };
  const view = viewOf(sceneOf(heightMesh(flat)), { eye: [2, 6, 9], target: [2, 0, 1], projection: 'orthographic' });
  const [whole, broken] = [flat, holed].map((grid) => inkLength(floatingHorizon(grid, view).visible));
  expect(broken / whole).toBeCloseTo(10 / 12, 3);
  expect(heightMesh(holed).indices).toHaveLength(3 * (16 - 6));
});
