import { zBufferReference } from '@zb/depth-buffer';
import { builtInScene, createScene, fitCamera, sphere } from '@zb/geometry';
import { Meter, SAMPLE_PLACES, solveSamples } from '@zb/geometry/internal';
import { multiply, rotation, transformPoint, translation } from '@zb/math';
import { Device } from '@zb/runtime';
import { afterAll, expect, test } from 'vitest';
import { bands } from '../src/a-buffer';
import { FragmentBuffer } from '../src/internal';

const device = new Device({ threads: 1 });
afterAll(() => device.dispose());

const viewOf = (scene, width, height, camera) => ({ camera: fitCamera(scene, width / height, camera), width, height });
const FLAT_ON = { eye: [0, 0, 5], target: [0, 0, 0], orthoHeight: 2 };
const sheet = (left, right = left) => ({
  mesh: { positions: [-1, -1, left, 1, -1, right, 1, 1, right, -1, 1, left], indices: [0, 1, 2, 0, 2, 3] },
});
const randomFrom = (seed) => () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;

/** For each pixel, its fragments as [id, mask, depth]. */
async function collected(scene, view, options = {}, on = device) {
  const buffer = new FragmentBuffer(on, scene);
  const pixels = [];
  try {
    for await (const { top, rows, starts, ids, masks, depths } of buffer.collect(view, options)) {
      expect([(top - (options.top ?? 0)) * view.width, starts.at(-1)]).toEqual([pixels.length, ids.length]);
      for (let pixel = 0; pixel < rows * view.width; pixel++) {
        const list = [];
        for (let i = starts[pixel]; i < starts[pixel + 1]; i++) list.push([ids[i], masks[i], depths[i]]);
        pixels.push(list);
      }
    }
  } finally {
    buffer.dispose();
  }
  return pixels;
}

const atSample = (list, sample) => list.filter(([, mask]) => (mask >> sample) & 1);

/** Each sample whose ids differ from the reference's; with one sample, its depths too. */
async function differences(scene, view, count, opaqueDepth) {
  const samples = SAMPLE_PLACES[count].map((place, sample) => ({
    ...place,
    opaqueDepth: opaqueDepth?.filter((_, i) => i % count === sample),
  }));
  const spell = (id, z) => (count === 1 ? `${id}@${Math.fround(z)}` : id);
  const expected = new Map();
  const trace = ({ kind, x, y, sample, fragments }) =>
    kind === 'fragments-resolved' &&
    expected.set((y * view.width + x) * count + sample, fragments.map(({ id, z }) => spell(id, z)).join());
  for (const lists of bands({ scene, view, meter: new Meter(), trace }, { samples }))
    lists.resolve(new Float32Array(lists.ids.length * count).fill(1e-3));
  expect(expected.size).toBeGreaterThan(20);

  const pixels = await collected(scene, view, { count, opaqueDepth });
  expect(pixels.length).toBe(view.width * view.height);
  return pixels.flatMap((list, pixel) =>
    samples
      .map((_, sample) => {
        const actual = atSample(list, sample).map(([id, , z]) => spell(id, z));
        return { pixel, sample, actual: actual.join(), expected: expected.get(pixel * count + sample) ?? '' };
      })
      .filter((each) => each.actual !== each.expected),
  );
}

function soup(seed, triangles, size) {
  const random = randomFrom(seed);
  const positions = Array.from({ length: triangles }, () => {
    const centre = [0, 0, 0].map(() => 2 * random() - 1);
    return [0, 0, 0].flatMap(() => centre.map((each) => each + size * (random() - 0.5)));
  }).flat();
  return { mesh: { positions } };
}

test.each([1, 4, 8])('with %i samples, the kernel orders each as the reference does', async (count) => {
  for (const name of ['cycle', 'piercing', 'crossing', 'coplanar', 'layers']) {
    const scene = builtInScene(name);
    expect(await differences(scene, viewOf(scene, 31, 23), count)).toEqual([]);
  }
  const large = soup(count, 40, 3);
  const scene = createScene([large, soup(5, 600, 0.3), { ...large, transform: translation([0, 0, 1e-4]) }]);
  const inside = viewOf(scene, 29, 21, { eye: [0.1, 0.2, 0.9], target: [0, 0, 0], near: 0.2, far: 1.8 });
  const random = randomFrom(9);
  const opaqueDepth = new Float32Array(29 * 21 * count).map(() => Math.max(2 * random() - 0.3, 0));
  expect(await differences(scene, inside, count, opaqueDepth)).toEqual([]);
  const parallel = { ...viewOf(scene, 19, 26, FLAT_ON), cull: 'back', clipPlane: [1, 1, 0.3, -0.4] };
  expect(await differences(scene, parallel, count)).toEqual([]);
});

