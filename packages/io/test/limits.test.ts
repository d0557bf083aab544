import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { encode } from 'fast-png';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { decodeImage, readHeights, readModel } from '../src';
import { readModelFile } from '../src/node';
import { archive, group, meshObject, model } from './3mf-builder';
import { Gltf } from './gltf-builder';
import { png } from './pictures';
import { BINARY_PLY, binaryStl, CORNERS, FACETS, OBJ, OFF, PLY, STL } from './samples';
import { failure, resolverOf, toBytes } from './support';

const IMAGE = png(4, 2, () => [1, 2, 3, 99]);
const MTL = 'newmtl m\nmap_Kd t\nmap_Ke u\n';
const { resolve } = resolverOf({ 'a.mtl': MTL, t: IMAGE, u: IMAGE });
const read = (name, contents, options) => readModel(toBytes(contents), { name, resolve, ...options });

function gltfOf(build) {
  const gltf = new Gltf();
  build(gltf);
  return gltf.glb();
}

const instanced = gltfOf((gltf) => {
  const attributes = { SCALE: gltf.accessor(Array(15).fill(1)) };
  gltf.show({}, { extensions: { EXT_mesh_gpu_instancing: { attributes } } });
});
/** Each primitive makes indices of its own for the same 36 bytes. */
const reused = gltfOf((gltf) => gltf.show().json.meshes[0].primitives.push(gltf.json.meshes[0].primitives[0]));
/** Each material makes two images of its own from the same one. */
const tinted = gltfOf((gltf) => {
  const diffuseTexture = gltf.texture(IMAGE);
  for (const red of [0.2, 0.4, 0.6]) {
    const extensions = { KHR_materials_pbrSpecularGlossiness: { specularFactor: [red, 0, 0], diffuseTexture } };
    gltf.show({ material: gltf.add('materials', { extensions }) });
  }
});
const pairs = archive(
  model(meshObject('id="3"') + [1, 2].map((id) => group(id, Array(2).fill(`objectid="${id + 1}"`))).join('')),
);
const textured = `usemtl m\n${OBJ}`;

it.each([
  ...Object.entries({ obj: OBJ, off: OFF, ply: PLY, stl: STL }).map(([type, text]) => [
    'triangles',
    2,
    `a.${type}`,
    text,
  ]),
  ['triangles', 2, 'b.ply', BINARY_PLY],
  ['triangles', 2, 'b.stl', binaryStl('')],
  ['triangles', 5, 'a.glb', instanced],
  ['triangles', 4, 'a.3mf', pairs],
  ['instances', 5, 'a.glb', instanced],
  ['instances', 7, 'a.3mf', pairs],
  ['concaveCorners', 5, 'a.obj', `${OBJ}v 0.75 1 0\nf 1 2 3 5 4\n`],
  ['instances', 2, 'a.stl', STL + STL],
  ['nesting', 13, 'a.3mf', archive(model(meshObject(), '<a>'.repeat(11) + '</a>'.repeat(11)))],
  ['unpackedBytes', 36 + 2 * 12, 'a.glb', reused],
  ['fileBytes', STL.length, 'a.stl', STL],
  ['fileBytes', textured.length + MTL.length + 2 * IMAGE.length, 'a.obj', textured],
  ['texturePixels', 16, 'a.obj', textured],
  ['texturePixels', 48, 'a.glb', tinted],
])('%s of %i lets %s in, and one less names the limit', async (limit, amount, name, contents) => {
  expect((await read(name, contents, { limits: { [limit]: amount } })).warnings).toEqual([]);
  expect(await failure(read(name, contents, { limits: { [limit]: amount - 1 } }))).toMatch(
    new RegExp(`^limit-exceeded: ${name}.* the ${limit} limit of ${amount - 1}\\.$`),
  );
});

it('holds images and height grids to the limits', async () => {
  const limits = { texturePixels: 7 };
  expect(await failure(decodeImage(IMAGE, 'a.png', { limits }))).toMatch(/texturePixels limit of 7/);
  const wide = gltfOf((gltf) =>
    gltf.show({ material: gltf.add('materials', { normalTexture: gltf.texture(IMAGE.with(17, 1)) }) }),
  );
  expect(await failure(read('a.glb', wide))).toMatch(/65540×2.*imageSide limit of 16384/);
  expect(await failure(readHeights(IMAGE, 'a.png', { limits }))).toMatch(/texturePixels limit of 7/);
});

it('refuses a 16-bit height image that holds more than its header states', async () => {
  const deep = (side) =>
    encode({ width: side, height: side, depth: 16, channels: 1, data: new Uint16Array(side * side) });
  const lying = Uint8Array.from(deep(500));
  lying.set(deep(2).subarray(0, 33));
  expect(await failure(readHeights(lying, 'a.png'))).toMatch(/^malformed-file: /);
});

it.each([{ triangle: 5 }, { triangles: 0 }, { triangles: '5' }, { nesting: 1e9 }])(
  'refuses the limits %o',
  async (limits) => {
    expect(await failure(read('a.stl', STL, { limits }))).toMatch(/^invalid-option: /);
  },
);

// On Windows the files would not be sparse.
it.skipIf(process.platform === 'win32')('refuses a file or side file by its size on the disk', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'zb-limits-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [obj, mtl] = ['a.obj', 'a.mtl'].map((name) => join(folder, name));
  for (const path of [obj, mtl]) writeFileSync(path, textured);
  for (const path of [mtl, obj]) {
    truncateSync(path, 2 ** 33);
    expect(await failure(readModelFile(obj))).toMatch(/^limit-exceeded: .*fileBytes limit of 2147483647/);
  }
});

describe('a signal', () => {
  const count = (text, faces) => text.replace(/(?<=face |^4 )1\b/m, faces) + '4 0 1 2 3\n'.repeat(faces - 1);

  it.each([
    ['a.obj', (n) => OBJ + 'f 1 2 3\n'.repeat(n)],
    ['a.off', (n) => count(OFF, n)],
    ['a.ply', (n) => count(PLY, n)],
    ['a.stl', (n) => `solid\n${FACETS.repeat(Math.ceil(n / 10))}endsolid\n`],
    [
      'b.stl',
      (n) =>
        binaryStl(
          '',
          Array(Math.ceil(n / 2))
            .fill(CORNERS)
            .flat(),
        ),
    ],
    ['a.3mf', (n) => archive(model(meshObject('id="1"', Array(Math.ceil(n / 10)).fill(''))), {}, 0)],
  ])('is heeded all through a long %s, where a timer can fire it', async (name, make) => {
    const [short, long] = [make(1), make(100_000)];
    const checks = async (contents) => {
      const { signal } = new AbortController();
      const spy = vi.spyOn(signal, 'throwIfAborted');
      await read(name, contents, { signal });
      return spy.mock.calls.length;
    };
    expect(await checks(long)).toBeGreaterThan((await checks(short)) + 1);

    // As on a machine so slow that the event loop is due a turn at every step.
    let now = performance.now();
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
    onTestFinished(() => clock.mockRestore());
    const controller = new AbortController();
    setTimeout(() => controller.abort('enough'));
    await expect(read(name, long, { signal: controller.signal })).rejects.toBe('enough');
  });

  it('gives its reason, not a fault of the file, and no more side files are asked for', async () => {
    const controller = new AbortController();
    const resolve = vi.fn(async () => controller.abort('enough'));
    const gltf = new Gltf().show().text('some/folder/b.bin');
    await expect(read('a.gltf', gltf, { resolve, signal: controller.signal })).rejects.toBe('enough');
    expect(resolve).toHaveBeenCalledOnce();
  });
});
