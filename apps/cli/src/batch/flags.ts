import type { Command } from 'commander';
import type { RenderFlags } from '../render/flags';
import { positiveInteger, positiveNumber } from '../values';

/** How much of its machine a batch or a worker may use. */
export interface MachineFlags {
  readonly threads?: number;
  readonly memoryLimit?: number;
}

export interface BatchFlags extends RenderFlags, MachineFlags {
  readonly out: string;
  readonly timeout: number;
  readonly force?: boolean;
  readonly queue?: string;
}

export function addMachineFlags(command: Command): Command {
  return command
    .option('--threads <N>', 'how many models to draw at once (default: one for each processor)', positiveInteger)
    .option('--memory-limit <MiB>', "for one model (default: half of the machine's memory)", positiveNumber);
}
