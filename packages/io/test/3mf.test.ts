import { expect, it } from 'vitest';
import { archive, group, meshObject, model } from './3mf-builder';
import { png, texel } from './pictures';
import { failure, join, MID_GREY, perCorner, read, rounded, toBytes, worldCorners } from './support';

const sceneOf = async (...contents) => (await read('a.3mf', archive(...contents))).scene;

/** Rewrites the size that the directory states for the first entry. */
function stating(size, bytes) {
  const copy = Buffer.from(bytes);
  copy.writeUInt32LE(size, copy.indexOf('PK\x01\x02') + 24);
  return copy;
}

/** One stored entry, with every size and offset in ZIP64 fields. */
function zip64(name, text) {
  const fields = (...pairs) =>
    join(...pairs.map(([size, value]) => new Uint8Array(BigUint64Array.of(BigInt(value)).buffer, 0, size)));
  const zeros = (count) => new Uint8Array(count);
  const all = [4, 0xffffffff];
  const entry = join('PK\x03\x04', zeros(22), fields([2, name.length], [2, 0]), name, text);
  const sizes = fields([2, 1], [2, 24], [8, text.length], [8, text.length], [8, 0]);
  const directory = join(
    'PK\x01\x02',
    zeros(16),
    fields(all, all, [2, name.length], [2, 28]),
    zeros(10),
    fields(all),
    name,
    sizes,
  );
  const end = join(
    'PK\x06\x06',
    fields([8, 44]),
    zeros(12),
    fields([8, 1], [8, 1], [8, directory.length], [8, entry.length]),
  );
  const locator = join('PK\x06\x07', fields([4, 0], [8, entry.length + directory.length], [4, 1]));
  return join(entry, directory, end, locator, 'PK\x05\x06', zeros(4), fields(all, all, all, [2, 0]));
}

it.each([
  ['deflated, with no extension', 'upload', archive()],
  ['stored', 'a.3MF', archive(model(), {}, 0)],
  ['as ZIP64, with no relationships', 'a.3mf', zip64('3D/3dmodel.model', model())],
  ['with a byte-order mark and CRLF', 'a.3mf', archive(`\ufeff${model().replaceAll('\n', '\r\n')}`)],
  ['in UTF-16', 'a.3mf', archive(Buffer.from(`\ufeff${model()}`, 'utf16le'))],
])('reads a package %s', async (_, name, bytes) => {
  const { scene, warnings } = await read(name, bytes);
  expect([worldCorners(scene).join(' '), warnings]).toEqual(['0,0,0 1,0,0 0,1,0', []]);
  expect(scene).toMatchObject({ up: [0, 0, 1], metresPerUnit: 0.001, objects: [{ name: 'object 1' }] });
});

it('places components, also from other parts, and shares their meshes', async () => {
  const components = [
    'objectid="1" transform="0 1 0 -1 0 0 0 0 1 5 0 0"',
    'q:path="/3D/a%20b.model" objectid="1"',
    'objectid="1"',
  ];
  const root = model(
    meshObject('id="1" name="R&amp;D"') + group(2, components, 'name="kit"'),
    '<item objectid="2" transform="2 0 0 0 2 0 0 0 2 0 0 1"/>',
    'unit="inch"',
  );
  const scene = await sceneOf(root, { '3D/a b.model': model(meshObject(), '', 'unit="foot"') });
  expect(rounded(worldCorners(scene)).join(' ')).toBe('10,0,1 10,2,1 8,0,1 0,0,1 24,0,1 0,24,1 0,0,1 2,0,1 0,2,1');
  expect([scene.objects.map(({ name }) => name), scene.metresPerUnit]).toEqual([['R&D', 'kit', 'R&D'], 0.0254]);
  expect(scene.instances[0].mesh).toBe(scene.instances[2].mesh);
});

const BASES = '<basematerials id="5"><base displaycolor="#800000"/><base displaycolor="#0000FF33"/></basematerials>';
const COLORS = '<m:colorgroup id="6"><m:color color="#FF0000"/><m:color color="#00ff0000"/></m:colorgroup>';

it("makes an object's base material its material", async () => {
  const [{ mesh, material }] = (await sceneOf(model(BASES + meshObject('id="1" pid="5" pindex="1"', ['', '']))))
    .instances;
  expect(material).toMatchObject({ color: [0, 0, 1], alpha: 0.2, alphaMode: 'blend' });
  expect(mesh.positions).toHaveLength(9);
});

