import { normalize } from '@zb/math';
import { centreOf, fitCamera, isParallel, withSceneDefaults } from '../camera/fit';
import type { CameraOptions } from '../camera/options';
import type { Camera } from '../camera/view';
import { checkObject, ZbError } from '../error';
import { extentsAlong } from '../scene/extent';
import { hiddenInstances, withoutHidden, type PartOptions } from '../scene/parts';
import type { Scene } from '../scene/scene';
import { runSteps } from '../steps';
import { findAnimation, type AnimationChoice } from './find';
import { isRigid, poseInSteps } from './pose';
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
  const { animation, signal } = options;
  const times = clipTimes(scene, options);
  const shown = withoutHidden(scene, hiddenInstances(scene, options));
  const steps = sweep(shown, (time) => poseInSteps(shown, { animation, time }), times);
  const swept = await runSteps(steps, signal);
  const centre = centreOf(swept);
  return {
    times,
    isRigid: isRigid(scene, animation),
    swept,
    ground: extentsAlong(swept, [normalize(scene.up ?? [0, 1, 0])])[0].min,
    pose: (frame) => runSteps(poseInSteps(scene, { animation, time: times[frame % times.length] }), signal),
    fitCamera(pose, aspect, camera = {}) {
      const wanted = withSceneDefaults(pose, camera);
      // An eye may stand among the poses, where only the one that is drawn can tell how near the near plane must be.
      const fitsPose = wanted.eye && !(isParallel(wanted) && wanted.orthoHeight === undefined);
      if (!fitsPose) return fitCamera({ ...swept, camera: pose.camera }, aspect, camera);
      return fitCamera(pose, aspect, { ...camera, target: wanted.target ?? centre });
    },
  };
}
