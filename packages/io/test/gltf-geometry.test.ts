import { Document, NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import { fitCamera, mirrors, summarizeScene } from '@zb/geometry';
import { normalMatrix, transformDirection, transformPoint, translation } from '@zb/math';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { describe, expect, it } from 'vitest';
import { readModel } from '../src';
import { Gltf, TRIANGLE } from './gltf-builder';
import { swatch } from './pictures';
import { failure, read, resolverOf, rounded, signedAreas, toBytes, worldCorners } from './support';

const QUARTER_TURN = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
const cornersOf = async (gltf) => rounded(worldCorners((await gltf.read()).scene)).join(' ');

describe('containers', () => {
  const gltf = new Gltf().show();
  const base64 = `data:application/octet-stream;base64,${Buffer.from(gltf.binary).toString('base64')}`;
  const { resolve } = resolverOf({ 'bin/é 1.bin': gltf.binary, '100%.bin': gltf.binary });

  it.each([
    ['a.glb', gltf.glb()],
    ['upload', gltf.glb()],
    ['a.gltf', gltf.glb()],
    ['upload', gltf.text(base64)],
    ['a.gltf', `\ufeff${gltf.text('bin/%C3%A9%201.bin').replaceAll('\n', '\r\n')}`],
    ['a.gltf', gltf.text('.\\bin\\é 1.bin')],
    ['a.gltf', gltf.text('100%.bin')],
  ])('reads %s (%#)', async (name, contents) => {
    const bytes = toBytes(contents).slice();
    const { scene, warnings } = await readModel(bytes, { name, resolve });
    bytes.fill(0);
    expect([worldCorners(scene).flat(), scene.metresPerUnit, warnings]).toEqual([TRIANGLE, 1, []]);
  });

  it.each([
    [gltf.glb().slice(0, -4), /^truncated-file: a.gltf, byte \d+: the header counts/],
    [gltf.text(base64).slice(0, 80), /^truncated-file: a.gltf, JSON/],
    [gltf.text(base64.slice(0, -8)), /^truncated-file: a.gltf, bufferViews\[0\]/],
    [gltf.text('gone.bin'), /^file-access: a.gltf, buffers\[0\]: cannot read "gone.bin", because it was not found/],
    [gltf.glb().with(4, 1), /^unknown-format: .*glTF 1/],
    ['{"name": "a package"}', /^malformed-file: .*not glTF/],
    ['<!DOCTYPE html>', /^malformed-file: .*HTML/],
  ])('refuses a broken one (%#)', async (contents, message) => {
    expect(await failure(read('a.gltf', contents))).toMatch(message);
  });
});

it('makes triangles with no material white, but gives such lines and points no colour', async () => {
  const { scene } = await new Gltf().show().show({ mode: 3 }).show({ mode: 0 }).read();
  expect(scene.instances.map(({ material }) => material.color)).toEqual([[1, 1, 1], undefined, undefined]);
});

describe('nodes', () => {
  it('makes an object of each mesh node of the default scene, depth first, sharing meshes', async () => {
    const gltf = new Gltf();
    const mesh = gltf.mesh({}, { name: 'wheel' });
    gltf.json.nodes = [
      { mesh, name: 'unseen' },
      { mesh, name: 'twin', translation: [0, 0, 5] },
      { mesh, translation: [1, 0, 0] },
      { mesh, name: 'twin', children: [2], translation: [10, 0, 0], rotation: QUARTER_TURN, scale: [2, 3, 1] },
    ];
    Object.assign(gltf.json, { scene: 1, scenes: [{ nodes: [0] }, { nodes: [3, 1] }] });
    const { objects, instances } = (await gltf.read()).scene;
    expect(objects.map(({ name }) => name)).toEqual(['twin', 'wheel', 'twin']);
    expect(instances.map(({ object }) => object)).toEqual([1, 2, 3]);
    expect(new Set(instances.map(({ mesh }) => mesh)).size).toBe(1);
    expect(await cornersOf(gltf)).toBe('10,0,0 10,2,0 7,0,0 10,2,0 10,4,0 7,2,0 0,0,5 1,0,5 0,1,5');
  });

  it('leaves out a node that is not visible, with all below it', async () => {
    const visibility = (visible) => ({ KHR_node_visibility: { visible } });
    const gltf = new Gltf()
      .show({}, { name: 'off', children: [1], extensions: visibility(false) })
      .show({}, { name: 'below', extensions: visibility(true) })
      .show({}, { name: 'on', extensions: visibility(true) });
    expect((await gltf.read()).scene.objects).toEqual([{ name: 'on' }]);
  });

  it('keeps a matrix that shears and flattens, in float64', async () => {
    const matrix = [1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 0, 0, 1e9 + 0.25, 0, 0, 1];
    expect([...(await new Gltf().show({}, { matrix }).instance()).transform]).toEqual(matrix);
  });

  it('follows a chain of 20,000 nodes', async () => {
    const gltf = new Gltf().show();
    for (let i = 0; i < 20_000; i++) gltf.add('nodes', { children: [i], translation: [1, 0, 0] });
    const { resolve } = resolverOf({ b: gltf.binary });
    const { scene } = await readModel(toBytes(gltf.text('b')), { format: 'gltf', resolve });
    expect(scene.instances[0].transform[12]).toBe(20_000);
  });

  it('places GPU instances under their node, as one object', async () => {
    const gltf = new Gltf();
    const attributes = {
      TRANSLATION: gltf.accessor([0, 0, 0, 5, 0, 0]),
      ROTATION: gltf.accessor(Int8Array.of(0, 0, 0, 127, 0, 0, 127, 0), 'VEC4', { normalized: true }),
    };
    gltf.show({}, { scale: [2, 2, 2], extensions: { EXT_mesh_gpu_instancing: { attributes } } });
    expect(await cornersOf(gltf)).toBe('0,0,0 2,0,0 0,2,0 10,0,0 8,0,0 10,-2,0');
    const { objects, instances } = (await gltf.read()).scene;
    expect([objects.length, instances[0].mesh === instances[1].mesh]).toEqual([1, true]);
  });

  it('hears a signal among a million GPU instances, and gives their transforms no buffer each', async () => {
    const copied = (count) => {
      const gltf = new Gltf();
      const TRANSLATION = gltf.add('accessors', { type: 'VEC3', componentType: 5126, count });
      return gltf.show({}, { extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION } } } });
    };
    const { instances } = (await copied(2000).read()).scene;
    expect(new Set(instances.map(({ transform }) => transform.buffer)).size).toBeLessThan(20);
    // The signal fires once it has been asked more often than the rest of the reading asks.
    const controller = new AbortController();
    let asked = 0;
    controller.signal.throwIfAborted = () => {
      if (++asked > 50) throw new DOMException('Stopped', 'AbortError');
    };
    await copied(1).read({ signal: controller.signal });
    asked = 0;
    await expect(copied(1e6).read({ signal: controller.signal })).rejects.toThrow('Stopped');
  });

  it('gives cameras that see what the file says, whatever the scale of their nodes', async () => {
    const gltf = new Gltf().show();
    gltf.json.cameras = [
      { name: 'lens', type: 'perspective', perspective: { yfov: Math.PI / 2, znear: 0.5 } },
      { type: 'orthographic', orthographic: { xmag: 1, ymag: 3, znear: 0, zfar: 9 } },
      { type: 'perspective', perspective: { yfov: 0, znear: 1 } },
    ];
    for (const camera of [2, 1, 0])
      gltf.add('nodes', { camera, translation: [1, 0, 4], rotation: QUARTER_TURN, scale: [3, 3, 3] });
    const { scene, warnings } = await gltf.read();
    const [lens, plan] = scene.cameras;
    expect(lens).toMatchObject({ name: 'lens', camera: { eye: [1, 0, 4], fov: 90, near: 0.5 } });
    expect(plan).toMatchObject({ name: 'camera 1', camera: { orthoHeight: 6, far: 9 } });
    for (const { camera } of scene.cameras) {
      expect(rounded([transformPoint(fitCamera(scene, 1, camera).view, [0, 2, 0])])).toEqual([[2, 1, -4]]);
    }
    expect([scene.camera, warnings]).toEqual([undefined, [expect.stringContaining('cameras[2]')]]);
  });

  it.each([
    { type: 'perspective', perspective: { yfov: Math.PI / 2, aspectRatio: 2, znear: 0.5 } },
    { type: 'orthographic', orthographic: { xmag: 8, ymag: 4, znear: 0, zfar: 9 } },
  ])("holds the whole of a $type camera's frame in a picture of any shape", async (json) => {
    const gltf = new Gltf().show();
    gltf.add('nodes', { camera: gltf.add('cameras', json), translation: [0, 0, 4] });
    const { scene } = await gltf.read();
    const corner = (aspect) => {
      const { view, projection } = fitCamera({ ...scene, camera: scene.cameras[0].camera }, aspect);
      return transformPoint(projection, transformPoint(view, [8, 4, 0])).slice(0, 2);
    };
    expect(rounded([1, 2, 4].map(corner)).join(' ')).toBe('1,0.5 1,1 0.5,1');
  });
});

