// What slicers' colour brushes leave on a triangle: a tree of its subdivisions, with a filament at each leaf. The tree is
// written depth first as hex digits, from the end of the text. A digit's low two bits count the sides that are halved.
// Its high two give the corner that the split starts from or, at a leaf, the filament; 3 there means that more digits do.

import { inPieces, type Steps } from '@zb/geometry/internal';
import { IndexList, TripleList } from '../lists';
import type { Source } from '../source';

/** Float32 could not tell finer pieces apart. */
const MAX_DEPTH = 48;
/** Less than a `Map` holds. */
const MAX_MIDPOINTS = 2 ** 23;
/** Closing the cracks of a real mesh takes at most two cuts for each midpoint. */
const CUTS_PER_MIDPOINT = 8;
const PIECES_PER_STEP = 2 ** 12;

export interface PaintedMesh {
  readonly positions: Float64Array;
  readonly corners: Uint32Array;
  /** For each triangle, from 1. 0 is the part's own. */
  readonly filaments: Uint32Array;
}

/** Subdivides triangles as they were painted, and their neighbours so that no crack opens. */
export function* paintedMesh(
  source: Source,
  positions: Float64Array,
  corners: Uint32Array,
  paintOf: (triangle: number) => string,
): Steps<PaintedMesh> {
  const mesh = new Subdivision(source);
  yield* mesh.addVertices(positions);
  yield* mesh.addTrees(corners, paintOf);
  return yield* mesh.closed();
}

class Subdivision {
  private readonly positions = new TripleList();
  private readonly midpoints = new Map<number, number>();
  /** Three corners and a filament for each. */
  private readonly leaves = new IndexList();

  constructor(private readonly source: Source) {}

  addVertices(values: Float64Array): Steps {
    return inPieces(values.length / 3, (start, end) => {
      for (let at = 3 * start; at < 3 * end; at += 3) this.positions.push(values[at], values[at + 1], values[at + 2]);
    });
  }

  *addTrees(corners: Uint32Array, paintOf: (triangle: number) => string): Steps {
    let [digits, at, visited] = ['', 0, 0];
    const next = (): number => (at > 0 && parseInt(digits[--at], 16)) || 0;
    const pending: { triangle: readonly number[]; depth: number }[] = [];
    for (let i = 0; 3 * i < corners.length; i++) {
      at = (digits = paintOf(i)).length;
      pending.push({ triangle: [corners[3 * i], corners[3 * i + 1], corners[3 * i + 2]], depth: 0 });
      for (let piece; (piece = pending.pop());) {
        const [{ triangle, depth }, code] = [piece, next()];
        const [sides, special] = [code & 3, code >> 2];
        if (sides === 0 || depth === MAX_DEPTH) {
          let filament = special;
          for (let more = special === 3 ? 15 : 0; more === 15;) filament += more = next();
          for (const value of [...triangle, filament]) this.leaves.push(value);
        } else {
          const [a, b, c] = [0, 1, 2].map((k) => triangle[(special + k) % 3]);
          for (const child of this.children(a, b, c, sides)) pending.push({ triangle: child, depth: depth + 1 });
        }
        if (++visited % PIECES_PER_STEP === 0) yield;
      }
      this.source.limit('triangles', this.leaves.length / 4, 'painted colours');
    }
  }

  /** Halves each leaf wherever a neighbour has put a vertex on its side. */
  *closed(): Steps<PaintedMesh> {
    const [corners, filaments] = [new IndexList(), new IndexList()];
    let cutsLeft = CUTS_PER_MIDPOINT * this.midpoints.size;
    const leaves = this.leaves.view();
    for (let at = 0; at < leaves.length; at += 4) {
      const pending = [[leaves[at], leaves[at + 1], leaves[at + 2]]];
      for (let triangle; (triangle = pending.pop());) {
        const [p, q, r] = triangle;
        const cut = [
          [p, q, r],
          [q, r, p],
          [r, p, q],
        ].find(([a, b]) => this.midpoints.has(edgeKey(a, b)));
        if (cut && cutsLeft-- > 0) {
          const [a, b, c] = cut;
          const middle = this.midpoint(a, b);
          pending.push([middle, b, c], [a, middle, c]);
        } else {
          for (const corner of triangle) corners.push(corner);
          if (filaments.length % PIECES_PER_STEP === 0) yield;
          filaments.push(leaves[at + 3]);
        }
      }
    }
    return { positions: this.positions.view(), corners: corners.view(), filaments: filaments.view() };
  }

  private children(a: number, b: number, c: number, sides: number): number[][] {
    if (sides === 1) {
      const bc = this.midpoint(b, c);
      return [
        [a, b, bc],
        [bc, c, a],
      ];
    }
    const [ab, ca] = [this.midpoint(a, b), this.midpoint(c, a)];
    if (sides === 2)
      return [
        [a, ab, ca],
        [ab, b, ca],
        [b, c, ca],
      ];
    const bc = this.midpoint(b, c);
    return [
      [a, ab, ca],
      [ab, b, bc],
      [bc, c, ca],
      [ab, bc, ca],
    ];
  }

  private midpoint(a: number, b: number): number {
    const { midpoints, positions } = this;
    const known = midpoints.get(edgeKey(a, b));
    if (known !== undefined) return known;
    if (midpoints.size === MAX_MIDPOINTS) {
      this.source.fail('limit-exceeded', 'painted colours', `they add over ${MAX_MIDPOINTS} vertices to one part`);
    }
    const values = positions.view();
    const [x, y, z] = [0, 1, 2].map((axis) => (values[3 * a + axis] + values[3 * b + axis]) / 2);
    midpoints.set(edgeKey(a, b), positions.count);
    positions.push(x, y, z);
    return positions.count - 1;
  }
}

function edgeKey(a: number, b: number): number {
  return Math.min(a, b) * 2 ** 26 + Math.max(a, b);
}
