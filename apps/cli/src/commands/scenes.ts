import { listBuiltInScenes } from '@zb/geometry';
import type { Command } from 'commander';
import textTable from 'text-table';
import { printJson } from '../terminal';

export function define(command: Command): void {
  command.option('--json', 'print them as JSON').action(({ json }: { json?: boolean }) => {
    const scenes = listBuiltInScenes();
    if (json) return printJson({ scenes });
    const rows = scenes.map(({ name, description, size }) => [
      `scene:${name}`,
      description + (size ? ` (size: ${size.default} ${size.counts})` : ''),
    ]);
    console.log(textTable(rows));
  });
}
