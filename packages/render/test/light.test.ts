import { box, builtInScene, createScene, project, sphere } from '@zb/geometry';
import { normalize, rotation, scaleVector, scaling, transformDirection, translation, multiply } from '@zb/math';
import { describe, expect, test } from 'vitest';
import { createDevice, createRenderer, render } from '../src';

const device = createDevice({ threads: 1 });

/** `radiance` takes a direction. The middle of the map is +X, and three quarters across is +Z. */
function environmentOf(radiance, width = 64) {
  const height = width / 2;
  const data = new Float32Array(3 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [round, down] = [
      2 * Math.PI * (((pixel % width) + 0.5) / width - 0.5),
      (Math.PI * (Math.floor(pixel / width) + 0.5)) / height,
    ];
    data.fill(
      radiance([Math.sin(down) * Math.cos(round), Math.cos(down), Math.sin(down) * Math.sin(round)]),
      3 * pixel,
      3 * pixel + 3,
    );
  }
  return { width, height, data };
}

/** A disc of some angular radius that gives a white surface a radiance of 1, head on. */
function disc(towards, radius, width) {
  const inside = (d) => Number(d[0] * towards[0] + d[1] * towards[1] + d[2] * towards[2] > Math.cos(radius));
  const map = environmentOf(inside, width);
  const area = map.data.reduce(
    (sum, value, i) => sum + (i % 3 ? 0 : value * Math.sin((Math.PI * (Math.floor(i / 3 / width) + 0.5)) / map.height)),
    0,
  );
  return { ...map, data: map.data.map((value) => (value * Math.PI) / (area * ((2 * Math.PI) / width) ** 2)) };
}

const EVEN = environmentOf(() => 1, 2);
const WHITE = { color: [1, 1, 1], roughness: 1, specular: 0 };
const sheet = (half) => ({
  positions: [-half, 0, -half, -half, 0, half, half, 0, half, half, 0, -half],
  indices: [0, 1, 2, 0, 2, 3],
});

async function draw(parts, { lights, up, ...options }) {
  const scene = { ...createScene(parts, { up }), lights };
  const size = { width: 48, height: 48, device };
  const result = await render(scene, { ...size, outputs: ['radiance', 'color'], ...options });
  const { width, data } = result.radiance;
  const indexOf = (point) => {
    const [x, y] = project(result.view, point);
    return 4 * (Math.floor(y) * width + Math.floor(x));
  };
  return {
    ...result,
    covered: data.filter((_, i) => i % 4 === 1 && data[i + 2] === 1),
    at: (point) => [...data.subarray(indexOf(point), indexOf(point) + 4)],
    bytesAt: (point) => [...result.color.data.subarray(indexOf(point), indexOf(point) + 4)],
  };
}

