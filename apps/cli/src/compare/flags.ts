import { DEPTH_FORMATS, type DepthFormat } from '@zb/depth-buffer';
import { DEFAULT_BUDGET, REFERENCES, SWEEP_NAMES } from '@zb/hsr-compare';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { METHODS, type MethodName } from '../methods';
import type { ModelFlags } from '../model';
import { choice, positiveInteger, positiveNumber } from '../values';
import { addViewFlags, type ViewFlags } from '../view-flags';

export const MEBIBYTE = 2 ** 20;

const SWEEPS = [...SWEEP_NAMES, '1974'] as const;

export interface CompareFlags extends ViewFlags, ModelFlags {
  readonly methods: readonly (MethodName | 'all')[];
  readonly frames?: number;
  readonly reference: (typeof REFERENCES)[number];
  readonly timeBudget: number;
  readonly memoryBudget: number;
  readonly sweep?: readonly (typeof SWEEPS)[number][];
  readonly depthFormat?: DepthFormat;
  readonly threads?: number;
  readonly report?: string;
  readonly json?: boolean;
}

/** A flag that takes some of these words, with commas between them, or `all`, which becomes the list `all`. */
function someOf(flags: string, description: string, words: readonly string[], all = words): Option {
  return new Option(flags, `${description}: ${words.join(', ')}`).argParser((text) => {
    const given = text.split(',').map((word) => word.trim().toLowerCase());
    if (!given.every((word) => word === 'all' || words.includes(word))) {
      throw new InvalidArgumentError(`Use all, or some of these with commas between them: ${words.join(', ')}.`);
    }
    return [...new Set(given.flatMap((word) => (word === 'all' ? all : word)))];
  });
}

export function addCompareFlags(command: Command): Command {
  const { milliseconds, bytes } = DEFAULT_BUDGET;
  command
    .optionsGroup('Outputs:')
    .option('--report <file>', 'one .html page with the pictures, differences and charts')
    .option('--json', 'print the figures as JSON, not as tables')
    .optionsGroup('Measuring:')
    .addOption(someOf('--methods <A,B>', 'which to compare', METHODS, ['all']).default(['all'], 'all that run here'))
    .option('--frames <N>', 'timed frames of each method (default: 7, or fewer of a slow one)', positiveInteger)
    .addOption(choice('--reference <name>', 'what finds the wrong pixels', REFERENCES).default('raycast'))
    .option('--time-budget <seconds>', 'for a preparation, and for each frame', positiveNumber, milliseconds / 1000)
    .option('--memory-budget <MiB>', 'working memory of each method', positiveNumber, bytes / MEBIBYTE)
    .addOption(someOf('--sweep [A,B]', 'also measure growth, on a scene of cubes', SWEEPS).preset('all'))
    .addOption(choice('--depth-format <name>', "the Z-buffers' storage; float32-reversed by default", DEPTH_FORMATS))
    .option('--threads <N>', 'threads of the tuned Z-buffer (default: to suit the job)', positiveInteger);
  return addViewFlags(command);
}
