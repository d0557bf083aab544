import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { chromiumPath } from '@zb/config/chromium';
import { builtInScene, fitCamera } from '@zb/geometry';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { judge } from './support';

const WORKER = `
  import { builtInScene, fitCamera } from '@zb/geometry';
  import { findAdapter, webGpu } from '@zb/webgpu';

  async function work(how) {
    if (how === 'no WebGPU') delete WorkerNavigator.prototype.gpu;
    const device = how === 'own device' ? await (await navigator.gpu.requestAdapter()).requestDevice() : undefined;
    const scene = builtInScene('demo');
    const solver = await webGpu({ device }).prepare(scene);
    const view = { camera: fitCamera(scene, 4 / 3), width: 160, height: 120, clipPlane: [0, 1, 0, -1] };
    const { ids, depth } = (await solver.solve(view)).visibility;
    const result = { adapter: await findAdapter(device), ids: [...ids], depth: [...depth] };
    device?.destroy();
    return { ...result, afterwards: await solver.solve(view).then(() => 'solved', ({ code }) => code) };
  }
  onmessage = ({ data }) => work(data).then(postMessage, ({ code, message }) => postMessage({ code, message }));`;

let server, browser, page;

beforeAll(async () => {
  const resolveDir = fileURLToPath(new URL('..', import.meta.url));
  const { outputFiles } = await build({
    stdin: { contents: WORKER, resolveDir },
    bundle: true,
    format: 'esm',
    write: false,
  });
  server = createServer(({ url }, response) => {
    if (url === '/worker.js') response.writeHead(200, { 'content-type': 'text/javascript' }).end(outputFiles[0].text);
    else response.writeHead(200, { 'content-type': 'text/html' }).end('<!doctype html>');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const args = ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader'];
  browser = await chromium.launch({ executablePath: chromiumPath(), args });
  page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}`);
}, 120_000);

afterAll(async () => {
  await browser?.close();
  server?.close();
}, 60_000);

const inWorker = (how) =>
  page
    .evaluate(async (how) => {
      const worker = new Worker('/worker.js', { type: 'module' });
      worker.postMessage(how);
      const { data } = await new Promise((resolve, reject) =>
        Object.assign(worker, { onmessage: resolve, onerror: reject }),
      );
      worker.terminate();
      return JSON.stringify(data);
    }, how)
    .then(JSON.parse);

test.each([
  ['navigator.gpu', 'solved'],
  ['own device', 'gpu-lost'],
])("a worker in Chromium gets the ray caster's picture with %s", async (how, afterwards) => {
  const result = await inWorker(how);
  expect(result).toMatchObject({
    adapter: { name: expect.stringMatching(/swiftshader/i), isSoftware: true },
    afterwards,
  });
  const scene = builtInScene('demo');
  const view = { camera: fitCamera(scene, 4 / 3), width: 160, height: 120, clipPlane: [0, 1, 0, -1] };
  const { covered, wrong } = judge(scene, view, result);
  expect(covered).toBeGreaterThan(5000);
  expect(wrong).toBe(0);
});

test('a browser without WebGPU is told so', async () => {
  expect(await inWorker('no WebGPU')).toEqual({
    code: 'no-gpu',
    message: expect.stringMatching(/browser has no WebGPU/),
  });
});
