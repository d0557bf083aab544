import { describe, expect, it } from 'vitest';
import { readModel } from '../src';
import {
  animation,
  collada,
  FULL_COLLADA,
  geometry,
  input,
  INSTANCE,
  material,
  source,
  VERTEX,
} from './collada-builder';
import { swatch, texel } from './pictures';
import { cornersAt, placedUvs } from './posed';
import { failure, MID_GREY, read, resolverOf, signedAreas, toBytes } from './support';

const RED = swatch(255, 0, 0, 255);
const sceneOf = async (...parts) => (await read('a.dae', collada(...parts))).scene;
const placed = (transforms) => `<node id="a">${transforms}${INSTANCE}</node>`;

it.each([
  ['as it is', FULL_COLLADA],
  ['with CRLF', FULL_COLLADA.replaceAll('\n', '\r\n')],
  [
    'with decimal commas',
    FULL_COLLADA.replace('0.0254', '0,0254').replace('0 0 0 1 0 0 0 1 0', '0 0 0 1,0 0 0 0 1,0 0'),
  ],
  ['as UTF-16', Buffer.from(`\ufeff${FULL_COLLADA}`, 'utf16le')],
])('gives the unit, up, names, texture, skin and clip, %s', async (_, contents) => {
  const { scene, warnings } = await readModel(toBytes(contents), {
    name: 'a.DAE',
    ...resolverOf({ 'maps/t 1.png': RED }),
  });
  expect(warnings).toEqual([]);
  expect(scene).toMatchObject({
    up: [0, 0, 1],
    metresPerUnit: 0.0254,
    objects: [{ name: 'sail' }],
    animations: [{ seconds: 1 }],
  });
  expect([cornersAt(scene), cornersAt(scene, 0.5)]).toEqual(['5,0,0 6,0,0 5,1,0', '5,0,0 6,0,0 5,2,0']);
  expect(placedUvs(scene.instances[0])).toBe('0,1 1,1 0,0');
  expect(scene.instances[0].material.colorMap.wrapU).toBe('clamp');
  expect(texel(scene.instances[0].material.colorMap.image)).toEqual([255, 0, 0, 255]);
});

describe('geometry', () => {
  const SQUARES = [0, 0, 0, 4, 0, 0, 4, 4, 0, 0, 4, 0, 1, 1, 0, 1, 2, 0, 2, 2, 0, 2, 1, 0];

  it.each([
    ['polylist', '<vcount>4 3</vcount><p>0 1 2 3 4 7 6</p>', 16.5],
    ['polygons', '<p>0 1 2 6 3</p>', 12],
    ['polygons', '<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph>', 15],
    ['tristrips', '<p>0 1 3 2</p><p>4 7 5</p>', 16.5],
    ['trifans', '<p>0 1 2 3</p>', 16],
  ])('covers the area of <%s>%s, facing the front', async (name, body, area) => {
    const areas = signedAreas(await sceneOf(geometry(`<${name}>${VERTEX}${body}</${name}>`, SQUARES)));
    expect(Math.min(...areas)).toBeGreaterThanOrEqual(0);
    expect(areas.reduce((sum, each) => sum + each)).toBe(area);
  });

  it('reads lines', async () => {
    const { instances } = await sceneOf(
      geometry(`<lines>${VERTEX}<p>0 1</p></lines><linestrips>${VERTEX}<p>0 1 2</p></linestrips>`),
    );
    expect(instances.map(({ mesh }) => [...mesh.lines])).toEqual([
      [0, 1],
      [0, 1, 1, 2],
    ]);
  });

  it.each([
    ['<translate>1 0 0</translate><rotate>0 0 1 90</rotate><scale>2 1 1</scale>', '1,0,0 1,2,0 0,0,0'],
    ['<matrix>1 0 0 7 0 1 0 8 0 0 1 9 0 0 0 1</matrix>', '7,8,9 8,8,9 7,9,9'],
    ['<lookat>5 0 0 0 0 0 0 1 0</lookat>', '5,0,0 5,0,-1 5,1,0'],
    ['<skew>45 0 1 0 1 0 0</skew>', '0,0,0 1,0,0 1,1,0'],
  ])('applies %s', async (transforms, corners) => {
    expect(cornersAt(await sceneOf(geometry(), placed(transforms)))).toBe(corners);
  });

  it('shares the mesh of a node that is placed twice', async () => {
    const nodes = [1, 2].map(
      (x) => `<node name="n${x}"><translate>${x} 0 0</translate><instance_node url="#part"/></node>`,
    );
    const scene = await sceneOf(
      `${geometry()}<library_nodes><node id="part">${INSTANCE}</node></library_nodes>`,
      nodes.join(''),
    );
    expect(cornersAt(scene)).toBe('1,0,0 2,0,0 1,1,0 2,0,0 3,0,0 2,1,0');
    expect(scene.instances[1].mesh).toBe(scene.instances[0].mesh);
  });

  it('morphs by the stated weight, and by its curve', async () => {
    const morph = `<library_controllers><controller id="morph"><morph source="#shape">${source('shapes', ['bent'])}${source('amounts', [0.25])}
      <targets>${input('MORPH_TARGET', 'shapes')}${input('MORPH_WEIGHT', 'amounts')}</targets></morph></controller></library_controllers>`;
    const libraries =
      geometry() + geometry('', [0, 0, 0, 1, 0, 4, 0, 1, 0], 'bent') + morph + animation('amounts(0)', [0, 1], [0, 1]);
    const scene = await sceneOf(libraries, '<node><instance_controller url="#morph"/></node>');
    expect([cornersAt(scene), cornersAt(scene, 0.5)]).toEqual(['0,0,0 1,0,1 0,1,0', '0,0,0 1,0,2 0,1,0']);
  });
});

