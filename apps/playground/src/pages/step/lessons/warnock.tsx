import { Figures, Panel } from '../../../ui/page';
import { count } from '../../../ui/words';
import { box, chip, excerpt, faintShapes, reached, shape, written, type Lesson } from '../lesson';

const DECISIONS = {
  'all-disjoint': 'No polygon is left: this is background.',
  'one-polygon': 'One polygon is left, so its part is drawn.',
  'one-surrounding': 'One polygon is left, and it surrounds the area.',
  'surrounder-in-front': 'A surrounding polygon hides all the others.',
  pixel: 'The area is one pixel, so the nearest polygon takes it.',
};

export const warnock: Lesson = {
  code: `project each polygon
solve(area):
  class each polygon; drop the disjoint
  drop those behind a surrounding one
  if at most one is left, or it is a pixel:
    draw the area
  otherwise solve each quadrant`,
  narrate: {
    polygon: (step) => [1, reached(step)],
    area: ({ x, y, width, height }) => [2, `The area of ${width} × ${height} at (${x}, ${y}) is taken up.`],
    'area-class': (step) => [
      3,
      `Face ${step.id} is ${step.class}${step.inherited ? ', as it was for the parent' : ''}.`,
    ],
    'area-hidden': ({ id, by }) => [4, `Face ${id} is behind face ${by} throughout the area.`],
    'area-decision': ({ decision }) => [5, DECISIONS[decision]],
    write: (step) => [6, written(step)],
    'area-split': ({ parts }) => [7, `No decision is easy, so the area is split in ${parts.length}.`],
  },
  marks(moment) {
    const polygons = moment.all('polygon');
    const area = moment.last('area');
    const classed = moment.now('area-class') ?? moment.now('area-hidden');
    return [
      faintShapes(polygons),
      moment
        .all('area-split')
        .flatMap(({ parts }) => parts.map(({ x, y, width, height }) => box(x, y, width, height, 'quadrant'))),
      shape((moment.now('polygon') ?? polygons[classed?.polygon ?? -1])?.outline, 'rival'),
      area && box(area.x, area.y, area.width, area.height),
    ];
  },
  structures(moment) {
    const hidden = new Map(moment.all('area-hidden', 'area').map(({ polygon, by }) => [polygon, by]));
    const rows = moment.all('area-class', 'area').map((step) => ({
      state:
        step === moment.step
          ? ('current' as const)
          : step.class === 'disjoint' || hidden.has(step.polygon)
            ? ('spent' as const)
            : undefined,
      cells: [chip(moment, step.id), step.class, hidden.get(step.polygon)],
    }));
    return (
      <Panel title="This area’s polygons">
        <Figures
          of={{
            Level: count(moment.last('area')?.level),
            Areas: count(moment.all('area').length),
            Splits: count(moment.all('area-split').length),
          }}
        />
        {excerpt('Polygons of the area', ['Face', 'Class', 'Hidden by'], rows)}
      </Panel>
    );
  },
};
