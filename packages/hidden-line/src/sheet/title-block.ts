import { printableArea, type Paper } from '../output/paper';
import type { Point } from '../paths/path';
import type { Notes } from './sheet';

// In millimetres.
const WIDTH = 128;
const ROW = 11;
export const TITLE_HEIGHT = 2 * ROW;
const [HEADING, VALUE, TITLE, LEAST_TITLE] = [1.5, 3, 4, 1.8];
const INSET = 2;

/** How wide a letter may be on average, for capitals of height 1. Those of East Asia are twice as wide. */
const LETTER_WIDTH = 0.85;

export interface TitleBlock {
  readonly title: string;
  readonly scale: string;
  readonly units: string;
  readonly size: string;
  readonly isFirstAngle: boolean;
}

/** The frame along the margins, and the title block in its lower right corner. */
export function addFrame(notes: Notes, paper: Paper, { title, scale, units, size, isFirstAngle }: TitleBlock): void {
  const area = printableArea(paper);
  const margin = (paper.width - area.width) / 2;
  const [right, bottom] = [paper.width - margin, paper.height - margin];
  notes.line('frame', [margin, margin], [right, margin], [right, bottom], [margin, bottom], [margin, margin]);

  const width = Math.min(WIDTH, area.width);
  const [left, top, middle] = [right - width, bottom - TITLE_HEIGHT, bottom - ROW];
  const column = width / 4;
  notes.line('frame', [left, bottom], [left, top], [right, top]);
  notes.line('frame', [left, middle], [right - column, middle]);
  for (const i of [1, 2, 3])
    notes.line('frame', [left + i * column, i === 3 ? top : middle], [left + i * column, bottom]);

  const field = (heading: string, text: string, [x, y]: Point, height: number): void => {
    notes.label({ text: heading, at: [x + INSET, y + 1.3 + HEADING], height: HEADING, layer: 'frame' });
    if (text) notes.label({ text, at: [x + INSET, y + ROW - 2.3], height, layer: 'frame' });
  };
  const [fitted, height] = fit(title, 3 * column - 2 * INSET);
  field('TITLE', fitted, [left, top], height);
  field('SCALE', scale, [left, middle], VALUE);
  field('UNITS', units, [left + column, middle], VALUE);
  field('SIZE', size, [left + 2 * column, middle], VALUE);
  field(isFirstAngle ? 'FIRST ANGLE' : 'THIRD ANGLE', '', [right - column, top], VALUE);
  addProjectionSymbol(notes, [right - column / 2, middle + 2], Math.min(4.5, column / 6), isFirstAngle);
}

/** Shrinks a title to a width, and past that cuts it short. */
function fit(title: string, width: number): [text: string, height: number] {
  const letters = [...title.slice(0, 1000)];
  const widths = letters.map((letter) => LETTER_WIDTH * (letter > '\u2e7f' ? 2 : /\p{Lu}/u.test(letter) ? 1.2 : 1));
  const total = widths.reduce((sum, each) => sum + each, 0);
  if (total * LEAST_TITLE <= width) return [title, Math.min(TITLE, width / total)];
  let left = width / LEAST_TITLE - 2 * LETTER_WIDTH;
  return [`${letters.filter((_, i) => (left -= widths[i]) >= 0).join('')}...`, LEAST_TITLE];
}

/** A cut-off cone, and the view of its small end: beside that end in third angle, and beyond the other in first. */
function addProjectionSymbol(notes: Notes, [x, y]: Point, radius: number, isFirstAngle: boolean): void {
  const offset = (isFirstAngle ? 1.3 : -1.3) * radius;
  const [small, large] = [x - offset - radius, x - offset + radius];
  const start: Point = [small, y - radius / 2];
  notes.line('frame', start, [large, y - radius], [large, y + radius], [small, y + radius / 2], start);
  notes.circle('frame', [x + offset, y], radius);
  notes.circle('frame', [x + offset, y], radius / 2);
  notes.line('centres', [x - 2.6 * radius, y], [x + 2.6 * radius, y]);
  notes.line('centres', [x + offset, y - 1.3 * radius], [x + offset, y + 1.3 * radius]);
}
