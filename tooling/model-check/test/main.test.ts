import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, it } from 'vitest';
import type { Expectation } from '../src/check';

const MAIN = fileURLToPath(new URL('../dist/main.js', import.meta.url));
const RIGHT: Expectation = { file: 'a.OBJ', triangles: 1, min: [0, 0, 0], max: [1.234568, 1, 0] };
const OTHER_FORMAT = { ...RIGHT, file: 'a.blend' };

const folder = mkdtempSync(join(tmpdir(), 'zb-model-check-'));
writeFileSync(join(folder, 'a.OBJ'), 'v 0 0 0\nv 1.23456789 0 0\nv 0 1 0\nf 1 2 3\n');
writeFileSync(join(folder, 'broken.obj'), 'f 1 2 3\n');
afterAll(() => rmSync(folder, { recursive: true }));

function run(manifest: Expectation[], sizes: Expectation[] = []): { status: number | null; lines: string[] } {
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify(manifest));
  writeFileSync(join(folder, 'sizes.json'), JSON.stringify(sizes));
  const { status, stdout } = spawnSync(process.execPath, [MAIN, folder], { encoding: 'utf8' });
  return { status, lines: stdout.trimEnd().split('\n') };
}

it('passes right figures and allowed refusals, and skips other formats', () => {
  const manifest = [RIGHT, { ...RIGHT, file: 'broken.obj', mayRefuse: true }, OTHER_FORMAT];
  expect(run(manifest)).toEqual({ status: 0, lines: ['2 passed, 0 failed, 1 skipped'] });
});

it.each<[Partial<Expectation>, string]>([
  [{ triangles: 2, mayRefuse: true }, '1 triangles, expected 2'],
  [{ max: [1.23457, 1, 0] }, 'bounds'],
  [{ min: null, max: null }, 'bounds'],
  [{ file: 'broken.obj' }, 'out of range'],
  [{ file: 'missing.obj', mayRefuse: true }, 'no such file'],
])('fails on %j', (change, reason) => {
  expect(run([RIGHT, { ...RIGHT, ...change }])).toEqual({
    status: 1,
    lines: [expect.stringContaining(reason), '1 passed, 1 failed, 0 skipped'],
  });
});

it('holds the entries of sizes.json to 2%, with the height along the up axis', () => {
  const right: Expectation = { file: 'a.OBJ', triangles: null, size: [1.25, 0, 1] };
  expect(
    run([], [right, { ...right, size: [1.27, 0, 1] }, { ...right, size: [1.25, 1, 0] }, { ...right, triangles: 2 }]),
  ).toEqual({
    status: 1,
    lines: [
      ...['size', 'size', '1 triangles'].map((reason) => expect.stringContaining(reason)),
      '1 passed, 3 failed, 0 skipped',
    ],
  });
});

it('fails when nothing was checked', () => {
  expect(run([OTHER_FORMAT])).toEqual({ status: 1, lines: ['0 passed, 0 failed, 1 skipped'] });
});
