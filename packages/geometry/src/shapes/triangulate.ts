import earcut from 'earcut';

/**
 * Splits a polygon, convex or not, into triangles that keep its winding. `corners` are vertex numbers into the x, y, z
 * of `positions`, and so is the result. A polygon of n corners always gives n − 2 triangles, some perhaps of no area,
 * so that face ids can be told from a file's text. `onConcave` is called before the slow case, and may refuse it.
 */
export function triangulate(
  positions: ArrayLike<number>,
  corners: ArrayLike<number>,
  onConcave?: () => void,
): number[] {
  if (corners.length < 3) return [];
  const flat = flattenPolygon(positions, corners);
  if (isConvex(flat)) return completeTriangles([], corners);
  onConcave?.();
  return completeTriangles(earcut(flat), corners);
}

/** From what ear clipping gave, by the corners' places in the polygon. With none, it is a fan. */
export function completeTriangles(triangles: number[], corners: ArrayLike<number>): number[] {
  if (triangles.length === 0) {
    for (let i = 2; i < corners.length; i++) triangles.push(0, i - 1, i);
  }
  // Ear clipping drops corners that repeat or lie in line.
  while (triangles.length < 3 * (corners.length - 2)) triangles.push(0, 0, 0);
  return triangles.map((corner) => corners[corner]);
}

/** Drops the axis nearest to the polygon's normal, so that the polygon runs counter-clockwise in the other two. */
export function flattenPolygon(
  positions: ArrayLike<number>,
  corners: ArrayLike<number>,
  outline = corners.length,
): number[] {
  const coordinate = (corner: number, axis: number): number =>
    positions[corners[corner] * 3 + axis] - positions[corners[0] * 3 + axis];

  let [across, up, largestArea] = [0, 1, 0];
  for (let u = 0; u < 3; u++) {
    const v = (u + 1) % 3;
    let area = 0;
    for (let i = 2; i < outline; i++) {
      area += coordinate(i - 1, u) * coordinate(i, v) - coordinate(i, u) * coordinate(i - 1, v);
    }
    if (Math.abs(area) <= largestArea) continue;
    largestArea = Math.abs(area);
    across = area > 0 ? u : v;
    up = area > 0 ? v : u;
  }

  const flat: number[] = [];
  for (let i = 0; i < corners.length; i++) flat.push(coordinate(i, across), coordinate(i, up));
  return flat;
}

/** Whether every corner turns left or goes straight on. Repeated corners could hide a right turn, so they count as one. */
export function isConvex(flat: number[]): boolean {
  for (let a = flat.length - 4, b = flat.length - 2, c = 0; c < flat.length; a = b, b = c, c += 2) {
    const inX = flat[b] - flat[a];
    const inY = flat[b + 1] - flat[a + 1];
    const outX = flat[c] - flat[b];
    const outY = flat[c + 1] - flat[b + 1];
    const turn = inX * outY - inY * outX;
    if (turn < 0 || (turn === 0 && inX * outX + inY * outY <= 0)) return false;
  }
  return true;
}
