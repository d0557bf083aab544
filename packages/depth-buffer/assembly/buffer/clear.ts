import { BLOCK, intersect, isEmpty, STAMP, zeroBytes } from '@zb/rasterizer/assembly';
import { TESTS_STENCIL, WRITES_COLOR, WRITES_DEPTH, WRITES_STENCIL } from '../../src/tuned/layout';
import { Summary, SUMMARY_BYTES, summaryOf } from './blocks';
import { BLOCK_PIXELS, Unit } from './unit';

/** Clears the unit's box block by block. The test, if any, is that of the clockwise face; `mask` is 0 or a byte a pixel. */
export function clearBox<Word>(unit: Unit, depth: i32, stencil: i32, writeMask: i32, mask: usize): void {
  const box = unit.box;
  if (isEmpty(box)) return;
  // The pixels that pad the last blocks are never read, and clearing them too keeps those blocks' summaries tight.
  const right = i32x4.extract_lane(box, 2);
  const bottom = i32x4.extract_lane(box, 3);
  const padded = v128.or(
    box,
    i32x4(0, 0, right == unit.width - 1 ? BLOCK - 1 : 0, bottom == unit.height - 1 ? BLOCK - 1 : 0),
  );

  for (let x = i32x4.extract_lane(box, 0) & -BLOCK; x <= right; x += BLOCK) {
    for (let y = i32x4.extract_lane(box, 1) & -BLOCK; y <= bottom; y += BLOCK) {
      const block = unit.blockAt(x, y);
      const square = i32x4(x, y, x + BLOCK - 1, y + BLOCK - 1);
      let isWhole = !mask && i32x4.all_true(i32x4.eq(intersect(square, padded), square));
      if (unit.flags & TESTS_STENCIL) {
        const summary = summaryOf<Word>(unit, block);
        if (summary.isSure(unit.faceFor(false), false)) continue;
        isWhole = isWhole && summary.isSure(unit.faceFor(false), true);
      }
      if (isWhole) clearBlock<Word>(unit, block, depth, stencil, writeMask);
      else clearPixels<Word>(unit, intersect(square, box), depth, stencil, writeMask, mask);
    }
  }
}

function clearBlock<Word>(unit: Unit, block: usize, depth: i32, stencil: i32, writeMask: i32): void {
  const first = block * BLOCK_PIXELS;
  const end = first + BLOCK_PIXELS;
  const packedWrites = v128.and(i32x4.splat(writeMask), unit.packedMask);
  const written = v128.or(unit.depthWrite, packedWrites);
  const word = v128.or(
    v128.and(i32x4.splat(depth << unit.packedBits), unit.depthWrite),
    v128.and(i32x4.splat(stencil), packedWrites),
  );
  if (i32x4.extract_lane(written, 0) == -1) {
    for (let pixel = first; pixel < end; pixel += STAMP) unit.storeWords<Word>(pixel, word);
  } else if (v128.any_true(written)) {
    for (let pixel = first; pixel < end; pixel += STAMP)
      unit.storeWords<Word>(pixel, v128.or(word, v128.andnot(unit.loadWords<Word>(pixel), written)));
  }
  if (unit.standaloneBits && writeMask) {
    for (let pixel = first; pixel < end; pixel += STAMP) {
      unit.storeStencils(
        pixel,
        word,
        v128.bitselect(i32x4.splat(stencil), unit.loadStencils(pixel, word), i32x4.splat(writeMask)),
      );
    }
  }
  if (unit.flags & WRITES_COLOR) {
    const color = unit.color;
    for (let address = unit.colors + first * 4, last = address + BLOCK_PIXELS * 4; address < last; address += 16)
      v128.store(address, color);
  }

  // A summary that was true stays true, with no need to look at the pixels.
  const summary = changetype<Summary>(unit.summaries + block * SUMMARY_BYTES);
  if (unit.flags & WRITES_DEPTH) summary.leastDepth = summary.greatestDepth = depth;
  summary.inAll = u16((summary.inAll & ~writeMask) | (stencil & writeMask));
  summary.inSome = u16((summary.inSome & ~writeMask) | (stencil & writeMask));
  const stencilBits = unit.packedBits | unit.standaloneBits;
  if (unit.flags & WRITES_DEPTH && writeMask == (1 << stencilBits) - 1) store<bool>(unit.changed + block, false);
}

/** Clears those pixels of a rectangle within one block that the test and the mask allow. */
function clearPixels<Word>(unit: Unit, rectangle: v128, depth: i32, stencil: i32, writeMask: i32, mask: usize): void {
  const left = i32x4.extract_lane(rectangle, 0);
  const right = i32x4.extract_lane(rectangle, 2);
  for (let x = left & -STAMP; x <= right; x += STAMP) {
    const xs = i32x4.add(i32x4.splat(x), i32x4(0, 1, 2, 3));
    const within = v128.and(i32x4.ge_s(xs, i32x4.splat(left)), i32x4.le_s(xs, i32x4.splat(right)));
    for (let y = i32x4.extract_lane(rectangle, 1); y <= i32x4.extract_lane(rectangle, 3); y++) {
      const pixel = unit.pixelAt(x, y);
      let words = unit.loadWords<Word>(pixel);
      const stencils = unit.loadStencils(pixel, words);
      let wanted = within;
      if (unit.flags & TESTS_STENCIL) wanted = v128.and(wanted, unit.faceFor(false).passes(stencils));
      if (mask) wanted = v128.andnot(wanted, zeroBytes(mask + y * unit.width + x));

      if (unit.flags & WRITES_STENCIL) {
        words = unit.storeStencils(
          pixel,
          words,
          v128.bitselect(i32x4.splat(stencil), stencils, v128.and(wanted, i32x4.splat(writeMask))),
        );
      }
      unit.storeWords<Word>(
        pixel,
        v128.bitselect(i32x4.splat(depth << unit.packedBits), words, v128.and(wanted, unit.depthWrite)),
      );
      if (unit.flags & WRITES_COLOR) unit.storeColors(pixel, wanted);
      unit.markChanged(pixel);
    }
  }
}
