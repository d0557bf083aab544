import { describe, expect, it } from 'vitest';
import { readModel } from '../src';
import { collada } from './collada-builder';
import { fullFbx } from './fbx-builder';
import { swatch, texel } from './pictures';
import { OBJ, STL } from './samples';
import { failure, read, resolverOf, zipOf } from './support';

const RED = swatch(255, 0, 0, 255);
const FBX = fullFbx().binary();
const named = (name) => `o ${name}\n${OBJ}`;
const readZip = (files, options = {}) => readModel(zipOf(files), { name: 'a.zip', ...options });
const nameIn = async (files, entry?) => (await readZip(files, { entry })).scene.objects[0].name;

describe('choosing the model', () => {
  it.each([
    [
      'in a subfolder, past what macOS adds',
      { '__MACOSX/a/._b.obj': 'x', 'a/._c.obj': 'x', 'a/b/M.OBJ': named('it'), 'a.txt': '' },
      'it',
    ],
    ['in its best format', { 'stl/Boat.stl': STL, 'boat_obj.obj': named('no'), 'fbx/boat.fbx': FBX }, 'sail'],
    [
      'that a manifest names',
      { 'manifest.xml': '<dae_root>./b%201.dae#scene</dae_root>', 'a.dae': 'x', 'b 1.dae': collada() },
      'a',
    ],
    ['in the one archive that it holds', { 'source/inner.zip': zipOf({ 'm.obj': named('it') }) }, 'it'],
  ])('finds it %s', async (_, files, name) => {
    expect(await nameIn(files)).toBe(name);
  });

  it('takes another format of a model whose best is damaged, and says so', async () => {
    const files = { 'boat.fbx': FBX.subarray(0, 200), 'boat.obj': named('it'), 'boat.stl': STL };
    const { scene, warnings } = await readZip(files);
    expect(scene.objects[0].name).toBe('it');
    expect(warnings).toEqual([
      expect.stringMatching(/^a\.zip\/boat\.fbx, .*truncated.* "boat.obj" is read in its place\.$/),
    ]);

    const aboutFbx = /^truncated-file: a\.zip\/boat\.fbx/;
    expect(await failure(readZip(files, { entry: 'boat.fbx' }))).toMatch(aboutFbx);
    expect(await failure(readZip({ ...files, 'boat.obj': 'f 1 2 3', 'boat.stl': '' }))).toMatch(aboutFbx);
  });

  it('lists several, and takes the one that is named', async () => {
    const files = { 'a/m.obj': named('a'), 'b/m.obj': named('b'), 'b/n.obj': named('n') };
    expect(await failure(readZip(files))).toBe(
      'invalid-option: a.zip: the archive holds 3 models. Name one as the entry (--entry): "a/m.obj", "b/m.obj", "b/n.obj".',
    );
    expect([await nameIn(files, 'B\\M.obj'), await nameIn(files, 'n.obj')]).toEqual(['b', 'n']);
    expect(await failure(nameIn(files, 'm.obj'))).toContain('has 2 models called "m.obj"');
    expect(await failure(nameIn(files, 'x.obj'))).toContain('has no models called "x.obj"');
    expect(await failure(readZip({ 'a/m.obj': OBJ, 'b/m.obj': OBJ }))).toContain('holds 2 models');
  });

  it.each([
    ['Chair/', 'Chair'],
    ['', 'a'],
  ])('takes the USD layer that is named as its folder or its archive: %s%s', async (folder, root) => {
    const files = {
      [`${folder}geo.usda`]: '#usda 1.0\n(defaultPrim = "G")\ndef Cube "G" {}',
      [`${folder}${root}.usda`]: '#usda 1.0\ndef "A" (references = @geo.usda@) {}\ndef Cube "B" {}',
    };
    expect((await readZip(files)).scene.instances).toHaveLength(2);
  });

  it('is told by its contents, and as .zae', async () => {
    for (const name of ['upload', 'a.ZAE'])
      expect((await read(name, zipOf({ 'a.dae': collada() }))).scene.instances).toHaveLength(1);
  });
});

