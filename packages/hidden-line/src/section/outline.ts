import { mirrors } from '@zb/geometry';
import { BoxTree, type Steps } from '@zb/geometry/internal';
import { length, subtract, type Plane, type Vec3 } from '@zb/math';
import { cutFace, heightsOf } from '../edges/slices';
import type { Model } from '../model/model';
import { cornersOf } from '../visibility/survey';
import { MAX, refuse, type Work } from '../work';

/** A gap in an outline of up to this share of its size is a crack in the mesh, and not a hole. */
const CRACK = 1e-3;

export interface Side {
  readonly from: Vec3;
  readonly to: Vec3;
}

/** Where a plane meets one object. Its sides all have the inside on the same hand, if the faces are wound alike. */
export interface Outline {
  readonly object: number;
  readonly sides: readonly (Side & { readonly instance: number })[];
}

/** Vertices past `parting` are cut away. The outlines are in `plane`, which has the same normal and is no nearer. */
export function* outlinesOf({ placements }: Model, plane: Plane, parting: Plane, work: Work): Steps<Outline[]> {
  const outlines = new Map<number, (Side & { instance: number })[]>();
  const ends = new Float64Array(6);
  let count = 0;
  for (const placement of placements) {
    const box = cornersOf(placement);
    const isPast = (at: number): boolean =>
      parting[0] * box[at] + parting[1] * box[at + 1] + parting[2] * box[at + 2] + parting[3] > 0;
    if (work.spend(64)) yield;
    if ([3, 6, 9, 12, 15, 18, 21].every((at) => isPast(at) === isPast(0))) continue;

    const { shape, object, instances, transform } = placement;
    const heights = heightsOf(placement, plane);
    const [start, end] = mirrors(transform) ? [3, 0] : [0, 3];
    yield* work.over(shape.faceCount, (first, last) => {
      for (let face = first; face < last; face++) {
        if (!cutFace(placement, face, heights, plane[3] - parting[3], 0, ends)) continue;
        const [from, to] = [start, end].map((at): Vec3 => [ends[at], ends[at + 1], ends[at + 2]]);
        const side = { from, to, instance: instances[shape.members[face]] };
        if (!outlines.get(object)?.push(side)) outlines.set(object, [side]);
        work.tests += 32;
        if (++count > MAX.lines) refuse(`The section is past the limit of ${MAX.lines} sides.`, 'Leave parts out.');
      }
    });
  }
  return Array.from(outlines, ([object, sides]) => ({ object, sides }));
}

export interface ClosedOutline {
  readonly sides: readonly Side[];
  /** If not, only the parity of a count of sides means anything. */
  readonly isOriented: boolean;
  readonly hadHoles: boolean;
}

/** Joins the loose ends of an outline in pairs, the nearest first. */
export function* closeOutline({ sides }: Outline, work: Work): Steps<ClosedOutline> {
  const corners = new Map<string, { point: Vec3; balance: number }>();
  let size = 0;
  yield* work.over(sides.length, (start, end) => {
    for (const { from, to } of sides.slice(start, end)) {
      [from, to].forEach((point, i) => {
        const key = String(point);
        const corner = corners.get(key) ?? { point, balance: 0 };
        corners.set(key, corner);
        corner.balance += i ? 1 : -1;
      });
      size = Math.max(size, length(subtract(from, sides[0].from)), length(subtract(to, sides[0].from)));
      work.tests += 256;
    }
  });
  const isOriented = [...corners.values()].every(({ balance }) => Math.abs(balance) < 2);
  const bridges: Side[] = [];
  let hadHoles = false;
  let loose = [...corners.values()].filter(({ balance }) => balance % 2);
  for (let reach = size * CRACK ** 2; loose.length; reach *= 4) {
    const ends = loose;
    const boxes = new Float32Array(ends.length * 6).map(
      (_, i) => ends[Math.floor(i / 6)].point[i % 3] - sides[0].from[i % 3] + (i % 6 < 3 ? -reach : reach),
    );
    const pairs: { i: number; j: number; gap: number }[] = [];
    const offer = (i: number, j: number): void => {
      if (isOriented && ends[i].balance === ends[j].balance) return;
      // Those that are passed over in a crowd meet again in the next round.
      if (pairs.length < 8 * ends.length) pairs.push({ i, j, gap: length(subtract(ends[i].point, ends[j].point)) });
    };
    yield* work.pairs((yield* BoxTree.build(boxes)).forEachPair(undefined, offer));
    for (const { i, j, gap } of pairs.sort((a, b) => a.gap - b.gap)) {
      if (!ends[i].balance || !ends[j].balance) continue;
      const [from, to] = ends[i].balance > 0 ? [ends[i], ends[j]] : [ends[j], ends[i]];
      bridges.push({ from: from.point, to: to.point });
      from.balance = to.balance = 0;
      hadHoles ||= gap > CRACK * size;
    }
    loose = ends.filter(({ balance }) => balance);
  }
  return { sides: [...sides, ...bridges], isOriented, hadHoles };
}
