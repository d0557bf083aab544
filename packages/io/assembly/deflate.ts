// Deflate with one Huffman code for a whole picture, and no matches but runs of zeros, after Geldreich's fpng. A filtered
// picture has few other repeats, and searching for them is what makes zlib slow.
//
// A table has a word for each literal, and then for each length of a run. It is a count, or a code above 8 bits of its length.

const RUNS = 256;
const LONGEST_RUN: usize = 258;
const SHORTEST_RUN: usize = 3;

/** Where a writer keeps its place, the bits that do not yet fill a byte, and their count. */
const PLACE = 0;
const BITS = 4;
const BIT_COUNT = 8;

/** Fewer than four pixels of 0 cost little as literals, and much as a branch that is hard to predict. */
function startsRun(at: usize): bool {
  return !v128.any_true(v128.load(at));
}

/** Where the stretch of pixels that are 0 ends. */
function endOfZeros(at: usize, end: usize): usize {
  while (at + 16 <= end && !v128.any_true(v128.load(at))) at += 16;
  while (at < end && load<u32>(at) === 0) at += 4;
  return at;
}

/** The table's entry for the next piece of a run, whose first 0 has been written. */
function pieceOf(zeros: usize): usize {
  return zeros < SHORTEST_RUN ? 0 : RUNS + min(zeros, LONGEST_RUN);
}

function lengthOf(piece: usize): usize {
  return piece ? piece - RUNS : 1;
}

function count(table: usize, entry: usize): void {
  store<u32>(table + 4 * entry, load<u32>(table + 4 * entry) + 1);
}

export function countSymbols(row: usize, length: usize, table: usize): void {
  for (let at = row, end = row + length; at < end;) {
    if (!startsRun(at)) {
      for (const next = at + 4; at < next; at++) count(table, load<u8>(at));
      continue;
    }
    const next = endOfZeros(at, end);
    count(table, 0);
    for (at++; at < next; at += lengthOf(pieceOf(next - at))) count(table, pieceOf(next - at));
  }
}

export function writeBits(writer: usize, value: u32, length: u32): void {
  const place = load<usize>(writer, PLACE);
  const pending = load<u32>(writer, BIT_COUNT);
  const bits = u64(load<u32>(writer, BITS)) | (u64(value) << pending);
  store<u64>(place, bits);
  keep(writer, place + ((pending + length) >> 3), bits >> ((pending + length) & ~7), (pending + length) & 7);
}

function keep(writer: usize, place: usize, bits: u64, pending: u32): void {
  store<usize>(writer, place, PLACE);
  store<u32>(writer, u32(bits), BITS);
  store<u32>(writer, pending, BIT_COUNT);
}

/** Tells whether it wrote a match. No literal's code is longer than 14 bits, so a pixel's four fit in a word. */
export function writeRow(writer: usize, row: usize, length: usize, table: usize): bool {
  let pieces: usize = 0;
  let place = load<usize>(writer, PLACE);
  let bits = u64(load<u32>(writer, BITS));
  let pending = load<u32>(writer, BIT_COUNT);
  const end = row + length;
  for (let at = row, runEnd = row; at < end;) {
    if (at >= runEnd && !startsRun(at)) {
      const pixel = load<u32>(at);
      const red = load<u32>(table + 4 * (pixel & 255));
      const green = load<u32>(table + 4 * ((pixel >> 8) & 255));
      const blue = load<u32>(table + 4 * ((pixel >> 16) & 255));
      const alpha = load<u32>(table + 4 * (pixel >> 24));
      const low = (red >> 8) | ((green >> 8) << (red & 31));
      const high = (blue >> 8) | ((alpha >> 8) << (blue & 31));
      bits |= (u64(low) | (u64(high) << ((red + green) & 63))) << pending;
      pending += (red + green + blue + alpha) & 255;
      at += 4;
    } else {
      let piece: usize = 0;
      if (at < runEnd) piece = pieceOf(runEnd - at);
      else runEnd = endOfZeros(at, end);
      const code = load<u32>(table + 4 * piece);
      bits |= u64(code >> 8) << pending;
      pending += code & 255;
      at += lengthOf(piece);
      pieces |= piece;
    }
    store<u64>(place, bits);
    place += pending >> 3;
    bits >>= pending & ~7;
    pending &= 7;
  }
  keep(writer, place, bits, pending);
  return pieces !== 0;
}
