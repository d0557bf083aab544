import { on } from 'node:events';
import { saveFiles } from '../output/save';
import { printJson, printProgress, printWarning } from '../terminal';
import { draw, type Drawn } from './draw';
import type { RenderFlags } from './flags';
import { hasManyViews } from './names';
import type { Report, Request } from './thread';

const MAX_LISTED = 8;

type Warn = (text: string) => void;

export async function runRender(source: string, flags: RenderFlags): Promise<void> {
  const warnings: string[] = [];
  const warn = (text: string): void => {
    warnings.push(text);
    printWarning(text);
  };
  const many = hasManyViews(flags);
  const { written, views, method, cameras } = await (many ? drawOnThread : drawHere)({ source, flags }, warn);

  if (flags.json) {
    return printJson({ method, ...(many ? { views } : views[0]), ...(cameras.length ? { cameras } : {}), warnings });
  }
  printProgress(
    written.length > MAX_LISTED
      ? `Wrote ${written.length} files, from ${written[0]} to ${written.at(-1)}`
      : `Wrote ${written.join(', ')}`,
  );
}

/** One view is whole before its first file is written, so until then a signal may simply end the process. */
async function drawHere({ source, flags }: Request, warn: Warn): Promise<Drawn> {
  return draw(source, flags, { warn, save: (outputs) => saveFiles(() => outputs) });
}

/** Finished views wait in temporary files, which a signal must remove however long the next view takes. */
async function drawOnThread(workerData: Request, warn: Warn): Promise<Drawn> {
  const { Worker } = await import('node:worker_threads');
  const worker = new Worker(new URL('./render-thread.js', import.meta.url), { workerData });
  let drawn: Drawn | undefined;
  try {
    await saveFiles(async function* (signal) {
      const reports = on(worker, 'message', { signal, close: ['exit'] }) as AsyncIterable<[Report]>;
      for await (const [report] of reports) {
        if ('drawn' in report) return void (drawn = report.drawn);
        if ('warning' in report) warn(report.warning);
        else {
          worker.postMessage(null);
          yield report.output;
        }
      }
      throw new Error('The thread that drew the views ended before the last of them.');
    });
  } finally {
    void worker.terminate();
  }
  return drawn as Drawn;
}
