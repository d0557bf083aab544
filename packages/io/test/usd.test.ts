import { readFileSync } from 'node:fs';
import { sceneBounds, summarizeScene } from '@zb/geometry';
import { describe, expect, it } from 'vitest';
import { readModel } from '../src';
import { swatch, texel } from './pictures';
import { cornersAt, placedUvs } from './posed';
import { failure, read, resolverOf, signedAreas, toBytes, zipOf } from './support';

const [TEXT, CRATE] = ['usda', 'usdc'].map((extension) =>
  readFileSync(new URL(`fixtures/stage.${extension}`, import.meta.url)),
);
const FILES = { 'maps/t.png': swatch(255, 0, 0, 255) };

const layer = (body, metadata = '') => `#usda 1.0\n(\n${metadata}\n)\n${body}\n`;
const mesh = (name, more = '', z = 0) => `def Mesh "${name}" {
  int[] faceVertexCounts = [3]
  int[] faceVertexIndices = [0, 1, 2]
  point3f[] points = [(0, 0, ${z}), (1, 0, ${z}), (0, 1, ${z})]
  ${more}
}`;
const readWith = (contents, files = {}, more = {}) =>
  readModel(toBytes(contents), { name: 'a.usd', ...resolverOf(files), ...more });

describe.each([
  ['text', TEXT, FILES],
  ['text with CRLF', TEXT.toString().replaceAll('\n', '\r\n'), FILES],
  ['a crate', CRATE, FILES],
  ['a package', zipOf({ 'stage.usdc': CRATE, ...FILES }, 0), {}],
])('a stage as %s', async (_, contents, files) => {
  const { scene, warnings } = await readWith(contents, files, { name: 'upload' });
  const only = (name) => ({
    ...scene,
    instances: scene.instances.filter(({ object }) => scene.objects[object - 1].name === name),
  });

  it('has the unit, the up, the clip and what is shown', () => {
    expect(warnings).toEqual([]);
    expect(scene).toMatchObject({ up: [0, 0, 1], metresPerUnit: 0.0254, animations: [{ seconds: 1 }] });
    expect(scene.objects.map(({ name }) => name)).toEqual(['body', 'body', 'turned', 'spinning', 'seed', 'sail']);
  });

  // But for the blend shape and the instancer, which are plain to see, these are what OpenUSD computes.
  it.each([
    ['body', undefined, '0,0,0 1,0,0 0,1,0 0,0,0 3,0,0 0,3,0'],
    ['turned', undefined, '2,0,-2 4,0,-2 2,0,0'],
    ['spinning', 0.5, '0,0,0 0,1,0 -1,0,0'],
    ['seed', undefined, '0,0,7 1,0,7 0,1,7'],
    ['sail', undefined, '5,0,0 6,0,0 5,1,0'],
    ['sail', 0.5, '5,0,0 6,0,2 5,2,0'],
  ])('places %s at the time %s', (name, time, corners) => {
    expect(cornersAt(only(name), time)).toBe(corners);
  });

  it('has its materials', () => {
    const [small, large] = only('body').instances;
    expect(large.mesh).toBe(small.mesh);
    expect(large.material).toMatchObject({ color: [0, 0, 0.5], metallic: 1, alpha: 0.75, alphaMode: 'blend' });
    expect(only('turned').instances[0].material.color).toEqual([1, 0.5, 0]);
    const [sail] = only('sail').instances;
    expect(sail.material).toMatchObject({ color: [0.5, 1, 1], roughness: 1 });
    expect(texel(sail.material.colorMap.image)).toEqual([255, 0, 0, 255]);
    expect(texel(sail.material.metallicRoughnessMap.image)[1]).toBe(128);
    expect(placedUvs(sail)).toBe('0,1 0,-1 -1,1');
  });
});

describe('layers', () => {
  it('composes sublayers and references, each from its own folder and on its own clock', async () => {
    const moving =
      'double3 xformOp:translate.timeSamples = { 0: (0, 0, 0), 2: (0, 0, 8) }\nuniform token[] xformOpOrder = ["xformOp:translate"]';
    const files = {
      'parts/base.usda': layer(
        'def "A" (references = @./leaf.usda@ (offset = 24)) {}\ndef "B" (references = @../parts/leaf.usda@) {}',
      ),
      'parts/leaf.usda': layer(mesh('Leaf', moving), 'defaultPrim = "Leaf"\ntimeCodesPerSecond = 1'),
    };
    const { scene } = await readWith(
      layer(
        'over "B" (delete references = @../parts/leaf.usda@) {}',
        'subLayers = [@parts/base.usda@]\nstartTimeCode = 0\nendTimeCode = 72',
      ),
      files,
    );
    expect(scene).toMatchObject({ up: [0, 1, 0], metresPerUnit: 0.01, objects: [{ name: 'A' }] });
    expect(cornersAt(scene, 2)).toBe('0,0,4 1,0,4 0,1,4');
  });

  it('reads a package within a package, and asks for nothing outside', async () => {
    const inner = zipOf({ 'inner.usda': layer(mesh('M')) }, 0);
    const { resolve, asked } = resolverOf({ 'outside.usda': layer(mesh('M')) });
    const packaged = (asset) =>
      readModel(zipOf({ 'root.usda': layer(`def "A" (references = @${asset}@) {}`), '0/inner.usdz': inner }, 0), {
        name: 'a.usdz',
        resolve,
      });
    expect(cornersAt((await packaged('0/inner.usdz')).scene)).toBe('0,0,0 1,0,0 0,1,0');
    expect(await failure(packaged('outside.usda'))).toMatch(/^file-access: a\.usdz, layer "outside\.usda"/);
    expect(asked).toEqual([]);
  });
});

