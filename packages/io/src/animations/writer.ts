import { ZbError, type TextureImage } from '@zb/geometry';

const MAX_FILE_BYTES = 2 ** 29;

export interface FrameWriter {
  add(frame: TextureImage): Promise<void>;
  finish(): Promise<Uint8Array>;
}

/** In whole ticks. It is each frame's end that is rounded, so that the errors do not add up. */
export function durationOf(frame: number, fps: number, ticksPerSecond: number): number {
  return Math.round(((frame + 1) * ticksPerSecond) / fps) - Math.round((frame * ticksPerSecond) / fps);
}

/** A file's bytes, as they are made. */
export class FileParts {
  length = 0;
  private readonly parts: Uint8Array[] = [];

  push(part: Uint8Array): void {
    if ((this.length += part.length) > MAX_FILE_BYTES) {
      const problem = `The animation is past the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB`;
      throw new ZbError('limit-exceeded', `${problem}. Draw smaller frames, or fewer.`);
    }
    this.parts.push(part);
  }

  join(): Uint8Array {
    const bytes = new Uint8Array(this.length);
    let at = 0;
    for (const part of this.parts) {
      bytes.set(part, at);
      at += part.length;
    }
    return bytes;
  }
}