describe('in an even environment', () => {
  test.each([
    ['matt', { roughness: 1 }],
    ['glossy', { roughness: 0.2 }],
    ...[0, 0.3, 0.6, 1].map((roughness) => [`metal of roughness ${roughness}`, { metallic: 1, roughness }]),
    ['coated', { roughness: 0.7, clearcoat: 1, clearcoatRoughness: 0.2 }],
    ['velvet', { roughness: 0.8, sheenColor: [1, 1, 1], sheenRoughness: 0.5 }],
  ])('a white ball vanishes: %s', async (_, material) => {
    const { covered } = await draw([{ mesh: sphere(), material: { color: [1, 1, 1], ...material } }], {
      environment: EVEN,
    });
    expect(covered.length).toBeGreaterThan(1000);
    expect(Math.max(...covered.map((value) => Math.abs(value - 1)))).toBeLessThan(0.05);
  });

  test('white fins vanish too, by the light that bounces, and black ones go dark between', async () => {
    const fins = (color) => [
      { mesh: box([2, 0.1, 2]), material: { ...WHITE } },
      ...[-3, -2, -1, 0, 1, 2, 3].map((i) => ({
        mesh: box([0.05, 1, 2]),
        transform: translation([0.3 * i, 0.5, 0]),
        material: { ...WHITE, color },
      })),
    ];
    const options = { environment: EVEN, width: 96, height: 96, camera: { view: 'top', projection: 'orthographic' } };
    expect(Math.min(...(await draw(fins([1, 1, 1]), options)).covered)).toBeGreaterThan(0.9);
    expect((await draw(fins([0, 0, 0]), options)).at([0.15, 0.05, 0])[1]).toBeLessThan(0.25);
  });

  test.each([1.33, 1.5, 2.42])('a black dielectric of ior %d reflects what Fresnel says, head on', async (ior) => {
    const { at } = await draw([{ mesh: sheet(1), material: { color: [0, 0, 0], roughness: 0, ior } }], {
      environment: EVEN,
      camera: { view: 'top' },
    });
    expect(at([0, 0, 0])[1] / ((ior - 1) / (ior + 1)) ** 2).toBeCloseTo(1, 2);
  });

  test('a floor under a black roof gets the share of the sky that the form factor leaves', async () => {
    const roof = { mesh: sheet(1), transform: translation([0, 1, 0]), material: { ...WHITE, color: [0, 0, 0] } };
    const { at } = await draw([{ mesh: sheet(1.5), material: WHITE }, roof], {
      environment: EVEN,
      width: 96,
      height: 96,
      camera: { eye: [0, 0.9, 5], target: [0, 0, 0] },
    });
    // The form factor from a point to a rectangle at unit height, with a corner above it.
    const corner = (a, b) =>
      [
        [a, b],
        [b, a],
      ].reduce((sum, [s, t]) => sum + (s * Math.atan(t / Math.hypot(1, s))) / Math.hypot(1, s), 0) /
      (2 * Math.PI);
    const errors = [-1.2, -0.6, 0, 0.6, 1.2].map((x) =>
      Math.abs(at([x, 0, 0])[1] - (1 - 2 * corner(1 - x, 1) - 2 * corner(1 + x, 1))),
    );
    expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(0.05);
  });
});

