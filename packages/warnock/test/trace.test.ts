import { builtInScene, coversPixel } from '@zb/geometry';
import { SUBPIXELS } from '@zb/geometry/internal';
import { describe, expect, test } from 'vitest';
import { flat, solve, traceOf, viewOf } from './helpers';

const corner = (x, y, size, distance, tipDistance = distance) => [
  [x, y, distance],
  [x + size, y, tipDistance],
  [x, y + size, distance],
];
const ofKind = (steps, kind) => steps.filter((step) => step.kind === kind);

test.each([
  ['all-disjoint', 0, [corner(20, 0, 4, 3), corner(-10, -10, 15, 3)], ['disjoint', 'disjoint'], []],
  ['one-polygon', 1, [corner(2, 2, 4, 3)], ['contained'], []],
  ['one-polygon', 2, [corner(20, 0, 4, 3), corner(4, 4, 9, 3)], ['disjoint', 'intersecting'], []],
  ['one-surrounding', 1, [corner(0, 0, 40, 3)], ['surrounding'], []],
  [
    'surrounder-in-front',
    2,
    [corner(0, 0, 40, 7, 2), corner(0, 0, 40, 3), corner(2, 2, 2, 4, 16)],
    ['surrounding', 'surrounding', 'contained'],
    ['corners', 'nearest-vertex'],
  ],
])('decides %s for face %i with no split', async (decision, id, triangles, classes, tests) => {
  const { steps } = await traceOf(flat(triangles, 8, 8));
  expect(ofKind(steps, 'area')).toEqual([{ kind: 'area', level: 0, x: 0, y: 0, width: 8, height: 8 }]);
  expect(ofKind(steps, 'area-class').map((step) => step.class)).toEqual(classes);
  expect(ofKind(steps, 'area-hidden').map((step) => step.test)).toEqual(tests);
  expect(ofKind(steps, 'area-decision')).toEqual([{ kind: 'area-decision', decision, id }]);
});

test('splits into quadrants, but a long area into halves', async () => {
  const firstSplit = async (width, height) => {
    const { steps } = await traceOf(flat([corner(0, 0, 3, 3), corner(0, 0, 2, 2)], width, height));
    return ofKind(steps, 'area-split')[0].parts.map(({ x, y, width, height }) => `${width}×${height} at ${x},${y}`);
  };
  expect(await firstSplit(5, 4)).toEqual(['3×2 at 0,0', '2×2 at 3,0', '3×2 at 0,2', '2×2 at 3,2']);
  expect(await firstSplit(20, 4)).toEqual(['10×4 at 0,0', '10×4 at 10,0']);
  expect(await firstSplit(1, 4)).toEqual(['1×2 at 0,0', '1×2 at 0,2']);
});

/** The tree of areas, each with its own steps, as a replay would build it. */
function areasOf(steps) {
  const areas = [];
  const path = [];
  for (const step of steps) {
    if (step.kind === 'area') {
      const area = { ...step, parent: path[step.level - 1], children: [], steps: [] };
      area.parent?.children.push(area);
      areas.push((path[step.level] = area));
    } else areas.at(-1)?.steps.push(step);
  }
  return areas;
}

const pixelsIn = ({ x, y, width, height }) =>
  Array.from({ length: width * height }, (_, i) => [x + (i % width), y + Math.floor(i / width)]);

describe.each([
  ['crossing', 25],
  ['concave', 3],
  ['city', 9],
])('the trace of %s', async (name, size) => {
  const scene = builtInScene(name, size);
  const job = { scene, view: viewOf(scene, 37, 22) };
  const { steps, ...solution } = await traceOf(job);
  const areas = areasOf(steps);

  test('changes no result, and agrees with the counters', async () => {
    expect(solution).toEqual(await solve(job));
    expect(solution.counters).toMatchObject({
      areas: areas.length,
      splits: ofKind(steps, 'area-split').length,
      classifications: ofKind(steps, 'area-class').filter((step) => !step.inherited).length,
      hidden: ofKind(steps, 'area-hidden').length,
    });
  });

  test('rebuilds the ids from its writes, each pixel once', () => {
    const ids = new Uint32Array(37 * 22);
    let written = 0;
    for (const { id, y, start, end } of ofKind(steps, 'write')) {
      ids.fill(id, 37 * y + start, 37 * y + end);
      written += end - start;
    }
    expect(ids).toEqual(solution.visibility.ids);
    expect([written, solution.counters.writes]).toEqual(Array(2).fill(ids.filter(Boolean).length));
  });

  test('gives classes that the coverage rule bears out', () => {
    const polygons = ofKind(steps, 'polygon');
    for (const area of areas) {
      for (const step of ofKind(area.steps, 'area-class')) {
        const { id, outline } = polygons[step.polygon];
        const triangle = outline.map(([x, y]) => [x * SUBPIXELS, y * SUBPIXELS, 0]);
        const countIn = (pixels) => pixelsIn(pixels).filter(([x, y]) => coversPixel(triangle, x, y)).length;
        const covered = countIn(area);
        expect(step.id).toBe(id);
        expect(step.class === 'surrounding').toBe(covered === area.width * area.height);
        if (step.class === 'disjoint') expect(covered).toBe(0);
        if (step.class === 'contained') expect(covered).toBe(countIn(areas[0]));
      }
    }
  });

  test("hands each child its parent's list, less the disjoint and the hidden", () => {
    expect(areas.length).toBeGreaterThan(100);
    for (const { parent, steps } of areas.slice(1)) {
      const hidden = ofKind(parent.steps, 'area-hidden').map((step) => step.polygon);
      const handed = ofKind(parent.steps, 'area-class')
        .filter((step) => step.class !== 'disjoint' && !hidden.includes(step.polygon))
        .map((step) => [step.polygon, step.class === 'surrounding']);
      expect(ofKind(steps, 'area-class').map((step) => [step.polygon, step.inherited])).toEqual(handed);
    }
  });

  test('either decides an area or visits the parts that it names', () => {
    for (const { steps, children } of areas) {
      const splits = ofKind(steps, 'area-split');
      expect(splits.length + ofKind(steps, 'area-decision').length).toBe(1);
      expect(children.map(({ x, y, width, height }) => ({ x, y, width, height }))).toEqual(splits[0]?.parts ?? []);
    }
  });
});
