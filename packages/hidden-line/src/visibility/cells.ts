/** Left, top, right and bottom, in pixels. */
export type Rectangle = readonly [number, number, number, number];

/** Square cells over part of the picture, and conservative rasterization on them. */
export class Cells {
  readonly left: number;
  readonly top: number;
  readonly size: number;
  readonly columns: number;
  readonly rows: number;

  // What `cover` found: the rows, and the first and last column in each.
  firstRow = 0;
  lastRow = 0;
  readonly first: Int32Array;
  readonly last: Int32Array;

  /** There are about `count` of them. Whatever comes within `pad` of a cell touches it. */
  constructor(
    [left, top, right, bottom]: Rectangle,
    count: number,
    readonly pad: number,
  ) {
    const [width, height] = [Math.max(1, right - left), Math.max(1, bottom - top)];
    this.left = left;
    this.top = top;
    this.size = Math.max(Math.sqrt((width * height) / count), Math.max(width, height) / count, 64 * pad);
    this.columns = Math.floor(width / this.size) + 1;
    this.rows = Math.floor(height / this.size) + 1;
    this.first = new Int32Array(this.rows);
    this.last = new Int32Array(this.rows);
  }

  /** Finds the cells that a convex polygon or a line touches, and perhaps a few more. Corners are x, y and depth. */
  cover(corners: Float64Array, count: number): void {
    const { first, last, pad, left, top } = this;
    const scale = 1 / this.size;
    let minX = corners[0];
    let maxX = minX;
    let minY = corners[1];
    let maxY = minY;
    for (let at = 3; at < count * 3; at += 3) {
      const x = corners[at];
      const y = corners[at + 1];
      if (x < minX) minX = x;
      else if (x > maxX) maxX = x;
      if (y < minY) minY = y;
      else if (y > maxY) maxY = y;
    }
    const firstColumn = atLeastZero((minX - pad - left) * scale);
    const lastColumn = atMost((maxX + pad - left) * scale, this.columns - 1);
    const firstRow = (this.firstRow = atLeastZero((minY - pad - top) * scale));
    const lastRow = (this.lastRow = firstColumn > lastColumn ? -1 : atMost((maxY + pad - top) * scale, this.rows - 1));
    const isSmall = lastRow - firstRow < 2 || lastColumn - firstColumn < 2;
    for (let row = firstRow; row <= lastRow; row++) {
      first[row] = isSmall ? firstColumn : lastColumn + 1;
      last[row] = isSmall ? lastColumn : -1;
    }
    if (isSmall) return;
    for (let at = count === 2 ? 3 : 0, before = count === 2 ? 0 : count * 3 - 3; at < count * 3; before = at, at += 3) {
      if (corners[at + 1] < corners[before + 1]) this.widen(corners, at, before);
      else this.widen(corners, before, at);
    }
  }

  /** Takes in the cells of one side of a polygon. */
  private widen(corners: Float64Array, upper: number, lower: number): void {
    const { first, last } = this;
    const scale = 1 / this.size;
    const pad = this.pad * scale;
    const x0 = (corners[upper] - this.left) * scale;
    const y0 = (corners[upper + 1] - this.top) * scale;
    const x1 = (corners[lower] - this.left) * scale;
    const y1 = (corners[lower + 1] - this.top) * scale;
    const slope = (x1 - x0) / (y1 - y0);
    const lastColumn = this.columns - 1;
    for (let row = atLeastZero(y0 - pad), end = atMost(y1 + pad, this.lastRow); row <= end; row++) {
      const enter = row - pad > y0 && y1 > y0 ? x0 + (row - pad - y0) * slope : x0;
      const leave = row + 1 + pad < y1 && y1 > y0 ? x0 + (row + 1 + pad - y0) * slope : x1;
      const low = atLeastZero((enter < leave ? enter : leave) - pad);
      const high = atMost((enter < leave ? leave : enter) + pad, lastColumn);
      if (low < first[row]) first[row] = low;
      if (high > last[row]) last[row] = high;
    }
  }
}

function atLeastZero(place: number): number {
  return place > 0 ? (place < 2 ** 30 ? place | 0 : 2 ** 30) : 0;
}

function atMost(place: number, limit: number): number {
  return place >= 0 ? (place < limit ? place | 0 : limit) : -1;
}
