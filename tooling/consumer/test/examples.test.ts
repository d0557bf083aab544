import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { runNode } from './node';

const root = fileURLToPath(new URL('../../..', import.meta.url));
const pages = [
  'README.md',
  'CONTRIBUTING.md',
  'docs/limits.md',
  // That of webgpu needs an adapter, so its own peer tests run it.
  ...readdirSync(join(root, 'packages'))
    .filter((name) => name !== 'webgpu')
    .map((name) => `packages/${name}/README.md`),
];
const examples = pages.flatMap((page) =>
  [...readFileSync(join(root, page), 'utf8').matchAll(/```js\n(.*?)```/gs)].map(([, code]) => [page, code]),
);

test.each(examples)('the example in %s prints what its comments say', (_, code) => {
  const folder = mkdtempSync(join(tmpdir(), 'zb-example-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  symlinkSync(join(root, 'tooling/consumer/node_modules'), join(folder, 'node_modules'), 'junction');
  const promised = [...code.matchAll(/^console\.log\(.*\); \/\/ (.*)$/gm)].map(([, output]) => `${output}\n`);
  expect(promised).not.toHaveLength(0);
  expect(runNode('module', code, folder)).toBe(promised.join(''));
});
