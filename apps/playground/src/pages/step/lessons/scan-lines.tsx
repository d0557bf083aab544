import type { ComponentChildren, VNode } from 'preact';
import { Panel } from '../../../ui/page';
import { digits } from '../../../ui/words';
import { box, bufferLabels, chip, excerpt, faintShapes, reached, shape, tested, written, type Lesson } from '../lesson';
import type { Moment } from '../moment';

const building: Lesson['narrate'] = {
  polygon: (step) => [1, reached(step)],
  'edge-table': ({ edge, id, y, endY }) => [
    1,
    `Edge ${edge}, of face ${id}, goes into the bucket of line ${y}. Its last line is ${endY - 1}.`,
  ],
  'active-edges': ({ y, edges }) => [3, `Line ${y} crosses ${edges.length || 'no'} edges.`],
};

function scanMarks(moment: Moment): ComponentChildren {
  const polygons = moment.all('polygon');
  const line = moment.last('active-edges');
  const entry = moment.now('edge-table');
  const edgeOf = ({ polygon, edge }: { polygon: number; edge: number }): VNode | undefined =>
    shape([edge, edge + 1].map((corner) => polygons[polygon].outline[corner % 3]));
  return [
    faintShapes(polygons),
    shape(moment.now('polygon')?.outline),
    entry && edgeOf(entry),
    line && [box(0, line.y, moment.recording.width, 1, 'band'), line.edges.map(edgeOf)],
  ];
}

function edgeTable(moment: Moment): VNode {
  const y = moment.last('active-edges')?.y ?? -1;
  const current = moment.now('edge-table')?.y ?? y;
  const entries = moment.all('edge-table');
  const rows = [...new Set(entries.map(({ y }) => y))]
    .sort((a, b) => a - b)
    .map((line) => ({
      state: line === current ? ('current' as const) : line < y ? ('spent' as const) : undefined,
      cells: [line, entries.filter(({ y }) => y === line).map(({ id, edge }) => chip(moment, id, `e${edge}`))],
    }));
  return <Panel title="Edge table">{excerpt('Edge table', ['Line', 'Edges that start there'], rows, 5)}</Panel>;
}

function activeEdges(
  moment: Moment,
  isCurrent: (edge: { edge: number; polygon: number }) => boolean,
  more?: VNode,
): VNode {
  const entries = new Map(moment.all('edge-table').map((entry) => [entry.edge, entry]));
  const rows = (moment.last('active-edges')?.edges ?? []).map((active) => {
    const { slope = 0, endY = 0 } = entries.get(active.edge) ?? {};
    return {
      state: isCurrent(active) ? ('current' as const) : undefined,
      cells: [chip(moment, active.id, `e${active.edge}`), active.id, active.side, active.x, slope.toFixed(2), endY - 1],
    };
  });
  return (
    <Panel title="Active edges">
      {more}
      {excerpt('Active edges', ['Edge', 'Face', 'Side', 'x', 'Δx', 'Last line'], rows, 6)}
    </Panel>
  );
}

export const scanLine: Lesson = {
  code: `build the polygon table and the edge table
for each scan line:
  update the active edges; set the buffer to 1
  for each polygon’s pair of edges:
    for each pixel between, if z < buffer[x]:
      buffer[x] = z; give it the pixel`,
  narrate: {
    ...building,
    'scan-segment': ({ id, start, end, depth, depthStep }) => [
      4,
      `Face ${id} covers ${start} to ${end - 1}. Its z starts at ${digits(depth)}, and changes by ${digits(depthStep, 2)} a pixel.`,
    ],
    'depth-test': (step) => [5, tested(step)],
    write: (step) => [6, written(step)],
  },
  marks(moment) {
    const [line, test, segment] = [moment.last('active-edges'), moment.now('depth-test'), moment.now('scan-segment')];
    return [
      scanMarks(moment),
      line && bufferLabels(moment, line.y, 1),
      segment && box(segment.start, segment.y, segment.end - segment.start),
      test && box(test.x, test.y, 1, 1, test.passed ? 'cursor' : 'cursor failed'),
    ];
  },
  structures(moment) {
    const segment = moment.all('scan-segment', 'active-edges').at(-1);
    return [activeEdges(moment, ({ polygon }) => polygon === segment?.polygon), edgeTable(moment)];
  },
};

const DECIDED = {
  alone: 'the only one that is in',
  depth: 'the nearest of those that are in',
  coherence: 'as on the line above',
};

export const spanning: Lesson = {
  code: `build the polygon table and the edge table
for each scan line:
  update the active edges; sort them by x
  at each edge: invert its polygon’s flag
    open a span with the nearest that is in
    test it against the others that are in
    note for how many lines that holds
    draw the span; split it at a crossing`,
  narrate: {
    ...building,
    'polygon-flag': ({ id, x, inside }) => [4, `At x = ${x} the line ${inside ? 'enters' : 'leaves'} face ${id}.`],
    span: ({ id, x, by }) => [5, `The span from x = ${x} shows face ${id}, ${DECIDED[by]}.`],
    'span-comparison': ({ id, rival, overtakesAt }) => [
      6,
      overtakesAt === null
        ? `Face ${rival.id} stays behind face ${id}.`
        : `Face ${rival.id} is in front of face ${id} from x = ${overtakesAt}.`,
    ],
    'span-proof': ({ id, endY }) => [7, `Nothing here can come in front of face ${id} before line ${endY}.`],
    write: (step) => [8, written(step)],
    'span-split': ({ id, x }) => [8, `Another face crosses face ${id} at x = ${x}, so the span is split.`],
  },
  marks(moment) {
    const at = moment.now('polygon-flag') ?? moment.now('span') ?? moment.now('span-split');
    const range = moment.now('span-comparison');
    return [scanMarks(moment), at && box(at.x, at.y), range && box(range.start, range.y, range.end - range.start)];
  },
  structures(moment) {
    const inversions = moment.all('polygon-flag', 'active-edges');
    const isIn = new Map(inversions.map(({ polygon, inside }) => [polygon, inside]));
    const active = new Map(moment.last('active-edges')?.edges.map(({ polygon, id }) => [polygon, id]));
    const flags = (
      <p class="flags" aria-label="Flags">
        Flags
        {[...active].map(([polygon, id]) => (
          <span class={isIn.get(polygon) ? 'in' : 'out'}>
            {chip(moment, id, `${id} ${isIn.get(polygon) ? 'in' : 'out'}`)}
          </span>
        ))}
      </p>
    );
    return [
      activeEdges(moment, ({ edge }) => edge === inversions.at(-1)?.edge, active.size ? flags : undefined),
      edgeTable(moment),
    ];
  },
};