describe('an environment', () => {
  const ball = [{ mesh: sphere(1, 64), material: WHITE }];

  test.each([
    ['a sun of a few pixels', 0.015, 512],
    ['a softbox', 0.2, 128],
  ])('%s lights a matt ball by the cosine, with no specks or rings', async (_, radius, width) => {
    const towards = normalize([1, 0.6, 0.8]);
    const camera = { eye: [0, 0, 9], target: [0, 0, 0], orthoHeight: 2 };
    const { radiance } = await draw(ball, { environment: disc(towards, radius, width), camera });
    for (let pixel = 0; pixel < 48 * 48; pixel++) {
      const [x, y] = [((pixel % 48) + 0.5) / 24 - 1, 1 - (Math.floor(pixel / 48) + 0.5) / 24];
      if (x * x + y * y > 0.9) continue;
      const cosine = x * towards[0] + y * towards[1] + Math.sqrt(1 - x * x - y * y) * towards[2];
      expect(Math.abs(radiance.data[4 * pixel + 1] - Math.max(cosine, 0))).toBeLessThan(0.05);
    }
  });

  test('has +X in its middle and +Z three quarters across, stands on the up axis, and turns about it', async () => {
    const data = new Float32Array(3 * 16 * 8).map((_, i) =>
      Number([[7, 8], [11, 12], []][i % 3].includes(Math.floor(i / 3) % 16)),
    );
    const mirror = [{ mesh: sphere(), material: { color: [1, 1, 1], metallic: 1, roughness: 0 } }];
    const seen = async (eye, options) => {
      const camera = { eye: scaleVector(eye, 9), target: [0, 0, 0] };
      return (await draw(mirror, { environment: { width: 16, height: 8, data }, camera, ...options }))
        .at(eye)
        .slice(0, 2)
        .map(Math.round);
    };
    expect([await seen([1, 0, 0]), await seen([0, 0, 1]), await seen([-1, 0, 0])]).toEqual([
      [1, 0],
      [0, 1],
      [0, 0],
    ]);
    expect(await seen([1, 0, 0], { environmentRotation: 90 })).toEqual([0, 1]);
    expect(await seen([0, -1, 0], { up: [0, 0, 1] })).toEqual([0, 1]);
  });

  test('exposure doubles the light with each stop, and neither it nor the tone map touches an unlit colour', async () => {
    const parts = [
      { mesh: sheet(1), material: { ...WHITE, color: [0.1, 0.1, 0.1] } },
      { mesh: sheet(0.3), transform: translation([0.6, 0.01, 0]), material: { color: [1, 0.2159, 0], unlit: true } },
    ];
    const options = { environment: EVEN, occlusion: false, camera: { view: 'top' } };
    const [plain, bright] = [
      await draw(parts, { ...options, toneMap: 'none' }),
      await draw(parts, { ...options, exposure: 2 }),
    ];
    // Neutral takes 0.04 off 0.4.
    expect([plain.bytesAt([-0.5, 0, 0])[1], bright.bytesAt([-0.5, 0, 0])[1]]).toEqual([89, 162]);
    for (const { bytesAt } of [plain, bright]) expect(bytesAt([0.6, 0, 0])).toEqual([255, 128, 0, 255]);
  });

  test('the studio turns with the camera, unless it is told to stay put', async () => {
    const brightness = async (azimuth, studio) =>
      (await draw([{ mesh: box(), material: WHITE }], { studio, camera: { azimuth, elevation: 20 } })).at([
        0, 0, 0.5,
      ])[1];
    expect(await brightness(-40, 'world')).toBeCloseTo(await brightness(50, 'world'), 1.7);
    expect(Math.abs((await brightness(-40)) - (await brightness(50)))).toBeGreaterThan(0.1);
  });

  test('color is for surfaces that have none', async () => {
    const parts = [
      { mesh: sheet(1) },
      { mesh: sheet(0.3), transform: translation([0.6, 0.01, 0]), material: { color: [0, 1, 0] } },
    ];
    const { bytesAt } = await draw(parts, { color: [200, 30, 90], shading: 'unlit', camera: { view: 'top' } });
    expect([bytesAt([-0.5, 0, 0]), bytesAt([0.6, 0, 0])]).toEqual([
      [200, 30, 90, 255],
      [0, 255, 0, 255],
    ]);
  });

  test.each([
    { environment: 'sunset' },
    { environment: { ...EVEN, width: 9 } },
    { environment: environmentOf(() => NaN, 2) },
    { exposure: NaN },
    { toneMap: 'aces' },
    { ground: 'yes' },
    { color: 'red' },
    { shadows: { size: 7 } },
  ])('refuses bad option %#', (options) =>
    expect(draw(ball, options)).rejects.toMatchObject({ code: 'invalid-option' }),
  );
});

