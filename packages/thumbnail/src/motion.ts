// Which views a picture holds, by the rules of `zb render`.

import { type Camera, type CameraOptions, type Clip, createClip, type Scene, ZbError } from '@zb/geometry';
import {
  clipFitter,
  findAnimation,
  hiddenInSteps,
  poseInSteps,
  runSteps,
  turntableInSteps,
  withoutHidden,
} from '@zb/geometry/internal';
import type { Settings } from './options';

const DEFAULT_FPS = 25;
/** How long a turntable lasts, unless its rate is given. */
const TURN_SECONDS = 3;
const MAX_FRAMES = 1000;
const MAX_PIXELS = 2 ** 28;

export interface Motion {
  /** Posed, if a time was given. */
  readonly scene: Scene;
  readonly clip?: Clip;
  readonly frames: number;
  readonly fps: number;
  cameraFor(frame: number, pose: Scene): Promise<Camera | CameraOptions>;
}

function canMove({ format }: Settings): boolean {
  return format === 'gif' || format === 'webp';
}

function playsClip(settings: Settings): boolean {
  const { animation, time, fps, turntable } = settings;
  if (time !== undefined) return false;
  return animation === undefined ? fps !== undefined && turntable === undefined : canMove(settings);
}

/** Refuses what it can before the model is read. */
export function checkMotion(settings: Settings): void {
  const { turntable, fps, time, format } = settings;
  if ((turntable ?? fps) === undefined) return;
  if (!canMove(settings))
    throw new ZbError(
      'invalid-option',
      `A ${format} holds one view. For turntable or fps, give the format 'gif' or 'webp'.`,
    );
  if (turntable === undefined && time !== undefined)
    throw new ZbError('invalid-option', 'Give time for one pose, or fps to play the animation, not both.');
  if (turntable === undefined) return;
  if (!(Number.isInteger(turntable) && turntable > 0))
    throw new ZbError('invalid-option', `turntable must be a whole number of views above 0, not ${turntable}.`);
  checkFrames(turntable, settings);
}

function checkFrames(frames: number, { width, height }: Settings): void {
  const most = Math.min(MAX_FRAMES, Math.floor(MAX_PIXELS / (width * height)));
  if (frames > most)
    throw new ZbError(
      'limit-exceeded',
      `${frames} frames are past the limit of ${most} for a thumbnail of ${width}x${height}. Lower fps or the size.`,
    );
}

export async function motionOf(model: Scene, settings: Settings, warnings: string[]): Promise<Motion> {
  const { name = 'The model', animation, time, turntable, width, height, camera, signal } = settings;
  const plays = playsClip(settings);
  const isWanted = plays || (animation ?? time) !== undefined;
  // One call may meet models that move and models that do not, so only an animation that was named must be there.
  const isStill = animation === undefined && !model.animations?.length;
  if (isWanted && isStill) warnings.push(`${name} has no animation, so it is drawn still.`);

  const fps =
    settings.fps ?? (plays || !turntable ? DEFAULT_FPS : Math.min(Math.max(turntable / TURN_SECONDS, 1), DEFAULT_FPS));
  if (plays && !isStill) checkFrames(Math.ceil(findAnimation(model, animation).seconds * fps - 0.01), settings);
  const clip = plays && !isStill ? await createClip(model, { ...settings, fps }) : undefined;
  const scene =
    isWanted && !isStill && !plays ? await runSteps(poseInSteps(model, { animation, time }), signal) : model;
  const whole = async (): Promise<Scene> =>
    clip?.swept ?? withoutHidden(scene, await runSteps(hiddenInSteps(scene, settings), signal));
  const cameras = turntable
    ? await runSteps(turntableInSteps(await whole(), width / height, turntable, camera), signal)
    : undefined;
  const fit = clip && (await runSteps(clipFitter(clip.swept), signal));
  return {
    scene,
    clip,
    fps,
    frames: turntable ?? clip?.times.length ?? 1,
    async cameraFor(frame, pose) {
      const wanted = cameras?.[frame] ?? camera;
      return fit ? runSteps(fit(pose, width / height, wanted), signal) : wanted;
    },
  };
}