describe('geometry', () => {
  it('gives subsets their materials, and leaves holes out', async () => {
    const { scene } = await readWith(
      layer(`def Mesh "M" {
        int[] faceVertexCounts = [3, 4, 3]
        int[] faceVertexIndices = [0, 1, 2, 0, 1, 3, 2, 1, 3, 2]
        int[] holeIndices = [2]
        point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)]
        def GeomSubset "S" {
          int[] indices = [1]
          rel material:binding = </Green>
        }
      }
      def Material "Green" {
        token outputs:surface.connect = </Green/S.outputs:surface>
        def Shader "S" {
          uniform token info:id = "UsdPreviewSurface"
          color3f inputs:diffuseColor = (0, 1, 0)
        }
      }`),
    );
    expect(signedAreas(scene)).toEqual([0.5, 0.5, 0.5]);
    expect(scene.instances.map(({ mesh, material }) => [mesh.indices.length, material?.color])).toEqual([
      [3, undefined],
      [6, [0, 1, 0]],
    ]);
  });

  it.each([
    ['Cube', 'double size = 4', [2, 2, 2]],
    ['Sphere', 'double radius = 3', [3, 3, 3]],
    ['Cylinder', 'double height = 6', [1, 1, 3]],
    ['Cone', 'double height = 6\nuniform token axis = "X"', [3, 1, 1]],
    ['Capsule', 'uniform token axis = "Y"', [0.5, 1, 0.5]],
    ['Plane', 'double width = 6', [3, 1, 0]],
  ])('makes a %s', async (type, body, max) => {
    const { scene } = await readWith(layer(`def ${type} "S" {\n${body}\n}`));
    expect(sceneBounds(scene).max).toEqual(max.map((value) => expect.closeTo(value, 5)));
  });

  it('warns of what it does not apply', async () => {
    const moving = mesh('M', 'point3f[] points.timeSamples = { 0: [(0, 0, 0)], 1: [(1, 1, 1)] }').replace(
      '"M"',
      '"M" (clips = {})',
    );
    expect((await readWith(layer(moving))).warnings).toEqual([
      expect.stringContaining('keep their first sample'),
      expect.stringContaining('value clips'),
    ]);
  });

  it('reads points, and warns of curves', async () => {
    const { scene, warnings } = await readWith(
      layer('def Points "P" {\npoint3f[] points = [(0, 0, 0), (1, 2, 3)]\n}\ndef BasisCurves "C" {}'),
    );
    expect(summarizeScene(scene).points).toBe(2);
    expect(warnings).toEqual(['a.usd, prim "/C": prims of the type "BasisCurves" are left out.']);
  });
});

describe('bad files', () => {
  const doubling = Array.from(
    { length: 40 },
    (_, i) => `def "P${i}" {${['a', 'b'].map((name) => `def "${name}" (references = </P${i + 1}>) {}`).join('\n')}}`,
  );

  it.each([
    [layer('def Xform "A" {}'), 'empty-scene: a.usd, scene'],
    [layer('def "A" (references = @gone.usd@) {}'), 'file-access: a.usd, layer "gone.usd": it cannot be read'],
    [layer('def "A" (references = </B>) {}\ndef "B" (references = </A>) {}'), 'its references lead back to it'],
    [layer('def "A" { def "B" (references = </A>) {} }'), 'its references lead back to it'],
    [layer('', 'subLayers = [@self.usda@]'), 'layer "self.usda": it is its own sublayer'],
    [layer(mesh('M').replace('1, 2]', '1, 3]')), 'prim "/M": vertex index 3 is out of range'],
    [layer(mesh('M').replace('[3]', '[4]')), 'face 1 counts 4 corners'],
    [layer('def Mesh M {}'), 'malformed-file: a.usd, line 5: expected a name in quotes, but found "M"'],
    [layer(doubling.join('\n')), 'limit-exceeded'],
    ['solid', 'a USD layer must start with'],
    [zipOf({ 't.png': 'x' }), 'a USDZ must hold a USD layer'],
  ])('refuses case %#', async (contents, message) => {
    const files = { 'self.usda': layer('', 'subLayers = [@self.usda@]') };
    expect(await failure(readWith(contents, files, { limits: { unpackedBytes: 1e6 } }))).toContain(message);
  });

  it('calls each encoding truncated when it is cut', async () => {
    for (const whole of [CRATE, zipOf({ 'stage.usdc': CRATE }, 0), toBytes(layer(mesh('M')))]) {
      for (let length = 20; length < whole.length - 3; length += 89) {
        expect(await failure(read('a.usd', whole.subarray(0, length)))).toMatch(
          /^(truncated-file|malformed-file): a\.usd, /,
        );
      }
    }
  });
});
