// What this package's tests and the release test both do with a bundle.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeImage, encodeJpeg, encodePng, encodeWebp } from '@zb/io';
import { build } from 'esbuild';
import { expect } from 'vitest';
import { picture, texel } from '../../io/test/pictures';
import { uploads } from '../../io/test/uploads';

const RED = picture(8, 8, () => [255, 0, 0, 255]);
const UPLOADS = await uploads({ png: await encodePng(RED), jpeg: await encodeJpeg(RED), webp: await encodeWebp(RED) });
const TEXTURED = ['a.glb', 'a.fbx', 'a.zip', 'a.usdz'];
const FORMATS = ['png', 'jpeg', 'webp'];

export const jobOf = (name, bytes, format = 'png') => ({ name, format, base64: Buffer.from(bytes).toString('base64') });
export const JOBS = Object.entries(UPLOADS).map(([name, bytes], i) => ({
  ...jobOf(name, bytes, FORMATS[i % FORMATS.length]),
  ...(name === 'a.usdz' && { only: ['sail'] }),
}));

/** A user's program, which defines `run(jobs, options)`. */
export const PROGRAM = `
  import { thumbnail } from '@zb/thumbnail';
  globalThis.run = async (jobs, options) => {
    const before = Object.keys(globalThis);
    const results = await Promise.all(jobs.map(async ({ base64, ...job }) => {
      const upload = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
      const { bytes, warnings } = await thumbnail(upload, { ...job, ...options, width: 48, shading: 'unlit', background: 'white' });
      return { bytes: [...bytes], warnings };
    }));
    return { results, globals: Object.keys(globalThis).filter((key) => !before.includes(key)) };
  };`;

export async function bundle(contents, resolveDir, options) {
  const { outputFiles, warnings } = await build({
    stdin: { contents, resolveDir },
    bundle: true,
    write: false,
    logLevel: 'silent',
    ...options,
  });
  // esbuild remarks on `import.meta` only outside node_modules, which is where this workspace's packages are.
  expect(warnings.filter(({ id }) => id !== 'empty-import-meta' && id !== 'ignored-bare-import')).toEqual([]);
  expect(outputFiles).toHaveLength(1);
  return outputFiles[0].text;
}

export async function expectPictures(jobs, { results, globals }) {
  expect(globals).toEqual([]);
  for (const [i, { name }] of jobs.entries()) {
    expect(results[i].warnings, name).toEqual([]);
    const image = await decodeImage(Uint8Array.from(results[i].bytes));
    const pixels = Array.from({ length: 48 * 48 }, (_, at) => texel(image, at));
    const isWanted = TEXTURED.includes(name) ? ([red, green]) => red > 150 && green < 70 : ([, green]) => green < 230;
    expect(pixels.filter(isWanted).length, name).toBeGreaterThan(5);
  }
}

/** Bundles the package as it is installed for `resolveDir`, and runs that alone in a new folder below `scratch`. */
export async function expectWorkingBundle(format, resolveDir, scratch, jobs = JOBS, prepare = (_folder) => {}) {
  const folder = join(scratch, format);
  const file = `bundle.${format === 'esm' ? 'mjs' : 'cjs'}`;
  const program = `${PROGRAM}; run(${JSON.stringify(jobs)}).then((all) => console.log(JSON.stringify(all)));`;
  mkdirSync(folder);
  writeFileSync(join(folder, file), await bundle(program, resolveDir, { platform: 'node', format }));
  expect(readdirSync(folder)).toEqual([file]);
  prepare(folder);
  const output = execFileSync(process.execPath, [file], {
    cwd: folder,
    env: {},
    stdio: 'pipe',
    encoding: 'utf8',
    timeout: 100_000,
  });
  await expectPictures(jobs, JSON.parse(output));
}
