import { lensOf, type Lens } from './distortion';
import type { View } from './view';

/**
 * Between places in a picture and camera space, through any projection and lens. Each method leaves its result in `x`
 * and `y`, since it is called for every pixel. `depth` is z along the camera axis.
 */
export class Sensor {
  x = 0;
  y = 0;
  private readonly lens: Lens | undefined;
  private readonly p: Float64Array;
  private readonly halfWidth: number;
  private readonly halfHeight: number;
  private rayX = 0;
  private rayY = 0;

  constructor({ camera, width, height }: Pick<View, 'camera' | 'width' | 'height'>) {
    this.lens = camera.distortion && lensOf(camera.distortion);
    this.p = Float64Array.from(camera.projection);
    this.halfWidth = width / 2;
    this.halfHeight = height / 2;
  }

  /** Where a point shows. Returns whether it is in front of the camera, and within what the lens takes in. */
  project(x: number, y: number, depth: number): boolean {
    const { p, lens } = this;
    let isSeen = depth > 0;
    if (lens) {
      isSeen = lens.distort(x / depth, -y / depth) && isSeen;
      x = lens.x * depth;
      y = -lens.y * depth;
    }
    const w = p[15] - p[11] * depth;
    this.x = (1 + (p[0] * x - p[8] * depth + p[12]) / w) * this.halfWidth;
    this.y = (1 - (p[5] * y - p[9] * depth + p[13]) / w) * this.halfHeight;
    return isSeen;
  }

  /** How long the ray through a place is for each unit of depth. */
  rayLength(across: number, down: number): number {
    const { p } = this;
    this.unproject(across, down, 1);
    // The rays of a parallel camera start apart, and all run one way.
    const x = p[11] ? this.x : p[8] / p[0];
    const y = p[11] ? this.y : p[9] / p[5];
    return Math.sqrt(1 + x * x + y * y);
  }

  /** The point that shows at a place, at that depth. */
  unproject(across: number, down: number, depth: number): void {
    const { p, lens } = this;
    const z = lens ? 1 : depth;
    const w = p[15] - p[11] * z;
    this.x = ((across / this.halfWidth - 1) * w + p[8] * z - p[12]) / p[0];
    this.y = ((1 - down / this.halfHeight) * w + p[9] * z - p[13]) / p[5];
    if (!lens) return;
    const isNearLast = Math.abs(this.x - this.rayX) + Math.abs(this.y + this.rayY) < 0.5;
    lens.undistort(this.x, -this.y, isNearLast ? this.rayX : 0, isNearLast ? this.rayY : 0);
    this.rayX = lens.x;
    this.rayY = lens.y;
    this.x = lens.x * depth;
    this.y = -lens.y * depth;
  }
}
