// The edges on the screen that still lack a partner: one with the same ends, that runs the other way.

const BUCKET_BITS = 12;
/** The times of four edges, then their ends. */
const BUCKET_BYTES = 80;
const ENDS = 16;

/** Of 2^64, for Fibonacci hashing. */
const GOLDEN_RATIO: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;

export const EDGE_TABLE_BYTES = BUCKET_BYTES << BUCKET_BITS;

/**
 * Takes an edge's partner out of the table and returns its time; or else puts the edge in, and returns 0. An end is its
 * x and y. Edges from before `since` do not count, and a full bucket forgets its oldest, which only loses a partner.
 */
export function pairEdge(table: usize, from: u64, to: u64, time: i32, since: i32): i32 {
  const bucket = table + usize(((from + to) * GOLDEN_RATIO) >> (64 - BUCKET_BITS)) * BUCKET_BYTES;
  const times = v128.load(bucket);
  const used = i32x4.bitmask(i32x4.ge_s(times, i32x4.splat(since)));
  for (let slots = used; slots; slots &= slots - 1) {
    const ends = bucket + ENDS + ctz(slots) * 16;
    if (load<u64>(ends) != to || load<u64>(ends, 8) != from) continue;
    const partner = load<i32>(bucket + ctz(slots) * 4);
    store<i32>(bucket + ctz(slots) * 4, 0);
    return partner;
  }
  let slot = ctz(~used);
  if (slot == 4) {
    slot = 0;
    for (let other = 1; other < 4; other++)
      if (load<i32>(bucket + other * 4) < load<i32>(bucket + slot * 4)) slot = other;
  }
  store<i32>(bucket + slot * 4, time);
  store<u64>(bucket + slot * 16, from, ENDS);
  store<u64>(bucket + slot * 16, to, ENDS + 8);
  return 0;
}
