import { distanceAt, FaceIndex, type Scene, type ScreenTriangles, type View } from '@zb/geometry';
import { SUBPIXELS } from '@zb/geometry/internal';
import { DISTANCE_ROUNDING, MAX_DISTANCE, PLANE_ROUNDING, POSITION_ROUNDING } from './constants';
import type { Sample } from './samples';

const f32 = Math.fround;

/** z along the camera axis is (a × reversed Z + b) / (c × reversed Z + d). */
export function distanceTerms(p: ArrayLike<number>): Float32Array {
  return Float32Array.of(-2 * p[15], p[15] - p[14], -2 * p[11], p[11] - p[10]);
}

/** How far rounding may have moved a position in the world, for each unit of its greatest coordinate in its mesh. */
export function positionRounding(m: ArrayLike<number>): number {
  const squared = (column: number): number => m[column] ** 2 + m[column + 1] ** 2 + m[column + 2] ** 2;
  return f32(POSITION_ROUNDING * Math.sqrt(Math.max(squared(0), squared(4), squared(8))));
}

/** Where a fragment may really be, along the camera axis. */
export interface DepthInterval {
  readonly near: number;
  readonly far: number;
  /** An opaque surface nearer than this hides it. One in the same plane is as uncertain as the fragment, and does not. */
  readonly hiddenBy: number;
}

/** A triangle's z along the camera axis, anywhere within a pixel. */
export class SampleDepths {
  private readonly projection: Float64Array;
  private readonly terms: Float32Array;
  private readonly faces: FaceIndex;
  /** For each screen triangle, once it is needed. */
  private roundings: Float32Array | undefined;

  constructor(
    private readonly screen: ScreenTriangles,
    private readonly scene: Scene,
    private readonly view: View,
  ) {
    this.projection = Float64Array.from(view.camera.projection);
    this.terms = distanceTerms(this.projection);
    this.faces = new FaceIndex(scene);
  }

  at(triangle: number, column: number, row: number, { x, y }: Sample): number {
    const z = this.screen.reversedZAt(triangle, column + x - 0.5, row + y - 0.5);
    // Rounding must not take a sliver's fragment past its own corners.
    return distanceAt(this.projection, Math.min(Math.max(z, this.least(triangle)), this.greatest(triangle)));
  }

  /**
   * Corners are snapped to subpixels, so on a slope two sheets in one plane have the depths of places that far apart.
   * Every rounding is written out: the kernel makes the same ones.
   */
  intervalAt(triangle: number, column: number, row: number, { x, y }: Sample): DepthInterval {
    const { screen } = this;
    const { planes, corners } = screen;
    const [least, greatest] = [this.least(triangle), this.greatest(triangle)];
    const left = Math.min(corners[6 * triangle], corners[6 * triangle + 2], corners[6 * triangle + 4]);
    const anchor = Math.max(Math.floor(left / SUBPIXELS), 0);
    const atAnchor = f32(screen.reversedZAt(triangle, anchor + x - 0.5, row + y - 0.5));
    const z = Math.min(Math.max(f32(atAnchor + f32(f32(planes[3 * triangle]) * (column - anchor))), least), greatest);

    const overOneSubpixel = (Math.abs(planes[3 * triangle]) + Math.abs(planes[3 * triangle + 1])) / SUBPIXELS;
    const slackOfZ = f32(Math.min(overOneSubpixel, greatest - least) + greatest * PLANE_ROUNDING);
    const depth = this.distanceOf(z);
    const ofPlane = Math.abs(f32(depth - this.distanceOf(f32(z + slackOfZ))));
    const slack = f32(f32(ofPlane + f32(Math.abs(depth) * f32(DISTANCE_ROUNDING))) + this.roundingOf(triangle));
    const near = f32(depth - slack);
    return { near, far: f32(depth + slack), hiddenBy: f32(near - slack) };
  }

  private distanceOf(z: number): number {
    const { terms } = this;
    return Math.min(f32(f32(f32(terms[0] * z) + terms[1]) / f32(f32(terms[2] * z) + terms[3])), f32(MAX_DISTANCE));
  }

  private roundingOf(triangle: number): number {
    const roundings = (this.roundings ??= new Float32Array(this.screen.count));
    if (roundings[triangle]) return roundings[triangle];
    const id = this.screen.ids[triangle];
    const instance = this.faces.instanceOf(id);
    const { mesh, transform } = this.scene.instances[instance];
    const first = 3 * (id - this.faces.firstIds[instance]);
    let magnitude = 0;
    for (const vertex of mesh.indices.subarray(first, first + 3))
      for (let axis = 0; axis < 3; axis++) magnitude = Math.max(magnitude, Math.abs(mesh.positions[3 * vertex + axis]));
    return (roundings[triangle] = f32(magnitude * positionRounding(this.view.transforms?.[instance] ?? transform)));
  }

  private least(triangle: number): number {
    const { reversedZ: z } = this.screen;
    return Math.min(z[3 * triangle], z[3 * triangle + 1], z[3 * triangle + 2]);
  }

  private greatest(triangle: number): number {
    const { reversedZ: z } = this.screen;
    return Math.max(z[3 * triangle], z[3 * triangle + 1], z[3 * triangle + 2]);
  }
}
