import { copyInto, fillInSteps, inPieces, type Steps } from '../steps';
import type { Deformer, MorphTarget, Vertices } from './rig';

type Picker = (target: MorphTarget) => Float32Array | undefined;

/** Adds the targets in, by their weights. An array that none changes is not copied. */
export function* morph(deformer: Deformer, weights: readonly number[] = []): Steps<Vertices> {
  const { positions, normals, tangents, colors, alphas, uvs, targets = [] } = deformer;
  const count = positions.length / 3;
  function* blended(base: Float32Array, pick: Picker, isColor = false): Steps<Float32Array> {
    let values = base;
    for (const [index, target] of targets.entries()) {
      const [weight, offsets] = [weights[index], pick(target)];
      if (!weight || !offsets) continue;
      if (values === base) values = yield* copyInto(new Float32Array(base.length), base);
      yield* inPieces(count, (start, end) => addOffsets(values, offsets, weight, count, start, end));
      yield;
    }
    return isColor && values !== base ? yield* fillInSteps(values, (i) => Math.min(Math.max(values[i], 0), 1)) : values;
  }
  const sets = [];
  for (const [set, base] of uvs?.entries() ?? []) sets.push(yield* blended(base, (target) => target.uvs?.[set]));
  return {
    positions: yield* blended(positions, (target) => target.positions),
    ...(normals && { normals: yield* blended(normals, (target) => target.normals) }),
    ...(tangents && { tangents: yield* blended(tangents, (target) => target.tangents) }),
    ...(colors && { colors: yield* blended(colors, (target) => target.colors, true) }),
    ...(alphas && { alphas: yield* blended(alphas, (target) => target.alphas, true) }),
    ...(uvs && { uvs: sets }),
  };
}

/** An offset may be the narrower, since a target does not move a tangent's handedness. */
function addOffsets(
  to: Float32Array,
  from: Float32Array,
  weight: number,
  count: number,
  start: number,
  end: number,
): void {
  const [width, moved] = [to.length / count, from.length / count];
  for (let vertex = start; vertex < end; vertex++) {
    for (let k = 0; k < moved; k++) to[width * vertex + k] += weight * from[moved * vertex + k];
  }
}
