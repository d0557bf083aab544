import { translation } from '@zb/math';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BoxTree, runStepsSync } from '../src/internal';

const side = fc.tuple(fc.integer({ min: -20, max: 20 }), fc.constantFrom(0, 1, 3, 30));
const boxes = fc
  .array(fc.tuple(side, side, side), { maxLength: 60, size: 'max' })
  .map((list) => list.map((sides) => [...sides.map(([low]) => low), ...sides.map(([low, size]) => low + size)]));
const treeOf = (list) => runStepsSync(BoxTree.build(Float32Array.from(list.flat())));
const overlap = (a, b, shift = [0, 0, 0]) => shift.every((by, i) => a[i] <= b[i + 3] + by && b[i] + by <= a[i + 3]);

test('finds the pairs that a search of all of them finds, each once', () => {
  fc.assert(
    fc.property(boxes, boxes, (own, others) => {
      const [within, between, shift] = [[], [], [4, -7, 2]];
      runStepsSync(treeOf(own).forEachPair(undefined, (i, j) => within.push(`${Math.min(i, j)} ${Math.max(i, j)}`)));
      const options = { transform: translation(shift) };
      runStepsSync(treeOf(own).forEachPair(treeOf(others), (i, j) => between.push(`${i} ${j}`), options));
      const all = (list, passes) =>
        own.flatMap((a, i) => list.flatMap((b, j) => (passes(a, b, i, j) ? `${i} ${j}` : [])));
      expect(within.sort()).toEqual(all(own, (a, b, i, j) => i < j && overlap(a, b)).sort());
      expect(between.sort()).toEqual(all(others, (a, b) => overlap(a, b, shift)).sort());
    }),
  );
});
