import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { decodeImage } from '@zb/io';
import { expect, onTestFinished, test } from 'vitest';
import { OBJ } from '../../io/test/samples';
import { bundle } from './bundles';
import { emptyFolder, INSTALLED } from './support';

const PAGE = readFileSync(new URL('../../../docs/recipes.md', import.meta.url), 'utf8');
const recipe = (heading) => /```js\n(.*?)```/s.exec(PAGE.split(`## ${heading}\n`)[1])[1];

test('the server gives pictures, and the reason for a refusal', async () => {
  const options = { cwd: INSTALLED, env: { PORT: '0' }, stdio: ['ignore', 'pipe', 'inherit'] };
  const server = spawn(process.execPath, ['--input-type=module', '--eval', recipe('A thumbnail server')], options);
  onTestFinished(() => void server.kill());
  const [address] = /http\S+/.exec(await once(server.stdout, 'data'));
  const post = (name, body) => fetch(`${address}/?name=${name}`, { method: 'POST', body });

  const [good, bad] = await Promise.all([post('a.obj', OBJ), post('b.obj', 'f 1 2 3')]);
  expect([good.status, good.headers.get('content-type')]).toEqual([200, 'image/webp']);
  expect(await decodeImage(new Uint8Array(await good.arrayBuffer()))).toMatchObject({ width: 512, height: 512 });
  expect([bad.status, await bad.text()]).toEqual([422, expect.stringMatching(/^b\.obj, line 1: /)]);
  expect((await fetch(address)).status).toBe(405);
  expect((await post('c.stl', new Uint8Array(50e6 + 1))).status).toBe(413);
});

test('the serverless function works from its bundle', async () => {
  const file = join(emptyFolder(), 'index.js');
  writeFileSync(file, await bundle(recipe('A serverless function'), INSTALLED, { platform: 'node' }));
  const { handler } = createRequire(file)(file);
  const call = (text) =>
    handler(
      { body: btoa(text), isBase64Encoded: true, queryStringParameters: { name: 'a.obj' } },
      { getRemainingTimeInMillis: () => 100_000 },
    );

  const { statusCode, body } = await call(OBJ);
  expect(statusCode).toBe(200);
  expect(await decodeImage(Buffer.from(body, 'base64'))).toMatchObject({ width: 256, height: 256 });
  expect(await call('f 1 2 3')).toMatchObject({ statusCode: 422, body: expect.stringMatching(/^a\.obj, line 1: /) });
});
