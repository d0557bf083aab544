// Loads each codec when it is asked for.

import { checkSignal } from '@zb/geometry/internal';
import type { DecodeTask, EncodedImage, Pixels } from '@zb/vendor/support/pixels';
import { TaskRunner } from '../threads/task-runner';
import type { DecodeAll, Decoded, ImageFormat, ImageJob } from './job';
import { shrinkFactor, shrunk } from './shrink';

type Runner = TaskRunner<EncodedImage, Pixels | undefined>;

/** These decode an image in one call. */
const LOADERS: Record<Exclude<ImageFormat, 'PNG'>, () => Promise<{ task: DecodeTask }>> = {
  JPEG: () => import('@zb/vendor/jpeg-decoder'),
  WebP: () => import('@zb/vendor/webp-decoder'),
  AVIF: () => import('@zb/vendor/avif-decoder'),
  KTX2: () => import('@zb/vendor/basis'),
  TGA: () => import('@zb/vendor/tga'),
  BMP: () => import('@zb/vendor/bmp'),
  TIFF: () => import('@zb/vendor/tiff'),
  GIF: () => import('@zb/vendor/gif-decoder'),
};

/** Decoding takes about as long for a byte of the file as for this many pixels. */
const PIXELS_PER_BYTE = 8;
/** A greater cost is too much for one step. AVIF is several times as slow as the others. */
const LONG = { AVIF: 2 ** 21, other: 2 ** 23 };

/** Roughly the time that decoding takes, in pixels. */
export function costOf({ width, height, bytes }: ImageJob): number {
  return width * height + PIXELS_PER_BYTE * bytes.length;
}

export function isLong(job: ImageJob): boolean {
  return costOf(job) > (job.format === 'AVIF' ? LONG.AVIF : LONG.other);
}

/** WebAssembly memory never shrinks, so a decoder serves one batch of images and is then let go. */
export class ImageDecoder {
  private readonly runners = new Map<ImageFormat, Runner>();

  constructor(private readonly signal?: AbortSignal) {}

  /** Gives nothing for a damaged image. */
  async decode(job: ImageJob): Promise<Decoded | undefined> {
    const { format, bytes, width, height } = job;
    const pause = (): Promise<void> => checkSignal(this.signal);
    await pause();
    if (format === 'PNG') {
      const { decodePng } = await import('./png/decode');
      // If it was the signal that stopped it, that rejects again.
      return decodePng(job, pause).catch(() => pause().then(() => undefined));
    }
    const runner = this.runners.get(format) ?? new TaskRunner(LOADERS[format], this.signal);
    this.runners.set(format, runner);
    const encoded = { bytes: bytes as Uint8Array<ArrayBuffer>, width, height, level: Math.log2(shrinkFactor(job)) };
    const image = checked(await runner.run(encoded, isLong(job)), job);
    return image && shrunk(image, job, pause);
  }
}

function checked(image: Pixels | undefined, job: ImageJob): Decoded | undefined {
  if (!image) return undefined;
  const { width, height, data } = image;
  // Only the header's size was held to the limits.
  if (!(data.length > 0 && data.length === 4 * width * height && width * height <= job.width * job.height))
    return undefined;
  return { width, height, data: new Uint8ClampedArray(data.buffer, data.byteOffset, data.length) };
}

/** As many as Node has threads for zlib. */
const PNG_STREAMS = 4;

/** PNGs go side by side, since the platform inflates them on threads of its own. The others go in turn. */
export const decodeHere =
  (streams = PNG_STREAMS): DecodeAll =>
  async (jobs, signal) => {
    const decoded = jobs.map((): Decoded | undefined => undefined);
    const lane = async (queue: number[]): Promise<void> => {
      const decoder = new ImageDecoder(signal);
      for (let index; (index = queue.pop()) !== undefined;) decoded[index] = await decoder.decode(jobs[index]);
    };
    const bySize = [...jobs.keys()].sort((a, b) => jobs[a].bytes.length - jobs[b].bytes.length);
    const [pngs, others] = [true, false].map((isPng) =>
      bySize.filter((index) => (jobs[index].format === 'PNG') === isPng),
    );
    await Promise.all([...Array.from({ length: streams }, () => lane(pngs)), lane(others)]);
    return decoded;
  };
