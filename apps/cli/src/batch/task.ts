// One model of a batch: what is asked, and the record of what came of it. Both are plain JSON.

import { hashText } from '../hash';
import type { RenderFlags } from '../render/flags';
import type { FoundModel } from './inputs';
import { pathFrom, type Stamp } from './stamps';

// Each rises when an older zb would misread what has it.
export const TASK_VERSION = 2;
export const RECORD_VERSION = 1;

/** Its paths are absolute, but for the templates of the outputs. */
export interface Task extends FoundModel {
  readonly version: number;
  readonly out: string;
  readonly flags: RenderFlags;
  /** A hash of the flags. */
  readonly options: string;
  /** In seconds. */
  readonly timeout: number;
  /** The files that earlier runs wrote where this one will. */
  readonly earlier?: readonly Stamp[];
}

export interface Failure {
  readonly code: string;
  readonly message: string;
}

interface Heading {
  readonly version: number;
  readonly model: string;
  readonly options: string;
  readonly source: string;
  /** Outputs of earlier runs that had gone stale. */
  readonly removed?: readonly string[];
}

export interface DoneRecord extends Heading {
  readonly status: 'done';
  readonly milliseconds: number;
  readonly warnings: readonly string[];
  readonly inputs: readonly Stamp[];
  readonly outputs: readonly Stamp[];
}

export interface FailedRecord extends Heading {
  readonly status: 'failed';
  readonly error: Failure;
}

export type ModelRecord = DoneRecord | FailedRecord;

/** Does the tasks, and calls `finish` once for each that ends before `signal` aborts. */
export type Runner = (
  tasks: readonly Task[],
  finish: (task: Task, record: ModelRecord) => Promise<void>,
  signal: AbortSignal,
) => Promise<void>;

export function headingOf({ model, options, out, source }: Task): Heading {
  return { version: RECORD_VERSION, model, source: pathFrom(out, source), options };
}

export function failed(task: Task, error: Failure): FailedRecord {
  return { ...headingOf(task), status: 'failed', error };
}

/** Marks the task's temporary files and its claim. */
export function tagOf(task: Task): string {
  return hashText(JSON.stringify(headingOf(task)));
}
