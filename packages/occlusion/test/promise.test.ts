import { zBuffer } from '@zb/depth-buffer';
import { box, builtInScene, createScene, distanceAt, FaceIndex, fitCamera, sceneBounds, sphere } from '@zb/geometry';
import { identity, invert, multiply, rotate, scale, transformPoint, translate, translation } from '@zb/math';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { solveOnce } from '../../depth-buffer/test/helpers';
import { MESH_KINDS, randomFrom, randomScene, randomView } from '../../depth-buffer/test/random-scenes';
import { OcclusionBuffer } from '../src';

const method = zBuffer({ threads: 1 });
const seeds = (count) => fc.sample(fc.noBias(fc.integer()), count);
const viewProjection = ({ projection, view }) => multiply(projection, view);

function viewFrom(random) {
  const { camera, width, height } = randomView(random);
  return { camera, width, height, cull: random.pick('none', 'back', 'front') };
}

/** Turned, sheared and mirrored at random, and some of them thin. */
function randomBoxes(random) {
  const mesh = box();
  const parts = Array.from({ length: random.integer(1, 30) }, () => {
    const turned = rotate(translation(random.point(2)), random.point(1), random.pick(0, random.between(0, 6)));
    const sizes = [0, 1, 2].map(() => random.pick(1, 1, -1) * 10 ** random.pick(-4, -1, 0, 0, 0.2, 0.5));
    return { mesh, transform: rotate(scale(turned, sizes), random.point(1), random.pick(0, 0, 1)) };
  });
  return createScene(parts);
}

function drawn(scene, view) {
  const buffer = new OcclusionBuffer(view);
  const meshes = new Set(scene.instances.map(({ mesh }) => mesh));
  const occluders = new Map([...meshes].map((mesh) => [mesh, buffer.createOccluder(mesh)]));
  buffer.begin(viewProjection(view.camera));
  for (const { mesh, transform } of scene.instances) buffer.draw(occluders.get(mesh), transform, view.cull);
  return buffer;
}

async function prepared(scene) {
  const solver = await method.prepare(scene);
  onTestFinished(() => solver.dispose());
  return solver;
}

async function shownInstances(scene, view) {
  const faces = new FaceIndex(scene);
  const { ids } = await solveOnce(method, scene, view);
  return new Set([...new Set(ids)].filter(Boolean).map((id) => faces.instanceOf(id)));
}

/** The same view, with so many samples across and down each pixel. */
const finer = (view, times) => ({ ...view, width: view.width * times, height: view.height * times });

/** Counts the buffer's pixels, by the 9×9 samples that a finer Z-buffer has in each. */
async function againstFiner(scene, view) {
  const { ids, depth } = await solveOnce(method, scene, finer(view, 9));
  const tally = { tooNear: 0, full: 0, covered: 0 };
  drawn(scene, view)
    .readDepth()
    .forEach((z, pixel) => {
      const first = 9 * (9 * view.width * Math.floor(pixel / view.width) + (pixel % view.width));
      let farthest = 0;
      for (let i = 0; i < 81; i++) {
        const sample = first + 9 * view.width * Math.floor(i / 9) + (i % 9);
        farthest = Math.max(farthest, ids[sample] ? depth[sample] : Infinity);
      }
      // A query is taken as nearer by a millionth of its reversed Z, for the rounding of float32.
      tally.tooNear += z > 0 && distanceAt(view.camera.projection, z * (1 - 1e-6)) < farthest * (1 - 2 ** -23);
      tally.full += farthest < Infinity;
      tally.covered += z > 0;
    });
  return tally;
}

test.each([...MESH_KINDS, 'box'])('%s occluders cover no pixel with a gap, and none too near', async (kind) => {
  const total = { full: 0, covered: 0 };
  for (const seed of seeds(60)) {
    const random = randomFrom(seed);
    const scene = kind === 'box' ? randomBoxes(random) : randomScene(random, kind);
    const { camera, cull } = viewFrom(random);
    const projection = scale(camera.projection, [random.pick(1, 1, -1), 1, 1]);
    const size = { width: random.integer(1, 60), height: random.integer(1, 40) };
    const { tooNear, full, covered } = await againstFiner(scene, { ...size, cull, camera: { ...camera, projection } });
    expect(tooNear, `seed ${seed}`).toBe(0);
    total.full += full;
    total.covered += covered;
  }
  expect(total.full).toBeGreaterThan(500);
  expect(total.covered / total.full).toBeGreaterThan(0.7);
});

