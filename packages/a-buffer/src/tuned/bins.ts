import { ZbError } from '@zb/geometry';
import { Arena } from '@zb/runtime';
import type { Job } from './job';
import * as layout from './layout';

/** Room for the pieces into which clipping cuts triangles. */
const SPARE_TRIANGLES = 4096;

/** The screen triangles of a window of rows. The window is the whole job, unless they would take too much memory. */
export class Bins {
  private readonly arena: Arena;
  private capacity: number;
  private rows: number;

  constructor(
    private readonly job: Job,
    triangles: number,
    private readonly maxTriangles: number,
  ) {
    const { device, arena, kernel } = job;
    this.arena = new Arena(device.heap);
    this.capacity = Math.min(triangles + SPARE_TRIANGLES, maxTriangles);
    this.rows = job.end - job.top;
    job.set(layout.JOB_SCRATCH, arena.reserve(device.threads * kernel.exports.scratchBytes()));
  }

  /** Bins the triangles of as many rows as fit, and returns the row after them. */
  async fill(top: number): Promise<number> {
    const { job, arena, maxTriangles } = this;
    for (;;) {
      const rows = Math.min(this.rows, job.end - top);
      arena.free();
      job.set(layout.JOB_TRIANGLES, arena.reserve(this.capacity * layout.TRIANGLE_BYTES));
      job.set(layout.JOB_BINS, arena.allocate(layout.BIN_LEVELS * rows * 4));
      job.set(layout.JOB_TRIANGLE_CAPACITY, this.capacity);
      job.set(layout.JOB_WINDOW_TOP, top);
      job.set(layout.JOB_WINDOW_END, top + rows);
      job.set(layout.JOB_NEXT_CHUNK, 0);
      job.set(layout.JOB_TRIANGLE_COUNT, 0);
      await job.run('binTriangles');

      const count = job.get(layout.JOB_TRIANGLE_COUNT);
      if (count <= this.capacity) {
        if (count < this.capacity / 4) this.rows *= 2;
        return top + rows;
      }
      if (this.capacity < maxTriangles) this.capacity = Math.min(4 * this.capacity, maxTriangles);
      else if (rows > 1) this.rows = Math.ceil(rows / 2);
      else
        throw new ZbError(
          'limit-exceeded',
          `A row of the picture has more than the limit of ${maxTriangles} see-through triangles.`,
        );
    }
  }

  free(): void {
    this.arena.free();
  }
}
