// The WebP container specification's animation chunks, around frames that libwebp encodes as stills.

import type { TextureImage } from '@zb/geometry';
import { encodeWebp, type LossyOptions } from '../images/lossy';
import { durationOf, FileParts, type FrameWriter } from './writer';

const [HAS_ANIMATION, HAS_ALPHA] = [0x02, 0x10];
/** The frame replaces what lay there, its clear pixels included. */
const NO_BLENDING = 0x02;
const RIFF_HEADER_SIZE = 12;
const CHUNK_HEADER_SIZE = 8;

export class WebpWriter implements FrameWriter {
  private readonly file = new FileParts();
  private readonly size: number[];
  private count = 0;

  constructor(
    width: number,
    height: number,
    private readonly fps: number,
    private readonly options: LossyOptions,
  ) {
    this.size = [...littleEndian(width - 1, 3), ...littleEndian(height - 1, 3)];
    const canvas = [HAS_ANIMATION | HAS_ALPHA, 0, 0, 0, ...this.size];
    // A clear background, and no end to the loops.
    const playing = [0, 0, 0, 0, 0, 0];
    this.file.push(Uint8Array.of(...header('RIFF', 0), ...ascii('WEBP')));
    this.file.push(Uint8Array.of(...header('VP8X', canvas.length), ...canvas));
    this.file.push(Uint8Array.of(...header('ANIM', playing.length), ...playing));
  }

  async add(frame: TextureImage): Promise<void> {
    const image = imageChunks(await encodeWebp(frame, this.options));
    const corner = [0, 0, 0, 0, 0, 0];
    const fields = [...corner, ...this.size, ...littleEndian(durationOf(this.count++, this.fps, 1000), 3), NO_BLENDING];
    this.file.push(Uint8Array.of(...header('ANMF', fields.length + image.length), ...fields));
    this.file.push(image);
  }

  async finish(): Promise<Uint8Array> {
    const bytes = this.file.join();
    bytes.set(header('RIFF', bytes.length - CHUNK_HEADER_SIZE));
    return bytes;
  }
}

/** All that follows a still's headers: its alpha, if it has any, and its colour. */
function imageChunks(still: Uint8Array): Uint8Array {
  const chunks = still.subarray(RIFF_HEADER_SIZE);
  const isExtended = String.fromCharCode(...chunks.subarray(0, 4)) === 'VP8X';
  return isExtended ? chunks.subarray(CHUNK_HEADER_SIZE + chunks[4]) : chunks;
}

function header(name: string, length: number): number[] {
  return [...ascii(name), ...littleEndian(length, 4)];
}

function ascii(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

function littleEndian(value: number, bytes: number): number[] {
  return Array.from({ length: bytes }, (_, i) => (value >>> (8 * i)) & 255);
}
