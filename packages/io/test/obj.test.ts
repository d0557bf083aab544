import { summarizeScene } from '@zb/geometry';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  DEFAULT_GREY,
  failure,
  MID_GREY,
  perCorner,
  read,
  readMesh,
  rounded,
  signedAreas,
  worldCorners,
} from './support';

const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';
const FACE = 'f 1 2 3\n';

describe('faces', () => {
  it.each([
    'f 1 2 3',
    'f 1/1 2/1 3/1',
    'f 1//1 2//1 3//1',
    'f 1/1/1 2/1/1 3/1/1',
    'f 1// 2// 3//',
    'f -3/-1/-1 -2/-1/-1 -1/-1/-1',
    'f +1 2 3# a comment',
    'f 1 \\\n 2\\ \r\n3',
    '# saved in C:\\models\\\nmaplib folder\\\nf 1 2 3',
  ])('reads %j', async (face) => {
    const { scene, warnings } = await read('a.obj', `${TRIANGLE}vt 0 \\\n0\nvn 0 0 1\nusemtl a\ns off\n${face}`);
    expect(worldCorners(scene).join(' ')).toBe('0,0,0 1,0,0 0,1,0');
    expect(warnings).toEqual([]);
  });

  it('counts negative indices from the line they are on', async () => {
    const { scene } = await read('a.obj', `${TRIANGLE}f -3 -2 -1\nv 2 2 0\nf -3 -1 -2\n`);
    expect(signedAreas(scene)).toEqual([0.5, 1.5]);
  });

  it('takes faces before their vertices', async () => {
    expect(signedAreas((await read('a.obj', FACE + TRIANGLE)).scene)).toEqual([0.5]);
  });

  it.each([
    { shape: 'dart', points: ['0 0', '2 1', '4 0', '2 4'], area: 6 },
    { shape: 'L', points: ['0 0', '2 0', '2 1', '1 1', '1 2', '0 2'], area: 3 },
  ])('fills a concave $shape from any first corner', async ({ points, area }) => {
    for (let first = 0; first < points.length; first++) {
      const face = points.map((_, i) => ((first + i) % points.length) + 1).join(' ');
      const areas = signedAreas((await read('a.obj', `${points.map((p) => `v ${p} 0\n`).join('')}f ${face}\n`)).scene);
      expect(areas).toHaveLength(points.length - 2);
      expect(Math.min(...areas)).toBeGreaterThanOrEqual(0);
      expect(areas.reduce((sum, value) => sum + value)).toBe(area);
    }
  });

  it('keeps degenerate triangles in order, and warns of shorter faces', async () => {
    const { scene, warnings } = await read('a.obj', `${TRIANGLE}g a\nf 1 2\ng b\nf 1 1 2\nf 1\nf 1 3 2\n`);
    expect(signedAreas(scene)).toEqual([0, -0.5]);
    expect(scene.objects).toEqual([{ name: 'b' }]);
    expect(warnings).toEqual(['a.obj, line 5: faces with fewer than three corners are left out.']);
  });
});

