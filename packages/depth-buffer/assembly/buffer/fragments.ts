// The per-fragment operations of a `DepthBuffer`, as a target for `drawTriangles`.

import {
  BLOCK,
  BLOCK_BITS,
  BOTTOM,
  COUNTER_CLOCKWISE,
  DEPTH_PER_X,
  DEPTH_PER_Y,
  GREATEST_DEPTH,
  highHalves,
  LEAST_DEPTH,
  LEFT,
  RIGHT,
  STAMP,
  SUBPIXELS,
  TOP,
} from '@zb/rasterizer/assembly';
import {
  COUNTS_OVERDRAW,
  GREATER_PASSES,
  HAS_BIAS,
  INTRICATE_STENCIL,
  QUEUED_BYTES,
  QUEUED_DEPTHS,
  QUEUED_LANES,
  QUEUED_PIXEL,
  QUEUED_TRIANGLE,
  QUEUES_FRAGMENTS,
  SKIPS_HIDDEN,
  SKIPS_MASKED,
  TESTS_STENCIL,
  USES_DEPTH,
  WRITES_COLOR,
  WRITES_STENCIL,
} from '../../src/tuned/layout';
import { shadeQueue } from './env';
import { BLOCK_PIXELS, HALF_QUEUE_BYTES, QUEUE, Unit } from './unit';

export function emptyQueue(unit: Unit): void {
  const start = changetype<usize>(unit) + QUEUE;
  if (unit.queueEnd > start) shadeQueue(start, unit.queueEnd);
  unit.queueEnd = start;
}

/**
 * A view of a `Unit`, compiled for each `Word` (u16, u32 or f32) and each mode of modes.ts. A flag that the mode allows
 * costs a branch that always goes one way.
 */
@unmanaged
export class Fragments<Word, Mode> {
  @inline
  private get unit(): Unit {
    return changetype<Unit>(this);
  }

  @inline
  private get mode(): Mode {
    return changetype<Mode>(0);
  }

  @inline
  private allows(flags: i32): bool {
    return (this.mode.allowed & flags) != 0;
  }

  @inline
  private has(flags: i32): bool {
    return this.allows(flags) && (this.unit.flags & flags) != 0;
  }

  @inline
  get greaterIsNearer(): bool {
    return (this.unit.flags & GREATER_PASSES) != 0;
  }

  @inline
  get needsExactRectangle(): bool {
    return true;
  }

  @inline
  get stampAlignment(): i32 {
    return STAMP;
  }

  @inline
  get rowStep(): i32 {
    return BLOCK;
  }

  @inline
  get stampStep(): i32 {
    return STAMP;
  }

  @inline
  pixelAt(x: i32, y: i32): usize {
    return this.unit.pixelAt(x, y);
  }

  @inline
  tagOf(id: i32): v128 {
    return i32x4.splat(id);
  }

  /** What is summed is the counts: minus 1 for each fragment that passed, and minus 2^16 for each pixel outside. */
  @inline
  get emptySummary(): v128 {
    return i32x4.splat(0);
  }

  @inline
  merge(a: v128, b: v128): v128 {
    return i32x4.add(a, b);
  }

