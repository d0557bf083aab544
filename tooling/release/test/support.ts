import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, expect } from 'vitest';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
export const MINUTES = 60_000;

export const PUBLISHED = [...readdirSync(join(ROOT, 'packages')).map((name) => `packages/${name}`), 'apps/cli']
  .map((path) => ({ folder: join(ROOT, path), ...JSON.parse(readFileSync(join(ROOT, path, 'package.json'), 'utf8')) }))
  .filter((manifest) => !manifest.private);

const scratch = mkdtempSync(join(tmpdir(), 'zb-release-'));
afterAll(() => rmSync(scratch, { recursive: true }), MINUTES);

export const emptyFolder = () => mkdtempSync(join(scratch, 'folder-'));

const ENV = {
  ...process.env,
  PATH: [join(ROOT, 'node_modules/.bin'), process.env.PATH].join(delimiter),
  // A copy of the repository need not build again what this one has built.
  TURBO_CACHE_DIR: join(ROOT, '.turbo/cache'),
  npm_config_audit: 'false',
  npm_config_prefer_offline: 'true',
};

export async function run(cwd, command, args, env = {}) {
  const options = { cwd, env: { ...ENV, ...env }, maxBuffer: 2 ** 26 };
  const { stdout } = await promisify(execFile)(command, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/** A repository of the working tree as it stands, committed or not. */
export async function copyOfRepository() {
  const copy = emptyFolder();
  const files = (await run(ROOT, 'git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])).split('\0');
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(copy, file));
  await run(copy, 'git', ['init', '--initial-branch=main']);
  await run(copy, 'git', ['add', '--all']);
  await run(copy, 'git', ['-c', 'user.name=zb', '-c', 'user.email=zb@example.invalid', 'commit', '--message=Copy']);
  return copy;
}

/** Goes through each part of the CLI that loads files of its own: codecs, threads, charts and child processes. */
export async function expectWorkingZb(folder) {
  const zb = (line) => run(folder, join(folder, 'node_modules/.bin/zb'), line.split(' '));
  const read = (name) => readFileSync(join(folder, name), 'latin1');
  cpSync(new URL('../fixtures', import.meta.url), join(folder, 'models'), { recursive: true });

  await zb('render --size 64x64 -o models/wood.jpg');
  const { warnings } = JSON.parse(await zb('render models/sheet.obj --threads 2 -o a.png --depth d.png --json'));
  expect(warnings).toEqual([]);
  expect(read('a.png') + read('d.png')).toMatch(/^.PNG.*PNG/s);
  await zb('lines models/sheet.obj -o a.svg');
  expect(read('a.svg')).toContain('id="visible"');
  await zb('compare scene:cycle --size 32x32 --frames 1 --methods zbuffer,bsp --report r.html');
  expect(read('r.html')).toContain('<svg');
  await zb('batch models --out thumbnails --size 32x32');
  expect(read('thumbnails/sheet.obj.png')).toMatch(/^.PNG/s);
}
