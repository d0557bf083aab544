import type { View } from '@zb/geometry';
import { roundToEven, SUBPIXELS } from '@zb/geometry/internal';
import { invert, transformHomogeneous, type Vec4 } from '@zb/math';
import type { Canvas } from '../canvas';
import { MARGIN } from '../convex';

/** In pixels. Gives a centre that a slanting cut passes through to the piece on the right, whatever the rounding. */
const NUDGE = 2 ** -20;

/** A view's centre of projection and its pixels, as homogeneous points of world space. */
export class Eye {
  /** For a parallel projection, this is a point at infinity: the direction back along the projectors. */
  private readonly centre: Vec4;
  /** origin + column × perColumn + row × perRow is on the line from the centre through that pixel. */
  private readonly origin: Vec4;
  private readonly perColumn: Vec4;
  private readonly perRow: Vec4;
  private readonly size: number;

  constructor(
    { camera, width, height }: View,
    private readonly planes: Float64Array,
  ) {
    this.size = Math.max(width, height);
    const p = camera.projection;
    const toWorld = invert(camera.view);
    /** The point with this x and y in clip space, and this z and w in camera space. */
    const point = (x: number, y: number, z: number, w: number): Vec4 =>
      transformHomogeneous(toWorld, [(x - p[8] * z - p[12] * w) / p[0], (y - p[9] * z - p[13] * w) / p[5], z, w]);

    // Clip w is 0 at the centre, and is made 1 at the pixels.
    const scale = 1 / (p[11] ** 2 + p[15] ** 2);
    this.centre = point(0, 0, p[15], -p[11]);
    this.origin = point(1 / width - 1, 1 - 1 / height, p[11] * scale, p[15] * scale);
    this.perColumn = point(2 / width, 0, 0, 0);
    this.perRow = point(0, -2 / height, 0, 0);
  }

  isInFrontOf(plane: number): boolean {
    return this.evaluate(plane, this.centre) >= 0;
  }

  /** Cuts the canvas's next polygon, which is part of `face`, down to one side of a plane: 1 for the front, or −1. */
  cut(canvas: Canvas, face: number, plane: number, side: number): void {
    // One blend of the two planes passes through the eye. It holds the line where they meet, and is a line on the screen.
    const toFace = this.evaluate(face, this.centre);
    const ofPlane = Math.abs(toFace);
    const ofFace = (toFace >= 0 ? -1 : 1) * this.evaluate(plane, this.centre);
    const a = ofPlane * this.evaluate(plane, this.perColumn) + ofFace * this.evaluate(face, this.perColumn);
    const b = ofPlane * this.evaluate(plane, this.perRow) + ofFace * this.evaluate(face, this.perRow);
    const c = ofPlane * this.evaluate(plane, this.origin) + ofFace * this.evaluate(face, this.origin);

    // A plane seen edge-on has its cuts and its faces' edges in one line. If that is a row or a column of pixel centres,
    // they must agree on whose those are, so such a cut snaps as an edge does.
    if (Math.abs(b) * this.size < Math.abs(a) * MARGIN) canvas.cut(1, 0, snap(c / a), side * Math.sign(a));
    else if (Math.abs(a) * this.size < Math.abs(b) * MARGIN) canvas.cut(0, 1, snap(c / b), side * Math.sign(b));
    else canvas.cut(a, b, c + a * NUDGE, side);
  }

  private evaluate(plane: number, point: Vec4): number {
    const { planes } = this;
    const at = 4 * plane;
    return planes[at] * point[0] + planes[at + 1] * point[1] + planes[at + 2] * point[2] + planes[at + 3] * point[3];
  }
}

function snap(pixels: number): number {
  return roundToEven(pixels * SUBPIXELS) / SUBPIXELS;
}