describe('side files', () => {
  it.each([
    [{ 'a/m.fbx': FBX, 'a/Maps/T.PNG': RED, 't.png': 'x' }],
    [{ 'source/m.fbx': FBX, 'textures/t.png': RED }],
    [{ 'source/m.zip': zipOf({ 'm.fbx': FBX }), 'textures/t.png': RED }],
  ])('finds texture %#', async (files) => {
    const { scene, warnings } = await readZip(files);
    expect(warnings).toEqual([]);
    expect(texel(scene.instances[0].material.colorMap.image)).toEqual([255, 0, 0, 255]);
  });

  it.each([
    ['t.jpg', { 'textures/t.jpeg': RED }],
    ['t.tga', { 'textures/t.tga.png': RED }],
    ['t.jpg', { 'source/t.jpeg': 'x', 'textures/t.jpg': RED }],
  ])('finds %s under the name that a marketplace gave it, if not under its own', async (name, files) => {
    const model = 'mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n';
    const { scene } = await readZip({
      'source/m.obj': model,
      'source/m.mtl': `newmtl a\nmap_Kd maps/${name}`,
      ...files,
    });
    expect(texel(scene.instances[0].material.colorMap.image)).toEqual([255, 0, 0, 255]);
  });

  // Windows writes a zip's names in one code page, and a text file's in the same or another.
  it.each([
    ['Chinese', ['\xc4\xbe\xcd\xb7', '\xc9\xbd\xb6\xab'], ['\xc4\xbe\xcd\xb7', '\xc9\xbd\xb6\xab']],
    ['Korean', ['\xb3\xaa\xb9\xab', '\xb1\xb8\xb8\xae'], ['\xb3\xaa\xb9\xab', '\xb1\xb8\xb8\xae']],
    ['French', ['p\x83te', 'p\x8ate'], ['p\xe2te', 'p\xe8te']],
    ['French, from UTF-8', ['p\x83te', 'p\x8ate'], ['p\xc3\xa2te', 'p\xc3\xa8te']],
  ])('tells apart textures with names in %s', async (_, entries, written) => {
    const zipped = zipOf({
      'm.obj': 'mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl 0\nf 1/1 2/1 3/1\nusemtl 1\nf 1/1 3/1 2/1\n',
      'm.mtl': Buffer.from(written.map((name, i) => `newmtl ${i}\nmap_Kd maps/${name}.png\n`).join(''), 'latin1'),
      'maps/XXX0.png': RED,
      'maps/XXX1.png': swatch(0, 0, 255, 255),
    });
    const renamed = Buffer.from(zipped)
      .toString('latin1')
      .replace(/XXX(\d)/g, (_, i) => entries[i]);
    const { scene, warnings } = await read('a.zip', Buffer.from(renamed, 'latin1'));
    expect(warnings).toEqual([]);
    expect(scene.instances.map(({ material }) => texel(material.colorMap.image))).toEqual([
      [255, 0, 0, 255],
      [0, 0, 255, 255],
    ]);
  });

  it('seeks none outside the archive, and names the entry in its messages', async () => {
    const { resolve, asked } = resolverOf({ 'm.mtl': 'newmtl a', '../m.mtl': 'newmtl a' });
    const { warnings } = await readZip({ 'm.obj': `mtllib ../m.mtl\nusemtl a\n${OBJ}` }, { resolve, assets: ['..'] });
    expect(warnings[0]).toMatch(/^a\.zip\/m\.obj, .*m\.mtl/);
    expect(asked).toEqual([]);
  });
});

describe('bad archives', () => {
  const whole = zipOf({ 'm.obj': OBJ.repeat(20) });

  it.each([
    [zipOf({ 'a.txt': 'x' }), /^empty-scene: a\.zip, directory: the archive holds no model/],
    [zipOf({ 'a.zip': zipOf({ 'b.zip': whole }) }), /^empty-scene: a\.zip\/a\.zip, /],
    [zipOf({ 'a.zae': zipOf({ 'b.zae': whole }) }), /^empty-scene: a\.zip\/a\.zae, /],
    [whole.subarray(0, -30), /^truncated-file: a\.zip, /],
    [whole.map((byte, i) => (i > 40 && i < 50 ? 255 : byte)), /^malformed-file: a\.zip, "m\.obj"/],
    [zipOf({ 'm.obj': 'f 1 2 3' }), /^malformed-file: a\.zip\/m\.obj, line 1/],
  ])('refuses case %#', async (bytes, message) => {
    expect(await failure(read('a.zip', bytes))).toMatch(message);
  });

  it.each([[{ 'm.obj': OBJ + ' '.repeat(2e5) }], [{ 'm.fbx': FBX, 't.png': new Uint8Array(2e5) }]])(
    'counts what it unpacks, case %#',
    async (files) => {
      expect(await failure(readZip(files, { limits: { unpackedBytes: 1e5 } }))).toMatch(
        /^limit-exceeded: .*unpackedBytes limit/,
      );
    },
  );
});
