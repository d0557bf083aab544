import { appendFileSync, existsSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { hangingModel } from './hanging';
import { project, tetrahedron, until } from './project';

const MODELS = { 'in/a.obj': tetrahedron(1), 'in/deep/b {view}.OBJ': tetrahedron(2), 'in/c.obj': tetrahedron(3) };
const BATCH = 'batch in --out out --size 16x16 --threads 2';
const drawn = ({ stderr }) => [...stderr.matchAll(/^\[\d+\/\d+\] done (.*)$/gm)].map((match) => match[1]).sort();

test('draws the models of a folder, and a bad one fails alone', async () => {
  const files = { ...MODELS, 'in/bad.obj': 'v 0 0 0\nf 1 2 3\n', 'in/notes.txt': '', 'in/._a.obj': '' };
  const { zb, list, records } = project(files);
  const { status, stdout, stderr } = await zb(`${BATCH} --json`);
  expect(status).toBe(1);
  expect(list('out')).toEqual(['a.obj.png', 'c.obj.png', 'deep/b {view}.OBJ.png', 'zb-batch.jsonl']);
  expect(stderr).toMatch(/bad\.obj, line 2[^]*4 models in .*: 3 done, 0 up to date, 1 failed/);
  expect(stderr).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(stdout)).toMatchObject({ done: 3, failures: [{ model: 'bad.obj', code: 'malformed-file' }] });
  expect(records().slice(0, 2)).toMatchObject([
    { version: 1, model: 'a.obj', source: '../in/a.obj', status: 'done', outputs: [{ path: 'a.obj.png' }] },
    { version: 1, model: 'bad.obj', status: 'failed', error: { code: 'malformed-file' } },
  ]);
});

test('writes what render writes, for the models of a glob', async () => {
  const { zb, list, read } = project({ ...MODELS, 'in/deep/a2.obj': tetrahedron(5) });
  const flags = (to) =>
    `--size 24x16 --turntable 2 -o ${to}/{view}.png --depth ${to}/z{view:3}.png --labels ${to}/{view}.json --save-cameras ${to}`;
  const runs = [
    zb(`batch in/**/a*.obj --out out --threads 1 ${flags('{stem}')}`),
    zb(`render in/deep/a2.obj ${flags('one')}`),
  ];
  expect(await Promise.all(runs)).toMatchObject([{ status: 0 }, { status: 0 }]);
  const names = ['0.json', '0.png', '1.json', '1.png', 'transforms.json', 'z000.png', 'z001.png'];
  expect([list('one'), list('out/a'), list('out').length]).toEqual([names, names, 15]);
  for (const name of names) expect(read(`out/deep/a2/${name}`)).toEqual(read(`one/${name}`));
});

test('does again only what is missing or changed', async () => {
  const painted = (library) => `mtllib ${library}\nusemtl paint\n${tetrahedron(1)}`;
  const { zb, write, path, records } = project({
    ...MODELS,
    'in/red.obj': painted('red.mtl'),
    'in/red.mtl': 'newmtl paint\nKd 1 0 0\n',
    'in/late.obj': painted('late.mtl'),
    'in/touched.obj': tetrahedron(4),
  });
  expect(drawn(await zb(BATCH))).toHaveLength(6);
  utimesSync(path('in/touched.obj'), 1, 1);
  write('in/a.obj', tetrahedron(9));
  write('in/red.mtl', 'newmtl paint\nKd 0 1 0\n');
  write('in/late.mtl', 'newmtl paint\nKd 0 0 1\n');
  write('in/new.obj', tetrahedron(6));
  write('out/c.obj.png', 'damaged');
  rmSync(path('out/deep'), { recursive: true });
  expect(drawn(await zb(BATCH))).toEqual(['a.obj', 'c.obj', 'deep/b {view}.OBJ', 'late.obj', 'new.obj', 'red.obj']);

  write('moved/notes.txt', '');
  for (const name of ['in', 'out']) renameSync(path(name), path(`moved/${name}`));
  const again = await zb('batch --size 16x16 --aa 4 --out moved/out moved/in --timeout 99');
  expect(again).toMatchObject({ status: 0, stderr: expect.stringContaining('0 done, 7 up to date') });
  expect(drawn(await zb('batch moved/in --out moved/out --size 16x16 --aa 1'))).toHaveLength(7);
  expect(drawn(await zb('batch moved/in/a.obj --out moved/out --size 16x16 --aa 1 --force'))).toEqual(['a.obj']);
  expect(records('moved/out')).toHaveLength(7);
});

