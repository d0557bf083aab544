import type { Mat4 } from '@zb/math';

const MOST_IN_A_BUFFER = 256;

/** Matrices that share buffers. With a buffer each, a million take several times the memory, and stall its collector. */
export class MatrixPool {
  private shared = new Float64Array();
  private used = 0;

  next(): Float64Array {
    const { length } = this.shared;
    if (this.used === length)
      [this.shared, this.used] = [new Float64Array(Math.min(2 * length || 16, 16 * MOST_IN_A_BUFFER)), 0];
    return this.shared.subarray(this.used, (this.used += 16));
  }

  copy(matrix: Mat4): Float64Array {
    const copy = this.next();
    copy.set(matrix);
    return copy;
  }
}
