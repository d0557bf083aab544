import type { Frame } from '../method/define';
import { runStepsSync, type Steps } from '../steps';
import type { Outline } from '../trace/outline';
import { SUBPIXELS, type ScreenTriangle } from './coverage';
import { projectInSteps } from './project';

export function outlineOf(triangle: ScreenTriangle): Outline {
  return triangle.map(([x, y]) => [x / SUBPIXELS, y / SUBPIXELS]);
}

/**
 * Every triangle of a frame that reaches the screen, in the order of the face ids, for methods that need them all at
 * once. Their depth is reversed: 1 at the near plane, 0 at the far plane, and linear across the screen.
 */
export class ScreenTriangles {
  count = 0;
  /** The pieces of a clipped face share its id. */
  ids = new Uint32Array(0);
  /** x and y, in subpixels, of three corners each. They run clockwise. */
  corners = new Int32Array(0);
  /** At those corners. */
  reversedZ = new Float32Array(0);
  /** a, b and c each: at the centre of the pixel in column x and row y, reversed Z is a × x + b × y + c. */
  planes = new Float64Array(0);

  /** Without a frame it is empty, for `project`. */
  constructor(frame?: Omit<Frame, 'visibility'>) {
    if (frame) runStepsSync(this.project(frame));
  }

  /** Adds the triangles of a frame, in steps between which a signal can be heard. */
  *project({ scene, view, meter, trace }: Omit<Frame, 'visibility'>): Steps<this> {
    const steps = projectInSteps(scene, view, 'reversed', (triangle, id) => {
      if (this.count === this.ids.length) {
        this.ids = meter.growLater(this.ids, this.count + 16);
        this.corners = meter.growLater(this.corners, 6 * this.ids.length);
        this.reversedZ = meter.growLater(this.reversedZ, 3 * this.ids.length);
        this.planes = meter.growLater(this.planes, 3 * this.ids.length);
      }
      if (this.count % 1024 === 0) meter.checkTime();
      this.add(triangle, id);
      trace?.({ kind: 'polygon', id, outline: outlineOf(triangle) });
    });
    while (!steps.next().done) {
      yield* meter.copyGrown();
      yield;
    }
    return this;
  }

  triangle(index: number): ScreenTriangle {
    const { corners, reversedZ } = this;
    const at = 3 * index;
    return [
      [corners[2 * at], corners[2 * at + 1], reversedZ[at]],
      [corners[2 * at + 2], corners[2 * at + 3], reversedZ[at + 1]],
      [corners[2 * at + 4], corners[2 * at + 5], reversedZ[at + 2]],
    ];
  }

  reversedZAt(index: number, x: number, y: number): number {
    return this.planes[3 * index] * x + this.planes[3 * index + 1] * y + this.planes[3 * index + 2];
  }

  private add(triangle: ScreenTriangle, id: number): void {
    const at = 3 * this.count;
    this.ids[this.count++] = id;
    for (let i = 0; i < 3; i++) {
      this.corners[2 * (at + i)] = triangle[i][0];
      this.corners[2 * (at + i) + 1] = triangle[i][1];
      this.reversedZ[at + i] = triangle[i][2];
    }

    const [p, q, r] = triangle;
    const scale = SUBPIXELS / ((q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]));
    const perX = ((q[2] - p[2]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[2] - p[2])) * scale;
    const perY = ((q[0] - p[0]) * (r[2] - p[2]) - (q[2] - p[2]) * (r[0] - p[0])) * scale;
    this.planes[at] = perX;
    this.planes[at + 1] = perY;
    this.planes[at + 2] = p[2] + perX * (0.5 - p[0] / SUBPIXELS) + perY * (0.5 - p[1] / SUBPIXELS);
  }
}
