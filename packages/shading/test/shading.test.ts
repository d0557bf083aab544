import { box, createScene, cylinder, fitCamera, sphere } from '@zb/geometry';
import { scaling, translation } from '@zb/math';
import { rayCasting } from '@zb/raycast';
import { describe, expect, test } from 'vitest';
import { colorIds, objectIds, shade } from '../src';

const quad = { positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0], indices: [0, 1, 2, 0, 2, 3] };

async function draw(parts, camera = {}, options = {}, side = 64) {
  const scene = createScene(parts);
  const view = { camera: fitCamera(scene, 1, camera), width: side, height: side };
  const solver = await rayCasting().prepare(scene);
  const { visibility } = await solver.solve(view);
  const { data } = await shade(scene, view, visibility, options);
  const pixels = Array.from({ length: side * side }, (_, i) => [...data.subarray(i * 4, i * 4 + 4)]);
  const shades = new Set(pixels.filter((pixel) => pixel[3] === 255).map((pixel) => pixel[1]));
  return { pixels, shades, at: (x, y) => pixels[y * side + x] };
}

const largestDifference = (a, b) =>
  Math.max(...a.pixels.flatMap((pixel, i) => pixel.map((byte, k) => Math.abs(byte - b.pixels[i][k]))));

describe('lighting', () => {
  test.each([{ projection: 'orthographic' }, { view: 'iso' }])(
    'the three faces of a box have three clearly different shades: %j',
    async (camera) => {
      const shades = [...(await draw([{ mesh: box() }], camera)).shades].sort((a, b) => a - b);
      expect(shades).toHaveLength(3);
      expect(Math.min(shades[1] - shades[0], shades[2] - shades[1])).toBeGreaterThan(20);
    },
  );

  test('a face is lit alike from behind, mirrored, and with zero or reversed normals', async () => {
    const front = await draw([{ mesh: quad }]);
    expect([...front.shades][0]).toBeGreaterThan(100);
    for (const part of [
      { mesh: { ...quad, indices: quad.indices.toReversed() } },
      { mesh: quad, transform: scaling([-1, 1, 1]) },
      { mesh: quad, transform: scaling([1, 1, 0]) },
      { mesh: { ...quad, normals: Array(12).fill(0) } },
      { mesh: { ...quad, normals: Array(4).fill([0, 0, -3]).flat() } },
    ]) {
      expect((await draw([part])).pixels).toEqual(front.pixels);
    }
  });

  test('normals derived from an unwelded sphere match its true ones; flat shading does not', async () => {
    const mesh = sphere(1, 32);
    const soup = { positions: Array.from(mesh.indices).flatMap((i) => [...mesh.positions.subarray(i * 3, i * 3 + 3)]) };
    soup.positions = soup.positions.map((value, i) => value || ((i % 7) - 3) * 1e-17);
    const exact = await draw([{ mesh: { ...mesh, normals: mesh.positions } }]);
    expect(largestDifference(await draw([{ mesh: soup }]), exact)).toBeLessThan(5);
    expect(largestDifference(await draw([{ mesh: soup }], {}, { shading: 'flat' }), exact)).toBeGreaterThan(8);
  });

  test("a cylinder's side is round while its cap stays flat", async () => {
    expect((await draw([{ mesh: cylinder(1, 2, 12) }], { view: 'front' })).shades.size).toBeGreaterThan(20);
    expect((await draw([{ mesh: cylinder(1, 2, 12) }], { view: 'top', projection: 'orthographic' })).shades.size).toBe(
      1,
    );
  });

  test('occlusion shows a step between parallel faces, which light alone does not', async () => {
    const parts = [{ mesh: quad }, { mesh: box([0.8, 0.8, 0.2]) }];
    const camera = { view: 'front', projection: 'orthographic' };
    expect((await draw(parts, camera, { occlusion: false })).shades.size).toBe(1);
    const { at } = await draw(parts, camera);
    expect(at(44, 32)[1]).toBeLessThan(at(32, 32)[1] - 10);
    // From here the step hides under 1% of the sky, which is at most one byte.
    for (const channel of [0, 1, 2]) expect([0, 1]).toContain(at(32, 32)[channel] - at(58, 32)[channel]);
  });

  test('vertex colours are interpolated in space, on a triangle that passes behind the eye', async () => {
    // Red and green are equal 4 ahead, which is a quarter of the way from the horizon to the bottom.
    const floor = { positions: [-99, -1, 8, 99, -1, 8, 0, -1, -16], colors: [1, 0, 0, 1, 0, 0, 0, 1, 0] };
    const { at } = await draw([{ mesh: floor }], { eye: [0, 0, 0], target: [0, 0, -1], fov: 90 });
    expect(at(32, 38)[0]).toBeLessThan(at(32, 38)[1]);
    expect(at(32, 41)[0]).toBeGreaterThan(at(32, 41)[1]);
  });
});

