import type { Steps } from '@zb/geometry/internal';
import { getBOMEncoding } from '@zb/vendor/text';

/** For text that comes in pieces, of which `start` is the first. It is UTF-8, unless a byte-order mark says UTF-16. */
function decoderFor(start: Uint8Array): TextDecoder {
  return new TextDecoder(getBOMEncoding(start) ?? 'utf-8');
}

/** XML may also declare its encoding. A declaration that reads as ASCII is not UTF-16, whatever it says. */
export function xmlDecoderFor(start: Uint8Array): TextDecoder {
  const head = String.fromCharCode(...start.subarray(0, 256));
  const [, declared] = /^\s*<\?xml\s[^>]*encoding\s*=\s*["']([^"']+)/.exec(head) ?? [];
  try {
    const decoder = new TextDecoder(declared);
    if (!decoder.encoding.startsWith('utf-')) return decoder;
  } catch {
    // Only names can suffer from an unknown encoding, so the model is still read.
  }
  return decoderFor(start);
}

/** What is not valid becomes a replacement character. */
export function decodeText(bytes: Uint8Array): string {
  // Browsers do not decode shared memory.
  return decoderFor(bytes).decode(bytes.buffer instanceof ArrayBuffer ? bytes : bytes.slice());
}

/** A file's name. One in a Windows code page keeps a character for each byte, so that it matches itself and no other. */
export function decodePath(bytes: Uint8Array): string {
  const text = decodeText(bytes);
  return text.includes('\ufffd') ? String.fromCharCode(...bytes) : text;
}

/** So many take some milliseconds. */
const PIECE_BYTES = 2 ** 20;

/** For readers that scan bytes. Only UTF-16 is converted; other bytes stay as they are, valid or not. */
export function* asUtf8(bytes: Uint8Array): Steps<Uint8Array> {
  const decoder = decoderFor(bytes);
  if (decoder.encoding === 'utf-8') return bytes;
  const utf8 = new Uint8Array(3 * Math.ceil(bytes.length / 2));
  let length = 0;
  for (let at = 0; at < bytes.length; at += PIECE_BYTES, yield) {
    const piece = decoder.decode(bytes.slice(at, at + PIECE_BYTES), { stream: true });
    length += new TextEncoder().encodeInto(piece, utf8.subarray(length)).written;
  }
  return utf8.subarray(0, length);
}
