import { copyInto, inPieces, type Steps } from '@zb/geometry/internal';

/** The largest finite float32. */
const LARGEST_COORDINATE = 3.4028235e38;

/** The sRGB value of whatever has no colour, in a mesh where something else has one. */
export const DEFAULT_GREY = 2 / 3;

export const COORDINATE_RULE = 'a coordinate must be finite, and within ±3.4e38';

export function isCoordinate(value: number): boolean {
  return Math.abs(value) <= LARGEST_COORDINATE;
}

/** A normal that is not finite becomes zero, which tells shading to derive it. */
export function* finiteNormals(values: Float64Array): Steps<Float32Array> {
  return yield* zeroNonFinite(yield* copyInto(new Float32Array(values.length), values), 3);
}

/** The u and v of each triple, or of those that `indices` names. These formats' v runs up an image, and ours down. */
export function* flippedUvs(triples: Float64Array, indices?: Uint32Array): Steps<Float32Array> {
  const count = indices?.length ?? triples.length / 3;
  const uvs = new Float32Array(2 * count);
  yield* inPieces(count, (start, end) => {
    for (let i = start; i < end; i++) {
      const from = 3 * (indices ? indices[i] : i);
      uvs[2 * i] = triples[from];
      uvs[2 * i + 1] = 1 - triples[from + 1];
    }
  });
  return yield* zeroNonFinite(uvs, 2);
}

/** Clears, in place, each group of `width` numbers that holds one that is not finite. */
export function* zeroNonFinite(values: Float32Array, width: number): Steps<Float32Array> {
  yield* inPieces(values.length, (start, end) => {
    for (let i = start; i < end; i++) {
      if (!Number.isFinite(values[i])) values.fill(0, i - (i % width), i - (i % width) + width);
    }
  });
  return values;
}

/** Into the range from 0 to 1. NaN becomes 0. */
export function clamp(value: number): number {
  return value > 0 ? Math.min(value, 1) : 0;
}
