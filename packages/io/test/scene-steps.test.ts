// FBX, COLLADA, USD and 3MF are read in short steps, and in time that follows their size.

import { runStepsSync } from '@zb/geometry/internal';
import { buildKeyframes, extractLegacyTakes } from '@zb/vendor/fbx';
import { describe, expect, it, vi } from 'vitest';
import { readModel } from '../src';
import { curveOf, takeCurveOf } from '../src/models/fbx/curves';
import { FbxFile } from '../src/models/fbx/file';
import { record as node } from '../src/models/fbx/records';
import { SceneBuilder } from '../src/models/graph/builder';
import { PointWeights, deformerOf } from '../src/models/graph/deformer';
import { sortedInSteps } from '../src/models/graph/sort';
import { Source } from '../src/models/source';
import { CrateBytes } from '../src/models/usd/crate-bytes';
import { unpackLz4 } from '../src/models/usd/lz4';
import { archive, meshObject, model } from './3mf-builder';
import { animation, collada, geometry, INSTANCE } from './collada-builder';
import { Fbx, properties, record } from './fbx-builder';
import { cornersAt } from './posed';
import { read, toBytes, worldCorners } from './support';

const listOf = (length, make) => Array.from({ length }, (_, i) => make(i));
const builder = () => new SceneBuilder(new Source(new Uint8Array()));
const SECOND = 46186158000;
const RISING = [
  [0, 0],
  [1, 2],
];

function counted(steps) {
  for (let count = 0; ; count++) {
    const { done, value } = steps.next();
    if (done) return { count, value };
  }
}

describe('there are steps within', () => {
  const LONG = 2 ** 18;

  it('a sort, which is stable', () => {
    const items = listOf(2 ** 16, (i) => [(i * 7919) % 1000, i]);
    const { count, value } = counted(sortedInSteps(items, (a, b) => a[0] - b[0]));
    expect(count).toBeGreaterThan(2);
    expect(String(value)).toBe(String(items.toSorted((a, b) => a[0] - b[0])));
  });

  it('the keys of one node, even if few lie in its clip', () => {
    const scene = builder();
    const keys = listOf(LONG, (i) => -i);
    const baking = scene.bake(scene.addNode({}), keys, { start: 0, end: 0 }, () => ({}));
    expect(counted(baking).count).toBeGreaterThan(8);
  });

  it('the corners of few faces', () => {
    const corners = listOf(LONG, (i) => i % 4);
    const normals = { values: [0, 0, 1, 0, 1, 0], stride: 3, per: 'face' };
    const polygons = { positions: new Float64Array(12), corners, sizes: [40_000, 0, LONG - 40_000], lines: true };
    const { count, value } = counted(builder().split({ ...polygons, normals: { ...normals, indices: [0, 0, 1] } }, ''));
    expect(count).toBeGreaterThan(8);
    expect([...value[0].mesh.lines.subarray(39_998, 40_002)]).toEqual([2, 3, 4, 5]);
    expect([...value[0].mesh.normals.subarray(9, 15)]).toEqual([0, 0, 1, 0, 1, 0]);
  });

  it("a skin's weights", () => {
    const piece = { mesh: { positions: [] }, points: new Uint32Array(LONG) };
    expect(counted(deformerOf(piece, new PointWeights(1, 0), [])).count).toBeGreaterThan(8);
  });

  it("an FBX's objects", () => {
    const objects = node(
      'Objects',
      [],
      listOf(2 ** 14, (i) => node('Model', [i + 1])),
    );
    expect(counted(FbxFile.of({ version: 7400, nodes: [objects] })).count).toBeGreaterThan(8);
  });

  it('one repeat of LZ4', () => {
    const block = Uint8Array.from([0x3f, 1, 2, 3, 3, 0, ...Array(2 ** 14).fill(255), 0, 0x10, 9]);
    const out = new Uint8Array(3 + 19 + 255 * 2 ** 14 + 1);
    const { count, value } = counted(unpackLz4(block, out));
    expect([count, value]).toEqual([3, out.length]);
    expect(out.findIndex((byte, i) => byte !== 1 + (i % 3))).toBe(out.length - 1);
    expect(runStepsSync(unpackLz4(block, out.subarray(2)))).toBe(-1);
  });

  it("a crate's integers", () => {
    // Each is 3 more than the last, which takes two bits of zeros.
    const length = 4 * (1 + 19 + 255 * 256);
    const block = [0, 0x5f, 3, 0, 0, 0, 0, 1, 0, ...Array(256).fill(255), 0];
    const bytes = Uint8Array.from([...new Uint8Array(BigInt64Array.of(BigInt(block.length)).buffer), ...block]);
    const { count, value } = counted(new CrateBytes(builder(), bytes, '').integers(length));
    expect(count).toBeGreaterThan(4);
    expect(value.findIndex((each, i) => each !== 3 * (i + 1))).toBe(-1);
  });

  it("a 3MF's build items, before any is placed", async () => {
    const { signal } = new AbortController();
    const checks = vi.spyOn(signal, 'throwIfAborted');
    const file = archive(model(meshObject('id="1" type="other"'), '<item objectid="1"/>'.repeat(500)));
    await readModel(file, { name: 'a.3mf', signal }).catch(() => undefined);
    expect(checks.mock.calls.length).toBeGreaterThan(500);
  });
});

