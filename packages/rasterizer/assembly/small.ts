import {
  BOTTOM,
  EDGE_0,
  EDGE_1,
  EDGE_2,
  FIRST_DX,
  FIRST_DY,
  FIRST_VALUE,
  LEFT,
  RIGHT,
  STEP_X,
  STEP_Y,
  TOP,
  spread,
} from './batch';
import { columnTerms, offsetsFrom, rowTerms } from './plane';
import { Run } from './run';
import { COUNTS, ROW_TERMS } from './scratch';
import { STAMP } from './simd';

/** An edge's function over one stamp, `skipped` pixels right of the first. */
function edgeValues(edge: usize, skipped: v128): v128 {
  return i32x4.add(spread(edge, FIRST_VALUE), i32x4.mul(spread(edge, STEP_X), skipped));
}

/** Draws the triangles of a batch that have a bit in `lanes`. */
export function drawSmall<Target>(
  target: Target,
  scratch: usize,
  batch: usize,
  numbers: usize,
  firstId: i32,
  lanes: i32,
): void {
  do {
    const lane = ctz(lanes) * 4;
    if (target.begin(batch + lane, true))
      Box.draw<Target>(target, scratch, batch + lane, firstId + load<i32>(numbers + lane));
    lanes &= lanes - 1;
  } while (lanes);
}

@unmanaged
class Box {
  /** Visits every stamp of a triangle's box, column by column. */
  @inline
  static draw<Target>(target: Target, scratch: usize, triangle: usize, id: i32): void {
    const top = load<i32>(triangle, TOP);
    const rows = load<i32>(triangle, BOTTOM) - top + 1;
    const dy = spread(triangle, FIRST_DY);
    let row = 0;
    do {
      v128.store(scratch + row * 4, rowTerms(triangle, offsetsFrom(scratch, dy, row)), ROW_TERMS);
      v128.store(scratch + row * 4, rowTerms(triangle, offsetsFrom(scratch, dy, row + 4)), ROW_TERMS + 16);
      row += 8;
    } while (row < rows);

    const left = load<i32>(triangle, LEFT) & -target.stampAlignment;
    let x = left;
    do {
      const skipped = v128.load(scratch + (x - left) * 4, COUNTS);
      const dx = offsetsFrom(scratch, spread(triangle, FIRST_DX), x - left);
      Run.draw<Target>(
        target,
        triangle,
        id,
        x,
        top,
        scratch,
        rows,
        columnTerms(triangle, dx),
        edgeValues(triangle + EDGE_0, skipped),
        edgeValues(triangle + EDGE_1, skipped),
        edgeValues(triangle + EDGE_2, skipped),
        spread(triangle, EDGE_0 + STEP_Y),
        spread(triangle, EDGE_1 + STEP_Y),
        spread(triangle, EDGE_2 + STEP_Y),
      );
      x += STAMP;
    } while (x <= load<i32>(triangle, RIGHT));
  }
}
