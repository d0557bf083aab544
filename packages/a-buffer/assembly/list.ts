// Puts one pixel's fragments in order. At each sample a fragment's depth is a short interval. Those whose intervals
// overlap, directly or through others, lie in one plane for all that can be told, and go by rank.

import { ENTRY_BYTES, entryAt, sortEntries } from './entries';
import { Lanes, Span, vectorsOf } from './span';

/** Room for a cursor and an end for each sample. */
export const CURSORS_BYTES = 64;

/** The fragments that one thread has written. */
@unmanaged
export class List {
  job: usize;
  ids: usize;
  depths: usize;
  masks: usize;
  count: i32;
  capacity: i32;
  /** The cursors, then room for an entry for each sample of each fragment of a pixel. */
  sequences: usize;

  /** Writes a fragment, and returns the place of the next. */
  @inline
  write<Samples>(at: i32, span: Span, mask: i32, x: i32): i32 {
    const isExact = sizeof<Samples>() == 1 && !span.isExtra;
    const depth = isExact ? span.exactDepth(this.job, x) : load<f32>(span.lane(ctz(mask), offsetof<Lanes>('depth')));
    store<u32>(this.ids + at * 4, span.id);
    store<f32>(this.depths + at * 4, depth);
    store<u8>(this.masks + at, mask);
    return at + 1;
  }

  /** Sorts some sampled spans by the depth of one sample, which settles most of them, and adds them. */
  sortAndAdd<Samples>(start: usize, end: usize, x: i32): void {
    for (let at = start; at < end; at += ENTRY_BYTES)
      entryAt(at).key = f32x4.extract_lane(entryAt(at).span.lanes(0).depth, 0);
    sortEntries(start, end);
    this.add<Samples>(start, end, x, true);
  }

  /** Cuts the spans wherever all before are in front of all after, at every sample, and adds each part by itself. */
  add<Samples>(start: usize, end: usize, x: i32, areSorted: bool): void {
    for (let vector = 0; vector < vectorsOf<Samples>(); vector++) {
      let nearest = f32x4.splat(Infinity);
      for (let at = end - ENTRY_BYTES; at > start; at -= ENTRY_BYTES) {
        const lanes = entryAt(at).span.lanes(vector);
        lanes.nearestFromHere = nearest = f32x4.pmin(nearest, lanes.near);
      }
    }
    const second = vectorsOf<Samples>() - 1;
    let farthest = f32x4.splat(-Infinity);
    let farthestOfSecond = farthest;
    for (let next = start + ENTRY_BYTES; start < end; next += ENTRY_BYTES) {
      const span = entryAt(next - ENTRY_BYTES).span;
      farthest = f32x4.pmax(farthest, span.lanes(0).far);
      if (second) farthestOfSecond = f32x4.pmax(farthestOfSecond, span.lanes(1).far);
      if (next < end) {
        const after = entryAt(next).span;
        if (v128.any_true(f32x4.le(after.lanes(0).nearestFromHere, farthest))) continue;
        if (second && v128.any_true(f32x4.le(after.lanes(1).nearestFromHere, farthestOfSecond))) continue;
      }
      if (next - start == ENTRY_BYTES) {
        if (span.mask) this.count = this.write<Samples>(this.count, span, span.mask, x);
      } else if (areCoplanar<Samples>(start, next)) this.addByRank<Samples>(start, next, x);
      else if (areSorted) this.addBySample<Samples>(start, next, x);
      else this.sortAndAdd<Samples>(start, next, x);
      start = next;
    }
  }

  private addByRank<Samples>(start: usize, end: usize, x: i32): void {
    for (let at = start; at < end; at += ENTRY_BYTES) entryAt(at).key = 0;
    sortEntries(start, end);
    for (let at = start; at < end; at += ENTRY_BYTES) {
      const span = entryAt(at).span;
      if (span.mask) this.count = this.write<Samples>(this.count, span, span.mask, x);
    }
  }

  /** For surfaces that cross in the pixel: orders each sample alone, and merges the orders, splitting where they differ. */
  private addBySample<Samples>(start: usize, end: usize, x: i32): void {
    const samples = i32(sizeof<Samples>());
    const cursors = this.sequences;
    let left = 0;
    for (let sample = 0, sequence = cursors + CURSORS_BYTES; sample < samples; sample++) {
      store<usize>(cursors + sample * 4, sequence);
      const sequenceEnd = orderSample(start, end, sample, sequence);
      // It ends with no span.
      store<u64>(sequenceEnd, 0);
      left |= i32(sequenceEnd > sequence) << sample;
      sequence = sequenceEnd + ENTRY_BYTES;
    }
    while (left) {
      // Takes a span that comes next at all its samples, if there is one.
      let span = changetype<Span>(0);
      let mask = 0;
      for (let untried = left; untried; untried &= ~mask) {
        span = entryAt(load<usize>(cursors + ctz(untried) * 4)).span;
        mask = 0;
        for (let sample = 0; sample < samples; sample++)
          mask |= i32(entryAt(load<usize>(cursors + sample * 4)).span == span) << sample;
        if (mask == span.mask) break;
      }
      this.count = this.write<Samples>(this.count, span, mask, x);
      span.mask ^= mask;
      for (; mask; mask &= mask - 1) {
        const next = load<usize>(cursors + ctz(mask) * 4) + ENTRY_BYTES;
        store<usize>(cursors + ctz(mask) * 4, next);
        if (!changetype<usize>(entryAt(next).span)) left ^= mask & -mask;
      }
    }
  }
}

/** Whether, at each sample, one depth lies within the intervals of all that show there. */
function areCoplanar<Samples>(start: usize, end: usize): bool {
  for (let vector = 0; vector < vectorsOf<Samples>(); vector++) {
    let from = f32x4.splat(-Infinity);
    let to = f32x4.splat(Infinity);
    for (let at = start; at < end; at += ENTRY_BYTES) {
      const lanes = entryAt(at).span.lanes(vector);
      // Where it does not show, its ends are swapped.
      from = f32x4.pmax(from, f32x4.pmin(lanes.near, lanes.far));
      to = f32x4.pmin(to, f32x4.pmax(lanes.near, lanes.far));
      if (v128.any_true(f32x4.gt(from, to))) return false;
    }
  }
  return true;
}

/** Writes the spans that show at one sample to `out`, from near to far, and returns where they end. */
function orderSample(start: usize, end: usize, sample: i32, out: usize): usize {
  let outEnd = out;
  for (let at = start; at < end; at += ENTRY_BYTES) {
    const span = entryAt(at).span;
    entryAt(outEnd).key = load<f32>(span.lane(sample, offsetof<Lanes>('near')));
    entryAt(outEnd).span = span;
    outEnd += ((span.mask >> sample) & 1) * ENTRY_BYTES;
  }
  sortEntries(out, outEnd);

  // Those of one plane get one key.
  let plane: f32 = 0;
  let farthest: f32 = -Infinity;
  let hasTies = false;
  for (let at = out; at < outEnd; at += ENTRY_BYTES) {
    const entry = entryAt(at);
    if (entry.key > farthest) plane = entry.key;
    else hasTies = true;
    entry.key = plane;
    const far = load<f32>(entry.span.lane(sample, offsetof<Lanes>('far')));
    if (far > farthest) farthest = far;
  }
  if (hasTies) sortEntries(out, outEnd);
  return outEnd;
}
