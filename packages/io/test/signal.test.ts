// One large part of a file is not one step: more of it brings more chances to stop.

import { expect, it, onTestFinished, vi } from 'vitest';
import { readModel } from '../src';
import { Gltf, TRIANGLE } from './gltf-builder';
import { png } from './pictures';
import { toBytes } from './support';

const OBJ = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';

/** As on a machine so slow that the signal is due a look at every step. */
async function stepsOf(name, contents, fault?) {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 2));
  onTestFinished(() => clock.mockRestore());
  const { signal } = new AbortController();
  const checks = vi.spyOn(signal, 'throwIfAborted');
  const reading = readModel(toBytes(contents), { name, signal });
  await (fault ? expect(reading).rejects.toThrow(fault) : reading);
  return checks.mock.calls.length;
}

function withNodes(count) {
  const gltf = new Gltf().show();
  // They draw nothing, so that only the tree is long.
  for (let i = 0; i < count; i++) gltf.add('nodes', {});
  return gltf.glb();
}

function withVertices(count) {
  const gltf = new Gltf();
  const POSITION = gltf.add('accessors', { type: 'VEC3', componentType: 5126, count: 3 * count });
  return gltf.show({ attributes: { POSITION } }).glb();
}

function withDataUri(count) {
  const bytes = Buffer.alloc(36 + count, Buffer.from(Float32Array.from(TRIANGLE).buffer));
  return new Gltf().show().text(`data:application/octet-stream;base64,${bytes.toString('base64')}`);
}

function withGlossiness(side) {
  const gltf = new Gltf();
  const specularGlossinessTexture = gltf.texture(png(side, side, () => [9, 9, 9, 9]));
  const material = gltf.add('materials', {
    extensions: { KHR_materials_pbrSpecularGlossiness: { specularGlossinessTexture } },
  });
  return gltf.show({ material, attributes: { TEXCOORD_0: gltf.accessor([0, 0, 1, 0, 0, 1], 'VEC2') } }).glb();
}

const withStrip = (
  count,
) => `ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z
element tristrips 1\nproperty list int int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n${3 * count + 1}${' 0 1 2'.repeat(count)} x\n`;

it.each([
  ["an OBJ's comments", 'a.obj', (count) => `${OBJ}${'# note\n'.repeat(count)}f 1 2 3\n`, 2 ** 19],
  ["a glTF's nodes", 'a.glb', withNodes, 2 ** 15],
  ['a mesh of a glTF', 'a.glb', withVertices, 2 ** 17],
  ['a data URI', 'a.gltf', withDataUri, 2 ** 24],
  ['a texture that is made from another', 'a.glb', withGlossiness, 2 ** 9],
])('a signal is heeded within %s', async (_, name, make, count) => {
  const short = await stepsOf(name, make(1));
  expect(await stepsOf(name, make(count))).toBeGreaterThan(short + 8);
});

// Each ends in a fault, so that no later stage adds steps of its own.
it.each([
  ['a line of an OBJ', 'a.obj', (count) => `${OBJ}l${' 1 2'.repeat(count)} x\n`],
  ['a strip of a PLY', 'a.ply', withStrip],
])('a signal is heeded within %s', async (_, name, make) => {
  const short = await stepsOf(name, make(1), '"x"');
  expect(await stepsOf(name, make(2 ** 20), '"x"')).toBeGreaterThan(short + 8);
});

it('what a USD instances is read once, so that the copies share a mesh and a material', async () => {
  const text = `#usda 1.0\ndef PointInstancer "wood" {
    rel prototypes = [</wood/tree>]
    int[] protoIndices = [0, 0]
    point3f[] positions = [(0, 0, 0), (5, 0, 0)]
    def Xform "tree" { def Cube "crown" { color3f[] primvars:displayColor = [(0, 1, 0)] } }
  }`;
  const [first, second] = (await readModel(toBytes(text), { name: 'a.usda' })).scene.instances;
  expect([first.transform[12], second.transform[12], first.material.color]).toEqual([0, 5, [0, 1, 0]]);
  expect(second.mesh).toBe(first.mesh);
  expect(second.material).toBe(first.material);
});
