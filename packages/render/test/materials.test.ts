import { zBuffer } from '@zb/depth-buffer';
import { createScene, sphere } from '@zb/geometry';
import { multiply, normalize, rollPitchYaw, scaleVector, scaling, transformDirection, translation } from '@zb/math';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { randomFrom } from '../../depth-buffer/test/random-scenes';
import { toSrgb } from '../../shading/test/srgb';
import { createDevice, render } from '../src';
import { reflectance } from './plain-brdf';
import { plainSurface } from './plain-surface';

const ONE_LIGHT = { environment: 'none', occlusion: false, shadows: false, samples: 1, outputs: ['radiance'] };
const device = createDevice({ threads: 1 });
const litFrom = (scene, toLight) => ({
  ...scene,
  lights: [{ type: 'directional', direction: scaleVector(toLight, -1) }],
});

function randomPart(random) {
  const numbers = (count, low, high) => Array.from({ length: count }, () => random.between(low, high));
  const texture = (slot) => {
    const [width, height] = [0, 1].map(() => random.pick(1, 2, 7, 16, 33, 64));
    // A normal map points out of its surface, and a mirror's highlight would magnify every rounding.
    const outward = (byte, i) =>
      (slot === 'normalMap' && i % 4 === 2) || (slot === 'metallicRoughnessMap' && i % 4 === 1) ? byte | 192 : byte;
    return {
      image: { width, height, data: Uint8Array.from(numbers(width * height * 4, 0, 256), outward) },
      uvSet: random.integer(0, 2),
      transform: random.pick(undefined, numbers(6, -2, 2)),
      wrapU: random.pick('repeat', 'clamp', 'mirror'),
      wrapV: random.pick('repeat', 'clamp', 'mirror'),
      pixelated: random.pick(false, false, true),
    };
  };
  const [alpha, metallic, normalScale] = numbers(3, 0.05, 1);
  const roughness = random.between(0.4, 1);
  const maps = ['colorMap', 'metallicRoughnessMap', 'normalMap', 'emissiveMap']
    .filter(() => random.pick(true, true, false))
    .map((slot) => [slot, texture(slot)]);
  const handedness = random.pick(-1, 1);
  return {
    mesh: {
      positions: [0, 1, 2].flatMap((i) => [3 * Math.cos(2 * i), 3 * Math.sin(2 * i), 0]),
      normals: [0, 1, 2].flatMap(() => [...numbers(2, -0.3, 0.3), handedness]),
      colors: numbers(9, 0.3, 1),
      alphas: numbers(3, 0, 1),
      uvs: [numbers(6, -1.5, 2.5), numbers(6, 0, 1), numbers(6, 0, 2)],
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
      ...{ alpha, metallic, roughness, normalScale, ...Object.fromEntries(maps) },
      color: numbers(3, 0.2, 1),
      emissive: numbers(3, 0, random.pick(0, 0.2, 2)),
      alphaMode: 'blend',
      unlit: random.pick(false, false, false, true),
    },
  };
}

test('textures, vertex colours, normals and alpha are those of the plain formulation, for any camera', async () => {
  const errors = [];
  const property = fc.asyncProperty(fc.noBias(fc.nat()), async (seed) => {
    const random = randomFrom(seed);
    const toLight = normalize([0.3, 0.5, 1]);
    const part = randomPart(random);
    const scene = litFrom(createScene([part]), toLight);
    const camera = random.pick(
      {},
      { projection: 'orthographic' },
      { projection: 'cabinet' },
      { eye: [0.3, 0.2, 1.5], fov: 100 },
    );
    const options = { width: 37, height: 29, camera, device };
    const { radiance, view } = await render(scene, { ...options, ...ONE_LIGHT });
    const { faces } = await render(createScene([{ ...part, material: {} }]), {
      ...options,
      camera: view.camera,
      outputs: ['faces'],
    });
    const surfaceAt = plainSurface(scene, view);
    faces.data.forEach((id, pixel) => {
      if (!id) return;
      const surface = surfaceAt(id, (pixel % 37) + 0.5, Math.floor(pixel / 37) + 0.5);
      const lit = surface.unlit
        ? surface.color
        : reflectance(surface, transformDirection(view.camera.view, toLight)).map(
            (value, i) => value + surface.emissive[i],
          );
      const actual = radiance.data.subarray(4 * pixel, 4 * pixel + 4);
      const colors = lit.map((value, i) => Math.abs(toSrgb(actual[i]) - toSrgb(value * surface.alpha)));
      errors.push(Math.max(...colors, 255 * Math.abs(actual[3] - surface.alpha)));
    });
  });
  await fc.assert(property, { numRuns: 80 });
  expect(errors.length).toBeGreaterThan(10_000);
  // In sRGB bytes. A mip-map's texel may round the other way, and light that grazes magnifies it.
  expect(errors.filter((error) => !(error < 1)).length / errors.length).toBeLessThan(0.01);
  expect(errors.filter((error) => !(error < 3)).length / errors.length).toBeLessThan(0.001);
});

