import { inPieces, type Steps } from '@zb/geometry/internal';
import type { Shape } from '../model/shape';
import type { Work } from '../work';
import { findSeams } from './seams';
import { stitchOpenEdges } from './stitch';

/** Two faces that leave an edge in directions with a cosine above this are copies of each other. */
const SAME_DIRECTION = 1 - 1e-8;

// The fields of an edge. A wing is a direction in which faces leave it.
export const [FROM, TO] = [0, 1];
/** A face of the first wing, and one of the second. They are the same if there is one wing. */
export const [FACE_A, FACE_B] = [2, 3];
/** 1 if those two are wound alike, and −1 if not; 0 if there are more wings than two. */
export const WINDING = 4;
export const EDGE_SIZE = 5;

/** What a view needs of the open edges, which are slow to pair up. */
export interface Interest {
  /** Those of other faces are left out. */
  readonly matters: (face: number) => boolean;
  /** At a vertex, in the shape's units. */
  readonly widestSeam: (vertex: number) => number;
}

/** A shape's edges, with the faces on either side. No entry depends on a transform. */
export class EdgeTable {
  count = 0;
  fields: Int32Array;
  /** For an edge with more faces than its two, all of them, by wing. */
  readonly wings = new Map<number, number[][]>();

  private constructor(private readonly shape: Shape) {
    this.fields = new Int32Array(Math.ceil(shape.faceCount * 1.5) * EDGE_SIZE);
  }

  static *of(shape: Shape, { matters, widestSeam }: Interest, work: Work): Steps<EdgeTable> {
    const table = new EdgeTable(shape);
    const unpaired: number[] = [];
    yield* inPieces(shape.rings.length, (start, end) => table.addWelded(start, end, unpaired));
    const open = unpaired.filter((half) => matters(Math.floor(half / 3)));
    if (!open.length) return table;

    const sides = yield* stitchOpenEdges(shape, open, work);
    const { from, to, faces, rings } = sides;
    const stillOpen = Array.from(rings).filter((next, side) => next === side);
    const seams = yield* findSeams(shape, sides, stillOpen, widestSeam, work);
    const fields = new Int32Array((table.count + from.length) * EDGE_SIZE);
    fields.set(table.fields.subarray(0, table.count * EDGE_SIZE));
    table.fields = fields;
    yield* inPieces(from.length, (start, end) => {
      for (let side = start; side < end; side++) {
        const seam = seams.get(side);
        if (seam) table.add(from[side], to[side], faces[side], seam.face, seam.winding);
        // A ring runs from its first member to its last, and then backwards.
        else if (rings[side] >= side) table.addRing(side, from[side], to[side], rings, from, (each) => faces[each]);
      }
    });
    return table;
  }

  private addWelded(start: number, end: number, open: number[]): void {
    const { corners, rings } = this.shape;
    for (let half = start; half < end; half++) {
      const twin = rings[half];
      if (twin === half) open.push(half);
      if (twin <= half) continue;
      const from = corners[half];
      const to = corners[half % 3 === 2 ? half - 2 : half + 1];
      const a = (half / 3) | 0;
      const b = (twin / 3) | 0;
      const winding = corners[twin] === from ? -1 : 1;
      if (rings[twin] === half && -winding * this.normalCosine(a, b) < SAME_DIRECTION)
        this.add(from, to, a, b, winding);
      else this.addRing(half, from, to, rings, corners, (each) => (each / 3) | 0);
    }
  }

  private addRing(
    first: number,
    from: number,
    to: number,
    rings: Uint32Array,
    starts: Uint32Array,
    faceOf: (side: number) => number,
  ): void {
    const sense = (side: number): number => (starts[side] === from ? 1 : -1);
    const leads = [first];
    const wings = [[faceOf(first)]];
    for (let side = rings[first]; side !== first; side = rings[side]) {
      const face = faceOf(side);
      const wing = leads.findIndex(
        (lead, i) => i === 2 || sense(lead) * sense(side) * this.normalCosine(faceOf(lead), face) >= SAME_DIRECTION,
      );
      if (wing >= 0) wings[wing].push(face);
      else wings[leads.push(side) - 1] = [face];
    }
    if (wings.length > 2 || wings.some((faces) => faces.length > 1)) this.wings.set(this.count, wings);
    const second = leads[1] ?? first;
    this.add(from, to, faceOf(first), faceOf(second), wings.length > 2 ? 0 : -sense(second));
  }

  private add(from: number, to: number, a: number, b: number, winding: number): void {
    const { fields } = this;
    const at = this.count++ * EDGE_SIZE;
    fields[at + FROM] = from;
    fields[at + TO] = to;
    fields[at + FACE_A] = a;
    fields[at + FACE_B] = b;
    fields[at + WINDING] = winding;
  }

  private normalCosine(a: number, b: number): number {
    const { planes } = this.shape;
    return (
      planes[a * 4] * planes[b * 4] + planes[a * 4 + 1] * planes[b * 4 + 1] + planes[a * 4 + 2] * planes[b * 4 + 2]
    );
  }
}
