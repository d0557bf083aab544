import { createScene } from '@zb/geometry';
import { createRenderer } from '@zb/render';
import { expect, onTestFinished, test } from 'vitest';
import { explain } from '../src/pages/view/explain';
import { frame, setback } from '../src/stage/frame';

const sheet = (...depths) => ({
  positions: depths.flatMap((z) => [-9, -5, z, 9, -5, z, 0, 9, z]),
  indices: depths.flatMap((_, i) => [3 * i, 3 * i + 1, 3 * i + 2]),
});

async function surfacesOf(parts, lens, blends = true) {
  const framed = frame({
    source: createScene(parts),
    shot: { width: 31, height: 20, lens, camera: [0, 0, 10, 0, 0, 0] },
  });
  const { scene, view } = framed;
  const renderer = createRenderer(scene);
  onTestFinished(() => renderer.dispose());
  const render = async (name, more) => (await renderer.render({ ...view, outputs: [name], ...more }))[name];
  const question = { x: 23, y: 6, method: 'zbuffer', format: 'float32', behind: setback(framed), blends };
  return (await explain(scene, view, render, question)).surfaces;
}

const near = (values) => values.map((value) => expect.closeTo(value, 2));

test.each(['perspective', 'orthographic'])(
  'each layer has its share of a pixel, and its depth from the eye: %s',
  async (lens) => {
    const fading = { ...sheet(1, 0), alphas: Float32Array.of(0.5, 0.5, 0.5, 0.2, 0.2, 0.2) };
    const parts = [
      { mesh: sheet(2), material: { alphaMode: 'mask', alpha: 0.3 } },
      { mesh: fading, material: { alphaMode: 'blend' } },
      { mesh: sheet(-1, -2) },
    ];
    const surfaces = await surfacesOf(parts, lens);
    expect(surfaces.map(({ z }) => z)).toEqual(near([8, 9, 10, 11, 12]));
    expect(surfaces.map(({ share }) => share)).toEqual(near([0, 0.5, 0.1, 0.4, 0]));
    expect((await surfacesOf(parts, lens, false)).filter(({ share }) => share)).toHaveLength(1);
  },
);

test('a texture’s alpha is read at the pixel', async () => {
  // Clear on the left, and a quarter opaque on the right, where the pixel is.
  const data = Uint8Array.from({ length: 4 * 64 }, (_, i) => (i % 4 < 3 ? 255 : i >> 2 < 32 ? 0 : 64));
  const material = { alphaMode: 'blend', colorMap: { image: { width: 64, height: 1, data } } };
  const mesh = { ...sheet(0), uvs: [Float32Array.of(0, 0, 1, 0, 0.5, 1)] };
  expect((await surfacesOf([{ mesh, material }], 'perspective')).map(({ share }) => share)).toEqual(near([0.25]));
});