const sheet = {
  positions: [-9, -9, 0, 9, -9, 0, 9, 9, 0, -9, 9, 0],
  indices: [0, 1, 2, 0, 2, 3],
  uvs: [[0, 1, 1, 1, 1, 0, 0, 0]],
};
const base = { color: [0.7, 0.4, 0.1], roughness: 0.4 };

test.each([
  ['a dielectric', {}],
  ['a metal', { metallic: 1, roughness: 0.7 }],
  ['a smooth half metal', { metallic: 0.5, roughness: 0.15 }],
  ['ior', { ior: 2.4 }],
  ['specular', { specular: 0.5, specularColor: [1, 0.3, 2] }],
  ['clearcoat', { clearcoat: 0.8, clearcoatRoughness: 0.2 }],
  ['sheen', { sheenColor: [0.2, 0.6, 0.9], sheenRoughness: 0.6 }],
  ['anisotropy', { metallic: 1, anisotropy: 0.7, anisotropyRotation: 0.6 }],
  ['iridescence on metal', { metallic: 1, iridescence: 1, iridescenceIor: 1.4, iridescenceThicknessMaximum: 350 }],
  ['iridescence on a dielectric', { iridescence: 0.7, iridescenceIor: 1.8, iridescenceThicknessMaximum: 500 }],
  ['transmission', { transmission: 0.6, roughness: 0.14 }],
])('%s reflects a light as its specification says', async (_, fields) => {
  const material = { ...base, ...fields };
  for (const [eye, light] of [
    [
      [0, 0.1, 1],
      [0.1, 0, 1],
    ],
    [
      [0.6, 0.2, 1],
      [-0.5, -0.1, 1],
    ],
    [
      [1, 0.5, 0.6],
      [-1, -0.3, 0.7],
    ],
    [
      [1, -0.4, 0.7],
      [0.3, 1, 0.6],
    ],
  ]) {
    const [toEye, toLight] = [normalize(eye), normalize(light)];
    const camera = { eye: scaleVector(toEye, 20), target: [0, 0, 0], orthoHeight: 1 };
    const { radiance } = await render(litFrom(createScene([{ mesh: sheet, material }]), toLight), {
      ...ONE_LIGHT,
      width: 1,
      height: 1,
      camera,
      device,
    });
    const expected = reflectance({ ...material, normal: [0, 0, 1], tangent: [1, 0, 0], toEye }, toLight);
    expected.forEach((value, i) => expect(radiance.data[i] / value).toBeCloseTo(1, 1.4));
  }
});

test('threads change no byte', async () => {
  const random = randomFrom(3);
  const solids = [
    { mesh: sphere() },
    { mesh: sphere(), transform: translation([1.5, 1, 0]), material: { transmission: 1, thickness: 2, roughness: 0 } },
  ];
  const scene = createScene([...solids, ...Array.from({ length: 6 }, () => randomPart(random))]);
  const pictures = [];
  for (const threads of [1, 3]) {
    const { color } = await render(scene, {
      width: 301,
      height: 203,
      ground: true,
      method: zBuffer({ threads }),
      outputs: ['color'],
    });
    pictures.push(Buffer.from(color.data));
  }
  expect(pictures[0].equals(pictures[1])).toBe(true);
  expect(new Set(pictures[0]).size).toBeGreaterThan(200);
});
