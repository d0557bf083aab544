import type { Command } from 'commander';

export interface PartFlags {
  readonly hide?: string[];
  readonly only?: string[];
}

export function addPartFlags(command: Command): Command {
  const collect = (name: string, others: string[] = []): string[] => [...others, name];
  return command
    .optionsGroup('Parts:')
    .option('--hide <name>', 'leave out the parts of this name, where * is any text; may be repeated', collect)
    .option('--only <name>', 'leave out all other parts; likewise', collect);
}
