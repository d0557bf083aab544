import { box, createScene, cylinder, lathe, pixelRays, sphere, torus } from '@zb/geometry';
import { add, dot, planeSide, rotation, scaleVector, scaling, translation } from '@zb/math';
import { RayCaster } from '@zb/raycast';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { drawLines, solveSegments } from '../src';
import { distance, inkLength, samplesOf, sceneOf, soup, toPixel, tube, viewOf } from './helpers';

/** At 100 pixels to the unit. */
const fromAbove = (scene, view = 'top') => viewOf(scene, { view, orthoHeight: 4, target: [0, 0, 0] });
const polygonArea = (radius, sides = 48) => (sides / 2) * radius ** 2 * Math.sin((2 * Math.PI) / sides);
const ACROSS = [0, 1, 0, 0];

const pipe = tube(0.5, 1.5, 2);
test.each(
  Object.entries({
    'as it is': pipe,
    'as in STL': soup(pipe),
    mirrored: { mesh: pipe, transform: scaling([-1, 1, 1]) },
    'with faces wound either way': { ...pipe, indices: pipe.indices.map((v, i, all) => (i < 399 ? all[398 - i] : v)) },
    'with single-sided faces': { mesh: pipe, material: { doubleSided: false } },
  }),
)('a tube, %s, has a ring for its cap', (_, part) => {
  const scene = sceneOf(part);
  const { visible, section, caps, warnings } = drawLines(scene, fromAbove(scene), { section: ACROSS });
  const area = polygonArea(1.5) - polygonArea(0.5);
  expect(caps).toEqual([{ object: 1, area: expect.closeTo(area, 5) }]);
  expect(visible.map(({ arcs }) => arcs[0].radius).sort((a, b) => a - b)).toEqual(
    [50, 150].map((r) => expect.closeTo(r, 3)),
  );
  // The strokes are ten pixels apart.
  expect((inkLength(section) * 10) / (area * 100 ** 2)).toBeCloseTo(1, 1);
  for (const {
    points: [a, b],
  } of section)
    expect(Math.abs((b[1] - a[1]) / (b[0] - a[0]))).toBeCloseTo(1, 6);
  expect(Math.min(...samplesOf(section).map(({ at }) => distance(at, [200, 200])))).toBeGreaterThan(49.8);
  expect(warnings).toEqual([]);
});

test('a cap hides what is behind it, and its hole does not', () => {
  const scene = sceneOf(pipe, { positions: [-2, -0.5, 0, 2, -0.5, 0], lines: [0, 1] });
  const wire = solveSegments(scene, fromAbove(scene), { section: ACROSS, hidden: true }).filter(
    ({ kind }) => kind === 'wire',
  );
  expect(wire.map(({ to, visible }) => [Number(to[0].toFixed(5)), visible])).toEqual([
    [-1.5, true],
    [-0.5, false],
    [0.5, true],
    [1.5, false],
    [2, true],
  ]);
});

test.each([0, 0.1, 0.3])('a cut exactly on a shoulder at %d caps the side that is kept', (level) => {
  const outline = [
    [0, -1],
    [1.5, -1],
    [1.5, 0],
    [0.5, 0],
    [0.5, 1],
    [0, 1],
  ];
  const scene = sceneOf(
    lathe(
      outline.map(([radius, y]) => [radius, y + level]),
      48,
    ),
  );
  for (const [view, side, radius] of [
    ['top', 1, 1.5],
    ['bottom', -1, 0.5],
  ]) {
    const { caps, visible } = drawLines(scene, fromAbove(scene, view), { section: [0, side, 0, -side * level] });
    expect(caps[0].area).toBeCloseTo(polygonArea(radius), 5);
    expect(visible.map(({ arcs }) => arcs[0].radius)).toEqual([expect.closeTo(100 * radius, 3)]);
  }
});

test('shells of one object that overlap are capped as their union', () => {
  const parts = [0, Math.PI / 4].map((angle) => ({
    name: 'star',
    mesh: box([2, 1, 2]),
    transform: rotation([0, 1, 0], angle),
  }));
  const scene = createScene(parts);
  expect(drawLines(scene, fromAbove(scene), { section: ACROSS }).caps[0].area).toBeCloseTo(16 - 8 * Math.SQRT2, 6);
});

