import { ZbError, type PixelMap } from '@zb/geometry';
import { checkObject } from '@zb/geometry/internal';

type ArrayName = 'Uint8Array' | 'Uint8ClampedArray' | 'Uint16Array' | 'Uint32Array' | 'Float32Array';
type Samples = Uint8Array | Uint8ClampedArray | Uint16Array | Uint32Array | Float32Array;

export function checkPixelMap(image: PixelMap<Samples>, channels: number, types: ArrayName[]): void {
  checkObject('The image', image);
  const { width, height, data } = image;
  // The tag, unlike `instanceof`, also holds for arrays from another realm.
  if (!types.includes(data?.[Symbol.toStringTag])) {
    throw new ZbError('invalid-option', `The image's data must be a ${types.join(' or a ')}.`);
  }
  if (![width, height].every((side) => Number.isInteger(side) && side > 0)) {
    throw new ZbError('invalid-option', `An image cannot be ${width}x${height}: use whole numbers above 0.`);
  }
  const expected = width * height * channels;
  if (data.length !== expected) {
    throw new ZbError('invalid-option', `A ${width}x${height} image needs ${expected} values, but has ${data.length}.`);
  }
}

/** In the machine's byte order, which is little-endian wherever zb runs. */
export function bytesOf(data: Samples): Uint8Array {
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}
