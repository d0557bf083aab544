import { describe, expect, it } from 'vitest';
import { readModel } from '../src';
import { png, swatch, texel } from './pictures';
import { MID_GREY, readMesh, resolverOf, rounded, signedAreas, toBytes } from './support';

const VERTICES = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 2 0\nvt 0 0\nvt 1 0.25\nvt 0.5\n';
const OBJ = `mtllib m.mtl\n${VERTICES}usemtl m\nf 1/1 2/2 3/3\n`;
const RED = swatch(255, 0, 0, 255);
const grey = (value) => [value, value, value, 255];

function readWith(files, obj = OBJ, textures = 'all') {
  return readModel(toBytes(obj), { name: 'a.obj', resolve: resolverOf(files).resolve, textures });
}

async function materialOf(statements, files = {}, textures = 'all') {
  const { scene, warnings } = await readWith({ 'm.mtl': `newmtl m\n${statements}\n`, ...files }, OBJ, textures);
  expect(warnings).toEqual([]);
  return scene.instances[0].material;
}

const cornerUvs = ({ indices, uvs }) =>
  [...indices].map((index) => uvs[0].slice(2 * index, 2 * index + 2).join()).join(' ');

describe('texture coordinates', () => {
  it('turns v over, and splits a vertex at a seam', async () => {
    const mesh = await readMesh('a.obj', `${VERTICES}f 1/1 2/2 3/-1\nf 1/2 2/2 4\nf 1/9 2/0 3/-9\n`);
    expect(cornerUvs(mesh)).toBe('0,1 1,0.75 0.5,1 1,0.75 1,0.75 0,1 0,1 0,1 0,1');
  });

  const ply = (comment, vertex, face, body) =>
    `ply\nformat ascii 1.0\n${comment}element vertex 3\n${['x', 'y', 'z', ...vertex].map((name) => `property float ${name}\n`).join('')}` +
    `element face 1\nproperty list uchar int vertex_indices\n${face}end_header\n${body}\n`;

  it.each([
    ['a.off', 'STCOFF\n3 1\n0 0 0 1 0 0 0 0\n1 0 0 1 0 0 1 0.25\n0 1 0 1 0 0 0 1\n3 0 1 2\n'],
    ['a.off', 'STOFF\n3 1\n0 0 0 0 0\n1 0 0 1 0.25\n0 1 0 0 1\n3 0 1 2 255 0 0\n'],
    ['a.ply', ply('', ['s', 't'], '', '0 0 0 0 0\n1 0 0 1 0.25\n0 1 0 0 1\n3 0 1 2')],
  ])('are read from %s', async (name, contents) => {
    expect(cornerUvs(await readMesh(name, contents))).toBe('0,1 1,0.75 0,0');
  });

  it("are read from a PLY's faces, with its TextureFile", async () => {
    const text = ply(
      'comment TextureFile  my scan.png \n',
      [],
      'property list uchar float texcoord\n',
      '0 0 0\n1 0 0\n0 1 0\n3 2 0 1 6 0 0 1 0.25 0 1',
    );
    const { scene } = await readModel(toBytes(text), { resolve: resolverOf({ 'my scan.png': RED }).resolve });
    const [{ mesh, material }] = scene.instances;
    expect([cornerUvs(mesh), texel(material.colorMap.image)]).toEqual(['0,1 1,0.75 0,0', [255, 0, 0, 255]]);
  });
});

