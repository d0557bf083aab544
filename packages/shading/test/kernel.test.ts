import { zBuffer } from '@zb/depth-buffer';
import { createScene, fitCamera } from '@zb/geometry';
import { TEXTURE_SLOTS } from '@zb/geometry/internal';
import { multiply, rollPitchYaw, scaling, translation } from '@zb/math';
import { rayCasting } from '@zb/raycast';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { randomFrom } from '../../depth-buffer/test/random-scenes';
import { shade, Shader } from '../src';
import { plainShader } from './plain';

function randomPart(random) {
  const numbers = (count, low, high) => Array.from({ length: count }, () => random.between(low, high));
  const texture = (slot) => {
    const [width, height] = [0, 1].map(() => random.pick(1, 2, 7, 16, 33, 64));
    // A normal map points out of its surface.
    const outward = (byte, i) => (slot === 'normalMap' && i % 4 === 2 ? byte | 192 : byte);
    return {
      image: { width, height, data: Uint8Array.from(numbers(width * height * 4, 0, 256), outward) },
      uvSet: random.integer(0, 1),
      transform: random.pick(undefined, numbers(6, -2, 2)),
      wrapU: random.pick('repeat', 'clamp', 'mirror'),
      wrapV: random.pick('repeat', 'clamp', 'mirror'),
      pixelated: random.pick(false, false, true),
    };
  };
  const [alpha, metallic, roughness, occlusionStrength, normalScale] = numbers(5, 0, 1);
  const maps = TEXTURE_SLOTS.slice(0, 5)
    .filter(() => random.pick(true, true, false))
    .map((slot) => [slot, texture(slot)]);
  const handedness = random.pick(-1, 1);
  return {
    mesh: {
      positions: [0, 1, 2].flatMap((i) => [3 * Math.cos(2 * i), 3 * Math.sin(2 * i), 0]),
      normals: [0, 1, 2].flatMap(() => [...numbers(2, -0.3, 0.3), handedness]),
      colors: numbers(9, 0.3, 1),
      alphas: numbers(3, 0, 1),
      uvs: [numbers(6, -1.5, 2.5), numbers(6, 0, 1)],
      tangents: random.pick(
        undefined,
        [0, 1, 2].flatMap(() => [1, ...numbers(2, -0.3, 0.3), handedness]),
      ),
    },
    transform: multiply(
      multiply(translation(numbers(3, -1, 1)), rollPitchYaw(...numbers(3, 0, 6))),
      scaling([random.pick(-1, 1), ...numbers(2, 0.6, 1.4)]),
    ),
    material: {
      ...{ alpha, metallic, roughness, occlusionStrength, normalScale, ...Object.fromEntries(maps) },
      color: numbers(3, 0.2, 1),
      emissive: numbers(3, 0, random.pick(0, 0.2, 2)),
      alphaMode: 'blend',
      unlit: random.pick(false, false, false, true),
    },
  };
}

test('the kernel gives the colour and alpha of the plain formulation, for any material and camera', async () => {
  const errors = [];
  const property = fc.asyncProperty(fc.noBias(fc.nat()), async (seed) => {
    const random = randomFrom(seed);
    const scene = createScene([0, 1, 2].map(() => randomPart(random)));
    const camera = random.pick(
      {},
      { projection: 'orthographic' },
      { projection: 'cabinet' },
      { eye: [0.3, 0.2, 1.5], fov: 100 },
    );
    const view = { camera: fitCamera(scene, 37 / 29, camera), width: 37, height: 29 };
    const { visibility } = await (await rayCasting().prepare(scene)).solve(view);
    const { data } = await shade(scene, view, visibility, { occlusion: false });

    const pixels = Uint32Array.from(visibility.ids.keys()).filter((pixel) => visibility.ids[pixel]);
    const ids = pixels.map((pixel) => visibility.ids[pixel]);
    const shader = await Shader.create(scene);
    shader.setView(view);
    const band = { top: 0, rows: 29, samples: [{ x: 0.5, y: 0.5 }] };
    const alphas = await shader.alphas(band, { pixels, ids, masks: new Uint8Array(ids.length).fill(1) });
    const plain = plainShader(scene, view);
    pixels.forEach((pixel, i) => {
      const expected = plain(ids[i], (pixel % 37) + 0.5, Math.floor(pixel / 37) + 0.5);
      const actual = [...data.subarray(4 * pixel, 4 * pixel + 3), 255 * alphas[i]];
      errors.push(Math.max(...actual.map((value, k) => Math.abs(value - expected[k] * (k < 3 ? 1 : 255)))));
    });
  });
  await fc.assert(property, { numRuns: 60 });
  expect(errors.length).toBeGreaterThan(10_000);
  // Rounding to a byte is 0.5. Past that, a mip-map's texel may round the other way, and a highlight magnifies it.
  expect(errors.filter((error) => !(error < 1)).length / errors.length).toBeLessThan(0.01);
  expect(errors.filter((error) => !(error < 3)).length / errors.length).toBeLessThan(0.001);
});

test('threads change no byte', async () => {
  const random = randomFrom(3);
  const scene = createScene(Array.from({ length: 40 }, () => randomPart(random)));
  const view = { camera: fitCamera(scene, 1.5), width: 301, height: 203 };
  const pictures = [];
  for (const threads of [1, 3]) {
    const solver = await zBuffer({ threads }).prepare(scene);
    pictures.push(Buffer.from((await shade(scene, view, (await solver.solve(view)).visibility, { solver })).data));
    solver.dispose();
  }
  expect(pictures[0].equals(pictures[1])).toBe(true);
  expect(new Set(pictures[0]).size).toBeGreaterThan(200);
});
