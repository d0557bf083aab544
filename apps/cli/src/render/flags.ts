// The flags that `render` and `batch` share. Their values are plain JSON, since a batch sends them to its workers.

import { DEPTH_FORMATS } from '@zb/depth-buffer';
import { SAMPLE_COUNTS } from '@zb/geometry/internal';
import type { FrameOptions, SampleCount } from '@zb/render';
import { SHADING_MODES } from '@zb/shading/internal';
import type { Command } from 'commander';
import { METHODS, type MethodFlags } from '../methods';
import type { ModelFlags } from '../model';
import { addPartFlags, type PartFlags } from '../part-flags';
import { choice, color, percentage, plane, positiveNumber } from '../values';
import { addViewFlags, type ViewFlags } from '../view-flags';
import { addManyViewFlags, addTruthFlags, type ManyViewFlags } from './dataset-flags';
import { addLightFlags, environmentPath, type LightFlags } from './light';

export type OutputFlag =
  | (
      | 'output'
      | 'depth'
      | 'depthPreview'
      | 'normals'
      | 'controlDepth'
      | 'controlNormals'
      | 'objects'
      | 'faces'
      | 'labels'
    )
  | ('classes' | 'amodal' | 'flow' | 'flowOcclusion' | 'points' | 'coco' | 'bop' | 'bopModels');

type Look = Pick<FrameOptions, 'shading' | 'color' | 'background' | 'wireframe' | 'lineWidth' | 'pointSize'>;

export interface RenderFlags
  extends
    ModelFlags,
    ViewFlags,
    ManyViewFlags,
    MethodFlags,
    PartFlags,
    Look,
    LightFlags,
    Readonly<Partial<Record<OutputFlag, string>>> {
  /** False when `size` is the default. */
  readonly isSizeGiven: boolean;
  readonly aa: SampleCount;
  readonly quality?: number;
  readonly depthScale: number;
  readonly depthKind: 'z' | 'distance';
  readonly normalSpace: 'camera' | 'world';
  readonly json?: boolean;
}

export function flagsOf<Flags extends RenderFlags>(command: Command): Flags {
  const flags = command.opts<Flags>();
  const isGiven = (name: string): boolean => command.getOptionValueSource(name) !== 'default';
  // Only Blender-NeRF's readers look for these names.
  const isBlender = !isGiven('cameraFormat') && /\btransforms_(train|val|test)\.json$/.test(flags.saveCameras ?? '');
  return { ...flags, isSizeGiven: isGiven('size'), ...(isBlender && { cameraFormat: 'blender' }) };
}

/** Changes each flag that names a file to read. A batch's workers have other working folders. */
export function withInputPaths(flags: RenderFlags, change: (path: string) => string): RenderFlags {
  const environment = environmentPath(flags);
  return {
    ...flags,
    environment: environment === undefined ? flags.environment : change(environment),
    assets: flags.assets?.map(change),
    mask: flags.mask && change(flags.mask),
    cameras: flags.cameras && change(flags.cameras),
  };
}

/** It ends in the group of the method. */
export function addRenderFlags(command: Command, help: { output: string; json: string }): Command {
  addOutputFlags(command, help.output).option('--json', help.json);
  return addLightFlags(addPartFlags(addManyViewFlags(addViewFlags(addTruthFlags(command)))))
    .optionsGroup('Look:')
    .addOption(
      choice(
        '--shading <mode>',
        'materials in full, each triangle flat, one matt colour, or base colours alone',
        SHADING_MODES,
      ).default('smooth'),
    )
    .option('--wireframe', 'lay the visible edges over the picture')
    .option('--line-width <pixels>', 'of lines (default: 1.5) and of the wireframe (default: 1)', positiveNumber)
    .option('--point-size <pixels>', 'the diameter of points (default: 4)', positiveNumber)
    .option('--color <colour>', 'a CSS colour, for surfaces to which the file gives none', color)
    .addOption(choice('--aa <samples>', 'anti-aliasing of the picture', SAMPLE_COUNTS).default(4))
    .option('--background <colour>', 'a CSS colour (default: transparent)', color)
    .option('--mask <file>', 'a PNG of the size of the picture: draw only where it is white')
    .option('--section <A,B,C,D>', 'cut away Ax + By + Cz + D > 0, and cap the cut', plane)
    .optionsGroup('Method:')
    .addOption(choice('--method <name>', 'the hidden-surface method', METHODS).default('zbuffer'))
    .addOption(choice('--depth-format <name>', "the Z-buffer's storage; float32-reversed by default", DEPTH_FORMATS));
}

function addOutputFlags(command: Command, defaultName: string): Command {
  return command
    .optionsGroup('Outputs:')
    .option(
      '-o, --output <file>',
      `the picture, as .png, .jpg, .exr, .webp or .gif; the last two can hold many views (default: ${defaultName}, if no other output is named)`,
    )
    .option('--quality <1-100>', 'of a JPEG or WebP picture (default: 90)', percentage)
    .option('--depth <file>', 'depth in model units, as .npy, .pfm, .exr or 16-bit .png')
    .addOption(
      choice('--depth-kind <kind>', 'along the camera axis, or along each ray', ['z', 'distance']).default('z'),
    )
    .option('--depth-scale <N>', 'a depth PNG holds round(depth × N)', positiveNumber, 1000)
    .option('--depth-preview <file>', 'depth in colours to look at, as .png')
    .option('--normals <file>', 'unit normals, as .npy, .pfm or .exr, or as a .png of (n + 1) / 2')
    .addOption(choice('--normal-space <space>', 'the axes of --normals', ['camera', 'world']).default('camera'))
    .option('--control-depth <file>', 'depth for ControlNet, as .png')
    .option('--control-normals <file>', 'normals for ControlNet, as .png')
    .option('--objects <file>', 'object ids, as .npy, or as a .png with a colour for each')
    .option('--faces <file>', 'triangle ids, likewise')
    .option('--labels <file>', "the camera, and each object's name, pixel count and box, as .json");
}
