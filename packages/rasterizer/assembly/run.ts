import { GREATEST_DEPTH, LEAST_DEPTH, LEFT, RIGHT, spread } from './batch';
import { fragmentDepth } from './plane';
import { isMultisampled } from './samples';
import { ROW_TERMS } from './scratch';

/** A run is one or more stamps, each below the last. */
@unmanaged
export class Run {
  /** The run's row terms start at `row + ROW_TERMS`. `pixel` and the edges are those of its first stamp. */
  @inline
  static draw<Target>(
    target: Target,
    triangle: usize,
    id: i32,
    x: i32,
    pixel: usize,
    row: usize,
    rows: i32,
    columns: v128,
    edge0: v128,
    edge1: v128,
    edge2: v128,
    step0: v128,
    step1: v128,
    step2: v128,
  ): void {
    if (target.needsExactRectangle) {
      // Columns past the rectangle are put outside the first edge, and stay there.
      const xs = i32x4.add(i32x4.splat(x), isMultisampled(target) ? i32x4.splat(0) : i32x4(0, 1, 2, 3));
      const past = v128.or(i32x4.lt_s(xs, spread(triangle, LEFT)), i32x4.gt_s(xs, spread(triangle, RIGHT)));
      edge0 = v128.or(edge0, past);
      step0 = v128.andnot(step0, past);
    }
    const tag = target.tagOf(id);
    const least = spread(triangle, LEAST_DEPTH);
    const greatest = spread(triangle, GREATEST_DEPTH);
    const end = row + rows * 4;
    let summary = target.emptySummary;
    do {
      const outside = i32x4.shr_s(v128.or(v128.or(edge0, edge1), edge2), 31);
      const depth = fragmentDepth(v128.load32_splat(row, ROW_TERMS), columns, least, greatest);
      summary = target.merge(summary, target.drawStamp(pixel, outside, depth, tag));
      edge0 = i32x4.add(edge0, step0);
      edge1 = i32x4.add(edge1, step1);
      edge2 = i32x4.add(edge2, step2);
      pixel += target.rowStep;
      row += 4;
    } while (row < end);
    target.finishRun(rows, summary);
  }
}
