import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { decode, encode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { hangingModel } from './hanging';
import { project, swatch, tetrahedron, textured, until } from './project';

const SMALL = '--size 8x8 --threads 1';

describe('leaks', () => {
  test('an upload reads nothing of the working folder, unless --assets allows it', async () => {
    const prying = JSON.stringify({
      asset: { version: '2.0' },
      buffers: [{ uri: '../../.env', byteLength: 36 }],
      bufferViews: [{ buffer: 0, byteLength: 36 }],
      accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
      nodes: [{ mesh: 0 }],
      scenes: [{ nodes: [0] }],
    });
    const { zb, records, read } = project({
      '.env': 'A'.repeat(36),
      'uploads/a/private.png': swatch(255, 0, 0),
      'uploads/b/y.gltf': prying,
      ...textured('uploads/b/x', '../a/private.png'),
    });
    const isRed = () =>
      decode(read('out/b/x.obj.png')).data.some((value, i, all) => i % 4 === 0 && value > all[i + 1] + 99);
    const refusal = expect.stringMatching(/outside.*--assets/);
    expect(await zb('info uploads/b/y.gltf')).toMatchObject({ status: 1, stderr: refusal });
    await zb(`batch uploads --out out ${SMALL}`);
    expect([isRed(), ...records()]).toMatchObject([false, { warnings: [refusal] }, { error: { message: refusal } }]);
    await zb(`batch uploads --out out ${SMALL} --assets uploads/a`);
    expect(isRed()).toBe(true);
  });

  test('a worker does not take the home folder by default', async () => {
    const { zb, path } = project({ 'me/notes.txt': '' });
    const { status, stderr } = await zb('worker --queue nonsense', { HOME: path('me') });
    expect([status, stderr]).toEqual([2, expect.stringContaining('Name the folders')]);
  });

  test('a batch follows links within its inputs, and none out of them', async () => {
    const { zb, path, list } = project({ 'in/a.obj': tetrahedron(1), 'private/b.obj': tetrahedron(2) });
    symlinkSync('a.obj', path('in/near.obj'));
    symlinkSync('../private/b.obj', path('in/far.obj'));
    symlinkSync('../private', path('in/door'));
    const { status, stdout } = await zb(`batch in --out out ${SMALL} --json`);
    expect([status, list('out')]).toEqual([1, ['a.obj.png', 'near.obj.png', 'zb-batch.jsonl']]);
    expect(JSON.parse(stdout)).toMatchObject({
      failures: [{ model: 'far.obj', code: 'file-access' }],
      skipped: [{ path: 'private' }],
    });
    expect((await zb(`batch in --out out ${SMALL} --assets private`)).stderr).toContain('4 done');
  });
});

describe('a name taken from a model', () => {
  test.each([
    ['render wood.obj', 'wood.png', 'wood-render.png'],
    ['render wood.obj --turntable 1', 'wood-0.png', 'wood-render-0.png'],
    ['lines wood.obj', 'wood.svg', 'wood-lines.svg'],
  ])("by default goes round another's file, and replaces zb's own: %s", async (line, taken, free) => {
    const { zb, read, write, list } = project({ 'wood.obj': tetrahedron(1), [taken]: swatch(9, 9, 9) });
    expect(await zb(`${line} ${SMALL}`)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining(`${taken} is not`),
    });
    const first = read(free);
    write('wood.obj', tetrahedron(5));
    await zb(`${line} ${SMALL}`);
    expect(list('.')).toEqual([taken, free, 'wood.obj'].sort());
    expect([read(taken).equals(swatch(9, 9, 9)), read(free).equals(first)]).toEqual([true, false]);
  });

  test("does not replace a picture of zb's that was edited, which -o does", async () => {
    const { zb, read, write } = project({ 'wood.obj': tetrahedron(1) });
    await zb(`render wood.obj ${SMALL}`);
    const picture = decode(read('wood.png'), { checkCrc: true });
    expect(picture.text.Software).toMatch(/^zb /);
    const edited = Buffer.from(encode({ ...picture, data: picture.data.fill(7) }));
    write('wood.png', edited);
    expect((await zb(`render wood.obj ${SMALL} -o {stem}.png`)).status).toBe(1);
    expect(read('wood.png')).toEqual(edited);
    expect((await zb(`render wood.obj ${SMALL} -o wood.png`)).status).toBe(0);
  });

  const OUTPUTS = '-o {stem}.webp --depth {stem}.pfm --faces {model}.npy --labels {stem}.json --save-cameras {stem}';
  test.each(['render wood.obj', 'batch wood.obj --out .'])('guards every kind of output: %s', async (command) => {
    const { zb, read, write, list, path } = project({ 'wood.obj': tetrahedron(1) });
    const line = `${command} ${SMALL} ${OUTPUTS}`;
    for (const name of ['wood.pfm', 'wood/transforms.json']) {
      write(name, 'mine');
      expect(await zb(line)).toMatchObject({ status: 1, stderr: expect.stringContaining(`${name} is there already`) });
      expect(list('.').filter((each) => each !== 'zb-batch.jsonl')).toEqual(['wood.obj', name]);
      expect(String(read(name))).toBe('mine');
      rmSync(path(name));
    }
    expect((await zb(line)).status).toBe(0);
    const first = read('wood.pfm');
    expect((await zb(`${line} --size 9x9`)).status).toBe(0);
    expect(read('wood.pfm')).not.toEqual(first);
  });

  test("in a batch keeps another model's texture, also one that took an output's place, and writes through no link", async () => {
    const { zb, read, write, path, records } = project({
      'wood.obj': tetrahedron(1),
      'wood.png': swatch(9, 9, 9),
      'link.obj': tetrahedron(2),
      'late.obj': tetrahedron(3),
    });
    symlinkSync('elsewhere.png', path('link.png'));
    const line = `batch . --out . -o {stem}.png ${SMALL}`;
    expect((await zb(line)).stderr).toContain('1 done, 0 up to date, 2 failed');
    write('late.png', swatch(1, 2, 3));
    await zb(line);
    expect(records('.').map(({ status }) => status)).toEqual(['failed', 'failed', 'failed']);
    expect([read('wood.png'), read('late.png')]).toEqual([swatch(9, 9, 9), swatch(1, 2, 3)]);
    expect(existsSync(path('elsewhere.png'))).toBe(false);
  });
});

