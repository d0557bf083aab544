import { box, builtInScene, cone, createScene, cylinder, fitCamera, sphere, torus } from '@zb/geometry';
import { PROJECTIONS } from '@zb/geometry/internal';
import { drawLines } from '@zb/hidden-line';
import { multiply, rotation, translation } from '@zb/math';
import { rayCasting } from '@zb/raycast';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkLines, nearTo } from '../src/lines-check';

const SHAPES = [box([1, 2, 0.5]), sphere(0.8, 16), cylinder(0.4, 3, 20), cone(0.8, 2, 9), torus(0.9, 0.3, 20)];
const SIZE = 256;

// Steps of no round size, so that nothing lines up by chance.
const number = (reach) => fc.noBias(fc.integer({ min: -1e6, max: 1e6 })).map((i) => (reach * (i + 0.37)) / 1e6);
const vector = (reach) => fc.tuple(number(reach), number(reach), number(reach));
const part = fc
  .tuple(fc.constantFrom(...SHAPES), vector(1.5), vector(1), number(Math.PI))
  .map(([mesh, place, axis, angle]) => ({ mesh, transform: multiply(translation(place), rotation(axis, angle)) }));
const scenes = fc.array(part, { minLength: 4, maxLength: 9 }).map((parts) => createScene(parts));
const CAMERAS = [
  ...PROJECTIONS.map((projection) => [projection, { projection }]),
  ['from inside', { eye: [0.3, 0.2, 1], target: [0, 0, 0], fov: 100, near: 0.05 }],
];

const viewOf = (scene, camera) => ({ camera: fitCamera(scene, 1, camera), width: SIZE, height: SIZE });

function expectAgreement(scene, view) {
  const { samples, wrong, featureSamples, missing, stray, specks } = checkLines(scene, view);
  expect(Math.min(samples, featureSamples)).toBeGreaterThan(0);
  expect(wrong / samples).toBeLessThan(0.005);
  expect({ missing, stray, specks }).toEqual({ missing: 0, stray: 0, specks: 0 });
}

test.each(CAMERAS)('lines of random scenes have the visibility that the ray caster gives: %s', (_, camera) => {
  fc.assert(
    fc.property(scenes, (scene) => expectAgreement(scene, viewOf(scene, camera))),
    { numRuns: 5, endOnFailure: true },
  );
});

test.each([['demo'], ['atrium', 4], ['city', 100], ['concave']])('so have those of %s', (name, size) => {
  const scene = builtInScene(name, size);
  expectAgreement(scene, viewOf(scene, {}));
});

// This needs no notion of an edge, so it also finds a piercing curve or a boundary that was never made.
test.each(CAMERAS.slice(0, -1))(
  'a line runs wherever the ray caster passes to another object: %s',
  async (_, camera) => {
    await fc.assert(
      fc.asyncProperty(scenes, async (scene) => {
        const view = viewOf(scene, camera);
        const { ids } = (await (await rayCasting().prepare(scene)).solve(view)).visibility;
        const objectOfFace = [
          0,
          ...scene.instances.flatMap(({ mesh, object }) => Array(mesh.indices.length / 3).fill(object)),
        ];
        const isDrawn = nearTo(drawLines(scene, view).visible.map(({ points }) => points));
        const changes = [];
        for (let i = 0; i < ids.length - SIZE; i++) {
          const [x, y] = [i % SIZE, Math.floor(i / SIZE)];
          if (x < SIZE - 1 && objectOfFace[ids[i]] !== objectOfFace[ids[i + 1]]) changes.push([x + 1, y + 0.5]);
          if (objectOfFace[ids[i]] !== objectOfFace[ids[i + SIZE]]) changes.push([x + 0.5, y + 1]);
        }
        expect(changes.length).toBeGreaterThan(200);
        expect(changes.filter((point) => !isDrawn(point))).toEqual([]);
      }),
      { numRuns: 5, endOnFailure: true },
    );
  },
);
