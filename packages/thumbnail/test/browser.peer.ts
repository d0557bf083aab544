import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { chromiumPath } from '@zb/config/chromium';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { tetrahedron } from '../../io/test/step-builder';
import { bundle, expectPictures, jobOf, JOBS, PROGRAM } from './bundles';
import { INSTALLED, OCCT } from './support';

test('one bundle reads each format in a browser, and fetches only the STEP reader', async () => {
  const files = {
    '/': ['text/html', '<link rel="icon" href="data:,"><script type="module" src="bundle.js"></script>'],
    '/bundle.js': ['text/javascript', await bundle(PROGRAM, INSTALLED, { format: 'esm' })],
    '/occt.js': ['text/javascript', readFileSync(join(OCCT, 'dist/occt-import-js.js'))],
    '/occt.wasm': ['application/wasm', readFileSync(join(OCCT, 'dist/occt-import-js.wasm'))],
  };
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

  const jobs = [...JOBS, jobOf('a.step', tetrahedron())];
  const occt = { script: 'occt.js', wasm: 'occt.wasm' };
  await expectPictures(jobs, await page.evaluate(([...given]) => globalThis.run(...given), [jobs, { occt }]));
  expect(asked).toEqual(Object.keys(files));
});
