import { ZbError } from '@zb/geometry';
import { PAIRS_PER_STEP, type Steps } from '@zb/geometry/internal';

/** The most that one drawing takes on. */
export const MAX = {
  /** Counting a mesh once, however often it is placed. */
  distinctTriangles: 2 ** 23,
  placedTriangles: 2 ** 27,
  /** Straight pieces that reach the exact test. */
  lines: 2 ** 21,
  /** Tests of a face against a face, a line or a cell, beyond `testsPerTriangle`. */
  tests: 2 ** 29,
  testsPerTriangle: 256,
};

/** So many tests take some milliseconds. */
const STRIDE = 2 ** 18;

/** One item may cost as much as all the others, so they are taken a few at a time. */
const PIECE = 64;

export function refuse(what: string, remedy: string): never {
  throw new ZbError('limit-exceeded', `${what} ${remedy}`);
}

/** Counts a drawing's tests, so that it yields at an even pace, and gives up on a model that would take for ever. */
export class Work {
  tests = 0;
  private nextYield = STRIDE;
  private readonly allowed: number;

  constructor(triangles = Infinity) {
    this.allowed = MAX.tests + MAX.testsPerTriangle * triangles;
  }

  /** Adds some tests, and says whether it is time to yield. */
  spend(tests: number): boolean {
    this.tests += tests;
    if (this.tests < this.nextYield) return false;
    this.nextYield = this.tests + STRIDE;
    if (this.tests <= this.allowed) return true;
    return refuse(
      `So many of the model's triangles overlap that its lines are past the limit of ${this.allowed} tests.`,
      'Leave parts out, or draw it as a picture.',
    );
  }

  /** Calls `each` on ranges that together run from 0 to `count`. */
  *over(count: number, each: (start: number, end: number) => void): Steps {
    for (let start = 0; start < count; start += PIECE) {
      const end = Math.min(start + PIECE, count);
      each(start, end);
      if (this.spend(end - start)) yield;
    }
  }

  /** Runs a search of box trees. */
  *pairs(search: Steps): Steps {
    while (!search.next().done) if (this.spend(PAIRS_PER_STEP)) yield;
    if (this.spend(PIECE)) yield;
  }
}
