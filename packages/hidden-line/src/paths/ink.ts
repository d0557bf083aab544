import { Intervals } from '../intervals';
import type { Work } from '../work';
import { Grid } from './grid';
import { between, distance, distanceToSegment, type Path, type Point } from './path';

/** One stroke runs along another only if the tangent of the angle between them is less than this. */
const PARALLEL = 0.5;

/** In pixels: less than this of a stroke is neither worth drawing nor worth lifting the pen for. */
const CRUMB = 0.01;

/** The straight strokes that are on the paper so far. */
export class Ink {
  private readonly grid: Grid;
  private readonly strokes: { from: Point; to: Point; lastQuery: number }[] = [];
  private queries = 0;

  /** `paths` says where strokes will be, and about how many. */
  constructor(
    paths: readonly Path[],
    private readonly work: Work,
  ) {
    this.grid = new Grid(paths.map(({ points }) => points));
  }

  add(from: Point, to: Point): void {
    this.grid.add(this.strokes.length, from, to);
    this.strokes.push({ from, to, lastQuery: 0 });
  }

  addPath({ points }: Path): void {
    for (let i = 1; i < points.length; i++) this.add(points[i - 1], points[i]);
  }

  /** Draws the parts of a path that do not run along ink within `reach`, its own included, and adds them to a list. */
  addFresh({ points, object }: Path, reach: number, list: Path[]): void {
    const runs: Point[][] = [];
    for (let i = 1; i < points.length; i++) {
      const [a, b] = [points[i - 1], points[i]];
      const length = distance(a, b);
      this.inked(a, b, length, reach).forEachPiece(length, (start, end, isInked) => {
        if (isInked) return;
        const [from, to] = [start ? between(a, b, start / length) : a, between(a, b, end / length)];
        const run = runs[runs.length - 1];
        if (run?.[run.length - 1] === from) run.push(to);
        else runs.push([from, to]);
        this.add(from, to);
      });
    }
    for (const run of runs) list.push({ points: run, object });
  }

  /** Whether all of a path is within `reach` of ink, in whatever direction that runs. */
  swallows({ points }: Path, reach: number): boolean {
    return points.every((to, i) => {
      const from = points[Math.max(0, i - 1)];
      const steps = Math.ceil((2 * distance(from, to)) / reach) || 1;
      for (let step = 1; step <= steps; step++) if (!this.touches(between(from, to, step / steps), reach)) return false;
      return true;
    });
  }

  private touches(point: Point, reach: number): boolean {
    let found = false;
    this.grid.near(point, point, reach, (item) => {
      found ||= distanceToSegment(point, this.strokes[item].from, this.strokes[item].to) <= reach;
    });
    return found;
  }

  /** A stroke counts only if it stays within reach for as long as the two are side by side, so corners stay sharp. */
  private inked(a: Point, b: Point, length: number, reach: number): Intervals {
    const inked = new Intervals(CRUMB);
    const alongX = (b[0] - a[0]) / length;
    const alongY = (b[1] - a[1]) / length;
    const query = ++this.queries;
    this.grid.near(a, b, reach, (item) => {
      const stroke = this.strokes[item];
      this.work.tests++;
      if (stroke.lastQuery === query) return;
      stroke.lastQuery = query;
      const { from, to } = stroke;
      const place = (from[0] - a[0]) * alongX + (from[1] - a[1]) * alongY;
      const offset = (from[0] - a[0]) * alongY - (from[1] - a[1]) * alongX;
      const run = (to[0] - from[0]) * alongX + (to[1] - from[1]) * alongY;
      const slope = ((to[0] - from[0]) * alongY - (to[1] - from[1]) * alongX) / run;
      const start = Math.max(0, Math.min(place, place + run));
      const end = Math.min(length, Math.max(place, place + run));
      if (!(start < end && Math.abs(slope) < PARALLEL)) return;
      const widest = Math.max(Math.abs(offset + slope * (start - place)), Math.abs(offset + slope * (end - place)));
      // Two that cross or touch at a slant are side by side for a moment only.
      if (widest <= reach && (end - start > reach || end - start >= 0.5 * Math.min(length, Math.abs(run)))) {
        inked.add(start, end);
      }
    });
    return inked;
  }
}
