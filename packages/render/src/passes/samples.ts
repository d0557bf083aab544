// What each sample of a band sees of the opaque surfaces, in one pass of a solver that can multisample.

import type { ExtraFragments } from '@zb/a-buffer/internal';
import type { View } from '@zb/geometry';
import {
  bandAt,
  checkLimit,
  checkSignal,
  runSteps,
  SAMPLE_PLACES,
  solveSamples,
  type SampleCount,
} from '@zb/geometry/internal';
import { previewSamples } from '@zb/shading/internal';
import { addressOf } from '../address';
import { hasMarks, Marks } from '../marks/marks';
import { HAS_ALPHA, TRANSMITS } from '../opacity';
import type { Section } from '../section/section';
import type { Subject } from '../subject';

export const SEE_THROUGH = HAS_ALPHA | TRANSMITS;

/** Bounds the memory of the samples. */
const BAND_SAMPLES = 2 ** 23;

interface Band {
  readonly top: number;
  readonly rows: number;
  readonly count: SampleCount;
}

export interface SampledBand extends Band {
  /** Its address. */
  readonly ids: number;
  /** If anything is see-through: the depth from which it is hidden, and the lines and points among it. */
  readonly veil?: { readonly opaqueDepth: () => Float32Array; readonly extra?: ExtraFragments };
}

interface Samples {
  readonly ids: Uint32Array;
  readonly depth: Float32Array;
}

export function bandsOf({ width, height }: View, count: SampleCount): Band[] {
  const step = Math.floor(BAND_SAMPLES / count / width);
  return Array.from({ length: Math.ceil(height / step) }, (_, i) => ({
    top: i * step,
    rows: Math.min(step, height - i * step),
    count,
  }));
}

/** The result holds until the next band is sampled. */
export function samplesPass(subject: Subject, band: Band): Promise<SampledBand> {
  const { prepared, view, pass } = subject;
  return pass(
    'samples',
    () => sampleBand(subject, band),
    ({ ids }) => previewSamples(prepared.device.heap, ids, view.width, band.rows, band.count),
  );
}

async function sampleBand(subject: Subject, band: Band): Promise<SampledBand> {
  const { prepared, pose, view, section, sizes, signal } = subject;
  const { top, rows, count } = band;
  const isVeiled = pose.shows(SEE_THROUGH);
  const marks = hasMarks(prepared.faces)
    ? new Marks(pose.scene, prepared.faces, view, { top, rows, places: SAMPLE_PLACES[count] }, sizes)
    : undefined;
  const hidden = pose.without(SEE_THROUGH);
  const needsDepth = isVeiled || Boolean(marks ?? section);
  const samples = (await solveSamples(
    await prepared.solver(signal),
    { ...view, hidden },
    { ...band, depth: needsDepth, signal },
  )) as Samples;

  if (marks) await runSteps(marks.draw(samples, hidden), signal);
  if (section) await paintCaps(section, view, band, samples, signal);
  prepared.samples.free();
  const ids = addressOf(prepared.samples, samples.ids);
  if (!isVeiled) return { ...band, ids };
  const counted = (fragments: number): void => checkLimit(prepared.limits, 'fragments', fragments, 'The picture');
  const extra = marks && (await runSteps(marks.list(pose.only(SEE_THROUGH), counted), signal));
  return { ...band, ids, veil: { opaqueDepth: () => marks?.hidingDepth(samples) ?? samples.depth, extra } };
}

async function paintCaps(
  { caps }: Section,
  view: View,
  { top, rows, count }: Band,
  samples: Samples,
  signal?: AbortSignal,
): Promise<void> {
  const pixels = view.width * rows;
  const painted = { width: view.width, height: rows, ids: new Uint32Array(pixels), depth: new Float32Array(pixels) };
  for (const [sample, place] of SAMPLE_PLACES[count].entries()) {
    await checkSignal(signal);
    painted.ids.fill(0);
    await runSteps(caps.paint(bandAt(view, top, rows, place), painted), signal);
    const { ids, depth } = samples;
    for (let pixel = 0; pixel < pixels; pixel++) {
      if (!painted.ids[pixel]) continue;
      ids[pixel * count + sample] = painted.ids[pixel];
      depth[pixel * count + sample] = painted.depth[pixel];
    }
  }
}
