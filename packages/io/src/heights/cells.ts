import type { Steps } from '@zb/geometry/internal';
import { splitRecord } from '@zb/vendor/csv';
import type { Source } from '../models/source';
import { decodeText } from '../text';

/** Not the `#` of a spreadsheet's error, such as #N/A or #DIV/0!, which would drop its row in silence. */
const COMMENT = /#(?!N\/A|[A-Z/0]+[!?])/;
const NUMBER = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;
const HOLE = /^([+-]?nan|na|#?n\/a|null|none|-+)?$/i;
/** Excel's way of naming the separator. */
const SEPARATOR_LINE = /^"?sep=(.)/i;

/** A line that is not blank. It is split when asked, since a large table's cells would fill memory. */
export interface Row {
  /** From 1. */
  readonly line: number;
  cells(): string[];
}

/** NaN for a cell that is not a number. */
export function numberOf(cell: string): number {
  return NUMBER.test(cell) ? Number(cell.replace(',', '.')) : NaN;
}

export function isHole(cell: string): boolean {
  return HOLE.test(cell);
}

export function isText(cell: string): boolean {
  return !NUMBER.test(cell) && !HOLE.test(cell);
}

export function* readRows(source: Source): Steps<Row[]> {
  const whole = decodeText(source.bytes);
  if (whole.includes('\0')) {
    source.fail('unknown-format', 'line 1', 'this is not UTF-8 text. Save it as UTF-8, or as an image');
  }
  const lines: { line: number; text: string }[] = [];
  let stated: string | undefined;
  for (const [i, raw] of whole.split(/\r\n?|\n/).entries()) {
    const text = raw.split(COMMENT, 1)[0].replaceAll('−', '-').replaceAll('\x1a', '');
    if (lines.length === 0 && SEPARATOR_LINE.test(text)) stated = SEPARATOR_LINE.exec(text)?.[1];
    else if (/[^\s,;|"]/.test(text)) lines.push({ line: i + 1, text });
    if (i % 256 === 0) yield;
  }
  const separator = stated ?? separatorOf(lines.map(({ text }) => text));
  const split = (text: string): string[] =>
    separator === ' ' ? splitRecord(text.trim().replace(/[ \t]+/g, ' '), ' ') : splitRecord(text, separator);
  return lines.map(({ line, text }) => ({ line, cells: () => split(text).map(unquoted) }));
}

/** A quote that follows a space does not open a field. */
function unquoted(cell: string): string {
  const bare = cell.trim();
  return bare.startsWith('"') && bare.endsWith('"') ? bare.slice(1, -1).trim() : bare;
}

/** Told from a late line of numbers, since a title may hold anything. A comma parts values only if nothing else does. */
function separatorOf(lines: readonly string[]): string {
  const numeric = lines.filter((text) => /\d\D+\d/.test(text) && !/\p{L}{4}.*\p{L}{4}/u.test(text.slice(0, 200)));
  const late = numeric.slice(numeric.length >> 1);
  const sample = (late[0] ?? lines.at(-1) ?? '').replace(/"[^"]*"/g, '0');
  const mark = [';', '|'].find((each) => sample.includes(each));
  if (mark) return mark;
  // Tabs that only align columns vary in number, or come with spaces.
  const tabs = (text: string): number => text.split('\t').length;
  if (/\S\t|\t.*\t/.test(sample) && !/\d +[\d.+-]/.test(sample) && late.every((text) => tabs(text) === tabs(sample))) {
    return '\t';
  }
  return sample.includes(',') && !/[\d.]\s+[\d.+-]/.test(sample) ? ',' : ' ';
}
