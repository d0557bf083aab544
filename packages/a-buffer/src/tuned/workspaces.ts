import { ZbError } from '@zb/geometry';
import { Arena } from '@zb/runtime';
import { MAX_ROW_FRAGMENTS } from '../constants';
import type { Job } from './job';
import * as layout from './layout';

/** The fragments of some whole rows. The arrays are views of the device's heap, and are reused for the next rows. */
export interface SortedLists {
  /** A row of the view. */
  readonly top: number;
  readonly rows: number;
  /** Where each pixel's fragments start, and where the last one's end. */
  readonly starts: Uint32Array;
  /** From near to far at every sample. Where the order differs between samples, a face has several fragments. */
  readonly ids: Uint32Array;
  /** A bit for each sample at which the fragment shows. */
  readonly masks: Uint8Array;
  /** z along the camera axis, at the first of those samples. */
  readonly depths: Float32Array;
}

interface SweptRow {
  readonly outcome: number;
  readonly thread: number;
  readonly start: number;
  readonly end: number;
}

const MAX_BAND_PIXELS = 2 ** 18;
const FIRST_SPANS = 2048;

/** Rows that need more than this between them are left to fewer threads. */
const MAX_BYTES = 2 ** 28;

/** Each thread's memory for sweeping rows. It grows when a single row needs more. */
export class Workspaces {
  private readonly arena: Arena;
  private readonly maxRows: number;
  private spans = FIRST_SPANS;
  /** Where the fragments of several threads are laid end to end. */
  private gathered = 0;

  constructor(
    private readonly job: Job,
    private fragments: number,
  ) {
    this.arena = new Arena(job.device.heap);
    this.maxRows = Math.min(Math.ceil(MAX_BAND_PIXELS / job.width), job.end - job.top);
  }

  /** The lists of as many rows as fit, from `top` and before `end`. */
  async sweep(top: number, end: number): Promise<SortedLists> {
    const { job } = this;
    if (!job.get(layout.JOB_WORKSPACES)) this.allocate();
    const wanted = Math.min(end - top, this.maxRows);
    for (;;) {
      this.words(job.get(layout.JOB_ROWS), (wanted * layout.ROW_BYTES) / 4).fill(layout.NOT_SWEPT);
      job.set(layout.JOB_BAND_TOP, top);
      job.set(layout.JOB_BAND_END, top + wanted);
      job.set(layout.JOB_NEXT_ROW, top);
      job.set(layout.JOB_HAS_FAILED, 0);
      job.kernel.exports.beginBand(job.address, this.spans, this.fragments);
      await job.run('sweepRows');

      const rows = [];
      while (rows.length < wanted && this.row(rows.length).outcome === layout.SWEPT) rows.push(this.row(rows.length));
      if (rows.length) return this.gather(top, rows);
      this.grow(this.row(0).outcome);
    }
  }

  free(): void {
    this.arena.free();
  }

  private grow(outcome: number): void {
    if (outcome === layout.NEEDS_MORE_SPANS) this.spans *= 4;
    else if (outcome === layout.NEEDS_MORE_FRAGMENTS && this.fragments <= MAX_ROW_FRAGMENTS) this.fragments *= 4;
    else {
      const [what, limit] =
        outcome === layout.PIXEL_OVER_LIMIT ? ['pixel', layout.MAX_PIXEL_FRAGMENTS] : ['row', MAX_ROW_FRAGMENTS];
      throw new ZbError('limit-exceeded', `A ${what} of the picture has more than the limit of ${limit} fragments.`);
    }
    this.allocate();
  }

  private allocate(): void {
    const { job, arena, maxRows } = this;
    const needed = job.kernel.exports.workspaceBytes(job.count, job.width, this.spans, this.fragments);
    const bytes = Math.ceil(needed / 64) * 64;
    const threads = Math.max(Math.min(job.device.threads, Math.floor(MAX_BYTES / bytes)), 1);
    arena.free();
    this.gathered = 0;
    job.set(layout.JOB_THREADS, threads);
    job.set(layout.JOB_WORKSPACE_BYTES, bytes);
    job.set(layout.JOB_WORKSPACES, arena.reserve(threads * bytes));
    job.set(layout.JOB_ROWS, arena.reserve(maxRows * layout.ROW_BYTES));
    job.set(layout.JOB_STARTS, arena.reserve((maxRows * job.width + 1) * 4));
  }

  private row(index: number): SweptRow {
    const record = this.words(this.job.get(layout.JOB_ROWS) + index * layout.ROW_BYTES, layout.ROW_BYTES / 4);
    return {
      outcome: record[layout.ROW_OUTCOME / 4],
      thread: record[layout.ROW_THREAD / 4],
      start: record[layout.ROW_START / 4],
      end: record[layout.ROW_END / 4],
    };
  }

  /** One thread's rows are in order already, and are read where they were written. */
  private gather(top: number, rows: readonly SweptRow[]): SortedLists {
    const { job, fragments } = this;
    const { width } = job;
    const ownOf = (thread: number): number =>
      job.get(layout.JOB_WORKSPACES) + thread * job.get(layout.JOB_WORKSPACE_BYTES) + layout.WORKSPACE_FRAGMENTS;
    const isInPlace = rows.every(({ thread }) => thread === rows[0].thread);
    const capacity = isInPlace ? fragments : fragments * job.get(layout.JOB_THREADS);
    const address = isInPlace
      ? ownOf(rows[0].thread)
      : (this.gathered ||= this.arena.reserve(capacity * layout.FRAGMENT_BYTES));

    const { buffer } = job.device.heap;
    const bytes = new Uint8Array(buffer);
    const starts = this.words(job.get(layout.JOB_STARTS), rows.length * width + 1);
    let count = 0;
    rows.forEach(({ thread, start, end }, row) => {
      if (!isInPlace) {
        for (const [field, size] of FIELDS) {
          const from = ownOf(thread) + field * fragments;
          bytes.copyWithin(address + field * capacity + count * size, from + start * size, from + end * size);
        }
        for (let pixel = row * width; pixel < (row + 1) * width; pixel++) starts[pixel] += count - start;
      }
      count += end - start;
    });
    starts[rows.length * width] = count;
    const [ids, depths, masks] = FIELDS.map(([field]) => address + field * capacity);
    return {
      top,
      rows: rows.length,
      starts,
      ids: new Uint32Array(buffer, ids, count),
      masks: new Uint8Array(buffer, masks, count),
      depths: new Float32Array(buffer, depths, count),
    };
  }

  private words(address: number, length: number): Uint32Array {
    return new Uint32Array(this.job.device.heap.buffer, address, length);
  }
}

/** Ids, depths and masks: the bytes of a fragment that lie in earlier arrays, and those in this one. */
const FIELDS = [
  [0, 4],
  [4, 4],
  [8, 1],
] as const;