describe('primitives', () => {
  const shape = (mode, positions) => {
    const gltf = new Gltf();
    return gltf.show({ mode, attributes: { POSITION: gltf.accessor(positions) } });
  };

  it.each([
    [0, 'points', '0,1,2'],
    [1, 'lines', '0,1'],
    [2, 'lines', '0,1,1,2,2,0'],
    [3, 'lines', '0,1,1,2'],
  ])('reads mode %i as %s', async (mode, list, expected) => {
    const { mesh } = await shape(mode, TRIANGLE).instance();
    expect([mesh[list].join(), mesh.indices.length]).toEqual([expected, 0]);
  });

  it.each([
    [5, [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0]],
    [6, [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, -1, 0, 0]],
  ])('winds every triangle of mode %i alike', async (mode, positions) => {
    expect(signedAreas((await shape(mode, positions).read()).scene)).toEqual([0.5, 0.5, 0.5]);
  });

  it('is flat where it has no normals, at any size, and keeps its vertices', async () => {
    const gltf = new Gltf();
    gltf.show({
      indices: gltf.accessor(
        new Uint8Array(3 * 260_000).map((_, i) => i % 3),
        'SCALAR',
      ),
    });
    const { scene } = await gltf
      .show()
      .show({ attributes: { NORMAL: gltf.accessor(TRIANGLE) } })
      .read();
    expect(scene.instances.map(({ mesh }) => `${mesh.flat} ${mesh.positions.length}`)).toEqual([
      'true 9',
      'true 9',
      'undefined 9',
    ]);
  });

  it('reads interleaved and quantized attributes', async () => {
    const gltf = new Gltf();
    const bufferView = gltf.view(
      Int8Array.of(0, 0, 0, 0, 0, 0, 127, 0, 9, 0, 0, 0, 0, -128, 0, 0, 0, 7, 0, 0, 127, 0, 0, 0),
      { byteStride: 8 },
    );
    const interleaved = { bufferView, componentType: 5120, type: 'VEC3', count: 3 };
    const attributes = {
      POSITION: gltf.add('accessors', interleaved),
      NORMAL: gltf.add('accessors', { ...interleaved, byteOffset: 4, normalized: true }),
      TANGENT: gltf.accessor([1, 0, 0, 1, NaN, 0, 0, 1, 0, 1, 0, -1], 'VEC4'),
      COLOR_0: gltf.accessor(Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 0, 0, 0, 255, 255), 'VEC4', { normalized: true }),
      TEXCOORD_0: gltf.accessor([0, 0, 1, 0, 0, 2], 'VEC2'),
      TEXCOORD_1: gltf.accessor(Uint16Array.of(65535, 0, 0, 0, 0, 65535), 'VEC2', { normalized: true }),
    };
    const { mesh } = await gltf
      .show({ attributes, indices: gltf.accessor(Uint8Array.of(2, 0, 1), 'SCALAR') })
      .instance();
    expect(mesh).toMatchObject({
      indices: Uint32Array.of(2, 0, 1),
      positions: Float32Array.of(0, 0, 0, 9, 0, 0, 0, 7, 0),
      normals: Float32Array.of(0, 0, 1, 0, -1, 0, 1, 0, 0),
      tangents: Float32Array.of(1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, -1),
      colors: Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1),
      alphas: Float32Array.of(1, 0, 1),
      uvs: [Float32Array.of(0, 0, 1, 0, 0, 2), Float32Array.of(1, 0, 0, 0, 0, 1)],
    });
  });

  it('reads a third set of texture coordinates, and the glow of points', async () => {
    const gltf = new Gltf();
    const sets = [0, 1, 2].map((set) => [`TEXCOORD_${set}`, gltf.accessor(Array(6).fill(set), 'VEC2')]);
    const emissiveTexture = { ...gltf.texture(swatch(255, 255, 255, 255)), texCoord: 2 };
    const material = gltf.add('materials', { emissiveFactor: [1, 0.5, 0], emissiveTexture });
    const points = await gltf.show({ attributes: Object.fromEntries(sets), material, mode: 0 }).instance();
    expect(points.mesh.uvs.map(([u]) => u)).toEqual([0, 1, 2]);
    expect(points.material).toMatchObject({ emissive: [1, 0.5, 0], emissiveMap: { uvSet: 2 } });
  });

  it('applies sparse values to an accessor that has an offset of its own', async () => {
    const gltf = new Gltf();
    const indices = { bufferView: gltf.view(Uint8Array.of(1)), componentType: 5121 };
    const sparse = { count: 1, indices, values: { bufferView: gltf.view(Float32Array.of(4, 5, 6)) } };
    const POSITION = gltf.accessor([9, 9, 9, ...TRIANGLE], 'VEC3', { byteOffset: 12, count: 3, sparse });
    expect(await cornersOf(gltf.show({ attributes: { POSITION } }))).toBe('0,0,0 4,5,6 0,1,0');
  });

  it("morphs by the node's weights, or else the mesh's", async () => {
    const gltf = new Gltf();
    const targets = [
      [0, 0, 2, 0, 0, 0, 0, 0, 0],
      [0, 0, 0, 4, 0, 0, 0, 0, 0],
    ].map((offsets) => ({ POSITION: gltf.accessor(offsets) }));
    const mesh = gltf.mesh({ targets }, { weights: [0.5, 0] });
    gltf.json.nodes = [{ mesh }, { mesh, weights: [0, 0.25] }];
    expect(await cornersOf(gltf)).toBe('0,0,1 1,0,0 0,1,0 0,0,0 2,0,0 0,1,0');
  });

  const rigged = (joint) => {
    const gltf = new Gltf();
    const attributes = {
      NORMAL: gltf.accessor([1, 0, 0, 1, 0, 0, 1, 0, 0]),
      JOINTS_0: gltf.accessor(Uint8Array.of(0, 9, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0), 'VEC4'),
      WEIGHTS_0: gltf.accessor([1, 0, 0, 0, 0.1, 0.1, 0, 0, 0.5, 0, 0, 0], 'VEC4'),
    };
    const inverseBindMatrices = gltf.accessor([...translation([0, 0, 0]), ...translation([0, 0, -2])], 'MAT4');
    const skin = gltf.add('skins', { joints: [1, 2], inverseBindMatrices });
    gltf.show({ attributes }, { skin, translation: [100, 0, 0] });
    gltf.json.nodes.push({ children: [2], ...joint }, { translation: [0, 0, 6] });
    return gltf;
  };

  it("skins with normalised weights, and ignores the mesh's own node", async () => {
    const gltf = rigged({ rotation: QUARTER_TURN });
    expect(await cornersOf(gltf)).toBe('0,0,0 0,1,2 -1,0,4');
    expect((await gltf.instance()).mesh.normals[1]).toBeCloseTo(1);
  });

  it('does not turn a mirrored skin inside out', async () => {
    const { scene } = await rigged({ scale: [-1, 1, 1] }).read();
    const [{ mesh, transform }] = scene.instances;
    // Under a mirroring transform, the clockwise side is the front.
    expect([signedAreas(scene), mirrors(transform)]).toEqual([[-0.5], true]);
    expect(transformDirection(normalMatrix(transform), mesh.normals)[0]).toBe(-1);
  });

  it('keeps normals square to a surface that a joint stretches', async () => {
    const gltf = rigged({ scale: [3, 1, 1] });
    gltf.json.meshes[0].primitives[0].attributes.NORMAL = gltf.accessor([1, 1, 0, 1, 1, 0, 1, 1, 0]);
    const [x, y, z] = (await gltf.instance()).mesh.normals;
    expect([y / x, z]).toEqual([expect.closeTo(3), 0]);
  });
});

