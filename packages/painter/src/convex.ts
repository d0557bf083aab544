// Convex polygons, as runs of coordinates in a flat array. On the screen they are measured in columns and rows, so that
// pixel centres have whole coordinates.

import type { Outline, ScreenTriangles } from '@zb/geometry';
import { SUBPIXELS, type Meter } from '@zb/geometry/internal';

/** In pixels: far more than the rounding of a cut, and less than the step that vertices snap to. */
export const MARGIN = 1 / 1024;

/** Room for so many polygons and some pieces, which saves most scenes from doubling their largest arrays. */
export function withRoomForPieces(polygons: number): number {
  return polygons + (polygons >> 3) + 16;
}

/** The corners of many polygons. A polygon is the index of its first corner, and a count. */
export class Corners {
  count = 0;
  coordinates: Float64Array;
  /** Of the polygon that was last measured. */
  private distances: Float64Array;

  constructor(
    private readonly meter: Meter,
    private readonly dimensions: 2 | 3,
    capacity: number,
  ) {
    this.coordinates = meter.allocate(Float64Array, dimensions * capacity);
    this.distances = meter.allocate(Float64Array, 8);
  }

  /** Adds the three corners of a triangle on the screen. There must be room for them. */
  addTriangle({ corners }: ScreenTriangles, triangle: number): void {
    for (let i = 0; i < 6; i++) this.coordinates[2 * this.count + i] = corners[6 * triangle + i] / SUBPIXELS - 0.5;
    this.count += 3;
  }

  /** Gets a polygon ready to be cut where ax + by + cz + d = 0. A corner within `thickness` of that lies on the cut. */
  measure(first: number, count: number, a: number, b: number, c: number, d: number, thickness: number): void {
    const { coordinates, dimensions } = this;
    const distances = (this.distances = this.meter.grow(this.distances, count));
    for (let i = 0, at = dimensions * first; i < count; i++, at += dimensions) {
      const distance =
        a * coordinates[at] + b * coordinates[at + 1] + (dimensions > 2 ? c * coordinates[at + 2] : 0) + d;
      distances[i] = Math.abs(distance) > thickness ? distance : 0;
    }
  }

  /** Adds the part of the measured polygon that is on one side of the cut, 1 or −1, and returns its number of corners. */
  addSide(first: number, count: number, side: number): number {
    const { distances, dimensions } = this;
    const all = (this.coordinates = this.meter.grow(this.coordinates, dimensions * (this.count + 2 * count)));
    const before = this.count;
    for (let i = 0; i < count; i++) {
      const next = i + 1 < count ? i + 1 : 0;
      const from = dimensions * (first + i);
      const to = dimensions * (first + next);
      if (side * distances[i] >= 0) {
        const at = dimensions * this.count++;
        for (let axis = 0; axis < dimensions; axis++) all[at + axis] = all[from + axis];
      }
      if (distances[i] > 0 ? distances[next] < 0 : distances[i] < 0 && distances[next] > 0) {
        const t = distances[i] / (distances[i] - distances[next]);
        const at = dimensions * this.count++;
        for (let axis = 0; axis < dimensions; axis++) {
          all[at + axis] = all[from + axis] + t * (all[to + axis] - all[from + axis]);
        }
      }
    }
    return this.count - before;
  }

  /** For a trace. */
  outline(first: number, count: number): Outline {
    const { coordinates } = this;
    return Array.from({ length: count }, (_, i) => [
      coordinates[2 * (first + i)] + 0.5,
      coordinates[2 * (first + i) + 1] + 0.5,
    ]);
  }

  release(): void {
    this.meter.release(this.coordinates, this.distances);
  }
}

/** The first and last columns and rows of the picture in which a polygon may hold a pixel centre. */
export class PixelBox {
  left = 0;
  right = 0;
  top = 0;
  bottom = 0;

  constructor(
    private readonly width: number,
    private readonly height: number,
  ) {}

  /** Returns whether there are any. */
  fit({ coordinates }: Corners, first: number, count: number): boolean {
    let minX = this.width;
    let minY = this.height;
    let maxX = -1;
    let maxY = -1;
    for (let at = 2 * first; at < 2 * (first + count); at += 2) {
      const x = coordinates[at];
      const y = coordinates[at + 1];
      if (x < minX) minX = x;
      if (x > maxX) maxX = x;
      if (y < minY) minY = y;
      if (y > maxY) maxY = y;
    }
    this.left = Math.max(0, Math.ceil(minX - MARGIN) | 0);
    this.top = Math.max(0, Math.ceil(minY - MARGIN) | 0);
    this.right = Math.min(this.width - 1, Math.floor(maxX + MARGIN) | 0);
    this.bottom = Math.min(this.height - 1, Math.floor(maxY + MARGIN) | 0);
    return this.left <= this.right && this.top <= this.bottom;
  }
}
