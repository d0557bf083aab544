import { describe, expect, it } from 'vitest';
import { readModel } from '../src';
import { archive, group, meshObject, model } from './3mf-builder';
import { failure, perCorner, signedAreas, worldCorners } from './support';

const metadata = (values) =>
  Object.entries(values)
    .map(([key, value]) => `<metadata key="${key}" value="${value}"/>`)
    .join('');
const element = (tag, attributes, values, inner = '') => `<${tag} ${attributes}>${metadata(values)}${inner}</${tag}>`;
const item = (id, x = 0, y = 0) => `<item objectid="${id}" transform="1 0 0 0 1 0 0 0 1 ${x} ${y} 0"/>`;
const looks = ({ objects, instances }) =>
  instances.map(
    ({ object, mesh, material }) => `${objects[object - 1].name}: ${mesh.indices.length / 3} of ${material?.color}`,
  );

function bambu(root, config = '', settings = '{"filament_colour": ["#FF0000", "#0000FFFF", "#00FF00"]}') {
  return archive(root, {
    'Metadata/model_settings.config': `<config>${config}</config>`,
    'Metadata/project_settings.config': settings,
  });
}

function prusa(root, config = '') {
  return archive(root, {
    'Metadata/Slic3r_PE_model.config': `<config>${config}</config>`,
    'Metadata/Slic3r_PE.config':
      '; bed_shape = 0x0,250x0,250x210,0x210\r\n; extruder_colour = "";#0000FF\r\n; filament_colour = #FF0000;#FFFFFF\r\n',
  });
}

describe('PrusaSlicer', () => {
  const volume = (first, last, values) => element('volume', `firstid="${first}" lastid="${last}"`, values);

  it.each([
    ...['ParameterModifier', 'NegativeVolume', 'SupportBlocker', 'SupportEnforcer'].map((type) => ({
      volume_type: type,
    })),
    { modifier: 1 },
  ])('draws the volumes that are printed, in their filaments, and not %o', async (kind) => {
    const volumes =
      volume(0, 1, { name: 'base', volume_type: 'ModelPart' }) +
      volume(2, 4, kind) +
      volume(5, 5, { name: 'lid', extruder: 1 });
    const bytes = prusa(
      model(meshObject('id="1"', Array(6).fill(''))),
      element('object', 'id="1"', { name: 'box', extruder: 2 }, volumes),
    );
    const { scene, warnings } = await readModel(bytes);
    expect([looks(scene), warnings]).toEqual([['box/base: 2 of 0,0,1', 'box/lid: 1 of 1,0,0'], []]);
  });

  it('tells its beds apart by where things stand', async () => {
    const bytes = prusa(
      model(meshObject(), item(1, 470, 410) + item(1, 125, 105) + item(1, 470, 105) + item(1, 125, 410)),
    );
    const places = [undefined, 2, 3, 4].map(async (plate) => worldCorners((await readModel(bytes, { plate })).scene));
    expect((await Promise.all(places)).map((corners) => `${corners.length} at ${corners[0]}`)).toEqual(
      ['125,105,0', '470,105,0', '125,410,0', '470,410,0'].map((place) => `3 at ${place}`),
    );
  });
});

