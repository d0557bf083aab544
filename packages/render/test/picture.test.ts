import { box, builtInScene, createScene, sphere } from '@zb/geometry';
import { scaling, translation } from '@zb/math';
import { describe, expect, test } from 'vitest';
import { toLinear, toSrgb } from '../../shading/test/srgb';
import { createRenderer, render } from '../src';

/** A unit is a pixel, and the origin is the corner between the four middle ones. */
const FLAT_ON = { width: 32, height: 32, camera: { eye: [0, 0, 50], target: [0, 0, 0], orthoHeight: 32 } };
const sheet = (half, left = 0, right = left) => ({
  positions: [-half, -half, left, half, -half, right, half, half, right, -half, half, left],
  indices: [0, 1, 2, 0, 2, 3],
  uvs: [[0, 1, 1, 1, 1, 0, 0, 0]],
});
const paint = (color, alpha) => ({ color, alpha, unlit: true, alphaMode: alpha === undefined ? 'opaque' : 'blend' });
const [RED, GREEN, BLUE] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const bytes = (r, g, b, alpha = 1) =>
  [...[r, g, b].map(toSrgb), 255 * alpha].map((value) => expect.closeTo(value, -0.1));

async function draw(parts, options) {
  const result = await render(createScene(parts), { ...FLAT_ON, ...options });
  const pixel = (x, y) => (15 - y) * 32 + 16 + x;
  return {
    ...result,
    colorAt: (x, y) => [...result.color.data.subarray(4 * pixel(x, y), 4 * pixel(x, y) + 4)],
    mapsAt: (x, y) => [
      result.objects.data[pixel(x, y)],
      result.faces.data[pixel(x, y)],
      Math.round(result.depth.data[pixel(x, y)] * 1e3) / 1e3,
    ],
  };
}

describe('anti-aliasing', () => {
  test.each([4, 8])('%i samples give an edge its coverage as alpha, and no dark fringe', async (samples) => {
    const { colorAt } = await draw([{ mesh: sheet(10.25) }], { samples });
    const inside = colorAt(0, 2).slice(0, 3);
    for (const [x, y] of [
      [10, 2],
      [-11, 2],
      [2, 10],
      [2, -11],
    ])
      expect(colorAt(x, y)).toEqual([...inside, 64]);
    expect([colorAt(11, 2), colorAt(0, 0)]).toEqual([
      [0, 0, 0, 0],
      [...inside, 255],
    ]);
  });

  test('an edge blends with the background in linear light', async () => {
    const { colorAt } = await draw([{ mesh: sheet(10.25), material: paint(RED) }], { background: [0, 0, 255, 255] });
    expect([colorAt(12, 0), colorAt(10, 0)]).toEqual([[0, 0, 255, 255], bytes(0.25, 0, 0.75)]);
  });

  test('so does the line where two surfaces pierce each other, unless it is turned off', async () => {
    const parts = [
      { mesh: sheet(12, 0.25), material: paint(RED) },
      { mesh: sheet(12, -12, 12), material: paint(GREEN) },
    ];
    expect((await draw(parts)).colorAt(0, 3)).toEqual(bytes(0.25, 0.75, 0));
    expect((await draw(parts, { samples: 1 })).colorAt(0, 3)).toEqual(bytes(0, 1, 0));
  });

  test('a picture of several bands has no seam', async () => {
    const scene = createScene([
      { mesh: sheet(1, -1), material: paint(GREEN) },
      { mesh: sheet(1), material: paint(RED, 0.5) },
    ]);
    const camera = { ...FLAT_ON.camera, orthoHeight: 0.02 };
    const { color } = await render(scene, { width: 8192, height: 130, samples: 8, camera, outputs: ['color'] });
    expect([new Set(new Uint32Array(color.data.buffer)).size, [...color.data.subarray(0, 4)]]).toEqual([
      1,
      bytes(0.5, 0.5, 0),
    ]);
  });
});

