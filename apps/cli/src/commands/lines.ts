import type { Vec3 } from '@zb/math';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { LinesFlags } from '../lines/flags';
import { addModel } from '../model';
import { addPartFlags } from '../part-flags';
import { UNITS } from '../units';
import { choice, plane, positiveInteger, positiveNumber, vector } from '../values';
import { addViewFlags } from '../view-flags';

export function define(command: Command): void {
  addModel(command)
    .optionsGroup('Drawing:')
    .option('-o, --output <file>', 'the drawing, as .svg, .dxf or .pdf (default: an SVG named after the model)')
    .option('--hidden', 'add the hidden lines, dashed, in a layer of their own')
    .option('--crease <degrees>', 'draw edges where the surface bends by more than this (default: 30)', creaseAngle)
    .option('--section <A,B,C,D>', 'cut away Ax + By + Cz + D > 0, and cap and hatch the cut', plane)
    .option('--no-arcs', "keep the mesh's straight sides where a parallel view would have circles and arcs")
    .option('--title <text>', "of the file, and in a sheet's title block (default: the model's name)")
    .option('--threads <N>', 'accepted as by the other commands; lines are solved on one', positiveInteger)
    .option('--json', 'print the camera, the file, the counts of paths and the warnings as JSON');
  for (const add of [addPartFlags, addViewFlags, addPaperFlags, addSheetFlags, addPlotterFlags, addHeightFlags])
    add(command);
  command.action(async (source: string, flags: LinesFlags) => {
    const { runLines } = await import('../lines/run');
    await runLines(source, flags, command.getOptionValueSource('size') !== 'default');
  });
}

function addPaperFlags(command: Command): Command {
  return command
    .optionsGroup('Paper:')
    .option('--paper <size>', 'a0 to a6, letter, legal, tabloid, or WxH in mm (default: a4 with the next three)')
    .option('--landscape', 'turn the paper on its side')
    .option('--margin <mm>', 'left blank on each side (default: 10)', margin)
    .addOption(
      new Option('--scale <A:B>', 'A on paper for each B of the model, in a parallel view (default: fitted)')
        .argParser(ratio)
        .conflicts(['orthoHeight', 'fov']),
    )
    .addOption(choice('--units <unit>', 'what one unit of the model is (default: what its file says)', UNITS))
    .option('--pen <width>', 'in mm on paper, otherwise in pixels (default: 0.35 mm, or 1.5 pixels)', positiveNumber);
}

function addSheetFlags(command: Command): Command {
  const camera = [
    'view',
    'camera',
    'eye',
    'target',
    'azimuth',
    'elevation',
    'padding',
    'fov',
    'orthoHeight',
    'near',
    'far',
  ];
  return command
    .optionsGroup('Sheets:')
    .addOption(
      new Option('--views <names>', 'one sheet of these views, such as front,top,right,iso')
        .argParser((text) =>
          text
            .toLowerCase()
            .split(/[\s,;]+/)
            .filter(Boolean),
        )
        .conflicts([...camera, 'size']),
    )
    .addOption(choice('--angle <angle>', 'of the projection (default: third)', ['third', 'first']))
    .option('--no-dimensions', 'leave out the overall dimensions and the centre marks');
}

function addPlotterFlags(command: Command): Command {
  return command
    .optionsGroup('Plotters:')
    .option('--hatch', 'add tone, as strokes that are denser where there is less light')
    .option('--hatch-spacing <N>', 'between the closest strokes (default: 0.8 mm, or 4 pixels)', positiveNumber)
    .option('--light <X,Y,Z>', 'the way to the light (default: above the camera and to its left)', vector)
    .option('--slices <N>', 'add the curves where N evenly spaced planes meet the surface', positiveInteger)
    .option('--slice-axis <axis>', 'what those planes are square to: x, y, z or X,Y,Z (default: up)', axis)
    .addOption(choice('--layers <rule>', 'a layer for each part or each colour, for pen changes', ['part', 'color']))
    .option('--cut-dashes', 'make each dash a path, for plotters that ignore dashed strokes');
}

function addHeightFlags(command: Command): Command {
  return command
    .optionsGroup('Height grids:')
    .option(
      '--horizon',
      'read the file as heights, and draw the floating horizon (default for images, .csv, .tsv, .txt)',
    )
    .addOption(
      new Option('--height-mesh', 'read the file as heights, and draw them as a mesh').conflicts(['horizon', 'curves']),
    )
    .option('--curves <N>', 'the most curves that the floating horizon draws (default: 80)', positiveInteger)
    .option(
      '--relief <share>',
      'the range of the heights, as a share of the longer side (default: 0.2)',
      positiveNumber,
    )
    .addOption(
      new Option('--cell <N>', 'keep the heights as they are, with this distance between neighbours')
        .argParser(positiveNumber)
        .conflicts('relief'),
    );
}

function creaseAngle(text: string): number {
  const angle = Number(text);
  if (text.trim() && angle >= 0 && angle <= 180) return angle;
  throw new InvalidArgumentError('Give an angle from 0 to 180 degrees.');
}

function axis(text: string): string | Vec3 {
  if (/^[xyz]$/i.test(text)) return text.toLowerCase();
  if (text.includes(',')) return vector(text);
  throw new InvalidArgumentError('Give x, y, z, or three numbers such as 1,1,0.');
}

function margin(text: string): number {
  if (text.trim() && Number(text) >= 0) return Number(text);
  throw new InvalidArgumentError('Give a number of millimetres, 0 or more.');
}

function ratio(text: string): number {
  const [drawn, real = 1, ...rest] = text.split(':').map(Number);
  if (!rest.length && drawn > 0 && real > 0 && drawn + real < Infinity) return drawn / real;
  throw new InvalidArgumentError('Give a scale such as 1:1, 1:20 or 5:1.');
}
