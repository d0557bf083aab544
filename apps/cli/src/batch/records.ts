import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { setImmediate as turn, setTimeout as sleep } from 'node:timers/promises';
import { removeTemporaries, writeFiles } from '@zb/io/node';
import { is } from 'valibot';
import { recordsPath } from './claims';
import { parseJson, RECORD, VERSIONED } from './shapes';
import { RECORD_VERSION, type ModelRecord } from './task';

const TAG = 'records';
/** How long the lock of a batch that was killed holds up the others. */
const STALE_MS = 5000;
const RETRY_MS = 20;
/** How much is parsed between two turns of the event loop. */
const SLICE_BYTES = 2 ** 20;

/**
 * A line of JSON for each model. Lines are added as models end, so a batch that is killed loses none. Batches that share
 * a folder take turns at the file.
 */
export class RecordFile {
  readonly path: string;
  private lastUse: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly out: string,
    private readonly signal: AbortSignal,
  ) {
    this.path = recordsPath(out);
  }

  /** Reads the records, and writes them again without the lines that are damaged or have been superseded. */
  async tidy(): Promise<ModelRecord[]> {
    await mkdir(this.out, { recursive: true }).catch((cause: Error) => {
      throw new Error(`--out ${this.out}: no folder can be made there (${cause.message}).`, { cause });
    });
    return this.locked(async () => {
      const records = current(await this.read()).sort((a, b) => Number(a.model > b.model) - Number(a.model < b.model));
      const lines = records.map((record) => Buffer.from(`${JSON.stringify(record)}\n`));
      await writeFiles([{ path: this.path, bytes: Buffer.concat(lines) }], { tag: TAG });
      await removeTemporaries(this.out, new Set([TAG]));
      return records;
    });
  }

  add(record: ModelRecord): Promise<void> {
    return this.locked(() => appendFile(this.path, `${JSON.stringify(record)}\n`));
  }

  /** A line that was cut short or damaged only means that its model is drawn again. */
  private async read(): Promise<ModelRecord[]> {
    const bytes = await readFile(this.path).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw error;
      return Buffer.alloc(0);
    });
    const records: ModelRecord[] = [];
    // Line by line, since the whole may be longer than a string can be.
    for (let start = 0, end; start < bytes.length; start = end) {
      end = bytes.indexOf('\n', start) + 1 || bytes.length;
      const line = parseJson(bytes.toString('utf8', start, end).trim());
      if (is(VERSIONED, line) && line.version > RECORD_VERSION) {
        throw new Error(`${this.path} was written by a newer zb (version ${line.version}). Update zb.`);
      }
      if (is(RECORD, line)) records.push(line);
      if (Math.floor(start / SLICE_BYTES) < Math.floor(end / SLICE_BYTES)) await turn(0, { signal: this.signal });
    }
    return records;
  }

  private locked<Result>(use: () => Promise<Result>): Promise<Result> {
    const result = this.lastUse.then(async () => {
      const unlock = await this.lock();
      // A lock that another has taken for stale is no longer ours to lift.
      return use().finally(() => unlock().catch(() => {}));
    });
    this.lastUse = result.catch(() => {});
    return result;
  }

  private async lock(): Promise<() => Promise<void>> {
    // Not sooner: it listens for signals, which then no longer end a busy process.
    const { lock } = await import('proper-lockfile');
    for (;;) {
      try {
        return await lock(this.path, { realpath: false, stale: STALE_MS, onCompromised: () => {} });
      } catch (cause) {
        const { code, message } = cause as NodeJS.ErrnoException;
        if (code !== 'ELOCKED') throw new Error(`Cannot write ${this.path}: ${message}.`, { cause });
        await sleep(RETRY_MS, 0, { signal: this.signal });
      }
    }
  }
}

/**
 * In their order, the records that no later one supersedes. A record gives way to one of the same model and flags, and
 * to one that replaced or removed its first output. A failure gives way to any of its model.
 */
function current(records: readonly ModelRecord[]): ModelRecord[] {
  const later = new Set<string>();
  const isCurrent = (record: ModelRecord): boolean => {
    const outputs = record.status === 'done' ? record.outputs.map(({ path }) => path) : [];
    const model = `\0${record.source}\0${record.model}`;
    const run = `${model}\0${record.options}`;
    const isSuperseded = record.status === 'done' ? later.has(run) || later.has(outputs[0]) : later.has(model);
    for (const key of [model, run, ...outputs, ...(record.removed ?? [])]) later.add(key);
    return !isSuperseded;
  };
  return [...records].reverse().filter(isCurrent).reverse();
}
