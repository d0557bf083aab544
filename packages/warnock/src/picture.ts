import { distanceAt, type Frame, type ScreenTriangles } from '@zb/geometry';
import type { Area } from './area';
import { pixelZ } from './depths';

/** Takes the pixels of settled areas. Each is written once, and none is ever read. */
export class Picture {
  writes = 0;

  constructor(
    private readonly frame: Frame,
    private readonly polygons: ScreenTriangles,
  ) {}

  /** Gives a polygon the pixels of row `y` from `left` to `right`, inclusive. It must cover them. */
  writeRow(polygon: number, { left, right }: Area, y: number): void {
    const { polygons } = this;
    const { visibility, view, trace } = this.frame;
    const { width, ids, depth } = visibility;
    const { projection } = view.camera;

    // What lies on the far plane itself is background, as in a Z-buffer. By the top-left rule, only a row's start can.
    while (left <= right && pixelZ(polygons, polygon, left, y) === 0) left++;
    if (left > right) return;

    const id = polygons.ids[polygon];
    for (let x = left, pixel = y * width + left; x <= right; x++, pixel++) {
      ids[pixel] = id;
      depth[pixel] = distanceAt(projection, pixelZ(polygons, polygon, x, y));
    }
    this.writes += right - left + 1;
    trace?.({ kind: 'write', id, y, start: left, end: right + 1 });
  }
}