describe('animations', () => {
  const STEPS = placed('<translate sid="t">0 0 0</translate><rotate sid="r">0 0 1 0</rotate>');
  const EASE = { IN_TANGENT: [0, 0, 4 / 3, 8], OUT_TANGENT: [2 / 3, 0, 2, 8] };

  it.each([
    [animation('a/r.ANGLE', [0, 2], [0, 360]), '0,0,0 0,1,0 -1,0,0'],
    [animation('a/t', [0, 2], [0, 0, 0, 4, 8, 0]), '1,2,0 2,2,0 1,3,0'],
    [animation('a/t.Z', [0, 0.52, 2], [1, 5, 9], 'STEP'), '0,0,1 1,0,1 0,1,1'],
    [animation('a/t.Z', [0, 2], [0, 8], 'BEZIER', EASE), '0,0,1.25 1,0,1.25 0,1,1.25'],
  ])('poses case %#', async (library, corners) => {
    expect(cornersAt(await sceneOf(geometry() + library, STEPS), 0.5)).toBe(corners);
  });

  it('cuts clips out of the timeline', async () => {
    const clip =
      '<library_animation_clips><animation_clip name="late" start="1" end="2"><instance_animation url="#motion"/></animation_clip></library_animation_clips>';
    const scene = await sceneOf(geometry() + animation('a/t.Z', [0, 2], [0, 8]) + clip, STEPS);
    expect(scene.animations).toMatchObject([{ name: 'late', seconds: 1 }]);
    expect(cornersAt(scene, 0.5)).toBe('0,0,6 1,0,6 0,1,6');
  });
});

