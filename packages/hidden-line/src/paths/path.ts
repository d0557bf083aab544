/** In pixels from the top left corner of the picture. */
export type Point = readonly [x: number, y: number];

/** A run of a path's points that were taken from a circle. */
export interface Arc {
  /** Indices in `points`. */
  readonly first: number;
  readonly last: number;
  readonly centre: Point;
  readonly radius: number;
  /** In radians, clockwise as the picture is seen. */
  readonly sweep: number;
}

/** One stroke of the pen. A closed path ends with its first point. */
export interface Path {
  readonly points: readonly Point[];
  /** The id of its object in the scene; 0 if there is none. */
  readonly object: number;
  /** In order. They are written in place of the points that they span. */
  readonly arcs?: readonly Arc[];
  /** Its index in the drawing's `pens`. */
  readonly pen?: number;
}

export interface Pen {
  /** Of a part, or of a colour. */
  readonly name: string;
  /** As `#rrggbb`. */
  readonly color: string;
}

/** Each layer's paths are in the order in which to plot them. All but the first are there if they were asked for. */
export interface Drawing {
  readonly width: number;
  readonly height: number;
  readonly visible: readonly Path[];
  readonly hidden?: readonly Path[];
  /** The hatching of a section's caps. */
  readonly section?: readonly Path[];
  /** Tone. */
  readonly hatch?: readonly Path[];
  readonly slices?: readonly Path[];
  readonly pens?: readonly Pen[];
  /** For each object that a section cuts, the area of its cap in the model's units. */
  readonly caps?: readonly { readonly object: number; readonly area: number }[];
  /** In a parallel view, the length of a pixel in the model's units. */
  readonly pixelSize?: number;
  readonly warnings?: readonly string[];
}

export function distance(a: Point, b: Point): number {
  return Math.sqrt((b[0] - a[0]) ** 2 + (b[1] - a[1]) ** 2);
}

export function between(a: Point, b: Point, t: number): Point {
  return t === 1 ? b : [a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t];
}

export function distanceToSegment(point: Point, a: Point, b: Point): number {
  const x = b[0] - a[0];
  const y = b[1] - a[1];
  const t = ((point[0] - a[0]) * x + (point[1] - a[1]) * y) / (x * x + y * y || 1);
  return distance(point, between(a, b, Math.max(0, Math.min(1, t))));
}

export function lengthOf({ points }: Path): number {
  let length = 0;
  for (let i = 1; i < points.length; i++) length += distance(points[i - 1], points[i]);
  return length;
}

/** Ends are numbered so that 2i is the start of path i, and 2i + 1 its finish. */
export function endsOf(paths: readonly Path[]): Point[] {
  return paths.flatMap(({ points }) => [points[0], points[points.length - 1]]);
}

/** The points of the path that has a given end, starting from there. */
export function pointsFrom(paths: readonly Path[], end: number): readonly Point[] {
  const { points } = paths[end >> 1];
  return end & 1 ? points.toReversed() : points;
}
