// The flags that make many views, and ground truth from them.

import type { RandomViewOptions } from '@zb/geometry';
import { CAMERA_FORMATS, type CameraFormat, type ReadCamerasOptions } from '@zb/io';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { UNITS, type Unit } from '../units';
import { choice, finiteNumber, positiveInteger, positiveNumber } from '../values';

export interface ManyViewFlags
  extends
    Pick<RandomViewOptions, 'seed' | 'elevationRange' | 'distanceRange'>,
    Pick<ReadCamerasOptions, 'cameraFrame'> {
  readonly turntable?: number;
  readonly sphere?: number;
  readonly random?: number;
  readonly randomLight?: boolean;
  readonly cameras?: string;
  readonly fps?: number;
  readonly saveCameras?: string;
  readonly cameraFormat: CameraFormat;
  readonly units?: Unit;
  readonly normalize?: boolean;
}

function range(text: string): [number, number] {
  const ends = text.split(',');
  if (ends.length !== 2) throw new InvalidArgumentError('Give the least and the most, with a comma between them.');
  return [finiteNumber(ends[0]), finiteNumber(ends[1])];
}

export function addTruthFlags(command: Command): Command {
  return command
    .optionsGroup('Ground truth:')
    .option('--classes <file>', "each pixel's class, as .npy or a grey .png")
    .option('--amodal <file>', "each object's mask as if nothing hid it, as .png; {object} is its id")
    .option('--flow <file>', 'optical flow to the next view, as .npy or .flo')
    .option('--flow-occlusion <file>', 'white where the next view does not show the point, as .png')
    .option('--points <file>', 'what the views see, as a .ply of coloured points with normals')
    .option('--coco <file>', 'boxes and run-length masks of all the views, as .json')
    .option('--bop <folder>', 'a whole BOP scene: pictures, depth, masks and poses')
    .option('--bop-models <folder>', "that scene's models, in millimetres")
    .option('--normalize', 'centre the model, and scale it into a unit cube');
}

export function addManyViewFlags(command: Command): Command {
  const count = (flags: string, description: string, ...conflicts: string[]): Option =>
    new Option(flags, description).argParser(positiveInteger).conflicts(['camera', ...conflicts]);
  const placing = ['view', 'eye', 'target', 'up', 'projection', 'orthoHeight', 'azimuth', 'elevation', 'padding'];
  return command
    .optionsGroup('Many views, with {view} or {name} in the names of outputs:')
    .addOption(count('--turntable <N>', 'N views round the up axis, from --view, --azimuth or --eye onwards', 'sphere'))
    .addOption(count('--sphere <N>', 'N views from all sides', 'view', 'azimuth', 'elevation'))
    .addOption(count('--random <N>', 'N random views', 'turntable', 'sphere', 'view', 'eye', 'azimuth'))
    .option('--seed <S>', 'of --random and --random-light (default: 0)', finiteNumber)
    .addOption(
      new Option('--elevation-range <MIN,MAX>', 'of --random, in degrees (default: 0,75)')
        .argParser(range)
        .conflicts('elevation'),
    )
    .option(
      '--distance-range <MIN,MAX>',
      'of --random, in model units (default: from a tight fit to half as far again)',
      range,
    )
    .option('--random-light', 'turn the environment by a random angle for each view')
    .addOption(
      new Option(
        '--cameras <path>',
        'a file or folder of COLMAP, nerfstudio, Blender-NeRF, Gaussian splatting or BOP',
      ).conflicts([...placing, 'turntable', 'sphere', 'random', 'camera']),
    )
    .addOption(
      choice(
        '--camera-frame <name>',
        "whether the model is from before nerfstudio's applied_transform (default) or after",
        ['original', 'applied'],
      ),
    )
    .option('--fps <N>', 'a view for each frame of the animation; also the rate of a .gif or .webp', positiveNumber)
    .option('--save-cameras <path>', 'a .json file, or a folder')
    .addOption(choice('--camera-format <name>', 'of --save-cameras', CAMERA_FORMATS).default('nerfstudio'))
    .addOption(choice('--units <unit>', "the model's unit, for BOP (default: what its file says)", UNITS));
}
