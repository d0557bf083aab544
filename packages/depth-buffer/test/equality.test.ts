import { builtInScene, createScene, fitCamera } from '@zb/geometry';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEPTH_FORMATS, zBuffer, zBufferReference } from '../src';
import { firstDifference } from './helpers';
import { MESH_KINDS, randomFrom, randomScene, randomView } from './random-scenes';

const RUNS = Number(process.env.ZB_RUNS ?? 10);

/** Returns how many pixels were covered, so that a test can tell that it compared something. */
async function expectEqual(scene, views, format) {
  const reference = await zBufferReference({ format }).prepare(scene);
  const solvers = await Promise.all(
    [1, 2, 4].map(async (threads) => [threads, await zBuffer({ format, threads }).prepare(scene)]),
  );
  let covered = 0;
  try {
    for (const view of views) {
      const expected = (await reference.solve(view)).visibility;
      for (const id of expected.ids) if (id) covered++;
      for (const [threads, solver] of solvers) {
        const { visibility, counters } = await solver.solve(view);
        expect(counters.threads).toBe(threads);
        expect(firstDifference(visibility, expected)).toBeUndefined();
      }
      // Every other view is multisampled too, in a band that comes from its size.
      if (views.indexOf(view) % 2) continue;
      const { width, height } = view;
      const top = width % 3 ? 0 : width % height;
      const band = { count: [4, 8, 4, 1][(width + height) % 4], top, rows: Math.min(height - top, 150), depth: true };
      const samples = { ...(await reference.multisample(view, band)), width: width * band.count };
      for (const [threads, solver] of solvers) {
        const { ids, depth = samples.depth } = await solver.multisample(view, { ...band, depth: threads !== 2 });
        expect(firstDifference({ ids, depth }, samples)).toBeUndefined();
      }
    }
  } finally {
    for (const [, solver] of solvers) solver.dispose();
  }
  return covered;
}

test.each(MESH_KINDS)(
  'the kernel equals the reference at 1, 2 and 4 threads: %s',
  async (kind) => {
    let covered = 0;
    const property = fc.asyncProperty(fc.noBias(fc.nat()), async (seed) => {
      const random = randomFrom(seed + MESH_KINDS.indexOf(kind));
      const format = random.pick('float32-reversed', random.pick(...DEPTH_FORMATS));
      covered += await expectEqual(
        randomScene(random, kind),
        Array.from({ length: 12 }, () => randomView(random)),
        format,
      );
    });
    await fc.assert(property, { numRuns: RUNS, endOnFailure: true });
    expect(covered).toBeGreaterThan(100_000);
  },
  RUNS * 12_000,
);

test.each([['demo'], ['atrium', 3], ['city', 900], ['torus', 60_000], ['crossing', 40]])(
  'and on the built-in %s',
  async (name, size) => {
    const scene = builtInScene(name, size);
    const view = { camera: fitCamera(scene, 643 / 361), width: 643, height: 361 };
    for (const format of DEPTH_FORMATS) expect(await expectEqual(scene, [view], format)).toBeGreaterThan(30_000);
  },
);

test('and along the longest side allowed, where edge functions are largest', async () => {
  const random = randomFrom(5);
  const scene = randomScene(random, 'huge');
  const views = [
    [16384, 9],
    [9, 16384],
  ].flatMap(([width, height]) => [0, 1, 2].map(() => ({ ...randomView(random), width, height, mask: undefined })));
  expect(await expectEqual(scene, views, 'float32-reversed')).toBeGreaterThan(100_000);
});

test.each(['small', 'huge', 'closed'])('and where a picture ends about the edge of a tile: %s', async (kind) => {
  const random = randomFrom(9);
  const views = [2045, 2047, 2048, 2049, 2055, 2300, 2046].map((width, i) => {
    return { ...randomView(random), width, height: 125 + 3 * i, mask: undefined };
  });
  expect(await expectEqual(randomScene(random, kind), views, 'float32-reversed')).toBeGreaterThan(50_000);
});

test('and with nothing to draw', async () => {
  const views = [randomView(randomFrom(1))];
  for (const parts of [[], [{ mesh: { positions: [] } }]]) expect(await expectEqual(createScene(parts), views)).toBe(0);
});

test('and where the corners of a triangle are numbered 65,536 apart', async () => {
  const positions = new Float32Array(3 * (2 * 65_536 + 2));
  positions.set([-1, -1, 0, 1, 1, 0]);
  positions.set([1, -1, 0], 3 * 65_536);
  positions.set([-1, 1, 0], 3 * 131_072);
  const scene = createScene([{ mesh: { positions, indices: [0, 65_536, 131_072, 131_072, 65_536, 1] } }]);
  const view = { camera: fitCamera(scene, 1), width: 200, height: 200 };
  expect(await expectEqual(scene, [view])).toBeGreaterThan(5_000);
});
