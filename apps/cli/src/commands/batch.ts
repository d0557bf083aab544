import { Option, type Command } from 'commander';
import { addMachineFlags, type BatchFlags } from '../batch/flags';
import { addAssets } from '../model';
import { addRenderFlags, flagsOf } from '../render/flags';
import { positiveNumber } from '../values';

export function define(command: Command): void {
  command
    .argument('<inputs...>', 'folders, files, or globs in quotes')
    .requiredOption('--out <folder>', 'where the outputs go; their names take {model}, or {stem} for no extension')
    .option('--force', 'also render what is up to date')
    .option('--timeout <seconds>', 'for one model', positiveNumber, 600)
    .addOption(
      new Option('--queue <url>', 'have `zb worker` processes do the work, through this Redis').conflicts([
        'threads',
        'memoryLimit',
      ]),
    );
  addRenderFlags(addAssets(addMachineFlags(command)), {
    output: '{model}.png',
    json: 'print the summary as JSON',
  }).action(async (inputs: string[]) => (await import('../batch/run')).runBatch(inputs, flagsOf<BatchFlags>(command)));
}
