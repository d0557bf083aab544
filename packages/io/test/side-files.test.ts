import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { encodeJpeg, readModel } from '../src';
import { readModelFile } from '../src/node';
import { fullFbx } from './fbx-builder';
import { Gltf } from './gltf-builder';
import { picture, swatch, texel } from './pictures';
import { OBJ } from './samples';
import { failure } from './support';

let root;
beforeEach(() => void (root = realpathSync(mkdtempSync(join(tmpdir(), 'zb-side-')))));
afterEach(() => rmSync(root, { recursive: true }));

function put(path, contents = swatch(1, 2, 3, 255)) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), contents);
  return join(root, path);
}

function readMapped(map, options) {
  put('model/a.mtl', `newmtl m\nmap_Kd ${map}\n`);
  return readModelFile(put('model/a.obj', `mtllib A.MTL\nusemtl m\n${OBJ}`), options);
}

const colorOf = ({ scene }) =>
  scene.instances[0].material.colorMap && texel(scene.instances[0].material.colorMap.image);

/** Runs a script on the built package, and gives what it prints. */
function run(type, script, cwd = new URL('..', import.meta.url)) {
  return execFileSync(process.execPath, [`--input-type=${type}`], {
    input: script,
    cwd,
    encoding: 'utf8',
    timeout: 20_000,
  });
}

describe("a scene file's model", () => {
  const SCENE = JSON.stringify({ version: 1, objects: [{ model: 'model/a.obj' }] });
  const filesWith = (map) => ({
    'top.scene.json': SCENE,
    'model/a.obj': `mtllib a.mtl\nusemtl m\n${OBJ}`,
    'model/a.mtl': `newmtl m\nmap_Kd ${map}\n`,
    'model/own.png': swatch(4, 5, 6, 255),
    'other/private.png': swatch(1, 2, 3, 255),
  });
  const fromDisk = (files, assets = []) => {
    const [top] = Object.entries(files).map(([path, contents]) => put(path, contents));
    return readModelFile(top, { assets: assets.map((folder) => join(root, folder)) });
  };
  const fromMemory = (files, assets = []) => {
    const resolve = async (path) => files[posix.normalize(path)] && Buffer.from(files[posix.normalize(path)]);
    return readModel(Buffer.from(SCENE), { name: 'top.scene.json', resolve, assets });
  };

  it.each([fromDisk, fromMemory])('reads only below its own folder and the assets, as it does alone', async (read) => {
    expect(colorOf(await read(filesWith('own.png')))).toEqual([4, 5, 6, 255]);
    const prying = filesWith('../other/private.png');
    const refused = await read(prying);
    expect([colorOf(refused), refused.warnings]).toEqual([undefined, [expect.stringContaining('--assets')]]);
    expect(colorOf(await read(prying, ['other']))).toEqual([1, 2, 3, 255]);
  });
});

