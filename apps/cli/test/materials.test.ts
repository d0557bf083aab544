import { decodeImage } from '@zb/io';
import { expect, test } from 'vitest';
import { Gltf } from '../../../packages/io/test/gltf-builder';
import { KTX2, swatch, texel } from '../../../packages/io/test/pictures';
import { maxTextureSizeFor } from '../src/render/texture-size';
import { zb } from './run';

const SHEET = 'mtllib wood.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1 4/1\n';
const WOOD = { 'wood.obj': SHEET, 'wood.mtl': 'newmtl m\nmap_Kd WOOD.PNG\n', 'wood.png': swatch(200, 120, 40, 255) };
const FRONT = '--size 32x32 --view front --shading unlit';

const covered = ({ data }) => data.filter(Boolean).length;

test('the default picture does not take the place of a texture', () => {
  const run = zb(`render wood.obj ${FRONT}`, WOOD);
  expect(run.written).toEqual(['wood-render.png']);
  expect(texel(run.png('wood-render.png'), 16, 16)).toEqual([200, 120, 40, 255]);
});

test.each([
  ['a.jpg', 255],
  ['a.WEBP', 0],
])('writes %s', async (name, cornerAlpha) => {
  const image = await decodeImage(zb(`render wood.obj ${FRONT} --ortho-height 3 -o ${name}`, WOOD).read(name));
  texel(image, 16, 16).forEach((byte, i) => expect(Math.abs(byte - [200, 120, 40, 255][i])).toBeLessThan(8));
  expect(texel(image)[3]).toBe(cornerAlpha);
});

test('a lower quality gives a smaller file', () => {
  const size = (quality) => zb(`render --size 128x128 -o a.jpg --quality ${quality}`).read('a.jpg').length;
  expect(size(20)).toBeLessThan(size(95) / 2);
});

test('an unsupported texture is a warning, which a depth map does not meet', () => {
  const gltf = new Gltf();
  const material = gltf.add('materials', { pbrMetallicRoughness: { baseColorTexture: gltf.texture(KTX2) } });
  const TEXCOORD_0 = gltf.accessor([0, 0, 1, 0, 0, 1], 'VEC2');
  const files = { 'a.glb': gltf.show({ material, attributes: { TEXCOORD_0 } }).glb() };
  expect(zb('render a.glb --size 8x8', files)).toMatchObject({ status: 0, stderr: expect.stringContaining('KTX2') });
  expect(zb('render a.glb --size 8x8 --depth d.npy', files).stderr).toBe('Wrote d.npy\n');
});

test("--camera takes the file's own, and lists them when it has no such one", () => {
  const gltf = new Gltf().show();
  const camera = gltf.add('cameras', { name: 'close', type: 'perspective', perspective: { yfov: 0.1, znear: 1 } });
  gltf.add('nodes', { camera, translation: [0.3, 0.3, 2] });
  const files = { 'a.glb': gltf.glb() };
  for (const name of ['close', '1']) {
    const { data } = zb(`render a.glb --size 4x4 --camera ${name} --depth d.npy`, files).npy('d.npy');
    for (const z of data) expect(z).toBeCloseTo(2, 5);
  }
  expect(zb('render a.glb --camera far', files)).toMatchObject({ status: 2, stderr: expect.stringContaining('close') });
});

test('--point-size and --line-width set how much is covered', () => {
  const files = { 'p.obj': 'v 0 0 0\nv 1 1 0\np 1 2\n', 'l.obj': 'v 0 0 0\nv 1 0 0\nl 1 2\n' };
  const area = (line) => covered(zb(`render ${line} --size 200x200 --view front --faces f.npy`, files).npy('f.npy'));
  expect(area('p.obj --point-size 12') / (2 * Math.PI * 6 ** 2)).toBeCloseTo(1, 0.7);
  expect(area('l.obj --line-width 6') / area('l.obj --line-width 2')).toBeCloseTo(3, 0.7);
});

test('--wireframe darkens the edges alone', () => {
  const image = zb(`render wood.obj ${FRONT} --wireframe --line-width 2 -o a.png`, WOOD).png('a.png');
  expect(texel(image, 15, 16)[0]).toBeLessThan(60);
  expect(texel(image, 10, 10)).toEqual([200, 120, 40, 255]);
});

test('keeps textures whole for a camera that may come close, and otherwise in proportion to the picture', () => {
  const sizes = [
    { width: 256, height: 256 },
    { width: 300, height: 500 },
  ];
  expect([sizes.slice(0, 1), sizes].map((each) => maxTextureSizeFor({}, each))).toEqual([2048, 4000]);
  for (const flags of [{ eye: [0, 0, 1] }, { cameras: 'a.json' }, { only: ['logo'] }]) {
    expect(maxTextureSizeFor(flags, sizes)).toBeUndefined();
  }
});
