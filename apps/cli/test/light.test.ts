import { encodeExr } from '@zb/io';
import { expect, test } from 'vitest';
import { texel } from '../../../packages/io/test/pictures';
import { zb } from './run';

const SHEETS = 'o left\nv -2 -1 0\nv 0 -1 0\nv 0 1 0\nv -2 1 0\nf 1 2 3 4\no right\nv 2 -1 0\nv 2 1 0\nf 2 5 6 3\n';
const FRONT = '--size 16x16 --view front';
const green = await encodeExr({ width: 2, height: 1, data: Float32Array.of(0, 0.125, 0, 0, 0.125, 0) }, 3);

test.each(['render a.obj', 'batch a.obj --out .'])('%s takes an environment, its exposure, and a colour', (command) => {
  const flags = `${FRONT} --environment sky.exr --exposure 2 --tone-map NONE --color white -o {stem}.png`;
  const run = zb(`${command} ${flags}`, { 'a.obj': SHEETS, 'sky.exr': green });
  // White under an even half of the light.
  expect(texel(run.png('a.png'), 8, 8)).toEqual([0, expect.closeTo(188, -0.5), 0, 255]);
});

test('a damaged environment is named, and nothing is written', () => {
  const run = zb(`render a.obj --environment sky.hdr`, { 'a.obj': SHEETS, 'sky.hdr': '#?RADIANCE\n' });
  expect([run.status, run.written, run.stderr]).toEqual([1, [], expect.stringContaining('sky.hdr')]);
});

test('--ground adds a shadow round the model, which --no-shadows and --no-occlusion take away', () => {
  const opacity = (flags) =>
    zb(`render --size 48x48 -o a.png ${flags}`)
      .png('a.png')
      .data.reduce((sum, byte, i) => sum + (i % 4 === 3) * byte, 0);
  const bare = opacity('');
  expect([opacity('--ground') > 1.01 * bare, opacity('--ground --no-shadows --no-occlusion')]).toEqual([true, bare]);
});

test('--only leaves the other parts out, keeps the ids, and frames what is left', () => {
  const { data } = zb(`render a.obj ${FRONT} --only right --objects o.npy`, { 'a.obj': SHEETS }).npy('o.npy');
  expect([data[8 * 16 + 2], data[8 * 16 + 13], data.includes(1)]).toEqual([2, 2, false]);
});