describe('materials', () => {
  const materialOf = async (slots, asset?) =>
    (await sceneOf(geometry() + material(slots), undefined, asset)).instances[0].material;
  const GREY = `<diffuse><color>${128 / 255} 0 0 1</color></diffuse>`;
  const tool = (name) => `<contributor><authoring_tool>${name}</authoring_tool></contributor>`;

  it("reads colours as sRGB, but Blender's as linear, and SketchUp's faces as one-sided", async () => {
    expect(await materialOf(GREY)).toMatchObject({ color: [expect.closeTo(MID_GREY, 4), 0, 0], doubleSided: true });
    expect((await materialOf(GREY, tool('Blender 4.0'))).color[0]).toBe(128 / 255);
    expect((await materialOf(GREY, tool('Google SketchUp 8'))).doubleSided).toBe(false);
  });

  it.each([
    ['A_ONE', '0 0 0 0.5', 0.5, 0.25],
    ['RGB_ZERO', '0.25 0.25 0.25 1', 1, 0.75],
    ['A_ONE', '1 1 1 1', 0, 1],
  ])('gives %s of %s and a transparency of %f the alpha %f', async (mode, color, factor, alpha) => {
    const slots = `<transparent opaque="${mode}"><color>${color}</color></transparent><transparency><float>${factor}</float></transparency>`;
    expect((await materialOf(slots)).alpha).toBeCloseTo(alpha);
  });

  it('never asks for an address, or for a file outside the folder', async () => {
    const { resolve, asked } = resolverOf({});
    for (const image of ['https://example.invalid/a/t.png', 'file:///C:/a/t.png', '../../a/t.png']) {
      const text = collada(geometry() + material('<diffuse><texture texture="sampler"/></diffuse>', image));
      expect((await readModel(toBytes(text), { resolve })).warnings).toHaveLength(1);
    }
    const folders = ['a/', '', 'textures/', 'texture/', 'tex/', 'maps/', 'images/'];
    expect(new Set(asked)).toEqual(new Set(folders.map((folder) => `${folder}t.png`)));
  });
});

describe('bad files', () => {
  const doubling = Array.from(
    { length: 40 },
    (_, i) => `<node id="n${i}">${`<instance_node url="#n${i + 1}"/>`.repeat(2)}</node>`,
  );

  it.each([
    [collada(geometry(), ''), 'empty-scene: a.dae, scene'],
    [collada(geometry(), '<node><instance_geometry url="other.dae#shape"/></node>'), 'is in another document'],
    [collada(''), '<instance_geometry> names "#shape", which the file does not have'],
    [collada(geometry(), '<node id="a"><instance_node url="#a"/></node>'), 'a node holds itself'],
    [collada().replace('1 1 2 2', '1 1 3 2'), 'vertex index 3 is out of range'],
    [collada().replace('1 1 2 2', '1 1 2'), '5 indices do not make whole triangles'],
    [collada().replace('0 0 0 1', '0 0 zero 1'), 'line 5: expected a number, but found "zero"'],
    [collada().replace('</mesh>', ''), 'the XML is not well formed'],
    [
      collada()
        .replace('<COLLADA', '<!DOCTYPE a [<!ENTITY e SYSTEM "t.txt">]><COLLADA')
        .replace('<asset>', '<asset>&e;'),
      'undefined entity',
    ],
    ['<html></html>', 'this is XML that starts with "html", not COLLADA'],
    [
      collada(
        `${geometry()}<library_nodes>${doubling.join('')}<node id="n40"/></library_nodes>`,
        '<node><instance_node url="#n0"/></node>',
      ),
      'past the instances limit',
    ],
  ])('refuses case %#', async (text, message) => {
    expect(await failure(readModel(toBytes(text), { name: 'a.dae', limits: { instances: 1000 } }))).toContain(message);
  });

  it('calls the file truncated wherever it is cut', async () => {
    for (let length = 5; length < FULL_COLLADA.length - 2; length += 97) {
      expect(await failure(read('a.dae', FULL_COLLADA.slice(0, length)))).toMatch(/^truncated-file: a\.dae, line \d+/);
    }
  });
});

it.each([
  ['ISO-8859-1', 'b\xe9b\xe9', 'bébé'],
  ['windows-1251', '\xe4\xf3\xe1', 'дуб'],
  ['Shift_JIS', '\x96\xd8', '木'],
  ['utf-16', 'b\xc3\xa9b\xc3\xa9', 'bébé'],
  ['unheard-of', 'oak', 'oak'],
])('reads the names of a file that declares %s', async (encoding, bytes, name) => {
  const painted = material('<diffuse><texture texture="sampler" texcoord="UV"/></diffuse>', `${bytes}.png`);
  const text = collada(geometry() + painted, `<node name="${bytes}">${INSTANCE}</node>`).replace('utf-8', encoding);
  const { resolve } = resolverOf({ [`${name}.png`]: RED });
  const { scene, warnings } = await readModel(Buffer.from(text, 'latin1'), { name: 'a.dae', resolve });
  expect([scene.objects[0].name, warnings]).toEqual([name, []]);
  expect(texel(scene.instances[0].material.colorMap.image)).toEqual([255, 0, 0, 255]);
});
