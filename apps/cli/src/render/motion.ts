// What the flags say of clips, and of pictures that move.

import { extname } from 'node:path';
import { createAnimationEncoder, type AnimationEncoder, type AnimationFormat } from '@zb/io';
import { UsageError } from '../terminal';
import type { RenderFlags } from './flags';

const DEFAULT_FPS = 25;
/** How long views that have no times of their own last together. */
const TURN_SECONDS = 3;

/** Whether the flags give the number of views, which is otherwise one, or that of a clip's frames. */
export function countsViews({ turntable, sphere, random, cameras }: RenderFlags): boolean {
  return (turntable ?? sphere ?? random ?? cameras) !== undefined;
}

/** The format of a picture that is to hold all the views. */
export function animatedFormat({ output = '' }: RenderFlags): AnimationFormat | undefined {
  const format = extname(output).slice(1).toLowerCase();
  return (format === 'gif' || format === 'webp') && !/\{(view|name)\b/.test(output) ? format : undefined;
}

/** Whether the model's animation runs from one view to the next. */
export function playsClip(flags: RenderFlags): boolean {
  const { animation, time, fps } = flags;
  if (time !== undefined) return false;
  if (animation === undefined) return fps !== undefined && !countsViews(flags);
  return fps !== undefined || animatedFormat(flags) !== undefined;
}

export function checkMotion(flags: RenderFlags): void {
  const { time, fps, output, saveCameras } = flags;
  const format = animatedFormat(flags);
  if (fps !== undefined && !playsClip(flags)) {
    if (time !== undefined && !countsViews(flags)) {
      throw new UsageError('Give --time for one pose, or --fps for a view of each frame, not both.');
    }
    if (!format) throw new UsageError('--fps has nothing to play. Give --animation, or -o with a .gif or .webp name.');
  }
  if (!format || !(playsClip(flags) || countsViews(flags))) return;
  if (saveCameras !== undefined) {
    throw new UsageError(
      `--save-cameras names a picture for each view, but ${output} holds them all. Put {view} in it.`,
    );
  }
  // It refuses a rate that its format cannot play.
  createAnimationEncoder(format, { fps });
}

export function animationEncoderFor(flags: RenderFlags, viewCount: number): AnimationEncoder | undefined {
  const format = animatedFormat(flags);
  if (!format || viewCount === 1) return undefined;
  const usual = playsClip(flags) ? DEFAULT_FPS : Math.min(Math.max(viewCount / TURN_SECONDS, 1), DEFAULT_FPS);
  return createAnimationEncoder(format, { fps: flags.fps ?? usual, quality: flags.quality });
}
