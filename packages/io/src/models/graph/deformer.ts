import type { Deformer, Influences } from '@zb/geometry';
import { inPieces, type Steps } from '@zb/geometry/internal';
import { zeroNonFinite } from '../attributes';
import type { Piece } from './polygons';

/** Offsets for some of a mesh's points. */
export interface BlendShape {
  readonly offsets: ArrayLike<number>;
  /** Default: all, in order. */
  readonly points?: ArrayLike<number>;
}

/** The strongest so many of a point's joints are kept, in sets of four. */
const MAX_INFLUENCES = 8;

/** The joints that move each point of a mesh. */
export class PointWeights {
  private readonly joints: Uint16Array;
  private readonly weights: Float32Array;

  /** A point that is given no weight follows the joint `fallback`. */
  constructor(
    readonly pointCount: number,
    private readonly fallback: number,
  ) {
    this.joints = new Uint16Array(MAX_INFLUENCES * pointCount);
    this.weights = new Float32Array(MAX_INFLUENCES * pointCount);
  }

  add(point: number, joint: number, weight: number): void {
    if (!(point >>> 0 === point && point < this.pointCount && joint >= 0 && joint <= this.fallback && weight < 1e30))
      return;
    const first = MAX_INFLUENCES * point;
    let at = first + MAX_INFLUENCES - 1;
    if (!(weight > this.weights[at])) return;
    for (; at > first && this.weights[at - 1] < weight; at--) {
      this.joints[at] = this.joints[at - 1];
      this.weights[at] = this.weights[at - 1];
    }
    this.joints[at] = joint;
    this.weights[at] = weight;
  }

  influencesOf(points: Uint32Array): Influences[] {
    const firsts = points.some((point) => this.weights[MAX_INFLUENCES * point + 4] > 0) ? [0, 4] : [0];
    return firsts.map((first) => {
      const [joints, weights] = [new Uint16Array(4 * points.length), new Float32Array(4 * points.length)];
      for (let i = 0; i < joints.length; i++) {
        const from = MAX_INFLUENCES * points[i >> 2] + first + (i & 3);
        const isUnweighted = from % MAX_INFLUENCES === 0 && this.weights[from] === 0;
        joints[i] = isUnweighted ? this.fallback : this.joints[from];
        weights[i] = isUnweighted ? 1 : this.weights[from];
      }
      return { joints, weights };
    });
  }
}

export function* deformerOf(
  { mesh, points }: Piece,
  weights: PointWeights | undefined,
  shapes: readonly BlendShape[],
): Steps<Deformer> {
  const targets = [];
  for (const shape of shapes) {
    const places = new Map<number, number>();
    yield* inPieces(shape.points?.length ?? 0, (start, end) => {
      for (let i = start; i < end; i++) places.set(shape.points?.[i] ?? i, i);
    });
    const positions = new Float32Array(3 * points.length);
    points.forEach((point, vertex) => {
      const from = shape.points ? places.get(point) : point;
      if (from !== undefined) for (let k = 0; k < 3; k++) positions[3 * vertex + k] = shape.offsets[3 * from + k];
    });
    targets.push({ positions: yield* zeroNonFinite(positions, 3) });
    yield;
  }
  return {
    positions: yield* zeroNonFinite(new Float32Array(mesh.positions), 3),
    normals: mesh.normals as Float32Array | undefined,
    targets,
    influences: weights?.influencesOf(points),
  };
}