describe('a PLY with several images', () => {
  const scan = (numbers) =>
    'ply\nformat ascii 1.0\ncomment TextureFile a.png\ncomment TextureFile b.png\nelement vertex 3\n' +
    `property float x\nproperty float y\nproperty float z\nelement face ${numbers.length}\n` +
    'property list uchar int vertex_indices\nproperty list uchar float texcoord\nproperty int texnumber\nend_header\n' +
    `0 0 0\n1 0 0\n0 1 0\n${numbers.map((number) => `3 0 1 2 6 0 0 1 0.25 0 1 ${number}\n`).join('')}`;
  const { resolve } = resolverOf({ 'a.png': RED, 'b.png': swatch(0, 0, 255, 255) });

  it.each([
    [[1, 1, 0, 1, -1], '2 of 0, 1 of 255, 1 of 0, 1 of none'],
    [[1], '1 of 0'],
    [Array.from({ length: 2000 }, (_, i) => i % 2), '1000 of 255, 1000 of 0'],
  ])('gives each face its own (%#)', async (numbers, expected) => {
    const { scene, warnings } = await readModel(toBytes(scan(numbers)), { resolve });
    const reds = scene.instances.map(
      ({ mesh, material }) => `${mesh.indices.length / 3} of ${material ? texel(material.colorMap.image)[0] : 'none'}`,
    );
    expect([reds.join(', '), scene.objects.length, warnings]).toEqual([expected, 1, []]);
    expect(cornerUvs(scene.instances.at(-1).mesh).slice(-14)).toBe('0,1 1,0.75 0,0');
  });
});

