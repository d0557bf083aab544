// The second stage. Each thread claims rows, and sweeps each from left to right with a list of the active spans. That
// list keeps its order from pixel to pixel, so most pixels need no sorting, and fragments are written where they stay.

import { MAX_ROW_FRAGMENTS } from '../src/constants';
import {
  BIN_LEVELS,
  EXTRA_NEXT,
  FRAGMENT_BYTES,
  JOB_BAND_END,
  JOB_BAND_TOP,
  JOB_EXTRAS,
  JOB_HAS_FAILED,
  JOB_MASK,
  JOB_NEXT_ROW,
  JOB_OPAQUE_DEPTHS,
  JOB_ROWS,
  JOB_STARTS,
  JOB_TOP,
  JOB_WIDTH,
  JOB_WINDOW_END,
  JOB_WINDOW_TOP,
  MAX_PIXEL_FRAGMENTS,
  NEEDS_MORE_FRAGMENTS,
  NEEDS_MORE_SPANS,
  NOT_SWEPT,
  PIXEL_OVER_LIMIT,
  ROW_BYTES,
  ROW_END,
  ROW_OUTCOME,
  ROW_OVER_LIMIT,
  ROW_START,
  ROW_THREAD,
  SWEPT,
  WORKSPACE_FRAGMENTS,
} from '../src/tuned/layout';
import { ENTRY_BYTES, entryAt } from './entries';
import { CURSORS_BYTES, List } from './list';
import { Span, spanBytes, Splats, vectorsOf } from './span';
import { binAt, Triangle } from './triangles';

/** Fragments, spans and pixels. */
const WORK_IN_A_CALL = 1 << 17;

const LIST = 64;
const SPLATS = 128;
const NO_ROW = -1;

/** One thread's memory. */
@unmanaged
export class Workspace {
  private job: usize;
  /** For each column, the first span that starts there. */
  private heads: usize;
  private active: usize;
  private activeEnd: usize;
  private spans: usize;
  private spansEnd: usize;
  private row: i32;
  private x: i32;
  private work: i32;
  private fragmentsOfLastRow: i32;

  @inline
  private get list(): List {
    return changetype<List>(changetype<usize>(this) + LIST);
  }

  @inline
  private get splats(): Splats {
    return changetype<Splats>(changetype<usize>(this) + SPLATS);
  }

  static bytes<Samples>(width: i32, spans: i32, fragments: i32): f64 {
    const entries = f64(min(spans, MAX_PIXEL_FRAGMENTS) + 2) * ENTRY_BYTES * f64(sizeof<Samples>() + 1);
    const fixed = WORKSPACE_FRAGMENTS + CURSORS_BYTES + 4 * width + 16;
    return f64(fixed) + f64(fragments) * FRAGMENT_BYTES + f64(spans + 1) * f64(spanBytes<Samples>()) + entries;
  }

  /** Empties it. `fragments` is a multiple of 16. */
  begin<Samples>(job: usize, spans: i32, fragments: i32): void {
    const list = this.list;
    list.job = this.job = job;
    list.count = this.fragmentsOfLastRow = 0;
    list.capacity = fragments;
    list.ids = changetype<usize>(this) + WORKSPACE_FRAGMENTS;
    list.depths = list.ids + fragments * 4;
    list.masks = list.depths + fragments * 4;
    this.spans = list.masks + fragments;
    this.spansEnd = this.spans + usize(spans) * spanBytes<Samples>();
    this.active = this.spansEnd + spanBytes<Samples>();
    this.heads = this.active + (min(spans, MAX_PIXEL_FRAGMENTS) + 2) * ENTRY_BYTES;
    list.sequences = this.heads + ((4 * load<i32>(job, JOB_WIDTH) + 15) & -16);
    this.splats.create(job);
    this.row = NO_ROW;
  }