it("colours corners from groups and mixtures, and otherwise by the object's own", async () => {
  const mixed =
    '<m:compositematerials id="7" matid="5" matindices="0 1"><m:composite values="0 0.3"/></m:compositematerials>';
  const triangles = ['pid="6" p1="0" p2="1" p3="0"', '', 'pid="7" p1="0"'];
  const [{ mesh }] = (await sceneOf(model(BASES + COLORS + mixed + meshObject('id="1" pid="5" pindex="0"', triangles))))
    .instances;
  const expected = [[1, 0, 0], [0, 1, 0], [1, 0, 0], ...Array(3).fill([MID_GREY, 0, 0]), ...Array(3).fill([0, 0, 1])];
  expect(rounded(perCorner(mesh, mesh.colors))).toEqual(expected);
});

it('marks gradients as running in sRGB', async () => {
  const flags = ['p2="1" p3="0"', ''].map(async (others) => {
    const { instances } = await sceneOf(
      model(COLORS + meshObject('id="1"', [`pid="6" p1="0" ${others}`, 'pid="6" p1="1"'])),
    );
    return instances[0].mesh.srgbGradients;
  });
  expect(await Promise.all(flags)).toEqual([true, undefined]);
});

it.each([
  ['6 7', '', '0 0', [0.8, 0, 0.2], 1],
  ['6 7', 'multiply', '0 1', [MID_GREY, 0, 0], 1],
  ['7 6', 'mix', '0 1', [0, 0, 1], 1],
  ['5 7', 'mix', '0 0', [0.17269, 0, 0.2], 1],
  ['5 6', 'mix', '1 1', [0, 0, 1], 0.2],
  ['5 6', 'multiply', '1 1', [0, 1, 0], 1],
])('blends the layers %s by %j', async (pids, methods, indices, color, alpha) => {
  const layers = `<m:colorgroup id="7"><m:color color="#0000FF33"/><m:color color="#80FFFF"/></m:colorgroup>
    <m:multiproperties id="9" pids="${pids}" blendmethods="${methods}"><m:multi pindices="${indices}"/></m:multiproperties>`;
  const [{ material }] = (await sceneOf(model(BASES + COLORS + layers + meshObject('id="1" pid="9" pindex="0"'))))
    .instances;
  expect(rounded([[...material.color, material.alpha]])).toEqual([[...color, alpha]]);
});

const TEXTURE = `${COLORS}<m:texture2d id="7" path="/3D/t.png" tilestyleu="mirror" filter="nearest"/>
  <m:texture2dgroup id="8" texid="7"><m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0.25"/></m:texture2dgroup>`;

it('ignores the alpha of a lone texture, blends one over a colour, and keeps faces in order', async () => {
  const resources = `${TEXTURE}<m:multiproperties id="9" pids="6 8"><m:multi pindices="0 1"/></m:multiproperties>
    ${meshObject('id="1"', ['pid="8" p1="0" p2="1" p3="0"', 'pid="6" p1="1"', 'pid="9" p1="0"'])}`;
  const image = png(2, 1, (x) => [0, 0, 255, 128 * x]);
  const { instances, objects } = await sceneOf(model(resources), { '3D/t.png': image });
  const [lone, none, layered] = instances.map(({ material }) => material.colorMap);
  expect([objects.length, none, instances[0].mesh.uvs[0].join()]).toEqual([1, undefined, '0,1,1,0.75,0,1']);
  expect(lone).toMatchObject({ wrapU: 'mirror', wrapV: 'repeat', pixelated: true });
  expect([lone.image.data.join(), layered.image.data.join()]).toEqual([
    '0,0,255,255,0,0,255,255',
    '255,0,0,255,187,0,188,255',
  ]);
  expect((await read('a.3mf', archive(model(resources)))).warnings).toEqual([
    expect.stringContaining('"/3D/t.png": left out'),
  ]);
});

