import { ZbError, type PixelMap } from '@zb/geometry';
import { checkSignal } from '@zb/geometry/internal';
import { TaskRunner } from '../threads/task-runner';
import { bytesOf, checkPixelMap } from './pixel-map';

type Image = PixelMap<Uint8Array | Uint8ClampedArray>;

export interface LossyOptions {
  /** From 1 to 100. Default: 90. */
  readonly quality?: number;
  /** Stops the encoding, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

const DEFAULT_QUALITY = 90;
const LONGEST_SIDE = { JPEG: 65500, WebP: 16383 };
const ENCODERS = { JPEG: () => import('@zb/vendor/jpeg-encoder'), WebP: () => import('@zb/vendor/webp-encoder') };
/** More pixels take too long to encode in one step. */
const LONG = 2 ** 21;

/** JPEG has no alpha, so whatever is not opaque is laid over white. */
export function encodeJpeg(image: Image, options?: LossyOptions): Promise<Uint8Array> {
  return encode('JPEG', image, options);
}

/** Colour is lossy, and alpha exact. */
export function encodeWebp(image: Image, options?: LossyOptions): Promise<Uint8Array> {
  return encode('WebP', image, options);
}

async function encode(format: keyof typeof ENCODERS, image: Image, options?: LossyOptions): Promise<Uint8Array> {
  const [quality, signal] = [options?.quality ?? DEFAULT_QUALITY, options?.signal];
  checkInput(format, image, quality);
  await checkSignal(signal);
  const { width, height } = image;
  const data = bytesOf(image.data) as Uint8Array<ArrayBuffer>;
  const runner = new TaskRunner(ENCODERS[format], signal);
  const bytes = await runner.run({ width, height, data, quality }, width * height > LONG);
  if (bytes) return bytes;
  // With its input checked, an encoder fails only when its memory runs out.
  throw new ZbError('limit-exceeded', `${width}x${height} is too large for the ${format} encoder. Write a PNG.`);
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