test('of 36,000 boxes and spheres, none that shows on a finer screen is culled', async () => {
  const cube = await prepared(createScene([{ mesh: box([2, 2, 2]) }]));
  const ball = await prepared(createScene([{ mesh: sphere(1, 12) }]));
  const tally = { queries: 0, shown: 0, coveredAndCulled: 0 };
  const wrong = [];
  for (const seed of seeds(120)) {
    const random = randomFrom(seed);
    const scene = random.pick(true, false) ? randomBoxes(random) : randomScene(random, random.pick(...MESH_KINDS));
    const coarse = { ...viewFrom(random), width: random.integer(1, 14), height: random.integer(1, 10) };
    const view = finer(coarse, 11);
    const { view: toCamera, projection } = view.camera;
    const { depth: walls } = await solveOnce(method, scene, view);
    const buffer = drawn(scene, coarse);
    const eye = transformPoint(invert(toCamera), [0, 0, 0]);

    for (let query = 0; query < 300; query++) {
      const centre = query % 10 ? random.point(3) : random.point(0.3).map((value, axis) => value + eye[axis]);
      const half = [0, 1, 2].map(() => 10 ** random.between(-2.5, 0.3));
      const kind = random.pick('box', 'box', 'turned box', 'sphere');
      const turn = kind === 'turned box' ? rotate(translation(random.point(1)), random.point(1), query) : undefined;
      const model = scale(translate(turn ?? identity(), centre), kind === 'sphere' ? half[0] : half);
      const corner = (side) => centre.map((value, axis) => value + side * half[axis]);
      const answer =
        kind === 'sphere' ? buffer.isSphereVisible(centre, half[0]) : buffer.isBoxVisible(corner(-1), corner(1), turn);

      const camera = { view: multiply(toCamera, model), projection };
      const { ids, depth } = (await (kind === 'sphere' ? ball : cube).solve({ ...view, camera, cull: 'none' }))
        .visibility;
      let [isInSight, isShown] = [false, false];
      for (let i = 0; i < ids.length && !isShown; i++) {
        isInSight ||= ids[i] !== 0;
        isShown = ids[i] !== 0 && (walls[i] === 0 || depth[i] < walls[i]);
      }
      if (isShown && !answer) wrong.push({ seed, query, kind });
      tally.queries++;
      tally.shown += isShown;
      tally.coveredAndCulled += isInSight && !answer;
    }
  }
  expect(wrong).toEqual([]);
  expect(tally.queries).toBe(36_000);
  expect(tally.shown).toBeGreaterThan(3000);
  expect(tally.coveredAndCulled).toBeGreaterThan(600);
});

test('an occluder that shows is never hidden by itself', async () => {
  let checked = 0;
  for (const seed of seeds(150)) {
    const random = randomFrom(seed);
    const [scene, view] = [randomScene(random, random.pick(...MESH_KINDS)), viewFrom(random)];
    const buffer = drawn(scene, view);
    for (const index of await shownInstances(scene, view)) {
      const instance = scene.instances[index];
      const world = sceneBounds({ ...scene, instances: [instance] });
      const own = sceneBounds({ ...scene, instances: [{ ...instance, transform: identity() }] });
      expect(buffer.isBoxVisible(world.min, world.max), `seed ${seed}`).toBe(true);
      expect(buffer.isBoxVisible(own.min, own.max, instance.transform), `seed ${seed}`).toBe(true);
      checked++;
    }
  }
  expect(checked).toBeGreaterThan(100);
});

test.each([
  ["the city's own camera", {}],
  ['the height of the roofs', { eye: [1000, 35, -500], target: [1040, 14, -650] }],
  ['a view down a street', { eye: [1000, 1.7, -500], target: [1000, 1.7, -600] }],
  ['a view across a crossing', { eye: [1200, 1.7, -1200], target: [1190, 3, -1185] }],
])('from %s, 95 percent of the hidden buildings are culled, and none that shows at 1920×1080', async (_, options) => {
  const city = builtInScene('city');
  const view = { camera: fitCamera(city, 16 / 9, options), width: 512, height: 256, cull: 'none' };
  const corners = ({ transform }) => [-0.5, 0.5].flatMap((side) => transformPoint(transform, [side, side, side]));
  const boxes = Float32Array.from(city.instances.flatMap(corners));
  const visible = new Uint8Array(city.instances.length);
  const inFrustum = drawn({ instances: [] }, view).testBoxes(boxes, visible);
  const kept = drawn(city, view).testBoxes(boxes, visible);

  const shown = await shownInstances(city, { ...view, width: 1920, height: 1080 });
  expect([...shown].filter((index) => !visible[index])).toEqual([]);
  expect(inFrustum).toBeGreaterThan(1000);
  expect((inFrustum - kept) / (inFrustum - shown.size)).toBeGreaterThanOrEqual(0.95);
});
