import type { Steps } from '@zb/geometry/internal';
import type { Work } from '../work';
import { Grid } from './grid';
import { distance, endsOf, pointsFrom, type Path, type Point } from './path';

/** From the top left corner, always draws next the path with the nearest end, backwards if need be. */
export function* orderForPen(paths: readonly Path[], work: Work): Steps<Path[]> {
  const ends = endsOf(paths);
  const grid = new Grid([ends]);
  yield* work.over(ends.length, (first, last) => {
    for (let end = first; end < last; end++) grid.add(end, ends[end]);
    work.tests += 16 * (last - first);
  });

  let pen: Point = [0, 0];
  const ordered: Path[] = [];
  while (ordered.length < paths.length) {
    let nearest = -1;
    let least = Infinity;
    for (let reach = grid.cellSize / 2, searched = 0; least > searched; searched = reach, reach *= 2) {
      work.tests += Math.min(ends.length, (reach / grid.cellSize) ** 2);
      grid.near(pen, pen, reach, (end) => {
        const gap = distance(pen, ends[end]);
        if (gap < least) [nearest, least] = [end, gap];
      });
    }
    for (const end of [nearest, nearest ^ 1]) grid.remove(end, ends[end]);
    pen = ends[nearest ^ 1];
    ordered.push({ ...paths[nearest >> 1], points: pointsFrom(paths, nearest) });
    if (work.spend(256)) yield;
  }
  return ordered;
}
