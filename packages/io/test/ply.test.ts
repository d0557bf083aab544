import { summarizeScene } from '@zb/geometry';
import { describe, expect, it } from 'vitest';
import { BINARY_PLY, CORNERS, PLY } from './samples';
import { failure, join, MID_GREY, perCorner, read, readMesh, rounded, signedAreas, worldCorners } from './support';

const LITTLE_ENDIAN: Record<string, (value: number) => ArrayBufferView> = {
  char: (value) => Int8Array.of(value),
  uchar: (value) => Uint8Array.of(value),
  short: (value) => Int16Array.of(value),
  ushort: (value) => Uint16Array.of(value),
  int: (value) => Int32Array.of(value),
  uint: (value) => Uint32Array.of(value),
  int64: (value) => BigInt64Array.of(BigInt(value)),
  uint64: (value) => BigUint64Array.of(BigInt(value)),
  float: (value) => Float32Array.of(value),
  double: (value) => Float64Array.of(value),
};

/** A name, its properties as "float x, list uchar int vertex_indices", and its records, with each list's length. */
type Element = [name: string, properties: string, ...records: string[]];

function buildPly(encoding: string, elements: Element[]): Uint8Array {
  const header = elements.map(([name, properties, ...records]) =>
    [`element ${name} ${records.length}`, ...properties.split(', ')].join('\nproperty '),
  );
  const body = elements.flatMap(([, properties, ...records]) =>
    records.flatMap((record): (string | Uint8Array)[] => {
      if (encoding === 'ascii') return [`${record}\n`];
      const values = record.split(' ').map(Number);
      const take = (type: string): Uint8Array => {
        const bytes = new Uint8Array(LITTLE_ENDIAN[type](values.shift() ?? NaN).buffer);
        return encoding === 'binary_big_endian' ? bytes.reverse() : bytes;
      };
      return properties.split(', ').flatMap((property) => {
        const [type, lengthType, entryType] = property.split(' ');
        const length = values[0];
        return type === 'list' ? [take(lengthType), ...Array.from({ length }, () => take(entryType))] : [take(type)];
      });
    }),
  );
  return join(
    `ply\nformat ${encoding} 1.0\ncomment end_header\nobj_info a\n${header.join('\n')}\nend_header\n`,
    ...body,
  );
}

const XYZ = 'float x, float y, float z';
const INDICES = 'list uchar int vertex_indices';
const RGB = 'uchar red, uchar green, uchar blue';
const SQUARE: Element = ['vertex', XYZ, '0 0 0', '1 0 0', '0 1 0', '1 1 0'];
const FACE: Element = ['face', INDICES, '3 0 1 2'];