it('blends textures that lie differently, over a gradient', async () => {
  const resources = `${TEXTURE}<m:colorgroup id="5"><m:color color="#FFFFFF"/><m:color color="#FF00FF"/></m:colorgroup>
    <m:texture2dgroup id="4" texid="7"><m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0"/></m:texture2dgroup>
    <m:multiproperties id="9" pids="5 8 4" blendmethods="multiply mix">
    <m:multi pindices="0 0 0"/><m:multi pindices="1 1 0"/><m:multi pindices="0 0 1"/></m:multiproperties>
    ${meshObject('id="1"', Array(3).fill('pid="9" p1="0" p2="1" p3="2"'))}`;
  // Clear white on the left, and solid blue on the right.
  const image = png(2, 1, (x) => (x ? [0, 0, 255, 255] : [255, 255, 255, 0]));
  const [{ mesh, material }] = (await sceneOf(model(resources), { '3D/t.png': image })).instances;
  const atlas = material.colorMap.image;
  for (const triangle of [0, 1, 2]) {
    const [a, b, c] = [0, 2, 4].map((at) => mesh.uvs[0].subarray(6 * triangle + at));
    const colorAt = (s, t) =>
      texel(
        atlas,
        ...[0, 1].map((k) => Math.floor((a[k] + s * (b[k] - a[k]) + t * (c[k] - a[k])) * atlas.width)),
      ).join();
    expect([colorAt(0.25, 0.1), colorAt(0.7, 0.1), colorAt(0.1, 0.7)]).toEqual([
      '255,191,255,255',
      '0,0,255,255',
      '0,0,255,255',
    ]);
  }
});

it('passes over foreign elements, whatever they are called and hold', async () => {
  const foreign = '<x:vertex x="no"/><x:object id="no"><triangle/></x:object><triangle xmlns="urn:other"/>';
  const root = model(
    foreign + meshObject().replace('<triangles>', `$&${foreign}`),
    `<x:item/><item objectid="1"/>`,
    'xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" xmlns:x="urn:foreign"',
  );
  expect(worldCorners(await sceneOf(root)).join(' ')).toBe('0,0,0 1,0,0 0,1,0');
});

it('leaves out objects of the type "other", and faces with a vertex that is not finite', async () => {
  const resources =
    meshObject('id="1" type="other"') + meshObject('id="2"').replace('x="1"', 'x="nan"') + meshObject('id="3"');
  const { scene, warnings } = await read(
    'a.3mf',
    archive(
      model(
        resources +
          group(
            4,
            [1, 2, 3].map((id) => `objectid="${id}"`),
          ),
        '<item objectid="4"/>',
      ),
    ),
  );
  expect([worldCorners(scene).length, warnings]).toEqual([3, [expect.stringContaining('"object 2": 1 face')]]);
});

it('warns of a required extension that it lacks, and of a colour that is not there', async () => {
  const attributes =
    'xmlns:b="http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02" requiredextensions="b"';
  const { warnings } = await read(
    'a.3mf',
    archive(model(meshObject('id="1" pid="4" pindex="0"'), undefined, attributes)),
  );
  expect(warnings).toEqual([expect.stringContaining('beamlattice'), expect.stringContaining('drawn plain')]);
});

const chain = (length, width) =>
  model(
    meshObject() + Array.from({ length }, (_, i) => group(i + 2, Array(width).fill(`objectid="${i + 1}"`))).join(''),
    `<item objectid="${length + 1}"/>`,
  );

it.each([
  [archive(model(group(1, ['objectid="2"']) + group(2, ['objectid="1"']))), /^malformed-file.*cycle/],
  [archive(chain(60, 2)), /^limit-exceeded.*1048576/],
  [archive(chain(1100, 1)), /^limit-exceeded.*nesting limit of 1024/],
  [stating(2e9, archive()), /^limit-exceeded.*would unpack to 1908 MiB/],
  [stating(100, archive(model() + ' '.repeat(1e6))), /^malformed-file.*unpack to the 100 bytes/],
  [archive().slice(0, -30), /^truncated-file/],
  [toBytes('solid cube'), /^malformed-file.*ZIP/],
  [
    archive(model().replace('v3="2"', 'v3="3"')),
    /^malformed-file: a.3mf, "\/3D\/Root.model", line 3: vertex index 3 is out/,
  ],
  [archive(model().replace('x="1"', 'x="1,5"')), /^malformed-file.*decimal points/],
  [archive(model().replace('x="1"', 'x=""')), /^malformed-file.*expected a number for x/],
  [archive(model().slice(0, -9)), /^malformed-file.*not well formed/],
  [archive(model(meshObject(), '<item objectid="3"/>')), /^malformed-file.*no object 3/],
])('gives a typed error (%#)', async (bytes, message) => {
  expect(await failure(read('a.3mf', bytes))).toMatch(message);
});
