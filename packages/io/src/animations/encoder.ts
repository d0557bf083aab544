import { ZbError, type TextureImage } from '@zb/geometry';
import { checkChoice, checkObject, checkSignal } from '@zb/geometry/internal';
import type { LossyOptions } from '../images/lossy';
import { checkPixelMap } from '../images/pixel-map';
import type { FrameWriter } from './writer';

export type AnimationFormat = 'gif' | 'webp';

/** `quality` is for WebP. */
export interface AnimationOptions extends LossyOptions {
  /** Frames a second. Default: 25. */
  readonly fps?: number;
}

/** Makes one file that loops for ever. Await each call before the next. */
export interface AnimationEncoder {
  /** RGBA, of the same size as the first. It may be reused once this has resolved. */
  add(frame: TextureImage): Promise<void>;
  finish(): Promise<Uint8Array>;
}

/** Browsers slow any faster frames down to ten a second. */
const MAX_FPS = { gif: 50, webp: 90 };
/** A GIF's frame lasts 655 seconds at most. */
const MIN_FPS = 0.01;

export function createAnimationEncoder(format: AnimationFormat, options: AnimationOptions = {}): AnimationEncoder {
  checkChoice('animation format', format, Object.keys(MAX_FPS));
  checkObject('The options', options);
  const { fps = 25, quality, signal } = options;
  if (!(typeof fps === 'number' && fps >= MIN_FPS && fps <= MAX_FPS[format])) {
    const range = `from ${MIN_FPS} to ${MAX_FPS[format]} frames a second`;
    throw new ZbError('invalid-option', `A ${format === 'gif' ? 'GIF' : 'WebP'} plays at ${range}, not ${fps}.`);
  }

  let size: string | undefined;
  let writer: FrameWriter | undefined;
  const open = async ({ width, height }: TextureImage): Promise<FrameWriter> =>
    format === 'gif'
      ? new (await import('./gif')).GifWriter(width, height, fps, signal)
      : new (await import('./webp')).WebpWriter(width, height, fps, { quality, signal });
  return {
    async add(frame) {
      checkPixelMap(frame, 4, ['Uint8Array', 'Uint8ClampedArray']);
      const own = `${frame.width}x${frame.height}`;
      if (own !== (size ??= own)) {
        throw new ZbError('invalid-option', `An animation's frames must have one size, not ${size} and ${own}.`);
      }
      await checkSignal(signal);
      await (writer ??= await open(frame)).add(frame);
    },
    async finish() {
      if (!writer) throw new ZbError('invalid-option', 'An animation needs a frame. Add one before finishing.');
      const finishing = writer.finish();
      writer = size = undefined;
      return finishing;
    },
  };
}