  /** Returns whether it should be called again. */
  sweep<Samples>(thread: i32): bool {
    const job = this.job;
    const list = this.list;
    for (this.work = 0; this.work < WORK_IN_A_CALL;) {
      let outcome = NOT_SWEPT;
      if (this.row == NO_ROW) {
        const isNearlyFull = list.count + this.fragmentsOfLastRow * 2 > list.capacity;
        if (isNearlyFull || atomic.load<i32>(job + JOB_HAS_FAILED)) return false;
        const row = atomic.add<i32>(job + JOB_NEXT_ROW, 1);
        if (row >= load<i32>(job, JOB_BAND_END)) return false;
        this.row = row;
        store<i32>(this.record, thread, ROW_THREAD);
        store<i32>(this.record, list.count, ROW_START);
        outcome = this.findSpans<Samples>();
      }
      if (outcome == NOT_SWEPT) outcome = this.sweepRow<Samples>();
      if (outcome == NOT_SWEPT) continue;
      store<i32>(this.record, outcome, ROW_OUTCOME);
      store<i32>(this.record, list.count, ROW_END);
      this.fragmentsOfLastRow = list.count - load<i32>(this.record, ROW_START);
      this.row = NO_ROW;
      if (outcome != SWEPT) atomic.store<i32>(job + JOB_HAS_FAILED, 1);
    }
    return true;
  }

  @inline
  private get record(): usize {
    return load<usize>(this.job, JOB_ROWS) + (this.row - load<i32>(this.job, JOB_BAND_TOP)) * ROW_BYTES;
  }

  /** Files the row's spans by the column in which they start. */
  private findSpans<Samples>(): i32 {
    const job = this.job;
    const width = load<i32>(job, JOB_WIDTH);
    memory.fill(this.heads, 0, width * 4);
    this.activeEnd = this.active;
    this.x = 0;
    let address = this.spans;
    let fragments = 0;

    const row = this.row - load<i32>(job, JOB_WINDOW_TOP);
    const levels = min(33 - clz(load<i32>(job, JOB_WINDOW_END) - load<i32>(job, JOB_WINDOW_TOP) - 1), BIN_LEVELS);
    for (let level = 0; level < levels; level++) {
      for (let cell = max((row >> level) - i32(level > 0), 0); cell <= row >> level; cell++) {
        for (let next = load<usize>(binAt(job, level, cell)); next; next = changetype<Triangle>(next).next) {
          const triangle = changetype<Triangle>(next);
          const span = changetype<Span>(address);
          this.work++;
          if (row < i32(triangle.firstRow) || row > i32(triangle.lastRow)) continue;
          if (!span.cover<Samples>(job, triangle, this.row)) continue;
          if (address == this.spansEnd) return NEEDS_MORE_SPANS;
          if ((fragments += span.end - span.start) > MAX_ROW_FRAGMENTS) return ROW_OVER_LIMIT;
          span.setPlane<Samples>(job, triangle, this.row);
          address = this.file<Samples>(span);
        }
      }
    }

    const extras = load<usize>(job, JOB_EXTRAS);
    let extra = extras ? load<usize>(extras + (this.row - load<i32>(job, JOB_TOP)) * 4) : 0;
    for (let order = 0; extra; extra = load<usize>(extra, EXTRA_NEXT)) {
      if (address == this.spansEnd) return NEEDS_MORE_SPANS;
      changetype<Span>(address).setExtra<Samples>(extra, order++);
      address = this.file<Samples>(changetype<Span>(address));
    }
    return NOT_SWEPT;
  }

  /** Returns the address of the next span. */
  @inline
  private file<Samples>(span: Span): usize {
    span.next = load<usize>(this.heads + span.start * 4);
    store<usize>(this.heads + span.start * 4, changetype<usize>(span));
    return changetype<usize>(span) + spanBytes<Samples>();
  }

