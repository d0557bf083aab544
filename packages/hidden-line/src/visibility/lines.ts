import { clipLine } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import type { Plane } from '@zb/math';
import { Intervals } from '../intervals';
import { MAX, refuse } from '../work';
import type { Survey } from './survey';

// The fields of a line. Places along it are in pixels from its start in the picture.
/** x, y and depth in the picture, of its start and then of its end. */
export const IN_PICTURE = 0;
export const ALONG_X = 6;
export const ALONG_Y = 7;
export const LENGTH = 8;
/** All that is before the one place, or after the other, is known to be hidden. */
export const OPEN_START = 9;
export const OPEN_END = 10;
/** x, y, z and 1 / w, of its start and then of its end. */
export const IN_WORLD = 11;
export const LINE_SIZE = 19;

/** Is told of a piece of a line, whose two ends are in `ends`, in world space. */
export type PieceVisitor = (ends: Float64Array, isVisible: boolean, label: number, instance: number) => void;

/** Straight lines in a view, each with what is known to be hidden of it. */
export class Lines {
  count = 0;
  fields = new Float64Array(256 * LINE_SIZE);
  /** A corner nearer than this to a line, in pixels, is on it. */
  readonly onLine: number;
  /** For the caller to write a line's two ends in, in world space. */
  readonly ends = new Float64Array(6);
  private readonly labels: number[] = [];
  private readonly instances: number[] = [];
  /** What is hidden between a line's open start and end. */
  private readonly gaps: (Intervals | undefined)[] = [];
  private readonly projected = new Float64Array(6);

  constructor(private readonly survey: Survey) {
    this.onLine = survey.sight.contact / 4;
  }

  /** Adds what `bounds` leave of the line in `ends`, unless it is seen end-on. The label is the caller's own. */
  add(label: number, instance: number, keepHidden: boolean, bounds = this.survey.sight.bounds): void {
    const { ends, projected } = this;
    const { sight, zBounds, work } = this.survey;
    work.tests += 16;
    if (!clipEnds(ends, bounds)) return;
    const startScale = sight.project(ends[0], ends[1], ends[2], projected, 0);
    const endScale = sight.project(ends[3], ends[4], ends[5], projected, 3);
    const across = projected[3] - projected[0];
    const down = projected[4] - projected[1];
    const length = Math.sqrt(across * across + down * down);
    if (!(length > this.onLine)) return;
    const isHidden = zBounds.hides(projected, 2);
    if (isHidden && !keepHidden) return;

    const at = this.count++ * LINE_SIZE;
    if (at === this.fields.length) this.grow();
    const { fields } = this;
    for (let i = 0; i < 6; i++) {
      fields[at + IN_PICTURE + i] = projected[i];
      fields[at + IN_WORLD + (i < 3 ? i : i + 1)] = ends[i];
    }
    fields[at + IN_WORLD + 3] = startScale;
    fields[at + IN_WORLD + 7] = endScale;
    fields[at + ALONG_X] = across / length;
    fields[at + ALONG_Y] = down / length;
    fields[at + OPEN_START] = isHidden ? length : 0;
    fields[at + LENGTH] = fields[at + OPEN_END] = length;
    this.labels.push(label);
    this.instances.push(instance);
    this.gaps.push(undefined);
  }

  /** Whether any of it may yet be visible. */
  isOpen(line: number): boolean {
    return this.fields[line * LINE_SIZE + OPEN_START] < this.fields[line * LINE_SIZE + OPEN_END];
  }

