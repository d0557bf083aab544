// Draws the views of `zb render`, while the main thread writes them and stays free to answer Ctrl-C.

import { on } from 'node:events';
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import type { Output } from '../output/guard';
import { draw, type Drawn } from './draw';
import type { RenderFlags } from './flags';

export interface Request {
  readonly source: string;
  readonly flags: RenderFlags;
}

/** Each output is answered with an empty message once it has been taken. */
export type Report = { warning: string } | { output: Output } | { drawn: Drawn };

const port = parentPort as MessagePort;
const report = (message: Report): void => port.postMessage(message);
const { source, flags } = workerData as Request;

/** So much may wait to be written, so that the next view is drawn meanwhile. */
const MAX_WAITING_BYTES = 2 ** 24;
const MAX_WAITING_FILES = 256;

async function save(outputs: AsyncIterable<Output>): Promise<void> {
  const taken = on(port, 'message');
  const waiting: number[] = [];
  for await (const output of outputs) {
    report({ output });
    waiting.push(output.bytes.length);
    while (waiting.length > MAX_WAITING_FILES || waiting.reduce((sum, bytes) => sum + bytes, 0) > MAX_WAITING_BYTES) {
      await taken.next();
      waiting.shift();
    }
  }
}

report({ drawn: await draw(source, flags, { warn: (warning) => report({ warning }), save }) });
