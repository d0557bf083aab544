import type { Frame, Outline } from '@zb/geometry';
import type { Meter, Steps } from '@zb/geometry/internal';
import type { Canvas } from '../canvas';
import { Corners, PixelBox, withRoomForPieces } from '../convex';

export const NONE = -1;

/** The sorted triangles of a frame, and after them the pieces that are cut from them. All are convex. */
export class Polygons {
  count = 0;
  /** The triangle that each is, or is part of. */
  triangles = new Int32Array(0);
  /** The least and greatest reversed Z of its corners. */
  farthest = new Float32Array(0);
  nearest = new Float32Array(0);
  /** Where its corners begin, and so where those of the one before it end. */
  starts = new Int32Array(0);
  readonly corners: Corners;
  /** What `extent` found. */
  least = 0;
  greatest = 0;

  /** Pieces come in pairs, the positive side first. For each pair: the polygon that was split, and the line's a, b and c. */
  private splits = new Float64Array(0);
  private readonly firstPiece: number;
  private readonly meter: Meter;
  private readonly box: PixelBox;

  static *of(frame: Frame, canvas: Canvas, order: Uint32Array): Steps<Polygons> {
    const polygons = new Polygons(frame, canvas, order);
    yield* frame.meter.inPieces(order.length, (start, end) => polygons.addTriangles(order, start, end));
    return polygons;
  }

  private constructor(
    { meter, view }: Frame,
    private readonly canvas: Canvas,
    order: Uint32Array,
  ) {
    this.meter = meter;
    this.box = new PixelBox(view.width, view.height);
    this.firstPiece = order.length;
    this.corners = new Corners(meter, 2, 3 * withRoomForPieces(order.length));
    this.reserve(withRoomForPieces(order.length));
  }

  private addTriangles(order: Uint32Array, start: number, end: number): void {
    const { canvas } = this;
    for (let polygon = start; polygon < end; polygon++) {
      const triangle = order[polygon];
      this.corners.addTriangle(canvas.triangles, triangle);
      this.close(triangle);
      this.farthest[polygon] = canvas.farthest(triangle);
      this.nearest[polygon] = canvas.nearest(triangle);
    }
  }

  cornerCount(polygon: number): number {
    return this.starts[polygon + 1] - this.starts[polygon];
  }

  outline(polygon: number): Outline {
    return this.corners.outline(this.starts[polygon], this.cornerCount(polygon));
  }

  /** Valid until the next call; undefined when the polygon can hold no pixel centre. */
  pixelBox(polygon: number): PixelBox | undefined {
    return this.box.fit(this.corners, this.starts[polygon], this.cornerCount(polygon)) ? this.box : undefined;
  }

  /** Sets `least` and `greatest` to the range of ax + by + c over a polygon. */
  extent(polygon: number, a: number, b: number, c: number): void {
    const { coordinates } = this.corners;
    let least = Infinity;
    let greatest = -Infinity;
    for (let at = 2 * this.starts[polygon], end = 2 * this.starts[polygon + 1]; at < end; at += 2) {
      const value = a * coordinates[at] + b * coordinates[at + 1] + c;
      if (value < least) least = value;
      if (value > greatest) greatest = value;
    }
    this.least = least;
    this.greatest = greatest;
  }

  /** Adds the two pieces that the line ax + by + c = 0 makes of a polygon. */
  split(polygon: number, a: number, b: number, c: number): void {
    const at = 2 * (this.count - this.firstPiece);
    this.splits = this.meter.grow(this.splits, at + 4);
    this.splits[at] = polygon;
    this.splits[at + 1] = a;
    this.splits[at + 2] = b;
    this.splits[at + 3] = c;

    this.reserve(this.count + 2);
    const { planes } = this.canvas.triangles;
    const triangle = this.triangles[polygon];
    this.corners.measure(this.starts[polygon], this.cornerCount(polygon), a, b, 0, c, 0);
    for (let side = 1; side >= -1; side -= 2) {
      this.corners.addSide(this.starts[polygon], this.cornerCount(polygon), side);
      const piece = this.close(triangle);
      this.extent(piece, planes[3 * triangle], planes[3 * triangle + 1], planes[3 * triangle + 2]);
      this.farthest[piece] = Math.max(this.least, this.farthest[polygon]);
      this.nearest[piece] = Math.min(this.greatest, this.nearest[polygon]);
    }
  }

  paint(polygon: number): void {
    const { splits, firstPiece, canvas } = this;
    for (let piece = polygon; piece >= firstPiece;) {
      const at = 4 * ((piece - firstPiece) >> 1);
      canvas.cut(splits[at + 1], splits[at + 2], splits[at + 3], (piece - firstPiece) & 1 ? -1 : 1);
      piece = splits[at];
    }
    canvas.paint(this.triangles[polygon], polygon);
  }

  /** Makes a polygon of the corners that were added since the last one. */
  private close(triangle: number): number {
    this.triangles[this.count] = triangle;
    this.starts[this.count + 1] = this.corners.count;
    return this.count++;
  }

  private reserve(count: number): void {
    this.triangles = this.meter.grow(this.triangles, count);
    this.farthest = this.meter.grow(this.farthest, count);
    this.nearest = this.meter.grow(this.nearest, count);
    this.starts = this.meter.grow(this.starts, count + 1);
  }
}