test.each([
  ['--save-cameras set', 'set/transforms.json', '{\n  "fl_x": 500.0,\n  "frames": []\n}\n'],
  ['--save-cameras set --camera-format colmap', 'set/points3D.txt', '# 3D point list\n1 0 0 0 9 9 9 0.5\n'],
  ['--save-cameras set --camera-format bop', 'set/scene_camera.json', '{\n  "0": {"cam_K": [1.0]}\n}'],
  ['--bop set', 'set/scene_gt.json', '{}'],
])("%s keeps a capture's own files, and replaces zb's", async (flags, name, contents) => {
  const { zb, read, path } = project({ 'a.obj': tetrahedron(1), [name]: contents });
  const line = `render a.obj ${SMALL} --shading unlit -o a.png ${flags}`;
  expect(await zb(line)).toMatchObject({ status: 1, stderr: expect.stringContaining(`${name} is there already`) });
  expect(String(read(name))).toBe(contents);
  rmSync(path(name));
  for (const view of ['front', 'top']) expect((await zb(`${line} --view ${view}`)).status).toBe(0);
});

describe('two batches in one folder', () => {
  const MODELS = { 'alice/a.obj': tetrahedron(1), 'bob/a.obj': tetrahedron(2) };

  test("in turn, the second keeps the first one's picture and record", async () => {
    const { zb, read, records } = project(MODELS);
    await zb(`batch alice --out out ${SMALL}`);
    const picture = read('out/a.obj.png');
    expect(await zb(`batch bob --out out ${SMALL}`)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/out\/a\.obj\.png was drawn from alice\/a\.obj/),
    });
    expect((await zb(`batch bob --out out ${SMALL} -o bob/{model}.png`)).status).toBe(0);
    expect(read('out/a.obj.png')).toEqual(picture);
    expect(records().map(({ source }) => source)).toEqual(['../alice/a.obj', '../bob/a.obj']);
  });

  test('at once, the one that comes second to a name fails that model', async () => {
    const { zb, start, path, read, records } = project({ 'alice/a.obj': tetrahedron(1), 'bob/b.obj': tetrahedron(3) });
    const slow = hangingModel(path('bob/a.obj'));
    const bob = start(`batch bob/a.obj bob/b.obj --out out ${SMALL}`);
    await slow.isBeingRead();
    await zb(`batch alice --out out ${SMALL}`);
    const picture = read('out/a.obj.png');
    slow.finish(tetrahedron(2));
    expect((await bob.ended).status).toBe(1);
    expect(read('out/a.obj.png')).toEqual(picture);
    expect(records().map(({ source, status }) => `${status} ${source}`)).toEqual([
      'done ../alice/a.obj',
      'failed ../bob/a.obj',
      'done ../bob/b.obj',
    ]);
  });

  test("at once, neither loses a record or removes the other's temporaries", async () => {
    const names = Array.from({ length: 15 }, (_, i) => [`alice/${i}.obj`, `bob/${i}.obj`]).flat();
    const { zb, start, path, records } = project({
      'out/notes.txt': '',
      ...MODELS,
      ...Object.fromEntries(names.map((name) => [name, tetrahedron(1)])),
    });
    const long = start(`batch alice/a.obj --out out ${SMALL} --sphere 50000 -o long-{model}-{view}.png`);
    const temporaries = () => readdirSync(path('out')).filter((name) => /\.zb-(?!records).*\.new$/.test(name));
    await until(() => temporaries().length);
    // Paused, so that its child keeps what it has staged, and spends no time.
    const child = Number(/-(\d+)-[\da-f-]{36}\./.exec(temporaries()[0])[1]);
    process.kill(child, 'SIGSTOP');
    const staged = temporaries();
    const runs = await Promise.all(
      ['alice', 'bob'].map((who) => zb(`batch ${who} --out out ${SMALL} -o ${who}-{model}.png`)),
    );
    const left = temporaries();
    await long.kill('SIGINT');
    expect([...runs.map(({ status }) => status), records().length]).toEqual([0, 0, 32]);
    expect(left).toEqual(expect.arrayContaining(staged));
  });
});

