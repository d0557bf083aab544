import { describe, expect, it } from 'vitest';
import { readModel } from '../src';
import { Fbx, fullFbx, layer, record } from './fbx-builder';
import { png, swatch, texel } from './pictures';
import { cornersAt, placedUvs } from './posed';
import { failure, MID_GREY, perCorner, read, resolverOf, rounded, signedAreas, toBytes } from './support';

const RED = swatch(255, 0, 0, 255);
const sceneOf = async (fbx) => (await read('a.fbx', fbx.binary())).scene;

describe.each([
  ['binary 7.4', (fbx) => fbx.binary(7400)],
  ['binary 7.5', (fbx) => fbx.binary(7500)],
  ['text', (fbx) => fbx.text()],
  ['text with CR', (fbx) => fbx.text().replaceAll('\n', '\r')],
  ['text with a mark and CRLF', (fbx) => `\ufeff${fbx.text().replaceAll('\n', '\r\n')}`],
])('%s', (_, write) => {
  it('gives the unit, up, names, texture, skin and clip, with or without an extension', async () => {
    const { scene, warnings } = await read('upload', write(fullFbx(RED)));
    expect(warnings).toEqual([]);
    expect(scene).toMatchObject({
      up: [0, 0, 1],
      metresPerUnit: 0.0254,
      objects: [{ name: 'sail' }],
      animations: [{ name: 'hoist', seconds: 1 }],
    });
    expect(cornersAt(scene)).toBe('5,0,0 6,0,0 5,1,0');
    expect(placedUvs(scene.instances[0])).toBe('0,1 1,1 0,0');
    expect(scene.instances[0].material.color).toEqual([1, 1, 1]);
    expect(texel(scene.instances[0].material.colorMap.image)).toEqual([255, 0, 0, 255]);
    // The curve gives y alone, and the bone keeps its x.
    expect(cornersAt(scene, 0.5)).toBe('5,0,0 6,0,0 5,2,0');
  });

  it('finds a side texture whose path has backslashes', async () => {
    const { scene } = await readModel(toBytes(write(fullFbx())), {
      name: 'a.FBX',
      ...resolverOf({ 'maps/t.png': RED }),
    });
    expect(texel(scene.instances[0].material.colorMap.image)).toEqual([255, 0, 0, 255]);
  });

  it('refuses the file wherever it is cut', async () => {
    const whole = toBytes(write(fullFbx(RED)));
    for (let length = 40; length < whole.length - 3; length += 53) {
      expect(await failure(read('a.fbx', whole.subarray(0, length))), `${length}`).toMatch(
        /^(truncated|malformed)-file: a\.fbx, /,
      );
    }
  });
});

describe('transforms', () => {
  it.each([
    [{ 'Lcl Rotation': [90, 0, 90] }, '0,0,0 0,1,0 0,0,1'],
    [{ 'Lcl Rotation': [90, 0, 90], RotationActive: 1, RotationOrder: 5 }, '0,0,0 0,0,1 -1,0,0'],
    [{ 'Lcl Rotation': [0, 0, 90], RotationPivot: [1, 0, 0] }, '1,-1,0 1,0,0 0,-1,0'],
    [{ 'Lcl Scaling': [3, 1, 1], ScalingPivot: [1, 0, 0], ScalingOffset: [0, 0, 2] }, '-2,0,2 1,0,2 -2,1,2'],
    [{ RotationActive: 1, PreRotation: [0, 0, 90], PostRotation: [90, 0, 0] }, '0,0,0 0,1,0 0,0,-1'],
    [{ 'Lcl Rotation': [0, 0, 90], GeometricTranslation: [2, 0, 0] }, '0,2,0 0,3,0 -1,2,0'],
  ])('applies %j', async (values, corners) => {
    const fbx = new Fbx();
    fbx.geometry(fbx.model('a', values));
    expect(cornersAt(await sceneOf(fbx))).toBe(corners);
  });

  it.each([
    [1, '3,0,0 3,1,0 0,0,0'],
    [0, '3,0,0 3,3,0 2,0,0'],
    [2, '3,0,0 3,1,0 2,0,0'],
  ])("takes a parent's scale by InheritType %i, and none of its geometric transform", async (InheritType, corners) => {
    const fbx = new Fbx();
    const parent = fbx.model('parent', { 'Lcl Scaling': [3, 1, 1], GeometricTranslation: [9, 9, 9] });
    fbx.geometry(fbx.model('child', { InheritType, 'Lcl Translation': [1, 0, 0], 'Lcl Rotation': [0, 0, 90] }, parent));
    expect(cornersAt(await sceneOf(fbx))).toBe(corners);
  });

  it('follows a whole turn between two keys', async () => {
    const fbx = new Fbx();
    const model = fbx.model('a');
    fbx.geometry(model);
    fbx.animate(
      'spin',
      model,
      ['R', 'Lcl Rotation', 'd|Z'],
      [
        [1, 0],
        [3, 360],
      ],
    );
    const scene = await sceneOf(fbx);
    expect(scene.animations[0].seconds).toBe(2);
    expect(cornersAt(scene, 0.5)).toBe('0,0,0 0,1,0 -1,0,0');
  });
});

