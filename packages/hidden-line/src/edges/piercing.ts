import { BoxTree, PAIRS_PER_STEP, type Steps } from '@zb/geometry/internal';
import { multiply, translation, type Mat4 } from '@zb/math';
import type { Placement } from '../model/model';
import { place, type Shape } from '../model/shape';
import type { Sight } from '../sight';
import type { Lines } from '../visibility/lines';
import { CULLED, IN_VIEW, MAY_SHOW } from '../visibility/projector';
import { cornersOf, type Seen, type Survey } from '../visibility/survey';
import type { Work } from '../work';
import { Face, mayPass, pierce } from './face-pair';
import { byShape } from './features';
import { OF_CULLED, PIERCING } from './kinds';
import { bundleTest } from './slivers';

/** Of the tolerance of hiding. It is less, so that a line is not hidden by the faces that made it. */
const TOLERANCE = 0.5;

/** The faces of a shape that matter in any of its placements, in a tree whose origin is the shape's corner. */
interface FaceTree {
  readonly faces: readonly number[];
  /** For each of those, in the shape's units. */
  readonly tolerances: Float32Array;
  readonly tree: BoxTree;
}

/** Adds the curves where faces pass through each other. Those within a shape are found once, for all its placements. */
export function* addPiercings(lines: Lines, { seen, sight, work }: Survey, hidden: boolean): Steps {
  const wanted = hidden ? IN_VIEW : MAY_SHOW;
  const isWanted = (a: number, b: number): boolean => (a & b & wanted) > 0 && (hidden || !((a | b) & CULLED));
  const add = (one: Seen, a: number, other: Seen, b: number): void => {
    const [{ placement }, face] = one.placement.object > other.placement.object ? [one, a] : [other, b];
    const label = (one.states[a] | other.states[b]) & CULLED ? PIERCING + OF_CULLED : PIERCING;
    lines.add(label, placement.instances[placement.shape.members[face]], hidden);
  };

  const trees = new Map<Shape, FaceTree>();
  for (const [shape, copies] of byShape(seen)) {
    const { faces, tolerances, tree } = yield* faceTreeOf(shape, copies, isWanted, sight, work);
    trees.set(shape, { faces, tolerances, tree });
    const [first, second, ends] = [new Face(shape), new Face(shape), new Float64Array(6)];
    const visit = (i: number, j: number): void => {
      const tolerance = Math.min(tolerances[i], tolerances[j]);
      if (!mayPass(shape, faces[i], faces[j], tolerance) || !mayPass(shape, faces[j], faces[i], tolerance)) return;
      first.load(faces[i]);
      second.load(faces[j]);
      if (!pierce(first, second, tolerance, ends)) return;
      work.tests += copies.length;
      for (const copy of copies) {
        if (!isWanted(copy.states[faces[i]], copy.states[faces[j]])) continue;
        place(copy.placement.transform, ends, 0, lines.ends, 0);
        place(copy.placement.transform, ends, 3, lines.ends, 3);
        add(copy, faces[i], copy, faces[j]);
      }
    };
    yield* work.pairs(
      tree.forEachPair(undefined, visit, { areApart: bundleTest(shape, tree, faces, tolerances, work) }),
    );
  }
  if (seen.length < 2) return;

  const [first, second] = [new Face(seen[0].placement.shape), new Face(seen[0].placement.shape)];
  function* addBetween(one: Seen, other: Seen): Steps {
    const [own, others] = [one, other].map(({ placement }) => trees.get(placement.shape) as FaceTree);
    first.moveTo(one.placement);
    second.moveTo(other.placement);
    const visit = (i: number, j: number): void => {
      const a = own.faces[i];
      const b = others.faces[j];
      if (!isWanted(one.states[a], other.states[b])) return;
      first.load(a);
      second.load(b);
      const tolerance = Math.min(toleranceOf(first.points, sight), toleranceOf(second.points, sight));
      if (pierce(first, second, tolerance, lines.ends)) add(one, a, other, b);
    };
    yield* work.pairs(own.tree.forEachPair(others.tree, visit, { transform: between(one.placement, other.placement) }));
  }

  const neighbours: Seen[] = [];
  const search = (yield* BoxTree.build(worldBoxes(seen, sight))).forEachPair(undefined, (i, j) => {
    neighbours.push(seen[i], seen[j]);
  });
  for (let isDone = false; !isDone; neighbours.length = 0) {
    isDone = Boolean(search.next().done);
    for (let i = 0; i < neighbours.length; i += 2) yield* addBetween(neighbours[i], neighbours[i + 1]);
    if (work.spend(PAIRS_PER_STEP)) yield;
  }
}

