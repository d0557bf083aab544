import type { Command } from 'commander';
import { addMachineFlags } from '../batch/flags';
import type { WorkerFlags } from '../queue/worker';
import { positiveInteger } from '../values';

export function define(command: Command): void {
  command
    .argument('[folders...]', 'the only folders that it may read and write (default: the working folder)')
    .requiredOption('--queue <url>', 'the Redis to take work from, such as redis://localhost:6379')
    .option('--lock-time <seconds>', 'how long a worker may be silent before it loses its models', positiveInteger, 30);
  addMachineFlags(command).action(async (folders: string[], flags: WorkerFlags) =>
    (await import('../queue/worker')).runWorker(folders, flags),
  );
}