describe.each(['ascii', 'binary_little_endian', 'binary_big_endian'])('%s', (encoding) => {
  const ply = (...elements: Element[]): Uint8Array => buildPly(encoding, elements);

  it.each(Object.keys(LITTLE_ENDIAN))('reads the type %s', async (type) => {
    const far = type.startsWith('u') ? 200 : -100;
    const vertices: Element = ['vertex', `${type} x, ${type} y, ${type} z`, '0 0 0', `${far} 0 0`, '0 1 2'];
    const { scene } = await read('a.ply', ply(vertices, ['face', `list ${type} ${type} vertex_index`, '3 0 1 2']));
    expect(worldCorners(scene).join(' ')).toBe(`0,0,0 ${far},0,0 0,1,2`);
  });

  it('takes elements and properties in any order, among others', async () => {
    const { scene, warnings } = await read(
      'a.ply',
      ply(
        ['camera', 'list int double path, short lens', '2 0.5 7 35'],
        ['face', `char kind, list uchar float texcoord, ${INDICES}, list uchar int others`, '9 2 0.5 0.5 3 2 1 0 1 77'],
        [
          'vertex',
          'float z, list uchar short tags, double x, float quality, float y',
          '3 0 1 9 2',
          '6 1 8 4 9 5',
          '9 0 7 9 0',
        ],
      ),
    );
    expect(worldCorners(scene).join(' ')).toBe('7,0,9 4,5,6 1,2,3');
    expect(warnings).toEqual([]);
  });

  it('reads normals, and zeroes those that are not finite', async () => {
    const properties = `${XYZ}, float nx, float ny, float nz`;
    const mesh = await readMesh(
      'a.ply',
      ply(['vertex', properties, '0 0 0 0 0 1', '1 0 0 NaN 1 0', '0 1 0 1 0 0'], FACE),
    );
    expect(perCorner(mesh, mesh.normals).join(' ')).toBe('0,0,1 0,0,0 1,0,0');
  });

  it.each([
    ['uchar', '255 0 128', [1, 0, MID_GREY]],
    ['uchar', '1 0 0', [0.0003, 0, 0]],
    ['ushort', '65535 0 32896', [1, 0, MID_GREY]],
    ['float', '1 0 0.501961', [1, 0, MID_GREY]],
    ['float', '255 0 128', [1, 0, MID_GREY]],
  ])('reads the %s colour %s', async (type, color, linear) => {
    const mesh = await readMesh('a.ply', ply(['vertex', `${XYZ}, ${RGB.replaceAll('uchar', type)}`, `0 0 0 ${color}`]));
    expect(rounded([[...(mesh.colors ?? [])]])).toEqual([linear]);
  });

  it('splits vertices for face colours, unless the vertices have their own', async () => {
    const faces: Element = ['face', `${INDICES}, ${RGB}`, '3 0 1 2 255 0 0', '3 2 1 0 0 0 255'];
    const split = await readMesh('a.ply', ply(SQUARE, faces));
    expect(perCorner(split, split.colors).join(' ')).toBe('1,0,0 1,0,0 1,0,0 0,0,1 0,0,1 0,0,1');
    expect(perCorner(split, split.positions).join(' ')).toBe('0,0,0 1,0,0 0,1,0 0,1,0 1,0,0 0,0,0');

    const green: Element = ['vertex', `${XYZ}, ${RGB}`, '0 0 0 0 255 0', '1 0 0 0 255 0', '0 1 0 0 255 0'];
    expect((await readMesh('a.ply', ply(faces, green))).colors?.join('')).toBe('010010010');
  });

  it('unrolls strips with one winding, through restarts and degenerate triangles', async () => {
    const { scene } = await read(
      'a.ply',
      ply(SQUARE, ['tristrips', 'list int int vertex_indices', '11 0 1 2 3 3 -1 1 3 2 -1 0']),
    );
    expect(signedAreas(scene).map((area) => area + 0)).toEqual([0.5, 0.5, 0, 0.5]);
  });

  it('reads edges as lines, and vertices alone as points', async () => {
    const mesh = await readMesh('a.ply', ply(SQUARE, ['edge', 'int vertex1, int vertex2', '0 3', '1 2']));
    expect([mesh.lines?.join(), mesh.points]).toEqual(['0,3,1,2', undefined]);
    expect(summarizeScene((await read('a.ply', ply(SQUARE, ['face', INDICES]))).scene)).toMatchObject({ points: 4 });
  });

  it('keeps the detail of doubles far from the origin', async () => {
    const far: Element = ['vertex', XYZ.replaceAll('float', 'double'), '5e8 0 0', '500000000.25 0 0', '5e8 1 0'];
    expect(signedAreas((await read('a.ply', ply(far, FACE))).scene)).toEqual([0.125]);
  });

  it('reads names that end in a NUL', async () => {
    expect(signedAreas((await read('a.ply', ply(SQUARE, ['face\0', `${INDICES}\0`, '3 0 1 2']))).scene)).toEqual([0.5]);
  });

  it('colours Gaussian splats by their constant harmonic', async () => {
    const splat: Element = ['vertex', `${XYZ}, float f_dc_0, float f_dc_1, float f_dc_2`, '0 0 0 9 0.006951 -1.7725'];
    expect(rounded([[...(await readMesh('a.ply', ply(splat))).colors]])).toEqual([[1, MID_GREY, 0]]);
  });

  it("leaves out a scan's misses, and keeps the colours of the rest", async () => {
    const columns = 'double x, double y, double z, uchar red, uchar green, uchar blue';
    const rows = ['NaN NaN NaN 0 0 0', '1 2 3 255 0 0', '0 Infinity 0 0 0 0', '1e39 0 0 0 0 0', '4 5 6 0 0 255'];
    const { scene, warnings } = await read('a.ply', ply(['vertex', columns, ...rows]));
    const [{ mesh }] = scene.instances;
    const points = { ...mesh, indices: mesh.points };
    expect([perCorner(points, mesh.positions), perCorner(points, mesh.colors)].join(' ')).toBe(
      '1,2,3,4,5,6 1,0,0,0,0,1',
    );
    expect(warnings).toEqual([
      'a.ply, object "a": 3 faces or points are left out, for coordinates that are not finite.',
    ]);
  });

  it.each<[Element[], RegExp]>([
    [[SQUARE, ['face', INDICES, '3 0 1 2', '3 0 1 4']], /(line 17|"face", number 2\)): vertex index 4 is out of range/],
    [[SQUARE, ['face', INDICES, '3 0 1 -1']], /vertex index -1 is out of range/],
    [[SQUARE, ['face', 'list char int vertex_indices', '-1']], /a list cannot have -1 entries/],
    [[['vertex', 'float x, float y', '0 0']], /element "vertex" needs the properties x, y and z/],
    [[SQUARE, ['face', 'list uchar int corners', '3 0 1 2']], /element "face" needs the list vertex_indices/],
  ])('refuses bad contents, case %#', async (elements, message) => {
    const result = await failure(read('a.ply', ply(...elements)));
    expect(result).toMatch(/^malformed-file: a.ply, /);
    expect(result).toMatch(message);
  });
});

