import type { Source } from '../models/source';
import { isText, numberOf, type Row } from './cells';

/** So many rows tell whether the first column holds headings. */
const SAMPLE_ROWS = 64;
const ROW_HEADING = /^(|index|row|id|unnamed: 0|[a-z] ?[/\\] ?[a-z])$/i;

/** Where the heights are, among a table's titles, headings and notes. */
export interface Body {
  readonly rows: readonly Row[];
  readonly firstColumn: number;
}

export function findBody(source: Source, all: readonly Row[]): Body {
  const width =
    all
      .at(-1 - (all.length >> 2))
      ?.cells()
      .filter(Boolean).length ?? 0;
  let [start, end] = [0, all.length];
  while (start < end && isTitle(all[start], width)) start++;
  // A note at the foot.
  while (end > start && all[end - 1].cells().every((cell) => !cell || isText(cell))) end--;
  const rows = all.slice(start, end);
  if (rows.length === 0) return { rows: all, firstColumn: 0 };

  const sample = rows.slice(0, SAMPLE_ROWS).map((row) => row.cells());
  // A table need not start in a sheet's first column. Rows past the sample may start sooner.
  const margin = sample.some((cells) => cells[0])
    ? 0
    : rows.reduce((least, row) => Math.min(least, row.cells().findIndex(Boolean)), Infinity);
  const [top, ...below] = sample.map((cells) => withoutPadding(cells.slice(margin)));
  const above = start > 0 ? withoutPadding(all[start - 1].cells().slice(margin)) : [];
  if (above.join().toLowerCase() === 'x,y,z') {
    source.fail(
      'malformed-file',
      `line ${all[start - 1].line}`,
      'this is a list of points. Give a row of heights for each line of the grid',
    );
  }

  const column = below.map((cells) => cells[0] ?? '');
  const inner = below.flatMap((cells) => cells.slice(1));
  const body = (headingRows: number, headingColumns: number): Body => ({
    rows: rows.slice(headingRows),
    firstColumn: margin + headingColumns,
  });
  const hasNamedRows =
    column.length > 0 && column.every((cell) => isText(cell) && /\p{L}/u.test(cell) && !cell.startsWith('#'));
  if (above.length === top.length && ROW_HEADING.test(above[0])) {
    if (isMonotonic([top[0], ...column])) return body(0, 1);
  }
  if (hasNamedRows) return body(!top[0] || (ROW_HEADING.test(top[0]) && isMonotonic(top.slice(1))) ? 1 : 0, 1);
  if (!top[0] && (countsUp(top.slice(1)) || countsUp(column))) return body(1, 1);
  // An empty or named corner, with numbers that run along and down from it.
  if ((!top[0] || (isText(top[0]) && /^\p{L}/u.test(top[0]))) && isMonotonic(top.slice(1)) && isMonotonic(column)) {
    if (top[0] || (isEven(top.slice(1)) && isEven(column))) return body(1, 1);
    const remedy = 'Write NaN there for a hole, or a word if the first row and column are headings';
    source.fail(
      'malformed-file',
      `line ${rows[0].line}, value ${margin + 1}`,
      `the empty corner is ambiguous. ${remedy}`,
    );
  }
  return body(isCount(top, inner) ? 1 : 0, isCount([top[0], ...column], inner) ? 1 : 0);
}

/** Mostly words, or a word with a few values, such as a date. One bad number does not make a row of heights a title. */
function isTitle(row: Row, width: number): boolean {
  const cells = row.cells().filter(Boolean);
  const words = cells.filter(isText).length;
  return 2 * words > cells.length || (/^\p{L}/u.test(cells[0]) && isText(cells[0]) && 2 * cells.length <= width + 1);
}

function withoutPadding(cells: readonly string[]): string[] {
  return cells.slice(0, cells.findLastIndex(Boolean) + 1);
}

function steps(cells: readonly string[]): number[] {
  return cells.slice(1).map((cell, i) => numberOf(cell) - numberOf(cells[i]));
}

function isMonotonic(cells: readonly string[]): boolean {
  const all = steps(cells);
  return all.length > 0 && all.every((step) => step * all[0] > 0);
}

/** To within the rounding of printed coordinates. */
function isEven(cells: readonly string[]): boolean {
  return steps(cells).every((step, _, [first]) => Math.abs(step / first - 1) < 0.05);
}

/** In whole numbers, from 0 or 1. */
function countsUp(cells: readonly string[]): boolean {
  return cells.length > 2 && /^[01]$/.test(cells[0]) && cells.every((cell, i) => cell === String(Number(cells[0]) + i));
}

/** Whether they count up beside heights that are all written with decimals. */
function isCount(cells: readonly string[], heights: readonly string[]): boolean {
  return countsUp(cells) && heights.length > 0 && !heights.some((cell) => /^[+-]?\d+$/.test(cell));
}