test('parts that touch are hatched differently', () => {
  const places = [
    [-0.5, 0, -0.5],
    [0.5, 0, -0.5],
    [-0.5, 0, 0.5],
    [0.5, 0, 0.5],
  ];
  const scene = sceneOf(...places.map((place) => ({ mesh: box(), transform: translation(place) })));
  const { section } = drawLines(scene, fromAbove(scene), { section: ACROSS });
  const styles = [1, 2, 3, 4].map((id) => {
    const own = section.filter(({ object }) => object === id);
    const [a, b] = own[0].points;
    return `${Math.sign((b[1] - a[1]) * (b[0] - a[0]))} ${Math.round(100 ** 2 / inkLength(own))}`;
  });
  expect(new Set(styles).size).toBe(4);
});

test('a cap that reaches behind the eye is hatched at about the usual spacing', () => {
  const scene = sceneOf(box());
  const view = viewOf(scene, { eye: [0, 0.1, 0], target: [0, 0.1, -1], fov: 90 });
  const { section } = drawLines(scene, view, { section: ACROSS });
  // It fills the picture from 240 pixels down.
  const spacing = (400 * 160) / inkLength(section);
  expect(spacing).toBeGreaterThan(5);
  expect(spacing).toBeLessThan(40);
});

test('warns of an open mesh and of a plane that misses, and refuses one that is none', () => {
  const { positions, indices } = box();
  const scene = createScene([{ name: 'tin', mesh: { positions, indices: indices.slice(6) } }]);
  const cut = (section) => drawLines(scene, fromAbove(scene), { section });
  expect(cut(ACROSS)).toMatchObject({
    caps: [{ area: expect.closeTo(1, 6) }],
    warnings: [expect.stringContaining('"tin"')],
  });
  expect(cut([0, 1, 0, -9]).warnings).toEqual([expect.stringContaining('passes through no object')]);
  expect(() => cut([0, 0, 0, 1])).toThrow(/not all 0/);
});

test('in any section, lines and hatching are where the ray caster says', () => {
  const scene = sceneOf(
    torus(1.2, 0.4, 24),
    { mesh: cylinder(0.5, 3, 12), transform: rotation([1, 0, 0], 0.2) },
    { mesh: sphere(0.6, 16), transform: translation([1, 1.2, 0]) },
  );
  const caster = new RayCaster(scene);
  const unit = fc.noBias(fc.integer({ min: -1000, max: 1000 })).map((i) => (i + 0.37) / 1000);
  const property = fc.property(fc.tuple(unit, unit, unit, unit), fc.boolean(), ([a, b, c, d], isParallel) => {
    const section = [a, b, c, d / 8];
    const view = viewOf(scene, { projection: isParallel ? 'orthographic' : 'perspective' });
    const rayAt = pixelRays(view);
    /** The object that the ray is inside of where it enters the side that is kept. */
    const capAt = (ray) => {
      if (dot(section, ray.direction) >= 0 || planeSide(section, ray.origin) < 0) return 0;
      const crossings = [0, 0, 0, 0];
      for (
        let hit = caster.cast(ray, { clipPlane: section });
        hit;
        hit = caster.cast(ray, { clipPlane: section, near: hit.t + 1e-9 })
      ) {
        crossings[hit.object]++;
      }
      return Math.max(
        0,
        crossings.findIndex((count) => count % 2),
      );
    };
    const hatching = samplesOf(drawLines(scene, view, { section }).section, 3);
    expect(hatching.filter(({ at, path }) => capAt(rayAt(...at)) !== path.object)).toEqual([]);

    const segments = solveSegments(scene, view, { section, hidden: true }).filter(({ kind }) => kind === 'crease');
    const wrong = segments.filter(({ from, to, visible }) => {
      const point = scaleVector(add(from, to), 0.5);
      const ray = rayAt(...toPixel(view, point));
      const far = distance(ray.origin, point) / Math.hypot(...ray.direction) - 1e-4;
      // A crease on a silhouette grazes its own solid, so the cap is sought a little to either side.
      const isCapped = [-0.01, 0.01].every((shift) => capAt(rayAt(...toPixel(view, point).map((x) => x + shift))));
      return visible === (isCapped || Boolean(caster.cast(ray, { clipPlane: section, far })));
    });
    expect(wrong).toEqual([]);
  });
  fc.assert(property, { numRuns: 12, endOnFailure: true });
});