it.each(['\n', '\r\n', '\r'])(
  'finds a binary body that starts with a line feed, after lines that end in %j',
  async (end) => {
    const header =
      'ply,format binary_big_endian 1.0,element vertex 1,property uchar x,property uchar y,property uchar z,end_header,';
    const { scene } = await read('a.ply', join(header.replaceAll(',', end), Uint8Array.of(10, 13, 0)));
    expect([...scene.instances[0].transform.slice(12, 15)]).toEqual([10, 13, 0]);
  },
);

it('reports a cut at any byte of a binary file', async () => {
  expect(worldCorners((await read('a.ply', BINARY_PLY)).scene)).toEqual(CORNERS);
  for (let length = 'ply'.length; length < BINARY_PLY.length; length++) {
    expect(await failure(read('a.ply', BINARY_PLY.subarray(0, length)))).toMatch(/^truncated-file: a.ply, /);
  }
});

it('warns of bytes past the end, and of a stray line in the header', async () => {
  expect((await read('a.ply', join(BINARY_PLY, 'more'))).warnings).toEqual([expect.stringContaining('4 bytes follow')]);
  const { warnings } = await read('a.ply', PLY.replace('element', 'Created by a tool\nelement'));
  expect(warnings).toEqual([expect.stringContaining('line 3: the header line that starts with "Created"')]);
});

it.each([
  [
    'face 1',
    'face 4000000000000',
    /^truncated-file: .*line 14: the header counts 4000000000000 of element "face", but only 1/,
  ],
  ['face 1', 'face 0', /^malformed-file: .*line 14: there are more lines than the header counts/],
  ['vertex 4', 'vertex 5', /^malformed-file: .*line 14: there are more values than the header gives/],
  ['vertex 4', 'vertex -4', /^malformed-file: .*line 3: .*found "-4"/],
  ['float y', 'real y', /^malformed-file: .*line 5: .*found "real"/],
  ['ascii', 'binary', /^malformed-file: .*line 2: .*found "binary"/],
  ['format ascii 1.0\n', '', /^malformed-file: .*no "format" line/],
])('refuses %j changed to %j', async (from, to, message) => {
  expect(await failure(read('a.ply', PLY.replace(from, to)))).toMatch(message);
});
