// The floating horizon, with an upper and a lower horizon, side edges and interpolated crossings:
// Wright, "A two-space solution to the hidden line problem for plotting functions of two variables", 1973;
// Rogers, "Procedural elements for computer graphics", 1985.

import { clipLine, heightPoints, ZbError, type Camera, type HeightGrid, type View } from '@zb/geometry';
import { runStepsSync } from '@zb/geometry/internal';
import { planeSide, type Vec3 } from '@zb/math';
import { orderForPen } from '../paths/order';
import type { Drawing, Path, Point } from '../paths/path';
import { HALF_PIXEL, tidy } from '../paths/tidy';
import { Sight } from '../sight';
import { Work } from '../work';
import { Horizons } from './horizons';
import type { HorizonStep } from './step';

/** How far sideways in the picture a unit of height may lead. */
const MAX_LEAN = 0.01;

/** It has nothing at a hole. */
type Curve = readonly (Point | undefined)[];

export interface HorizonOptions {
  /** The most curves to draw, spread evenly over the grid. Default: one for each of its lines. */
  readonly curves?: number;
  /** The length of the horizon arrays. Default: four for each pixel of the width, and one. */
  readonly columns?: number;
  /** Gives the hidden parts of the curves too. Default: false. */
  readonly hidden?: boolean;
  readonly trace?: (step: HorizonStep) => void;
}

/** Draws a surface y = f(x, z) as curves, from near to far. Each shows only where it is outside all those before it. */
export function floatingHorizon(
  grid: HeightGrid,
  view: Pick<View, 'camera' | 'width' | 'height'>,
  options: HorizonOptions = {},
): Drawing {
  const { camera, width, height } = view;
  const sight = new Sight({ camera, width, height });
  checkUpright(camera);
  const { columns = 4 * width + 1, curves: most = Math.max(2, grid.rows, grid.columns), trace } = options;
  const curves = curvesOf(grid, sight, checkCount('curves', most));
  const horizons = new Horizons(width, checkCount('columns', columns), trace);
  trace?.({ kind: 'horizon-start', columns, spacing: horizons.spacing, curves: curves.length });

  const borders = [
    [1, 0, 0],
    [-1, 0, width],
    [0, 1, 0],
    [0, -1, height],
  ];
  const [visible, hidden]: Path[][] = [[], []];
  /** Those of the stretches between a curve's holes. */
  const endsOf = (curve: Curve): number[] =>
    curve.flatMap((point, i) => (point && !(curve[i - 1] && curve[i + 1]) ? [i] : []));
  const draw = (points: readonly Point[]): void => {
    for (let i = 1; i < points.length; i++) {
      const inPicture = clipLine([...points[i - 1], 1], [...points[i], 1], borders);
      if (!inPicture) continue;
      const [start, end] = inPicture.map(([x, y]): Point => [x, y]);
      horizons.split(start, end, (from, to, place) => {
        trace?.({ kind: 'horizon-piece', from, to, place });
        if (place !== 'between') visible.push({ points: [from, to], object: 0 });
        else if (options.hidden) hidden.push({ points: [from, to], object: 0 });
      });
    }
  };
  curves.forEach((whole, curve) => {
    const stretches = stretchesOf(whole);
    for (const points of stretches) trace?.({ kind: 'horizon-curve', curve, points });
    // Without its sides, the surface would let later curves show through the gaps between the ends of earlier ones.
    for (const end of curve ? endsOf(whole) : []) {
      const [from, to] = [curves[curve - 1][end], whole[end]];
      if (!from || !to) continue;
      trace?.({ kind: 'horizon-side', from, to });
      horizons.update([from, to]);
    }
    stretches.forEach(draw);
    for (const points of stretches) horizons.update(points);
  });
  const work = new Work();
  const plot = (pieces: readonly Path[], above: readonly Path[], reach?: number): Path[] =>
    runStepsSync(orderForPen(runStepsSync(tidy(pieces, above, work, reach)), work));
  const top = plot(visible, []);
  return {
    width,
    height,
    visible: top,
    ...(options.hidden && { hidden: plot(hidden, top, HALF_PIXEL) }),
    ...(!sight.eye[3] && { pixelSize: sight.pixel }),
  };
}

function stretchesOf(curve: Curve): Point[][] {
  const stretches: Point[][] = [];
  curve.forEach((point, i) => {
    if (point && !curve[i - 1]) stretches.push([]);
    if (point) stretches[stretches.length - 1].push(point);
  });
  return stretches;
}

/** The horizons run along the picture's columns, so heights must too. */
function checkUpright({ view, projection }: Camera): void {
  const shear = projection[11] ? 0 : projection[8] / projection[0];
  if (Math.abs(view[4] + shear * view[6]) <= MAX_LEAN) return;
  throw new ZbError(
    'invalid-option',
    'The floating horizon needs the Y axis upright in the picture. Keep 0,1,0 as up, or draw the grid as a mesh.',
  );
}

function checkCount(name: string, count: number): number {
  if (Number.isInteger(count) && count >= 2) return count;
  throw new ZbError('invalid-option', `The floating horizon needs a whole number of ${name}, 2 or more, not ${count}.`);
}

/** The grid's rows in the picture, nearest first; or its columns, if it is those that run across the line of sight. */
function curvesOf(grid: HeightGrid, sight: Sight, most: number): Curve[] {
  const points = heightPoints(grid);
  const pointAt = (i: number): Vec3 => [points[i * 3], points[i * 3 + 1], points[i * 3 + 2]];
  const [first, last] = [pointAt(0), pointAt(grid.heights.length - 1)];
  const { eye } = sight;
  const [x, z] = [0, 2].map((axis) => ({
    towardsEye: eye[axis] - (eye[3] * (first[axis] + last[axis])) / 2,
    // The planes of the curves have an order only if the eye is not among them.
    isOrdered: !eye[3] || eye[axis] < first[axis] || eye[axis] > last[axis],
  }));
  const byRows = z.isOrdered && (!x.isOrdered || Math.abs(z.towardsEye) >= Math.abs(x.towardsEye) * (1 - 1e-9));
  const [count, length] = byRows ? [grid.rows, grid.columns] : [grid.columns, grid.rows];

  const taken = Math.min(most, count);
  const curves = Array.from({ length: taken }, (_, curve) => {
    const line = Math.round((curve * (count - 1)) / (taken - 1));
    return Array.from({ length }, (_, i) => {
      const point = pointAt(byRows ? line * grid.columns + i : i * grid.columns + line);
      if (Number.isNaN(point[1])) return undefined;
      if (!(x.isOrdered || z.isOrdered) || planeSide(sight.bounds[0], point) < 0) {
        throw new ZbError(
          'invalid-option',
          'The floating horizon needs the whole grid in front of the camera, and the eye beside the grid, not over it. Move the camera back, use a parallel projection, or draw the grid as a mesh.',
        );
      }
      return sight.toPicture(point);
    });
  });
  return (byRows ? z : x).towardsEye > 0 ? curves.reverse() : curves;
}