describe('side files', () => {
  it('are found in any letter case and either form of accents, and listed even when not decoded', async () => {
    const files = [join(root, 'model/a.mtl'), put('model/maps/cafe\u0301.png')];
    const model = await readMapped('Maps\\CAF\u00c9.PNG');
    expect([colorOf(model), model.files, model.warnings]).toEqual([[1, 2, 3, 255], files, []]);
    const bare = await readMapped('Maps\\CAF\u00c9.PNG', { textures: 'none' });
    expect([colorOf(bare), bare.files]).toEqual([undefined, files]);
  });

  it.each(['../model-2/t.png', 'ABSOLUTE', 'link.png', 'door/t.png', 'DOOR/T.PNG'])(
    '%s is outside, until assets allows it',
    async (path) => {
      const outside = put('model-2/t.png');
      mkdirSync(join(root, 'model'));
      symlinkSync(outside, join(root, 'model/link.png'));
      symlinkSync(dirname(outside), join(root, 'model/door'));
      const map = path.replace('ABSOLUTE', outside);
      const refused = await readMapped(map);
      expect([colorOf(refused), refused.files.length, refused.warnings]).toEqual([
        undefined,
        1,
        [expect.stringContaining('is outside')],
      ]);
      const allowed = await readMapped(map, { assets: [dirname(outside)] });
      expect([colorOf(allowed), allowed.files.includes(outside)]).toEqual([[1, 2, 3, 255], true]);
    },
  );

  it.each(['Textures', 'images', 'a.fbm'])(
    'are found in %s, where an FBX does not say that they are',
    async (folder) => {
      put(`model/${folder}/t.png`);
      const model = await readModelFile(put('model/a.fbx', fullFbx().binary()));
      expect([colorOf(model), model.warnings]).toEqual([[1, 2, 3, 255], []]);
    },
  );

  it('are taken from the usual folders only if they are not where the model says', async () => {
    put('model/textures/t.png');
    expect(colorOf(await readMapped('C:\\Users\\me\\t.png'))).toEqual([1, 2, 3, 255]);
    put('model/t.png', swatch(4, 5, 6, 255));
    expect(colorOf(await readMapped('C:\\Users\\me\\t.png'))).toEqual([4, 5, 6, 255]);
  });

  it('do not come from below the working folder', async () => {
    put('maps/t.png');
    await readMapped('../maps/t.png');
    const script = `const { readModelFile } = await import('${new URL('../dist/node.js', import.meta.url)}');
      console.log(JSON.stringify(await readModelFile('model/a.obj'), ['files', 'warnings']));`;
    expect(JSON.parse(run('module', script, root))).toEqual({
      files: [join(root, 'model/a.mtl')],
      warnings: [expect.stringMatching(/outside.*--assets/)],
    });
  });

  it.each([
    ['../t.png', '..'],
    ['maps/../../../t.png', '../..'],
    ['../maps/t.png', '../maps/'],
    ['/srv/t.png', '/srv'],
    ['C:/maps/t.png', 'c:\\maps'],
  ])('%s is not asked of resolve, until assets holds %s', async (path, folder) => {
    const isAsked = async (assets) => {
      const asked = [];
      const resolve = async (each) => (
        asked.push(each),
        each === 'a.mtl' ? Buffer.from(`newmtl m\nmap_Kd ${path}`) : undefined
      );
      await readModel(Buffer.from(`mtllib a.mtl\nusemtl m\n${OBJ}`), { name: 'a.obj', resolve, assets });
      return asked.includes(path);
    };
    expect([await isAsked(), await isAsked(['../map', '/sr']), await isAsked([folder])]).toEqual([false, false, true]);
  });

  it('refuses a glTF whose buffer is outside, and options that cannot be used', async () => {
    const gltf = new Gltf().show();
    put('b.bin', gltf.binary);
    const path = put('model/a.gltf', gltf.text('..%2Fb.bin'));
    expect(await failure(readModelFile(path))).toMatch(/^file-access: .*is outside/);
    expect(await failure(readModelFile(path, { assets: [join(root, 'gone')] }))).toMatch(/no such folder/);
    expect(await failure(readModelFile(path, { threads: 0 }))).toMatch(/^invalid-option/);
    expect(await failure(readModelFile(path, { textures: 'some' }))).toMatch(/^invalid-option/);
  });
});

it.each([
  ['module', "await import('@zb/io/node')"],
  ['commonjs', "require('@zb/io/node')"],
])(
  'as %s, decodes on workers only when that repays, to the same pixels, and lets the process end',
  async (type, load) => {
    const small = await encodeJpeg(picture(16, 16, () => [200, 0, 0, 255]));
    const gltf = new Gltf();
    const grey = (value) =>
      encodeJpeg({ width: 2048, height: 1024, data: new Uint8Array(4 * 2048 * 1024).fill(value) });
    const images = [small, await grey(255), await grey(100), await grey(200), (await grey(50)).slice(0, -99)];
    images.forEach((bytes, i) => {
      put(`${i}.jpg`, bytes);
      gltf.show({ material: gltf.add('materials', { normalTexture: gltf.texture(`${i}.jpg`) }) });
    });
    const script = `(async () => {
    const { readModelFile } = ${load};
    let workers = 0;
    process.on('worker', (worker) => { workers++; worker.on("error", console.log); });
    const results = [];
    for (const threads of [1, 8]) {
      const { scene, warnings } = await readModelFile(${JSON.stringify(put('a.glb', gltf.glb()))}, { threads });
      results.push([workers, warnings.length, scene.instances.map(({ material }) => material.normalMap?.image.data[0])]);
    }
    console.log(JSON.stringify(results));
  })()`;
    const [alone, shared] = JSON.parse(run(type, script));
    expect(alone).toEqual([0, 1, [200, 255, 194, 212, null].map((value) => value && expect.closeTo(value, -0.5))]);
    expect(shared).toEqual([1, ...alone.slice(1)]);
  },
);

it('loads no codec and no other reader for an STL', () => {
  const hooks = put(
    'hooks.mjs',
    `import { writeSync } from 'node:fs';
    export const resolve = (name, context, next) => (writeSync(1, name + '\\n'), next(name, context));`,
  );
  const script = `(await import('node:module')).register(${JSON.stringify(hooks)}, 'file:///');
    const { readModelFile } = await import('@zb/io/node');
    await readModelFile(${JSON.stringify(put('a.stl', new Uint8Array(84)))});`;
  const packages = run('module', script)
    .split('\n')
    .filter((name) => /^(?!node:|\.\/chunk|$)/.test(name));
  expect([...new Set(packages)].sort()).toEqual([
    './vendor/text.js',
    '@zb/geometry',
    '@zb/geometry/internal',
    '@zb/io/node',
    '@zb/math',
    'earcut',
  ]);
});
