import { describe, expect, test } from 'vitest';
import { zb } from './run';

// A small square at z = 1, up and to the left, before a large one at z = 0.
const PAIR = `o wall\nv -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\nf 1 2 3 4\no tile\nv -4 0 1\nv 0 0 1\nv 0 4 1\nv -4 4 1\nf 5 6 7 8\n`;
const files = { 'pair.obj': PAIR };
const PLACED = 'render pair.obj --size 6x4 --eye 0,0,5 --target 0,0,0';
const picture = (tile, wall) => Array.from({ length: 24 }, (_, i) => (i < 12 && [1, 2].includes(i % 6) ? tile : wall));

describe('zb render', () => {
  test('with no arguments, draws the demo on a transparent background', () => {
    const { status, stdout, written, png } = zb('render');
    expect({ status, stdout, written }).toEqual({ status: 0, stdout: '', written: ['demo.png'] });
    const { width, height, data } = png('demo.png');
    expect([width, height, data[3], data[(700 * 1024 + 512) * 4 + 3]]).toEqual([1024, 1024, 0, 255]);
  });

  test.each([
    '--fov 90',
    '--ortho-height 8',
    '--fov 90 --threads 3',
    '--fov 90 --method raycast',
    '--fov 90 --method ZBuffer-Reference --depth-format unorm24',
  ])('writes metric depth and ids, top row first: %s', (flags) => {
    const { written, npy } = zb(`${PLACED} ${flags} --depth d.npy --objects o.npy --faces f.npy`, files);
    expect(written).toEqual(['d.npy', 'f.npy', 'o.npy']);
    expect(npy('d.npy').header).toContain('(4, 6)');
    expect([...npy('d.npy').data]).toEqual(picture(expect.closeTo(4, 5), expect.closeTo(5, 5)));
    expect([...npy('o.npy').data]).toEqual(picture(2, 1));
    expect(Array.from(npy('f.npy').data, (id) => Math.ceil(id / 2))).toEqual(picture(2, 1));
  });

  test('writes depth as a scaled 16-bit PNG, and describes the job as JSON', () => {
    const { png, stdout } = zb(
      `${PLACED} --fov 90 --near 2 --depth out/d.PNG --depth-scale 100 --objects o.png --json`,
      files,
    );
    expect([...png('out/d.PNG').data]).toEqual(picture(400, 500));
    expect([...png('o.png').data.subarray(0, 4)]).toEqual([0x4f, 0x9d, 0xe5, 255]);
    expect(JSON.parse(stdout)).toMatchObject({
      width: 6,
      height: 4,
      camera: { near: expect.closeTo(2) },
      outputs: { depth: 'out/d.PNG' },
      warnings: [],
    });
  });

  test('names the picture after the model, stands an STL upright, and takes a background', () => {
    const spire =
      'solid\nfacet normal 0 0 0\nouter loop\nvertex -1 0 0\nvertex 1 0 0\nvertex 0 0 2\nendloop\nendfacet\nendsolid\n';
    const { data } = zb('render Spire.STL --size 20x20 --view front --background Navy', { 'Spire.STL': spire }).png(
      'Spire.png',
    );
    const red = (x, y) => data[(y * 20 + x) * 4];
    expect([...data.subarray(0, 4)]).toEqual([0, 0, 128, 255]);
    expect([red(4, 3) > 100, red(4, 17) > 100]).toEqual([false, true]);
  });

  test('warns when the camera sees nothing', () => {
    expect(zb(`${PLACED} --cull front`, files)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('warning: The camera sees nothing'),
    });
  });
});

test('zb info counts, bounds and names', () => {
  expect(JSON.parse(zb('info pair.obj', files).stdout)).toEqual({
    triangles: 4,
    up: [0, 1, 0],
    metresPerUnit: null,
    animations: [],
    lines: 0,
    points: 0,
    bounds: { min: [-9, -9, 0], max: [9, 9, 1] },
    objects: [
      { id: 1, name: 'wall', triangles: 2 },
      { id: 2, name: 'tile', triangles: 2 },
    ],
    warnings: [],
  });
});

test('names from a model reach the terminal as text', () => {
  const name = 'a\u001b[2J\u009b1m\u202e';
  const { stdout } = zb('info m.obj', { 'm.obj': PAIR.replace('wall', name) });
  expect(stdout).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(stdout).objects[0].name).toBe(name);
});

test('zb scenes lists scenes that can be named, with a size', () => {
  expect(zb('scenes').stdout).toMatch(/^scene:city +\S/m);
  expect(JSON.parse(zb('info scene:crossing:5').stdout).triangles).toBe(5);
});

describe('a failure says where, and leaves nothing', () => {
  const cutStl = Buffer.alloc(84 + 70).fill(3, 80, 81);
  const inputs = {
    ...files,
    'old.png': 'old',
    'cut.stl': cutStl,
    'index.obj': `${PAIR}f 1 2 99\n`,
    'nan.off': 'OFF\n3 1 0\n0 0 0\n1 nan 0\n0 1 0\n3 0 1 2\n',
    'model.blend': 'x',
    'bare.obj': '# nothing\n',
  };

  test.each([
    [1, 'cut.stl', /cut\.stl.*3 triangles/],
    [1, 'index.obj', /index\.obj, line 13.*99/],
    [1, 'nan.off', /nan\.off.*not finite[^]*no triangles/],
    [1, 'model.blend', /model\.blend.*OBJ/i],
    [1, 'missing.obj', /missing\.obj/],
    [1, 'bare.obj', /bare\.obj.*no triangles/],
    [1, 'pair.obj --size 8x8 --eye 0,0,99 --ortho-height 5 --depth d.png', /--depth d\.png.*scale of 100/],
    [1, 'pair.obj --size 8x8 --faces pair.obj/f.npy', /pair\.obj\/f\.npy/],
    [2, 'pair.obj --sise 8x8', /--sise[^]*--size/],
    [2, 'pair.obj --size 8', /--size.*1920x1080/],
    [2, 'pair.obj --size 99999x8', /--size.*16384/],
    [2, 'pair.obj --eye 1,2', /--eye.*three numbers/],
    [2, 'pair.obj --eye 1,2,', /--eye.*three numbers/],
    [2, 'pair.obj --view side', /--view.*front/],
    [2, 'pair.obj --fov 200', /fov.*180/],
    [2, 'pair.obj --near 3 --far 2', /near.*far/],
    [2, 'pair.obj --threads 0', /--threads/],
    [2, 'pair.obj --background blurple', /--background/],
    [2, 'pair.obj --depth d.tif', /--depth d\.tif.*\.npy/],
    [2, 'pair.obj --faces old.png', /--faces old\.png.*also --output/],
    [2, 'pair.obj --method raycast --depth-format unorm16', /--depth-format/],
    [2, 'scene:nowhere', /nowhere.*demo/],
  ])('status %i: %s', (expected, line, message) => {
    const { status, stdout, stderr, written, read } = zb(`render ${line} -o old.png --objects o.npy`, inputs);
    expect(stderr).toMatch(message);
    expect(stderr).toMatch(/^(zb: .*\n){1,2}$/);
    expect({ status, stdout, written, old: String(read('old.png')) }).toEqual({
      status: expected,
      stdout: '',
      written: [],
      old: 'old',
    });
  });

  test('no command, or an unknown one, is wrong usage; help is not', () => {
    expect(['', 'paint', '--help', 'render --help'].map((line) => zb(line).status)).toEqual([2, 2, 0, 0]);
  });
});
