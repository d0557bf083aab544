// A process that draws one model after another for a `Pool`.

import { Worker } from 'node:worker_threads';
import type { FileAccess } from '@zb/io/node';
import { Device } from '@zb/runtime';
import { renderModel, setUp } from '../render/job';
import { realPathOf } from '../same-file';
import type { Reply, Request } from './pool';
import { saveOutputs } from './save';
import { pathFrom, stampOfInput, stampOnDisk, type Stamp } from './stamps';
import { failed, headingOf, type DoneRecord } from './task';

// Ctrl-C and service managers signal every process of a group. The parent decides what stops.
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => {});

const [limit, parent] = process.argv.slice(2).map(Number);
new Worker(new URL('./batch-watchdog.js', import.meta.url), { workerData: { limit, parent } }).unref();
// Not `exit`, which would wait for a read that hangs.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));

/** Growing and collecting a memory takes much of a small job's time, so one is kept unless it has grown past this. */
const MAX_KEPT_BYTES = 2 ** 26;

let device = new Device({ threads: 1 });
process.on('message', async (request: Request) => {
  const record = await perform(request).catch(({ code = 'failed', message }: Error & { code?: string }) =>
    failed(request.task, { code, message }),
  );
  if (device.heap.usedBytes || device.heap.buffer.byteLength > MAX_KEPT_BYTES) device = new Device({ threads: 1 });
  process.send?.({ record, memory: process.memoryUsage.rss() } satisfies Reply);
});

async function perform({ task, within }: Request): Promise<DoneRecord> {
  const { model, source, out, flags } = task;
  const start = performance.now();
  const warnings: string[] = [];
  // The stamps are of the bytes that were read, so that whatever changes meanwhile is drawn by the next run.
  const read = new Map<string, Stamp>();
  const access: FileAccess = {
    within,
    onRead: (path, ...found) => void (read.has(path) || read.set(path, stampOfInput(out, path, ...found))),
  };
  let outputs: Stamp[] = [];
  const { sideFiles, missing } = await renderModel(source, await setUp({ ...flags, threads: 1 }, access), {
    ...access,
    naming: { model, folder: out },
    warn: (text) => warnings.push(text),
    save: async (files) => void (outputs = await saveOutputs(task, files, { within })),
    device,
  });
  const inputs = [...read.values(), ...missing.map((path) => ({ path: pathFrom(out, path) }))];
  const realPaths = new Set([...read.keys()].map(realPathOf));
  for (const path of sideFiles) if (!realPaths.has(path)) inputs.push(await stampOnDisk(out, path));
  const milliseconds = Math.round(performance.now() - start);
  return { ...headingOf(task), status: 'done', milliseconds, warnings, inputs, outputs };
}
