import { expect, test } from 'vitest';
import { box, createScene } from '../src';
import { hiddenInstances, withoutHidden } from '../src/internal';

const NAMES = ['Bolt 1', 'Bolt 12', 'bolt 1', 'lid [a/b]', 'what?', 'whatX', 'Bolt 1'];
const scene = createScene(NAMES.map((name) => ({ name, mesh: box() })));

test.each([
  [{ hide: 'Bolt 1' }, '1000001'],
  [{ hide: ['Bolt*'] }, '1100001'],
  [{ hide: ['BOLT ?'] }, '1010001'],
  [{ hide: ['what?'] }, '0000100'],
  [{ only: ['*[a/b]'] }, '1110111'],
  [{ only: ['*olt*', 'lid*'], hide: ['*2'] }, '0100110'],
])('%j leaves out %s', (options, bytes) => {
  expect(hiddenInstances(scene, options).join('')).toBe(bytes);
});

test('what is left keeps its ids', () => {
  const left = withoutHidden(scene, hiddenInstances(scene, { only: 'what*' }));
  expect(left.instances.map(({ object }) => left.objects[object - 1].name)).toEqual(['what?', 'whatX']);
});

test('a name that matches nothing is reported, and is an error if nothing is left', () => {
  const warnings = [];
  expect(hiddenInstances(scene, { hide: 'nut' }, (text) => warnings.push(text))).toBeUndefined();
  expect(warnings).toEqual([expect.stringMatching(/No part is named "nut"\. The model has "Bolt 1", "Bolt 12"/)]);
  expect(() => hiddenInstances(scene, { only: 'nut' })).toThrow(/"nut".*No part is left/);
  expect(() => hiddenInstances(scene, { hide: [3] })).toThrow(/list of names/);
});
