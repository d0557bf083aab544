// Loads each codec when it is asked for. Worker threads load this file too, so of zb's packages it imports only math.

import type { PixelMap } from '@zb/geometry';
import type { DecodeAll, Decoded, ImageFormat, ImageJob } from './job';
import { shrinkFactor, shrunk } from './shrink';

type Decode = (
  bytes: Uint8Array<ArrayBuffer>,
  job: ImageJob,
) => PixelMap<Uint8Array | Uint8ClampedArray> | null | undefined;

/** These decode an image in one step. */
const LOADERS: Record<Exclude<ImageFormat, 'PNG'>, () => Promise<Decode>> = {
  async JPEG() {
    // libjpeg only remarks on a file that ends early, and paints the rest grey.
    let cutShort = false;
    const { start } = await import('@zb/vendor/jpeg-decoder');
    const codec = await start((line) => (cutShort ||= /premature end/i.test(line)));
    return (bytes) => {
      const pixels = codec.decode(bytes, false);
      return cutShort ? null : pixels;
    };
  },
  async WebP() {
    const codec = await (await import('@zb/vendor/webp-decoder')).start();
    return (bytes) => codec.decode(bytes);
  },
  async AVIF() {
    const codec = await (await import('@zb/vendor/avif-decoder')).start();
    return (bytes) => codec.decode(bytes, 8);
  },
  async KTX2() {
    const transcode = await (await import('@zb/vendor/basis')).start();
    return (bytes, job) => transcode(bytes, Math.log2(shrinkFactor(job)));
  },
  TGA: async () => withUsedAlpha((await import('@zb/vendor/tga')).decodeTga),
  BMP: async () => withUsedAlpha((await import('@zb/vendor/bmp')).decodeBmp),
  TIFF: async () => (await import('@zb/vendor/tiff')).decodeTiff,
  GIF: async () => (await import('@zb/vendor/gif-decoder')).decodeGif,
};

/** Where a format has a fourth byte that it may leave unused, that byte is 0 throughout. */
function withUsedAlpha(decode: (bytes: Uint8Array<ArrayBuffer>) => PixelMap<Uint8Array>): Decode {
  return (bytes) => {
    const image = decode(bytes);
    const { data } = image;
    for (let at = 3; at < data.length; at += 4) if (data[at] !== 0) return image;
    for (let at = 3; at < data.length; at += 4) data[at] = 255;
    return image;
  };
}

/** WebAssembly memory never shrinks, so a decoder serves one batch of images and is then let go. */
export class ImageDecoder {
  private readonly loaded = new Map<ImageFormat, Decode>();

  /** `pause` is awaited now and then. What it rejects with is passed on. */
  constructor(private readonly pause: () => Promise<void> = async () => {}) {}

  /** Gives nothing for a damaged image. */
  async decode(job: ImageJob): Promise<Decoded | undefined> {
    const { format } = job;
    const { pause } = this;
    await pause();
    if (format === 'PNG') {
      const { decodePng } = await import('./png/decode');
      // If it was `pause` that stopped it, that rejects again.
      return decodePng(job, pause).catch(() => pause().then(() => undefined));
    }
    const decode = this.loaded.get(format) ?? (await LOADERS[format]());
    // A codec that fails stops in mid-call, and is not used again.
    this.loaded.delete(format);
    const image = attempt(decode, job);
    if (image) this.loaded.set(format, decode);
    return image && shrunk(image, job, pause);
  }
}

function attempt(decode: Decode, job: ImageJob): Decoded | undefined {
  try {
    const image = decode(job.bytes as Uint8Array<ArrayBuffer>, job);
    if (!image) return undefined;
    const { width, height, data } = image;
    // Only the header's size was held to the limits.
    if (!(data.length > 0 && data.length === 4 * width * height && width * height <= job.width * job.height))
      return undefined;
    return { width, height, data: new Uint8ClampedArray(data.buffer, data.byteOffset, data.length) };
  } catch {
    return undefined;
  }
}

/** As many as Node has threads for zlib. */
const PNG_STREAMS = 4;

/** PNGs go side by side, since the platform inflates them on threads of its own. The others go in turn. */
export const decodeHere =
  (streams = PNG_STREAMS): DecodeAll =>
  async (jobs, pause) => {
    const decoded = jobs.map((): Decoded | undefined => undefined);
    const lane = async (queue: number[]): Promise<void> => {
      const decoder = new ImageDecoder(pause);
      for (let index; (index = queue.pop()) !== undefined;) decoded[index] = await decoder.decode(jobs[index]);
    };
    const bySize = [...jobs.keys()].sort((a, b) => jobs[a].bytes.length - jobs[b].bytes.length);
    const [pngs, others] = [true, false].map((isPng) =>
      bySize.filter((index) => (jobs[index].format === 'PNG') === isPng),
    );
    await Promise.all([...Array.from({ length: streams }, () => lane(pngs)), lane(others)]);
    return decoded;
  };
