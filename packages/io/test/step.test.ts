import { summarizeScene } from '@zb/geometry';
import { cross, dot } from '@zb/math';
import { expect, it } from 'vitest';
import { readModel } from '../src';
import { tetrahedron } from './step-builder';
import { failure, perCorner, read, toBytes, worldCorners } from './support';

it.each([
  ['in millimetres', tetrahedron(), 1],
  ['in centimetres, with a mark and CRLF', `\ufeff${tetrahedron('.CENTI.').replaceAll('\n', '\r\n')}`, 10],
])('gives the size, name, colours and winding of a solid %s', async (_, text, unit) => {
  const { scene, warnings } = await read('upload', text);
  expect(warnings).toEqual([]);
  expect(scene).toMatchObject({ up: [0, 0, 1], metresPerUnit: 0.001, objects: [{ name: 'tip' }] });
  expect(summarizeScene(scene)).toMatchObject({ triangles: 4, bounds: { max: [unit, 2 * unit, 3 * unit] } });
  const corners = worldCorners(scene);
  const volume = [0, 3, 6, 9].reduce((sum, i) => sum + dot(corners[i], cross(corners[i + 1], corners[i + 2])) / 6, 0);
  expect(volume).toBeCloseTo(unit ** 3);
  const [{ mesh }] = scene.instances;
  const isFloor = (i) => corners.slice(i - (i % 3), i - (i % 3) + 3).every(([, , z]) => z === 0);
  expect(perCorner(mesh, mesh.colors)).toEqual(corners.map((_, i) => (isFloor(i) ? [0, 0, 1] : [1, 0, 0])));
});

it.each([
  ['cut short', tetrahedron().slice(0, -200), /^truncated-file: a\.stp, .*END-ISO/],
  ['that lacks a record', tetrahedron().replace(/#\d+=PLANE.*\n/, ''), /^malformed-file: a\.stp, data: .*damaged/],
  [
    'with no shape',
    tetrahedron().replace(/#1=.*;\nENDSEC/s, "#1=APPLICATION_CONTEXT('');\nENDSEC"),
    /^(empty-scene|malformed-file): a\.stp, /,
  ],
  ['of another format', 'solid a', /^malformed-file: a\.stp, line 1: a STEP file must start/],
])('refuses a file %s', async (_, text, message) => {
  expect(await failure(read('a.stp', text))).toMatch(message);
});

it('obeys the limits and the signal', async () => {
  const bytes = toBytes(tetrahedron());
  expect(await failure(readModel(bytes, { limits: { triangles: 3 } }))).toMatch(/^limit-exceeded/);
  await expect(readModel(bytes, { signal: AbortSignal.timeout(5) })).rejects.toMatchObject({ name: 'TimeoutError' });
});

it('says so when the reader is not where it was said to be', async () => {
  const occt = { script: 'nowhere.js', wasm: 'nowhere.wasm' };
  expect(await failure(readModel(toBytes(tetrahedron()), { occt }))).toMatch(
    /^worker-failed: model: the STEP reader could not start/,
  );
});