function toleranceOf(corners: Float64Array, sight: Sight): number {
  return TOLERANCE * Math.min(sight.contactAt(corners, 0), sight.contactAt(corners, 3), sight.contactAt(corners, 6));
}

/** From the space of the second one's tree to that of the first's. */
function between(one: Placement, other: Placement): Mat4 {
  const [from, to] = [other.shape.box, one.shape.box];
  const relative = multiply(one.inverse, other.transform);
  return multiply(translation([-to[0], -to[1], -to[2]]), multiply(relative, translation([from[0], from[1], from[2]])));
}

function* faceTreeOf(
  shape: Shape,
  copies: readonly Seen[],
  isWanted: (a: number, b: number) => boolean,
  sight: Sight,
  work: Work,
): Steps<FaceTree> {
  const { points, corners, box, grain } = shape;
  const faces: number[] = [];
  yield* work.over(shape.faceCount, (start, end) => {
    for (let face = start; face < end; face++) {
      let copy = 0;
      while (copy < copies.length && !isWanted(copies[copy].states[face], copies[copy].states[face])) copy++;
      if (copy < copies.length) faces.push(face);
      work.tests += copy;
    }
  });

  // The placement that is largest in the picture sets the tolerance for all.
  const size = ({ transform, scale }: Placement): number => {
    const middle = Float64Array.of((box[0] + box[3]) / 2, (box[1] + box[4]) / 2, (box[2] + box[5]) / 2);
    place(transform, middle, 0, middle, 0);
    return scale / sight.contactAt(middle, 0);
  };
  const largest = copies.map(({ placement }) => placement).reduce((a, b) => (size(b) > size(a) ? b : a));
  const m = multiply(sight.toPixels, largest.transform);
  const factor = (TOLERANCE * sight.contact * sight.pixel) / largest.scale;
  const w = (at: number): number =>
    Math.abs(m[3] * points[at] + m[7] * points[at + 1] + m[11] * points[at + 2] + m[15]);

  const tolerances = new Float32Array(faces.length);
  // Along the shape's own axes, not the picture's: the long slivers of machine parts mostly are too.
  const boxes = new Float32Array(faces.length * 6);
  yield* work.over(faces.length, (start, end) => {
    for (let i = start; i < end; i++) {
      const a = corners[faces[i] * 3] * 3;
      const b = corners[faces[i] * 3 + 1] * 3;
      const c = corners[faces[i] * 3 + 2] * 3;
      const pad = (tolerances[i] = factor * Math.min(w(a), w(b), w(c))) + grain;
      for (let axis = 0; axis < 3; axis++) {
        boxes[i * 6 + axis] = Math.min(points[a + axis], points[b + axis], points[c + axis]) - box[axis] - pad;
        boxes[i * 6 + axis + 3] = Math.max(points[a + axis], points[b + axis], points[c + axis]) - box[axis] + pad;
      }
    }
  });
  return { faces, tolerances, tree: yield* BoxTree.build(boxes) };
}

/** Measured from the first placement, and widened by what single precision may lose. */
function worldBoxes(seen: readonly Seen[], sight: Sight): Float32Array {
  const origin = cornersOf(seen[0].placement);
  const boxes = new Float32Array(seen.length * 6).map((_, i) => (i % 6 < 3 ? Infinity : -Infinity));
  seen.forEach(({ placement }, i) => {
    const corners = cornersOf(placement);
    const contact = sight.contactAt(corners, 0);
    for (let at = 0; at < corners.length; at++) {
      const value = corners[at] - origin[at % 3];
      const pad = contact + Math.abs(value) * 2 ** -22;
      const low = i * 6 + (at % 3);
      boxes[low] = Math.min(boxes[low], value - pad);
      boxes[low + 3] = Math.max(boxes[low + 3], value + pad);
    }
  });
  return boxes;
}
