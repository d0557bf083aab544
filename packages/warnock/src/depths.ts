// Depth is reversed here: the greater, the nearer. It is compared as float32, the precision that the vertices have, so
// that the last bits of a float64 do not break the tie between two copies of a face.

import type { ScreenTriangles } from '@zb/geometry';
import type { Area } from './area';

function nearestVertex({ reversedZ }: ScreenTriangles, polygon: number): number {
  return Math.max(reversedZ[3 * polygon], reversedZ[3 * polygon + 1], reversedZ[3 * polygon + 2]);
}

function farthestVertex({ reversedZ }: ScreenTriangles, polygon: number): number {
  return Math.min(reversedZ[3 * polygon], reversedZ[3 * polygon + 1], reversedZ[3 * polygon + 2]);
}

/** On the polygon's plane, which goes on past its edges. */
export function planeZ(polygons: ScreenTriangles, polygon: number, x: number, y: number): number {
  return Math.fround(polygons.reversedZAt(polygon, x, y));
}

/** At a pixel that the polygon covers. Rounding must not take a steep sliver past its own vertices. */
export function pixelZ(polygons: ScreenTriangles, polygon: number, x: number, y: number): number {
  const reversedZ = planeZ(polygons, polygon, x, y);
  return Math.min(Math.max(reversedZ, farthestVertex(polygons, polygon)), nearestVertex(polygons, polygon));
}

/** A surrounding polygon, with its depths at the four corners of the area. */
export class Surrounder {
  depthTests = 0;
  private polygon = 0;
  private topLeft = 0;
  private topRight = 0;
  private bottomLeft = 0;
  private bottomRight = 0;
  private farthestCorner = 0;

  constructor(private readonly polygons: ScreenTriangles) {}

  set(polygon: number, { left, top, right, bottom }: Area): void {
    const { polygons } = this;
    this.polygon = polygon;
    this.topLeft = planeZ(polygons, polygon, left, top);
    this.topRight = planeZ(polygons, polygon, right, top);
    this.bottomLeft = planeZ(polygons, polygon, left, bottom);
    this.bottomRight = planeZ(polygons, polygon, right, bottom);
    this.farthestCorner = Math.min(this.topLeft, this.topRight, this.bottomLeft, this.bottomRight);
  }

  /** This catches a small, steep polygon far behind, whose plane comes out in front at some corner. */
  hidesNearestVertex(other: number): boolean {
    return this.beats(this.farthestCorner, other, nearestVertex(this.polygons, other));
  }

  /** Both are planes, so what holds at the corners holds between them. */
  hidesAtCorners(other: number, { left, top, right, bottom }: Area): boolean {
    const { polygons } = this;
    return (
      this.beats(this.topLeft, other, planeZ(polygons, other, left, top)) &&
      this.beats(this.bottomRight, other, planeZ(polygons, other, right, bottom)) &&
      this.beats(this.topRight, other, planeZ(polygons, other, right, top)) &&
      this.beats(this.bottomLeft, other, planeZ(polygons, other, left, bottom))
    );
  }

  /** Polygons are numbered in the order of their ids, and the lower id wins a tie. */
  private beats(reversedZ: number, other: number, otherZ: number): boolean {
    this.depthTests++;
    return reversedZ > otherZ || (reversedZ === otherZ && this.polygon < other);
  }
}
