import { builtInScene, fitCamera } from '@zb/geometry';
import { expect, test } from 'vitest';
import { Board } from '../src/pages/step/board';
import { narrate } from '../src/pages/step/lesson';
import { LESSONS } from '../src/pages/step/lessons';
import { sortedList } from '../src/pages/step/lessons/sorted-list';
import { Moment } from '../src/pages/step/moment';
import { record, solverOf } from '../src/pages/step/record';
import { STEPPED_SCENES } from '../src/pages/step/scenes';
import { toldApart } from '../src/ui/words';

const METHODS = Object.keys(LESSONS);

async function recordingOf(method, name, size, width = 12, height = 8) {
  const scene = builtInScene(name, size);
  const view = { camera: fitCamera(scene, width / height), width, height };
  return record(scene, view, method, await solverOf(scene, method));
}

async function* momentsOf(method) {
  for (const [name, size] of [
    ['cycle', 5],
    ['piercing'],
    ['concave', 2],
    ['crossing', 6],
    ['z-fighting'],
    ['coplanar'],
  ]) {
    const recording = await recordingOf(method, name, size);
    for (let taken = 1; taken <= recording.steps.length; taken++) yield new Moment(recording, taken);
  }
}

/** The props of each element of a kind, in the order in which they are drawn. */
function elementsIn(node, type, found = []) {
  if (Array.isArray(node)) for (const child of node) elementsIn(child, type, found);
  else if (node?.props) {
    if (node.type === type) found.push(node.props);
    elementsIn(node.props.children, type, found);
  }
  return found;
}

/** What the grid shows: the colour that fills each cell, and what is written there. */
function gridOf(moment, lesson) {
  const board = Board({ moment, lesson });
  const cellOf = ({ x, y }) => Math.floor(y) * moment.recording.width + Math.floor(x);
  const fills = [];
  for (const rect of elementsIn(board, 'rect')) if (rect.fill && rect.height === 1) fills[cellOf(rect)] = rect.fill;
  return { fills, texts: new Map(elementsIn(board, 'text').map((text) => [cellOf(text), text])) };
}

test.each(METHODS)('at every step of %s, the grid, the structures, the words and the code agree', async (method) => {
  const lesson = LESSONS[method];
  const faults = new Set();
  let fills;
  for await (const moment of momentsOf(method)) {
    const { step, past, recording } = moment;
    const { width, height, faces, steps } = recording;
    const check = (holds, what) => holds || faults.add(`${step.kind}: ${what}`);
    const [line, text] = narrate(lesson, moment);
    const code = lesson.code.split('\n')[line - 1];
    check(code && !/undefined|NaN/.test(text), 'it has no line or no words');

    if (past.length === 1) fills = Array(width * height).fill(faces[0].color);
    if (step.kind === 'write') {
      fills.fill(faces[step.id].color, step.y * width + step.start, step.y * width + step.end);
      check(/give|paint|draw/.test(code), 'its line writes nothing');
    }
    const grid = gridOf(moment, lesson);
    check(
      grid.fills.every((fill, cell) => fill === fills[cell]),
      'a cell is not what the writes have made it',
    );
    for (const [cell, { class: look }] of grid.texts)
      check(!look === (fills[cell] === faces[0].color), 'ink on the wrong ground');

    const numberAt = ({ x, y }) => Number(grid.texts.get(y * width + x).children);
    if (step.kind === 'depth-test') {
      const [z, buffer] = text
        .match(/z = (\S+) and the buffer (\S+),/)
        .slice(1)
        .map((told) => Number(told.replace('−', '-')));
      check(Math.abs(numberAt(step) - buffer) <= 0.0101, 'the cell does not hold what is tested against');
      check(
        text.includes(z === buffer ? 'a tie' : z < buffer ? 'is nearer' : 'is hidden'),
        'the numbers say otherwise',
      );
      check(z === buffer || step.passed === z < buffer, 'the method did otherwise');
    }
    const before = past.at(-2);
    if (before?.passed) check(Math.abs(numberAt(before) - before.depth) <= 0.0101, 'the depth was not stored');

    // What is shown as painted has no pixel still to come.
    const structures = lesson.structures(moment);
    const [figures] = [structures?.props?.children].flat().filter((child) => child?.props?.of?.Painted);
    const paints = past.filter(({ kind }) => kind === 'paint').length;
    const isPainting = steps[past.length]?.kind === 'write';
    if (figures)
      check([paints - 1, ...(isPainting ? [] : [paints])].includes(Number(figures.props.of.Painted)), 'a wrong count');
    if (method === 'bsp' && moment.all('bsp-node').length <= 31) {
      const filled = elementsIn(structures, 'text')
        .filter((label) => label.class)
        .map(({ children }) => children);
      const own = moment
        .all('bsp-walk')
        .filter(({ stage }) => stage === 'own')
        .map(({ node }) => node);
      const finished = moment.last('bsp-walk')?.stage === 'own' ? own.slice(0, -1) : own;
      check(`${filled.sort()}` === `${finished.sort()}`, 'a node is filled before its pixels');
    }
  }
  expect([...faults]).toEqual([]);
});

test('a face has the same depth in both lessons that have a depth buffer', async () => {
  const [zBuffer, scanLine] = await Promise.all(
    ['zbuffer-reference', 'scanline'].map(async (method) => {
      const tests = (await recordingOf(method, 'planes')).steps.filter(({ kind }) => kind === 'depth-test');
      return new Map(tests.map(({ id, x, y, depth }) => [`${id} ${x} ${y}`, depth]));
    }),
  );
  expect(zBuffer.size).toBeGreaterThan(40);
  for (const [fragment, depth] of zBuffer) expect(scanLine.get(fragment)).toBeCloseTo(depth, 5);
});

test("the list that is shown has at its head what Newell's method paints next", async () => {
  let paints = 0;
  for await (const { step, recording, past } of momentsOf('newell')) {
    if (step.kind !== 'paint') continue;
    expect(sortedList(new Moment(recording, past.length - 1)).waiting[0].polygon).toBe(step.polygon);
    paints++;
  }
  expect(paints).toBeGreaterThan(40);
});

test.each(STEPPED_SCENES)('every method steps through %s on the finest grid', async (name) => {
  for (const method of METHODS) expect((await recordingOf(method, name, undefined, 48, 32)).steps).not.toHaveLength(0);
});

test('numbers get the digits that tell them apart, and no more', () => {
  expect(toldApart([0.25, 0.123456], 3)).toEqual(['0.25', '0.123']);
  expect(toldApart([0.996123, 0.996141, 0.996141], 3)).toEqual(['0.99612', '0.99614', '0.99614']);
});
