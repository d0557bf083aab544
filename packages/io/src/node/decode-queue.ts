import { ImageDecoder } from '../images/codecs';
import type { Decoded, ImageJob } from '../images/job';

/** Images that several threads decode, each taking the next when it is free. All of it is in shared memory. */
export interface DecodeQueue {
  /** The slowest first, so that the threads finish together. */
  readonly jobs: readonly { readonly index: number; readonly job: ImageJob }[];
  /** One counter: how many jobs have been taken. */
  readonly taken: Int32Array;
}

export interface Result {
  readonly index: number;
  readonly image?: Decoded;
}

export async function drain(
  { jobs, taken }: DecodeQueue,
  deliver: (result: Result) => void,
  signal?: AbortSignal,
): Promise<void> {
  const decoder = new ImageDecoder(signal);
  for (let next; (next = Atomics.add(taken, 0, 1)) < jobs.length;) {
    const { index, job } = jobs[next];
    deliver({ index, image: await decoder.decode(job) });
  }
}
