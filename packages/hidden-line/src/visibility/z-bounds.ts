// A conservative Z-buffer. An ordinary one knows only its samples, and would discard what shows through a slit between
// them. Here a sample counts only if the surface that it is on can be followed over the whole cell with no contour.

import type { Shape } from '../model/shape';
import type { Sight } from '../sight';
import type { Work } from '../work';
import { Cells, type Rectangle } from './cells';
import { BACK, CLIPPED, CULLED, FRONT, type Projector } from './projector';

/** Following a surface over more faces than this is not worth one cell. */
const MAX_FACES_IN_A_CELL = 512;

/** In square pixels. The slope of a smaller triangle is mostly rounding. */
const TINY_AREA = 1e-6;

/** For each cell of the picture, a depth behind which everything is hidden. */
export class ZBounds {
  private readonly cells: Cells;
  private readonly depths: Float64Array;
  /** For each face of the shape in hand, the last search that reached it. */
  private readonly reached: Uint32Array;
  private readonly queue = new Uint32Array(MAX_FACES_IN_A_CELL + 3);
  private search = 0;
  /** The change in depth for a pixel across and a pixel down. */
  private readonly slope = new Float64Array(2);

  constructor(
    private readonly sight: Sight,
    area: Rectangle,
    cellCount: number,
    mostFaces: number,
    private readonly work: Work,
  ) {
    this.cells = new Cells(area, cellCount, sight.contact);
    this.depths = new Float64Array(this.cells.columns * this.cells.rows).fill(Infinity);
    this.reached = new Uint32Array(mostFaces);
  }

  /** Samples a face of the placement that was last projected, at the centres of the cells. */
  draw(projector: Projector, states: Uint8Array, face: number): void {
    const { cells, depths, slope } = this;
    const { points } = projector;
    const { shape } = projector.placement;
    const a = shape.corners[face * 3] * 3;
    const b = shape.corners[face * 3 + 1] * 3;
    const c = shape.corners[face * 3 + 2] * 3;
    const { size, left, top, columns } = cells;
    const scale = 1 / size;
    const ay = points[a + 1];
    const by = points[b + 1];
    const cy = points[c + 1];
    const firstRow = Math.max(0, Math.ceil((Math.min(ay, by, cy) - top) * scale - 0.5));
    const lastRow = Math.min(cells.rows - 1, Math.floor((Math.max(ay, by, cy) - top) * scale - 0.5));
    if (firstRow > lastRow || !findSlope(points, a, b, c, slope)) return;
    const ax = points[a];
    const bx = points[b];
    const cx = points[c];
    const slopeX = slope[0];
    const slopeY = slope[1];

    for (let row = firstRow | 0; row <= lastRow; row++) {
      const y = top + (row + 0.5) * size;
      // Of the three sides, the row crosses the two that meet at the corner which is alone on its side of it.
      const ab = ax + ((bx - ax) * (y - ay)) / (by - ay);
      const bc = bx + ((cx - bx) * (y - by)) / (cy - by);
      const ca = cx + ((ax - cx) * (y - cy)) / (ay - cy);
      const one = ay < y === by < y ? bc : ab;
      const other = ay < y === cy < y ? bc : ca;
      if (ay < y === by < y && ay < y === cy < y) continue;
      const first = Math.max(0, Math.ceil((Math.min(one, other) - left) * scale - 0.5));
      const last = Math.min(columns - 1, Math.floor((Math.max(one, other) - left) * scale - 0.5));
      if (first > last) continue;
      this.work.tests += last - first;
      for (let column = first | 0, cell = row * columns + column; column <= last; column++, cell++) {
        const x = left + (column + 0.5) * size;
        if (points[a + 2] + slopeX * (x - ax) + slopeY * (y - ay) >= depths[cell]) continue;
        const depth = this.follow(shape, points, states, face, x, y);
        if (depth < depths[cell]) depths[cell] = depth;
      }
    }
  }

