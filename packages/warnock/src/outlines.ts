import { pixelCentre, type ScreenTriangles } from '@zb/geometry';
import { insideFrom, type Meter, type Steps, SUBPIXELS } from '@zb/geometry/internal';
import type { Area } from './area';

// How a polygon lies to an area. An area is its pixel centres: nothing between or around them counts.
/** It covers none of the area. */
export const DISJOINT = 0;
/** It lies within the area. */
export const CONTAINED = 1;
/** It lies partly in the area and partly outside. */
export const INTERSECTING = 2;
/** It covers all of the area. */
export const SURROUNDING = 3;

/** Where each polygon is on the screen, in the form that classifies it fastest. Every number is an exact integer. */
export class Outlines {
  /** Left, top, right and bottom of the pixels whose centres are in each polygon's bounding box. */
  private readonly boxes: Int32Array;
  /** a, b and c of three edges each: the pixel in column x and row y is inside one when a × x + b × y + c ≥ 0. */
  private readonly edges: Float64Array;

  static *of({ count, corners }: ScreenTriangles, meter: Meter): Steps<Outlines> {
    const outlines = new Outlines(count, meter);
    yield* meter.inPieces(count, (start, end) => outlines.add(corners, start, end));
    return outlines;
  }

  private constructor(count: number, meter: Meter) {
    this.boxes = meter.allocate(Int32Array, 4 * count);
    this.edges = meter.allocate(Float64Array, 9 * count);
  }

  private add(corners: Int32Array, start: number, end: number): void {
    for (let polygon = start; polygon < end; polygon++) {
      for (let axis = 0; axis < 2; axis++) {
        const p = corners[6 * polygon + axis];
        const q = corners[6 * polygon + 2 + axis];
        const r = corners[6 * polygon + 4 + axis];
        this.boxes[4 * polygon + axis] = Math.ceil(Math.min(p, q, r) / SUBPIXELS - 0.5);
        this.boxes[4 * polygon + 2 + axis] = Math.floor(Math.max(p, q, r) / SUBPIXELS - 0.5);
      }
      for (let side = 0; side < 3; side++) {
        const from = 6 * polygon + 2 * side;
        const to = 6 * polygon + 2 * ((side + 1) % 3);
        this.setEdge(9 * polygon + 3 * side, corners[from], corners[from + 1], corners[to], corners[to + 1]);
      }
    }
  }

  classify(polygon: number, area: Area): number {
    const { boxes, edges } = this;
    const box = 4 * polygon;
    const left = Math.max(area.left, boxes[box]);
    const top = Math.max(area.top, boxes[box + 1]);
    const right = Math.min(area.right, boxes[box + 2]);
    const bottom = Math.min(area.bottom, boxes[box + 3]);
    if (left > right || top > bottom) return DISJOINT;

    // Only the part of the area that is in the box can be covered, so the edges are tried at that part's corners.
    let surrounds = left === area.left && top === area.top && right === area.right && bottom === area.bottom;
    for (let edge = 9 * polygon, end = edge + 9; edge < end; edge += 3) {
      const a = edges[edge];
      const b = edges[edge + 1];
      // A linear function's values at the four corners reach `spread` to either side of their mean. Both are doubled.
      const mean = a * (left + right) + b * (top + bottom) + 2 * edges[edge + 2];
      const spread = Math.abs(a) * (right - left) + Math.abs(b) * (bottom - top);
      if (mean + spread < 0) return DISJOINT;
      if (mean < spread) surrounds = false;
    }
    if (surrounds) return SURROUNDING;
    const isWhole =
      left === boxes[box] && top === boxes[box + 1] && right === boxes[box + 2] && bottom === boxes[box + 3];
    return isWhole ? CONTAINED : INTERSECTING;
  }

  covers(polygon: number, x: number, y: number): boolean {
    const { edges } = this;
    const at = 9 * polygon;
    return (
      edges[at] * x + edges[at + 1] * y + edges[at + 2] >= 0 &&
      edges[at + 3] * x + edges[at + 4] * y + edges[at + 5] >= 0 &&
      edges[at + 6] * x + edges[at + 7] * y + edges[at + 8] >= 0
    );
  }

  /** Scan conversion: the pixels of an area's row that a polygon covers. If there are none, left is past right. */
  span(polygon: number, { left, right }: Area, y: number, out: Area): Area {
    const { edges } = this;
    for (let edge = 9 * polygon, end = edge + 9; edge < end; edge += 3) {
      const a = edges[edge];
      const rest = edges[edge + 1] * y + edges[edge + 2];
      const isLeftOutside = a * left + rest < 0;
      const isRightOutside = a * right + rest < 0;
      if (isLeftOutside && isRightOutside) return out.set(1, y, 0, y);
      if (isLeftOutside) left = Math.ceil(-rest / a) | 0;
      else if (isRightOutside) right = Math.floor(-rest / a) | 0;
    }
    return out.set(left, y, right, y);
  }

  /** The coverage rule's edge function, by pixels, and less 1 where a centre on the edge is the neighbour's. */
  private setEdge(at: number, fromX: number, fromY: number, toX: number, toY: number): void {
    const a = fromY - toY;
    const b = toX - fromX;
    this.edges[at] = a * SUBPIXELS;
    this.edges[at + 1] = b * SUBPIXELS;
    this.edges[at + 2] = a * (pixelCentre(0) - fromX) + b * (pixelCentre(0) - fromY) - insideFrom(b, -a);
  }
}
