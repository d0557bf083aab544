// PNG's filters, by section 9 of its specification.

const enum Filter {
  None,
  Sub,
  Up,
  Average,
  Paeth,
}

function difference(a: v128, b: v128): v128 {
  return v128.or(i8x16.sub_sat_u(a, b), i8x16.sub_sat_u(b, a));
}

/** A class, since only a method can be marked for inlining. */
class Paeth {
  /** Whichever neighbour is nearest to left + up − corner, for 16 bytes at once. */
  @inline
  static predict(left: v128, up: v128, corner: v128): v128 {
    const toLeft = difference(up, corner);
    const toUp = difference(left, corner);
    // The corner can win only if it lies between the others. Its distance is then the difference of theirs.
    const isBeyond = i8x16.eq(i8x16.ge_u(left, corner), i8x16.ge_u(up, corner));
    const toCorner = v128.or(difference(toLeft, toUp), isBeyond);
    const nearer = v128.bitselect(left, up, i8x16.le_u(toLeft, toUp));
    return v128.bitselect(nearer, corner, i8x16.le_u(i8x16.min_u(toLeft, toUp), toCorner));
  }
}

/** For RGBA, with Sub or Paeth. The bytes after the last that it writes to `out` are 0, up to a multiple of 16. */
export function filterRow(filter: i32, row: usize, above: usize, length: usize, out: usize): void {
  let lastOfRow = i8x16.splat(0);
  let lastAbove = lastOfRow;
  for (let at: usize = 0; at < length; at += 16) {
    const here = v128.load(row + at);
    const up = v128.load(above + at);
    const left = i32x4.shuffle(lastOfRow, here, 3, 4, 5, 6);
    const corner = i32x4.shuffle(lastAbove, up, 3, 4, 5, 6);
    let predicted = left;
    // Where the row above is even, as a background is, Paeth predicts what Sub does.
    if (filter === Filter.Paeth && v128.any_true(v128.xor(up, corner))) predicted = Paeth.predict(left, up, corner);
    v128.store(out + at, i8x16.sub(here, predicted));
    lastOfRow = here;
    lastAbove = up;
  }
  v128.store(out + length, i8x16.splat(0));
}

/** A pixel has `step` bytes, at most 8. Each depends on the one before, so they go one at a time. */
export function unfilterRow(filter: i32, row: usize, above: usize, length: usize, step: usize, out: usize): void {
  if (filter === Filter.None) {
    memory.copy(out, row, length);
  } else if (filter === Filter.Up) {
    for (let at: usize = 0; at < length; at += 16)
      v128.store(out + at, i8x16.add(v128.load(row + at), v128.load(above + at)));
  } else {
    let left = i8x16.splat(0);
    let corner = left;
    for (let at: usize = 0; at < length; at += step) {
      const up = v128.load64_zero(above + at);
      if (filter === Filter.Paeth) left = Paeth.predict(left, up, corner);
      // The instruction rounds up, and the filter down.
      else if (filter === Filter.Average)
        left = i8x16.sub(i8x16.avgr_u(left, up), v128.and(v128.xor(left, up), i8x16.splat(1)));
      left = i8x16.add(left, v128.load64_zero(row + at));
      v128.store64_lane(out + at, left, 0);
      corner = up;
    }
  }
}

/** From RGB to opaque RGBA. */
export function addAlpha(row: usize, pixels: usize, out: usize): void {
  for (let x: usize = 0; x < pixels; x += 4) {
    const rgb = v128.load(row + 3 * x);
    v128.store(out + 4 * x, i8x16.shuffle(rgb, i8x16.splat(-1), 0, 1, 2, 16, 3, 4, 5, 16, 6, 7, 8, 16, 9, 10, 11, 16));
  }
}
