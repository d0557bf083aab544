// What a batch and its workers agree on.

import type { DefaultJobOptions } from '@zb/vendor/node-queue';
import type { Failure, Task } from '../batch/task';

export interface JobData {
  readonly task: Task;
  /** Tells the batch that added a job from a later one that finds it there. */
  readonly run: string;
}

const WEEK = 7 * 24 * 3600;

export const JOB_OPTIONS: DefaultJobOptions = {
  attempts: 3,
  backoff: { type: 'exponential', delay: 1000 },
  // A batch removes its jobs as it records them. These are for those of a batch that was killed.
  removeOnComplete: { age: WEEK },
  removeOnFail: { age: WEEK },
};

/** What may go better at another time, or on another machine. */
export const WORTH_RETRYING = ['crashed', 'file-access', 'out-of-memory', 'newer-version'];

/** Of an error, BullMQ keeps only the message. */
export function toReason({ code, message }: Failure): string {
  return `[${code}] ${message}`;
}

export function fromReason(reason = 'its result cannot be read'): Failure {
  const [, code, message] = /^\[([\w-]+)\] (.*)$/s.exec(reason) ?? [];
  return code ? { code, message } : { code: 'crashed', message: `The queue gave it up: ${reason}.` };
}