describe('meshes', () => {
  it('splits a concave polygon, gives each face its material, and shares a mesh between models', async () => {
    const fbx = new Fbx();
    const [a, b] = [fbx.model('a'), fbx.model('b')];
    const points = [0, 0, 0, 2, 0, 0, 2, 2, 0, 1, 0.5, 0, 0, 2, 0];
    fbx.connect(
      fbx.geometry(a, [layer('Material', 'ByPolygon', { Materials: [1, 0] })], points, [
        [0, 1, 2, 3, 4],
        [3, 2, 4],
      ]),
      b,
    );
    fbx.material(a, { DiffuseColor: [128 / 255, 0, 0] });
    fbx.material(a, { DiffuseColor: [0, 1, 0], TransparencyFactor: 0.25 });
    const scene = await sceneOf(fbx);
    expect(Math.min(...signedAreas(scene))).toBeGreaterThan(0);
    expect(scene.instances.map(({ mesh, object }) => [object, mesh.indices.length / 3])).toEqual([
      [1, 1],
      [1, 3],
      [2, 1],
      [2, 3],
    ]);
    expect(scene.instances[2].mesh).toBe(scene.instances[0].mesh);
    expect(scene.instances[0].material.color[0]).toBeCloseTo(MID_GREY, 4);
    expect(scene.instances[1].material).toMatchObject({ color: [0, 1, 0], alpha: 0.75, alphaMode: 'blend' });
  });

  it('reads the colours of vertices', async () => {
    const fbx = new Fbx();
    fbx.geometry(fbx.model('a'), [
      layer('Color', 'ByVertice', { Colors: [1, 0, 0, 1, 0, 128 / 255, 0, 1], ColorIndex: [1, 0, 0] }),
    ]);
    const [{ mesh }] = (await sceneOf(fbx)).instances;
    expect(rounded(perCorner(mesh, mesh.colors))).toEqual([
      [0, MID_GREY, 0],
      [1, 0, 0],
      [1, 0, 0],
    ]);
  });

  it('leaves out hidden models and the coarser levels of detail', async () => {
    const fbx = new Fbx();
    const levels = fbx.model('levels', {}, 0n, 'LodGroup');
    for (const model of [
      fbx.model('fine', {}, levels),
      fbx.model('coarse', {}, levels),
      fbx.model('hidden', { Visibility: 0 }),
    ])
      fbx.geometry(model);
    expect((await sceneOf(fbx)).objects).toEqual([{ name: 'fine' }]);
  });

  it("morphs by a blend shape's saved weight, and by its curve", async () => {
    const fbx = new Fbx();
    const blend = fbx.add('Deformer', '', 'BlendShape', [], fbx.geometry(fbx.model('a')));
    const channel = fbx.add('Deformer', 'smile', 'BlendShapeChannel', [record('DeformPercent', [25])], blend);
    fbx.add(
      'Geometry',
      '',
      'Shape',
      [record('Indexes', [Int32Array.of(1)]), record('Vertices', [Float64Array.of(0, 0, 4)])],
      channel,
    );
    fbx.animate(
      'grin',
      channel,
      ['DeformPercent', 'DeformPercent', 'd|DeformPercent'],
      [
        [0, 0],
        [1, 100],
      ],
    );
    const scene = await sceneOf(fbx);
    expect([cornersAt(scene), cornersAt(scene, 0.5)]).toEqual(['0,0,0 1,0,1 0,1,0', '0,0,0 1,0,2 0,1,0']);
  });

  it('reads version 6, which has its mesh in the model and its settings among the objects', async () => {
    const { scene } = await read(
      'a.fbx',
      `; FBX 6.1.0 project file
      Objects: {
        Model: "Model::old", "Mesh" {
          Properties60: { Property: "Lcl Translation", "Lcl Translation", "A+",0,0,1 }
          Vertices: 0,0,0,1,0,0,0,1,0,0,0,0
            ,0,0,0,0,0,0,0,0,0
          PolygonVertexIndex: 0,1,-3
        }
        GlobalSettings: { Properties60: { Property: "UpAxis", "int", "",2  Property: "UnitScaleFactor", "double", "",100 } }
      }
      Connections: { Connect: "OO", "Model::old", "Model::Scene" }`,
    );
    expect(scene).toMatchObject({ up: [0, 0, 1], metresPerUnit: 1, objects: [{ name: 'old' }] });
    expect(cornersAt(scene)).toBe('0,0,1 1,0,1 0,1,1');
  });
});