  hide(line: number, start: number, end: number): void {
    const { fields, onLine } = this;
    let openStart = fields[line * LINE_SIZE + OPEN_START];
    let openEnd = fields[line * LINE_SIZE + OPEN_END];
    if (start <= openStart + onLine) openStart = Math.max(openStart, end);
    else if (end >= openEnd - onLine) openEnd = Math.min(openEnd, start);
    else (this.gaps[line] ??= new Intervals(onLine)).add(start, end);

    const gaps = this.gaps[line]?.ends;
    while (gaps?.length && gaps[0] <= openStart + onLine) openStart = Math.max(openStart, gaps.splice(0, 2)[1]);
    while (gaps?.length && gaps[gaps.length - 1] >= openEnd - onLine) openEnd = Math.min(openEnd, gaps.splice(-2)[0]);
    fields[line * LINE_SIZE + OPEN_START] = openStart;
    fields[line * LINE_SIZE + OPEN_END] = openEnd - openStart > onLine ? openEnd : openStart;
  }

  /** Visits each line's visible and hidden pieces, in order. */
  forEachPiece(visit: PieceVisitor): Steps {
    return this.survey.work.over(this.count, (start, end) => {
      for (let line = start; line < end; line++) this.visitLine(line, visit);
      this.survey.work.tests += 16 * (end - start);
    });
  }

  private visitLine(line: number, visit: PieceVisitor): void {
    const { fields, onLine } = this;
    const at = line * LINE_SIZE;
    const length = fields[at + LENGTH];
    const [openStart, openEnd] = [fields[at + OPEN_START], fields[at + OPEN_END]];
    if (!(openStart < openEnd)) return this.visitPiece(line, 0, length, false, visit);
    let reached = openStart > onLine ? openStart : 0;
    if (reached) this.visitPiece(line, 0, reached, false, visit);
    const gaps = this.gaps[line]?.ends;
    for (let i = 0; gaps && i < gaps.length; i += 2) {
      if (gaps[i + 1] - gaps[i] <= onLine) continue;
      this.visitPiece(line, reached, gaps[i], true, visit);
      this.visitPiece(line, gaps[i], (reached = gaps[i + 1]), false, visit);
    }
    const last = openEnd < length - onLine ? openEnd : length;
    this.visitPiece(line, reached, last, true, visit);
    if (last < length) this.visitPiece(line, last, length, false, visit);
  }

  private visitPiece(line: number, start: number, end: number, isVisible: boolean, visit: PieceVisitor): void {
    const { fields, ends } = this;
    const at = line * LINE_SIZE + IN_WORLD;
    const length = fields[line * LINE_SIZE + LENGTH];
    for (let side = 0; side < 6; side += 3) {
      const place = side ? end : start;
      const t = (place * fields[at + 7]) / (place * fields[at + 7] + (length - place) * fields[at + 3]);
      for (let i = 0; i < 3; i++) {
        ends[side + i] = t === 1 ? fields[at + 4 + i] : fields[at + i] + (fields[at + 4 + i] - fields[at + i]) * t;
      }
    }
    visit(ends, isVisible, this.labels[line], this.instances[line]);
  }

  private grow(): void {
    if (this.count > MAX.lines) {
      refuse(
        `The drawing is past the limit of ${MAX.lines} straight pieces.`,
        'Leave out parts or the hidden lines, raise the crease angle, or space the hatching more widely.',
      );
    }
    const fields = new Float64Array(2 * this.fields.length);
    fields.set(this.fields);
    this.fields = fields;
  }
}

/** Cuts the line between two points down to what is inside some planes. False if nothing is. */
export function clipEnds(ends: Float64Array, planes: readonly Plane[]): boolean {
  let isInside = true;
  for (let i = 0; i < planes.length && isInside; i++) {
    const plane = planes[i];
    isInside =
      plane[0] * ends[0] + plane[1] * ends[1] + plane[2] * ends[2] + plane[3] >= 0 &&
      plane[0] * ends[3] + plane[1] * ends[4] + plane[2] * ends[5] + plane[3] >= 0;
  }
  if (isInside) return true;
  const left = clipLine([ends[0], ends[1], ends[2], 1], [ends[3], ends[4], ends[5], 1], planes);
  for (let i = 0; left && i < 6; i++) ends[i] = left[i < 3 ? 0 : 1][i % 3];
  return left !== undefined;
}
