import { cpSync } from 'node:fs';
import { decode, encode } from 'fast-png';
import { expect, test } from 'vitest';
import { project, tetrahedron } from './project';

const WALL = 'v -1 -1 4\nv 1 -1 4\nv 1 1 4\nv -1 1 4\nf 1 2 3 4\n';
const TURN = [1, 0, 0, 0, 1, 0, 0, 0, 1];
const K = [32, 0, 15.5, 0, 32, 15.5, 0, 0, 1];
const byId = (value) => JSON.stringify(Object.fromEntries([3, 36, 47].map((id) => [id, value(id)])));
const pose = (obj_id, x) => ({ obj_id, cam_R_m2c: TURN, cam_t_m2c: [x, 0, 0] });
const near = (value) =>
  JSON.parse(JSON.stringify(value), (_, it) => (typeof it === 'number' ? expect.closeTo(it, 9) : it));
const SCENE = JSON.stringify({
  version: 1,
  objects: [
    { model: 'a.obj', class: 300 },
    { model: 'a.obj', name: 'floor', class: 0, translation: [1, 0, 0] },
  ],
});

test("a published BOP scene has each image's own objects, and keeps its ids", async () => {
  const { zb, json, list } = project({
    'models/obj_000002.obj': WALL,
    'models/obj_000007.obj': WALL.replaceAll(' 4\nv', ' 8\nv').replace('1 4\nf', '1 8\nf'),
    'in/scene_camera.json': byId(() => ({ cam_K: K })),
    'in/scene_gt.json': byId((id) => ({ 3: [pose(7, 1), pose(2, 0)], 36: [pose(2, -1), pose(2, 1)], 47: [] })[id]),
    'in/rgb/000003.png': encode({ width: 32, height: 32, data: new Uint8Array(4096) }),
  });
  const { stdout } = await zb('render models --cameras in --bop out --shading unlit --labels {name}.json --json');
  const seen = JSON.parse(stdout).views.map(({ objects }) =>
    objects.map((it) => [it.class, it.pixels, it.amodalPixels].join()),
  );
  expect(seen).toEqual([['7,0,64', '2,256,256'], ['2,256,256', '2,256,256'], []]);
  expect(json('out/scene_gt.json')).toEqual(near(json('in/scene_gt.json')));
  expect(list('out/rgb')).toEqual(['000003.png', '000036.png', '000047.png']);
  expect(json('36.json').objects[0].pose.slice(12)).toEqual([-1, 0, 0, 1]);

  await zb(
    'render models/obj_000007.obj --cameras in --labels one/{name:6}.json --save-cameras one --camera-format bop',
  );
  expect(json('one/000003.json').objects).toMatchObject([{ class: 7, pixels: 64 }]);
  expect(Object.keys(json('one/scene_camera.json'))).toEqual(['3', '36', '47']);
});

test('a batch finds scene files, and draws them again when a model changes', async () => {
  const { zb, write, list, read, json } = project({ 'in/t.scene.json': SCENE, 'in/a.obj': tetrahedron(1) });
  const line =
    'batch in/*.json --out out --size 32x32 --random 2 --amodal {stem}/{view}-{object}.png --classes {stem}/{view}.png --coco {stem}.json --json';
  const run = async () => JSON.parse((await zb(line)).stdout);
  expect(await run()).toMatchObject({ done: 1 });
  expect(list('out/t')).toEqual(['0-1.png', '0-2.png', '0.png', '1-1.png', '1-2.png', '1.png']);
  expect(new Set(decode(read('out/t/0.png')).data)).toEqual(new Set([0, 300]));
  expect(json('out/t.json').categories).toEqual([{ id: 300, name: 'a' }]);
  expect(await run()).toMatchObject({ done: 0 });
  write('in/a.obj', tetrahedron(2));
  expect(await run()).toMatchObject({ done: 1 });
});

test('--hide leaves a part out of the framing, the maps and the poses', async () => {
  const objects = ['near', 'far'].map((name, i) => ({ model: 'a.obj', name, translation: [50 * i, 0, 0] }));
  const { zb, json, list } = project({
    't.scene.json': JSON.stringify({ version: 1, objects }),
    'a.obj': tetrahedron(1),
  });
  const { stdout } = await zb(
    'render t.scene.json --hide n* --size 32x32 --turntable 1 --shading unlit --bop out --json',
  );
  const [hidden, shown] = JSON.parse(stdout).views[0].objects;
  expect([hidden.pixels, hidden.amodalPixels, shown.pixels > 100]).toEqual([0, 0, true]);
  expect([json('out/scene_gt.json')[0].length, list('out/mask')]).toEqual([1, ['000000_000000.png']]);
});

