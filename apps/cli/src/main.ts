import { Command, CommanderError } from 'commander';
import { version } from '../package.json';
import { STOPPED } from './stop';
import { printError } from './terminal';

const [FAILED, WRONG_USAGE] = [1, 2];
/** By an error's code. */
const STATUSES = new Map<unknown, number>([
  ['invalid-option', WRONG_USAGE],
  ['stopped', STOPPED],
]);

/** Each has a module of its name in `commands`. */
const COMMANDS: Readonly<Record<string, string>> = {
  render: 'draw pictures, and depth, normal and id maps',
  batch: 'render many models, on all processors or on many machines',
  worker: 'render the models of `zb batch --queue`, until stopped',
  compare: 'measure the hidden-surface methods against each other',
  lines: 'draw a model or a grid of heights as lines, for documents and pen plotters',
  info: "print a model's counts, bounds and objects as JSON",
  scenes: 'list the built-in scenes',
};

const program = new Command('zb')
  .description('What is visible from here? Pictures, depth maps and id maps of 3D models, with no GPU.')
  .version(version)
  .configureOutput({
    outputError: (text) =>
      text
        .trimEnd()
        .split('\n')
        .forEach((line) => printError(line.replace(/^error: /, ''))),
  })
  .exitOverride();

// A reader that stops early, as `head` does, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

/** The libraries' messages name their own options. */
function withFlagNames(message: string): string {
  return message.replace(/^lineWidth/, '--line-width').replace(/^pointSize/, '--point-size');
}

async function run(): Promise<void> {
  const named = process.argv.slice(2).find((word) => Object.hasOwn(COMMANDS, word));
  for (const [name, description] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(description);
    if (name !== named) continue;
    const file = `./commands-${name}.js`;
    ((await import(file)) as { define(command: Command): void }).define(command);
  }
  await program.parseAsync();
}

run().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode && WRONG_USAGE;
  } else {
    printError(withFlagNames(error instanceof Error ? error.message : String(error)));
    process.exitCode = STATUSES.get((error as { code?: unknown }).code) ?? FAILED;
  }
});