describe('materials', () => {
  const FLAT_ON = { view: 'front', orthoHeight: 2 };
  const mapped = { ...quad, uvs: [[0, 1, 1, 1, 1, 0, 0, 0]] };
  const image = (width, height, texel) => ({
    width,
    height,
    data: Uint8Array.from(
      Array.from({ length: width * height }, (_, i) => texel(i % width, Math.floor(i / width))).flat(),
    ),
  });

  test('an unlit texture is shown exactly, top row first, whatever its bytes', async () => {
    const colorMap = { image: image(16, 16, (x, y) => [16 * y + x, 255 - x, y, 255]) };
    const { pixels } = await draw([{ mesh: mapped, material: { colorMap, unlit: true } }], FLAT_ON, {}, 16);
    expect(pixels.flat()).toEqual([...colorMap.image.data]);
  });

  test.each([256, 255])('a fine chequer of side %i shrinks to half the light, with no moiré', async (side) => {
    const colorMap = { image: image(side, side, (x, y) => [...Array(3).fill(255 * ((x + y) % 2)), 255]) };
    const { shades } = await draw([{ mesh: mapped, material: { colorMap } }], FLAT_ON, { shading: 'unlit' }, 37);
    // Half the light is 187.5, so an odd side, with a texel more of one colour, may round either way.
    expect([...shades].filter((shade) => shade !== 188 && !(side % 2 && shade === 187))).toEqual([]);
  });

  test.each([0, 0.3, 1])('metal of roughness %d is nowhere black, and keeps its colour', async (roughness) => {
    const material = { color: [1, 0.77, 0.34], metallic: 1, roughness };
    const { shades, at } = await draw([{ mesh: sphere(), material }]);
    expect(Math.min(...shades)).toBeGreaterThan(70);
    expect(at(32, 32)[0]).toBeGreaterThan(at(32, 32)[2] + 40);
  });

  test("a normal map's green leans up the image, towards the light, on either side of the face", async () => {
    const lean = (green, parts) => {
      const normalMap = { image: image(1, 1, () => [128, green, 220, 255]) };
      return draw([{ mesh: mapped, material: { normalMap }, ...parts }], FLAT_ON).then(({ at }) => at(9, 9)[1]);
    };
    expect(await lean(215)).toBeGreaterThan((await lean(40)) + 30);
    expect(await lean(215, { transform: scaling([-1, 1, 1]) })).toBe(await lean(215));
    // A bump on the front is a dent in the back.
    expect(await lean(40, { transform: scaling([-1, 1, -1]) })).toBe(await lean(215));
  });

  test('clay shows no colour of the model, and a texture without coordinates is left out', async () => {
    const colorMap = { image: image(1, 1, () => [255, 0, 0, 255]) };
    const painted = {
      mesh: { ...mapped, colors: Array(4).fill([0, 1, 0]).flat() },
      material: { colorMap, metallic: 1 },
    };
    const [clay, bare] = await Promise.all(
      [painted, { mesh: quad }].map((part) => draw([part], {}, { shading: 'clay' })),
    );
    expect(clay.pixels).toEqual(bare.pixels);
    expect((await draw([{ mesh: quad, material: { colorMap } }])).pixels).toEqual(
      (await draw([{ mesh: quad }])).pixels,
    );
  });

  test('coarse shading keeps every edge, and takes a colour only from its own 2×2 pixels', async () => {
    const parts = [{ mesh: sphere(1, 8) }, { mesh: box([3, 0.5, 0.5]), material: { color: [1, 0, 0] } }];
    const [fine, coarse] = await Promise.all([false, true].map((coarse) => draw(parts, {}, { coarse }, 63)));
    const kindOf = ([red, green, , alpha]) => [red > green + 40, alpha];
    expect(coarse.pixels.map(kindOf)).toEqual(fine.pixels.map(kindOf));
    expect(coarse.pixels).not.toEqual(fine.pixels);
    coarse.pixels.forEach((pixel, i) => {
      const [x, y] = [i % 63, Math.floor(i / 63)];
      expect([x & ~1, x | 1].flatMap((column) => [fine.at(column, y & ~1), fine.at(column, y)])).toContainEqual(pixel);
    });
  });

  test('a wireframe darkens the edges that can be seen, and nothing else', async () => {
    const parts = [{ mesh: quad }, { mesh: box([1, 1, 1]), transform: translation([0.3, -0.3, -3]) }];
    const [wired, bare] = await Promise.all(
      [true, false].map((wireframe) => draw(parts, FLAT_ON, { wireframe, lineWidth: 2 })),
    );
    wired.pixels.forEach((pixel, i) => {
      const [x, y] = [i % 64, i >> 6];
      const fromEdge = Math.min(x + 0.5, y + 0.5, 63.5 - x, 63.5 - y, Math.abs(x + y - 63) / Math.SQRT2);
      if (fromEdge <= 0.5) expect(pixel[1]).toBeLessThan(40);
      if (fromEdge >= 1.5) expect(pixel).toEqual(bare.pixels[i]);
    });
  });

  test.each([
    [0, 0, 0],
    [0, 0, 0.2],
  ])('a wireframe is pale on the dark colour %d, %d, %d', async (...color) => {
    const { pixels } = await draw([{ mesh: quad, material: { color } }], FLAT_ON, { wireframe: true, lineWidth: 2 });
    const [onEdge, inside] = [31, 10].map((x) => pixels[32 * 64 + x][1]);
    expect(onEdge - inside).toBeGreaterThan(60);
  });
});

test('face ids become object ids, and colours that can be turned back into ids', () => {
  const scene = createScene([
    { name: 'a', mesh: quad },
    { mesh: box(), transform: translation([1, 0, 0]) },
    { name: 'a', mesh: quad },
  ]);
  expect([...objectIds(scene, Uint32Array.of(0, 2, 3, 14, 15))]).toEqual([0, 1, 2, 2, 1]);

  const ids = Uint32Array.of(0, 1, 2, 70_000, 2 ** 24 - 1);
  const pixels = new DataView(colorIds({ width: 5, height: 1, data: ids }).data.buffer);
  expect(ids.map((_, i) => Math.imul(pixels.getUint32(i * 4) >>> 8, 0xfa57ed) & 0xffffff)).toEqual(ids);
  expect(() => colorIds({ width: 1, height: 1, data: Uint32Array.of(2 ** 24) })).toThrow(/\.npy/);
});
