// Draws the views of `zb render`, while the main thread writes them and stays free to answer Ctrl-C.

import { once } from 'node:events';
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

async function save(outputs: AsyncIterable<Output>): Promise<void> {
  for await (const output of outputs) {
    report({ output });
    await once(port, 'message');
  }
}

report({ drawn: await draw(source, flags, { warn: (warning) => report({ warning }), save }) });
