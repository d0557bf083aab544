// The methods that decide each pixel by itself.

import { Figures, Panel } from '../../../ui/page';
import { count, digits } from '../../../ui/words';
import {
  box,
  bufferLabels,
  chip,
  excerpt,
  faintShapes,
  label,
  reached,
  shape,
  tested,
  testedDepths,
  written,
  type Lesson,
} from '../lesson';
import type { Moment } from '../moment';

export const zBuffer: Lesson = {
  code: `set every depth to 1, the far plane
for each polygon:
  for each pixel that it covers:
    if its z < depth[x, y]:
      depth[x, y] = z; give it the pixel`,
  narrate: {
    polygon: (step) => [2, reached(step)],
    'depth-test': (step) => [4, tested(step)],
    write: (step) => [5, written(step)],
  },
  marks(moment) {
    const test = moment.now('depth-test');
    return [
      bufferLabels(moment, 0, moment.recording.height),
      shape(moment.last('polygon')?.outline),
      test && box(test.x, test.y, 1, 1, test.passed ? 'cursor' : 'cursor failed'),
    ];
  },
  structures(moment) {
    const tests = moment.all('depth-test');
    const failed = tests.filter(({ passed }) => !passed).length;
    const latest = tests.slice(-5).map((test) => ({
      state: test === tests.at(-1) ? ('current' as const) : undefined,
      cells: [
        chip(moment, test.id),
        `${test.x}, ${test.y}`,
        ...testedDepths(test),
        test.passed ? 'nearer' : test.depth === test.stored ? 'a tie' : 'hidden',
      ],
    }));
    return (
      <Panel title="Depth tests">
        <Figures of={{ Tests: count(tests.length), Passed: count(tests.length - failed), Failed: count(failed) }} />
        {excerpt('Latest tests', ['Face', 'Pixel', 'z', 'Buffer', 'Result'], latest)}
        <p class="aside">The numbers on the grid are the depth buffer.</p>
      </Panel>
    );
  },
};

/** The face ids of each pixel's list, by the pixel's place in the picture. */
function listsOf(moment: Moment): Map<number, number[]> {
  const lists = new Map<number, number[]>();
  for (const { id, x, y } of moment.all('fragment')) {
    const pixel = y * moment.recording.width + x;
    lists.set(pixel, [...(lists.get(pixel) ?? []), id]);
  }
  return lists;
}

export const aBuffer: Lesson = {
  code: `project each polygon
for each pixel that a polygon covers:
  add a fragment to the pixel’s list
find the nearest fragment of each list
give each pixel to that fragment`,
  narrate: {
    polygon: (step) => [1, reached(step)],
    fragment: ({ id, x, y }) => [3, `A fragment of face ${id} joins the list of (${x}, ${y}).`],
    'fragments-resolved': ({ x, y, fragments: [{ id, z }] }) => [
      4,
      `The nearest at (${x}, ${y}) is face ${id}, at z = ${digits(z)}.`,
    ],
    write: (step) => [5, written(step)],
  },
  marks(moment) {
    const { width } = moment.recording;
    const { picture } = moment;
    const at = moment.now('fragment') ?? moment.now('fragments-resolved');
    return [
      faintShapes(moment.all('polygon')),
      [...listsOf(moment)].map(([pixel, ids]) => {
        const [x, y] = [pixel % width, Math.floor(pixel / width)];
        if (picture[pixel]) return label(x, y, ids.length, true);
        const share = 0.8 / ids.length;
        return ids.map((id, i) => (
          <rect
            x={x + 0.1 + i * share}
            y={y + 0.3}
            width={share}
            height={0.4}
            fill={moment.recording.faces[id].color}
          />
        ));
      }),
      shape(moment.now('polygon')?.outline),
      at && box(at.x, at.y),
    ];
  },
  structures(moment) {
    const { width } = moment.recording;
    const write = moment.now('write');
    const at = write ? { x: write.start, y: write.y } : (moment.now('fragment') ?? moment.now('fragments-resolved'));
    const nearest = new Map(
      moment.all('fragments-resolved').map(({ x, y, fragments }) => [y * width + x, fragments[0]]),
    );
    const rows = [...listsOf(moment)].map(([pixel, ids]) => {
      const first = nearest.get(pixel);
      return {
        state: at && pixel === at.y * width + at.x ? ('current' as const) : undefined,
        cells: [
          `${pixel % width}, ${Math.floor(pixel / width)}`,
          ids.map((id) => chip(moment, id)),
          first && chip(moment, first.id),
          first && digits(first.z),
        ],
      };
    });
    return (
      <Panel title="Fragment lists">{excerpt('Fragment lists', ['Pixel', 'Fragments', 'Nearest', 'z'], rows, 9)}</Panel>
    );
  },
};

export const rayCasting: Lesson = {
  code: `for each pixel:
  cast a ray through its centre
  give it to the first face that the ray meets`,
  narrate: {
    ray: ({ x, y, id, z }) => [
      2,
      `The ray through (${x}, ${y}) meets ${id ? `face ${id} at z = ${digits(z)}` : 'nothing'}.`,
    ],
    write: (step) => [3, written(step)],
  },
  marks(moment) {
    const ray = moment.now('ray');
    return [
      moment
        .all('ray')
        .map(({ x, y, id, z }) =>
          label(x, y, id ? digits(z, 2) : '·', moment.picture[y * moment.recording.width + x] > 0),
        ),
      ray && box(ray.x, ray.y),
    ];
  },
  structures(moment) {
    const rays = moment.all('ray');
    const hits = rays.filter(({ id }) => id).length;
    return (
      <Panel title="Rays">
        <Figures of={{ Cast: count(rays.length), Hits: count(hits), Misses: count(rays.length - hits) }} />
        <p class="aside">The numbers on the grid are z along the camera axis.</p>
      </Panel>
    );
  },
};
