import { createScene, fitPinhole, pixelRays } from '@zb/geometry';
import { identity } from '@zb/math';
import { expect, test } from 'vitest';
import { render } from '../src';

const [width, height] = [96, 72];
const quad = (x0, x1, z0, z1, color) => ({
  mesh: { positions: [x0, -900, z0, x1, -900, z1, x1, 900, z1, x0, 900, z0], indices: [0, 1, 2, 0, 2, 3] },
  material: { color, unlit: true },
});
// A wall that fills any view, tilted so that z = −8 − x / 100, and a strip in front of it.
const scene = createScene([quad(-700, 700, -1, -15, [0, 0, 1]), quad(0.5, 1.5, -2, -2, [1, 0, 0])]);
const through = (distortion, focal, more = {}) => {
  const lens = { view: identity(), fx: focal, fy: focal, cx: 47, cy: 37, width, height, distortion };
  const outputs = ['color', 'depth', 'objects'];
  return render(scene, { width, height, camera: fitPinhole(scene, lens), outputs, shading: 'unlit', ...more });
};

test.each([
  ['barrel', { model: 'opencv', k1: -0.25, k2: 0.06, p1: 0.004 }, 80],
  ['pincushion', { model: 'opencv', k1: 0.3 }, 60],
  ['a fisheye of 165°, which takes several pinholes', { model: 'fisheye' }, 43],
])('%s leaves no pixel blank, and puts each on its own ray', async (_, distortion, focal) => {
  const { view, color, depth, objects, warnings } = await through(distortion, focal);
  expect([view.camera.distortion, warnings]).toEqual([distortion, []]);
  const rayThrough = pixelRays(view);
  const pointAt = (u, v, z) => rayThrough(u, v).direction.map((value) => value * z);
  let strip = 0;
  objects.data.forEach((id, pixel) => {
    const [u, v] = [(pixel % width) + 0.5, Math.floor(pixel / width) + 0.5];
    const [x, , z] = pointAt(u, v, depth.data[pixel]);
    if (Math.abs(z - (id === 2 ? -2 : -8 - x / 100)) > 1e-5) expect.fail(`The depth at ${u}, ${v} is ${-z}.`);
    const corners = [-0.7, 0.7].flatMap((du) => [-0.7, 0.7].map((dv) => pointAt(u + du, v + dv, 2)[0]));
    const inside = corners.filter((at) => at > 0.5 && at < 1.5).length;
    if (inside % 4) return;
    strip += inside / 4;
    const seen = [id, ...color.data.subarray(4 * pixel, 4 * pixel + 4)].map((byte, i) => (i ? byte > 127 : byte));
    const wanted = inside ? [2, true, false, false, true] : [1, false, false, true, true];
    if (seen.join() !== wanted.join()) expect.fail(`${u}, ${v} shows ${seen}.`);
  });
  expect(strip).toBeGreaterThan(500);
});

test('edges are blended in linear light, but not with one sample, and a mask leaves the background', async () => {
  const distortion = { model: 'opencv', k1: 0.3 };
  const redsOf = ({ color }) => new Set(color.data.filter((_, i) => i % 4 === 0));
  const { color } = await through(distortion, 60);
  const linear = (byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4;
  expect(redsOf({ color }).size).toBeGreaterThan(8);
  for (let i = 0; i < color.data.length; i += 4)
    expect(linear(color.data[i]) + linear(color.data[i + 2])).toBeCloseTo(1, 1);
  expect(redsOf(await through(distortion, 60, { samples: 1 })).size).toBe(2);

  const mask = { width, height, data: new Uint8Array(width * height).fill(1, width) };
  const masked = await through(distortion, 60, { mask, background: [0, 9, 0, 255] });
  expect([...masked.color.data.subarray(0, 4), masked.objects.data[0]]).toEqual([0, 9, 0, 255, 0]);
  expect(masked.color.data.subarray(4 * width)).toEqual(color.data.subarray(4 * width));
});