describe('after kill -9', () => {
  test('the next render clears up the temporaries of many views', async () => {
    const { zb, start, list } = project({ 'a.obj': tetrahedron(1) });
    const run = start(`render a.obj ${SMALL} --sphere 50000`);
    await until(() => list('.').length > 3);
    await run.kill('SIGKILL');
    await zb(`render a.obj ${SMALL}`);
    expect(list('.')).toEqual(['a.obj', 'a.png']);
  });

  test('a batch knows the files that took their places before their record was written', async () => {
    const { zb, start, path, list } = project();
    const slow = hangingModel(path('a.obj'));
    const line = `batch a.obj --out out ${SMALL} --depth {stem}-{view}.npy`;
    const run = start(`${line} --turntable 3`);
    await slow.isBeingRead();
    // It is killed while it holds the lock, and before it hears from its child.
    mkdirSync(path('out/zb-batch.jsonl.lock'));
    process.kill(run.pid, 'SIGSTOP');
    slow.finish(tetrahedron(1));
    await until(() => existsSync(path('out/a-2.npy')));
    await run.kill('SIGKILL');
    slow.replace(tetrahedron(5));
    expect((await zb(`${line} --turntable 2`)).status).toBe(0);
    expect(list('out')).toEqual(['a-0.npy', 'a-1.npy', 'zb-batch.jsonl']);
  });
});
