import { describe, expect, it } from 'vitest';
import { binaryStl, CORNERS, FACETS, STL } from './samples';
import { DEFAULT_GREY, failure, join, MID_GREY, perCorner, read, readMesh, rounded, worldCorners } from './support';

describe('binary', () => {
  it.each(['exported', 'solid part', 'solid part\nfacet normal 0 0 1', '<b>title</b>'])(
    'reads one titled %j',
    async (title) => {
      const { scene } = await read('part.stl', binaryStl(title));
      expect(worldCorners(scene)).toEqual(CORNERS);
      expect(scene).toMatchObject({ up: [0, 0, 1], objects: [{ name: 'part' }] });
      expect(scene.instances[0].mesh.normals).toBeUndefined();
    },
  );

  it('allows trailing bytes, and warns when they could be triangles', async () => {
    const padded = await read('a.stl', join(binaryStl('solid'), '\r\nendsolid'));
    expect([worldCorners(padded.scene), padded.warnings]).toEqual([CORNERS, []]);
    const { warnings } = await read('a.stl', binaryStl('solid', CORNERS, 1));
    expect(warnings).toEqual([
      expect.stringContaining('byte 134: the header counts 1 triangles, but there is room for 2'),
    ]);
  });

  it('reports a cut at any byte, even under a title that starts with "solid"', async () => {
    const bytes = binaryStl('solid part');
    for (let length = 0; length < bytes.length; length++) {
      expect(await failure(read('a.stl', bytes.subarray(0, length)))).toMatch(/^truncated-file: a.stl, /);
    }
  });

  it('refuses counts that lie', async () => {
    expect(await failure(read('a.stl', binaryStl('solid', CORNERS, 2 ** 32 - 1)))).toMatch(
      /^truncated-file: a.stl, byte 184: the header counts 4294967295 triangles, but only 2 follow/,
    );
    expect(await failure(read('a.stl', binaryStl('', CORNERS, 0).subarray(0, -9)))).toMatch(
      /^malformed-file: .*counts 0 triangles/,
    );
  });

  it('reads a file of whole triangles whose count was left at 0', async () => {
    const { scene, warnings } = await read('a.stl', binaryStl('solid', CORNERS, 0));
    expect([worldCorners(scene), warnings]).toEqual([CORNERS, []]);
  });

  it('leaves out a triangle with a coordinate that is not finite', async () => {
    const { scene, warnings } = await read('a.stl', binaryStl('', CORNERS.with(3, [0, NaN, 0])));
    expect([worldCorners(scene), warnings]).toEqual([CORNERS.slice(0, 3), [expect.stringContaining('1 face')]]);
  });

  function colored(title, bits) {
    const bytes = Buffer.from(binaryStl(''));
    bytes.write(title, 'latin1');
    bits.forEach((value, i) => bytes.writeUInt16LE(value, 132 + 50 * i));
    return bytes;
  }
  const MAGICS = 'part COLOR=\x00\x80\x00\xff';
  const [RED, GREEN, BLUE, GREY] = [[1, 0, 0], [0, MID_GREY, 0], [0, 0, 1], Array(3).fill(DEFAULT_GREY)];

  it.each([
    [MAGICS, [0x001f, 0x7c00], [RED, BLUE]],
    [MAGICS, [0x001f, 0x801f], [RED, GREEN]],
    ['VisCAM', [0x801f, 0xfc00], [BLUE, RED]],
    ['VisCAM', [0x801f, 0x7c00], [BLUE, GREY]],
  ])('colours facets under the title %j (%#)', async (title, bits, colors) => {
    const mesh = await readMesh('a.stl', colored(title, bits));
    expect(perCorner(mesh, mesh.positions)).toEqual(CORNERS);
    expect(rounded(perCorner(mesh, mesh.colors))).toEqual(colors.flatMap((color) => [color, color, color]));
  });

  it.each([
    [MAGICS, [0x001f, 0x001f], RED],
    [MAGICS, [0, 0], GREEN],
    ['COLOR=', [0, 0], undefined],
    ['spaces', [0x2020, 0x2020], undefined],
    ['ones', [0xffff, 0xffff], undefined],
    ['numbered', [1, 2], undefined],
  ])('gives one colour or none under the title %j (%#)', async (title, bits, color) => {
    const [{ mesh, material }] = (await read('a.stl', colored(title, bits))).scene.instances;
    expect([mesh.colors, mesh.positions.length]).toEqual([undefined, 12]);
    expect(material && rounded([material.color])[0]).toEqual(color);
  });
});

describe('text', () => {
  it('makes an object of each solid that has facets', async () => {
    const names = ['Left  Arm', '月球', '', 'Left Arm', 'C:\\parts\\'];
    const solids = names.map((name) => `solid ${name}\n${FACETS}endsolid ${name}\nsolid empty\nendsolid\n`);
    const { scene } = await read('robot.stl', solids.join(''));
    expect(scene.objects.map(({ name }) => name)).toEqual(['Left Arm', '月球', 'robot', 'Left Arm (2)', 'C:\\parts\\']);
    expect(scene.up).toEqual([0, 0, 1]);
  });

  it.each(['normal -nan(ind) 1.#QNAN inf', 'normal', ''])('ignores the stored %j', async (normal) => {
    expect(worldCorners((await read('a.stl', STL.replaceAll('normal 0 0 1', normal))).scene)).toEqual(CORNERS);
  });

  it('reports a cut at any byte', async () => {
    for (let length = 0; length < STL.trimEnd().length; length++) {
      expect(await failure(read('a.stl', STL.slice(0, length)))).toMatch(/^truncated-file: a.stl, /);
    }
  });

  it('reads closing keywords written as two words', async () => {
    expect(await read('a.stl', STL.replaceAll('end', 'end '))).toEqual(await read('a.stl', STL));
  });

  it('colours a solid, or its facets from each color line on', async () => {
    const red = STL.replace('solid\n', 'solid\n color 1 0 0\n');
    expect((await read('upload', red)).scene.instances[0].material).toEqual({ color: [1, 0, 0] });
    const mesh = await readMesh('a.stl', red.replace('endfacet\n', 'endfacet\ncolor 0 0 1 1\n'));
    expect(perCorner(mesh, mesh.colors).join(' ')).toBe('1,0,0 1,0,0 1,0,0 0,0,1 0,0,1 0,0,1');
  });

  it('refuses a facet with a corner missing', async () => {
    expect(await failure(read('a.stl', STL.replace('vertex 1.5 0 0\n', '')))).toBe(
      'malformed-file: a.stl, line 6: expected "vertex", but found "endloop".',
    );
  });
});
