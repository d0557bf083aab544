// CAD programs mesh each face of a solid by itself, and the two sides of a seam may then miss each other by far more
// than rounding. Where the surface goes smoothly on, as at a fillet, the gaps would draw as dashes.

import { BoxTree, type Steps } from '@zb/geometry/internal';
import { dot, length, scaleVector, subtract, type Vec3 } from '@zb/math';
import type { Shape } from '../model/shape';
import type { Work } from '../work';
import type { Sides } from './stitch';

/** The widest gap, as a share of the side's length. */
const SHARE = 0.1;

/** The least cosine between the two sides of a seam, and between their faces' normals. */
const [ALONG, SMOOTH] = [0.95, 0.5];

/** What is across a gap from a side. */
export interface Seam {
  readonly face: number;
  /** 1 if it is wound like the side's own face, and −1 if not. */
  readonly winding: number;
}

/** Looks across the middle of each of some open sides, as far as `reachAt` its first vertex. Nothing is moved. */
export function* findSeams(
  { points, planes, box }: Shape,
  { from, to, faces }: Sides,
  open: readonly number[],
  reachAt: (vertex: number) => number,
  work: Work,
): Steps<Map<number, Seam>> {
  const pointAt = (vertex: number): Vec3 => [
    points[vertex * 3] - box[0],
    points[vertex * 3 + 1] - box[1],
    points[vertex * 3 + 2] - box[2],
  ];
  const normalOf = (side: number): Vec3 => [
    planes[faces[side] * 4],
    planes[faces[side] * 4 + 1],
    planes[faces[side] * 4 + 2],
  ];
  const boxes = new Float32Array(open.length * 6);
  const gaps = new Float64Array(open.length);
  yield* work.over(open.length, (start, end) => {
    for (let i = start; i < end; i++) {
      const [a, b] = [pointAt(from[open[i]]), pointAt(to[open[i]])];
      gaps[i] = Math.min(reachAt(from[open[i]]), SHARE * length(subtract(b, a)));
      for (let axis = 0; axis < 3; axis++) {
        boxes[i * 6 + axis] = Math.min(a[axis], b[axis]) - gaps[i];
        boxes[i * 6 + axis + 3] = Math.max(a[axis], b[axis]) + gaps[i];
      }
    }
    work.tests += 16 * (end - start);
  });

  const seams = new Map<number, Seam>();
  const lookAcross = (i: number, other: number): void => {
    const side = open[i];
    const [start, otherStart] = [pointAt(from[side]), pointAt(from[other])];
    const [way, otherWay] = [subtract(pointAt(to[side]), start), subtract(pointAt(to[other]), otherStart)];
    const cosine = dot(way, otherWay) / (length(way) * length(otherWay));
    const winding = cosine < 0 ? 1 : -1;
    if (Math.abs(cosine) < ALONG || winding * dot(normalOf(side), normalOf(other)) < SMOOTH) return;
    const middle = subtract(start, subtract(otherStart, scaleVector(way, 0.5)));
    const t = Math.max(0, Math.min(1, dot(middle, otherWay) / dot(otherWay, otherWay)));
    const gap = length(subtract(middle, scaleVector(otherWay, t)));
    if (gap > gaps[i]) return;
    gaps[i] = gap;
    seams.set(side, { face: faces[other], winding });
  };
  const tree = yield* BoxTree.build(boxes);
  yield* work.pairs(
    tree.forEachPair(undefined, (i, j) => {
      lookAcross(i, open[j]);
      lookAcross(j, open[i]);
    }),
  );
  return seams;
}
