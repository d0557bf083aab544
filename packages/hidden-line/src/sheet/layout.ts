// Where views go, after ISO 5456-2, and the scales of ISO 5455.

import type { ViewName } from '@zb/geometry';
import { printableArea, type Paper } from '../output/paper';
import type { Point } from '../paths/path';
import { TITLE_HEIGHT } from './title-block';

export const SIDE_VIEWS = ['front', 'top', 'right', 'left', 'bottom', 'back'] as const;
export const SHEET_VIEWS = [...SIDE_VIEWS, 'iso', 'dimetric', 'trimetric'] as const;
export const PROJECTION_ANGLES = ['third', 'first'] as const;
export type ProjectionAngle = (typeof PROJECTION_ANGLES)[number];

/** The column and row of each, in third-angle projection. */
const CELLS: Partial<Record<ViewName, Point>> = {
  front: [0, 0],
  top: [0, -1],
  bottom: [0, 1],
  left: [-1, 0],
  right: [1, 0],
  back: [2, 0],
};

/** In millimetres, before and after a view: across the sheet, and down it. Dimensions and captions go there. */
const ROOM = [
  [17, 7],
  [8, 20],
];

export interface Footprint {
  readonly name: ViewName;
  /** Its width and height at full size, in millimetres. */
  readonly size: Point;
}

/** Views in a grid, so that those of a row or a column line up. */
export class Layout {
  private readonly cells: Point[];
  /** Across, then down: for each column or row, its number and the size of its largest view. */
  private readonly tracks: [index: number, size: number][][];

  constructor(footprints: readonly Footprint[], angle: ProjectionAngle) {
    const cells = footprints.map(({ name }): Point | undefined => {
      const cell = CELLS[name];
      return cell && angle === 'first' && name !== 'back' ? [0 - cell[0], 0 - cell[1]] : cell;
    });
    cells.forEach((cell, i) => (cells[i] = cell ?? freeCell(cells.filter((each) => each !== undefined))));
    this.cells = cells as Point[];
    this.tracks = [0, 1].map((axis) => {
      const sizes = new Map<number, number>();
      this.cells.forEach((cell, i) =>
        sizes.set(cell[axis], Math.max(sizes.get(cell[axis]) ?? 0, footprints[i].size[axis])),
      );
      return [...sizes].sort(([a], [b]) => a - b);
    });
  }

  /** The largest scale at which the views fit; 0 or less if none does. */
  largestScale(paper: Paper): number {
    const scales = [0, 1].map((axis) =>
      this.spare(paper, axis, 0) > 0 ? this.spare(paper, axis, 0) / this.sum(axis) : 0,
    );
    return Math.min(...scales);
  }

  /** The middle of each view, in millimetres from the paper's corner. What is left over is shared out evenly. */
  centres(paper: Paper, scale: number): Point[] {
    const [across, down] = this.tracks.map((tracks, axis) => {
      const [before, after] = ROOM[axis];
      const gap = this.spare(paper, axis, scale) / (tracks.length + 1);
      let reached = (axis ? paper.height - printableArea(paper).height : paper.width - printableArea(paper).width) / 2;
      return new Map(
        tracks.map(([index, size]) => {
          reached += gap + before + size * scale + after;
          return [index, reached - after - (size * scale) / 2];
        }),
      );
    });
    return this.cells.map(([column, row]) => [across.get(column) as number, down.get(row) as number]);
  }

  private sum(axis: number): number {
    return this.tracks[axis].reduce((sum, [, size]) => sum + size, 0);
  }

  private spare(paper: Paper, axis: number, scale: number): number {
    const { width, height } = printableArea(paper);
    const room = this.tracks[axis].length * (ROOM[axis][0] + ROOM[axis][1]);
    return (axis ? height - TITLE_HEIGHT : width) - room - scale * this.sum(axis);
  }
}

/** For a pictorial view: an empty corner of the grid, from the top right, or else a column of its own. */
function freeCell(taken: readonly Point[]): Point {
  const columns = taken.map(([column]) => column).sort((a, b) => b - a);
  const rows = taken.map(([, row]) => row).sort((a, b) => a - b);
  const corners = rows.flatMap((row) => columns.map((column): Point => [column, row]));
  const free = corners.find(([column, row]) => !taken.some((cell) => cell[0] === column && cell[1] === row));
  return free ?? [Math.max(2, ...columns) + 1, rows[0] ?? 0];
}

/** The largest of 1, 2 or 5 times a power of ten that is no more than a scale. */
export function standardScale(largest: number): number {
  const power = Math.floor(Math.log10(largest));
  const digit = [10, 5, 2].find((each) => each * 10 ** power <= largest) ?? 1;
  return Number(`${digit}e${power}`);
}

export function asRatio(scale: number): string {
  return scale < 1 ? `1:${Number((1 / scale).toPrecision(4))}` : `${Number(scale.toPrecision(4))}:1`;
}