test('goes on after kill -9, which leaves no process behind', async () => {
  const { zb, start, path, records } = project(MODELS);
  const slow = hangingModel(path('slow.obj'));
  const line = 'batch in/a.obj slow.obj in/c.obj --out out --size 16x16 --threads 1';
  const first = start(line);
  await slow.isBeingRead();
  await first.kill('SIGKILL');
  await slow.isAbandoned();
  appendFileSync(path('out/zb-batch.jsonl'), '{"version":1,"model":"slow.obj","sta');
  slow.replace(tetrahedron(7));
  expect(drawn(await zb(line))).toEqual(['c.obj', 'slow.obj']);
  expect(records().map(({ status }) => status)).toEqual(['done', 'done', 'done']);
});

test.each([
  ['batch in/a.obj --out out', ['zb-batch.jsonl']],
  ['render in/a.obj -o out/a.obj/{view}.png', []],
])('Ctrl-C between the views of a model leaves none of them: %s', async (line, left) => {
  const { start, list, write } = project(MODELS);
  write('out/a.obj/mine.txt', '');
  const run = start(`${line} --size 16x16 --sphere 50000`);
  await until(() => list('out/a.obj').length > 2);
  expect(await run.kill('SIGINT')).toMatchObject({ status: 130, stderr: expect.stringContaining('Stopped.') });
  expect(list('out')).toEqual(['a.obj/mine.txt', ...left]);
});

test('a model that hangs fails alone', async () => {
  const { zb, path, records } = project(MODELS);
  hangingModel(path('slow.obj'));
  expect((await zb('batch slow.obj in/a.obj --out out --size 16x16 --threads 1 --timeout 5')).status).toBe(1);
  expect(records()).toMatchObject([{ status: 'done' }, { model: 'slow.obj', error: { code: 'timeout' } }]);
});

test('a model that fills the memory fails alone', async () => {
  const { zb, records, write } = project(MODELS);
  // A binary STL of 150 MB.
  const huge = Buffer.alloc(84 + 50 * 3e6, 1);
  huge.writeUInt32LE(3e6, 80);
  write('huge.stl', huge);
  expect((await zb('batch huge.stl in/a.obj --out out --size 16x16 --threads 1 --memory-limit 200')).status).toBe(1);
  expect(records()).toMatchObject([{ status: 'done' }, { model: 'huge.stl', error: { code: 'out-of-memory' } }]);
});

describe('refuses before any work', () => {
  test.each([
    [2, 'in other', /in\/a\.obj and other\/a\.obj would both write out\/a\.obj\.png/],
    [2, 'other -o {stem}.png', /other\/a\.obj and other\/a\.stl would both write out\/a\.png\. Put \{model\}/],
    [2, 'in --save-cameras all.json', /both write out\/all\.json/],
    [2, 'in -o ../{model}.png', /below --out/],
    [2, 'in --fov 200', /fov/],
    [1, 'in nowhere', /nowhere: there is no such file/],
    [1, 'in/*.stl', /no model there/],
  ])('status %i: %s', async (expected, line, message) => {
    const { zb, path } = project({ ...MODELS, 'other/a.obj': '', 'other/a.stl': '' });
    expect(await zb(`batch ${line} --out out`)).toMatchObject({
      status: expected,
      stderr: expect.stringMatching(message),
    });
    expect(existsSync(path('out'))).toBe(false);
  });

  test('the records of a later release', async () => {
    const later = '{"version":2,"model":"a.obj"}\n';
    const { zb, read } = project({ ...MODELS, 'out/zb-batch.jsonl': later });
    expect(await zb(BATCH)).toMatchObject({ status: 1, stderr: expect.stringContaining('newer zb') });
    expect(String(read('out/zb-batch.jsonl'))).toBe(later);
  });
});

test('only --queue loads the Redis client', async () => {
  const { zb } = project({
    ...MODELS,
    'spy.cjs': `const session = new (require('node:inspector').Session)();
      let loaded = false;
      session.connect();
      session.on('Debugger.scriptParsed', ({ params }) => (loaded ||= params.url.endsWith('/node-queue.js')));
      session.post('Debugger.enable');
      process.on('exit', () => console.log(loaded));`,
  });
  const runs = [BATCH, 'batch in --out out --queue nonsense'].map((line) => zb(line, { NODE_OPTIONS: '-r ./spy.cjs' }));
  expect(await Promise.all(runs)).toMatchObject([{ stdout: 'false\n' }, { stdout: 'true\n' }]);
});