describe('libraries', () => {
  it('matches names by their bytes', async () => {
    const [wall, roof] = ['\xf1\xf2\xe5\xed\xe0', '\xea\xf0\xfb\xf8\xe0'];
    const obj = `mtllib m.mtl\n${VERTICES}${[wall, roof, wall].map((name) => `g ${name}\nusemtl ${name}X\nf 1 2 3\n`).join('')}`;
    const mtl = `newmtl ${wall}x\nKd 1 0 0\nnewmtl ${roof}X\nKd 0 0 1`;
    const { scene, warnings } = await readWith({ 'm.mtl': Buffer.from(mtl, 'latin1') }, Buffer.from(obj, 'latin1'));
    const looks = scene.instances.map(({ object, material }) => `${object}: ${material.color}`);
    expect([looks, warnings]).toEqual([['1: 1,0,0', '2: 0,0,1', '1: 1,0,0'], []]);
    expect(scene.objects[1].name).toBe(`${scene.objects[0].name} (2)`);
  });

  it('keeps faces in file order, in one object, as materials come and go', async () => {
    const obj = `mtllib my red.mtl blue.mtl\n${VERTICES}f 1 2 3\nusemtl Red #1\nf 1 2 4\nusemtl BLUE\nf 1 3 2\nusemtl Red #1\nf 1 4 2\n`;
    const { scene, warnings } = await readWith(
      { 'my red.mtl': 'newmtl Red #1\nKd 1 0 0', 'blue.mtl': 'newmtl blue\nKd 0 0 1' },
      obj,
    );
    const materials = scene.instances.map(({ material }) => material);
    expect([signedAreas(scene), scene.objects.length, warnings]).toEqual([[0.5, 1, -0.5, -1], 1, []]);
    expect(materials.map((material) => material?.color.join())).toEqual([undefined, '1,0,0', '0,0,1', '1,0,0']);
    expect(materials[1]).toBe(materials[3]);
  });

  it.each([
    ['renamed with its model', { 'a.mtl': 'newmtl m\nKd 1 0 0' }, OBJ],
    ['whose one material is never chosen', { 'm.mtl': 'newmtl m\nKd 1 0 0' }, OBJ.replace('usemtl m', '')],
    ['in UTF-16', { 'm.mtl': Buffer.from('\ufeffnewmtl é\nKd 1 0 0', 'utf16le') }, OBJ.replace('usemtl m', 'usemtl É')],
    ['saved on Windows', { 'm.mtl': '\ufeff\tNEWMTL\tm \r\n\r\nKD 1 \\\r\n0 0 # red\r\n' }, OBJ],
  ])('finds one %s', async (_, files, obj) => {
    const { scene, warnings } = await readWith(files, obj);
    expect([scene.instances[0].material.color, warnings]).toEqual([[1, 0, 0], []]);
  });

  it.each([
    [undefined, 'a.obj, material library "m.mtl": left out, because it was not found.'],
    ['newmtl other', 'such as "m", are drawn plain'],
    ['newmtl m\nKd 0,5 0 0', 'm.mtl, line 2: "Kd 0,5 0 0" is skipped'],
    ['newmtl m\nmap_Kd a.dds', 'but DDS'],
    [Buffer.from('newmtl m', 'utf16le'), 'UTF-16 with no byte-order mark'],
  ])('warns, and still gives the model (%#)', async (library, warning) => {
    const { scene, warnings } = await readWith({ 'a.dds': 'DDS |', ...(library && { 'm.mtl': library }) });
    expect([signedAreas(scene), warnings]).toEqual([[0.5], [expect.stringContaining(warning)]]);
  });

  it.each([
    ['.\\maps\\my  red.png', 'lib/maps/my  red.png'],
    ['"maps/red.png"', 'maps/red.png'],
    ['C:\\Users\\me\\maps\\red.png', 'lib/maps/red.png'],
    ['/home/me/red.png', 'red.png'],
    ['https://textures.invalid/a/red.png', 'lib/red.png'],
    ['\\\\server\\share\\red.png', 'red.png'],
  ])('finds the map %s at %s, and asks for nothing remote', async (written, path) => {
    const { resolve, asked } = resolverOf({ 'lib/m.mtl': `newmtl m\nmap_Kd ${written}`, [path]: RED });
    const { scene } = await readModel(toBytes(OBJ.replace('m.mtl', 'lib\\\\m.mtl')), { format: 'obj', resolve });
    expect(texel(scene.instances[0].material.colorMap.image)).toEqual([255, 0, 0, 255]);
    expect(asked.join(' ')).not.toMatch(/https|server|\/\//);
  });
});

describe('materials', () => {
  it.each([
    ['Kd 0.50196', { color: Array(3).fill(expect.closeTo(MID_GREY, 4)), alphaMode: 'opaque' }],
    ['Ke 17 1 0', { emissive: [17, 1, 0] }],
    ['Ns 30', { roughness: 0.5 }],
    ['Ns 30\nKs 0 0 0', { roughness: 1 }],
    ['Ns 30\nPr 0.2\nPm 1', { roughness: 0.2, metallic: 1 }],
    ['d 0.25\nTr 0.25', { alpha: 0.25, alphaMode: 'blend' }],
    ['Tr 0.25', { alpha: 0.75, alphaMode: 'blend' }],
    ['Tr 1', { alpha: 1, alphaMode: 'opaque' }],
    ['Kd 0.64 0.64 0.64\nmap_Kd red.png', { color: [1, 1, 1] }],
    ['Kd 0 1 1\nmap_Kd red.png', { color: [0, 1, 1] }],
    ['Ke 0 0 0\nmap_Ke red.png', { emissive: [1, 1, 1], emissiveMap: { image: { width: 1 } } }],
    [
      'map_Kd -clamp on -s 2 4 -o 0.5 0.25 0 red.png',
      { colorMap: { wrapU: 'clamp', transform: [2, 0, 0, 4, 0.5, -3.25] } },
    ],
  ])('reads %j', async (statements, expected) => {
    expect(await materialOf(statements, { 'red.png': RED })).toMatchObject(expected);
  });

  it.each(["# Blender MTL File: 'a.blend'", "# Blender 4.2.0 MTL File: 'None'"])(
    'takes colours as linear under %j',
    async (line) => {
      const { scene } = await readWith({ 'm.mtl': `${line}\n\nnewmtl m\nKd 0.5 0.25 0\nKe 0.5 0 0` });
      expect(scene.instances[0].material).toMatchObject({ color: [0.5, 0.25, 0], emissive: [0.5, 0, 0] });
    },
  );

  it('is neutral where a missing map was to replace black, and keeps any other colour', async () => {
    for (const [kd, color] of [
      ['0 0 0', undefined],
      ['1 0 0', [1, 0, 0]],
    ]) {
      const { scene, warnings } = await readWith({ 'm.mtl': `newmtl m\nKd ${kd}\nmap_Kd gone.png` });
      expect([scene.instances[0].material.color, warnings]).toEqual([color, [expect.stringContaining('gone.png')]]);
    }
  });

  it("prefers a scan's texture to its vertex colours, unless that is missing", async () => {
    const obj = OBJ.replace(/^v .*/gm, '$& 1 0 0');
    const colorsWith = async (files) =>
      (await readWith({ 'm.mtl': 'newmtl m\nmap_Kd t.png', ...files }, obj)).scene.instances[0].mesh.colors?.join();
    expect([await colorsWith({ 't.png': RED }), await colorsWith({})]).toEqual([undefined, '1,0,0,1,0,0,1,0,0']);
  });

  it.each([
    ['mask', (x) => (x < 8 ? 0 : 255)],
    ['blend', () => 128],
    ['opaque', () => 255],
    ['opaque', () => 0],
  ])('chooses %s by the alpha of a lone colour map (%#)', async (alphaMode, alphaAt) => {
    for (const textures of ['all', 'alpha']) {
      const material = await materialOf(
        'map_Kd t.png',
        { 't.png': png(16, 16, (x) => [9, 9, 9, alphaAt(x)]) },
        textures,
      );
      expect([material.alphaMode, !!material.colorMap]).toEqual([
        alphaMode,
        textures === 'all' || alphaMode !== 'opaque',
      ]);
    }
  });

  const edge = (x) => (x < 8 ? 0 : x === 8 ? 128 : 255);
  it.each([
    ['mask', 'a grey cut-out with a soft edge', png(16, 16, (x) => grey(edge(x))), 0],
    ['mask', 'a cut-out in alpha', png(16, 16, (x) => [9, 9, 9, edge(x)]), 0],
    ['blend', 'a small pane in a solid frame', png(16, 16, (x, y) => grey(x < 4 && y < 4 ? 100 : 255)), 100],
    ['opaque', 'a white map', png(16, 16, () => grey(255)), 255],
  ])('chooses %s for %s, whichever textures are wanted', async (alphaMode, _, opacity, alpha) => {
    for (const textures of ['all', 'alpha', 'none']) {
      const material = await materialOf(
        'd 0\nmap_Kd red.png\nmap_d o.png',
        { 'red.png': RED, 'o.png': opacity },
        textures,
      );
      const hasMap = textures === 'all' || (textures === 'alpha' && alphaMode !== 'opaque');
      expect(material).toMatchObject({ alphaMode, alpha: 1 });
      expect(material.colorMap && texel(material.colorMap.image)).toEqual(hasMap ? [255, 0, 0, alpha] : undefined);
    }
  });

  it('lays an opacity map by its own options', async () => {
    const files = { 'c.png': png(4, 1, () => grey(9)), 'o.png': png(2, 1, (x) => [0, 255 * x, 0, 255]) };
    const { colorMap } = await materialOf('map_Kd -s 2 1 c.png\nmap_d -imfchan g -s 4 1 o.png', files);
    expect([0, 1, 2, 3].map((x) => texel(colorMap.image, x)[3])).toEqual([0, 255, 0, 255]);
  });

  it('packs roughness and metallic maps', async () => {
    const files = { 'r.png': png(2, 1, (x) => grey(10 + x)), 'm.png': swatch(...grey(200)) };
    const { metallicRoughnessMap, roughness, metallic } = await materialOf('Pm 0\nmap_Pr r.png\nmap_Pm m.png', files);
    expect([roughness, metallic, texel(metallicRoughnessMap.image, 1).slice(1, 3)]).toEqual([1, 1, [11, 200]]);
  });

  it('keeps a normal map named as a bump map, and turns heights into one', async () => {
    const normals = await materialOf('map_Bump n.png -bm 0.5', { 'n.png': swatch(120, 130, 250, 255) });
    expect([texel(normals.normalMap.image), normals.normalScale]).toEqual([[120, 130, 250, 255], 0.5]);
    // Ground that rises to the right and to the bottom faces left and up.
    const { normalMap } = await materialOf('bump h.png', {
      'h.png': png(400, 3, (x, y) => grey(x < 3 ? 51 * (x + y) : 0)),
    });
    const expected = [-0.8, 0.8, 1].map((value) => Math.round(127.5 + (127.5 * value) / Math.hypot(0.8, 0.8, 1)));
    expect(rounded([texel(normalMap.image, 1, 1)])).toEqual([[...expected, 255]]);
  });
});
