import { ScreenTriangles } from '@zb/geometry';
import { SUBPIXELS } from '@zb/geometry/internal';

/** Stands for no polygon, edge or slot. */
export const NONE = -1;

/** The first row or column whose centre is at or past a place, given in subpixels. */
export function firstPixelFrom(place: number): number {
  return Math.ceil(place / SUBPIXELS - 0.5) | 0;
}

/** The edge that follows in the same polygon. Edge 3p + i runs clockwise from corner i of polygon p. */
export function nextEdge(edge: number): number {
  return edge % 3 === 2 ? edge - 2 : edge + 1;
}

export function polygonOf(edge: number): number {
  return (edge / 3) | 0;
}

/**
 * Each polygon's id, corners and plane, in the order of the ids. For the textbook's plane Ax + By + Cz + D = 0, the
 * three numbers in `planes` are −A/C, −B/C and −D/C. Depth is reversed: 1 at the near plane and 0 at the far plane.
 */
export class PolygonTable extends ScreenTriangles {
  /** Where an edge starts, in subpixels. */
  xOf(edge: number): number {
    return this.corners[2 * edge];
  }

  yOf(edge: number): number {
    return this.corners[2 * edge + 1];
  }

  /** Polygons run clockwise, so their left edges run up the screen. */
  isLeft(edge: number): boolean {
    return this.yOf(nextEdge(edge)) < this.yOf(edge);
  }

  /** One past the last scan line that crosses the polygon. */
  endLine(polygon: number): number {
    return firstPixelFrom(Math.max(this.yOf(3 * polygon), this.yOf(3 * polygon + 1), this.yOf(3 * polygon + 2)));
  }

  /** Whether the centre of any column of the picture is between the polygon's leftmost and rightmost corners. */
  reachesAColumn(polygon: number, width: number): boolean {
    const a = this.xOf(3 * polygon);
    const b = this.xOf(3 * polygon + 1);
    const c = this.xOf(3 * polygon + 2);
    return Math.max(0, firstPixelFrom(Math.min(a, b, c))) < Math.min(width, firstPixelFrom(Math.max(a, b, c)));
  }

  nearestCorner(polygon: number): number {
    return Math.max(this.reversedZ[3 * polygon], this.reversedZ[3 * polygon + 1], this.reversedZ[3 * polygon + 2]);
  }

  farthestCorner(polygon: number): number {
    return Math.min(this.reversedZ[3 * polygon], this.reversedZ[3 * polygon + 1], this.reversedZ[3 * polygon + 2]);
  }

  /** How a trace names a polygon. */
  describe(polygon: number): { polygon: number; id: number } {
    return { polygon, id: this.ids[polygon] };
  }
}
