// What a draughtsman adds to the views. All in millimetres on the paper.

import { flattened } from '../output/moves';
import { between, distance, type Arc, type Path, type Point } from '../paths/path';
import type { Box, Notes } from './sheet';

const TEXT = 2.5;
const CAPTION = 3;
/** From a view to its dimension line. */
const OFFSET = 9;
/** How far an extension line or a centre line runs on, and the gap that one leaves. */
const [OVERRUN, GAP] = [2, 1];
/** Half the cross in the middle of a large circle. */
const CROSS = 1.5;
/** A dimension shorter than this has its arrows outside. */
const NARROW = 10;
/** Half the square that a section's letter keeps clear, and how far behind its arrow's tip it may stand, best first. */
const LETTER = 2;
const LETTER_REACHES = [9, 7, 11, 13, 15, 17, 19];
/** Things this near are at the same place. */
const SAME = 0.05;
/** A circle that shows less than this of itself is a rounded corner or the end of a slot. */
const MOST_OF_A_TURN = 1.2 * Math.PI;

/** The points of some paths, with their arcs in full. */
export function outlineOf(paths: readonly Path[], { density }: Notes): Point[] {
  return paths.flatMap((path) => flattened(path).points.map(([x, y]): Point => [x / density, y / density]));
}

/** Below a view for axis 0, and to its left for axis 1. The extension lines start at the outline's nearest extremes. */
export function addDimension(notes: Notes, box: Box, outline: readonly Point[], axis: number, text: string): void {
  const out = axis ? -1 : 1;
  const at = (along: number, across: number): Point => (axis ? [across, along] : [along, across]);
  const edge = axis ? box[0] : box[3];
  const line = edge + out * OFFSET;
  const [start, end] = [box[axis], box[axis + 2]];
  for (const extreme of [start, end]) {
    const touching = outline
      .filter((point) => Math.abs(point[axis] - extreme) < SAME)
      .map((point) => out * point[1 - axis]);
    const from = touching.length ? out * touching.reduce((a, b) => Math.max(a, b)) : edge;
    notes.line('dimensions', at(extreme, from + out * GAP), at(extreme, line + out * OVERRUN));
  }
  const [way, tail] = end - start < NARROW ? [-1, 5] : [1, 0];
  notes.line('dimensions', at(start - tail, line), at(end + tail, line));
  notes.arrow(at(start, line), at(-way, 0));
  notes.arrow(at(end, line), at(way, 0));
  const isCramped = end - start < TEXT * text.length;
  const middle = isCramped ? end + 1 + (TEXT * text.length) / 2 : (start + end) / 2;
  notes.label({
    text,
    at: at(middle, line - GAP),
    height: TEXT,
    isCentred: true,
    isTurned: axis === 1,
    layer: 'dimensions',
  });
}

export function addCaption(notes: Notes, [left, , right, bottom]: Box, text: string, isDimensioned: boolean): void {
  const at: Point = [(left + right) / 2, bottom + OFFSET + (isDimensioned ? 7 : 1)];
  notes.label({ text, at, height: CAPTION, isCentred: true, layer: 'frame' });
}

/** One mark for each centre, which reaches past the largest circle about it. */
export function addCentreMarks(notes: Notes, paths: readonly Path[]): void {
  const inMillimetres = (value: number): number => value / notes.density;
  const circles = gather(
    paths.flatMap(({ arcs = [] }) => arcs),
    ({ centre, radius }) => [...centre, radius].map(inMillimetres),
  ).filter((arcs) => arcs.reduce((sum, { sweep }) => sum + Math.abs(sweep), 0) >= MOST_OF_A_TURN);
  const concentric = gather(
    circles.map(([arc]) => arc),
    ({ centre }) => centre.map(inMillimetres),
  );
  for (const arcs of concentric) {
    const [x, y] = arcs[0].centre.map(inMillimetres);
    const radius = inMillimetres(Math.max(...arcs.map((arc) => arc.radius)));
    const reach = radius + Math.min(OVERRUN, radius);
    const spans =
      reach < 4 * CROSS
        ? [[-reach, reach]]
        : [
            [-reach, -CROSS - GAP],
            [-CROSS, CROSS],
            [CROSS + GAP, reach],
          ];
    for (const [from, to] of spans) notes.line('centres', [x + from, y], [x + to, y]);
    for (const [from, to] of spans) notes.line('centres', [x, y + from], [x, y + to]);
  }
}

/** Groups the arcs whose measures are all the same. */
function gather(arcs: readonly Arc[], measure: (arc: Arc) => number[]): Arc[][] {
  const groups: { measures: number[]; arcs: Arc[] }[] = [];
  for (const arc of arcs.toSorted((a, b) => a.centre[0] - b.centre[0])) {
    const measures = measure(arc);
    const isAlike = (i: number): boolean => groups[i].measures.every((each, k) => Math.abs(each - measures[k]) < SAME);
    let i = groups.length - 1;
    while (i >= 0 && measures[0] - groups[i].measures[0] < SAME && !isAlike(i)) i--;
    if (i >= 0 && isAlike(i)) groups[i].arcs.push(arc);
    else groups.push({ measures, arcs: [arc] });
  }
  return groups.map((group) => group.arcs);
}

/** A chain line along a section that is seen edge-on, with arrows in the unit direction in which the cut is looked at. */
export function addCuttingLine(notes: Notes, from: Point, to: Point, way: Point): void {
  const length = distance(from, to);
  const [long, dot] = [12, 0.5];
  const count = Math.max(1, Math.round(length / (long + dot + 2 * GAP)));
  const period = (length + dot + 2 * GAP) / count;
  const dash = (start: number, end: number): void =>
    notes.line('centres', between(from, to, start / length), between(from, to, end / length));
  for (let i = 1; i <= count; i++) {
    dash((i - 1) * period, i * period - dot - 2 * GAP);
    if (i < count) dash(i * period - dot - GAP, i * period - GAP);
  }
  for (const [x, y] of [from, to]) {
    const behind = (by: number): Point => [x - by * way[0], y - by * way[1]];
    const boxAt = ([across, down]: Point): Box => [across - LETTER, down - LETTER, across + LETTER, down + LETTER];
    const reach = LETTER_REACHES.find((each) => notes.isClear(boxAt(behind(each)))) ?? LETTER_REACHES[0];
    notes.line('dimensions', behind(reach - CAPTION), [x, y]);
    notes.arrow([x, y], way);
    const at: Point = [behind(reach)[0], behind(reach)[1] + CAPTION / 2];
    notes.label({ text: 'A', at, height: CAPTION, isCentred: true, layer: 'dimensions' });
  }
}
