import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { chromiumPath } from '@zb/config/chromium';
import { encodeJpeg } from '@zb/io';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { tetrahedron } from '../../io/test/step-builder';
import { dracoGlb } from '../../io/test/uploads';
import { bundle, expectPictures, jobOf, JOBS, PROGRAM } from './bundles';
import { INSTALLED, OCCT } from './support';

const PAGE = '<link rel="icon" href="data:,"><script type="module" src="bundle.js"></script>';

async function open(files) {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    const [type, body] = files[url] ?? ['text/plain', ''];
    response.writeHead(200, { 'Content-Type': type }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const browser = await chromium.launch({ executablePath: chromiumPath() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  return { page, asked };
}

test('one bundle reads each format in a browser, and fetches only the STEP reader', async () => {
  const files = {
    '/': ['text/html', PAGE],
    '/bundle.js': ['text/javascript', await bundle(PROGRAM, INSTALLED, { format: 'esm' })],
    '/occt.js': ['text/javascript', readFileSync(join(OCCT, 'dist/occt-import-js.js'))],
    '/occt.wasm': ['application/wasm', readFileSync(join(OCCT, 'dist/occt-import-js.wasm'))],
  };
  const { page, asked } = await open(files);
  const jobs = [...JOBS, jobOf('a.step', tetrahedron())];
  const occt = { script: 'occt.js', wasm: 'occt.wasm' };
  await expectPictures(jobs, await page.evaluate(([...given]) => globalThis.run(...given), [jobs, { occt }]));
  expect(asked).toEqual(Object.keys(files));
});

test.each([
  ['on a worker', 'blob:', 1],
  ['in place, if the page forbids workers', "'none'", 0],
])('with a signal, a minified bundle decodes a large texture %s', async (_, sources, answers) => {
  const { page } = await open({
    '/': ['text/html', `<meta http-equiv="Content-Security-Policy" content="worker-src ${sources}">${PAGE}`],
    '/bundle.js': ['text/javascript', await bundle(PROGRAM, INSTALLED, { format: 'esm', minify: true })],
  });
  const jpeg = await encodeJpeg({ width: 3000, height: 3000, data: Buffer.alloc(4 * 3000 ** 2, 'ff0000ff', 'hex') });
  const jobs = [jobOf('a.glb', await dracoGlb(jpeg))];
  const outcome = await page.evaluate(async (jobs) => {
    let answers = 0;
    globalThis.Worker = class extends Worker {
      constructor(address) {
        super(address);
        this.addEventListener('message', () => answers++);
      }
    };
    return { ...(await globalThis.run(jobs, { signal: new AbortController().signal })), answers };
  }, jobs);
  await expectPictures(jobs, outcome);
  expect(outcome.answers).toBe(answers);
});