  @inline
  finishRun(stamps: i32, summary: v128): void {
    const pairs = i32x4.add(summary, highHalves(summary, summary));
    const counts = -(i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1));
    this.unit.tested += stamps * STAMP - (counts >> 16);
    this.unit.passed += counts & 0xffff;
  }

  @inline
  finishBlock(_x: i32, _y: i32, summary: v128): void {
    this.finishRun(BLOCK_PIXELS / STAMP, summary);
  }

  @inline
  finishRegion(_x: i32, _y: i32, _whole: u64, _cut: u64): void {
    // `finishBlock` and `finishRun` have done it all.
  }

  @inline
  begin(triangle: usize, isSmall: bool): bool {
    const unit = this.unit;
    if (this.allows(TESTS_STENCIL | WRITES_STENCIL)) unit.face = unit.faceFor(load<bool>(triangle, COUNTER_CLOCKWISE));
    if (this.has(HAS_BIAS)) this.setBias(triangle);
    if (this.has(QUEUES_FRAGMENTS) && unit.queueEnd > changetype<usize>(unit) + QUEUE + HALF_QUEUE_BYTES)
      emptyQueue(unit);
    return !(isSmall && this.has(SKIPS_HIDDEN | SKIPS_MASKED) && this.hidesSmall(triangle));
  }

  private setBias(triangle: usize): void {
    const unit = this.unit;
    const slope = f64(max(abs(load<f32>(triangle, DEPTH_PER_X)), abs(load<f32>(triangle, DEPTH_PER_Y)))) * SUBPIXELS;
    const greatest = load<i32>(triangle, GREATEST_DEPTH);
    const step = isFloat<Word>() ? f64(reinterpret<f32>(greatest + 1)) - f64(reinterpret<f32>(greatest)) : 0;
    unit.bias = f32x4.splat(f32(unit.slopeBias * slope + unit.constantBias * step));
  }

  /** A small triangle spans at most four blocks each way. */
  @inline
  private hidesSmall(triangle: usize): bool {
    const top = load<i32>(triangle, TOP);
    const nearest = v128.load32_splat(triangle + select(GREATEST_DEPTH, LEAST_DEPTH, this.greaterIsNearer));
    let hidden = i32x4.splat(-1);
    let x = load<i32>(triangle, LEFT) & -BLOCK;
    do {
      hidden = v128.and(hidden, this.hidesBlocks(x, top, nearest));
      x += BLOCK;
    } while (x <= load<i32>(triangle, RIGHT));
    return ctz(~i32x4.bitmask(hidden)) > (load<i32>(triangle, BOTTOM) >> BLOCK_BITS) - (top >> BLOCK_BITS);
  }

  @inline
  hidesBlocks(x: i32, y: i32, nearest: v128): v128 {
    const unit = this.unit;
    if (!this.allows(SKIPS_HIDDEN)) return i32x4.splat(0);
    return i32x4.gt_s(
      v128.load(unit.barriers + unit.blockAt(x, y) * 4),
      v128.xor(this.toStored(nearest), unit.keyFlip),
    );
  }

  @inline
  private toStored(depth: v128): v128 {
    const unit = this.unit;
    if (this.has(HAS_BIAS))
      depth = i32x4.min_s(i32x4.max_s(f32x4.add(depth, unit.bias), i32x4.splat(0)), f32x4.splat(1));
    if (isFloat<Word>()) return depth;
    // Adding 2^23 rounds to a whole number in the low bits. From 2^23 up a float is one already.
    const scaled = f32x4.mul(depth, unit.levels);
    const rounded = f32x4.add(scaled, unit.rounder);
    const stored = i32x4.sub(
      sizeof<Word>() == 2 ? rounded : i32x4.max_s(rounded, i32x4.add(scaled, unit.roundersBits)),
      unit.rounder,
    );
    if (!this.has(HAS_BIAS)) return stored;
    return i32x4.min_s(i32x4.max_s(i32x4.add(stored, unit.biasSteps), i32x4.splat(0)), unit.greatestStored);
  }

  @inline
  drawStamp(pixel: usize, outside: v128, depth: v128, tag: v128): v128 {
    const unit = this.unit;
    const face = unit.face;
    const packedBits = this.mode.isPacked ? 8 : unit.packedBits;
    const incoming = this.allows(USES_DEPTH) ? this.toStored(depth) : depth;
    let words = unit.loadWords<Word>(pixel);
    let passesDepth = i32x4.splat(-1);
    if (this.allows(USES_DEPTH)) {
      const stored = isFloat<Word>() ? words : i32x4.shr_u(words, packedBits);
      passesDepth = i32x4.gt_s(i32x4.add(i32x4.sub(incoming, stored), unit.depthOffset), unit.depthThreshold);
    }

    let passes = v128.not(outside);
    if (this.allows(INTRICATE_STENCIL)) {
      if (this.has(TESTS_STENCIL | WRITES_STENCIL)) {
        const stencils = unit.loadStencils(pixel, words);
        const passesStencil = face.passes(stencils);
        if (this.has(WRITES_STENCIL))
          words = unit.storeStencils(pixel, words, face.next(stencils, outside, passesStencil, passesDepth));
        passes = v128.and(passes, passesStencil);
      }
    } else {
      if (this.has(TESTS_STENCIL)) passes = v128.and(passes, face.passes(words));
      if (!this.allows(USES_DEPTH)) words = face.nextSimply(words, passes);
      else if (this.has(WRITES_STENCIL))
        words = face.nextSimply(words, v128.and(passes, v128.xor(passesDepth, face.whenHidden)));
    }

    if (this.allows(USES_DEPTH)) {
      passes = v128.and(passes, passesDepth);
      const shifted = isFloat<Word>() ? incoming : i32x4.shl(incoming, packedBits);
      words = v128.bitselect(shifted, words, v128.and(passes, unit.depthWrite));
    }
    unit.storeWords<Word>(pixel, words);
    unit.markChanged(pixel);
    if (this.has(WRITES_COLOR)) unit.storeColors(pixel, passes);
    if (this.has(COUNTS_OVERDRAW))
      v128.store(unit.overdraws + pixel * 4, i32x4.sub(v128.load(unit.overdraws + pixel * 4), passes));
    if (this.has(QUEUES_FRAGMENTS) && v128.any_true(passes)) {
      v128.store(unit.queueEnd, incoming, QUEUED_DEPTHS);
      store<usize>(unit.queueEnd, pixel, QUEUED_PIXEL);
      store<i32>(unit.queueEnd, i32x4.bitmask(passes), QUEUED_LANES);
      v128.store32_lane(unit.queueEnd, tag, 0, QUEUED_TRIANGLE);
      unit.queueEnd += QUEUED_BYTES;
    }
    return i32x4.add(passes, i32x4.shl(outside, 16));
  }
}