describe('shadows', () => {
  const slanting = normalize([-1, 1, 0]);
  const table = (size = 1, roof = {}) =>
    [
      { mesh: sheet(4), material: WHITE },
      { mesh: sheet(1), transform: translation([-1, 1, 0]), material: WHITE, ...roof },
    ].map((part) => ({
      ...part,
      transform: multiply(scaling(size), part.transform ?? scaling(1)),
    }));
  const above = (size = 1) => ({
    width: 200,
    height: 200,
    occlusion: false,
    camera: { view: 'top', orthoHeight: 8 * size },
  });
  const SUN = { environment: disc(slanting, 0.012, 1024) };

  // Each puts the edge of the roof's shadow at x = 1.
  describe.each([
    ['a sun', () => SUN],
    ['a directional light', () => ({ environment: 'none', lights: [{ type: 'directional', direction: [1, -1, 0] }] })],
    [
      'a point light in the scene',
      (size) => ({ environment: 'none', lights: [{ type: 'point', position: [-1.5 * size, 2.5 * size, 0] }] }),
    ],
    [
      'a spot',
      (size) => ({
        environment: 'none',
        lights: [{ type: 'spot', position: [-9 * size, 10 * size, 0], direction: [1, -1, 0] }],
      }),
    ],
  ])('of %s', (_, lightFor) => {
    test.each([1e-4, 1, 1e5])('end where geometry puts them, with no acne, at size %d', async (size) => {
      const options = { ...above(size), ...lightFor(size) };
      const [shadowed, bare] = [
        await draw(table(size), options),
        await draw(table(size), { ...options, shadows: false }),
      ];
      const share = (x, z) => shadowed.at([x * size, 0, z * size])[1] / bare.at([x * size, 0, z * size])[1];
      for (const x of [0.1, 0.5, 0.94]) expect(share(x, 0.3)).toBeLessThan(0.02);
      for (let x = 1.06; x < 3.9; x += 0.04) expect(share(x, x - 1)).toBeGreaterThan(0.99);
    });
  });

  test("a softbox's penumbra is as wide as the light is large", async () => {
    const { at } = await draw(table(), { ...above(), environment: disc(slanting, 0.2, 128) });
    const share = (x) => at([x, 0, 0])[1] / at([3.5, 0, 0])[1];
    // The light spans 45° ± 11.5°, so the edge spreads from 0.66 to 1.51.
    expect(share(0.5)).toBeLessThan(0.05);
    expect(share(0.85)).toBeGreaterThan(0.1);
    expect(share(1.02)).toBeCloseTo(0.5, 0.7);
    expect(share(1.25)).toBeLessThan(0.92);
    expect(share(1.7)).toBeGreaterThan(0.97);
  });

  test('start at the foot of a wall, and fall from a wire thinner than the probes are apart', async () => {
    const wall = { mesh: box([0.2, 1, 2]), transform: translation([-0.1, 0.5, -2]) };
    const wire = { mesh: box([0.02, 0.02, 2]), transform: translation([-0.96, 1, 2]) };
    const { at } = await draw([table()[0], wall, wire], { ...above(), ...SUN, width: 800, height: 800 });
    expect(at([0.015, 0, -2])[1]).toBeLessThan(0.02);
    expect(at([0.042, 0, 2])[1]).toBeLessThan(0.4 * at([0.2, 0, 2])[1]);
  });

  test("have a cut-out's holes, and none falls from clear glass or from what is left out", async () => {
    const image = { width: 1, height: 2, data: Uint8Array.of(255, 255, 255, 0, 255, 255, 255, 255) };
    const mesh = { ...sheet(1), uvs: [[0, 0, 0, 1, 1, 1, 1, 0]] };
    const lit = async (roof, options) => {
      const { at } = await draw(table(1, roof), { ...above(), ...SUN, ...options });
      return [-0.5, 0.5].map((z) => at([0.5, 0, z])[1] > 0.5);
    };
    expect(await lit({ mesh, material: { alphaMode: 'mask', colorMap: { image, pixelated: true } } })).toEqual([
      true,
      false,
    ]);
    expect(await lit({ material: { transmission: 1, roughness: 0 } })).toEqual([true, true]);
    expect(await lit({}, { hidden: Uint8Array.of(0, 1) })).toEqual([true, true]);
  });

  test('a lamp falls off with the square of the distance, and a spot ends at its cone', async () => {
    const lamp = {
      position: [0, 2, 0],
      intensity: 4 * Math.PI,
      direction: [0, -1, 0],
      innerConeAngle: 0.5,
      outerConeAngle: 0.6,
    };
    const [point, spot] = await Promise.all(
      ['point', 'spot'].map((type) =>
        draw([table()[0]], { ...above(), environment: 'none', lights: [{ ...lamp, type }] }),
      ),
    );
    expect([0, 2].map((x) => point.at([x, 0, 0])[1])).toEqual(
      [1, Math.SQRT1_2 / 2].map((value) => expect.closeTo(value, 1.5)),
    );
    expect([spot.at([1, 0, 0])[1], spot.at([1.45, 0, 0])[1]]).toEqual([expect.closeTo(point.at([1, 0, 0])[1], 3), 0]);
  });

  test('the ground catches them as alpha, and is in no map', async () => {
    const outputs = ['radiance', 'color', 'objects'];
    const options = { ...SUN, width: 96, height: 96, outputs, camera: { view: 'top', orthoHeight: 5 } };
    const [grounded, bare] = await Promise.all(
      [true, false].map((ground) => draw([{ mesh: box() }], { ...options, ground })),
    );
    expect(grounded.bytesAt([0.7, -0.5, 0])).toEqual([0, 0, 0, expect.toSatisfy((alpha) => alpha > 150)]);
    expect([grounded.bytesAt([-0.9, -0.5, 0])[3], bare.bytesAt([0.7, -0.5, 0])[3]]).toEqual([0, 0]);
    expect(grounded.objects).toEqual(bare.objects);
  });

  test.each([
    ['from inside', {}, { eye: [0, 0, 1.9], target: [0, -0.5, 0], fov: 90 }],
    ['through walls that are culled', { cull: 'front' }, {}],
  ])('a closed room can be read %s', async (_, options, camera) => {
    const { color } = await draw(
      [{ mesh: box([4, 3, 4]) }, { mesh: sphere(0.5), transform: translation([0, -1, -1]) }],
      { ...options, camera },
    );
    const shades = color.data.filter((_, i) => i % 4 === 1 && color.data[i + 2] === 255).sort();
    expect(shades[shades.length >> 1]).toBeGreaterThan(100);
    expect(shades.at(-shades.length / 20) - shades[Math.floor(shades.length / 20)]).toBeGreaterThan(20);
  });
});