test('sheets that cross in a pixel are split there, and only there', async () => {
  const scene = createScene([sheet(1, -1), sheet(-1, 1)]);
  const row = (await collected(scene, viewOf(scene, 3, 9, FLAT_ON), { count: 4 })).slice(0, 3);
  const sheets = (list) => list.map(([id, mask]) => [(id - 1) >> 1, mask]);
  expect(sheets(row[0])).toEqual([
    [0, 15],
    [1, 15],
  ]);
  expect(row[1]).toHaveLength(3);
  SAMPLE_PLACES[4].forEach(({ x }, sample) =>
    expect(sheets(atSample(row[1], sample)).map(([first]) => first)).toEqual(x < 0.5 ? [0, 1] : [1, 0]),
  );
});

/** A square as a grid, or as a fan of slivers, with a tilt and a place that are baked into its float32 positions. */
function tessellated(kind, cells, m) {
  const at = (x, y) => transformPoint(m, [x, y, 0]);
  const step = (i) => -1 + (2 * i) / cells;
  const positions = [];
  for (let i = 0; i < cells; i++) {
    const [from, to] = [step(i), step(i + 1)];
    if (kind === 'fan') positions.push(at(-1, -1), at(1, from), at(1, to), at(-1, -1), at(to, 1), at(from, 1));
    for (let j = 0; kind === 'grid' && j < cells; j++) {
      const [low, high] = [step(j), step(j + 1)];
      positions.push(at(from, low), at(to, low), at(to, high), at(from, low), at(to, high), at(from, high));
    }
  }
  return { mesh: { positions: positions.flat() } };
}

test.each([
  ['face on, far from the origin', 0, 80],
  ['at a slant', 1, 0],
  ['nearly edge on', 1.45, 3],
])('sheets in one plane, seen %s, keep one order, and show on an opaque one', async (_, slant, offset) => {
  const m = multiply(translation([offset, offset, -offset]), rotation([0.6, 0.8, 0], 0.7));
  const parts = [
    ['grid', 70],
    ['fan', 900],
    ['grid', 1],
    ['fan', 7],
  ].map(([kind, cells]) => tessellated(kind, cells, m));
  const scene = createScene(parts);
  const eye = transformPoint(m, [2 * Math.sin(slant), 0.01, 2 * Math.cos(slant)]);
  const view = viewOf(scene, 48, 48, { eye, target: transformPoint(m, [0, 0, 0]) });
  const pixels = await collected(scene, view, { count: 4 });
  const idsAt = (list) => [0, 1, 2, 3].map((sample) => atSample(list, sample).map(([id]) => id));
  const orders = pixels.flatMap(idsAt).filter((ids) => ids.length > 1);
  expect(orders.length).toBeGreaterThan(500);
  expect(orders.filter((ids) => ids.some((id, i) => id < ids[i - 1]))).toEqual([]);

  for (const opaque of parts.slice(0, 3)) {
    const solver = await zBufferReference().prepare(createScene([opaque]));
    const { depth } = await solveSamples(solver, view, { count: 4, top: 0, rows: 48, depth: true });
    const over = await collected(scene, view, { count: 4, opaqueDepth: depth });
    expect(over.map(idsAt).join(' ')).toBe(pixels.map(idsAt).join(' '));
  }
});

test('sheets about a hundredth of a pixel apart are still told apart', async () => {
  const scene = createScene([sheet(0), sheet(2e-3)]);
  const view = viewOf(scene, 16, 16, { eye: [1, 1, 3], target: [0, 0, 0] });
  const pairs = (await collected(scene, view)).filter((list) => list.length === 2);
  expect(pairs.length).toBeGreaterThan(50);
  expect(pairs.filter(([[first]]) => first < 3)).toEqual([]);
});

test('a view hides, moves and masks, and the ids stay those of the scene', async () => {
  const scene = createScene([sheet(0), sheet(1), sheet(-1)]);
  const view = {
    ...viewOf(scene, 2, 2, { ...FLAT_ON, near: 1, far: 9 }),
    hidden: Uint8Array.of(0, 1, 0),
    transforms: [0, 0, 3].map((z) => translation([0, 0, z])),
    mask: Uint8Array.of(1, 1, 0, 1),
  };
  const near = (z) => expect.closeTo(z, 5);
  expect(await collected(scene, view, { top: 1, rows: 1 })).toEqual([
    [],
    [
      [5, 1, near(3)],
      [1, 1, near(5)],
    ],
  ]);
});

