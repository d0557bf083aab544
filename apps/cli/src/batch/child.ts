// A process that draws one model after another for a `Pool`.

import { Worker } from 'node:worker_threads';
import { ZbError } from '@zb/geometry';
import { Device } from '@zb/runtime';
import { renderModel, setUp } from '../render/job';
import type { Reply, Request } from './pool';
import { hashText, stampOf, watch } from './stamps';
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
  const { model, source, out, workingFolder, flags } = task;
  const start = performance.now();
  const warnings: string[] = [];
  const hasChanged = watch(source);
  const { written, dependencies } = await renderModel(source, await setUp({ ...flags, threads: 1 }, { within }), {
    naming: { model, folder: out },
    warn: (text) => warnings.push(text),
    tag: hashText(model),
    device,
    workingFolder,
    within,
  });
  const [inputs, outputs] = [[source, ...dependencies], written].map((paths) =>
    paths.map((path) => stampOf(out, path)),
  );
  if (hasChanged()) throw new ZbError('file-access', `${source} changed while it was being drawn.`);
  const milliseconds = Math.round(performance.now() - start);
  return { ...headingOf(task), status: 'done', milliseconds, warnings, inputs, outputs };
}
