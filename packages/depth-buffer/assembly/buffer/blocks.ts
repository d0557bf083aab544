// Hierarchical Z and stencil. Each block has a summary of its pixels, brought up to date when it is needed, and for the
// draw in hand a barrier: a key that a fragment must reach to have any effect there.

import { BLOCK, highHalves, STAMP } from '@zb/rasterizer/assembly';
import { GREATER_PASSES, SKIPS_HIDDEN, SKIPS_MASKED } from '../../src/tuned/layout';
import { Face } from './stencil';
import { BLOCK_PIXELS, Unit } from './unit';

export const SUMMARY_BYTES = 12;

@unmanaged
export class Summary {
  leastDepth: i32;
  greatestDepth: i32;
  /** The stencil bits that are set in all pixels, and those that are set in some. */
  inAll: u16;
  inSome: u16;

  /** Whether the test has one result, and this one, for all the block's pixels. */
  @inline
  isSure(face: Face, result: bool): bool {
    const differing = (this.inAll ^ this.inSome) & i32x4.extract_lane(face.readMask, 0);
    return !differing && v128.any_true(face.passes(i32x4.splat(this.inAll))) == result;
  }
}

function swapPairs(values: v128): v128 {
  return v128.shuffle<i32>(values, values, 1, 0, 3, 2);
}

function summarize<Word>(unit: Unit, block: usize, summary: Summary): void {
  let least = i32x4.splat(-1);
  let greatest = i32x4.splat(0);
  let inAll = least;
  let inSome = greatest;
  for (let pixel = block * BLOCK_PIXELS, end = pixel + BLOCK_PIXELS; pixel < end; pixel += STAMP) {
    const words = unit.loadWords<Word>(pixel);
    const stencils = unit.loadStencils(pixel, words);
    least = i32x4.min_u(least, words);
    greatest = i32x4.max_u(greatest, words);
    inAll = v128.and(inAll, stencils);
    inSome = v128.or(inSome, stencils);
  }
  least = i32x4.min_u(least, highHalves(least, least));
  greatest = i32x4.max_u(greatest, highHalves(greatest, greatest));
  inAll = v128.and(inAll, highHalves(inAll, inAll));
  inSome = v128.or(inSome, highHalves(inSome, inSome));
  summary.leastDepth = i32x4.extract_lane(i32x4.min_u(least, swapPairs(least)), 0) >>> unit.packedBits;
  summary.greatestDepth = i32x4.extract_lane(i32x4.max_u(greatest, swapPairs(greatest)), 0) >>> unit.packedBits;
  summary.inAll = u16(i32x4.extract_lane(v128.and(inAll, swapPairs(inAll)), 0));
  summary.inSome = u16(i32x4.extract_lane(v128.or(inSome, swapPairs(inSome)), 0));
}

export function summaryOf<Word>(unit: Unit, block: usize): Summary {
  const summary = changetype<Summary>(unit.summaries + block * SUMMARY_BYTES);
  if (load<bool>(unit.changed + block)) {
    summarize<Word>(unit, block, summary);
    store<bool>(unit.changed + block, false);
  }
  return summary;
}

/**
 * Sets the barriers in a rectangle. They stay true for the rest of the draw: a block that is masked for both faces
 * cannot change, and a depth test that allows skipping only ever moves depths further from the fragments that fail it.
 */
export function setBarriers<Word>(unit: Unit, rectangle: v128): void {
  const flags = unit.flags;
  for (let x = i32x4.extract_lane(rectangle, 0) & -BLOCK; x <= i32x4.extract_lane(rectangle, 2); x += BLOCK) {
    const last = unit.blockAt(x, i32x4.extract_lane(rectangle, 3));
    for (let block = unit.blockAt(x, i32x4.extract_lane(rectangle, 1)); block <= last; block++) {
      let barrier = i32.MIN_VALUE;
      if (flags & (SKIPS_HIDDEN | SKIPS_MASKED)) {
        const summary = summaryOf<Word>(unit, block);
        if (flags & SKIPS_HIDDEN) barrier = flags & GREATER_PASSES ? summary.leastDepth : ~summary.greatestDepth;
        if (
          flags & SKIPS_MASKED &&
          summary.isSure(unit.faceFor(false), false) &&
          summary.isSure(unit.faceFor(true), false)
        ) {
          barrier = i32.MAX_VALUE;
        }
      }
      store<i32>(unit.barriers + block * 4, barrier);
    }
  }
}
