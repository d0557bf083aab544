import { box, createScene, sphere } from '@zb/geometry';
import { lookAt, multiply, perspective, rotate, scale, translation } from '@zb/math';
import { BoxGeometry } from 'three';
import { expect, test } from 'vitest';
import { OcclusionBuffer } from '../src';
import { solidOf } from '../src/solids';

const LENS = perspective({ fovY: Math.PI / 3, aspect: 16 / 9, near: 0.5, far: 100 });
const buffer = new OcclusionBuffer({ width: 512, height: 256 });

/** A grid of quads in the plane z = 0, with no shared vertices, and without those that `isHole` picks. */
function grid(xs, ys, isHole = () => false, lift = () => 0) {
  const positions = [];
  for (let i = 1; i < xs.length; i++) {
    for (let j = 1; j < ys.length; j++) {
      const corners = [
        [i - 1, j - 1],
        [i, j - 1],
        [i, j],
        [i - 1, j - 1],
        [i, j],
        [i - 1, j],
      ];
      if (!isHole(i - 1, j - 1)) for (const [x, y] of corners) positions.push(xs[x], ys[y], lift(xs[x], ys[y]));
    }
  }
  return { positions };
}

const steps = (from, to, count) => Array.from({ length: count + 1 }, (_, i) => from + ((to - from) * i) / count);
const AT_10 = translation([0, 0, -10]);

test.each([0.02, 0.001])(
  'a box behind a slit of %f m at 10 m is kept from every place, and one beside it is not',
  (gap) => {
    const [cube, quad] = [box(), grid([-0.5, 0.5], [-0.5, 0.5])].map((mesh) => buffer.createOccluder(mesh));
    const slotted = buffer.createOccluder(
      grid([-9, -gap / 2, gap / 2, 9], [-9, -1, 1, 9], (i, j) => i === 1 && j === 1),
    );
    const halves = (occluder) => () => {
      for (const side of [-1, 1])
        buffer.draw(occluder, scale(translation([side * (4 + gap / 2), 0, -10]), [8, 18, 0.001]));
    };
    for (const draw of [halves(cube), halves(quad), () => buffer.draw(slotted, AT_10)]) {
      for (const x of steps(-0.2, 0.2, 40)) {
        buffer.begin(multiply(LENS, rotate(lookAt([x, 0, 0], [x, 0, -1]), [0, 0, 1], x > 0 ? 0 : 3 * x)));
        draw();
        expect([
          buffer.isBoxVisible([-1, -1, -21], [1, 1, -20]),
          buffer.isBoxVisible([2, -1, -21], [4, 1, -20]),
        ]).toEqual([true, false]);
      }
    }
  },
);

test.each([
  ['two triangles', grid([-30, 30], [-30, 30])],
  ['triangles of a few pixels', grid(steps(-3, 3, 40), steps(-3, 3, 40))],
  ['triangles far smaller than a pixel', grid(steps(-1.2, 1.2, 200), steps(-1.2, 1.2, 200))],
  ['slivers', grid(steps(-1.5, 1.5, 1000), [-1.5, 1.5])],
  ['folds', grid(steps(-3, 3, 50), steps(-3, 3, 50), undefined, (x, y) => 0.05 * Math.sin(9 * x + 5 * y))],
  ['a closed ball', sphere(2, 60)],
])('a wall of %s has no cracks at its inner edges', (_, mesh) => {
  const wall = buffer.createOccluder(mesh);
  for (const turn of steps(0, 0.6, 3)) {
    for (const cull of ['none', 'back']) {
      buffer.begin(LENS);
      buffer.draw(wall, rotate(AT_10, [0.6, 0.64, 0.48], turn), cull);
      expect(buffer.isBoxVisible([-1.4, -1.4, -21], [1.4, 1.4, -20]), `${turn} ${cull}`).toBe(false);
    }
  }
  wall.dispose();
});

test('a hole far smaller than a pixel, among small triangles, lets a box show', () => {
  const wall = buffer.createOccluder(
    grid(steps(-0.2, 0.2, 100), steps(-0.2, 0.2, 100), (i, j) => i === 47 && j === 52),
  );
  for (const x of steps(0, 0.04, 15)) {
    buffer.begin(LENS);
    buffer.draw(wall, translation([x, x / 3, -10]));
    expect([buffer.isSphereVisible([0, 0, -20], 0.15), buffer.isSphereVisible([0, -0.2, -20], 0.05)]).toEqual([
      true,
      false,
    ]);
  }
});

test('the near wall of one mesh hides what stands before its far wall', () => {
  const [near, far] = [-10, -30].map((z) => grid(steps(-9, 9, 5), steps(-9, 9, 5), undefined, () => z).positions);
  buffer.begin(LENS);
  buffer.draw(buffer.createOccluder({ positions: [...far, ...near] }));
  expect(buffer.isBoxVisible([-5, -5, -21], [5, 5, -20])).toBe(false);
});

test('occluders that overlap, or meet edge to edge, hide together what neither does alone', () => {
  const [cube, tile] = [box([4, 4, 1]), grid([-2, 2], [-2, 2])].map((mesh) => buffer.createOccluder(mesh));
  for (const [occluder, apart] of [
    [cube, 1.99],
    [tile, 2],
  ]) {
    buffer.begin(LENS);
    const visible = [-1, 1].map((side) => {
      buffer.draw(occluder, translation([0.25 + side * apart, 0, -10]));
      return buffer.isBoxVisible([-2, -1, -21], [2, 1, -20]);
    });
    expect(visible).toEqual([true, false]);
  }
});

test.each([box([20, 20, 20]), sphere(10, 12)])('from inside a closed mesh, its walls hide what is outside', (mesh) => {
  buffer.begin(LENS);
  buffer.draw(buffer.createOccluder(mesh));
  expect([-5, -15].map((z) => buffer.isSphereVisible([0, 0, z], 2))).toEqual([true, false]);
});

test('only a whole box is drawn as one, and only a closed mesh by its outer faces', () => {
  const { attributes, index } = new BoxGeometry(1, 2, 3);
  const isBox = (mesh) => solidOf(mesh).isBox;
  const meshOf = (positions, indices) => createScene([{ mesh: { positions, indices } }]).instances[0].mesh;
  const [positions, indices] = [[...attributes.position.array], [...index.array]];
  expect([isBox(box()), isBox(meshOf(positions, indices))]).toEqual([true, true]);
  const others = [
    meshOf(positions, indices.toReversed()),
    meshOf(positions.with(0, 0.4), indices),
    meshOf(positions.with(1, 0.9), indices),
    meshOf(positions, [...indices.slice(0, 33), ...indices.slice(30, 33)]),
    meshOf(positions, [...indices.slice(0, 30), ...indices.slice(0, 6)]),
  ];
  expect(others.map(isBox)).toEqual(Array(5).fill(false));
  expect([sphere(1, 9), ...others].map((mesh) => solidOf(mesh).innerFaces)).toEqual([1, -1, 0, 0, 0, 0]);
});
