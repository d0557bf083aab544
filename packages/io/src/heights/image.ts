import type { HeightGrid } from '@zb/geometry';
import { checkSignal, fillInSteps, runSteps, type Steps } from '@zb/geometry/internal';
import { ImageDecoder } from '../images/codecs';
import { checkPixels, damagedImage, inspectImage } from '../images/inspect';
import type { Decoded } from '../images/job';
import type { Source } from '../models/source';

/** Where a PNG states the bits of a sample. */
const BIT_DEPTH_AT = 24;

/** A pixel's height is the mean of its colour samples, as stored, times its opacity. */
export async function readHeightImage({ bytes, label, limits, signal }: Source): Promise<HeightGrid> {
  const job = await inspectImage(bytes, label);
  checkPixels(job, limits, label);
  const pause = (): Promise<void> => checkSignal(signal);
  const isDeep = job.format === 'PNG' && bytes[BIT_DEPTH_AT] === 16;
  const grid = isDeep
    ? await readDeepPng(bytes, pause).catch(pause)
    : await runSteps(gridOf(await new ImageDecoder(signal).decode(job)), signal);
  if (!grid) throw damagedImage(label, job);
  return grid;
}

function heightOf(sample: (index: number) => number, at: number, channels: number, opaque: number): number {
  const grey = channels < 3 ? sample(at) : (sample(at) + sample(at + 1) + sample(at + 2)) / 3;
  return channels % 2 ? grey : (grey * sample(at + channels - 1)) / opaque;
}

function* gridOf(image: Decoded | undefined): Steps<HeightGrid | undefined> {
  if (!image) return undefined;
  const { width, height, data } = image;
  const sample = (index: number): number => data[index];
  const heights = yield* fillInSteps(new Float32Array(width * height), (i) => heightOf(sample, 4 * i, 4, 255));
  return { columns: width, rows: height, heights };
}

/** Cut to 8 bits, gentle slopes would become terraces. */
async function readDeepPng(bytes: Uint8Array, pause: () => Promise<void>): Promise<HeightGrid> {
  const png = new (await import('../images/png/rows')).PngFile(bytes);
  const { width, height, channels } = png;
  const heights = new Float32Array(width * height);
  await png.forEachRow((samples, { y, firstX, stepX, count }) => {
    const sample = (index: number): number => png.sampleAt(samples, index);
    for (let i = 0; i < count; i++)
      heights[y * width + firstX + i * stepX] = heightOf(sample, i * channels, channels, 65535);
  }, pause);
  return { columns: width, rows: height, heights };
}
