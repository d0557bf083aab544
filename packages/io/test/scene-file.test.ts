import { sceneBounds } from '@zb/geometry';
import { expect, test } from 'vitest';
import { readModel } from '../src';

const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
const encode = (file) => new TextEncoder().encode(typeof file === 'string' ? file : JSON.stringify(file));
const sceneOf = (objects, more = {}) => ({ version: 1, ...more, objects });

async function read(file, files = {}, options = {}) {
  const asked = [];
  const all = { 'a.obj': TRIANGLE, 'top.scene.json': file, ...files };
  const resolve = async (path) => (asked.push(path), all[path] && encode(all[path]));
  return { ...(await readModel(encode(file), { name: 'top.scene.json', resolve, ...options })), asked };
}

test('places each model as one object, and reads it once, with the side files beside it', async () => {
  const { scene, asked } = await read(
    sceneOf([
      {
        model: 'parts/b.obj',
        name: 'first',
        class: 3,
        translation: [0, 0, 2],
        rotation: [0, 0, 1, 0],
        scale: [2, 3, 1],
      },
      { model: '.\\parts\\..\\parts\\b.obj', matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1] },
      { model: 'a.obj' },
    ]),
    {
      'parts/b.obj': `mtllib b.mtl\nusemtl red\n${TRIANGLE}o other\nf 1 3 2\n`,
      'parts/b.mtl': 'newmtl red\nKd 1 0 0\n',
    },
  );
  expect(asked).toEqual(['parts/b.obj', 'parts/b.mtl', 'a.obj']);
  expect(scene.objects).toMatchObject([
    { name: 'first', class: 3, model: 'b' },
    { name: 'b', class: 3 },
    { name: 'a', class: 4 },
  ]);
  expect(scene.instances.map(({ object }) => object)).toEqual([1, 1, 2, 2, 3]);
  expect(scene.instances[2].mesh).toBe(scene.instances[0].mesh);
  expect(sceneBounds(scene)).toEqual({ min: [-2, -3, 0], max: [6, 1, 2] });
});

test('brings stated units to that of the scene, through nested scenes too', async () => {
  const inner = sceneOf([{ model: '../a.obj', units: 'm', translation: [100, 0, 0] }], { units: 'cm' });
  const { scene } = await read(sceneOf([{ model: 'in/x.scene.json' }], { units: 'MM' }), { 'in/x.scene.json': inner });
  expect([scene.metresPerUnit, ...sceneBounds(scene).max]).toEqual([0.001, 2000, 1000, 0]);
});

test.each([
  [{ model: 'parts/a.obj', name: 'mug' }, /top\.scene\.json, object 2 \("mug"\): cannot read "parts\/a\.obj"/],
  [{ model: 'loop.scene.json' }, /object 2: loop\.scene\.json, object 1: "top\.scene\.json" contains itself/],
  [{ model: 'bad.obj' }, /object 2: bad\.obj, line 1/],
  [{ model: 'a.obj', translation: [1, 2] }, /object 2: translation\.2 must be a number/],
  [{ model: 'a.obj', rotation: [0, 90, 0, 0] }, /object 2: rotation must be a quaternion of length 1/],
  [{ model: 'a.obj', scale: [1, 0, 1] }, /object 2: its scale flattens/],
  [{ model: 'a.obj', matrix: [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] }, /object 2: matrix must go by columns/],
  [{ model: 'a.obj', matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], scale: 2 }, /either a matrix/],
  [{ model: 'a.obj', position: [0, 0, 0] }, /object 2: position is not a field/],
  [{ model: 'a.obj', class: 1.5 }, /object 2: class must be a whole number/],
  [{}, /object 2: model is missing/],
  [null, /object 2: this must be an object/],
])('names the entry: %j', async (entry, message) => {
  const files = { 'loop.scene.json': sceneOf([{ model: 'top.scene.json' }]), 'bad.obj': 'f 1 2 3\n' };
  await expect(read(sceneOf([{ model: 'a.obj' }, entry]), files)).rejects.toThrow(message);
});

test('refuses a later version, and scenes that multiply past a limit', async () => {
  await expect(read({ version: 2, objects: [] })).rejects.toThrow(/version must be the number 1/);
  const many = (model) => sceneOf(Array(40).fill({ model }));
  const reading = read(many('x.scene.json'), { 'x.scene.json': many('a.obj') }, { limits: { instances: 1000 } });
  await expect(reading).rejects.toMatchObject({ code: 'limit-exceeded' });
});