describe('glass', () => {
  const glass = { transmission: 1, roughness: 0, color: [1, 1, 1] };
  const paper = (color, transform = translation([0, -2, 0])) => ({
    mesh: sheet(3),
    transform,
    material: { color, unlit: true },
  });
  const DARK = { environment: 'none', toneMap: 'none', camera: { view: 'top', projection: 'orthographic' } };

  test.each([0.5, 1.5])("a volume %d thick attenuates by Beer's law", async (thickness) => {
    const material = {
      ...glass,
      thickness: thickness / 2,
      attenuationColor: [0.8, 0.5, 0.1],
      attenuationDistance: 0.7,
    };
    const { at } = await draw(
      [paper([1, 1, 1]), { mesh: box([1, thickness / 2, 1]), transform: scaling(2), material }],
      DARK,
    );
    // Each of its two faces reflects 4%.
    expect(at([0, 0, 0]).slice(0, 3)).toEqual(
      material.attenuationColor.map((value) => expect.closeTo(0.96 ** 2 * value ** (thickness / 0.7), 2.3)),
    );
  });

  test('a thin sheet tints what is behind it, and is a surface in the maps', async () => {
    const { at, objects } = await draw(
      [paper([1, 1, 1]), { mesh: sheet(1), material: { ...glass, color: [1, 0.1, 0.1] } }],
      { ...DARK, outputs: ['radiance', 'color', 'objects'] },
    );
    expect(at([0, 0, 0])).toEqual([0.96, 0.096, 0.096, 1].map((value) => expect.closeTo(value, 2)));
    expect(objects.data[24 * 48 + 24]).toBe(2);
  });

  test("a slanted slab shifts what is behind it by Snell's law, and a ball turns it over", async () => {
    const halves = [paper([1, 0, 0], translation([-3, -3, 0])), paper([0, 1, 0], translation([3, -3, 0]))];
    const options = { ...DARK, width: 200, height: 200, camera: { view: 'top', orthoHeight: 4 } };
    const turn = rotation([0, 0, 1], -Math.PI / 4);
    const slab = await draw(
      [...halves, { mesh: box([3, 1, 3]), transform: turn, material: { ...glass, thickness: 1 } }],
      options,
    );
    const inside = Math.asin(Math.SQRT1_2 / 1.5);
    const shift =
      (Math.sign(transformDirection(turn, [0, 1, 0])[0]) * Math.sin(Math.PI / 4 - inside)) / Math.cos(inside);
    expect([-0.04, 0.04].map((offset) => slab.at([shift + offset, 0, 0])[1] > 0.5)).toEqual([false, true]);
    const ball = await draw([...halves, { mesh: sphere(1, 64), material: { ...glass, thickness: 2 } }], options);
    expect([-0.5, 0.5].map((x) => ball.at([x, 0, 0])[1] > 0.5)).toEqual([true, false]);
  });

  test('a rough sheet blurs what is behind it', async () => {
    const halves = [paper([0, 0, 0], translation([-3, -2, 0])), paper([1, 1, 1], translation([3, -2, 0]))];
    const beside = async (roughness) =>
      (await draw([...halves, { mesh: sheet(2), material: { ...glass, roughness } }], DARK)).at([-0.3, 0, 0])[1];
    expect([await beside(0), await beside(0.7)]).toEqual([0, expect.toSatisfy((value) => value > 0.1 && value < 0.48)]);
  });

  test('on a transparent background it lets the page through, keeps its colour, and has a highlight', async () => {
    const { bytesAt, color } = await draw([{ mesh: sphere(1, 64), material: glass }], { width: 96, height: 96 });
    expect(bytesAt([0, 0, 0])[3]).toBeLessThan(80);
    expect(color.data.some((byte, i) => i % 4 === 3 && byte > 120 && color.data[i - 1] > 200)).toBe(true);
    const [red, green, , alpha] = (
      await draw([{ mesh: sheet(1), material: { ...glass, color: [1, 0, 0] } }], {})
    ).bytesAt([0, 0, 0]);
    expect([red > 200, green < 80, alpha > 200]).toEqual([true, true, true]);
  });

  test('a cut-out of it keeps its holes, and metal lets nothing through', async () => {
    const through = async (material) =>
      (await draw([paper([1, 1, 1]), { mesh: sheet(1), material: { ...glass, color: [1, 0, 0], ...material } }], DARK))
        .at([0, 0, 0])
        .slice(0, 2);
    expect(await through({ alphaMode: 'mask', alpha: 0.3 })).toEqual([1, 1]);
    expect(await through({ metallic: 1 })).toEqual([0, 0]);
  });
});

