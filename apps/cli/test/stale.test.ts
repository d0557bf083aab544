import { cpSync, existsSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { project, swatch, tetrahedron, textured, until } from './project';

const BATCH = 'batch in --out out --size 8x8 --threads 1';
const drawn = ({ stderr }) => [...stderr.matchAll(/^\[\d+\/\d+\] done (.*)$/gm)].map((match) => match[1]).sort();

test('a texture that changes or arrives while its model is being drawn is drawn by the next run', async () => {
  const { zb, start, write, path } = project({
    ...textured('in/a', 'old.png'),
    ...textured('in/b', 'late.png'),
    'in/old.png': swatch(1, 1, 1),
  });
  const line = `${BATCH} --sphere 40`;
  const run = start(line);
  for (const [model, texture] of [
    ['a.obj', 'old.png'],
    ['b.obj', 'late.png'],
  ]) {
    await until(() => existsSync(path(`out/${model}`)));
    write(`in/${texture}`, swatch(2, 2, 2));
  }
  expect(drawn(await run.ended)).toEqual(['a.obj', 'b.obj']);
  expect(drawn(await zb(line))).toEqual(['a.obj', 'b.obj']);
});

test('a side file counts under every spelling of its name, and wherever its link points now', async () => {
  const { zb, write, path } = project({
    ...textured('in/arrives', 'MAPS/SKIN.PNG'),
    ...textured('in/outranked', 'Oak.png'),
    ...textured('in/linked', 'link.png'),
    ...textured('in/refused', 'door.png'),
    'in/oak.png': swatch(1, 1, 1),
    'in/ash.png': swatch(2, 2, 2),
    'private.png': swatch(3, 3, 3),
  });
  const point = (link, target) => {
    rmSync(path(link), { force: true });
    symlinkSync(target, path(link));
  };
  point('in/link.png', 'oak.png');
  point('in/door.png', '../private.png');
  const all = drawn(await zb(BATCH));
  expect([all.length, drawn(await zb(BATCH))]).toEqual([4, []]);
  write('in/maps/skin.png', swatch(4, 4, 4));
  write('in/Oak.png', swatch(5, 5, 5));
  point('in/link.png', 'ash.png');
  point('in/door.png', 'ash.png');
  expect([drawn(await zb(BATCH)), drawn(await zb(BATCH))]).toEqual([all, []]);
});

describe('outputs that have gone stale', () => {
  test('are removed, if they are as zb left them', async () => {
    const { zb, write, list, records } = project({ 'in/a.obj': tetrahedron(1), 'in/b.obj': tetrahedron(2) });
    await zb(`${BATCH} --turntable 5`);
    write('out/a.obj/4.png', swatch(1, 1, 1));
    write('in/b.obj', 'f 1 2 3\n');
    await zb(`${BATCH} --turntable 2`);
    expect(list('out')).toEqual(['a.obj/0.png', 'a.obj/1.png', 'a.obj/4.png', 'zb-batch.jsonl']);
    expect(records()).toMatchObject([{ removed: ['a.obj/2.png', 'a.obj/3.png'] }, { status: 'failed' }]);
  });

  test('do not include those of a batch with other names', async () => {
    const { zb, list } = project({ 'in/a.obj': tetrahedron(1) });
    const lines = ['-o {stem}.png', '--depth {stem}.npy'].map((flag) => `${BATCH} ${flag} --save-cameras {stem}.json`);
    for (const line of lines) expect(drawn(await zb(line))).toEqual(['a.obj']);
    expect(list('out')).toEqual(['a.json', 'a.npy', 'a.png', 'zb-batch.jsonl']);
    expect(drawn(await zb(lines[1]))).toEqual([]);
  });

  test('pass to a model that has been moved', async () => {
    const { zb, path, records } = project({ 'old/a.obj': tetrahedron(1) });
    await zb('batch old --out out --size 9x9 --depth {stem}.npy');
    renameSync(path('old'), path('in'));
    expect(drawn(await zb(`${BATCH} --depth {stem}.npy`))).toEqual(['a.obj']);
    expect(records()).toMatchObject([{ source: '../in/a.obj' }]);
  });
});

test('a batch names the models that it cannot read', async () => {
  const others = ['in/deep/b.BLEND', 'in/notes.txt', 'in/notes.txt.gz', 'in/scan.ply.gz', 'other/c.skp'];
  const { zb } = project({ 'in/a.obj': tetrahedron(1), ...Object.fromEntries(others.map((name) => [name, ''])) });
  const { stdout, stderr } = await zb(`${BATCH} --json`);
  expect(stderr).toMatch(/0 failed, 2 skipped.*\nSkipped: in\/deep\/b\.BLEND, in\/scan\.ply\.gz\n$/);
  expect(JSON.parse(stdout).skipped).toEqual([
    { path: 'in/deep/b.BLEND', reason: 'zb does not read .blend files' },
    { path: 'in/scan.ply.gz', reason: 'zb does not read .gz files' },
  ]);
  expect(await zb('batch other --out out')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('other/c.skp'),
  });
});

test('the records of the first release resume', async () => {
  const { zb, path, write, list } = project();
  // The first release made its `out` with `line` and `--turntable 2`. Only the folder in its messages was shortened.
  cpSync(new URL('fixtures/first-release', import.meta.url), path('.'), { recursive: true });
  const line = 'batch in --out out --size 4x4 --threads 1 -o {stem}-{view}.png --depth {stem}-{view}.npy';
  // It let one model read outside its folder, so that picture must not stay.
  const resumed = await zb(`${line} --turntable 2`);
  expect([drawn(resumed), resumed.stderr]).toEqual([['prying.obj'], expect.stringContaining('2 up to date, 1 failed')]);
  write('in/skin.png', swatch(1, 1, 1));
  expect(drawn(await zb(`${line} --turntable 2`))).toEqual(['painted.obj']);
  expect(drawn(await zb(`${line} --turntable 1 --size 5x5`))).toHaveLength(3);
  expect(list('out/deep')).toEqual(['plain-0.npy', 'plain-0.png']);
});