describe('see-through materials', () => {
  const glass = [
    { mesh: sheet(12, 2), material: paint(RED, 0.5) },
    { mesh: sheet(12, 1), material: paint(GREEN, 0.5) },
  ];

  test.each([1, 4])('blend in depth order, with no seam, with %i samples', async (samples) => {
    for (const parts of [glass, glass.toReversed()]) {
      const { colorAt } = await draw([...parts, { mesh: sheet(4), material: paint(BLUE) }], { samples });
      for (const [x, y] of [
        [0, 0],
        [-1, -1],
        [2, -3],
      ])
        expect(colorAt(x, y)).toEqual(bytes(0.5, 0.25, 0.25));
      expect(colorAt(8, 8)).toEqual(bytes(2 / 3, 1 / 3, 0, 0.75));
    }
  });

  test('crossing sheets are in order on both sides, and an opaque surface hides them', async () => {
    const crossing = [
      { ...glass[0], mesh: sheet(12, 5, -5) },
      { ...glass[1], mesh: sheet(12, -5, 5) },
    ];
    const { colorAt } = await draw([...crossing, { mesh: sheet(2, 9), material: paint(BLUE) }], {
      background: [0, 0, 0, 255],
    });
    expect([colorAt(-6, 0), colorAt(6, 0), colorAt(0, 0)]).toEqual([
      bytes(0.5, 0.25, 0),
      bytes(0.25, 0.5, 0),
      bytes(0, 0, 1),
    ]);
  });

  test.each([
    [0.49, [2, 3, 50]],
    [0.5, [1, 1, 48]],
  ])('at alpha %d the maps hold %j, with ids in the order of the file', async (alpha, maps) => {
    const parts = [{ mesh: sheet(12, 2), material: paint(RED, alpha) }, { mesh: sheet(12) }];
    expect((await draw(parts)).mapsAt(5, -5)).toEqual(maps);
    expect((await draw(parts, { outputs: ['depth', 'objects', 'faces'] })).mapsAt(5, -5)).toEqual(maps);
  });

  test.each(['smooth', 'clay'])("a cut-out's holes are holes, and their edges are smooth: %s", async (shading) => {
    const image = { width: 2, height: 1, data: Uint8Array.of(255, 0, 0, 60, 255, 0, 0, 200) };
    const material = { colorMap: { image, pixelated: true }, alphaMode: 'mask' };
    const { colorAt, mapsAt } = await draw([{ mesh: sheet(12), material, transform: translation([0.25, 0, 0]) }], {
      shading,
    });
    expect([-5, 0, 5].map((x) => colorAt(x, -8)[3])).toEqual([0, 191, 255]);
    expect([mapsAt(-5, -8), mapsAt(5, -8)]).toEqual([
      [0, 0, 0],
      [1, 1, 50],
    ]);
  });

  test('an opaque material ignores alpha, and faint glass alone is no empty picture', async () => {
    expect((await draw([{ mesh: sheet(9), material: { ...paint(RED), alpha: 0.2 } }])).colorAt(0, 0)).toEqual([
      255, 0, 0, 255,
    ]);
    expect(await draw([{ mesh: sheet(9), material: paint(RED, 0.2) }])).toMatchObject({ warnings: [] });
    expect((await draw([{ mesh: sheet(9), material: paint(RED, 0) }])).warnings).toEqual([
      expect.stringMatching(/alpha/),
    ]);
  });

  test.each([{ eye: [9, 14, 30] }, { eye: [-40, 3, 9] }, { view: 'iso' }])(
    'a decal in the plane of a wall is whole from %j',
    async (camera) => {
      const decal = { mesh: sheet(7), material: paint(RED, 0.5) };
      const wall = { mesh: sheet(12), material: paint(BLUE) };
      const options = { width: 96, height: 96, camera: { target: [0, 0, 0], ...camera } };
      const both = await draw([wall, decal], options);
      const alone = await draw([decal], { ...options, camera: both.view.camera });
      expect(both.objects.data.map((id) => Number(id === 2))).toEqual(alone.objects.data);
      const reds = ({ color }) => color.data.filter((_, i) => i % 4 === 0).map((byte) => Number(byte > 0));
      expect(reds(both)).toEqual(reds(alone));
      const behind = await draw([wall, { ...decal, mesh: sheet(7, -0.02) }], options);
      expect(behind.objects.data).not.toContain(2);
    },
  );

  test('a section and a mask cut glass too', async () => {
    const mask = { width: 32, height: 32, data: new Uint8Array(1024).fill(1, 512) };
    const { colorAt, mapsAt } = await draw([glass[0]], { section: [1, 0, 0, 0], mask });
    expect(
      [
        [-3, -5],
        [3, -5],
        [-3, 5],
      ].map((at) => [colorAt(...at)[3], mapsAt(...at)[0]]),
    ).toEqual([
      [128, 1],
      [0, 0],
      [0, 0],
    ]);
  });
});

