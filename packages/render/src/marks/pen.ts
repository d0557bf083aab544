import { clipLine, distanceAt, type View } from '@zb/geometry';

/** A mark shows on a surface that it lies in, even one that slopes away by this many pixels of depth for each pixel. */
const SLOPE = 2;

/** Some whole rows of a view, and the places within each pixel that are tested. */
export interface Sampling {
  readonly top: number;
  readonly rows: number;
  readonly places: readonly { readonly x: number; readonly y: number }[];
}

/** `pixel` counts from the first of the rows. */
export type Touch = (pixel: number, sample: number, z: number) => void;

/** A round pen. It touches the samples within its radius of a point or a segment, given in homogeneous pixels and reversed Z. */
export class Pen {
  private readonly radius: number;
  private readonly projection: Float64Array;
  /** The picture, with a margin from which the pen can still reach it. */
  private readonly volume: number[][];
  private readonly slack: number;
  private readonly slackGrowth: number;

  constructor(
    private readonly view: View,
    private readonly sampling: Sampling,
    size: number,
  ) {
    const { width, height, camera } = view;
    const margin = (this.radius = size / 2) + 1;
    const p = (this.projection = Float64Array.from(camera.projection));
    this.volume = [
      [1, 0, 0, margin, 0],
      [-1, 0, 0, width + margin, 0],
      [0, 1, 0, margin, 0],
      [0, -1, 0, height + margin, 0],
      [0, 0, 1, 0, 0],
      [0, 0, -1, 1, 0],
      [0, 0, 0, 0, -1],
    ];
    const reach = (SLOPE * Math.max(this.radius, 0.75) * 2) / height / Math.abs(p[5]);
    [this.slack, this.slackGrowth] = [reach * p[15], -reach * p[11]];
  }

  /** How far a mark at z may lie behind a triangle, and still show. */
  slackAt(z: number): number {
    return this.slack + z * this.slackGrowth;
  }

  /** Where a mark at z counts as lying, beside see-through surfaces. It is in front of those that it lies in. */
  forward(z: number): number {
    return Math.max(z - this.slackAt(z), z / 2);
  }

  /** A point too small to be sure of a pixel centre as a disc is a square, which always has one if its size is 1. */
  point(place: readonly number[], touch: Touch): void {
    if (!(place[2] >= 0 && place[2] <= place[3] && place[4] <= 0)) return;
    const { radius } = this;
    const { width } = this.view;
    const { top, rows, places } = this.sampling;
    const z = distanceAt(this.projection, place[2] / place[3]);
    for (let sample = 0; sample < places.length; sample++) {
      const x = place[0] / place[3] - places[sample].x;
      const y = place[1] / place[3] - places[sample].y;
      for (let row = Math.max(Math.ceil(y - radius), top); row < Math.min(y + radius, top + rows); row++) {
        const half = radius < 0.75 ? radius : Math.sqrt(radius * radius - (row - y) * (row - y));
        for (let column = Math.max(Math.ceil(x - half), 0); column < Math.min(x + half, width); column++) {
          touch((row - top) * width + column, sample, z);
        }
      }
    }
  }

  line(start: readonly number[], end: readonly number[], touch: Touch): void {
    const clipped = clipLine(start, end, this.volume);
    if (!clipped) return;
    for (let sample = 0; sample < this.sampling.places.length; sample++)
      this.stroke(clipped[0], clipped[1], sample, touch);
  }

  private stroke(a: readonly number[], b: readonly number[], sample: number, touch: Touch): void {
    const { radius } = this;
    const { width } = this.view;
    const { top, rows, places } = this.sampling;
    const x = a[0] / a[3] - places[sample].x;
    const y = a[1] / a[3] - places[sample].y;
    const endX = b[0] / b[3] - places[sample].x;
    const endY = b[1] / b[3] - places[sample].y;
    const from = a[2] / a[3];
    const to = b[2] / b[3];
    const dx = endX - x;
    const dy = endY - y;
    const length = Math.hypot(dx, dy);
    // Only the part of a row within the endless line's width can be near the segment.
    const half = dy ? (radius * length) / Math.abs(dy) : Infinity;
    const bottom = Math.min(Math.max(y, endY) + radius, top + rows);
    for (let row = Math.max(Math.ceil(Math.min(y, endY) - radius), top); row < bottom; row++) {
      const middle = dy ? x + ((row - y) * dx) / dy : x;
      const right = Math.min(middle + half, Math.max(x, endX) + radius, width);
      for (let column = Math.ceil(Math.max(middle - half, Math.min(x, endX) - radius, 0)); column < right; column++) {
        const along = length ? ((column - x) * dx + (row - y) * dy) / (length * length) : Number(to > from);
        const t = Math.min(Math.max(along, 0), 1);
        if ((column - x - t * dx) ** 2 + (row - y - t * dy) ** 2 > radius * radius) continue;
        touch((row - top) * width + column, sample, distanceAt(this.projection, from + t * (to - from)));
      }
    }
  }
}
