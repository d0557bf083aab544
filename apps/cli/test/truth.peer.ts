// OpenCV, NumPy and pycocotools check the ground truth. Their side is in the folder `truth`.

import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { box, knot, sphere, surface, torus } from '@zb/geometry';
import { expect, test } from 'vitest';
import { Gltf } from '../../../packages/io/test/gltf-builder';
import { project, ZB } from './project';

const PYTHON = process.env.PYTHON ?? '/usr/bin/python3';

/** Runs a script of assertions in the project's folder. */
function check({ path }, script, args = [], python = PYTHON) {
  const file = fileURLToPath(new URL(`truth/${script}.py`, import.meta.url));
  const env = { ...process.env, OPENCV_IO_ENABLE_OPENEXR: '1' };
  return JSON.parse(String(execFileSync(python, ['-B', file, ...args], { cwd: path('.'), env })));
}

async function run({ zb }, line) {
  expect(await zb(line)).toMatchObject({ status: 0, stderr: expect.not.stringContaining('warning') });
}

const rows = (values, lead = '') =>
  Array.from({ length: values.length / 3 }, (_, i) => lead + values.slice(3 * i, 3 * i + 3).join(' '));
const plyOf = ({ positions, indices }, size = 1) =>
  [
    ...[
      'ply',
      'format ascii 1.0',
      `element vertex ${positions.length / 3}`,
      ...[...'xyz'].map((axis) => `property float ${axis}`),
    ],
    ...[`element face ${indices.length / 3}`, 'property list uchar int vertex_indices', 'end_header'],
    ...rows(positions.map((value) => size * value)),
    ...rows(indices, '3 '),
    '',
  ].join('\n');

const BOXES = [
  { model: 'box.ply', class: 4, translation: [0.6, 0.2, 1.3], rotation: [0, 0.28, 0, 0.96] },
  { model: 'box.ply', class: 4, translation: [-0.1, 0, 0] },
  { model: 'slab.ply', class: 2, translation: [0, -0.1, -1.2] },
];
const boxes = () =>
  project({
    'box.ply': plyOf(box()),
    'slab.ply': plyOf(box([3, 1.5, 0.4])),
    'all.scene.json': JSON.stringify({ version: 1, objects: BOXES }),
  });

test('OpenCV projects the triangles to where the distorted maps show them', async () => {
  const lenses = [
    'SIMPLE_RADIAL 128 96 100 63 49 -0.12',
    'RADIAL 128 96 100 63 49 0.2 -0.05',
    'OPENCV 128 96 100 104 63 49 -0.25 0.08 0.01 -0.008',
    'FULL_OPENCV 128 96 100 104 63 49 0.4 -0.1 0.004 0.006 0.03 0.7 -0.05 0.02',
    'OPENCV_FISHEYE 128 96 72 70 63 49 0.05 -0.02 0.004 -0.001',
  ];
  const wall = surface({ columns: 28, rows: 22 }, (u, v) => [
    22 * u - 11,
    18 * v - 9,
    3 + 0.1 * Math.sin(40 * u + 23 * v),
  ]);
  const folder = project({
    'wall.ply': plyOf(wall),
    'sparse/cameras.txt': lenses.map((lens, i) => `${i + 1} ${lens}\n`).join(''),
    'sparse/images.txt': lenses
      .map((_, i) => `${i + 1} 0.9992 0.024 0.032 0 0.1 0.2 0.3 ${i + 1} ${i + 1}.jpg\n\n`)
      .join(''),
  });
  await run(
    folder,
    'render wall.ply --cameras sparse --faces f{name}.npy --depth d{name}.npy --save-cameras saved --camera-format colmap',
  );
  const results = check(folder, 'lens');
  expect(results).toHaveLength(lenses.length);
  for (const { blank, offTriangle, offPlane, offSaved, bend } of results) {
    expect([blank, offSaved]).toEqual([0, expect.closeTo(0, 6)]);
    expect(offTriangle).toBeLessThan(0.6);
    expect(offPlane).toBeLessThan(1e-5);
    expect(bend).toBeGreaterThan(3);
  }
});

