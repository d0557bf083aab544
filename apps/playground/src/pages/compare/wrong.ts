import type { Verdict } from '@zb/hsr-compare';
import type { Image } from '@zb/shading';

const STRIPES = [
  [255, 0, 128, 255],
  [255, 255, 255, 150],
];

/** Hatches the wrong pixels, so that they stand out from a surface of any colour. The rest is transparent. */
export function markWrong({ width, height, wrong }: Verdict): Image {
  const data = new Uint8ClampedArray(4 * wrong.length);
  for (let pixel = 0; pixel < wrong.length; pixel++) {
    if (wrong[pixel]) data.set(STRIPES[Number(((pixel % width) + Math.floor(pixel / width)) % 8 > 4)], 4 * pixel);
  }
  return { width, height, data };
}

/**
 * Where a wipe shows the mistakes, from 0 to 1: the middle, unless that hides most of those that can be shown at once.
 * Then it is the nearest place that shows nearly all.
 */
export function revealingWipe(left: Pick<Verdict, 'width' | 'wrong'>, right: Pick<Verdict, 'wrong'>): number {
  const { width } = left;
  // A wipe at x shows the left method's mistakes before x, and the right one's from there on.
  const shown = new Float64Array(width + 1);
  for (let pixel = 0; pixel < left.wrong.length; pixel++) {
    if (left.wrong[pixel]) shown[(pixel % width) + 1]++;
    if (!right.wrong[pixel]) continue;
    shown[0]++;
    shown[(pixel % width) + 1]--;
  }
  for (let x = 1; x <= width; x++) shown[x] += shown[x - 1];

  const [most, middle] = [Math.max(...shown), width >> 1];
  if (shown[middle] >= most / 2) return 0.5;
  const places = [...shown.keys()].filter((x) => shown[x] >= 0.95 * most);
  return places.sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle))[0] / width;
}
