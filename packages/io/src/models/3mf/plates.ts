import { ZbError } from '@zb/geometry';
import { eachInSteps, mapInSteps, type Steps } from '@zb/geometry/internal';
import { sortedInSteps } from '../graph/sort';
import type { Source } from '../source';
import type { Reference } from './model-part';
import type { Project } from './project';

/** A slicer's build plate, from 1, or every one. */
export type PlateChoice = number | 'all';

/** The build items on one plate: by default the first that has any. Plates lie far apart, so together they are specks. */
export function* itemsOnPlate(
  source: Source,
  project: Project,
  items: readonly Reference[],
  wanted: PlateChoice | undefined,
): Steps<readonly Reference[]> {
  if (wanted === 'all') return items;
  const numbers = yield* project.plates.length > 0 ? listedPlates(project, items) : bedsOf(project, items);
  const found = new Set<number>();
  yield* eachInSteps(numbers, (number) => number > 0 && found.add(number));
  const used = yield* sortedInSteps([...found], (a, b) => a - b);
  const plate = wanted ?? used[0] ?? 1;
  if (used.length < 2 && plate === (used[0] ?? 1)) return items;
  const choices = used.length > 20 ? `${used[0]} to ${used.at(-1)}` : used.join(', ') || 1;
  if (!used.includes(plate)) {
    throw new ZbError(
      'invalid-option',
      `${source.label}: there is nothing on plate ${plate}. Use one of: ${choices}, all.`,
    );
  }
  if (wanted === undefined)
    source.warn(() => 'build', `only plate ${plate} is drawn. --plate picks one of: ${choices}, all`);
  return items.filter((_, i) => numbers[i] === plate);
}

/** 0 for an item on none. An instance is the nth item of its object. */
function* listedPlates({ plates }: Project, items: readonly Reference[]): Steps<number[]> {
  const numbers = new Map<string, number>();
  for (const [i, { values: plate, children }] of plates.entries()) {
    yield* eachInSteps(children, ({ values }) => {
      numbers.set(
        `${values.get('object_id')} ${values.get('instance_id') ?? 0}`,
        Number(plate.get('plater_id')) || i + 1,
      );
    });
    yield;
  }
  const counts = new Map<number, number>();
  return yield* mapInSteps(items, ({ id }) => {
    const instance = counts.get(id) ?? 0;
    counts.set(id, instance + 1);
    return numbers.get(`${id} ${instance}`) ?? 0;
  });
}

/** PrusaSlicer lists no plates. It lays its beds on a grid, and numbers them shell by shell from the corner. */
function bedsOf({ bed }: Project, items: readonly Reference[]): Steps<number[]> {
  const spans = [0, 1].map((axis) => {
    const values = bed.map((corner) => corner[axis]).sort((a, b) => a - b);
    return { from: values[0], size: values[values.length - 1] - values[0] };
  });
  const gap = Math.min(100, 0.3 * Math.hypot(spans[0].size, spans[1].size));
  return mapInSteps(items, ({ transform }) => {
    const [x, y] = spans.map(({ from, size }, axis) =>
      Math.floor((transform[12 + axis] - from + gap / 2) / (size + gap)),
    );
    const shell = Math.max(x, y);
    return x >= 0 && y >= 0 ? 1 + shell ** 2 + (y < shell ? y : shell + x) : 0;
  });
}