  /** Whether a convex polygon or a line is certainly hidden. Its corners are x, y and depth. */
  hides(corners: Float64Array, count: number): boolean {
    const { cells, depths, slope } = this;
    let nearest = corners[2];
    for (let at = 5; at < count * 3; at += 3) if (corners[at] < nearest) nearest = corners[at];
    cells.cover(corners, count);
    const { first, last, columns, size } = cells;
    let slack = -1;
    for (let row = cells.firstRow; row <= cells.lastRow; row++) {
      this.work.tests += last[row] - first[row] + 1;
      for (let column = first[row], cell = row * columns + column; column <= last[row]; column++, cell++) {
        if (nearest > depths[cell]) continue;
        // It may be near in one cell and far in another.
        if (slack < 0) {
          if (depths[cell] === Infinity || count !== 3 || !findSlope(corners, 0, 3, 6, slope)) return false;
          slack = (size / 2 + cells.pad) * (Math.abs(slope[0]) + Math.abs(slope[1]));
        }
        const x = cells.left + (column + 0.5) * size - corners[0];
        const y = cells.top + (row + 0.5) * size - corners[1];
        if (!(corners[2] + slope[0] * x + slope[1] * y - slack > depths[cell])) return false;
      }
    }
    return true;
  }

  /** A depth behind the surface of which a face is part, all over the cell about (x, y); Infinity if it ends or folds there. */
  private follow(shape: Shape, points: Float64Array, states: Uint8Array, seed: number, x: number, y: number): number {
    const { reached, queue, slope } = this;
    const { corners, rings } = shape;
    const reach = this.cells.size / 2 + this.cells.pad;
    const search = (reached[seed] = ++this.search);
    let farthest = -Infinity;
    let count = 1;
    queue[0] = seed;
    for (let next = 0; next < count; next++) {
      const face = queue[next];
      for (let half = face * 3, before = face * 3 + 2; half < face * 3 + 3; before = half++) {
        const from = corners[before] * 3;
        const to = corners[half] * 3;
        const halfX = (points[to] - points[from]) / 2;
        const halfY = (points[to + 1] - points[from + 1]) / 2;
        const offX = points[from] + halfX - x;
        const offY = points[from + 1] + halfY - y;
        if (Math.abs(offX * halfY - offY * halfX) > reach * (Math.abs(halfX) + Math.abs(halfY))) continue;
        if (Math.abs(offX) > reach + Math.abs(halfX) || Math.abs(offY) > reach + Math.abs(halfY)) continue;

        const twin = rings[before];
        const beyond = (twin / 3) | 0;
        const facing = states[face] & (FRONT | BACK);
        const wanted = corners[twin] === corners[half] ? facing : facing ^ (FRONT | BACK);
        if (twin === before || (states[beyond] & (FRONT | BACK | CULLED | CLIPPED)) !== wanted) return Infinity;
        if (reached[beyond] === search) continue;
        reached[beyond] = search;
        queue[count++] = beyond;
      }
      if (count > MAX_FACES_IN_A_CELL) return Infinity;

      const a = corners[face * 3] * 3;
      const b = corners[face * 3 + 1] * 3;
      const c = corners[face * 3 + 2] * 3;
      let depth = Math.max(points[a + 2], points[b + 2], points[c + 2]);
      if (depth > farthest && findSlope(points, a, b, c, slope)) {
        const centre = points[a + 2] + slope[0] * (x - points[a]) + slope[1] * (y - points[a + 1]);
        depth = Math.min(depth, centre + reach * (Math.abs(slope[0]) + Math.abs(slope[1])));
      }
      if (depth > farthest) farthest = depth;
    }
    return this.sight.behind(farthest);
  }
}

/** Writes how a triangle's depth changes across and down the picture, unless it is too thin to say. */
function findSlope(points: Float64Array, a: number, b: number, c: number, out: Float64Array): boolean {
  const ux = points[b] - points[a];
  const uy = points[b + 1] - points[a + 1];
  const vx = points[c] - points[a];
  const vy = points[c + 1] - points[a + 1];
  const area = ux * vy - uy * vx;
  if (!(Math.abs(area) > TINY_AREA)) return false;
  const uz = (points[b + 2] - points[a + 2]) / area;
  const vz = (points[c + 2] - points[a + 2]) / area;
  out[0] = uz * vy - vz * uy;
  out[1] = vz * ux - uz * vx;
  return true;
}
