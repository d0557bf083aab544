import { box, createScene } from '@zb/geometry';
import { translation } from '@zb/math';
import { expect, test } from 'vitest';
import { drawSheet, PAPER_SIZES, toSvg } from '../src';
import { sceneOf, tube } from './helpers';

const block = createScene([{ mesh: box([80, 20, 50]), transform: translation([500, 7, -90]) }], {
  metresPerUnit: 0.001,
});
const textsOf = ({ labels }, layer) => labels.filter((label) => label.layer === layer).map(({ text }) => text);

/** Left, top, right and bottom of each view's visible lines, in millimetres. */
function boxesOf({ views, visible }) {
  const boxOf = ({ view, at }) => {
    const points = visible
      .flatMap((path) => path.points)
      .filter(([x, y]) => x > at[0] && x < at[0] + view.width && y > at[1] && y < at[1] + view.height);
    return [Math.min, Math.max].flatMap((pick) =>
      [0, 1].map((axis) => Number((pick(...points.map((point) => point[axis])) / 5).toFixed(6))),
    );
  };
  return Object.fromEntries(views.map((each) => [each.name, boxOf(each)]));
}

test.each([
  ['third', 1],
  ['first', -1],
])('in %s angle, views line up at one scale', async (angle, way) => {
  const sheet = await drawSheet(block, { angle });
  const { front, top, right } = boxesOf(sheet);
  expect(sheet).toMatchObject({ scale: 1, paper: { width: 297, height: 210 }, warnings: [] });
  expect([top[0], top[2], right[1], right[3]]).toEqual([front[0], front[2], front[1], front[3]]);
  expect([front, top, right].flatMap((each) => [each[2] - each[0], each[3] - each[1]])).toEqual(
    [80, 20, 80, 50, 50, 20].map((length) => expect.closeTo(length, 4)),
  );
  expect([front[1] - top[1], right[0] - front[0]].map(Math.sign)).toEqual([way, way]);
  expect(textsOf(sheet, 'dimensions').sort()).toEqual(['20', '50', '80']);
  expect(textsOf(sheet, 'frame')).toEqual(
    expect.arrayContaining(['FRONT', '1:1', 'mm', 'A4', `${angle.toUpperCase()} ANGLE`]),
  );
});

test('all the views keep clear of each other, the frame and the title block', async () => {
  const views = ['front', 'top', 'right', 'left', 'bottom', 'back', 'iso', 'dimetric'];
  const boxes = Object.values(boxesOf(await drawSheet(block, { views })));
  const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
  expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
  expect(
    boxes.filter(([left, top, right, bottom]) => left > 10 && top > 10 && right < 287 && bottom < 178),
  ).toHaveLength(8);
});

test.each([
  ['m', 0.001, '80000'],
  ['cm', 0.1, '800'],
  ['in', 0.05, '80'],
])('in %s, the scale is %d', async (units, scale, width) => {
  const sheet = await drawSheet(block, { units });
  expect(sheet.scale).toBe(scale);
  expect(textsOf(sheet, 'dimensions')).toContain(width);
});

test('a scale gets paper that holds it, or is refused', async () => {
  expect((await drawSheet(block, { scale: 2 })).paper).toEqual({ width: 420, height: 297 });
  await expect(drawSheet(block, { scale: 5, paper: PAPER_SIZES.a4 })).rejects.toThrow(
    'do not fit on A4. They would at 1:1',
  );
  await expect(drawSheet(block, { views: ['two-point'] })).rejects.toThrow(/Use one of: front/);
});

test('a hole has a centre mark, and a circle is measured across its arc', async () => {
  const sheet = await drawSheet(sceneOf(tube(2, 4, 3, 15)), { views: ['top'], scale: 1, units: 'mm' });
  const [x, y] = sheet.visible[0].arcs[0].centre;
  const marks = sheet.centres.filter(
    ({ points: [a, b] }) => Math.hypot((a[0] + b[0]) / 2 - x, (a[1] + b[1]) / 2 - y) < 1e-3,
  );
  expect(marks).toHaveLength(2);
  expect(textsOf(sheet, 'dimensions')).toEqual(['8', '8']);
});

test('only the view that looks at a section is cut, and another shows where', async () => {
  const sheet = await drawSheet(sceneOf(tube(10, 20, 30)), { section: [0, 0, 1, 0], scale: 1 });
  const { top, front } = boxesOf(sheet);
  expect(top[3] - top[1]).toBeCloseTo(40, 3);
  expect(sheet.caps[0].area).toBeCloseTo(600, 3);
  expect(Math.min(...sheet.section.flatMap(({ points }) => points.map(([, y]) => y / 5)))).toBeCloseTo(front[1], 3);
  expect(
    sheet.centres.some(
      ({ points }) =>
        points.every(([, y]) => Math.abs(y / 5 - top[1] - 20) < 1e-3) && points.some(([x]) => x / 5 < top[0] - 3),
    ),
  ).toBe(true);
  expect(textsOf(sheet, 'frame')).toContain('FRONT SECTION A-A');
  expect(sheet.warnings).toEqual([expect.stringContaining('taken as mm')]);
});

test('the title stays text, and only the model is in the group of visible lines', async () => {
  const svg = toSvg(await drawSheet(block, { title: '</text><b>&' }));
  expect(svg).toContain('>&#60;/text&#62;&#60;b&#62;&#38;</text>');
  expect(svg).toContain('width="297mm" height="210mm"');
  expect(/id="visible"[^]*?<\/g>/.exec(svg)[0].match(/<path|<text/g)).toEqual(['<path', '<path', '<path']);
});

test('a length whose end a section cuts away is given in a view that shows it', async () => {
  const scene = createScene([
    { mesh: box([20, 20, 20]) },
    { mesh: box([10, 10, 10]), transform: translation([25, 0, 15]) },
  ]);
  const sheet = await drawSheet(scene, { views: ['front', 'top'], section: [0, 0, 1, 0], units: 'mm' });
  const width = sheet.labels.find(({ text }) => text === '40');
  expect(width.at[1] / 5).toBeLessThan(boxesOf(sheet).front[1]);
});

test("a section's letters keep clear of the dimensions, wherever it cuts", async () => {
  const scene = createScene([{ mesh: box([60, 40, 20]) }]);
  for (let x = -29; x < 30; x += 2) {
    const sheet = await drawSheet(scene, { units: 'mm', scale: 1, views: ['front', 'right'], section: [1, 0, 0, -x] });
    const letters = sheet.labels.filter(({ text }) => text === 'A');
    const width = sheet.labels.find(({ text }) => text === '60');
    expect(letters).toHaveLength(2);
    for (const { at, height } of letters) {
      const middle = [at[0], at[1] - height / 2];
      const reaches = (points) =>
        [0, 1].every((axis) => {
          const offsets = points.map((point) => point[axis] - middle[axis]);
          return Math.min(...offsets) < 0.6 * height && Math.max(...offsets) > -0.6 * height;
        });
      const digits = [-1, 1].map((side) => [
        width.at[0] + side * width.height,
        width.at[1] - (side > 0) * width.height,
      ]);
      expect([digits, ...sheet.dimensions.map(({ points }) => points)].filter(reaches), `x = ${x}`).toEqual([]);
    }
  }
});