function moving() {
  const gltf = new Gltf();
  const { positions, indices } = box();
  const POSITION = gltf.accessor([...positions]);
  const targets = [{ POSITION: gltf.accessor([...positions].map((_, i) => (i % 3 ? 0 : positions[i + 1]))) }];
  const channels = [
    { path: 'rotation', times: [0, 1], values: [0, 0, 0, 1, 0, -0.8, 0, 0.6] },
    { path: 'weights', times: [0, 1], values: [0, 1] },
  ];
  return gltf
    .show({ attributes: { POSITION }, indices: gltf.accessor(Uint16Array.from(indices), 'SCALAR'), targets })
    .animate(channels, 'Turn')
    .glb();
}

test.each([
  ['a moving camera', 'all.scene.json --turntable 7'],
  ['an animation', 'moving.glb --fps 4'],
])("warping by the flow gives the next view's face ids, for %s", async (_, views) => {
  const folder = boxes();
  folder.write('moving.glb', moving());
  await run(folder, `render ${views} --size 160x120 --faces {view}.npy --flow {view}.flo --flow-occlusion {view}.png`);
  const { pairs, matched, matchedBeside, matchedOccluded, matchedUnwarped, occluded } = check(folder, 'flow');
  expect([pairs, matchedOccluded]).toEqual([folder.list('.').filter((name) => name.endsWith('.npy')).length - 1, 0]);
  // The nearest pixel to a point at the edge of a triangle may belong to its neighbour.
  expect(matched).toBeGreaterThan(0.96);
  expect(matchedBeside).toBe(1);
  expect(matchedUnwarped).toBeLessThan(0.7);
  expect(occluded).toBeGreaterThan(0.05);
});

test('amodal masks equal the objects drawn alone, and OpenCV and NumPy read EXR and points', async () => {
  const folder = boxes();
  const camera = '--size 90x70 --eye 2,1,5 --target 0,0,0 --fov 30 --shading unlit';
  await run(
    folder,
    `render all.scene.json ${camera} --amodal whole{object}.png --labels labels.json --depth d.npy --normals n.npy -o c.png --points p.ply`,
  );
  await run(folder, `render all.scene.json ${camera} --depth d.exr --normals n.exr -o c.exr`);
  for (const [i, entry] of BOXES.entries()) {
    folder.write('one.scene.json', JSON.stringify({ version: 1, objects: [entry] }));
    await run(folder, `render one.scene.json ${camera} --objects alone${i + 1}.npy`);
  }
  expect(check(folder, 'maps')).toEqual({ objects: 3, partlyHidden: 2 });
});

test('the recipe makes a BOP set that agrees with itself, with pycocotools, and with a second drawing', async () => {
  const meshes = [box([1, 2, 3]), torus(), knot(0.2, 48, 8), sphere()];
  const folder = project({
    ...Object.fromEntries(meshes.map((mesh, i) => [`models/part${i}.ply`, plyOf(mesh, 50)])),
    'bin/zb': `#!/bin/sh\nexec "${process.execPath}" "${ZB}" "$@"\n`,
  });
  chmodSync(folder.path('bin/zb'), 0o755);
  const page = readFileSync(new URL('../../../docs/datasets.md', import.meta.url), 'utf8');
  const recipe = [...page.matchAll(/```python\n(.*?)```/gs)].map(([, code]) => code).join('\n');
  const env = { ...process.env, PATH: `${folder.path('bin')}:${process.env.PATH}` };
  const printed = execFileSync(PYTHON, ['-c', recipe], { cwd: folder.path('.'), env, stdio: 'pipe' });
  expect(String(printed)).toMatch(/^(part\d \d{3,4}\.\d+\n){4}$/);

  // Another lens cuts the objects off.
  await run(
    folder,
    'render pile.scene.json --size 160x120 --random 2 --fov 20 --distance-range 600,700 --shading unlit --bop set/train/000002',
  );
  await run(folder, 'render set/models --cameras set/train/000001 --shading unlit --bop again');
  const { images, cut, hidden } = check(folder, 'bop');
  expect([images, cut > 0, hidden > 0]).toEqual([12, true, true]);
  expect(check(folder, 'coco', ['set/train/000000'], process.env.COCO_PYTHON ?? PYTHON).annotations).toBeGreaterThan(
    15,
  );
});
