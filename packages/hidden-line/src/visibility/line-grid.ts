import type { Steps } from '@zb/geometry/internal';
import { Cells } from './cells';
import { IN_PICTURE, LENGTH, LINE_SIZE, type Lines } from './lines';
import type { Survey } from './survey';

const MAX_CELLS = 2 ** 19;

/** Keeps the lists short where there are many long lines. */
const MAX_ENTRIES = 2 ** 24;

/** The lines that are still open, listed in each cell of the picture that they touch. */
export interface LineGrid {
  readonly cells: Cells;
  /** Where each cell's list starts and ends in `entries`. */
  readonly starts: Uint32Array;
  readonly ends: Uint32Array;
  readonly entries: Uint32Array;
  /** No line of a cell is farther than this. */
  readonly farthest: Float64Array;
}

export function* lineGridOf(lines: Lines, { sight, work }: Survey): Steps<LineGrid> {
  const { fields } = lines;
  const open: number[] = [];
  let [left, top, right, bottom, ink] = [sight.view.width, sight.view.height, 0, 0, 0];
  for (let line = 0, at = IN_PICTURE; line < lines.count; line++, at += LINE_SIZE) {
    if (!lines.isOpen(line)) continue;
    open.push(line);
    left = Math.min(left, fields[at], fields[at + 3]);
    right = Math.max(right, fields[at], fields[at + 3]);
    top = Math.min(top, fields[at + 1], fields[at + 4]);
    bottom = Math.max(bottom, fields[at + 1], fields[at + 4]);
    ink += fields[at + LENGTH];
  }
  const affordable = ((right - left + 1) * (bottom - top + 1) * MAX_ENTRIES ** 2) / (2 * ink + 1) ** 2;
  const count = Math.max(1, Math.min(2 * open.length, MAX_CELLS, affordable));
  const cells = new Cells([left, top, right, bottom], count, sight.contact);
  const starts = new Uint32Array(cells.columns * cells.rows + 1);
  const farthest = new Float64Array(starts.length).fill(-Infinity);

  // The cells of each line, found once: the line, then a first and last cell for each row.
  const runs: number[] = [];
  const corners = new Float64Array(6);
  yield* work.over(open.length, (start, end) => {
    for (let i = start; i < end; i++) {
      for (let field = 0; field < 6; field++) corners[field] = fields[open[i] * LINE_SIZE + IN_PICTURE + field];
      const depth = Math.max(corners[2], corners[5]);
      cells.cover(corners, 2);
      for (let row = cells.firstRow; row <= cells.lastRow; row++) {
        const first = row * cells.columns + cells.first[row];
        const last = row * cells.columns + cells.last[row];
        runs.push(open[i], first, last);
        for (let cell = first; cell <= last; cell++) {
          starts[cell + 1]++;
          if (depth > farthest[cell]) farthest[cell] = depth;
        }
      }
      work.tests += cells.lastRow - cells.firstRow + 8;
    }
  });
  for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
  const ends = starts.slice();
  const entries = new Uint32Array(starts[starts.length - 1]);
  yield* work.over(runs.length / 3, (start, end) => {
    for (let at = start * 3; at < end * 3; at += 3) {
      for (let cell = runs[at + 1]; cell <= runs[at + 2]; cell++) entries[ends[cell]++] = runs[at];
    }
  });
  return { cells, starts, ends, entries, farthest };
}
