import { inPieces, type Steps } from '@zb/geometry/internal';

const RUN = 2 ** 14;

/** `items.toSorted(compare)`: a stable merge sort. */
export function* sortedInSteps<Item>(items: readonly Item[], compare: (a: Item, b: Item) => number): Steps<Item[]> {
  if (items.length <= RUN) return items.toSorted(compare);
  const half = items.length >> 1;
  const left = yield* sortedInSteps(items.slice(0, half), compare);
  yield;
  const right = yield* sortedInSteps(items.slice(half), compare);
  const merged = items.slice();
  let [i, j] = [0, 0];
  yield* inPieces(merged.length, (start, end) => {
    for (let at = start; at < end; at++) {
      const isRight = i === left.length || (j < right.length && compare(right[j], left[i]) < 0);
      merged[at] = isRight ? right[j++] : left[i++];
    }
  });
  return merged;
}
