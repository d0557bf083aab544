import type { LimitOptions, PixelMap } from '@zb/geometry';
import { limitsOf } from '@zb/geometry/internal';
import { Source } from '../models/source';
import { ImageDecoder } from './codecs';
import { checkPixels, damagedImage, inspectImage } from './inspect';

/** An image of any kind that a texture may be, as 8-bit RGBA with straight alpha. `name` is for messages. */
export async function decodeImage(
  bytes: Uint8Array,
  name = 'The image',
  options: LimitOptions = {},
): Promise<PixelMap<Uint8ClampedArray>> {
  const limits = limitsOf(options);
  const job = await inspectImage(new Source(bytes, name, limits).bytes, name);
  checkPixels(job, limits, name);
  const pixels = await new ImageDecoder().decode(job);
  if (!pixels) throw damagedImage(name, job);
  return pixels;
}
