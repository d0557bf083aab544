import type { Steps } from '@zb/geometry/internal';
import type { Work } from '../work';
import { Ink } from './ink';
import { join } from './join';
import { lengthOf, type Path } from './path';
import { simplify } from './simplify';

// All in pixels.
/** Ends this near are the same vertex, and a point this near to a straight line is on it. */
const ROUNDING = 0.01;
/** Visible lines this near to each other are one line. */
const DUPLICATE = 0.25;
/** A gap this short is bridged, a path this short is a speck, and a hidden line this near to another is under it. */
export const HALF_PIXEL = 0.5;
/** The zigzag of a smooth mesh's silhouette sheds paths up to this long, which hug the line that they came from. */
const WHISKER = 8;

/** About what a point costs in each stage, in tests. */
const POINT_COST = 128;

/** Turns loose pieces into what a plotter wants: long paths, no specks, and nothing within `reach` of other ink. */
export function* tidy(pieces: readonly Path[], above: readonly Path[], work: Work, reach = DUPLICATE): Steps<Path[]> {
  // Joining comes first, so that of two lines that coincide it is the longer that stays whole.
  const chains = yield* longestFirst(yield* join(pieces, ROUNDING, work), work);
  const ink = yield* inkOf(above, chains, work);
  const distinct: Path[] = [];
  for (const path of chains) {
    ink.addFresh(path, reach, distinct);
    if (work.spend(POINT_COST * path.points.length)) yield;
  }

  const paths = yield* longestFirst(yield* join(distinct, HALF_PIXEL, work), work);
  const keptInk = yield* inkOf(above, paths, work);
  const kept: Path[] = [];
  for (const path of paths) {
    const length = lengthOf(path);
    if (work.spend(POINT_COST * path.points.length)) yield;
    if (length < HALF_PIXEL || (length < WHISKER && keptInk.swallows(path, HALF_PIXEL))) continue;
    keptInk.addPath(path);
    kept.push(path);
  }
  return kept;
}

function* inkOf(drawn: readonly Path[], toCome: readonly Path[], work: Work): Steps<Ink> {
  const ink = new Ink([...drawn, ...toCome], work);
  for (const path of drawn) {
    ink.addPath(path);
    if (work.spend(POINT_COST * path.points.length)) yield;
  }
  return ink;
}

/** Simplifies them too. */
function* longestFirst(paths: readonly Path[], work: Work): Steps<Path[]> {
  const measured: { path: Path; length: number }[] = [];
  for (const path of paths) {
    measured.push({ path: simplify(path, ROUNDING), length: lengthOf(path) });
    if (work.spend(POINT_COST * path.points.length)) yield;
  }
  return measured.sort((a, b) => b.length - a.length).map(({ path }) => path);
}