test('--random-light changes the light of each view, and repeats with its seed', async () => {
  const { zb, read } = project({ 'a.obj': tetrahedron(1), 'same.json': frames(['a', 'b']) });
  const runs = { still: '', first: ' --random-light --seed 1', again: ' --random-light --seed 1' };
  await Promise.all(
    Object.entries(runs).map(([to, flags]) =>
      zb(`render a.obj --cameras same.json --no-shadows --no-occlusion -o ${to}{view}.png${flags}`),
    ),
  );
  const same = (a, b) => read(`${a}.png`).equals(read(`${b}.png`));
  expect([same('still0', 'still1'), same('first0', 'first1'), same('first1', 'again1')]).toEqual([true, false, true]);
});

test('--normalize draws models of any size alike, and records how', async () => {
  const large = tetrahedron(1).replace(
    /^v (.*)/gm,
    (_, place) =>
      `v ${place
        .split(' ')
        .map((it) => 1024 * it + 64)
        .join(' ')}`,
  );
  const { zb, json, read } = project({ 'a.obj': tetrahedron(1), 'b.obj': large });
  const flags =
    '--size 32x32 --normalize --azimuth 70 --padding 10% --depth {stem}.png --labels {stem}.json --save-cameras {stem}';
  await Promise.all(['a', 'b'].map((name) => zb(`render ${name}.obj ${flags}`)));
  expect(decode(read('b.png')).data).toEqual(decode(read('a.png')).data);
  const { normalization, objects } = json('b.json');
  expect([normalization[0], normalization[12]]).toEqual([1 / 2048, -1088 / 2048]);
  expect(objects[0].box[2]).toBeLessThan(0.8 * 32);
  expect(json('b/transforms.json').normalization).toEqual(normalization);
});

test.each(['nerfstudio', 'colmap', 'bop'])('%s cameras that were saved with --normalize ask for it', async (format) => {
  const { zb } = project({ 'a.obj': tetrahedron(1) });
  await zb(`render a.obj --size 16x16 --normalize --objects a.npy --save-cameras set --camera-format ${format}`);
  const again = 'render a.obj --size 16x16 --cameras set --objects b.npy';
  expect((await zb(again)).stderr).toContain('set was saved with --normalize');
  expect((await zb(`${again} --normalize`)).stderr).not.toContain('warning');
});

test("Blender-NeRF's names lead to the pictures, and come back as {name}", async () => {
  const { zb, json, list } = project({ 'a.obj': tetrahedron(1) });
  await zb(
    'render a.obj --size 24x16 --sphere 2 --shading unlit -o set/train/r_{view}.png --save-cameras set/transforms_train.json',
  );
  expect(json('set/transforms_train.json').frames.map(({ file_path }) => file_path)).toEqual([
    './train/r_0',
    './train/r_1',
  ]);
  await zb('render a.obj --cameras set --objects again/{name}.png');
  expect(list('again')).toEqual(list('set/train'));
});

test.each(['nerfstudio', 'colmap', 'bop'])("the first release's %s cameras give its labels", async (format) => {
  const { zb, path, json } = project();
  cpSync(new URL('fixtures/first-cameras', import.meta.url), path('.'), { recursive: true });
  await zb(`render m.obj --size 40x30 --units cm --cameras ${format} --labels {view}.json`);
  for (const view of [0, 1]) expect(json(`${view}.json`)).toEqual(near(json(`labels-${view}.json`)));
});

const frames = (names, more = {}) =>
  JSON.stringify({
    ...{ fl_x: 30, w: 32, h: 32, ...more },
    frames: names.map((file_path) => ({ file_path, transform_matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 9] })),
  });

test.each([
  ['--amodal m.png', /Put \{object\}/],
  ['--flow f.npy', /only one/],
  ['--seed 3', /--seed needs --random/],
  ['--cameras twins.json -o {name}.png', /two views of --cameras are called "0\.1"/],
  ['--cameras up.json -o {name}/x.png', /"\.\." of --cameras is no file's name/],
  ['--cameras bent.json --bop set', /BOP cannot hold lens distortion/],
  ['--cameras folded.json', /folded\.json, "a": .*folds back/],
])('nothing is written for %s', async (flags, message) => {
  const files = {
    'a.obj': WALL,
    'bent.json': frames(['a'], { k1: 0.1 }),
    'folded.json': frames(['a'], { k1: -1 }),
    'twins.json': frames(['left/0.1.JPG', 'right\\0.1']),
    'up.json': frames(['a/..']),
  };
  const { zb, list } = project(files);
  expect((await zb(`render a.obj ${flags}`)).stderr).toMatch(message);
  expect(list('.')).toEqual(Object.keys(files));
});
