import type { Deformer, Influences } from '@zb/geometry';
import { copyInto, findInPieces, inPieces, type Steps } from '@zb/geometry/internal';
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

  *influencesOf(points: Uint32Array): Steps<Influences[]> {
    const crowded = yield* findInPieces(points.length, (start, end) => {
      for (let i = start; i < end; i++) if (this.weights[MAX_INFLUENCES * points[i] + 4] > 0) return i;
      return -1;
    });
    const sets = [];
    for (const first of crowded < 0 ? [0] : [0, 4]) {
      const [joints, weights] = [new Uint16Array(4 * points.length), new Float32Array(4 * points.length)];
      yield* inPieces(joints.length, (start, end) => {
        for (let i = start; i < end; i++) {
          const from = MAX_INFLUENCES * points[i >> 2] + first + (i & 3);
          const isUnweighted = from % MAX_INFLUENCES === 0 && this.weights[from] === 0;
          joints[i] = isUnweighted ? this.fallback : this.joints[from];
          weights[i] = isUnweighted ? 1 : this.weights[from];
        }
      });
      sets.push({ joints, weights });
    }
    return sets;
  }
}

export function* deformerOf(
  { mesh, points }: Piece,
  weights: PointWeights | undefined,
  shapes: readonly BlendShape[],
): Steps<Deformer> {
  const targets = [];
  let vertices: PointVertices | undefined;
  for (const { points: moved, offsets } of shapes) {
    const positions = new Float32Array(3 * points.length);
    const move = (vertex: number, from: number): void => {
      for (let k = 0; k < 3; k++) positions[3 * vertex + k] = offsets[3 * from + k];
    };
    if (moved) {
      const { least, latest, previous } = (vertices ??= yield* verticesOf(points));
      yield* inPieces(moved.length, (start, end) => {
        for (let i = start; i < end; i++)
          for (let link = latest[moved[i] - least]; link > 0; link = previous[link - 1]) move(link - 1, i);
      });
    } else {
      yield* inPieces(points.length, (start, end) => {
        for (let vertex = start; vertex < end; vertex++) move(vertex, points[vertex]);
      });
    }
    targets.push({ positions: yield* zeroNonFinite(positions, 3) });
    yield;
  }
  return {
    positions: yield* zeroNonFinite(yield* copyInto(new Float32Array(mesh.positions.length), mesh.positions), 3),
    normals: mesh.normals as Float32Array | undefined,
    targets,
    influences: weights && (yield* weights.influencesOf(points)),
  };
}

/** For each point from the least, 1 + its last vertex; for each vertex, 1 + the one before it. 0 is none. */
interface PointVertices {
  readonly least: number;
  readonly latest: Uint32Array;
  readonly previous: Uint32Array;
}

function* verticesOf(points: Uint32Array): Steps<PointVertices> {
  let [least, most] = [points[0], points[0]];
  yield* inPieces(points.length, (start, end) => {
    for (let i = start; i < end; i++) [least, most] = [Math.min(least, points[i]), Math.max(most, points[i])];
  });
  const [latest, previous] = [new Uint32Array(most - least + 1), new Uint32Array(points.length)];
  yield* inPieces(points.length, (start, end) => {
    for (let vertex = start; vertex < end; vertex++) {
      previous[vertex] = latest[points[vertex] - least];
      latest[points[vertex] - least] = vertex + 1;
    }
  });
  return { least, latest, previous };
}
