import { BoxTree, type Steps } from '@zb/geometry/internal';
import { cornerAfter, ringsOf } from '../model/half-edges';
import type { Shape } from '../model/shape';
import type { Work } from '../work';

/** The widest crack that is closed, in grains. */
const REACH = 8;

/** Sides of faces, each from one vertex to another in its face's own winding. */
export interface Sides {
  readonly from: Uint32Array;
  readonly to: Uint32Array;
  readonly faces: Uint32Array;
  /** For each, the next on the same edge. */
  readonly rings: Uint32Array;
}

/**
 * Pairs up the open edges that welding could not: those that meet at a T-junction, or across a hairline crack. Each is
 * cut at the open vertices that lie on it. Returns the pieces, of which those that are still open are true boundaries.
 */
export function* stitchOpenEdges(shape: Shape, open: readonly number[], work: Work): Steps<Sides> {
  const { points, corners, box } = shape;
  const reach = REACH * shape.grain;
  const vertices = [...new Set(open.flatMap((half) => [corners[half], corners[cornerAfter(half, 1)]]))];
  // Measured from the shape's corner, where single precision is enough.
  const boxes = new Float32Array(vertices.length * 6);
  for (let i = 0; i < boxes.length; i++) {
    boxes[i] = points[vertices[(i / 6) | 0] * 3 + (i % 3)] - box[i % 3] + (i % 6 < 3 ? -reach : reach);
  }
  const tree = yield* BoxTree.build(boxes);

  const [start, direction] = [new Float64Array(3), new Float64Array(3)];
  const meets = (nodes: Float32Array, at: number): boolean => {
    let enter = 0;
    let leave = 1;
    work.tests++;
    for (let axis = 0; axis < 3 && enter <= leave; axis++) {
      const low = (nodes[at + axis] - start[axis]) / direction[axis];
      const high = (nodes[at + axis + 3] - start[axis]) / direction[axis];
      enter = Math.max(enter, Math.min(low, high));
      leave = Math.min(leave, Math.max(low, high));
    }
    return enter <= leave;
  };
  /** The open vertices within reach of the line between two. */
  const near = (from: number, to: number): number[] => {
    for (let axis = 0; axis < 3; axis++) {
      start[axis] = points[from * 3 + axis] - box[axis];
      direction[axis] = points[to * 3 + axis] - points[from * 3 + axis];
    }
    const found: number[] = [];
    tree.search(meets, (item) => found.push(vertices[item]));
    return found;
  };
  const along = (vertex: number): number =>
    points[vertex * 3] * direction[0] + points[vertex * 3 + 1] * direction[1] + points[vertex * 3 + 2] * direction[2];

  // Of vertices within reach of each other, one stands for all.
  const standIns = new Int32Array(open.length ? points.length / 3 : 0).fill(-1);
  yield* work.over(vertices.length, (first, end) => {
    for (const vertex of vertices.slice(first, end)) {
      if (standIns[vertex] >= 0) continue;
      standIns[vertex] = vertex;
      for (const other of near(vertex, vertex)) if (standIns[other] < 0) standIns[other] = vertex;
    }
  });

  const [from, to, faces]: number[][] = [[], [], []];
  yield* work.over(open.length, (begin, end) => {
    for (const half of open.slice(begin, end)) {
      const first = standIns[corners[half]];
      const last = standIns[corners[cornerAfter(half, 1)]];
      if (first === last) continue;
      const stops = near(first, last).filter((stop) => stop !== first && stop !== last && standIns[stop] === stop);
      stops.sort((a, b) => along(a) - along(b)).push(last);
      stops.forEach((stop, i) => {
        from.push(i ? stops[i - 1] : first);
        to.push(stop);
        faces.push(half / 3);
      });
    }
  });
  const sides = { from: new Uint32Array(from), to: new Uint32Array(to), faces: new Uint32Array(faces) };
  return { ...sides, rings: yield* ringsOf(sides.from, sides.to, points.length / 3) };
}