describe('materials', () => {
  it('is neither black nor glowing for want of its images, or for a layer of colours that was never painted', async () => {
    const fbx = new Fbx();
    const model = fbx.model('a');
    fbx.geometry(model);
    const material = fbx.material(model, { DiffuseColor: [0, 0, 0], EmissiveColor: [1, 1, 1] });
    for (const slot of ['DiffuseColor', 'EmissiveColor']) fbx.texture(material, slot, 'gone.png');
    fbx.geometry(fbx.model('b'), [layer('Color', 'AllSame', { Colors: [0, 0, 0, 1] })]);
    const [a, b] = (await sceneOf(fbx)).instances;
    expect([a.material.color, a.material.emissive, b.mesh.colors]).toEqual([undefined, undefined, undefined]);
  });

  it("uses a texture's own set of coordinates, scale and offset", async () => {
    const fbx = new Fbx();
    const model = fbx.model('a');
    fbx.geometry(model, [
      layer('UV', 'AllSame', { UV: [9, 9] }, 'first'),
      layer('UV', 'ByVertice', { UV: [0, 0, 1, 0, 0, 1] }, 'second'),
    ]);
    fbx.texture(
      fbx.material(model, {}),
      'DiffuseColor',
      't.png',
      { UVSet: 'second', Scaling: [2, 3, 1], Translation: [0.5, 0.25, 0] },
      RED,
    );
    expect(placedUvs((await sceneOf(fbx)).instances[0])).toBe('0.5,0.75 2.5,0.75 0.5,-2.25');
  });

  it("takes Blender's colours as linear, its roughness and metallic, and a map of opacity", async () => {
    const fbx = new Fbx({}, 'Blender (stable FBX IO)');
    const model = fbx.model('a');
    fbx.geometry(model);
    const material = fbx.material(model, { DiffuseColor: [0.5, 0.5, 0.5], ShininessExponent: 25, ReflectionFactor: 1 });
    fbx.texture(
      material,
      'TransparencyFactor',
      't.png',
      {},
      png(2, 1, (x) => [9, 9, 9, 255 * x]),
    );
    expect((await sceneOf(fbx)).instances[0].material).toMatchObject({
      color: [0.5, 0.5, 0.5],
      roughness: 0.5,
      metallic: 1,
      alphaMode: 'mask',
    });
  });
});

describe('bad files', () => {
  const broken = (change) => {
    const fbx = new Fbx();
    change(fbx, fbx.model('a'));
    return fbx.binary();
  };
  const bomb = broken((fbx, model) => fbx.geometry(model, [], Array(3e5).fill(0)));

  it.each([
    [broken(() => {}), 'empty-scene: a.fbx, scene: it holds no surface'],
    [
      broken((fbx, model) => fbx.geometry(model, [], undefined, [[0, 1, 3]])),
      'malformed-file: a.fbx, object "a": vertex index 3 is out of range',
    ],
    [
      broken((fbx, model) => fbx.connect(model, fbx.model('b', {}, model))),
      'malformed-file: a.fbx, connections: a model is its own ancestor',
    ],
    [
      bomb.map((byte, i) => (i > bomb.length / 2 && i < bomb.length / 2 + 9 ? 255 : byte)),
      'an array does not hold the 2400000 bytes',
    ],
    [
      fullFbx().text().replace('a: 0,0,0,1,', 'a: 0,0,0,1,5,'),
      'an array counts 9 numbers, but has 10. If it has decimal commas',
    ],
    ['<!doctype html>', 'this is an HTML or XML page'],
  ])('refuses case %#', async (contents, message) => {
    expect(await failure(read('a.fbx', contents))).toContain(message);
  });

  it.each([
    [{ unpackedBytes: 1e6 }, bomb],
    [{ nesting: 2 }, fullFbx().text()],
    [
      { triangles: 1 },
      broken((fbx, model) =>
        fbx.geometry(model, [], undefined, [
          [0, 1, 2],
          [0, 1, 2],
        ]),
      ),
    ],
  ])('obeys the limit %j', async (limits, contents) => {
    expect(await failure(readModel(toBytes(contents), { name: 'a.fbx', limits }))).toMatch(
      new RegExp(`^limit-exceeded: .* ${Object.keys(limits)} limit`),
    );
  });
});
