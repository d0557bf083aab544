import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { zb } from './run';

const CUBE =
  'o a<b>&"c"\n' +
  ['0 0 0', '20 0 0', '20 20 0', '0 20 0', '0 0 20', '20 0 20', '20 20 20', '0 20 20'].map((v) => `v ${v}\n`).join('') +
  ['4 3 2 1', '5 6 7 8', '1 2 6 5', '2 3 7 6', '3 4 8 7', '4 1 5 8'].map((f) => `f ${f}\n`).join('');
const FILES = {
  'cube.obj': CUBE,
  'hill.csv': '0,0,0,0\n0,5,1,0\n0,1,2,0\n0,0,0,0\n',
  'dots.obj': 'v 0 0 0\nv 1 1 1\np 1 2\n',
};

/** The extent of an SVG's paths, as left, top, right and bottom. */
function extentOf(svg) {
  const points = [...String(svg).matchAll(/[ML]([\d.]+) ([\d.]+)/g)];
  return [Math.min, Math.max].flatMap((pick) =>
    [1, 2].map((axis) => pick(...points.map((point) => Number(point[axis])))),
  );
}

test('draws a cube, named after the model, with its names as text', () => {
  const { status, stdout, written, read } = zb('lines cube.obj --hidden --size 300x200 --json', FILES);
  expect({ status, written }).toEqual({ status: 0, written: ['cube.svg'] });
  expect(JSON.parse(stdout)).toMatchObject({ visible: { segments: 9 }, hidden: { segments: 3 }, warnings: [] });
  expect(String(read('cube.svg'))).toMatch(/viewBox="0 0 300 200"[^]*id="visible"[^]*id="hidden"/);
  expect(String(read('cube.svg'))).toContain('data-object="a&#60;b&#62;&#38;&#34;c&#34;"');
});

test('draws to scale, in the middle of the paper', () => {
  const { read } = zb('lines cube.obj --view front --paper A5 --landscape --scale 1:2 --units cm -o a.svg', FILES);
  expect(String(read('a.svg'))).toContain('width="210mm" height="148mm" viewBox="0 0 210 148"');
  expect(extentOf(read('a.svg'))).toEqual([55, 24, 155, 124]);
});

/** The text of one of an SVG's groups. */
const groupOf = (svg, id) => new RegExp(`<g id="${id}"[^]*?</g>`).exec(svg)[0];

test('a side view on paper is parallel, and a section of it is capped and hatched', () => {
  const { stdout, read } = zb('lines cube.obj --view front --paper 200x200 --section 0,0,1,-5 --json', FILES);
  expect(JSON.parse(stdout)).toMatchObject({ visible: { segments: 4 }, caps: [{ area: expect.closeTo(400, 6) }] });
  expect(JSON.parse(stdout).camera.projection[11]).toBe(0);
  expect(extentOf(groupOf(read('cube.svg'), 'section'))).toEqual([19, 19, 181, 181]);
});

test('draws a sheet, with tone and slices in groups of their own', () => {
  const { stdout, read } = zb(
    'lines cube.obj --views Front,top,iso --angle first --units cm --hatch --slices 3 --json',
    FILES,
  );
  expect(JSON.parse(stdout)).toMatchObject({
    scale: 0.2,
    views: [{ name: 'front' }, { name: 'top' }, { name: 'iso' }],
  });
  expect(groupOf(read('cube.svg'), 'dimensions')).toContain('>200</text>');
  for (const id of ['hatch', 'slices', 'frame']) expect(groupOf(read('cube.svg'), id)).toContain('<path');
});

test("writes a DXF at the model's own size, and a PDF on A4", () => {
  const dxf = String(zb('lines cube.obj --view top --units in -o a.DXF', FILES).read('a.DXF'));
  const xs = Array.from(dxf.slice(dxf.indexOf('LWPOLYLINE')).matchAll(/\n10\n(.*)/g), ([, x]) => Number(x)).slice(0, 4);
  expect(Math.max(...xs) - Math.min(...xs)).toBeCloseTo(508, 4);
  expect(String(zb('lines cube.obj -o a.pdf', FILES).read('a.pdf'))).toContain('/MediaBox [0 0 595.276 841.89]');
});

test('frames the parts that are left', () => {
  const files = { 'two.obj': `${CUBE}o far\nv 900 0 0\nv 900 9 0\nv 909 0 0\nf -1 -2 -3\n` };
  const { read, stderr } = zb('lines two.obj --hide F* --hide nut --view front --paper 200x200', files);
  expect(extentOf(read('two.svg'))).toEqual([19, 19, 181, 181]);
  expect(stderr).toContain('No part is named "nut"');
});

test('warns of a scale that does not fit, and of a camera that sees nothing', () => {
  expect(zb('lines cube.obj --scale 1:1 --units m', FILES).stderr).toMatch(
    /runs over the margins.*would fit at 1:1\d\d\b/,
  );
  expect(zb('lines cube.obj --eye 0,0,50 --target 0,0,99', FILES).stderr).toContain('The camera sees no line');
});

test('draws the same heights alike from a table and from an image', () => {
  const data = Uint16Array.from(FILES['hill.csv'].trim().split(/[,\n]/), (height) => 100 * Number(height));
  const files = { ...FILES, 'hill.png': encode({ width: 4, height: 4, data, depth: 16, channels: 1 }) };
  const [table, image] = ['csv', 'png'].map((ending) => String(zb(`lines hill.${ending}`, files).read('hill.svg')));
  expect(table).toContain('<path');
  expect(image).toBe(table);
});

test.each(['--horizon', '--height-mesh'])('%s keeps true heights with --cell', (method) => {
  const { read } = zb(`lines hill.csv ${method} --cell 2 --view front --scale 10:1 --units mm`, FILES);
  const [left, top, right, bottom] = extentOf(read('hill.svg'));
  expect([right - left, bottom - top]).toEqual([60, 50]);
});

test('resamples a large grid, and says so', () => {
  const slope = `${Array.from({ length: 2001 }, (_, i) => i / 2)}\n`.repeat(2);
  const { read, stderr } = zb('lines a.txt --cell 1 --view front --scale 1:20 --units mm', { 'a.txt': slope });
  expect(stderr).toContain('2001×2 heights are resampled to 1024×2');
  expect(String(read('a.svg')).match(/ d="[^"]*"/g)).toEqual([' d="M55 173.5L155 123.5"']);
});

test.each([
  ['cube.obj -o cube.png', 2, 'must end in .svg'],
  ['cube.obj --views front,side', 2, 'Use one of: front'],
  ['cube.obj --light 0,1,0', 2, '--light needs --hatch'],
  ['hill.csv --hatch', 2, 'Add --height-mesh'],
  ['cube.obj --paper b7', 2, 'use one of a0'],
  ['cube.obj --scale 1:2', 2, 'Add --units'],
  ['cube.obj --curves 9', 2, 'is for a grid of heights'],
  ['hill.csv --up 0,0,1', 2, 'upright'],
  ['cube.obj --horizon', 1, 'cube.obj, line 1'],
  ['dots.obj', 1, 'no triangles or lines'],
  ['gone.csv', 1, 'gone.csv'],
])('refuses %s, and writes nothing', (line, code, message) => {
  const { status, stderr, written } = zb(`lines ${line}`, FILES);
  expect({ status, written }).toEqual({ status: code, written: [] });
  expect(stderr).toContain(message);
});