describe('lines and points', () => {
  const covered = ({ color }) => color.data.reduce((sum, byte, i) => sum + (i % 4 === 3 ? byte / 255 : 0), 0);

  test('are depth-tested, and their ids follow the triangles', async () => {
    const { mapsAt, colorAt } = await draw([
      { mesh: { positions: [-8.5, 0.5, 3, 0.5, 6.5, -9], points: [0, 1] }, material: { color: BLUE } },
      { mesh: { positions: [-12, -4.5, -24, 12, -4.5, 24], lines: [0, 1], colors: [...RED, ...GREEN] } },
      { mesh: sheet(10) },
    ]);
    expect([mapsAt(-9, 0), mapsAt(0, 6), mapsAt(-6, -5), mapsAt(5, -5)]).toEqual([
      [1, 4, 47],
      [3, 2, 50],
      [3, 2, 50],
      [2, 3, 39],
    ]);
    expect([colorAt(-9, 0), colorAt(5, -5)]).toEqual([[0, 0, 255, 255], bytes(6.5 / 24, 17.5 / 24, 0)]);
  });

  test('have the size asked for', async () => {
    const point = await draw([{ mesh: { positions: [0.3, 0.1, 0], points: [0] } }], { pointSize: 12, samples: 8 });
    expect(covered(point) / (Math.PI * 36)).toBeCloseTo(1, 1);
    const line = await draw([{ mesh: { positions: [-8, -6, 0, 8, 6, 0], lines: [0, 1] } }], {
      lineWidth: 3,
      samples: 8,
    });
    expect(covered(line) / (20 * 3 + Math.PI * 2.25)).toBeCloseTo(1, 1);
    const speck = await draw([{ mesh: { positions: [0, 0, 0], points: [0] } }], { pointSize: 1, samples: 1 });
    expect(covered(speck)).toBe(1);
  });

  test('a line that lies in a sloping surface is unbroken', async () => {
    const mesh = { ...sheet(12, -12, 12), lines: [0, 2] };
    const { mapsAt } = await draw([{ mesh }], { lineWidth: 3 });
    for (let i = -10; i < 10; i++)
      expect([mapsAt(i, i)[1], mapsAt(i + 1, i)[1], mapsAt(i, i + 1)[1]]).toEqual([3, 3, 3]);
  });

  test('a line that lies in sloping glass is as clear, and one behind it is veiled', async () => {
    const line = (z) => ({ mesh: { ...sheet(12, z - 12, z + 12), indices: [], lines: [0, 2] }, material: paint(RED) });
    const glass = { mesh: sheet(12, -12, 12), material: paint(BLUE, 0.75) };
    const [within, behind] = await Promise.all([0, -9].map((z) => draw([glass, line(z)], { lineWidth: 4 })));
    for (const [x, y] of [
      [0, 0],
      [1, 0],
      [0, 1],
    ]) {
      expect([within.colorAt(x, y), within.mapsAt(x, y)[0]]).toEqual([bytes(1, 0, 0), 2]);
      expect([behind.colorAt(x, y), behind.mapsAt(x, y)[0]]).toEqual([bytes(0.25, 0, 0.75), 1]);
    }
  });

  test.each([
    ['opaque', [1, 2, 3, 4, 5]],
    ['blend', [2, 4, 5]],
    ['mask', [2, 5]],
  ])('those that alpha takes away are left out: %s', async (alphaMode, ids) => {
    const positions = [-9, 0, 0, 0, 0, 0, 9, 0, 0, -9, 9, 0, 0, 9, 0, 9, 9, 0];
    const mesh = { positions, alphas: [0, 0, 1, 0, 0.3, 1], lines: [0, 1, 1, 2], points: [3, 4, 5] };
    const { faces } = await draw([{ mesh, material: { alphaMode } }]);
    expect([...new Set(faces.data)].sort()).toEqual([0, ...ids]);
  });

  test('a line that passes behind the eye is clipped, not dropped or wrapped, and has its true depth', async () => {
    const rail = { positions: [0, -1, 9, 0, -1, -1000, 0, 1, 9], lines: [0, 1], points: [2] };
    const { depth } = await draw([{ mesh: rail }], {
      width: 33,
      camera: { eye: [0, 0, 0], target: [0, 0, -1], fov: 90 },
    });
    expect(depth.data.subarray(0, 15 * 33).some(Boolean)).toBe(false);
    for (let row = 16; row < 31; row++) expect(depth.data[row * 33 + 16]).toBeCloseTo(16 / (row - 15.5), 4);
  });

  test('a point cloud is framed', async () => {
    const cloud = { positions: box().positions, points: [...Array(8).keys()] };
    const { faces, warnings } = await render(createScene([{ mesh: cloud, transform: scaling(1e-3) }]), {
      width: 99,
      height: 99,
    });
    expect([new Set(faces.data).size, warnings]).toEqual([9, []]);
  });

  test.each([
    { pointSize: 0 },
    { lineWidth: 1e6 },
    { camera: 'top' },
    { method: 'raycast' },
    { camera: { view: Array(16).fill(1) } },
  ])('%j is refused', (options) =>
    expect(draw([{ mesh: sheet(1) }], options)).rejects.toMatchObject({ code: 'invalid-option' }),
  );
});

