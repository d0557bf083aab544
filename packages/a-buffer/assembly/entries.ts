import { Span } from './span';

export const ENTRY_BYTES = 8;

/** A span in a list that is to be sorted. */
@unmanaged
export class Entry {
  key: f32;
  span: Span;
}

export function entryAt(address: usize): Entry {
  return changetype<Entry>(address);
}

/**
 * Sorts by key, and then by rank. A pixel's order is nearly that of the last, so insertion usually finishes at once;
 * where it does not, Shell's wider gaps come first.
 */
export function sortEntries(start: usize, end: usize): void {
  const count = i32((end - start) / ENTRY_BYTES);
  if (insert(start, end, ENTRY_BYTES, 8 * count)) return;
  for (let gap = count / 3; gap > 1; gap = (gap * 5) / 11) insert(start, end, (gap | 1) * ENTRY_BYTES, i32.MAX_VALUE);
  insert(start, end, ENTRY_BYTES, i32.MAX_VALUE);
}

/** Returns false if it gave up, after more than `moves`. */
function insert(start: usize, end: usize, gap: usize, moves: i32): bool {
  for (let next = start + gap; next < end; next += ENTRY_BYTES) {
    const key = entryAt(next).key;
    const span = entryAt(next).span;
    let place = next;
    for (; place >= start + gap; place -= gap, moves--) {
      const before = entryAt(place - gap);
      if (before.key < key || (before.key == key && before.span.rank < span.rank)) break;
      store<u64>(place, load<u64>(place - gap));
    }
    entryAt(place).key = key;
    entryAt(place).span = span;
    if (moves < 0) return false;
  }
  return true;
}
