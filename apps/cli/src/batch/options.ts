// What the tasks of one batch have in common.

import { resolve } from 'node:path';
import { Command } from 'commander';
import { hashText } from '../hash';
import { addRenderFlags, withInputPaths, type RenderFlags } from '../render/flags';
import type { BatchFlags } from './flags';
import { pathFrom } from './stamps';
import { TASK_VERSION, type Task } from './task';

/** The first release hashed the defaults of these. Any other default is left out, so that a new flag outdates no record. */
const HASHED_DEFAULTS = new Set(
  'aa cameraFormat cull depthKind depthScale method normalSpace occlusion shading size'.split(' '),
);

const BATCH_ONLY = new Set(['out', 'timeout', 'force', 'queue', 'threads', 'memoryLimit', 'json']);

/** The flags that shape the outputs. */
export function renderFlagsOf(flags: BatchFlags): RenderFlags {
  return Object.fromEntries(Object.entries(flags).filter(([name]) => !BATCH_ONLY.has(name))) as RenderFlags;
}

export function sharedPart(flags: RenderFlags, out: string): Pick<Task, 'version' | 'out' | 'flags' | 'options'> {
  const defaults = addRenderFlags(new Command(), { output: '', json: '' }).opts();
  // Neither the order of the flags nor the working folder changes an output, and only a camera file minds a default size.
  const telling = {
    ...withInputPaths(flags, (path) => pathFrom(out, path)),
    isSizeGiven: flags.cameras && flags.isSizeGiven,
  };
  const entries = Object.entries(telling).filter(
    ([name, value]) => HASHED_DEFAULTS.has(name) || JSON.stringify(value) !== JSON.stringify(defaults[name]),
  );
  const options = hashText(JSON.stringify(entries.sort(([a], [b]) => (a < b ? -1 : 1))));
  return { version: TASK_VERSION, out, flags: withInputPaths(flags, (path) => resolve(path)), options };
}
