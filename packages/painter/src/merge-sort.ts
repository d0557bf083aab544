import type { Meter, Steps } from '@zb/geometry/internal';

/** Sorts keys upwards, and their items with them. Equal keys keep their order. Returns the number of comparisons. */
export function* mergeSort(keys: Uint32Array, items: Uint32Array, meter: Meter): Steps<number> {
  const { length } = keys;
  const spare: Uint32Array[] = [meter.allocate(Uint32Array, length), meter.allocate(Uint32Array, length)];
  let [fromKeys, fromItems, toKeys, toItems] = [keys, items, ...spare];
  let comparisons = 0;

  for (let run = 1; run < length; run *= 2) {
    for (let start = 0; start < length; start += 2 * run) {
      if (start % 4096 === 0 && meter.shouldYield()) yield;
      const middle = Math.min(start + run, length);
      const end = Math.min(middle + run, length);
      let left = start;
      let right = middle;
      for (let to = start; to < end; to++) {
        let from: number;
        if (left < middle && right < end) {
          comparisons++;
          from = fromKeys[right] < fromKeys[left] ? right++ : left++;
        } else from = left < middle ? left++ : right++;
        toKeys[to] = fromKeys[from];
        toItems[to] = fromItems[from];
      }
    }
    [fromKeys, fromItems, toKeys, toItems] = [toKeys, toItems, fromKeys, fromItems];
  }

  keys.set(fromKeys);
  items.set(fromItems);
  meter.release(...spare);
  return comparisons;
}