  private sweepRow<Samples>(): i32 {
    const job = this.job;
    const list = this.list;
    const width = load<i32>(job, JOB_WIDTH);
    const starts = load<usize>(job, JOB_STARTS) + (this.row - load<i32>(job, JOB_BAND_TOP)) * width * 4;
    const firstPixel = usize(this.row - load<i32>(job, JOB_TOP)) * width;
    const limit = this.active + MAX_PIXEL_FRAGMENTS * ENTRY_BYTES;
    for (let x = this.x; x < width; x++) {
      store<i32>(starts + x * 4, list.count);
      let newcomer = load<usize>(this.heads + x * 4);
      if (!newcomer && this.activeEnd == this.active) continue;
      if (this.work >= WORK_IN_A_CALL) {
        this.x = x;
        return NOT_SWEPT;
      }
      const hasNewcomers = newcomer != 0;
      if (hasNewcomers) this.dropEnded(x);
      for (; newcomer; newcomer = changetype<Span>(newcomer).next, this.activeEnd += ENTRY_BYTES) {
        if (this.activeEnd == limit) return PIXEL_OVER_LIMIT;
        entryAt(this.activeEnd).span = changetype<Span>(newcomer);
      }
      const count = i32((this.activeEnd - this.active) / ENTRY_BYTES);
      if (list.count + count * i32(sizeof<Samples>()) > list.capacity) return NEEDS_MORE_FRAGMENTS;
      this.work += count;
      this.listPixel<Samples>(x, firstPixel + x, hasNewcomers);
    }
    this.work += width;
    return SWEPT;
  }

  private dropEnded(x: i32): void {
    let kept = this.active;
    for (let at = kept, end = this.activeEnd; at < end; at += ENTRY_BYTES) {
      const span = entryAt(at).span;
      entryAt(kept).span = span;
      kept += i32(x < span.end) * ENTRY_BYTES;
    }
    this.activeEnd = kept;
  }

  /** Writes the fragments in the order of the last pixel, and takes them back if that proves wrong. */
  private listPixel<Samples>(x: i32, pixel: usize, hasNewcomers: bool): void {
    const job = this.job;
    const list = this.list;
    const second = vectorsOf<Samples>() - 1;
    const splats = this.splats;
    const column = i32x4.splat(x);
    const opaque = opaqueAt<Samples>(job, pixel, 0);
    const opaqueOfSecond = opaqueAt<Samples>(job, pixel, second);
    let farthest = f32x4.splat(-Infinity);
    let farthestOfSecond = farthest;
    let outOfOrder = i32x4.splat(0);
    let written = list.count;
    let kept = this.active;
    for (let at = kept, end = this.activeEnd; at < end; at += ENTRY_BYTES) {
      const span = entryAt(at).span;
      if (x >= span.end) continue;
      entryAt(kept).span = span;
      kept += ENTRY_BYTES;
      let mask = span.sample(span.lanes(0), column, opaque, splats);
      outOfOrder = v128.or(outOfOrder, f32x4.le(span.lanes(0).near, farthest));
      farthest = f32x4.pmax(farthest, span.lanes(0).far);
      if (second) {
        mask |= span.sample(span.lanes(1), column, opaqueOfSecond, splats) << 4;
        outOfOrder = v128.or(outOfOrder, f32x4.le(span.lanes(1).near, farthestOfSecond));
        farthestOfSecond = f32x4.pmax(farthestOfSecond, span.lanes(1).far);
      }
      if (sizeof<Samples>() == 1) mask &= 1;
      span.mask = mask;
      if (mask) written = list.write<Samples>(written, span, mask, x);
    }
    this.activeEnd = kept;
    // Newcomers arrive in the order in which threads happened to bin them, which must not show in the result.
    if (hasNewcomers && kept > this.active + ENTRY_BYTES) list.sortAndAdd<Samples>(this.active, kept, x);
    else if (v128.any_true(outOfOrder)) list.add<Samples>(this.active, kept, x, false);
    else list.count = written;
  }
}

/** The distances behind which four samples are hidden. */
function opaqueAt<Samples>(job: usize, pixel: usize, vector: i32): v128 {
  const mask = load<usize>(job, JOB_MASK);
  if (mask && !load<u8>(mask + pixel)) return f32x4.splat(-Infinity);
  const depths = load<usize>(job, JOB_OPAQUE_DEPTHS);
  if (!depths) return f32x4.splat(Infinity);
  const address = depths + pixel * sizeof<Samples>() * 4 + vector * 16;
  const depth = sizeof<Samples>() == 1 ? v128.load32_splat(address) : v128.load(address);
  return v128.bitselect(f32x4.splat(Infinity), depth, f32x4.eq(depth, f32x4.splat(0)));
}
