// The readers here follow each format's own definition, and share no code with zb's.

import { decode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { project } from './project';

const [LOW, HIGH] = [
  [1, -0.5, 2],
  [3, 0.5, 3.5],
];
const corners = Array.from({ length: 8 }, (_, i) => [0, 1, 2].map((axis) => ((i >> axis) & 1 ? HIGH : LOW)[axis]));
const faces = ['1 3 4 2', '5 6 8 7', '1 2 6 5', '3 7 8 4', '1 5 7 3', '2 4 8 6'];
const BOX = [...corners.map((corner) => `v ${corner.join(' ')}`), ...faces.map((face) => `f ${face}`)].join('\n');
const offBox = (point) => Math.abs(Math.max(...point.map((value, i) => Math.max(LOW[i] - value, value - HIGH[i]))));

// Off-centre, with unequal focal lengths.
const GIVEN = JSON.stringify({
  ...{ fl_y: 66.1, cx: 27.3, cy: 26.9, w: 64, h: 48 },
  frames: [
    {
      transform_matrix: [
        [0.8, -0.168, 0.576, 4.9],
        [0, 0.96, 0.28, 1.4],
        [-0.6, -0.224, 0.768, 6.6],
        [0, 0, 0, 1],
      ],
      fl_x: 83.7,
    },
    {
      transform_matrix: [
        [0, -0.6, -0.8, -2],
        [0, 0.8, -0.6, -3],
        [1, 0, 0, 2.6],
        [0, 0, 0, 1],
      ],
      fl_x: 91.2,
    },
  ],
});

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
/** Xworld = Rᵀ (Xcamera − t) */
const toWorld = (rows, t, point) =>
  [0, 1, 2].map((j) => rows.reduce((sum, row, i) => sum + row[j] * (point[i] - t[i]), 0));

/** For each view: its depth file, and the point that a column, a row and a stored value stand for. */
const FORMATS = {
  nerfstudio({ json }) {
    const { frames, ...shared } = json('set/transforms.json');
    return frames.map((frame) => {
      const { fl_x, fl_y, cx, cy, transform_matrix, depth_file_path } = { ...shared, ...frame };
      const pointAt = (u, v, value) => {
        const z = value / 1000;
        const seen = [((u + 0.5 - cx) / fl_x) * z, (-(v + 0.5 - cy) / fl_y) * z, -z, 1];
        return transform_matrix.slice(0, 3).map((row) => dot(row, seen));
      };
      return { depth: `set/${depth_file_path}`, pointAt };
    });
  },

  colmap({ read }) {
    const lines = (name) =>
      String(read(`set/${name}.txt`))
        .split('\n')
        .slice(0, -1)
        .filter((line) => line[0] !== '#');
    expect(lines('points3D')).toEqual([]);
    const images = lines('images').filter((_, i) => i % 2 === 0);
    return images.map((line) => {
      const [, w, x, y, z, tx, ty, tz, id] = line.split(' ').map(Number);
      const camera = lines('cameras').find((each) => each.startsWith(`${id} PINHOLE 64 48 `));
      const [fx, fy, cx, cy] = camera.split(' ').slice(4).map(Number);
      const rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
        [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
        [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
      ];
      const pointAt = (u, v, value) =>
        toWorld(
          rows,
          [tx, ty, tz],
          [(u + 0.5 - cx) / fx, (v + 0.5 - cy) / fy, 1].map((each) => (each * value) / 1000),
        );
      return { depth: `set/depth/${line.split(' ')[9]}`, pointAt };
    });
  },

  bop({ json }) {
    return Object.entries(json('set/scene_camera.json')).map(([id, image]) => {
      const { cam_K: k, cam_R_w2c: r, cam_t_w2c: t, depth_scale } = image;
      const rows = [0, 3, 6].map((at) => r.slice(at, at + 3));
      const pointAt = (u, v, value) => {
        const seen = [(u - k[2]) / k[0], (v - k[5]) / k[4], 1].map((each) => each * value * depth_scale);
        return toWorld(rows, t, seen).map((millimetres) => millimetres / 10);
      };
      return { depth: `set/depth/${id}.png`, pointAt };
    });
  },
};

const outputs = (to) =>
  `--size 64x48 --units cm -o ${to}/rgb/{view}.png --depth ${to}/depth/{view}.png --faces ${to}/{view}.npy`;

describe.each(Object.keys(FORMATS))('%s', (format) => {
  test.each([
    ['--cameras given.json', 2],
    ['--sphere 5', 5],
  ])('the saved depth lands on the surface, and the saved cameras give the same files: %s', async (source, count) => {
    const folder = project({ 'box.obj': BOX, 'given.json': GIVEN });
    const { zb, read, list } = folder;
    const saved = await zb(`render box.obj ${source} ${outputs('set')} --save-cameras set --camera-format ${format}`);
    expect(saved).toMatchObject({ status: 0, stderr: expect.not.stringContaining('warning') });

    const views = FORMATS[format](folder);
    expect(views).toHaveLength(count);
    for (const { depth, pointAt } of views) {
      const { data, width } = decode(read(depth));
      const seen = [...data.keys()].filter((pixel) => data[pixel]);
      const worst = (right, down) =>
        Math.max(...seen.map((i) => offBox(pointAt((i % width) + right, Math.floor(i / width) + down, data[i]))));
      expect(seen.length).toBeGreaterThan(200);
      // The PNG rounds to 0.0005, and vertices snap by up to 1/512 pixel.
      expect(worst(0, 0)).toBeLessThan(0.001);
      for (const half of [-0.5, 0.5]) expect(worst(half, half)).toBeGreaterThan(0.01);
    }

    expect((await zb(`render box.obj --cameras set ${outputs('again')}`)).status).toBe(0);
    expect(list('again')).toHaveLength(3 * count);
    for (const name of list('again')) expect(read(`again/${name}`).equals(read(`set/${name}`)), name).toBe(true);
  });
});

test('a camera file gives the size, and --size scales its lenses', async () => {
  const { zb, json, read } = project({ 'box.obj': BOX, 'given.json': GIVEN });
  const runs = ['', ' --size 32x24 -o half{view}.png --save-cameras half.json'];
  await Promise.all(runs.map((flags) => zb(`render box.obj --cameras given.json${flags}`)));
  expect(['box-1.png', 'half1.png'].map((name) => decode(read(name)).width)).toEqual([64, 32]);
  expect(json('half.json').frames[0]).toMatchObject({
    file_path: 'half0.png',
    fl_x: 41.85,
    fl_y: 33.05,
    cx: 13.65,
    w: 32,
  });
});

test.each([
  [2, '--view iso --save-cameras c --camera-format colmap', /colmap cannot hold a parallel camera/],
  [1, '--cameras bent.json', /bent\.json, frame 0: .*latlong/],
  [2, '--cameras given.json --size 50x50', /stretch/],
  [2, '--cameras given.json --fov 50', /--cameras.*--fov/],
  [2, '--cameras given.json --save-cameras given.json', /also read by --cameras/],
  [2, '--turntable 3 -o one.png', /Put \{view\}/],
  [2, '--depth d.npy --depth-kind distance --save-cameras c --camera-format bop', /BOP/],
  // Only the second view is too deep.
  [1, '--cameras given.json --depth d/{view}.png --depth-scale 9000', /d\/1\.png/],
])('status %i, and nothing written: %s', async (status, flags, message) => {
  const { zb, list } = project({
    'box.obj': BOX,
    'given.json': GIVEN.replace('-2]', '-9]').replace('-3]', '-8]'),
    'bent.json': GIVEN.replace('{', '{"latlong":true,'),
  });
  expect(await zb(`render box.obj ${flags}`)).toMatchObject({ status, stderr: expect.stringMatching(message) });
  expect(list('.')).toEqual(['bent.json', 'box.obj', 'given.json']);
});
