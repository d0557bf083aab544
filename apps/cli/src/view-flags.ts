import type { CameraOptions, CullMode } from '@zb/geometry';
import { CULL_MODES, PROJECTIONS, VIEW_NAMES } from '@zb/geometry/internal';
import { Option, type Command } from 'commander';
import { addPoseFlags } from './pose';
import { choice, elevation, finiteNumber, padding, positiveNumber, size, vector, type Size } from './values';

export interface ViewFlags extends CameraOptions {
  readonly size: Size;
  readonly cull: CullMode;
}

export function addViewFlags(command: Command): Command {
  return addCameraFlags(addPoseFlags(command));
}

function addCameraFlags(command: Command): Command {
  const framing = (flags: string, description: string, parse: (text: string) => number): Option =>
    new Option(flags, description).argParser(parse).conflicts(['eye', 'camera']);
  return command
    .optionsGroup('Camera:')
    .addOption(new Option('--size <WxH>', 'pixels').argParser(size).default({ width: 1024, height: 1024 }, '1024x1024'))
    .addOption(
      choice('--view <name>', 'the side to frame the model from; three-quarter by default', VIEW_NAMES).conflicts(
        'eye',
      ),
    )
    .addOption(
      framing('--azimuth <degrees>', 'to the right of the front (default: 35, or that of --view)', finiteNumber),
    )
    .addOption(framing('--elevation <degrees>', 'above the horizon (default: 25, or that of --view)', elevation))
    .addOption(
      framing('--padding <share>', 'of the picture, left free on each side of the model (default: 0.05)', padding),
    )
    .addOption(
      new Option('--camera <name>', "one of the model's own cameras, by name or by number from 1").conflicts([
        'eye',
        'view',
      ]),
    )
    .option('--eye <X,Y,Z>', 'where the camera stands', vector)
    .option('--target <X,Y,Z>', 'what it looks at (default: the middle of the model)', vector)
    .option(
      '--up <X,Y,Z>',
      'which way is up (default: what the file says; 0,0,1 for STL, 3MF and STEP; otherwise 0,1,0)',
      vector,
    )
    .addOption(
      choice(
        '--projection <name>',
        'perspective by default, but orthographic for iso, dimetric and trimetric',
        PROJECTIONS,
      ),
    )
    .option('--fov <degrees>', 'vertical field of view (default: 30, or 60 with --eye)', positiveNumber)
    .option('--ortho-height <N>', 'height of a parallel view, in model units (default: fitted)', positiveNumber)
    .option('--near <N>', 'distance of the near plane (default: fitted)', positiveNumber)
    .option('--far <N>', 'distance of the far plane (default: fitted)', positiveNumber)
    .addOption(choice('--cull <faces>', 'faces to leave out', CULL_MODES).default('auto'));
}

export function cameraOptions(flags: ViewFlags): CameraOptions {
  const { view, azimuth, elevation, padding, eye, target, up, projection, fov, orthoHeight, near, far } = flags;
  return { view, azimuth, elevation, padding, eye, target, up, projection, fov, orthoHeight, near, far };
}
