import { poseScene, ZbError, type Scene } from '@zb/geometry';
import { findAnimation } from '@zb/geometry/internal';
import { InvalidArgumentError, type Command } from 'commander';

export interface PoseFlags {
  readonly animation?: string;
  readonly time?: number;
}

export function addPoseFlags(command: Command): Command {
  return command
    .optionsGroup('Motion:')
    .option('--animation <name>', "one of the model's animations, by name or by number from 1 (default: the first)")
    .option('--time <seconds>', 'pose the model as it is then (default: 0)', seconds);
}

function seconds(text: string): number {
  const value = text.trim() === '' ? NaN : Number(text);
  if (value >= 0 && value < Infinity) return value;
  throw new InvalidArgumentError('Give a number of seconds, 0 or more, such as 1.5.');
}

/** One command may meet models that move and models that do not, so only an animation that was named must be there. */
export function moves(source: string, scene: Scene, { animation }: PoseFlags, warnings: string[]): boolean {
  if (animation === undefined && !scene.animations?.length) {
    const why = scene.objects[0]?.pose ? 'is a scene file, whose models do not move' : 'has no animation';
    warnings.push(`${source} ${why}, so it is drawn still.`);
    return false;
  }
  try {
    return Boolean(findAnimation(scene, animation));
  } catch (error) {
    if (error instanceof ZbError) error.message = `${source}: ${error.message}`;
    throw error;
  }
}

export function posed(source: string, scene: Scene, { animation, time }: PoseFlags, warnings: string[]): Scene {
  if ((animation ?? time) === undefined || !moves(source, scene, { animation }, warnings)) return scene;
  const { name, seconds } = findAnimation(scene, animation);
  if (time !== undefined && time > seconds) {
    warnings.push(`${source}: ${JSON.stringify(name)} ends at ${seconds} s, so its last pose is drawn.`);
  }
  return poseScene(scene, { animation, time });
}
