import { box, builtInScene, createScene, knot, lathe, pixelRays, sphere } from '@zb/geometry';
import { dot, planeSide, rollPitchYaw, scaling, translation } from '@zb/math';
import { RayCaster } from '@zb/raycast';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { render } from '../src';

const size = { width: 81, height: 81 };
const FROM_ABOVE = { ...size, camera: { eye: [0, 0, 5], target: [0, 0, 0], orthoHeight: 4.05 }, section: [0, 0, 1, 0] };
const at = ({ data }, x, y) => data[(40 - Math.round(20 * y)) * 81 + 40 + Math.round(20 * x)];
const reversed = (mesh, wanted = () => true) => ({
  ...mesh,
  indices: mesh.indices.map((_, i, all) => all[wanted(Math.floor(i / 3)) ? i - (i % 3) + 2 - (i % 3) : i]),
});
const unshared = ({ positions, indices }) => ({
  positions: Float32Array.from(Array.from(indices).flatMap((i) => [...positions.subarray(3 * i, 3 * i + 3)])),
});
const upright = rollPitchYaw(0, Math.PI / 2, 0);
const tube = lathe([
  [0.5, -1],
  [1.5, -1],
  [1.5, 1],
  [0.5, 1],
  [0.5, -1],
]);

test.each([
  ['as it is', tube, upright],
  ['with its vertices repeated, as in STL', unshared(tube), upright],
  ['inside out', reversed(tube), upright],
  ['with some faces turned over', reversed(tube, (triangle) => triangle % 3 === 0), upright],
  ['mirrored', tube, rollPitchYaw(0, Math.PI / 2, 0).map((value, i) => (i === 0 ? -value : value))],
])('a tube %s is capped, and its hole left open', async (_, mesh, transform) => {
  const { depth, objects, faces, color, warnings } = await render(createScene([{ mesh, transform }]), FROM_ABOVE);
  expect(warnings).toEqual([]);
  for (let x = -2; x <= 2; x += 0.05) {
    for (let y = -2; y <= 2; y += 0.05) {
      const radius = Math.hypot(x, y);
      if (Math.abs(Math.abs(radius - 1) - 0.5) < 0.01) continue;
      const expected = radius > 0.5 && radius < 1.5 ? [5, 1, 513] : [0, 0, 0];
      expect([depth, objects, faces].map((map) => at(map, x, y))).toEqual(expected);
    }
  }
  const [red, green, , alpha] = color.data.subarray(4 * (40 * 81 + 60));
  expect([red > 2 * green, alpha]).toEqual([true, 255]);
});

test('each object has its own cap, the lower id wins an overlap, and cap ids follow the points', async () => {
  const cube = box([2, 2, 2]);
  const scene = createScene([
    { name: 'left', mesh: cube, transform: translation([-0.6, 0, 0]) },
    { name: 'right', mesh: { ...cube, points: [0, 1] }, transform: translation([0.6, 0, 0]) },
  ]);
  const { objects, faces } = await render(scene, FROM_ABOVE);
  expect([-1, 0, 1].map((x) => [at(objects, x, 0), at(faces, x, 0)])).toEqual([
    [1, 27],
    [1, 27],
    [2, 28],
  ]);
});

test('shells of one object add up where they overlap, and an inward one is a cavity', async () => {
  const name = 'casting';
  const scene = createScene([
    { name, mesh: box([2, 3, 2]), transform: translation([-0.6, 0, 0]) },
    { name, mesh: box([2, 3, 2]), transform: translation([0.6, 0, 0]).map((value, i) => (i === 0 ? -1 : value)) },
    { name, mesh: reversed(box([0.6, 0.6, 0.6])), transform: translation([1, 0, 0]) },
  ]);
  const { depth, warnings } = await render(scene, FROM_ABOVE);
  expect([[-1, 0, 1].map((x) => at(depth, x, 0)), warnings]).toEqual([[5, 5, expect.closeTo(5.3, 5)], []]);
});

test('an open mesh gets a warning, and a hole away from the cut does the cap no harm', async () => {
  const cube = box([2, 2, 2]);
  const withoutBack = { ...cube, indices: cube.indices.filter((_, i) => i < 6 || i >= 12) };
  const [open, closed] = await Promise.all(
    [withoutBack, cube].map((mesh) => render(createScene([{ name: 'tin', mesh }]), { ...size, section: [0, 0, 1, 0] })),
  );
  expect([open.warnings, closed.warnings]).toEqual([[expect.stringMatching(/open mesh: "tin"/)], []]);
  const capped = ({ faces }, id) => faces.data.map((face) => face === id);
  expect(capped(open, 11)).toEqual(capped(closed, 13));
  expect(capped(open, 11)).toContain(1);
});

test('a solid whose faces are all there twice, once turned over, has no inside and gets the warning', async () => {
  const scene = createScene([box(), reversed(box())].map((mesh) => ({ name: 'twice', mesh })));
  expect((await render(scene, FROM_ABOVE)).warnings).toEqual([expect.stringMatching(/"twice".*no inside/)]);
});

