import { distanceAt, forEachSpan, ScreenTriangles, type Counters, type Frame } from '@zb/geometry';
import { SUBPIXELS, type Steps } from '@zb/geometry/internal';
import { Corners, MARGIN, PixelBox } from './convex';

const LEAST_FLOAT32 = 2 ** -126;
const GREATEST_FLOAT32 = 2 ** 127;

/** A span no longer than this is quicker to write by hand than with `fill`. */
const SHORT_SPAN = 24;

/**
 * The picture, to be painted over and over with no regard to depth. Until `finish`, a pixel holds its triangle's index
 * plus one, so that depth is worked out only for the triangles that end on top.
 */
export class Canvas {
  private readonly corners: Corners;
  private readonly box: PixelBox;
  /** a, b, c and the side to keep, for each cut of the next polygon. */
  private cuts: Float64Array;
  private cutCount = 0;
  /** The triangle being painted, and its corners as seen from the corner of `box`. */
  private triangle = 0;
  private readonly shifted: [[number, number, number], [number, number, number], [number, number, number]] = [
    [0, 0, 0],
    [0, 0, 0],
    [0, 0, 0],
  ];
  private painted = 0;
  private writes = 0;

  static *create(frame: Frame): Steps<Canvas> {
    return new Canvas(frame, yield* new ScreenTriangles().project(frame));
  }

  private constructor(
    private readonly frame: Frame,
    readonly triangles: ScreenTriangles,
  ) {
    this.corners = new Corners(frame.meter, 2, 16);
    this.box = new PixelBox(frame.view.width, frame.view.height);
    this.cuts = frame.meter.allocate(Float64Array, 16);
  }

  farthest(triangle: number): number {
    const { reversedZ } = this.triangles;
    return Math.min(reversedZ[3 * triangle], reversedZ[3 * triangle + 1], reversedZ[3 * triangle + 2]);
  }

  nearest(triangle: number): number {
    const { reversedZ } = this.triangles;
    return Math.max(reversedZ[3 * triangle], reversedZ[3 * triangle + 1], reversedZ[3 * triangle + 2]);
  }

  /** False for a triangle whose box holds no pixel centre, or which lies in the far plane, as the background does. */
  mayShow(triangle: number): boolean {
    if (triangle % 4096 === 0) this.frame.meter.checkTime();
    this.corners.count = 0;
    this.corners.addTriangle(this.triangles, triangle);
    return this.box.fit(this.corners, 0, 3) && this.nearest(triangle) > 0;
  }

  /**
   * Keeps the next `paint` to one side, 1 or −1, of the line a × column + b × row + c = 0. Each pixel is on exactly one
   * side, so the pieces of a triangle share out its pixels with no crack and no overlap.
   */
  cut(a: number, b: number, c: number, side: number): void {
    const at = 4 * this.cutCount++;
    const cuts = (this.cuts = this.frame.meter.grow(this.cuts, at + 4));
    cuts[at] = a;
    cuts[at + 1] = b;
    cuts[at + 2] = c;
    cuts[at + 3] = side;
  }

  /** Paints what the cuts leave of a triangle, and forgets them. `polygon` names it in the trace. */
  paint(triangle: number, polygon: number): void {
    const { corners, box, cuts, shifted, triangles } = this;
    this.painted++;
    this.triangle = triangle;

    // The piece's outline serves only to save rows, so each cut errs on the side of keeping too much.
    corners.count = 0;
    corners.addTriangle(triangles, triangle);
    let first = 0;
    for (let at = 0; at < 4 * this.cutCount; at += 4) {
      const count = corners.count - first;
      const slack = cuts[at + 3] * MARGIN * (Math.abs(cuts[at]) + Math.abs(cuts[at + 1]));
      corners.measure(first, count, cuts[at], cuts[at + 1], 0, cuts[at + 2] + slack, 0);
      corners.addSide(first, count, cuts[at + 3]);
      first += count;
    }
    const count = corners.count - first;
    this.frame.trace?.({ kind: 'paint', polygon, id: triangles.ids[triangle], outline: corners.outline(first, count) });

    if (box.fit(corners, first, count)) {
      for (let i = 0; i < 3; i++) {
        shifted[i][0] = triangles.corners[6 * triangle + 2 * i] - box.left * SUBPIXELS;
        shifted[i][1] = triangles.corners[6 * triangle + 2 * i + 1] - box.top * SUBPIXELS;
      }
      forEachSpan(shifted, box.right - box.left + 1, box.bottom - box.top + 1, this.paintSpan);
    }
    this.cutCount = 0;
  }

  private readonly paintSpan = (row: number, from: number, to: number): void => {
    const { cuts, box, frame } = this;
    const y = box.top + row;
    let start = box.left + from;
    let end = box.left + to;
    for (let at = 0; at < 4 * this.cutCount; at += 4) {
      const perColumn = cuts[at];
      const atColumn0 = cuts[at + 1] * y + cuts[at + 2];
      const side = cuts[at + 3];
      if (perColumn === 0) {
        // As at an edge, a centre on the line goes to the piece that is below it.
        if ((atColumn0 || cuts[at + 1] || 1) * side < 0) return;
      } else if (perColumn * side > 0) start = Math.max(start, Math.ceil(-atColumn0 / perColumn));
      else end = Math.min(end, Math.ceil(-atColumn0 / perColumn));
    }
    if (start >= end) return;

    const { ids, width } = frame.visibility;
    const first = (y * width + start) | 0;
    const last = (y * width + end) | 0;
    if (last - first > SHORT_SPAN) ids.fill(this.triangle + 1, first, last);
    else for (let pixel = first; pixel < last; pixel++) ids[pixel] = this.triangle + 1;
    this.writes += last - first;
    if (row % 256 === 255) frame.meter.checkTime();
    frame.trace?.({ kind: 'write', id: this.triangles.ids[this.triangle], y, start: start | 0, end: end | 0 });
  };

  /** Gives each painted pixel its face id and its depth. */
  *finish(): Steps<Counters> {
    const { triangles } = this;
    const { visibility, view, meter } = this.frame;
    const { ids, depth, width, height } = visibility;
    for (let y = 0; y < height; y++) {
      if (meter.shouldYield()) yield;
      for (let x = 0, pixel = y * width; x < width;) {
        const owner = ids[pixel];
        if (owner === 0) {
          x++;
          pixel++;
          continue;
        }
        const id = triangles.ids[owner - 1];
        const farthest = this.farthest(owner - 1);
        const nearest = this.nearest(owner - 1);
        for (; x < width && ids[pixel] === owner; x++, pixel++) {
          // Rounding can take the steep plane of a sliver past its corners.
          const reversedZ = clamp(triangles.reversedZAt(owner - 1, x, y), farthest, nearest);
          ids[pixel] = id;
          depth[pixel] = clamp(distanceAt(view.camera.projection, reversedZ), LEAST_FLOAT32, GREATEST_FLOAT32);
        }
      }
    }
    return { depthTests: 0, writes: this.writes, polygons: this.painted };
  }
}

function clamp(value: number, least: number, greatest: number): number {
  return value < least ? least : value > greatest ? greatest : value;
}
