import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runServer } from 'verdaccio';
import { build } from 'vite';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { expectWorkingBundle } from '../../../packages/thumbnail/test/bundles';
import { tetrahedron } from '../../../packages/io/test/step-builder';
import { copyOfRepository, emptyFolder, expectWorkingZb, MINUTES, PUBLISHED, run } from './support';

vi.setConfig({ testTimeout: 3 * MINUTES });
let server, registry, version;

/** Only the scope is sent to this registry. */
function useRegistry(folder) {
  writeFileSync(join(folder, '.npmrc'), `@zb:registry=${registry}\n${registry.slice(5)}:_authToken=none\n`);
}

beforeAll(async () => {
  const storage = emptyFolder();
  server = await runServer({
    storage,
    configPath: join(storage, 'config.yaml'),
    uplinks: {},
    packages: { '@zb/*': { access: '$all', publish: '$all' } },
    web: { enable: false },
    log: { type: 'stdout', level: 'fatal' },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  registry = `http://127.0.0.1:${server.address().port}/`;

  const copy = await copyOfRepository();
  await run(copy, 'pnpm', ['install', '--frozen-lockfile', '--prefer-offline']);
  await run(copy, 'pnpm', ['exec', 'turbo', 'run', 'build', ...PUBLISHED.map(({ name }) => `--filter=${name}`)]);
  await run(copy, 'pnpm', ['exec', 'changeset', 'version']);
  // Only the CLI's build holds a version number.
  await run(copy, 'pnpm', ['--filter=@zb/cli', 'build']);
  ({ version } = JSON.parse(readFileSync(join(copy, 'apps/cli/package.json'), 'utf8')));
  useRegistry(copy);
  // The default registry is this one too, so that nothing can be published anywhere else.
  const env = { npm_config_registry: registry, pnpm_config_registry: registry };
  await run(copy, join(copy, 'node_modules/.bin/changeset'), ['publish', '--no-git-tag'], env);
}, 6 * MINUTES);
afterAll(() => server.close());

async function install(name) {
  const folder = emptyFolder();
  useRegistry(folder);
  await run(folder, 'npm', ['install', '--prefix', folder, name]);
  return folder;
}

/** As a disk of 4 kB blocks holds it. */
function megabytesIn(folder) {
  const files = readdirSync(join(folder, 'node_modules'), { recursive: true, withFileTypes: true }).filter(
    (entry) => !entry.isSymbolicLink(),
  );
  return (
    files.reduce(
      (sum, { parentPath, name }) => sum + 4096 * Math.ceil(statSync(join(parentPath, name)).size / 4096),
      0,
    ) / 1e6
  );
}

const node = (folder, type, source) => run(folder, process.execPath, [`--input-type=${type}`, '--eval', source]);

test('every package is published', async () => {
  for (const { name } of PUBLISHED) expect((await fetch(registry + name)).status, name).toBe(200);
});

test('@zb/scanline works alone', async () => {
  const folder = await install('@zb/scanline');
  expect(readdirSync(join(folder, 'node_modules/@zb'))).toEqual(['geometry', 'math', 'scanline']);
  const source = `
    import { scanline } from '@zb/scanline';
    const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    const mesh = { positions: Float32Array.of(0, -9, -2, 9, 0, -2, 0, 9, -2), indices: Uint32Array.of(0, 1, 2) };
    const solver = await scanline().prepare({ objects: [{ name: 'a' }], instances: [{ mesh, transform: identity, object: 1 }] });
    const camera = { view: identity, projection: identity.with(10, -1).with(14, -2) };
    const { ids, depth } = (await solver.solve({ camera, width: 2, height: 1 })).visibility;
    console.log(ids.join(), depth.join());`;
  expect(await node(folder, 'module', source)).toBe('0,1 0,2\n');
});

test('@zb/depth-buffer works alone, as ESM, as CJS and through Vite', async () => {
  const folder = await install('@zb/depth-buffer');
  const use = `
    const buffer = new DepthBuffer({ width: 2, height: 1 });
    buffer.draw({ positions: [1, -9, 0.5, 9, 0, 0.5, 1, 9, 0.5] });
    console.log(buffer.readDepth().join());`;
  const esm = `import { DepthBuffer } from '@zb/depth-buffer'; ${use}`;
  expect(await node(folder, 'module', esm)).toBe('1,0.5\n');
  expect(await node(folder, 'commonjs', `const { DepthBuffer } = require('@zb/depth-buffer'); ${use}`)).toBe('1,0.5\n');

  writeFileSync(join(folder, 'index.html'), `<script type="module">${esm}</script>`);
  const options = { root: folder, configFile: false, logLevel: 'warn', build: { modulePreload: false } };
  const { code } = (await build(options)).output.find(({ isEntry }) => isEntry);
  writeFileSync(join(folder, 'bundle.mjs'), code);
  expect(await run(emptyFolder(), process.execPath, [join(folder, 'bundle.mjs')])).toBe('1,0.5\n');
});

test('@zb/thumbnail takes under 25 MB, keeps its notices, and works from each bundle in an empty folder', async () => {
  const folder = await install('@zb/thumbnail');
  expect(megabytesIn(folder)).toBeLessThan(25);
  expect(readdirSync(join(folder, 'node_modules'))).not.toContain('occt-import-js');
  const builtIn = readdirSync(join(folder, 'node_modules/@zb/io/dist/vendor'));
  expect(builtIn).toContain('draco.js');
  for (const name of builtIn) expect(builtIn).toContain(name.replace(/\.js$/, '.LICENSE.txt'));
  for (const format of ['cjs', 'esm']) await expectWorkingBundle(format, folder, emptyFolder());
});

test('the CLI takes under 45 MB, works, reads STEP, and knows its version', async () => {
  const folder = await install('@zb/cli');
  expect(await run(folder, join(folder, 'node_modules/.bin/zb'), ['--version'])).toBe(`${version}\n`);
  await expectWorkingZb(folder);
  expect(megabytesIn(folder)).toBeLessThan(45);
  writeFileSync(join(folder, 'tip.step'), tetrahedron());
  expect(
    JSON.parse(await run(folder, join(folder, 'node_modules/.bin/zb'), ['info', 'tip.step', '--json'])).triangles,
  ).toBe(4);
});
