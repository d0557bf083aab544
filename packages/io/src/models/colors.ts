import { inPieces, someInSteps, type Steps } from '@zb/geometry/internal';
import { srgbToLinear } from '@zb/math';
import { clamp, DEFAULT_GREY } from './attributes';

/** The value of white where a file does not say: 1, unless some channel is too large to be an overshoot of that. */
export function* guessWhite(srgb: Float64Array): Steps<number> {
  return (yield* someInSteps(srgb, (value) => value >= 2 && value < Infinity)) ? 255 : 1;
}

/** NaN marks a missing colour. Gives nothing when all are missing. */
export function* linearColors(srgb: Float64Array, stated?: number): Steps<Float32Array | undefined> {
  if (!(yield* someInSteps(srgb, (value) => !Number.isNaN(value)))) return undefined;
  const white = stated ?? (yield* guessWhite(srgb));
  const colors = new Float32Array(srgb.length);
  const ofBytes =
    white === 255 && srgb.length > 256 ? new Float32Array(256).map((_, i) => srgbToLinear(i / 255)) : undefined;
  yield* inPieces(srgb.length, (start, end) => {
    for (let i = start; i < end; i++) {
      const value = srgb[i];
      if (ofBytes && (value & 255) === value) colors[i] = ofBytes[value];
      else colors[i] = srgbToLinear(Number.isNaN(value) ? DEFAULT_GREY : clamp(value / white));
    }
  });
  return colors;
}
