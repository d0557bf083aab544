import type { View, ViewName } from '@zb/geometry';
import type { Paper } from '../output/paper';
import type { Drawing, Path, Point } from '../paths/path';

/** A line of text on a sheet. */
export interface Label {
  readonly text: string;
  /** The start of its baseline, or the middle if it is centred. */
  readonly at: Point;
  /** Of its capitals, in pixels. */
  readonly height: number;
  readonly isCentred?: boolean;
  /** It reads upwards. */
  readonly isTurned?: boolean;
  readonly layer: 'dimensions' | 'frame';
}

/** Several views on paper. Its pixels cover the whole of the paper, margins and all. */
export interface Sheet extends Drawing {
  readonly paper: Paper;
  /** Lengths on paper to those of the model. */
  readonly scale: number;
  /** Each with the top left corner of its picture. */
  readonly views: readonly { readonly name: ViewName; readonly view: View; readonly at: Point }[];
  /** The centre marks of circles, and the line of a section. */
  readonly centres: readonly Path[];
  readonly dimensions: readonly Path[];
  /** With the title block. */
  readonly frame: readonly Path[];
  readonly labels: readonly Label[];
}

/** Left, top, right and bottom. */
export type Box = readonly [number, number, number, number];

/** Two opposite ones, for letters that are as wide as they are high. */
function cornersOf({ text, at: [x, y], height, isCentred, isTurned }: Label): Point[] {
  const length = text.length * height;
  const [start, end] = isCentred ? [-length / 2, length / 2] : [0, length];
  return isTurned
    ? [
        [x, y - start],
        [x - height, y - end],
      ]
    : [
        [x + start, y],
        [x + end, y - height],
      ];
}

/** Collects what is drawn about the views. It takes millimetres, and keeps pixels. */
export class Notes {
  readonly centres: Path[] = [];
  readonly dimensions: Path[] = [];
  readonly frame: Path[] = [];
  readonly labels: Label[] = [];

  /** `density` is in pixels to the millimetre. */
  constructor(readonly density: number) {}

  line(layer: 'centres' | 'dimensions' | 'frame', ...points: Point[]): void {
    this[layer].push({ points: points.map((point) => this.toPixels(point)), object: 0 });
  }

  circle(layer: 'frame', [x, y]: Point, radius: number): void {
    const points = [0, 1, 2, 3, 0].map((i): Point => [x + radius * [1, 0, -1, 0][i], y + radius * [0, 1, 0, -1][i]]);
    const arc = { first: 0, last: 4, centre: this.toPixels([x, y]), radius: radius * this.density, sweep: 2 * Math.PI };
    this[layer].push({ points: points.map((point) => this.toPixels(point)), object: 0, arcs: [arc] });
  }

  /** An open head, which a plotter can draw, with its tip at a point. `way` is the unit vector in which it points. */
  arrow([x, y]: Point, way: Point): void {
    const [length, spread] = [3, 0.6];
    const barb = (side: number): Point => [x - length * way[0] + side * way[1], y - length * way[1] - side * way[0]];
    this.line('dimensions', barb(spread), [x, y], barb(-spread));
  }

  label(label: Label): void {
    this.labels.push({ ...label, at: this.toPixels(label.at), height: label.height * this.density });
  }

  /** Whether no dimension and no text reaches into a box. */
  isClear([left, top, right, bottom]: Box): boolean {
    const [low, high] = [this.toPixels([left, top]), this.toPixels([right, bottom])];
    const misses = (points: readonly Point[]): boolean =>
      [0, 1].some(
        (axis) => points.every((each) => each[axis] < low[axis]) || points.every((each) => each[axis] > high[axis]),
      );
    return (
      this.dimensions.every(({ points }) => misses(points)) && this.labels.every((label) => misses(cornersOf(label)))
    );
  }

  private toPixels([x, y]: Point): Point {
    return [x * this.density, y * this.density];
  }
}