describe('a long curve of an FBX, built in stretches, has the keys of one built whole', () => {
  const COUNT = 9000;
  const [times, values] = [listOf(COUNT, (i) => 1e9 * (i + (i % 3) / 4)), listOf(COUNT, (i) => (i * 37) % 101)];

  it('in version 7', () => {
    const flags = [0x8, 0x6108, 0x208, 0x4, 0x408, 0x2, 0x8];
    const lists = { KeyTime: times, KeyValueFloat: values, KeyAttrFlags: listOf(COUNT, (i) => flags[i % 7]) };
    const curve = node(
      'AnimationCurve',
      [],
      Object.entries(lists).map(([name, list]) => node(name, list)),
    );
    const { count, value } = counted(curveOf(curve, 'd|X'));
    expect(count).toBeGreaterThan(2);
    const whole = buildKeyframes(times, values, (i) => ({ flags: flags[i % 7], data: [0, 0, 0, 0] }));
    expect(JSON.stringify(value.keys)).toBe(JSON.stringify(whole));
  });

  it('in version 6', () => {
    const modes = [['U', 'a', 'n'], ['L'], ['U', 's', 85, 2, 'a', 0.2, 0.3], ['U', 'a', 'n'], ['C', 'n']];
    const list = times.flatMap((time, i) => [time, values[i], ...modes[i % 5]]);
    const channel = node('Channel', ['X'], [node('KeyCount', [COUNT]), node('Key', list)]);
    const takes = node('Takes', [], [node('Take', [], [node('Model', ['m'], [channel])])]);
    const file = runStepsSync(FbxFile.of({ version: 6100, nodes: [] }));
    const objects = { ...file.view(), objectEntries: [{ id: 1, legacyName: 'm' }] };
    const [whole] = extractLegacyTakes({ version: 6100, nodes: [takes] }, objects, false);
    const { count, value } = counted(takeCurveOf(file, channel, 'd|X'));
    expect(count).toBeGreaterThan(2);
    expect(JSON.stringify(value.keys)).toBe(JSON.stringify(whole.unsupportedCurveNodes[0].curves[0].keys));
  });
});

describe('an FBX', () => {
  it('adds a layer by its weight, and passes a moving scale to a child that has no curve', async () => {
    const fbx = new Fbx();
    const parent = fbx.model('parent');
    fbx.geometry(fbx.model('child', { InheritType: 0, 'Lcl Translation': [1, 0, 0] }, parent));
    const stack = BigInt(100 + fbx.objects.length);
    fbx.animate('grow', parent, ['S', 'Lcl Scaling', 'd|X'], RISING);
    const layer = fbx.add('AnimationLayer', 'more', '', [properties({ Weight: 50 })], stack);
    fbx.connect(fbx.add('AnimationCurveNode', 'T', '', [properties({ 'd|Z': 6 })], layer), parent, 'Lcl Translation');
    expect(cornersAt((await read('a.fbx', fbx.text())).scene, 1)).toBe('2,0,3 4,0,3 2,1,3');
  });

  it('of version 5 keeps apart the materials of one name, and has a take of the keys in its models', async () => {
    const keys = `Channel: "Transform" { Channel: "T" { Channel: "Z" { KeyCount: 2 Key: 0,0,L,${SECOND},2,L } } }`;
    const models = listOf(
      70,
      (i) => `Model: "Model::m${i}" { Vertices: 0,0,0,1,0,0,0,1,0 PolygonVertexIndex: 0,1,-3 ${i === 69 ? keys : ''}
        Material: "paint" { Diffuse: ${i < 64 ? '1,0,0' : '0,0,1'} } }\n`,
    );
    const { scene } = await read('a.fbx', `; FBX 5.0.0\n${models.join('')}`);
    expect([0, 64].map((i) => scene.instances[i].material.color)).toEqual([
      [1, 0, 0],
      [0, 0, 1],
    ]);
    expect(cornersAt(scene, 0.5).split(' ').slice(-4)).toEqual(['0,1,0', '0,0,1', '1,0,1', '0,1,1']);
  });

  it('makes a cone of a NURBS surface, with triangles at its tip and one normal at its seam', async () => {
    const fbx = new Fbx();
    const rim = [1, 0, 0, 1, 0, 1, 0, 1, -1, 0, 0, 1, 0, -1, 0, 1];
    const fields = {
      NurbsSurfaceOrder: [2, 2],
      Dimensions: [4, 2],
      Step: [1, 2],
      Form: ['Periodic', 'Open'],
      Points: [Float64Array.from([...rim, ...listOf(4, () => [0, 0, 1, 1]).flat()])],
      KnotVectorU: [Float64Array.of(-1, 0, 1, 2, 3, 4, 5)],
      KnotVectorV: [Float64Array.of(0, 0, 1, 1)],
    };
    const records = Object.entries(fields).map(([name, values]) => record(name, values));
    fbx.add('Geometry', '', 'NurbsSurface', records, fbx.model('cone'));
    const { scene } = await read('a.fbx', fbx.text());
    const corners = worldCorners(scene);
    expect(corners).toHaveLength(3 * (8 + 4));
    for (const [x, y, z] of corners) expect(Math.abs(x) + Math.abs(y) + z).toBeCloseTo(1);
    const { indices, normals } = scene.instances[0].mesh;
    const seam = [...indices].filter((_, i) => corners[i][0] === 1);
    expect(new Set(seam).size).toBe(2);
    expect(new Set(seam.map((vertex) => String(normals.subarray(3 * vertex, 3 * vertex + 3)))).size).toBe(1);
  });
});