test('extra fragments are sorted in, win ties, and are hidden by what is opaque', async () => {
  const scene = createScene([sheet(0), sheet(1)]);
  const extra = {
    pixels: Uint32Array.of(1, 1, 0, 1, 1),
    ids: Uint32Array.of(10, 11, 12, 13, 14),
    masks: Uint8Array.of(0xff, 0x21, 0x80, 0x0f, 0x03),
    depths: Float32Array.of(7, 4.5, 1, 5, 9),
  };
  const opaqueDepth = new Float32Array(16).fill(8).fill(6, 8, 12);
  const view = viewOf(scene, 2, 9, { ...FLAT_ON, orthoHeight: 1 });
  const pixels = await collected(scene, view, { count: 8, top: 8, rows: 1, extra, opaqueDepth });
  expect(pixels.map((list) => list.map(([id, mask]) => [id, mask]))).toEqual([
    [
      [12, 0x80],
      [3, 0xff],
      [1, 0xff],
    ],
    [
      [3, 0xff],
      [11, 0x21],
      [13, 0x0f],
      [1, 0xff],
      [10, 0xf0],
    ],
  ]);
});

test('threads, small pools and bands change nothing, and all memory is given back', async () => {
  const scene = createScene([soup(1, 30, 3), { mesh: sphere(1, 40) }, soup(2, 3000, 0.2)]);
  const view = viewOf(scene, 90, 70);
  const whole = JSON.stringify(await collected(scene, view, { count: 4 }));
  const small = { count: 4, poolFragments: 64, poolTriangles: 1000 };
  expect(JSON.stringify(await collected(scene, view, small))).toBe(whole);
  const halves = [
    await collected(scene, view, { count: 4, rows: 33 }),
    await collected(scene, view, { count: 4, top: 33 }),
  ];
  expect(JSON.stringify(halves.flat())).toBe(whole);

  const three = new Device({ threads: 3 });
  three.startWorkers();
  await three.workersStarted();
  // Each thread's pool fills after a few rows, so that all must take part.
  for (const poolFragments of [4096, undefined])
    expect(JSON.stringify(await collected(scene, view, { count: 4, poolFragments }, three))).toBe(whole);
  expect([device.heap.usedBytes, three.heap.usedBytes]).toEqual([0, 0]);
  three.dispose();
});

test('a deep shuffled stack is sorted, and one past the limits is refused', async () => {
  const { mesh } = createScene([sheet(0)]).instances[0];
  const stack = (count) =>
    createScene(
      Array.from({ length: count }, (_, i) => ({ mesh, transform: translation([0, 0, -((i * 617) % count) / count]) })),
    );
  const scene = stack(3000);
  const [list] = await collected(scene, viewOf(scene, 1, 1, FLAT_ON));
  expect(list.map(([id]) => (((id - 1) >> 1) * 617) % 3000)).toEqual([...Array(3000).keys()]);
  await expect(collected(scene, viewOf(scene, 8192, 1, { ...FLAT_ON, orthoHeight: 1e-4 }))).rejects.toThrow(
    /row .* limit/,
  );
  const extra = {
    pixels: new Uint32Array(70_000),
    ids: new Uint32Array(70_000),
    masks: new Uint8Array(70_000),
    depths: new Float32Array(70_000),
  };
  await expect(collected(scene, viewOf(scene, 1, 1), { extra })).rejects.toThrow(/pixel .* limit/);
  expect(device.heap.usedBytes).toBe(0);
});

test('a signal stops it in the middle of a picture in which nothing shows', async () => {
  const scene = createScene(Array.from({ length: 2000 }, (_, i) => sheet(-i / 2000)));
  const view = { ...viewOf(scene, 4096, 4096, FLAT_ON), mask: new Uint8Array(4096 * 4096) };
  await expect(collected(scene, view, { signal: AbortSignal.timeout(100) })).rejects.toThrow(/timeout/);
  expect(device.heap.usedBytes).toBe(0);
});

test.each([{ count: 2 }, { top: 3 }, { rows: 4 }, { opaqueDepth: new Float32Array(8) }])(
  'impossible options are refused: %j',
  async (options) => {
    const scene = createScene([sheet(0)]);
    await expect(collected(scene, viewOf(scene, 3, 3), options)).rejects.toMatchObject({ code: 'invalid-option' });
  },
);
