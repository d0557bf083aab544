// The methods that paint whole polygons, as they come or in the order of a list.

import type { VNode } from 'preact';
import { Figures, Panel } from '../../../ui/page';
import { count, digits } from '../../../ui/words';
import { chip, excerpt, faintShapes, reached, shape, written, type Lesson } from '../lesson';
import type { Moment, StepOf } from '../moment';

type Listed = StepOf<'depth-sort'>['list'][number];

interface SortedList {
  /** Those that wait to be painted, from the head. */
  readonly waiting: readonly Listed[];
  /** Every polygon and piece so far, by its number. */
  readonly known: ReadonlyMap<number, Listed>;
  /** The head, and whatever has been moved ahead of it. The last is P. */
  readonly marked: readonly number[];
}

export function sortedList({ past }: Moment): SortedList {
  const known = new Map<number, Listed>();
  const left = new Set<number>();
  let marked: number[] = [];
  const leave = (polygon: number): void => {
    left.delete(polygon);
    if (marked.includes(polygon)) marked = marked.slice(0, marked.indexOf(polygon));
  };
  for (const step of past) {
    if (step.kind === 'newell-head') marked = [step.p];
    if (step.kind === 'newell-move') marked.push(step.q);
    if (step.kind === 'paint' || step.kind === 'newell-split') leave(step.polygon);
    for (const added of step.kind === 'depth-sort' ? step.list : step.kind === 'newell-split' ? step.pieces : []) {
      known.set(added.polygon, added);
      left.add(added.polygon);
    }
  }
  const waiting = [...known.values()]
    .filter(({ polygon }) => left.has(polygon))
    .sort((a, b) => marked.indexOf(b.polygon) - marked.indexOf(a.polygon) || b.farthest - a.farthest);
  return { waiting, known, marked };
}

function listPanel(moment: Moment): VNode {
  const { waiting, marked } = sortedList(moment);
  const splits = moment.all('newell-split');
  const parents = new Map(splits.flatMap(({ polygon, pieces }) => pieces.map((piece) => [piece.polygon, polygon])));
  const q = (moment.now('newell-test') ?? moment.now('newell-move'))?.q;
  const rows = waiting.map(({ polygon, id, farthest, nearest }, place) => {
    const role = polygon === q ? 'Q' : polygon === marked.at(-1) ? 'P' : marked.includes(polygon) && 'marked';
    const note = [role, parents.has(polygon) && `from #${parents.get(polygon)}`].filter(Boolean).join(', ');
    return {
      state: place ? undefined : ('current' as const),
      cells: [`#${polygon}`, chip(moment, id), digits(farthest, 4), digits(nearest, 4), note],
    };
  });
  return (
    <Panel title="The list, from back to front">
      <Figures
        of={{
          Waiting: count(waiting.length),
          Painted: count(moment.painted.length),
          Splits: count(splits.length),
        }}
      />
      {excerpt('Sorted list', ['Polygon', 'Face', 'Farthest', 'Nearest', 'Note'], rows)}
    </Panel>
  );
}

const listMarks: Lesson['marks'] = (moment) => {
  const { waiting, known, marked } = sortedList(moment);
  const isPainting = moment.now('paint') ?? moment.now('write');
  const rivals = moment.now('newell-split')?.pieces.map(({ polygon }) => polygon) ??
    moment.now('newell-cycle')?.polygons ?? [moment.now('newell-test')?.q ?? -1];
  return [
    faintShapes(known.size ? waiting : moment.all('polygon')),
    shape((moment.now('polygon') ?? (isPainting ? moment.last('paint') : known.get(marked.at(-1) ?? -1)))?.outline),
    rivals.map((polygon) => shape(known.get(polygon)?.outline, 'rival')),
  ];
};

const sorted = ({ list }: StepOf<'depth-sort'>): string =>
  `${count(list.length)} polygons are sorted by their farthest corners.`;
export const painted = ({ polygon, id }: StepOf<'paint'>): string =>
  `Polygon #${polygon}, of face ${id}, is next, and will cover whatever is there.`;

export const backFaces: Lesson = {
  code: `leave out each polygon that faces away
project the others
for each of those, as it comes:
  paint its pixels`,
  narrate: {
    'back-face': ({ id }) => [1, `Face ${id} runs clockwise on the screen, so it faces away.`],
    polygon: (step) => [2, reached(step)],
    paint: (step) => [3, painted(step)],
    write: (step) => [4, written(step)],
  },
  marks: (moment) => [
    faintShapes(moment.all('polygon')),
    shape(moment.now('back-face')?.outline, 'rival'),
    shape((moment.now('polygon') ?? moment.last('paint'))?.outline),
  ],
  structures: (moment) => (
    <Panel title="Polygons">
      <Figures
        of={{
          'Left out': count(moment.all('back-face').length),
          Kept: count(moment.all('polygon').length),
          Painted: count(moment.painted.length),
        }}
      />
      <p class="aside">This is enough for one convex solid. Try the Convex scene, then the Concave one.</p>
    </Panel>
  ),
};

export const painter: Lesson = {
  code: `project each polygon
sort them by their farthest corners
for each polygon, from back to front:
  paint its pixels`,
  narrate: {
    polygon: (step) => [1, reached(step)],
    'depth-sort': (step) => [2, sorted(step)],
    paint: (step) => [3, painted(step)],
    write: (step) => [4, written(step)],
  },
  marks: listMarks,
  structures: listPanel,
};

const TESTS = [
  'all five tests fail',
  'they are apart in x',
  'they are apart in y',
  'P is behind Q’s plane',
  'Q is in front of P’s plane',
  'their outlines do not overlap',
];

export const newell: Lesson = {
  code: `project the polygons; sort by farthest corner
take P, the head of the list
  test each Q that overlaps it in depth
    if Q is behind P: mark it; make it P
    if Q was marked: there is a cycle
    in a cycle, or if they cross: split one
  if no Q is in the way: paint P`,
  narrate: {
    polygon: (step) => [1, reached(step)],
    'depth-sort': (step) => [1, sorted(step)],
    'newell-head': ({ p }) => [2, `P is polygon #${p}.`],
    'newell-group': ({ p, settledBy }) => [3, `P = #${p} is clear of a whole group: ${TESTS[settledBy]}.`],
    'newell-test': ({ p, q, settledBy }) => [3, `P = #${p} against Q = #${q}: ${TESTS[settledBy]}.`],
    'newell-move': ({ p, q }) => [4, `#${q} is behind #${p}, so it moves to the head.`],
    'newell-cycle': ({ polygons }) => [5, `#${polygons.join(', #')} wait for each other in a ring.`],
    'newell-split': ({ polygon, by, along }) => [
      6,
      `#${polygon} is split along ${along === 'plane' ? 'the plane' : 'an edge'} of #${by}.`,
    ],
    paint: (step) => [7, painted(step)],
    write: (step) => [7, written(step)],
  },
  marks: (moment) => [listMarks(moment), shape(moment.now('newell-group')?.box, 'rival')],
  structures: listPanel,
};
