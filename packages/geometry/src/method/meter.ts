import { ZbError } from '../error';
import { copyInto, inPieces, type Steps } from '../steps';

/** What one call of `prepare` or `solve` may spend. */
export interface Budget {
  /** Default: no limit. */
  readonly milliseconds?: number;
  /** Working memory, what was prepared included. Default: 4 GiB. */
  readonly bytes?: number;
}

const MS_BETWEEN_YIELDS = 10;

type Numbers = Uint8Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

interface NumbersType<Array extends Numbers> {
  new (length: number): Array;
  readonly BYTES_PER_ELEMENT: number;
}

/**
 * Counts an algorithm's working memory and holds it to its budget. Nothing can interrupt a synchronous loop from
 * outside, so the algorithm takes its arrays from here, and calls `checkTime` or `shouldYield` as it goes.
 */
export class Meter {
  peakBytes = 0;
  heldBytes = 0;
  private readonly milliseconds: number;
  private readonly maxBytes: number;
  private readonly deadline: number;
  private readonly uncopied: [longer: Numbers, array: Numbers][] = [];
  private lastYield = Date.now();

  constructor({ milliseconds = Infinity, bytes = 2 ** 32 }: Budget = {}) {
    if (!(milliseconds > 0 && bytes > 0))
      throw new ZbError('invalid-option', "A budget's milliseconds and bytes must be above 0.");
    this.milliseconds = milliseconds;
    this.maxBytes = bytes;
    this.deadline = Date.now() + milliseconds;
  }

  /** Counts memory that did not come from `allocate`. */
  hold(bytes: number): void {
    if (this.heldBytes + bytes > this.maxBytes) {
      throw new ZbError('over-memory-budget', `The method needs more than its budget of ${this.maxBytes} bytes.`);
    }
    this.heldBytes += bytes;
    this.peakBytes = Math.max(this.peakBytes, this.heldBytes);
  }

  allocate<Array extends Numbers>(Type: NumbersType<Array>, length: number): Array {
    this.hold(length * Type.BYTES_PER_ELEMENT);
    return new Type(length);
  }

  /** The array itself if it has `length` places, and otherwise a longer copy that replaces it. */
  grow<Array extends Numbers>(array: Array, length: number): Array {
    if (length <= array.length) return array;
    const longer = this.allocate(array.constructor as NumbersType<Array>, Math.max(length, 2 * array.length));
    longer.set(array);
    this.release(array);
    return longer;
  }

  /** Like `grow` to a longer length, but only the new places may be used until `copyGrown` has run. */
  growLater<Array extends Numbers>(array: Array, length: number): Array {
    const longer = this.allocate(array.constructor as NumbersType<Array>, Math.max(length, 2 * array.length));
    this.uncopied.push([longer, array]);
    this.release(array);
    return longer;
  }

  *copyGrown(): Steps {
    for (const [longer, array] of this.uncopied.splice(0)) yield* copyInto(longer, array);
  }

  release(...arrays: readonly Numbers[]): void {
    for (const array of arrays) this.heldBytes -= array.byteLength;
  }

  /** Calls `work` on ranges that together run from 0 to `count`, with a check of the time before each. */
  inPieces(count: number, work: (start: number, end: number) => void): Steps {
    return inPieces(count, (start, end) => {
      this.checkTime();
      work(start, end);
    });
  }

  /** Checks the time, and says whether the algorithm has worked for long enough to `yield`. */
  shouldYield(): boolean {
    const now = Date.now();
    if (Math.abs(now - this.lastYield) < MS_BETWEEN_YIELDS && now <= this.deadline) return false;
    this.checkTime();
    this.lastYield = now;
    return true;
  }

  checkTime(): void {
    if (this.deadline < Infinity && Date.now() > this.deadline) {
      throw new ZbError('over-time-budget', `The method takes longer than its budget of ${this.milliseconds} ms.`);
    }
  }
}
