import { normalize } from '@zb/math';
import { centreOf, fitCameraInSteps, isParallel, withSceneDefaults } from '../camera/fit';
import type { CameraOptions } from '../camera/options';
import type { Camera } from '../camera/view';
import { checkObject, ZbError } from '../error';
import { extentsAlong, measured } from '../scene/extent';
import { hiddenInSteps, type PartOptions, withoutHidden } from '../scene/parts';
import type { Scene } from '../scene/scene';
import { runSteps, runStepsSync, type Steps } from '../steps';
import { findAnimation, type AnimationChoice } from './find';
import { isRigidInSteps, poseInSteps } from './pose';
import { sweep } from './sweep';

const MAX_FRAMES = 100_000;

/** `hide` and `only` name the parts that cameras are fitted to. */
export interface ClipOptions extends PartOptions {
  /** Its name, or its number from 1. Default: the first. */
  readonly animation?: AnimationChoice;
  /** Frames a second. Default: 25. */
  readonly fps?: number;
  readonly signal?: AbortSignal;
}

/** An animation as frames. */
export interface Clip {
  /** Of each frame, in seconds. The end is left out, since a loop starts again there. */
  readonly times: readonly number[];
  /** Whether the poses differ only in their instances' transforms. */
  readonly isRigid: boolean;
  /** Reaches as far as all the poses together. It is for fitting cameras to, not for drawing. */
  readonly swept: Scene;
  /** The height of the lowest point of any pose, along the scene's up: a floor there stays put. */
  readonly ground: number;
  pose(frame: number): Promise<Scene>;
  /** Like `fitCamera`, but what `options` leave open is fitted to the whole clip, and so is the same for each pose. */
  fitCamera(pose: Scene, aspect: number, options?: CameraOptions): Camera;
}

function clipTimes(scene: Scene, { animation, fps = 25 }: ClipOptions): number[] {
  if (!(typeof fps === 'number' && fps > 0 && fps < Infinity)) {
    throw new ZbError('invalid-option', `fps must be a finite number above 0, not ${fps}.`);
  }
  const { name, seconds } = findAnimation(scene, animation);
  // A length is often a hair above a whole number of frames.
  const count = Math.max(Math.ceil(seconds * fps - 0.01), 1);
  if (!(count <= MAX_FRAMES)) {
    const problem = `${seconds} s at ${fps} a second are ${count} frames; the limit is ${MAX_FRAMES}`;
    throw new ZbError('limit-exceeded', `Animation ${JSON.stringify(name)}: ${problem}.`);
  }
  return Array.from({ length: count }, (_, frame) => frame / fps);
}

export async function createClip(scene: Scene, options: ClipOptions = {}): Promise<Clip> {
  checkObject('The options', options);
  return runSteps(clipOf(scene, options), options.signal);
}

function* clipOf(scene: Scene, options: ClipOptions): Steps<Clip> {
  const { animation, signal } = options;
  const times = clipTimes(scene, options);
  const shown = withoutHidden(scene, yield* hiddenInSteps(scene, options));
  const swept = yield* sweep(shown, (time) => poseInSteps(shown, { animation, time }), times);
  const whole = measured(swept);
  const fit = yield* clipFitter(whole);
  return {
    times,
    isRigid: yield* isRigidInSteps(scene, animation),
    swept,
    ground: (yield* extentsAlong(whole, [normalize(scene.up ?? [0, 1, 0])]))[0].min,
    pose: (frame) => runSteps(poseInSteps(scene, { animation, time: times[frame % times.length] }), signal),
    fitCamera: (pose, aspect, camera = {}) => runStepsSync(fit(pose, aspect, camera)),
  };
}

/** Gives `Clip.fitCamera` in steps. */
export function* clipFitter(
  swept: Scene,
): Steps<(pose: Scene, aspect: number, camera: CameraOptions) => Steps<Camera>> {
  const whole = measured(swept);
  const centre = yield* centreOf(whole);
  return (pose, aspect, camera) => {
    const wanted = withSceneDefaults(pose, camera);
    // An eye may stand among the poses, where only the one that is drawn can tell how near the near plane must be.
    const fitsPose = wanted.eye && !(isParallel(wanted) && wanted.orthoHeight === undefined);
    if (!fitsPose) return fitCameraInSteps({ ...whole, camera: pose.camera }, aspect, camera);
    return fitCameraInSteps(pose, aspect, { ...camera, target: wanted.target ?? centre });
  };
}
