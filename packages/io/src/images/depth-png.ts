import { ZbError, type PixelMap } from '@zb/geometry';
import { encodeGreyPng } from './plain-png';
import { checkPixelMap } from './pixel-map';

const LARGEST_SAMPLE = 65535;

/** A 16-bit grey PNG that holds round(z × scale). It refuses a depth that would wrap, or read as background. */
export async function encodeDepthPng(map: PixelMap<Float32Array>, scale = 1000): Promise<Uint8Array> {
  checkPixelMap(map, 1, ['Float32Array']);
  if (!(scale > 0 && scale < Infinity)) {
    throw new ZbError('invalid-option', `The depth scale must be a number above 0, not ${scale}.`);
  }
  checkScale(depthRange(map), scale);
  const { width, height, data } = map;
  const samples = new Uint16Array(data.length);
  for (let i = 0; i < data.length; i++) samples[i] = Math.round(data[i] * scale);
  return encodeGreyPng({ width, height, data: samples });
}

interface DepthRange {
  readonly nearest: number;
  readonly farthest: number;
}

/** Leaves out the background. */
function depthRange({ width, data }: PixelMap<Float32Array>): DepthRange {
  let nearest = Infinity;
  let farthest = 0;
  for (let i = 0; i < data.length; i++) {
    const z = data[i];
    if (!(z >= 0 && z < Infinity)) {
      const pixel = `(${i % width}, ${Math.floor(i / width)})`;
      throw new ZbError(
        'out-of-range',
        `A 16-bit PNG cannot hold the depth ${z}, at pixel ${pixel}. Write .npy instead.`,
      );
    }
    if (z > farthest) farthest = z;
    if (z > 0 && z < nearest) nearest = z;
  }
  return { nearest, farthest };
}

function checkScale({ nearest, farthest }: DepthRange, scale: number): void {
  const overflows = (by: number): boolean => Math.round(farthest * by) > LARGEST_SAMPLE;
  const fits = (by: number): boolean => !overflows(by) && Math.round(nearest * by) > 0;
  if (fits(scale)) return;

  const brief = (z: number): number => Number(z.toPrecision(6));
  const problem = overflows(scale)
    ? `Depth ${brief(farthest)} at scale ${scale} is past ${LARGEST_SAMPLE}, the most that a 16-bit PNG holds`
    : `Depth ${brief(nearest)} at scale ${scale} rounds to 0, which means background in a 16-bit PNG`;
  const better = roundNumbersUpTo(LARGEST_SAMPLE / farthest).find(fits);
  const remedy = better
    ? `Use a depth scale of ${better}, or write .npy`
    : `No scale fits depths from ${brief(nearest)} to ${brief(farthest)}: write .npy instead`;
  throw new ZbError('out-of-range', `${problem}. ${remedy}.`);
}

/** Roundest first: a power of ten, then the limit cut to one digit, to two, and so on. */
function roundNumbersUpTo(limit: number): number[] {
  const [digits, exponent] = limit.toExponential(6).split('e');
  return ['1', ...[1, 3, 4, 5, 6, 7].map((length) => digits.slice(0, length))].map((lead) =>
    Number(`${lead}e${exponent}`),
  );
}
