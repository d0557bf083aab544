import { DEFAULT_LIMITS, ZbError, type Limits } from '@zb/geometry';
import { checkLimit } from '@zb/geometry/internal';
import { printable } from '../quote';
import type { ImageFormat, ImageJob } from './job';
import { chunksOf, ColorType } from './png/chunks';

/** How a file's first bytes look as Latin-1. They name the format even when the header is too damaged to give a size. */
const SIGNATURES: Record<ImageFormat, RegExp> = {
  PNG: /^\x89PNG/,
  JPEG: /^\xff\xd8\xff/,
  WebP: /^RIFF.{4}WEBP/s,
  AVIF: /^.{4}ftyp(.{4})*avi[fs]/s,
  KTX2: /^\xabKTX 2/,
  BMP: /^BM/,
  TIFF: /^(II\*\0|MM\0\*)/,
  GIF: /^GIF8/,
  // eslint-disable-next-line no-control-regex -- it has no signature, but few kinds and depths
  TGA: /^.[\0\x01][\x01-\x03\x09-\x0b].{13}[\x08\x0f\x10\x18\x20]/s,
};

const OTHER_FORMATS = Object.entries({ DDS: /^DDS /, PSD: /^8BPS/, HEIC: /^.{4}ftyp/s, 'KTX 1': /^\xabKTX 1/ });

/** Tells the format by the contents, and the size by the header. */
export async function inspectImage(bytes: Uint8Array, name: string): Promise<ImageJob> {
  const start = String.fromCharCode(...bytes.subarray(0, 40));
  const formats = Object.keys(SIGNATURES) as ImageFormat[];
  const format = formats.find((each) => SIGNATURES[each].test(start));
  if (!format) {
    const other = OTHER_FORMATS.find(([, signature]) => signature.test(start));
    const problem = `is not one of ${formats.join(', ')}${other ? `, but ${other[0]}` : ''}`;
    throw new ZbError('unknown-format', printable(`${name} ${problem}. Save it as one of those.`));
  }
  const { imageMeta } = await import('@zb/vendor/image-headers');
  let size;
  try {
    // The library does not know every kind of TGA, and takes some for cursors.
    size =
      format === 'TGA' ? { width: bytes[12] + 256 * bytes[13], height: bytes[14] + 256 * bytes[15] } : imageMeta(bytes);
  } catch {
    // The header is damaged, or ends early.
  }
  if (!(size && size.width > 0 && size.height > 0)) throw damagedImage(name, { format, bytes });
  const hasAlpha = format === 'PNG' ? pngHasAlpha(bytes) : format !== 'JPEG';
  return { format, width: size.width, height: size.height, bytes, hasAlpha };
}

function pngHasAlpha(bytes: Uint8Array): boolean {
  for (const { type } of chunksOf(bytes)) {
    if (type === 'tRNS') return true;
    if (type === 'IDAT') break;
  }
  return bytes[25] === ColorType.Rgba || bytes[25] === ColorType.GreyAlpha;
}

/** Refuses an image that is too large, alone or with the `others` pixels of a model, before any of it is allocated. */
export function checkPixels({ width, height }: ImageJob, limits: Limits, name: string, others = 0): void {
  const where = printable(`${name} (${width}×${height})`);
  checkLimit(DEFAULT_LIMITS, 'imageSide', Math.max(width, height), where);
  checkLimit(limits, 'texturePixels', others + width * height, where);
}

/** Why an image did not decode. Some are whole, but of a kind that the codec does not take. */
export function damagedImage(name: string, image: Pick<ImageJob, 'format' | 'bytes'> & Partial<ImageJob>): ZbError {
  const { format, bytes } = image;
  if (format === 'JPEG' && isCmyk(image)) {
    return new ZbError('unknown-format', printable(`${name} is a CMYK JPEG. Save it as RGB.`));
  }
  if (format === 'KTX2' && bytes.subarray(12, 16).some(Boolean)) {
    return new ZbError(
      'unknown-format',
      printable(`${name} is a KTX2 in a GPU's own format. Save it as ETC1S or UASTC.`),
    );
  }
  const other = format === 'TIFF' ? 'has separate planes or a rare compression' : 'is cut short';
  return new ZbError('malformed-file', printable(`${name} is a damaged ${format}, or ${other}.`));
}

/** Whether a frame's header, which has the precision and the size, goes on to count four components. */
function isCmyk({ bytes, width = 0, height = 0 }: Pick<ImageJob, 'bytes'> & Partial<ImageJob>): boolean {
  const fields = [8, height >> 8, height & 255, width >> 8, width & 255, 4];
  for (let at = bytes.indexOf(0xff); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    if (bytes[at + 1] >> 4 === 0xc && fields.every((value, i) => bytes[at + 4 + i] === value)) return true;
  }
  return false;
}
