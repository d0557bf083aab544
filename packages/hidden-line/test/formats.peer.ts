// DXF as ezdxf reads and audits it, and PDF as poppler draws it.

import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { box, createScene, extrude } from '@zb/geometry';
import { rotation, translation } from '@zb/math';
import { afterAll, expect, test } from 'vitest';
import { drawLines, drawSheet, toDxf, toPdf } from '../src';
import { tube, viewOf } from './helpers';

const folder = mkdtempSync(join(tmpdir(), 'zb-lines-'));
afterAll(() => rmSync(folder, { recursive: true }));
function saved(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

const READ_DXF = `
import ezdxf, ezdxf.path, ezdxf.recover, json, sys
doc = ezdxf.readfile(sys.argv[1])
names = lambda doc: [layer.dxf.name for layer in doc.layers]
assert names(ezdxf.recover.readfile(sys.argv[1])[0]) == names(doc)
audit = doc.audit()
def describe(e):
    row = {'type': e.dxftype(), 'layer': e.dxf.layer}
    if e.dxftype() == 'TEXT': return {**row, 'text': e.plain_text()}
    points = [[p.x, p.y] for p in ezdxf.path.make_path(e).flattening(0.0001)]
    parts = e.virtual_entities() if e.dxftype() == 'LWPOLYLINE' else [e]
    return {**row, 'points': points, 'radii': [p.dxf.radius for p in parts if p.dxftype() != 'LINE']}
print(json.dumps({
    'faults': [each.message for each in audit.errors + audit.fixes], 'units': doc.units,
    'layers': {l.dxf.name: [l.dxf.linetype, l.dxf.lineweight] for l in doc.layers},
    'entities': [describe(e) for e in doc.modelspace()]}))`;
const readDxf = (text) =>
  JSON.parse(
    execFileSync('/usr/bin/python3', ['-c', READ_DXF, saved('a.dxf', text)], { encoding: 'utf8', maxBuffer: 2 ** 26 }),
  );

const lengthOf = ({ points }) =>
  points.slice(1).reduce((sum, [x, y], i) => sum + Math.hypot(x - points[i][0], y - points[i][1]), 0);
const areaOf = ({ points }) =>
  Math.abs(points.slice(1).reduce((sum, [x, y], i) => sum + x * points[i][1] - y * points[i][0], 0)) / 2;

const NAME = 'Tête (a\\b) 50%%d ^J 零件\n0\nEOF';
const pipe = createScene([{ name: NAME, mesh: tube(10, 25, 40, 24), transform: rotation([1, 0, 0], Math.PI / 2) }]);

test('a DXF has the true sizes of a section, in millimetres', async () => {
  // A slot 60 between its centres, and a disc whose upper half it hides, both in centimetres.
  const slot = [3, -3].flatMap((x) =>
    Array.from({ length: 13 }, (_, i) => (i / 12 - Math.sign(x) / 2) * Math.PI).map((angle) => [
      x + Math.cos(angle),
      Math.sin(angle),
    ]),
  );
  const scene = createScene([
    { mesh: extrude(slot, 1) },
    {
      mesh: extrude(
        Array.from({ length: 24 }, (_, i) => [
          2 * Math.cos((i * Math.PI) / 12),
          2 * Math.sin((i * Math.PI) / 12) - 1.0001,
        ])
          .slice(12)
          .concat([
            [2, -1.0001],
            [0, 0],
          ]),
        1,
      ),
      transform: translation([0, 0, -2]),
    },
  ]);
  const view = viewOf(scene, { view: 'front', orthoHeight: 10 }, 1000);
  const drawing = drawLines(scene, view, { section: [0, 0, 1, 0], hidden: true });
  const { faults, units, layers, entities } = readDxf(await toDxf(drawing, { metresPerUnit: 0.01 }));
  expect({ faults, units }).toEqual({ faults: [], units: 4 });
  expect(layers).toMatchObject({ visible: ['Continuous', 35], hidden: ['HIDDEN', 18], section: ['Continuous', 18] });

  const [outline, disc] = entities.filter(({ layer }) => layer === 'visible').sort((a, b) => lengthOf(b) - lengthOf(a));
  expect(outline.radii).toEqual([expect.closeTo(10, 3), expect.closeTo(10, 3)]);
  expect(lengthOf(outline)).toBeCloseTo(120 + 20 * Math.PI, 1);
  expect(areaOf(outline) / (1200 + 100 * Math.PI)).toBeCloseTo(1, 3);
  expect(disc.radii).toEqual([expect.closeTo(20, 3)]);
  const lowest = ({ points }) => Math.min(...points.map(([, y]) => y));
  expect(lowest(outline) - lowest(disc)).toBeCloseTo(20, 2);
  // The strokes are ten pixels apart, which is a millimetre here.
  const hatching = entities.filter(({ layer }) => layer === 'section').reduce((sum, each) => sum + lengthOf(each), 0);
  expect(hatching / areaOf(outline)).toBeCloseTo(1, 2);
});

test('a sheet in DXF has circles at its scale, and its names as text', async () => {
  const sheet = await drawSheet(pipe, { units: 'mm', scale: 2, title: NAME, layers: 'part', views: ['front'] });
  const { faults, entities } = readDxf(await toDxf(sheet));
  expect(faults).toEqual([]);
  const circles = entities.filter(({ layer }) => layer.startsWith('visible-1-Tête (a_b)'));
  expect(circles.map(({ type, radii }) => [type, ...radii]).sort()).toEqual(
    [20, 50].map((radius) => ['CIRCLE', expect.closeTo(radius, 4)]),
  );
  expect(entities.map(({ text }) => text)).toEqual(
    expect.arrayContaining(['50', '2:1', NAME.replaceAll('\n', '\ufffd').replace('%%', '% %')]),
  );
});

/** The pixels that are more dark than light, ten to the millimetre. */
function inkOf(pdf) {
  const { stdout, stderr } = spawnSync('pdftoppm', ['-gray', '-r', '254', saved('a.pdf', pdf)], { maxBuffer: 2 ** 26 });
  expect(String(stderr)).toBe('');
  const [header, width] = /^P5\s(\d+) \d+\s255\s/.exec(stdout.toString('latin1', 0, 40));
  const ink = [];
  for (let i = header.length; i < stdout.length; i++) {
    const pixel = i - header.length;
    if (stdout[i] < 255)
      ink.push({
        x: ((pixel % width) + 0.5) / 10,
        y: (Math.floor(pixel / width) + 0.5) / 10,
        cover: 1 - stdout[i] / 255,
      });
  }
  return ink;
}
const total = (ink) => ink.reduce((sum, { cover }) => sum + cover / 100, 0);

test('a PDF has the radii and the area of a section to scale', async () => {
  const view = viewOf(pipe, { view: 'front', orthoHeight: 80 }, 400);
  const drawing = drawLines(pipe, view, { section: [0, 0, 1, 0] });
  const options = { paper: { width: 100, height: 100 }, pen: 0.8 };
  const outline = inkOf(await toPdf({ ...drawing, section: [] }, options)).map((dot) => ({
    ...dot,
    r: Math.hypot(dot.x - 50, dot.y - 50),
  }));
  for (const radius of [10, 25]) {
    const ring = outline.filter(({ r }) => Math.abs(r - radius) < 0.5);
    expect(ring.reduce((sum, { r, cover }) => sum + (r * cover) / 100, 0) / total(ring)).toBeCloseTo(radius, 1);
    expect(total(ring) / (0.8 * 2 * Math.PI * radius)).toBeCloseTo(1, 1);
  }
  expect(outline.filter(({ r }) => Math.abs(r - 10) > 0.55 && Math.abs(r - 25) > 0.55)).toEqual([]);
  // Strokes 0.4 mm wide and 2 mm apart cover a fifth of the cap.
  const hatching = inkOf(await toPdf({ ...drawing, visible: [] }, options));
  expect(Math.abs((5 * total(hatching)) / (Math.PI * (25 ** 2 - 10 ** 2)) - 1)).toBeLessThan(0.1);
});

test('a sheet in PDF has its size, its lengths, and its names as text', async () => {
  const sheet = await drawSheet(createScene([{ mesh: box([80, 20, 50]) }]), {
    units: 'mm',
    title: NAME,
    views: ['top'],
    scale: 1,
  });
  const file = saved('b.pdf', await toPdf(sheet, { title: NAME }));
  expect(String(execFileSync('pdfinfo', [file]))).toMatch(/Title: +Tête \(a\\b\)[^]*\(A4\)/);
  const words = String(execFileSync('pdftotext', [file, '-'], { stdio: 'pipe' }));
  for (const text of [NAME.replaceAll('\n', '\ufffd'), '80', '50', '1:1']) expect(words).toContain(text);

  const ink = inkOf(await toPdf({ ...sheet, frame: [], dimensions: [], centres: [], labels: [] })).filter(
    ({ cover }) => cover > 0.5,
  );
  const span = (axis) => Math.max(...ink.map((dot) => dot[axis])) - Math.min(...ink.map((dot) => dot[axis]));
  // From the middle of one pixel to that of another, with a pen of 0.35 mm.
  expect([span('x') - 80.25, span('y') - 50.25].map((error) => Math.abs(error) < 0.15)).toEqual([true, true]);
});

test('a PDF shows the letters and signs of languages in Latin script', async () => {
  const inkOfText = async (text) => {
    const labels = [{ text, at: [10, 40], height: 20, layer: 'frame' }];
    const drawing = { width: 200, height: 50, visible: [], frame: [], labels };
    return total(inkOf(await toPdf(drawing, { paper: { width: 60, height: 40 } })));
  };
  for (const [plain, marked] of [
    ['Lozysko', 'Łożysko'],
    ['sst', 'şșț'],
    ['Ruc', 'Řůč'],
    ['O5', '⌀5–“€”'],
    ['Bu', 'Bu\u0308'],
  ]) {
    expect(await inkOfText(marked), marked).toBeGreaterThan(await inkOfText(plain));
  }
});

test('a PDF holds the shapes of Greek, Cyrillic and Vietnamese, and warns of those that it lacks', async () => {
  const warnings = [];
  const pdfOf = (text) => {
    const labels = [{ text, at: [10, 40], height: 20, layer: 'frame' }];
    const options = { paper: { width: 60, height: 40 }, onWarning: (warning) => warnings.push(warning) };
    return toPdf({ width: 200, height: 50, visible: [], frame: [], labels }, options);
  };
  // The first of each pair has the shapes of the second, which is in Latin letters.
  for (const [text, alike] of [
    ['\u0421\u041e\u0420\u0422', 'COPT'],
    ['\u039a\u039f\u03a1\u0397', 'KOPH'],
    ['\u1ec6\u1ed8', 'ÊÔ'],
  ]) {
    const pdf = await pdfOf(text);
    expect(total(inkOf(pdf)) / total(inkOf(await pdfOf(alike))), text).toBeCloseTo(1, 0);
    expect(String(execFileSync('pdftotext', [saved('c.pdf', pdf), '-']))).toContain(text);
  }
  expect(warnings).toEqual([]);
  expect(Buffer.from(await pdfOf('Вал 축')).toString('latin1')).toContain('/Korea1');
  expect(warnings).toEqual([expect.stringContaining('no shapes for "축"')]);
});
