import type { PixelMap } from '@zb/geometry';

/** Four bytes a pixel: sRGB with straight alpha, as in a canvas's `ImageData`. */
export type Image = PixelMap<Uint8ClampedArray<ArrayBuffer>>;

/** sRGB red, green, blue and straight alpha, each from 0 to 255. */
export type Rgba = readonly [red: number, green: number, blue: number, alpha: number];

export function blankImage(width: number, height: number): Image {
  return { width, height, data: new Uint8ClampedArray(width * height * 4) };
}