it('keeps characters whole and counts lines all through a long text', async () => {
  const start = `#usda 1.0\r\n${'\r\n'.repeat(70_000)}def "a" {}\r${' '.repeat(2 ** 22 - 140_033)}def Cube "`;
  const text = `${start}ééé" {}\n`;
  expect((await read('a.usda', text)).scene.objects).toEqual([{ name: 'ééé' }]);
  await expect(read('a.usda', `${text}?`)).rejects.toThrow('line 70004');
});

// Last, since V8 stays slow once the iterator of arrays has been replaced.
describe('four times the file takes four times the work, with many', () => {
  /** The sizes of all the lists that are gone through. */
  async function workOf(name, contents) {
    const bytes = toBytes(contents);
    let work = 0;
    const restore = [
      [Array.prototype, 'filter'],
      [Array.prototype, Symbol.iterator],
      [Map.prototype, 'values'],
    ].map(([owner, key]) => {
      const original = owner[key];
      owner[key] = function (callback) {
        work += this.length ?? this.size;
        return original.call(this, callback);
      };
      return () => (owner[key] = original);
    });
    await readModel(bytes, { name }).finally(() => restore.forEach((each) => each()));
    return work;
  }
  const fbxOf = (add) => (count) => {
    const fbx = new Fbx();
    const shape = fbx.geometry(fbx.model('first'));
    listOf(count, () => add(fbx, fbx.model('next'), shape));
    return fbx.text();
  };
  const clip = (i) => `<animation_clip><instance_animation url="#motion${i}"/></animation_clip>`;
  const motion = (i) => animation(`n${i}/t.X`, [0], [1]).replace('"motion"', `"motion${i}"`);

  it.each([
    ['materials', 'a.fbx', fbxOf((fbx, each, shape) => (fbx.connect(shape, each), fbx.material(each, {})))],
    ['clips', 'a.fbx', fbxOf((fbx, each) => fbx.animate('', each, ['T', 'Lcl Translation', 'd|X'], [[0, 1]]))],
    [
      'clips',
      'a.dae',
      (count) =>
        collada(
          `${geometry()}${listOf(count, motion).join('')}<library_animation_clips>${listOf(count, clip).join('')}</library_animation_clips>`,
          listOf(count, (i) => `<node id="n${i}"><translate sid="t">0 0 0</translate>${INSTANCE}</node>`).join(''),
        ),
    ],
    [
      'members of a collection',
      'a.usda',
      (count) => `#usda 1.0\ndef "all" {
        rel material:binding:collection:some = [</all.collection:some>, </paint>]
        rel collection:some:includes = [${listOf(count, (i) => `</all/p${i}>`)}]
        ${listOf(count, (i) => `def Plane "p${i}" {}`).join('\n')}
      }`,
    ],
  ])('%s in %s', async (_, name, make) => {
    await read(name, make(1));
    expect((await workOf(name, make(200))) / (await workOf(name, make(50)))).toBeLessThan(4.5);
  });
});
