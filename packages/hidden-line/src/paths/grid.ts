import type { Point } from './path';

/** Square cells over a set of points, each listing the items that were put in it. */
export class Grid {
  readonly cellSize: number;
  private readonly left: number;
  private readonly top: number;
  private readonly side: number;
  private readonly cells: (number[] | undefined)[];

  /** It has about as many cells as there are points. What lies beyond them falls in the outermost cells. */
  constructor(lists: readonly (readonly Point[])[]) {
    let [left, top, right, bottom, count] = [Infinity, Infinity, -Infinity, -Infinity, 0];
    for (const points of lists) {
      for (let i = 0; i < points.length; i++, count++) {
        left = Math.min(left, points[i][0]);
        right = Math.max(right, points[i][0]);
        top = Math.min(top, points[i][1]);
        bottom = Math.max(bottom, points[i][1]);
      }
    }
    this.left = left;
    this.top = top;
    this.side = Math.ceil(Math.sqrt(count));
    this.cellSize = Math.max(right - left, bottom - top, 1) / this.side;
    this.cells = new Array<number[] | undefined>(this.side ** 2).fill(undefined);
  }

  add(item: number, from: Point, to = from): void {
    this.forEachCell(from, to, 0, (cell) => (this.cells[cell] ??= []).push(item));
  }

  remove(item: number, at: Point): void {
    this.forEachCell(at, at, 0, (cell) => this.cells[cell]?.splice(this.cells[cell].indexOf(item), 1));
  }

  /** Visits every item within reach of a line segment, and some more, perhaps several times. */
  near(from: Point, to: Point, reach: number, visit: (item: number) => void): void {
    this.forEachCell(from, to, reach, (cell) => {
      const items = this.cells[cell];
      if (items) for (let i = 0; i < items.length; i++) visit(items[i]);
    });
  }

  private index(offset: number): number {
    return Math.max(0, Math.min(this.side - 1, Math.floor(offset / this.cellSize)));
  }

  private forEachCell(from: Point, to: Point, reach: number, visit: (cell: number) => void): void {
    const { left, top, cellSize } = this;
    const a = from[0] < to[0] ? from : to;
    const b = from[0] < to[0] ? to : from;
    const run = b[0] - a[0];
    const rise = b[1] - a[1];
    const first = this.index(a[0] - reach - left);
    const last = this.index(b[0] + reach - left);
    for (let column = first; column <= last; column++) {
      const x = left + column * cellSize - a[0];
      const enter = a[1] + (column === first || !run ? 0 : rise * Math.max(0, (x - reach) / run));
      const leave = a[1] + (column === last || !run ? rise : rise * Math.min(1, (x + cellSize + reach) / run));
      const lastRow = this.index(Math.max(enter, leave) + reach - top);
      for (let row = this.index(Math.min(enter, leave) - reach - top); row <= lastRow; row++) {
        visit(column * this.side + row);
      }
    }
  }
}
