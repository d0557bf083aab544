import { InvalidArgumentError, Option, type Command } from 'commander';
import type { LinesFlags } from '../lines/flags';
import { addModel } from '../model';
import { UNITS } from '../units';
import { choice, positiveInteger, positiveNumber } from '../values';
import { addViewFlags } from '../view-flags';

export function define(command: Command): void {
  addModel(command)
    .optionsGroup('Drawing:')
    .option('-o, --output <file>', 'the drawing, as .svg (default: named after the model)')
    .option('--hidden', 'add the hidden lines, dashed, in a layer of their own')
    .option('--crease <degrees>', 'draw edges where the surface bends by more than this (default: 30)', creaseAngle)
    .option('--threads <N>', 'accepted as by the other commands; lines are solved on one', positiveInteger)
    .option('--json', 'print the camera, the file, the counts of paths and the warnings as JSON');
  addHeightFlags(addPaperFlags(addViewFlags(command))).action(async (source: string, flags: LinesFlags) => {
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
    .option('--pen <width>', 'in mm on paper, otherwise in pixels (default: 0.35 mm, or 1.5 pixels)', positiveNumber)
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

function margin(text: string): number {
  if (text.trim() && Number(text) >= 0) return Number(text);
  throw new InvalidArgumentError('Give a number of millimetres, 0 or more.');
}

function ratio(text: string): number {
  const [drawn, real = 1, ...rest] = text.split(':').map(Number);
  if (!rest.length && drawn > 0 && real > 0 && drawn + real < Infinity) return drawn / real;
  throw new InvalidArgumentError('Give a scale such as 1:1, 1:20 or 5:1.');
}
