// Shades the samples into linear colour, composites what is see-through, resolves, and applies the tone map.

import type { View } from '@zb/geometry';
import { Arena } from '@zb/runtime';
import { paint, type FragmentLists, type Shot } from '@zb/shading/internal';
import type { OutputName, Outputs } from '../options';
import type { LitSubject } from '../subject';
import { fragmentLists } from './fragments';
import { SEE_THROUGH, type SampledBand } from './samples';

export type Picture = Partial<Pick<Outputs, 'color' | 'radiance'>>;

/** Fills the band's rows of the picture. `tally` counts the picture's see-through fragments. */
export function shadingPass(
  subject: LitSubject,
  shot: Shot,
  band: SampledBand,
  picture: Picture,
  tally: { count: number },
): Promise<void> {
  return subject.pass(
    'shading',
    () => paintBand(subject, shot, band, picture, tally),
    () => picture.color,
  );
}

async function paintBand(
  subject: LitSubject,
  shot: Shot,
  band: SampledBand,
  { color, radiance }: Picture,
  tally: { count: number },
): Promise<void> {
  const { prepared, pose, view, stored, signal } = subject;
  const { heap } = prepared.device;
  const { top, rows, count, veil } = band;
  const values = 4 * rows * view.width;
  const arena = new Arena(heap);
  try {
    const [bytes, floats] = [color && arena.reserve(values), radiance && arena.reserve(4 * values)];
    const paintRows = (part: { top: number; rows: number }, fragments?: FragmentLists): Promise<void> => {
      const skipped = (part.top - top) * view.width;
      const out = { colors: bytes && bytes + 4 * skipped, radiance: floats && floats + 16 * skipped };
      return paint(
        stored.kernel,
        shot,
        { top: part.top, rows: part.rows, samples: count, ids: band.ids + 4 * count * skipped, fragments, ...out },
        signal,
      );
    };

    if (veil) {
      const options = { top, rows, count, opaqueDepth: veil.opaqueDepth(), extra: veil.extra };
      for await (const lists of fragmentLists(subject, { ...view, hidden: pose.only(SEE_THROUGH) }, options, tally))
        await paintRows(lists, lists.addresses);
    } else {
      await paintRows(band);
    }
    color?.data.set(new Uint8ClampedArray(heap.buffer, bytes, values), 4 * top * view.width);
    radiance?.data.set(new Float32Array(heap.buffer, floats, values), 4 * top * view.width);
  } finally {
    arena.free();
  }
}

export function blankPicture({ width, height }: View, wanted: readonly OutputName[]): Picture {
  return {
    ...(wanted.includes('color') && { color: { width, height, data: new Uint8ClampedArray(4 * width * height) } }),
    ...(wanted.includes('radiance') && { radiance: { width, height, data: new Float32Array(4 * width * height) } }),
  };
}
