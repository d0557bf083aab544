import { ZbError, type PixelMap } from '@zb/geometry';
import { bytesOf, checkPixelMap } from './pixel-map';

type Image = PixelMap<Uint8Array | Uint8ClampedArray>;

export interface LossyOptions {
  /** From 1 to 100. Default: 90. */
  readonly quality?: number;
}

const DEFAULT_QUALITY = 90;
const LONGEST_SIDE = { JPEG: 65500, WebP: 16383 };

/** JPEG has no alpha, so whatever is not opaque is laid over white. */
export async function encodeJpeg(image: Image, options?: LossyOptions): Promise<Uint8Array> {
  const quality = options?.quality ?? DEFAULT_QUALITY;
  checkInput('JPEG', image, quality);
  const { start, defaultOptions } = await import('@zb/vendor/jpeg-encoder');
  const codec = await start();
  // MozJPEG's search for the best progressive scans takes several times as long, to save a few percent.
  const settings = { ...defaultOptions, quality: Math.round(quality), baseline: true, progressive: false };
  return encoded('JPEG', image, () => codec.encode(overWhite(image.data), image.width, image.height, settings));
}

/** Colour is lossy, and alpha exact. */
export async function encodeWebp(image: Image, options?: LossyOptions): Promise<Uint8Array> {
  const quality = options?.quality ?? DEFAULT_QUALITY;
  checkInput('WebP', image, quality);
  const { start, defaultOptions } = await import('@zb/vendor/webp-encoder');
  const codec = await start();
  const pixels = bytesOf(image.data) as Uint8Array<ArrayBuffer>;
  const settings = { ...defaultOptions, quality, method: 2 };
  return encoded('WebP', image, () => codec.encode(pixels, image.width, image.height, settings));
}

function checkInput(format: keyof typeof LONGEST_SIDE, image: Image, quality: number): void {
  checkPixelMap(image, 4, ['Uint8Array', 'Uint8ClampedArray']);
  if (!(quality >= 1 && quality <= 100)) {
    throw new ZbError('invalid-option', `The quality must be from 1 to 100, not ${quality}.`);
  }
  if (Math.max(image.width, image.height) > LONGEST_SIDE[format]) {
    throw new ZbError('out-of-range', `A ${format} holds at most ${LONGEST_SIDE[format]} pixels a side. Write a PNG.`);
  }
}

/** With its input checked, an encoder fails only when its memory runs out. */
function encoded(format: string, { width, height }: Image, encode: () => Uint8Array | null): Uint8Array {
  let cause;
  try {
    const bytes = encode();
    if (bytes) return bytes;
  } catch (error) {
    cause = error;
  }
  throw new ZbError('limit-exceeded', `${width}x${height} is too large for the ${format} encoder. Write a PNG.`, {
    cause,
  });
}

function overWhite(data: Image['data']): Uint8ClampedArray<ArrayBuffer> {
  const flat = new Uint8ClampedArray(data);
  for (let at = 0; at < flat.length; at += 4) {
    const alpha = flat[at + 3];
    if (alpha === 255) continue;
    for (let i = at; i < at + 3; i++) flat[i] = 255 - ((255 - flat[i]) * alpha) / 255;
  }
  return flat;
}