describe('Bambu Studio and OrcaSlicer', () => {
  const part = (id, subtype, values = {}) => element('part', `id="${id}" subtype="${subtype}"`, values);

  it.each(['modifier_part', 'negative_part', 'support_blocker', 'support_enforcer'])(
    'draws the parts that are printed, and not a %s that shares a mesh with one',
    async (subtype) => {
      const root = model(
        meshObject('id="1" type="other"') +
          meshObject('id="2"', ['', '']) +
          group(
            3,
            [1, 1, 2].map((id) => `objectid="${id}"`),
          ),
        item(3),
      );
      const parts =
        part(1, subtype) +
        part(1, 'normal_part', { name: 'lid', extruder: 0 }) +
        part(2, 'normal_part', { name: 'base', extruder: 1 });
      const { scene } = await readModel(bambu(root, element('object', 'id="3"', { name: 'box', extruder: 2 }, parts)));
      expect(looks(scene)).toEqual(['box/lid: 1 of 0,0,1', 'box/base: 2 of 1,0,0']);
    },
  );

  it('names an object of one part by itself', async () => {
    const config = element('object', 'id="2"', { name: 'box' }, part(1, 'normal_part', { name: 'box.stl' }));
    const { scene } = await readModel(bambu(model(meshObject() + group(2, ['objectid="1"']), item(2)), config));
    expect(looks(scene)).toEqual(['box: 1 of 1,0,0']);
  });

  const plate = (number, ...instances) =>
    element(
      'plate',
      '',
      { plater_id: number },
      instances.map((id) => element('model_instance', '', { object_id: 1, instance_id: id })).join(''),
    );
  const plates = bambu(
    model(meshObject(), [0, 300, 600, 900].map((x) => item(1, x)).join('')),
    plate(1) + plate(2, 1, 3) + plate(3, 0),
  );

  it.each([
    [undefined, [300, 900], ['model, build: only plate 2 is drawn. --plate picks one of: 2, 3, all.']],
    [3, [0], []],
    ['all', [0, 300, 600, 900], []],
  ])('draws the plate %s', async (plate, places, expected) => {
    const { scene, warnings } = await readModel(plates, { plate });
    expect([scene.instances.map(({ transform }) => transform[12]), warnings]).toEqual([places, expected]);
  });

  it.each([1, 9, 0, '2'])('refuses the plate %j', async (plate) => {
    expect(await failure(readModel(plates, { plate }))).toMatch(/^invalid-option: .*plate/);
  });

  it('warns of damaged settings, and draws the model', async () => {
    const { scene, warnings } = await readModel(bambu(model(), '<object>', '{'));
    expect([looks(scene), warnings]).toEqual([['object 1: 1 of undefined'], [expect.stringContaining('damaged')]]);
  });
});

describe('painted colours', () => {
  /** The area of each colour, and where its middle is. */
  async function patches(bytes) {
    const { scene } = await readModel(bytes);
    const [{ mesh }] = scene.instances;
    const [colors, corners, sums] = [perCorner(mesh, mesh.colors), worldCorners(scene), {}];
    signedAreas(scene).forEach((area, i) => {
      const sum = (sums[colors[3 * i]] ??= [0, 0, 0]);
      sum[0] += area;
      for (const corner of corners.slice(3 * i, 3 * i + 3))
        for (const k of [0, 1]) sum[k + 1] += (corner[k] * area) / 3;
    });
    return Object.entries(sums)
      .map(([color, [area, x, y]]) => `${color}: ${area} at ${(x / area).toFixed(2)} ${(y / area).toFixed(2)}`)
      .sort();
  }

  it.each([
    ['8', ['0,0,1: 0.5 at 0.33 0.33']],
    ['0C', ['0,1,0: 0.5 at 0.33 0.33']],
    ['801', ['0,0,1: 0.25 at 0.50 0.17', '1,0,0: 0.25 at 0.17 0.50']],
    ['8006', ['0,0,1: 0.125 at 0.67 0.17', '1,0,0: 0.375 at 0.22 0.39']],
    ['000C03', ['0,1,0: 0.125 at 0.17 0.67', '1,0,0: 0.375 at 0.39 0.22']],
  ])('follow the tree %s', async (digits, expected) => {
    expect(await patches(bambu(model(meshObject('id="1"', [`paint_color="${digits}"`]))))).toEqual(expected);
  });

  it("are read under PrusaSlicer's name, and open no crack beside a neighbour", async () => {
    // The triangle and its back, which is not painted.
    const sheet = meshObject('id="1"', ['slic3rpe:mmu_segmentation="800030003"']).replace(
      '</triangles>',
      '<triangle v1="0" v2="2" v3="1"/>$&',
    );
    const corners = worldCorners((await readModel(prusa(model(sheet)))).scene).map(String);
    const edges = (flip) =>
      corners.map((from, i) => [from, corners[i - (i % 3) + ((i + 1) % 3)]][flip ? 'reverse' : 'slice']().join(' '));
    expect(corners.length).toBeGreaterThan(3 * 8);
    expect(edges(false).sort()).toEqual(edges(true).sort());
  });
});
