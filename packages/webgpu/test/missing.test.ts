import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { builtInScene } from '@zb/geometry';
import { build } from 'esbuild';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { findAdapter, webGpu } from '../src';

afterEach(() => vi.unstubAllGlobals());

test.each(['esm', 'cjs'])('without the webgpu package, an %s program is told to install it', async (format) => {
  const folder = mkdtempSync(join(tmpdir(), 'zb-webgpu-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const outfile = join(folder, format === 'esm' ? 'program.mjs' : 'program.cjs');
  const contents = `${format === 'esm' ? "import('./index.js')" : "Promise.resolve(require('./index.cjs'))"}
    .then(({ findAdapter }) => findAdapter()).catch(({ code, message }) => console.log(code, message));`;
  const resolveDir = fileURLToPath(new URL('../dist', import.meta.url));
  await build({ stdin: { contents, resolveDir }, bundle: true, platform: 'node', format, outfile });
  expect(spawnSync(process.execPath, [outfile], { encoding: 'utf8' }).stdout).toMatch(/^no-gpu .*npm install webgpu/);
});

test('no adapter is an error, and is looked for again the next time', async () => {
  const requestAdapter = vi.fn(async () => null);
  vi.stubGlobal('navigator', { gpu: { requestAdapter } });
  const error = { code: 'no-gpu', message: expect.stringMatching(/no adapter\. Install .* driver/) };
  await expect(webGpu().prepare(builtInScene('cycle'))).rejects.toMatchObject(error);
  await expect(findAdapter()).rejects.toMatchObject(error);
  expect(requestAdapter).toHaveBeenCalledTimes(2);
});

test.each([
  [{ vendor: 'nvidia', architecture: 'ampere', device: '0x2204', isFallbackAdapter: false }, 'nvidia ampere', false],
  [
    { vendor: 'mesa', device: 'llvmpipe', description: 'Mesa 24', isFallbackAdapter: false },
    'mesa llvmpipe, Mesa 24',
    true,
  ],
  [{ vendor: '', architecture: '', isFallbackAdapter: true }, 'an unnamed adapter', true],
])('names the adapter of a device: %j', async (adapterInfo, name, isSoftware) => {
  expect(await findAdapter({ adapterInfo })).toEqual({ name, isSoftware });
});

test('refuses a device that is none', () => {
  expect(() => webGpu({ device: { threads: 2 } })).toThrow(/must be a GPUDevice/);
});
