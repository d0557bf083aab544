import { box, createScene } from '@zb/geometry';
import { createMethod } from '@zb/hsr-compare';
import { multiply, scaling, translation } from '@zb/math';
import { expect, test } from 'vitest';
import { readGivenFiles } from '../src/models/read';
import { frame } from '../src/stage/frame';
import { move } from '../src/stage/orbit';

async function idsOf(source, lens, camera) {
  const { scene, view, pose } = frame({ source, shot: { width: 96, height: 64, lens, camera } });
  const { visibility } = await (await createMethod('raycast').prepare(scene)).solve(view);
  return { pose, ids: visibility.ids };
}

const SOURCES = {
  comb: 'concave',
  tiny: createScene([{ mesh: box([1e-3, 2e-3, 1e-3]) }], { up: [0, 0, 1] }),
  distant: createScene([{ mesh: box(), transform: multiply(translation([4e6, -3e6, 1e6]), scaling([1, 2, 3])) }]),
};
const CASES = Object.keys(SOURCES).flatMap((name) =>
  ['perspective', 'orthographic', 'cabinet'].map((lens) => [name, lens]),
);

test.each(CASES)('the first touch of the camera does not make the picture jump: %s, %s', async (name, lens) => {
  const fitted = await idsOf(SOURCES[name], lens, null);
  const { ids } = await idsOf(SOURCES[name], lens, move(fitted.pose, {}));
  expect(ids.filter(Boolean).length).toBeGreaterThan(1000);
  expect(ids.filter((id, pixel) => id !== fitted.ids[pixel]).length).toBeLessThan(30);
});

test('an orbit stops short of the pole', () => {
  const [x, y, z] = move({ eye: [0, 0, 5], target: [0, 0, 0], up: [0, 1, 0], fov: 30 }, { turn: [0, 3] });
  expect([x, y]).toEqual([0, expect.closeTo(5, 3)]);
  expect(z).toBeGreaterThan(0);
});

test('side files are found from the folder of a dropped model', async () => {
  const given = (path, text) => ({ path, file: new Blob([text]) });
  const {
    model: { name, scene },
    warnings,
  } = await readGivenFiles([
    given('./boat/other/Sail #1.mtl', 'newmtl cloth\nKd 0 1 0\n'),
    given('./boat/shared/Sail #1.mtl', 'newmtl cloth\nKd 1 0 0\n'),
    given(
      './boat/hull/BOAT.OBJ',
      'mtllib ..\\shared\\sail #1.mtl\r\nusemtl cloth\r\nv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 2 3\r\n',
    ),
  ]);
  expect([name, scene.instances[0].material.color, warnings]).toEqual(['BOAT.OBJ', [1, 0, 0], []]);
});
