import { pixelCentre, type Step } from '@zb/geometry';
import { SUBPIXELS, type Meter } from '@zb/geometry/internal';
import { firstPixelFrom, nextEdge, polygonOf, type PolygonTable } from './polygon-table';

type TracedEdge = Extract<Step, { kind: 'active-edges' }>['edges'][number];

/** An active polygon has a slot, and its two active edges have the places that go with that slot. */
export const leftOf = (slot: number): number => 2 * slot;
export const rightOf = (slot: number): number => 2 * slot + 1;
export const slotOf = (place: number): number => place >> 1;
export const isLeftPlace = (place: number): boolean => (place & 1) === 0;

/**
 * The edges that the current line crosses, stepped in whole numbers as Bresenham steps a line. An edge is at
 * x − remainder / denominator, and moves by wholeStep + fractionStep / denominator, so it never drifts.
 */
export class ActiveEdges {
  /** Its number in the edge table. */
  readonly edge: Int32Array;
  /** The first column whose centre is on the edge or right of it. So a left edge takes a tie, and a right edge does not. */
  readonly x: Int32Array;
  /** One past the last line that crosses it. */
  readonly endLine: Int32Array;
  private readonly remainder: Int32Array;
  private readonly denominator: Int32Array;
  private readonly wholeStep: Int32Array;
  private readonly fractionStep: Int32Array;

  constructor(
    private readonly polygons: PolygonTable,
    slots: number,
    meter: Meter,
  ) {
    const field = (): Int32Array => meter.allocate(Int32Array, 2 * slots);
    this.edge = field();
    this.x = field();
    this.endLine = field();
    this.remainder = field();
    this.denominator = field();
    this.wholeStep = field();
    this.fractionStep = field();
  }

  /** Makes an edge active on line y, in place of the one on that side of the slot, and returns its place. */
  start(slot: number, edge: number, y: number): number {
    const { polygons } = this;
    const isLeft = polygons.isLeft(edge);
    const top = isLeft ? nextEdge(edge) : edge;
    const bottom = isLeft ? edge : nextEdge(edge);
    const dx = polygons.xOf(bottom) - polygons.xOf(top);
    const dy = polygons.yOf(bottom) - polygons.yOf(top);

    // Column x is on or right of the edge when x × dy ≥ numerator, which grows by dx a line. The products are below
    // 2^50, and so exact. Rounding the numerator up changes nothing, since x × dy is whole.
    const offset = (polygons.xOf(top) - pixelCentre(0)) * dy + (pixelCentre(y) - polygons.yOf(top)) * dx;
    const numerator = Math.ceil(offset / SUBPIXELS);
    const x = Math.ceil(numerator / dy);
    const wholeStep = Math.floor(dx / dy);

    const place = isLeft ? leftOf(slot) : rightOf(slot);
    this.edge[place] = edge;
    this.x[place] = x;
    this.endLine[place] = firstPixelFrom(polygons.yOf(bottom));
    this.remainder[place] = x * dy - numerator;
    this.denominator[place] = dy;
    this.wholeStep[place] = wholeStep;
    this.fractionStep[place] = dx - wholeStep * dy;
    return place;
  }

  stepDown(place: number): void {
    const remainder = this.remainder[place] - this.fractionStep[place];
    // −1 if the fraction has run out, and otherwise 0. A branch here would be mispredicted half the time.
    const borrow = remainder >> 31;
    this.remainder[place] = remainder + (this.denominator[place] & borrow);
    this.x[place] += this.wholeStep[place] - borrow;
  }

  /** Where the edge is between the columns. */
  fractionalX(place: number): number {
    return this.x[place] - this.remainder[place] / this.denominator[place];
  }

  slope(place: number): number {
    return this.wholeStep[place] + this.fractionStep[place] / this.denominator[place];
  }

  describe(place: number): TracedEdge {
    const edge = this.edge[place];
    const side = isLeftPlace(place) ? 'left' : 'right';
    return { ...this.polygons.describe(polygonOf(edge)), edge, side, x: this.x[place] };
  }
}
