import type { HeightGrid } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { COORDINATE_RULE, isCoordinate } from '../models/attributes';
import type { Source } from '../models/source';
import { quote } from '../quote';
import { isHole, numberOf, readRows } from './cells';
import { findBody } from './headings';

const GROUPED = /^[+-]?\d{1,3}([\s,.']\d{3})+([.,]\d+)?$/;
/** Its comma could be a decimal mark, or could group thousands. */
const PERHAPS_THOUSANDS = /^[+-]?[1-9]\d{0,2},\d{3}$/;

/** Rows of numbers, as programs and spreadsheets write them. A hole is NaN. */
export function* readHeightTable(source: Source): Steps<HeightGrid> {
  const { rows, firstColumn } = findBody(source, yield* readRows(source));
  const marks = new DecimalMarks(source);
  const values: Float64Array[] = [];
  // Empty cells at the end of a row are holes where another row goes on, and otherwise a spreadsheet's padding.
  let columns = 0;
  for (const row of rows) {
    const cells = row.cells().slice(firstColumn);
    columns = Math.max(columns, cells.findLastIndex(Boolean) + 1);
    const heights = Float64Array.from(cells, (cell, column) => {
      const place = (): string => `line ${row.line}, value ${firstColumn + column + 1}`;
      const height = numberOf(cell);
      if (Number.isNaN(height)) {
        if (isHole(cell)) return NaN;
        const remedy = GROUPED.test(cell) ? 'Do not group thousands' : 'Write NaN for a hole';
        source.fail('malformed-file', place(), `${quote(cell)} is not a number. ${remedy}`);
      }
      if (!isCoordinate(height)) source.fail('malformed-file', place(), COORDINATE_RULE);
      marks.note(cell, place);
      return height;
    });
    values.push(heights);
    yield;
  }
  marks.check();
  const short = values.findIndex(({ length }) => length < columns);
  if (short >= 0) {
    const odd = short || values.findIndex(({ length }) => length >= columns);
    const problem = `it has ${values[odd].length} heights, but the first row has ${Math.min(values[0].length, columns)}`;
    source.fail('malformed-file', `line ${rows[odd].line}`, problem);
  }
  const heights = new Float64Array(columns * values.length);
  values.forEach((row, i) => heights.set(row.subarray(0, columns), i * columns));
  if (heights.length > 0 && heights.every(Number.isNaN))
    source.fail('malformed-file', 'table', 'every height is a hole');
  return { columns, rows: values.length, heights };
}

/** Refuses a file in which a comma within a number is not plainly a decimal mark. */
class DecimalMarks {
  private firstComma?: { word: string; place: string };
  private hasDecimalComma = false;
  private hasPoint = false;

  constructor(private readonly source: Source) {}

  note(word: string, place: () => string): void {
    this.hasPoint ||= word.includes('.');
    if (!word.includes(',')) return;
    this.firstComma ??= { word, place: place() };
    this.hasDecimalComma ||= !PERHAPS_THOUSANDS.test(word);
  }

  check(): void {
    if (!this.firstComma || (this.hasDecimalComma && !this.hasPoint)) return;
    const { word, place } = this.firstComma;
    const problem = `the comma in ${quote(word)} is ambiguous. Write decimals with a point, and do not group thousands`;
    this.source.fail('malformed-file', place, problem);
  }
}
