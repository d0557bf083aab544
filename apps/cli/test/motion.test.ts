import { expect, test } from 'vitest';
import { Gltf } from '../../../packages/io/test/gltf-builder';
import { project, tetrahedron } from './project';
import { zb } from './run';

/** A unit square that slides 3 along x in "Slide", and is stretched as far by a morph in "Grow". */
function square(seconds = 1) {
  const gltf = new Gltf();
  const POSITION = gltf.accessor([0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0]);
  const targets = [{ POSITION: gltf.accessor([0, 0, 0, 3, 0, 0, 0, 0, 0, 3, 0, 0]) }];
  return gltf
    .show({ attributes: { POSITION }, mode: 5, targets })
    .animate([{ path: 'translation', times: [0, seconds], values: [0, 0, 0, 3, 0, 0] }], 'Slide')
    .animate([{ path: 'weights', times: [0, seconds], values: [0, 1] }], 'Grow')
    .glb();
}

const files = { 'a.glb': square(), 'still.obj': tetrahedron(1) };
/** Ten pixels to a unit, from x = 0 to 4. */
const FIXED = '--size 40x10 --eye 2,0.5,9 --target 2,0.5,0 --ortho-height 1';
const spanOf = ({ data }) => [data.subarray(200, 240).indexOf(1), data.subarray(200, 240).lastIndexOf(1) + 1];
/** In hundredths of a second. */
const delaysOf = (gif) =>
  [...gif.toString('hex').matchAll(/21f904..(..)00ff00/g)].map(([, delay]) => parseInt(delay, 16));

test('zb info lists the clips', () => {
  expect(JSON.parse(zb('info a.glb', files).stdout)).toMatchObject({
    metresPerUnit: 1,
    animations: [
      { name: 'Slide', seconds: 1 },
      { name: 'Grow', seconds: 1 },
    ],
  });
});

test('--time poses a picture and a drawing', () => {
  expect(spanOf(zb(`render a.glb ${FIXED} --animation 2 --time 0.5 --objects o.npy`, files).npy('o.npy'))).toEqual([
    0, 25,
  ]);
  const drawing = (pose) => String(zb(`lines a.glb ${FIXED} -o a.svg ${pose}`, files).read('a.svg'));
  expect(drawing('--time 0.5')).not.toBe(drawing(''));
});

test.each([
  ['Slide', '0,10 10,20 20,30'],
  ['grow', '0,10 0,20 0,30'],
])('--fps gives a view for each frame of %s', (name, spans) => {
  const { npy, written, stdout } = zb(
    `render a.glb ${FIXED} --animation ${name} --fps 3 --objects {view}.npy --json`,
    files,
  );
  expect(written.map((file) => spanOf(npy(file))).join(' ')).toBe(spans);
  expect(JSON.parse(stdout).views.map(({ time }) => time)).toEqual([0, 1 / 3, 2 / 3]);
});

test('the camera stands still, before the middle of the whole clip', () => {
  const { npy, written } = zb(
    'render a.glb --size 40x10 --view front --ortho-height 1 --fps 3 --objects {view}.npy',
    files,
  );
  expect(written.map((file) => spanOf(npy(file))).join(' ')).toBe('5,15 15,25 25,35');
});

test.each([
  ['a.glb --fps 4', [25, 25, 25, 25]],
  ['still.obj --turntable 6', [50, 50, 50, 50, 50, 50]],
  ['a.glb --turntable 3 --time 1 --fps 10', [10, 10, 10]],
  ['a.glb --turntable 2 --animation Grow', [4, 4]],
  ['a.glb', [4]],
])('%s makes one GIF', (line, delays) => {
  const { read, written } = zb(`render ${line} --size 16x16 -o out.GIF`, files);
  expect([written, delaysOf(read('out.GIF'))]).toEqual([['out.GIF'], delays]);
});

test('an animated WebP may have maps of each frame beside it', () => {
  const { read, written } = zb('render a.glb --fps 2 --size 16x16 -o a.webp --depth {view}.npy', files);
  expect([written, read('a.webp').toString('latin1').split('ANMF').length - 1]).toEqual([
    ['0.npy', '1.npy', 'a.webp'],
    2,
  ]);
});

test.each([
  ['a.glb --animation Run', /a\.glb: There is no animation "Run"\. Use one of: 1 \("Slide"\), 2 \("Grow"\)/],
  ['still.obj --animation 1', /still\.obj: The model has no animation/],
  ['a.glb --time 1 --fps 2', /not both/],
  ['a.glb --fps 2 -o a.png', /a view for each frame\. Put \{view\} in the name, or end it in \.gif or \.webp/],
  ['a.glb --fps 60 -o a.gif', /to 50 frames a second/],
  ['a.glb --turntable 2 --fps 2', /nothing to play/],
  ['a.glb --fps 2 -o a.gif --save-cameras c.json', /a picture for each view/],
])('%s is wrong usage', (line, message) => {
  expect(zb(`render ${line}`, files)).toMatchObject({ status: 2, written: [], stderr: expect.stringMatching(message) });
});

test('a batch gives each model its own frames, draws a still model still, and removes frames that are past', async () => {
  const { zb, list, write, records } = project({ 'in/a.glb': square(2), 'in/b.obj': tetrahedron(1) });
  const line = 'batch in --out out --threads 1 --size 16x16 --fps 2 -o {stem}.gif --depth {stem}/{view}.npy';
  const outputs = () =>
    list('out')
      .filter((name) => /gif|npy/.test(name))
      .join(' ');
  expect((await zb(line)).status).toBe(0);
  expect(outputs()).toBe('a.gif a/0.npy a/1.npy a/2.npy a/3.npy b.gif b/0.npy');
  expect(records()[1].warnings).toEqual([expect.stringContaining('has no animation')]);
  write('in/a.glb', square(1));
  expect((await zb(line)).status).toBe(0);
  expect(outputs()).toBe('a.gif a/0.npy a/1.npy b.gif b/0.npy');
  expect((await zb(line.replace('/{view}', '{view}'))).stderr).toMatch('two could be alike');
}, 60_000);