describe('compression', () => {
  async function compressed(extension) {
    await MeshoptEncoder.ready;
    const document = new Document();
    const buffer = document.createBuffer();
    const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
    const primitive = document
      .createPrimitive()
      .setAttribute('POSITION', accessor('VEC3', Float32Array.of(0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0)))
      .setIndices(accessor('SCALAR', Uint16Array.of(0, 1, 2, 0, 2, 3)));
    document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
    document.createExtension(extension).setRequired(true);
    const encoders = { 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder };
    const glb = await new NodeIO().registerExtensions([extension]).registerDependencies(encoders).writeBinary(document);
    return Buffer.from(glb).toString('latin1');
  }

  it.each([
    ['as a strip', ['"mode":4', '"mode":5']],
    ['with no indices', ['"indices"', '"unknown"']],
  ])('reads the triangles of a Draco primitive that is declared %s', async (_, [stated, restated]) => {
    const text = await compressed(KHRDracoMeshCompression);
    expect(text).toContain(stated);
    const { scene } = await read('a.glb', Buffer.from(text.replace(stated, restated), 'latin1'));
    expect(signedAreas(scene)).toEqual([2, 2]);
  });

  it.each([
    ['KHR_draco_mesh_compression', KHRDracoMeshCompression],
    ['EXT_meshopt_compression', EXTMeshoptCompression],
    ['KHR_meshopt_compression', EXTMeshoptCompression],
  ])('reads %s, and refuses it damaged', async (name, extension) => {
    const text = (await compressed(extension)).replaceAll(extension.EXTENSION_NAME, name);
    expect(text).toContain(name);
    const glb = Buffer.from(text, 'latin1');
    const { scene, warnings } = await read('a.glb', glb);
    expect([signedAreas(scene), summarizeScene(scene).bounds.max, warnings]).toEqual([[2, 2], [2, 2, 0], []]);
    expect(await failure(read('a.glb', glb.fill(7, text.indexOf('BIN\0') + 4)))).toMatch(/^malformed-file: a.glb/);
  });
});

