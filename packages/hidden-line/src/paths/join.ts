import type { Steps } from '@zb/geometry/internal';
import type { Work } from '../work';
import { Grid } from './grid';
import { distance, endsOf, pointsFrom, type Path, type Point } from './path';

/** Bounds the work at a point where thousands of lines meet. */
const MAX_PARTNERS = 12;

/** Ends nearer than this, in pixels, are one point. */
const SAME_POINT = 1e-6;

/** Links paths of one object whose ends are within reach of each other: the nearest and straightest first. */
export function* join(paths: readonly Path[], reach: number, work: Work): Steps<Path[]> {
  const links = yield* linkEnds(paths, reach, work);
  const used = new Uint8Array(paths.length);
  const joined: Path[] = [];
  const follow = (start: number): void => {
    if (used[start >> 1]) return;
    const points: Point[] = [];
    let end = start;
    for (; end >= 0 && !used[end >> 1]; end = links[end ^ 1]) {
      used[end >> 1] = 1;
      pointsFrom(paths, end).forEach((point, i) => {
        if (i > 0 || end === start || distance(points[points.length - 1], point) > SAME_POINT) points.push(point);
      });
    }
    if (end === start) {
      if (distance(points[points.length - 1], points[0]) <= SAME_POINT) points.pop();
      points.push(points[0]);
    }
    joined.push({ points, object: paths[start >> 1].object });
  };
  // Open paths first. What is left is loops.
  for (const isLoop of [false, true]) {
    yield* work.over(links.length, (first, last) => {
      for (let end = first; end < last; end++) if (isLoop || links[end] < 0) follow(end);
      work.tests += 16 * (last - first);
    });
  }
  return joined;
}

/** For each end, the one that it is joined to, or −1. */
function* linkEnds(paths: readonly Path[], reach: number, work: Work): Steps<Int32Array> {
  const ends = endsOf(paths);
  const headings = ends.map((tip, end): Point => {
    const { points } = paths[end >> 1];
    const before = points[end & 1 ? points.length - 2 : 1];
    const length = distance(before, tip) || 1;
    return [(tip[0] - before[0]) / length, (tip[1] - before[1]) / length];
  });

  const grid = new Grid([ends]);
  const pairs: { end: number; other: number; cost: number }[] = [];
  const offers = new Uint8Array(ends.length);
  const offer = (end: number): void => {
    const tip = ends[end];
    const { object, points } = paths[end >> 1];
    grid.near(tip, tip, reach, (other) => {
      work.tests++;
      if (offers[end] === MAX_PARTNERS || offers[other] === MAX_PARTNERS) return;
      const gap = distance(tip, ends[other]);
      if (gap > reach || paths[other >> 1].object !== object) return;
      // A short stroke is not a loop, though its ends are near each other.
      if (other >> 1 === end >> 1 && (points.length < 4 || gap > SAME_POINT)) return;
      const turn = 1 + headings[end][0] * headings[other][0] + headings[end][1] * headings[other][1];
      pairs.push({ end, other, cost: turn + gap / reach });
      offers[end]++;
      offers[other]++;
    });
    grid.add(end, tip);
  };
  yield* work.over(ends.length, (first, last) => {
    for (let end = first; end < last; end++) offer(end);
    work.tests += 64 * (last - first);
  });

  const links = new Int32Array(ends.length).fill(-1);
  for (const { end, other } of pairs.sort((a, b) => a.cost - b.cost)) {
    if (links[end] >= 0 || links[other] >= 0) continue;
    links[end] = other;
    links[other] = end;
  }
  return links;
}
