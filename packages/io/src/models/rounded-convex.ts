import { inPieces, type Steps } from '@zb/geometry/internal';

/** The share of a polygon's area that triangles which face backwards may cover. */
const ROUNDING = 1e-4;

/**
 * A convex polygon of very many corners does not turn one way at each of them, once its coordinates are rounded. This
 * cuts off every other corner, round after round, so that only the slivers at the rim can face backwards. It writes the
 * triangles to `out`, and tells whether those are as small as rounding makes them.
 */
export function* triangulateRoundedConvex(
  positions: Float64Array,
  corners: Uint32Array,
  out: Uint32Array,
): Steps<boolean> {
  const count = corners.length;
  let length = 0;
  for (let step = 1; step < count; step *= 2, yield) {
    for (let a = 0; a + step < count; a += 2 * step) {
      const c = a + 2 * step < count ? a + 2 * step : 0;
      if (c === a) continue;
      out[length++] = corners[a];
      out[length++] = corners[a + step];
      out[length++] = corners[c];
    }
  }

  // Twice each triangle's area, as a vector.
  const areas = new Float64Array(length);
  const normal = [0, 0, 0];
  yield* inPieces(length / 3, (start, end) => {
    for (let at = 3 * start; at < 3 * end; at += 3) {
      const side = (corner: number, axis: number): number =>
        positions[3 * out[at + corner] + (axis % 3)] - positions[3 * out[at] + (axis % 3)];
      for (let axis = 0; axis < 3; axis++) {
        areas[at + axis] = side(1, axis + 1) * side(2, axis + 2) - side(1, axis + 2) * side(2, axis + 1);
        normal[axis] += areas[at + axis];
      }
    }
  });
  let backwards = 0;
  for (let at = 0; at < length; at += 3) {
    backwards += Math.max(-(areas[at] * normal[0] + areas[at + 1] * normal[1] + areas[at + 2] * normal[2]), 0);
  }
  return backwards < ROUNDING * Math.hypot(...normal) ** 2;
}
