import { DEFAULT_LIMITS, ZbError, type LimitOptions, type Limits } from '@zb/geometry';
import { checkLimit, limitsOf } from '@zb/geometry/internal';
import { Source } from '../models/source';
import { printable } from '../quote';
import { ImageDecoder, type EncodedImage, type ImageFormat, type Pixels } from './codecs';

type Size = readonly [width: number, height: number, isCmyk?: boolean];

/** How a file's first bytes look as Latin-1, and where it states its size. */
const FORMATS: readonly (readonly [ImageFormat, RegExp, (header: DataView) => Size])[] = [
  ['PNG', /^\x89PNG/, (header) => [header.getUint32(16), header.getUint32(20)]],
  ['JPEG', /^\xff\xd8\xff/, jpegSize],
  ['WebP', /^RIFF.{4}WEBP/s, webpSize],
];

const OTHER_FORMATS = Object.entries({
  KTX2: /^\xabKTX 2/,
  GIF: /^GIF8/,
  BMP: /^BM/,
  TIFF: /^(II\*\0|MM\0\*)/,
  DDS: /^DDS /,
  AVIF: /^.{4}ftypavi/s,
});

/** A PNG, JPEG or WebP of any kind, as 8-bit RGBA with straight alpha. `name` is for messages. */
export async function decodeImage(bytes: Uint8Array, name = 'The image', options: LimitOptions = {}): Promise<Pixels> {
  const limits = limitsOf(options);
  const image = inspectImage(new Source(bytes, name, limits).bytes, name);
  checkPixels(image, limits, name);
  const pixels = await new ImageDecoder().decode(image);
  if (!pixels) throw damagedImage(name, image.format);
  return pixels;
}

/** Refuses an image that is too large, alone or with the `others` pixels of a model, before any of it is allocated. */
export function checkPixels({ width, height }: EncodedImage, limits: Limits, name: string, others = 0): void {
  const where = printable(`${name} (${width}×${height})`);
  checkLimit(DEFAULT_LIMITS, 'imageSide', Math.max(width, height), where);
  checkLimit(limits, 'texturePixels', others + width * height, where);
}

/** Tells the format by the contents, and the size by the header. */
export function inspectImage(bytes: Uint8Array, name: string): EncodedImage {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  const known = FORMATS.find(([, signature]) => signature.test(start));
  if (!known) {
    const other = OTHER_FORMATS.find(([, signature]) => signature.test(start));
    const problem = `is not a PNG, JPEG or WebP file${other ? `, but ${other[0]}` : ''}`;
    throw new ZbError('unknown-format', printable(`${name} ${problem}. Save it as one of those.`));
  }
  const [format, , readSize] = known;
  const [width, height, isCmyk] = checkedSize(bytes, name, format, readSize);
  if (isCmyk) throw new ZbError('unknown-format', printable(`${name} is a CMYK JPEG. Save it as RGB.`));
  return { format, width, height, bytes, hasAlpha: format === 'PNG' ? pngHasAlpha(bytes) : format !== 'JPEG' };
}

/** By its colour type, or by a chunk before the pixels that makes some colours clear. */
function pngHasAlpha(bytes: Uint8Array): boolean {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 8; at + 8 <= bytes.length; at += 12 + view.getUint32(at)) {
    const type = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    if (type === 'tRNS') return true;
    if (type === 'IDAT') break;
  }
  return (bytes[25] & 4) !== 0;
}

function checkedSize(bytes: Uint8Array, name: string, format: ImageFormat, read: (header: DataView) => Size): Size {
  try {
    const size = read(new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
    if (size[0] > 0 && size[1] > 0) return size;
  } catch {
    // The header ends early.
  }
  throw damagedImage(name, format);
}

export function damagedImage(name: string, format: ImageFormat): ZbError {
  return new ZbError('malformed-file', printable(`${name} is a damaged ${format}, or is cut short.`));
}

/** Of the markers from 0xC0 to 0xCF, all but these start a frame. */
const NOT_FRAMES = [0xc4, 0xc8, 0xcc];

function jpegSize(header: DataView): Size {
  for (let at = 2; ;) {
    const marker = header.getUint8(at + 1);
    if (header.getUint8(at) !== 0xff || marker === 0xff || marker === 0) at++;
    else if (marker === 1 || (marker >= 0xd0 && marker <= 0xd8)) at += 2;
    else if (marker >> 4 !== 0xc || NOT_FRAMES.includes(marker)) at += 2 + header.getUint16(at + 2);
    else return [header.getUint16(at + 7), header.getUint16(at + 5), header.getUint8(at + 9) === 4];
  }
}

/** The first chunk is "VP8X" (extended), "VP8L" (lossless) or "VP8 " (lossy). */
function webpSize(header: DataView): Size {
  const bits = (at: number, shift: number, count: number): number =>
    (header.getUint32(at, true) >>> shift) & ((1 << count) - 1);
  const kind = String.fromCharCode(header.getUint8(15));
  if (kind === 'X') return [bits(24, 0, 24) + 1, bits(26, 8, 24) + 1];
  if (kind === 'L') return [bits(21, 0, 14) + 1, bits(21, 14, 14) + 1];
  return [bits(26, 0, 14), bits(26, 16, 14)];
}