test('a renderer gives each frame as `render` does, also when calls overlap, until it is disposed', async () => {
  const scene = builtInScene('demo');
  const frames = [
    {},
    { width: 50, shading: 'clay', section: [0, 0, 1, 0] },
    { camera: { view: 'top' }, wireframe: true },
    {},
  ].map((options) => ({ width: 64, height: 48, ...options }));
  const renderer = createRenderer(scene);
  expect(await Promise.all(frames.map((frame) => renderer.render(frame)))).toEqual(
    await Promise.all(frames.map((frame) => render(scene, frame))),
  );
  const late = renderer.render();
  renderer.dispose();
  await expect(late).rejects.toMatchObject({ code: 'disposed' });
});

test('glass changes no occlusion behind it, on whichever side of a half its alpha is', async () => {
  const corner = [{ mesh: sheet(14) }, { mesh: box([6, 6, 10]) }];
  const [bare, veiled] = await Promise.all(
    [[], [{ mesh: sheet(14, 9), material: paint(BLUE, 0.75) }]].map((glass) => draw([...corner, ...glass])),
  );
  expect(bare.colorAt(3, 0)[0]).toBeLessThan(bare.colorAt(12, 0)[0] - 10);
  for (const x of [3, 12])
    expect(veiled.colorAt(x, 0)[0]).toBeCloseTo(toSrgb(toLinear(bare.colorAt(x, 0)[0]) / 4), -0.4);
});

test('the default camera goes round a single-sided sheet that is turned from it, and a named one does not', async () => {
  const parts = [{ mesh: sheet(1), material: { doubleSided: false }, transform: scaling([1, 1, -1]) }];
  expect((await draw(parts, { camera: {} })).mapsAt(0, 0)[0]).toBe(1);
  expect((await draw(parts, { camera: { view: 'front' } })).mapsAt(0, 0)[0]).toBe(0);
});

test.each(['smooth', 'unlit'])("normals are a ball's own, and zero for the background: %s", async (shading) => {
  const { normals, depth } = await draw([{ mesh: sphere(14, 128) }], {
    shading,
    outputs: ['normals', 'depth', 'color'],
  });
  depth.data.forEach((z, i) => {
    const expected = z ? [(i % 32) - 15.5, 15.5 - (i >> 5), 50 - z] : [0, 0, 0];
    expect([...normals.data.subarray(3 * i, 3 * i + 3)]).toEqual(
      expected.map((value) => expect.closeTo(value / 14, 1.7)),
    );
  });
});