test('the maps do not change with the light, and a small turn changes the picture little', async () => {
  const renderer = createRenderer(builtInScene('demo'), { device });
  const frame = (azimuth, options) =>
    renderer.render({
      width: 160,
      height: 160,
      camera: { azimuth },
      outputs: ['color', 'depth', 'normals', 'faces'],
      ...options,
    });
  const [first, relit, turned] = [
    await frame(30),
    await frame(30, { environment: EVEN, shadows: false, exposure: 1, ground: true }),
    await frame(30.1),
  ];
  renderer.dispose();
  for (const name of ['depth', 'normals', 'faces'])
    expect(Buffer.from(relit[name].data.buffer).equals(Buffer.from(first[name].data.buffer))).toBe(true);
  const changes = first.color.data.map((byte, i) => Math.abs(byte - turned.color.data[i]));
  expect(changes.reduce((sum, change) => sum + change) / changes.length).toBeLessThan(0.4);
});

test('each pass is reported in order, with a picture of what it made', async () => {
  const seen = [];
  const { instances, objects } = builtInScene('demo');
  const scene = {
    objects,
    instances: instances.map((instance, i) =>
      i === 1 ? { ...instance, material: { transmission: 1, thickness: 1 } } : instance,
    ),
  };
  await render(scene, {
    width: 32,
    height: 32,
    device,
    onPass: ({ name, image }) => seen.push([name, new Set(image?.data).size > 8]),
  });
  const names = [
    'environment',
    'shadows',
    'sky',
    'bounce',
    'samples',
    'probes',
    'backdrop',
    'shading',
    'visibility',
    'maps',
  ];
  expect(seen).toEqual([['prepare', false], ...names.map((name) => [name, true])]);
});
