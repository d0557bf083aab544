import { pixelCentre, type ScreenTriangle } from '@zb/geometry';
import { SUBPIXELS } from '@zb/geometry/internal';
import { depthStepAlongScanline, depthStepDownEdge, planeFromPoints } from '@zb/math';

const f32 = Math.fround;

/**
 * A triangle's depth at any pixel, from its plane Ax + By + Cz + D = 0.
 *
 * The textbook adds −A/C from pixel to pixel. Here it is multiplied instead, because sums of floats depend on where
 * they start, and the kernel skips what it can. Every rounding is written out: the kernel makes the same ones.
 */
export class DepthPlane {
  private readonly anchorX: number = 0;
  private readonly anchorY: number = 0;
  private readonly anchorZ: number = 0;
  private readonly perX: number = 0;
  private readonly perY: number = 0;
  private readonly least: number = 0;
  readonly greatest: number = 0;

  constructor([a, b, c]: ScreenTriangle) {
    this.anchorX = a[0];
    this.anchorY = a[1];
    this.anchorZ = a[2];
    const plane = planeFromPoints(a, b, c);
    this.perX = f32(depthStepAlongScanline(plane));
    this.perY = f32(depthStepDownEdge(plane, 0));
    this.least = Math.min(a[2], b[2], c[2]);
    this.greatest = Math.max(a[2], b[2], c[2]);
  }

  /** The greater of the changes of depth from one pixel to the next, across and down. */
  get slope(): number {
    return Math.max(Math.abs(this.perX), Math.abs(this.perY)) * SUBPIXELS;
  }

  /** What all the pixels of a scan line share: its depth in the first vertex's column. */
  onLine(y: number): number {
    return f32(this.anchorZ + f32(this.perY * (pixelCentre(y) - this.anchorY)));
  }

  /** How depth changes from the centre of a pixel to a sample so many subpixels away. */
  toSample(right: number, down: number): number {
    return f32(f32(this.perX * right) + f32(this.perY * down));
  }

  at(x: number, onLine: number, toSample = 0): number {
    const depth = f32(onLine + f32(f32(this.perX * (pixelCentre(x) - this.anchorX)) + toSample));
    // Rounding must not take a fragment past the triangle's own vertices.
    return depth < this.least ? this.least : depth > this.greatest ? this.greatest : depth;
  }
}