describe('vertices', () => {
  it('gives each corner its own normal, and zero where there is none or it is not finite', async () => {
    const normals = 'vn 0 0 1\nvn 0 1 0\nvn nan 1 -1.#IND00\n';
    const mesh = await readMesh('a.obj', `${TRIANGLE}${normals}${FACE}f 1//1 2//1 3//2\nf 1//2 2//1 3//3\n${FACE}`);
    expect(perCorner(mesh, mesh.normals).join(' ')).toBe(
      '0,0,0 0,0,0 0,0,0 0,0,1 0,0,1 0,1,0 0,1,0 0,0,1 0,0,0 0,0,0 0,0,0 0,0,0',
    );
    expect(mesh.positions.length / 3).toBe(8);
  });

  it('keeps the many normals of the tip of a cone apart', async () => {
    const numbers = Array.from({ length: 30 }, (_, i) => i + 1);
    const faces = numbers.map((i) => `f 1//${i} 2//1 3//1\n`).join('');
    const mesh = await readMesh('a.obj', TRIANGLE + numbers.map((i) => `vn ${i} 0 0\n`).join('') + faces + faces);
    expect(perCorner(mesh, mesh.normals).flatMap(([x], i) => (i % 3 ? [] : x))).toEqual([...numbers, ...numbers]);
  });

  it('takes a fourth number as a weight, not a colour', async () => {
    const mesh = await readMesh('a.obj', `v 0 0 0 0.5\nv 1 0 0 0.5\nv 0 1 0 0.5\n${FACE}`);
    expect([...mesh.positions]).toEqual([0, 0, 0, 1, 0, 0, 0, 1, 0]);
    expect(mesh.colors).toBeUndefined();
  });

  it.each([
    ['1 0 0.501961', '0 0.00392157 0 1'],
    ['255 0 128', '0 1 0 255'],
  ])('makes the colour %s linear', async (first, last) => {
    const mesh = await readMesh('a.obj', `v 0 0 0 ${first}\nv 1 0 0\nv 0 1 0 ${last}\n${FACE}`);
    expect(rounded(perCorner(mesh, mesh.colors))).toEqual([
      [1, 0, MID_GREY],
      [DEFAULT_GREY, DEFAULT_GREY, DEFAULT_GREY],
      [0, 0.0003, 0],
    ]);
  });

  it('reads numbers to nearly float64 precision, however they are spelled', async () => {
    const digits = fc.stringMatching(/^\d{1,60}$/, { size: 'medium' });
    const exponent = fc.option(fc.integer({ min: -90, max: 30 }));
    const spelling = fc
      .tuple(fc.constantFrom('', '-', '+'), fc.option(digits), fc.option(digits), fc.constantFrom('e', 'E'), exponent)
      .map(([sign, whole, part, e, power]) => `${sign}${whole ?? ''}.${part ?? ''}${power === null ? '' : e + power}`)
      .filter((text) => Math.abs(Number(text)) < 1e38);
    await fc.assert(
      // A lone point is recentred, so its transform holds it in float64.
      fc.asyncProperty(spelling, async (text) => {
        const { transform } = (await read('a.obj', `v ${text} 0 0\n`)).scene.instances[0];
        expect(Math.abs(transform[12] - Number(text))).toBeLessThanOrEqual(4e-15 * Math.abs(Number(text)));
      }),
      { numRuns: 2000 },
    );
  });
});

describe('objects', () => {
  it.each([
    [FACE, ['part']],
    [`${FACE}g a\n${FACE}g\n${FACE}g default\n${FACE}`, ['part', 'a']],
    [`o empty\ng unused\no a\n${FACE}g last\n`, ['a']],
    [`o a\ng a\n${FACE}o b\ng default\n${FACE}`, ['a', 'b']],
    [`o a\ng lid\n${FACE}o b\ng lid\n${FACE}g\n${FACE}`, ['a/lid', 'b/lid', 'b']],
    [`g  Tür\t#2 # the door\n${FACE}`, ['Tür #2']],
  ])('names those of %j', async (body, names) => {
    const { scene } = await read('some/part.obj', TRIANGLE + body);
    expect(scene.objects.map(({ name }) => name)).toEqual(names);
  });

  it('keeps face order when a name comes back, and only the vertices in use', async () => {
    const { scene } = await read('a.obj', `${TRIANGLE}v 4 0 0\ng a\n${FACE}g a\n${FACE}g b\nf 1 4 3\ng a\nf 1 3 2\n`);
    expect(scene.instances.map(({ object }) => object)).toEqual([1, 2, 1]);
    expect(scene.instances.map(({ mesh }) => mesh.positions.length)).toEqual([9, 9, 9]);
    expect(signedAreas(scene)).toEqual([0.5, 0.5, 2, -0.5]);
  });

  it('reads 50,000 groups', async () => {
    const groups = Array.from({ length: 50_000 }, (_, i) => `g part ${i}\n${TRIANGLE}f -3 -2 -1\n`);
    const { scene } = await read('a.obj', groups.join(''));
    expect(scene.objects).toHaveLength(50_000);
    expect(scene.instances.every(({ mesh }) => mesh.positions.length === 9)).toBe(true);
  });
});

describe('other elements', () => {
  it('reads lines and points', async () => {
    const mesh = await readMesh('a.obj', `${TRIANGLE}${FACE}l 1/1 2/1 3/1\np 3 -3\n`);
    expect([...(mesh.lines ?? [])]).toEqual([0, 1, 1, 2]);
    expect([...(mesh.points ?? [])]).toEqual([2, 0]);
  });

  it('reads vertices alone as points', async () => {
    expect(summarizeScene((await read('a.obj', TRIANGLE)).scene)).toMatchObject({ triangles: 0, points: 3 });
  });

  it('warns once of curves, and does not show their control points', async () => {
    const { scene, warnings } = await read('a.obj', `${TRIANGLE}cstype bezier\ndeg 2\ncurv 0 1 \\\n1 2 3\nend\n`);
    expect(scene.instances).toEqual([]);
    expect(warnings).toEqual([expect.stringContaining('line 4: free-form curves and surfaces are left out')]);
  });

  it('warns of statements that it does not know', async () => {
    const { warnings } = await read('a.obj', `${TRIANGLE}vc 1 0 0\nvc 0 1 0\n${FACE}`);
    expect(warnings).toEqual(['a.obj, line 4: unknown statements, such as "vc", are skipped.']);
  });
});

