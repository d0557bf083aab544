// Each job here would go on for minutes or for ever, so a command that waited for it would fail by the test's timeout.

import { expect, test } from 'vitest';
import { hangingModel } from './hanging';
import { project, tetrahedron, until } from './project';

test.each(['render slow.obj --turntable 2', 'batch slow.obj --out out', 'lines slow.obj'])(
  'kill stops a read that hangs: %s',
  async (line) => {
    const { start, path } = project();
    const slow = hangingModel(path('slow.obj'));
    const run = start(line);
    await slow.isBeingRead();
    await run.kill('SIGTERM');
    await slow.isAbandoned();
    expect([null, 130]).toContain((await run.ended).status);
  },
);

test('kill stops a view that never yields, and leaves none of those before it', async () => {
  // The first camera faces away. For the second, the ray caster tests every sheet at every pixel.
  const sheets = `v -9 -9 0\nv 9 -9 0\nv 0 9 0\n${'f 1 2 3\n'.repeat(20_000)}`;
  const at = (z) => ({ transform_matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, z] });
  const cameras = JSON.stringify({ w: 1024, h: 1024, fl_x: 1024, frames: [at(-5), at(5)] });
  const { start, list } = project({ 'sheets.obj': sheets, 'cameras.json': cameras });
  const run = start('render sheets.obj --cameras cameras.json --method raycast --faces out/{view}.npy');
  await until(() => list('.').length > 2);
  expect(await run.kill('SIGTERM')).toMatchObject({ status: 130, stderr: expect.stringContaining('Stopped.') });
  expect(list('.')).toEqual(['cameras.json', 'sheets.obj']);
});

test('Ctrl-C stops a write into a pipe that nobody reads', async () => {
  const { start, path, list } = project({ 'a.obj': tetrahedron(1) });
  hangingModel(path('pipe.npy'));
  const run = start('render a.obj --size 8x8 --depth pipe.npy --faces faces.npy');
  await until(() => list('.').length > 2);
  expect((await run.kill('SIGINT')).stderr).toContain('Stopped.');
  expect(list('.')).toEqual(['a.obj', 'pipe.npy']);
});
