// Loads each codec when it is asked for. Worker threads load this file too, so it imports no other package of zb's.

import { startPngCodec } from './png-codec';
import type { Raster } from './raster';

export type ImageFormat = 'PNG' | 'JPEG' | 'WebP';
export type Pixels = Raster<Uint8ClampedArray>;

export interface EncodedImage {
  readonly format: ImageFormat;
  readonly width: number;
  readonly height: number;
  readonly bytes: Uint8Array;
  /** False only if the header shows that it is opaque. */
  readonly hasAlpha: boolean;
}

type Decode = (bytes: Uint8Array<ArrayBuffer>) => Pixels | null | undefined;

const LOADERS: Record<ImageFormat, () => Promise<Decode>> = {
  PNG: async () => (await startPngCodec()).decode,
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
};

/** WebAssembly memory never shrinks, so a decoder serves one batch of images and is then let go. */
export class ImageDecoder {
  private readonly loaded = new Map<ImageFormat, Decode>();

  /** Gives nothing for a damaged image. */
  async decode({ format, bytes }: EncodedImage): Promise<Pixels | undefined> {
    const decode = this.loaded.get(format) ?? (await LOADERS[format]());
    // A codec that fails stops in mid-call, and is not used again.
    this.loaded.delete(format);
    try {
      const pixels = decode(bytes as Uint8Array<ArrayBuffer>);
      if (!pixels) return undefined;
      const { width, height, data } = pixels;
      this.loaded.set(format, decode);
      return data.length === 4 * width * height ? { width, height, data } : undefined;
    } catch {
      return undefined;
    }
  }
}

/** Gives nothing for an image that is damaged. It awaits `pause` between images, and stops if that rejects. */
export type DecodeAll = (
  images: readonly EncodedImage[],
  pause: () => Promise<void>,
) => Promise<(Pixels | undefined)[]>;

export const decodeInTurn: DecodeAll = async (images, pause) => {
  const decoder = new ImageDecoder();
  const decoded = [];
  for (const image of images) {
    await pause();
    decoded.push(await decoder.decode(image));
  }
  return decoded;
};