describe('files that lie', () => {
  it.each([
    [(json) => (json.nodes[0].children = [0]), /malformed-file.*nodes\[0\].*cycle/],
    [(json) => json.nodes.push({ children: [2] }, { children: [1] }), /malformed-file.*cycle/],
    [(json) => json.nodes.push({ children: [0] }, { children: [0] }), /malformed-file.*two parents/],
    [(json) => (json.nodes[0].mesh = 4), /malformed-file.*meshes\[4\]/],
    [(json) => (json.nodes[0].scale = [1, null, 1]), /malformed-file.*nodes\[0\].scale/],
    [(json) => (json.accessors[0].count = 4), /malformed-file.*need 48 bytes, but its buffer view has 36/],
    [(json) => (json.accessors[0].count = -1), /malformed-file.*accessors\[0\].count/],
    [(json) => (json.bufferViews[0].byteLength = 1e12), /malformed-file.*bufferViews\[0\]/],
    [(json) => (json.accessors[0] = { type: 'VEC3', componentType: 5126, count: 1e9 }), /limit-exceeded.*256 MiB/],
    [
      (json, gltf) => (json.meshes[0].primitives[0].indices = gltf.accessor(Uint8Array.of(0, 1, 3), 'SCALAR')),
      /index 3 is out/,
    ],
    [
      (json, gltf) => (json.meshes[0].primitives[0].attributes.NORMAL = gltf.accessor([0, 0, 1])),
      /1 elements, where 3/,
    ],
    [
      (json, gltf) => {
        const SCALE = gltf.add('accessors', { type: 'VEC3', componentType: 5126, count: 2e6 });
        json.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes: { SCALE } } };
      },
      /limit-exceeded.*1048576/,
    ],
  ])('gives a typed error (%#)', async (change, message) => {
    const gltf = new Gltf().show();
    change(gltf.json, gltf);
    expect(await failure(gltf.read())).toMatch(message);
  });
});