it.each([
  ['f 1 2 4\nf 1 2 9\n', /^malformed-file: a.obj, line 4: vertex index 4 is out of range: the file has 3 vertices/],
  ['f 0 1 2\n', /^malformed-file: .*line 4: vertex index 0 .* counts from 1/],
  ['f -4 1 2\n', /^malformed-file: .*line 4: vertex index -4 /],
  ['f 1 2 4294967297\n', /^malformed-file: .*line 4: vertex index 4294967297 /],
  ['vn 0 0 1\nf 1//1 2//1 3//2\n', /^malformed-file: .*line 5: normal index 2 /],
  ['l 1 7\n', /^malformed-file: .*line 4: vertex index 7 /],
  ['l 1\n', /^malformed-file: .*line 4: expected a vertex index/],
  ['f 1 2 3.5\n', /^malformed-file: .*line 4: .*found "3.5"/],
  ['f 1/1/1/1 2 3\n', /^malformed-file: .*line 4: .*found "1\/1\/1\/1"/],
  ['f 1 2 \\ 3\n', /^malformed-file: .*line 4: /],
  ['v 1 2\nv 1 2 3\n', /^malformed-file: .*line 4: expected a number, but found the end of the line/],
  ['v 1 2 3 4 5\n', /^malformed-file: .*line 4: expected a number/],
  ['v1 2 3\n', /^malformed-file: .*line 4: expected an OBJ statement, but found "v1"/],
  ['v 1 2', /^truncated-file: .*line 4: /],
  ['v 1 2 3e-', /^truncated-file: .*line 4: /],
  ['f 1 2', /^truncated-file: .*line 4: /],
  ['f -1 -2 -', /^truncated-file: .*line 4: /],
  ['vn 0 0 1\nf 1//1 2//1 3/', /^truncated-file: .*line 5: /],
])('refuses %j', async (ending, message) => {
  expect(await failure(read('a.obj', TRIANGLE + ending))).toMatch(message);
});

describe('a polygon of very many corners', () => {
  function polygon(count, radiusAt) {
    const vertices = Array.from({ length: count }, (_, i) => {
      const angle = (2 * Math.PI * i) / count;
      return `v ${[Math.cos(angle), Math.sin(angle)].map((value) => (radiusAt(angle) * value).toFixed(6)).join(' ')} 0\n`;
    });
    return `${vertices.join('')}f ${vertices.map((_, i) => i + 1).join(' ')}\n`;
  }

  it('is read if it is convex but for rounding', async () => {
    const areas = signedAreas(
      (
        await read(
          'a.obj',
          polygon(200_000, () => 1),
        )
      ).scene,
    );
    expect(areas).toHaveLength(199_998);
    expect(areas.reduce((sum, area) => sum + Math.abs(area))).toBeCloseTo(Math.PI, 4);
  });

  it('is refused if it has a dent', async () => {
    const dented = polygon(40_000, (angle) => (Math.abs(angle - 1) < 0.05 ? 0.9 : 1));
    expect(await failure(read('a.obj', dented))).toContain('concaveCorners limit');
  });
});

it.each(['f 1//1 2//2 3//3', 'f 1/1/1 2/1/0 3/1/-1'])('reads %j in a file with no normals', async (face) => {
  const mesh = await readMesh('a.obj', `${TRIANGLE}${face}\n`);
  expect([mesh.indices.length, mesh.normals]).toEqual([3, undefined]);
});

it("paints the vertices before each of ZBrush's blocks of colours", async () => {
  const paint = '# The following MRGB block\r\n#MRGB ffff000000000000\r\n#MRGB ff0000ff\r\n# End of MRGB block\r\n';
  const mesh = await readMesh('a.obj', `${TRIANGLE}${paint}${TRIANGLE}${TRIANGLE}${paint}f 1 2 3\nf 7 8 9\n`);
  expect(perCorner(mesh, mesh.colors).join(' ')).toBe('1,0,0 0,0,0 0,0,1 1,0,0 0,0,0 0,0,1');
});