test('any plane and camera show what rays do, which count the faces behind the plane', async () => {
  const scene = createScene([
    { mesh: knot(0.3, 64, 8) },
    { mesh: sphere(0.4, 12), transform: translation([0, 0, 1.2]) },
  ]);
  const caster = new RayCaster(scene);
  const unit = fc.noBias(fc.integer({ min: -999, max: 999 })).map((value) => (value + 0.5) / 1000);
  const projection = fc.constantFrom('perspective', 'orthographic', 'cabinet');
  let [capPixels, wrong] = [0, 0];
  const property = fc.asyncProperty(fc.tuple(unit, unit, unit, unit), projection, async (section, projection) => {
    const { view, objects, depth } = await render(scene, {
      ...size,
      section,
      camera: { projection },
      outputs: ['objects', 'depth'],
    });
    const rayThrough = pixelRays(view);
    objects.data.forEach((object, pixel) => {
      const ray = rayThrough((pixel % 81) + 0.5, Math.floor(pixel / 81) + 0.5);
      const hit = caster.cast(ray, { clipPlane: section });
      // The knot passes through itself, so the first face alone does not say whether the ray began inside.
      let inside = 0;
      for (let next = hit; next; next = caster.cast(ray, { clipPlane: section, near: next.t + 1e-9 })) {
        inside += next.frontFacing ? -1 : 1;
      }
      const isCap = inside > 0 && dot(section, ray.direction) < 0;
      const z = isCap ? -planeSide(section, ray.origin) / dot(section, ray.direction) : (hit?.t ?? 0);
      if (isCap) capPixels++;
      if (object !== (hit?.object ?? 0) || Math.abs(depth.data[pixel] - z) > 1e-3 * z) wrong++;
    });
  });
  await fc.assert(property, { numRuns: 25 });
  expect(capPixels).toBeGreaterThan(3000);
  expect(wrong).toBeLessThan(capPixels / 200);
});

test('a cap shows with the camera inside the solid, unless a given near plane cuts it off', async () => {
  const scene = createScene([{ mesh: box([8, 8, 8]) }]);
  const options = { ...size, section: [0, 0, 1, 0], camera: { eye: [0, 0, 0.5], target: [0, 0, 0] } };
  const first = await render(scene, options);
  expect(new Set(first.depth.data)).toEqual(new Set([0.5]));
  expect((await render(scene, { ...options, camera: first.view.camera })).depth).toEqual(first.depth);
  const { depth } = await render(scene, { ...options, camera: { ...options.camera, near: 1 } });
  expect(at(depth, 0, 0)).toBeCloseTo(4.5, 5);
});

test('a model far from the origin, or tiny, is capped as at the origin', async () => {
  const options = { ...size, outputs: ['faces'] };
  const faces = async (transform, section) =>
    (await render(createScene([{ mesh: tube, transform }]), { ...options, section })).faces.data;
  const expected = await faces(undefined, [0, 0, 1, -0.25]);
  for (const [transform, section] of [
    [translation([5e6, -7e6, 3e6]), [0, 0, 1, -3e6 - 0.25]],
    [scaling(1e-4), [0, 0, 1e9, -0.25e5]],
  ]) {
    expect((await faces(transform, section)).filter((id, i) => id !== expected[i]).length).toBeLessThan(3);
  }
  expect(expected).toContain(513);
});

test('a plane that misses is a warning, and one that is no plane an error', async () => {
  const scene = builtInScene('convex');
  expect((await render(scene, { ...size, section: [0, 1, 0, -9] })).warnings).toEqual([
    expect.stringMatching(/no object/),
  ]);
  for (const section of [
    [0, 0, 0, 1],
    [1, 0, 0],
    [1, 0, 0, NaN],
  ]) {
    await expect(render(scene, { section })).rejects.toMatchObject({ code: 'invalid-option' });
  }
});

test.each([
  { samples: 4 },
  { samples: 1, background: [9, 9, 9, 255] },
  { samples: 8, occlusion: false, section: [0, 0, 1, -0.9] },
])('inside a mask every output is as without it, and outside is background: %j', async (options) => {
  const data = new Uint8Array(81 * 81).map((_, i) => Number((i % 81) * 2 + Math.floor(i / 81) < 130 && i % 7 > 0));
  const scene = builtInScene('demo');
  const whole = await render(scene, { ...size, ...options });
  const masked = await render(scene, { ...size, ...options, mask: { ...size, data } });
  for (const name of ['depth', 'objects', 'faces'])
    expect(masked[name].data).toEqual(whole[name].data.map((value, i) => value * data[i]));
  expect(masked.color.data).toEqual(
    whole.color.data.map((byte, i) => (data[i >> 2] ? byte : (options.background?.[i % 4] ?? 0))),
  );
});

test('a mask of another size is refused', async () => {
  const mask = { width: 80, height: 81, data: new Uint8Array(80 * 81) };
  await expect(render(builtInScene('convex'), { ...size, mask })).rejects.toMatchObject({ code: 'invalid-mask' });
});

test.each([0, 0.1, 0.3])('a cut exactly on a shoulder at %d caps the side that is kept', async (level) => {
  const outline = [
    [0, -1],
    [1.5, -1],
    [1.5, 0],
    [0.5, 0],
    [0.5, 1],
    [0, 1],
  ];
  const shaft = lathe(outline.map(([radius, y]) => [radius, y + level]));
  const scene = createScene([{ mesh: shaft }]);
  const cap = shaft.indices.length / 3 + 1;
  const capArea = async (side) => {
    const camera = { eye: [0, 5 * side, 0], target: [0, 0, 0], up: [0, 0, 1], orthoHeight: 4.05 };
    const section = [0, side, 0, -side * level];
    const { faces } = await render(scene, { ...size, camera, section, outputs: ['faces'] });
    return faces.data.filter((id) => id === cap).length / 400;
  };
  expect(Math.sqrt((await capArea(1)) / Math.PI)).toBeCloseTo(1.5, 1);
  expect(Math.sqrt((await capArea(-1)) / Math.PI)).toBeCloseTo(0.5, 1);
});
