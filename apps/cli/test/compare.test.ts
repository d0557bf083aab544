import { linkSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { zb } from './run';

const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
const SMALL = '--size 48x32 --frames 2';

test('compares every method as JSON, and writes no file', () => {
  const { status, stdout, written } = zb(`compare scene:cycle ${SMALL} --json`);
  expect({ status, written }).toEqual({ status: 0, written: [] });
  const facts = JSON.parse(stdout);
  // It is there only on a machine with an adapter.
  const methods = facts.methods.filter(({ name }) => name !== 'webgpu');
  expect(facts).toMatchObject({ width: 48, height: 32, triangles: 3, sweeps: [], estimates: null, warnings: [] });
  expect(methods.map(({ name }) => name).join(' ')).toBe(
    'zbuffer zbuffer-reference scanline spanning backface painter newell bsp warnock abuffer raycast',
  );
  const number = expect.any(Number);
  for (const method of methods) {
    expect(method).toMatchObject({ prepareMs: number, medianMs: number, bytes: number, framesMs: [number, number] });
    expect(Object.keys(method.counters)).not.toEqual([]);
    expect(method.wrongPixels > 0).toBe(['backface', 'painter'].includes(method.name));
  }
});

test('prints tables of the chosen methods, with the threads', () => {
  const { stdout } = zb(`compare scene:planes ${SMALL} --methods ZBuffer,newell,zbuffer-reference,newell --threads 2`);
  const [, algorithms, tuning] = stdout.split('\n\n');
  expect(algorithms).toMatch(/\nObject space\n {2}newell .*\nImage space\n {2}zbuffer-reference .*$/);
  expect(tuning).toMatch(/\n {2}zbuffer +[\d.,]+× +2 /);
});

test('passes on the depth format and the reference', () => {
  const wrong = (flags) =>
    JSON.parse(zb(`compare scene:z-fighting ${SMALL} --methods zbuffer --json ${flags}`).stdout).methods[0].wrongPixels;
  expect(wrong('--depth-format unorm16')).toBeGreaterThan(wrong(''));
  expect(wrong('--reference none')).toBeNull();
});

test.each([
  ['--memory-budget 0.004', ['over-memory', 'ok'], '--memory-budget'],
  ['--time-budget 1e-9', ['over-time', 'over-time'], '--time-budget'],
])('reports the methods that pass %s, and succeeds', (flags, expected, remedy) => {
  const { status, stdout, stderr } = zb(
    `compare scene:planes ${SMALL} --methods zbuffer-reference,raycast --json ${flags}`,
  );
  expect(status).toBe(0);
  expect(JSON.parse(stdout).methods.map((method) => method.status)).toEqual(expected);
  expect(stderr).toMatch(new RegExp(`warning: zbuffer-reference did not finish.*${remedy}`));
});

test("writes one page with pictures, charts and sweeps, in which the model's name is text", () => {
  const { stdout, written, read } = zb(
    `compare a&b.obj ${SMALL} --methods zbuffer,painter --reference none --sweep resolution --report r.html --json`,
    { 'a&b.obj': TRIANGLE },
  );
  expect(written).toEqual(['r.html']);
  expect(JSON.parse(stdout).sweeps).toMatchObject([
    { name: 'resolution', growth: [{ name: 'zbuffer' }, { name: 'painter' }] },
  ]);
  const page = read('r.html').toString();
  expect(page.match(/<img/g)).toHaveLength(2);
  for (const part of ['<h1>a&#38;b.obj</h1>', '<svg', 'Growth with pixels']) expect(page).toContain(part);
});

test('--sweep alone runs every sweep', () => {
  const { sweeps, estimates } = JSON.parse(
    zb(`compare scene:planes ${SMALL} --methods bsp --time-budget 1e-9 --json --sweep`).stdout,
  );
  expect(sweeps.map(({ name }) => name)).toEqual(['triangles', 'resolution', 'depth']);
  expect(estimates.rows[0]).toMatchObject({ estimated: [1, 10, 507], measured: [null, null, null] });
});

test('warns of a camera that sees nothing', () => {
  const { status, stderr } = zb(`compare t.obj ${SMALL} --methods zbuffer --view front --cull front`, {
    't.obj': TRIANGLE,
  });
  expect([status, stderr]).toEqual([0, expect.stringContaining('The camera sees nothing')]);
});

test.each([
  ['--methods zbuffer,magic', 2, 'Use all, or some of these'],
  ['--methods ,', 2, 'Use all, or some of these'],
  ['--sweep speed', 2, '1974'],
  ['--frames 0', 2, 'whole number'],
  ['--reference gpu', 2, 'raycast, none'],
  ['--time-budget -1', 2, 'above 0'],
  ['--threads 65', 2, 'threads'],
  ['--fov 200', 2, 'fov'],
  ['--methods bsp --depth-format unorm16', 2, 'needs a Z-buffer'],
  ['--report r.png', 2, 'must end in .html'],
  ['m.html --report ./m.html', 2, 'also the model'],
  ['--report m.html/r.html', 1, 'is not a folder'],
  ['missing.obj --report r.html', 1, 'missing.obj'],
  ['points.obj', 1, 'points.obj'],
])('compare %s fails before any work', (flags, expected, words) => {
  const { status, stdout, stderr, written } = zb(`compare ${flags}`, {
    'm.html': TRIANGLE,
    'points.obj': 'v 0 0 0\np 1\n',
  });
  expect({ status, stdout, written }).toEqual({ status: expected, stdout: '', written: [] });
  expect(stderr).toMatch(/^zb: .*\n$/);
  expect(stderr).toContain(words);
});

test.each([symlinkSync, linkSync])('never writes the report through a link to the model', (makeLink) => {
  const folder = mkdtempSync(join(tmpdir(), 'zb-compare-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [model, report] = [join(folder, 'm.obj'), join(folder, 'r.html')];
  writeFileSync(model, TRIANGLE);
  makeLink(model, report);
  expect(zb(`compare ${model} --report ${report}`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('also the model'),
  });
  expect(readFileSync(model, 'utf8')).toBe(TRIANGLE);
});
