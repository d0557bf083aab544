import { ZbError, type View } from '@zb/geometry';
import { SAMPLE_PLACES, SUBPIXELS } from '@zb/geometry/internal';
import { Arena, type Device } from '@zb/runtime';
import { MAX_SAMPLES } from '../constants';
import { distanceTerms } from '../depths';
import { kernelOf, type Kernel } from './kernel';
import * as layout from './layout';

/** Fragments that no triangle makes, such as those of lines and points, in any order. */
export interface ExtraFragments {
  /** Counted from the first pixel of the rows being collected. */
  readonly pixels: Uint32Array;
  readonly ids: Uint32Array;
  readonly masks: Uint8Array;
  readonly depths: Float32Array;
}

export interface JobOptions {
  /** The samples of each pixel, at `SAMPLE_PLACES`. Default: 1. */
  readonly count?: 1 | 4 | 8;
  /** Default: the whole view. */
  readonly top?: number;
  readonly rows?: number;
  /** For each sample of each pixel of those rows: the z of what is opaque, or 0. Nothing is kept behind it. */
  readonly opaqueDepth?: Float32Array;
  /** They are hidden and masked as the others are, and are in front of a triangle at the same depth. */
  readonly extra?: ExtraFragments;
  readonly signal?: AbortSignal;
}

function refuse(message: string): never {
  throw new ZbError('invalid-option', message);
}

/** The arguments of one call of `collect`, where the kernel reads them, and the memory that lasts as long as the call. */
export class Job {
  readonly arena: Arena;
  readonly kernel: Kernel;
  readonly address: number;
  readonly width: number;
  readonly count: 1 | 4 | 8;
  readonly top: number;
  readonly end: number;
  private readonly signal: AbortSignal | undefined;
  private readonly words: () => Uint32Array;

  constructor(
    readonly device: Device,
    view: View,
    { count = 1, top = 0, rows = view.height - top, opaqueDepth, extra, signal }: JobOptions,
  ) {
    const { width, height } = view;
    if (!SAMPLE_PLACES[count]) refuse(`A pixel has 1, 4 or 8 samples, not ${count}.`);
    if (!(Number.isInteger(top) && Number.isInteger(rows) && top >= 0 && rows > 0 && top + rows <= height))
      refuse(`${rows} rows from row ${top} are not within the picture's ${height}.`);
    if (opaqueDepth && opaqueDepth.length !== rows * width * count)
      refuse(`${rows * width * count} opaque depths are needed, not ${opaqueDepth.length}.`);
    if (extra?.pixels.some((pixel) => pixel >= rows * width)) refuse('An extra fragment lies outside the rows.');
    [this.width, this.count, this.top, this.end, this.signal] = [width, count, top, top + rows, signal];

    // What lies in the heap is read first, since the first allocation may detach it.
    const { heap } = device;
    const inputs = [opaqueDepth, view.mask?.subarray(top * width, (top + rows) * width)].map((array) =>
      array && heap.holds(array) ? array.byteOffset : array,
    );
    const extras = extra?.pixels.length ? recordsOf(extra, width, rows) : undefined;

    this.arena = new Arena(heap);
    this.kernel = kernelOf(device);
    this.address = this.arena.allocate(layout.JOB_BYTES);
    this.words = heap.lastingView(Uint32Array, this.address, layout.JOB_BYTES / 4);
    try {
      const [depths, mask] = inputs.map((input) =>
        typeof input === 'object' ? this.arena.store(input) : (input ?? 0),
      );
      this.set(layout.JOB_OPAQUE_DEPTHS, depths);
      this.set(layout.JOB_MASK, mask);
      if (extras) this.set(layout.JOB_EXTRAS, this.storeExtras(extras, rows));
    } catch (error) {
      this.arena.free();
      throw error;
    }
    this.setView(view);
  }

  set(field: number, value: number): void {
    this.words()[field / 4] = value;
  }

  get(field: number): number {
    return this.words()[field / 4];
  }

  async run(stage: 'binTriangles' | 'sweepRows'): Promise<void> {
    await this.device.run(this.kernel, stage, [this.address], this.signal);
  }

  private setView({ camera: { projection }, width }: View): void {
    const { buffer } = this.device.heap;
    const doubles = new Float64Array(buffer, this.address, layout.JOB_BYTES / 8);
    const places = SAMPLE_PLACES[this.count];
    const [xs, ys] = (['x', 'y'] as const).map((axis) =>
      Array.from({ length: MAX_SAMPLES }, (_, i) => places[i % places.length][axis] * SUBPIXELS),
    );
    doubles.set(xs, layout.JOB_SAMPLE_X / 8);
    doubles.set(ys, layout.JOB_SAMPLE_Y / 8);
    doubles.set(projection, layout.JOB_PROJECTION / 8);
    new Float32Array(buffer, this.address + layout.JOB_DISTANCE_TERMS, 4).set(distanceTerms(projection));
    this.words().set([Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)], layout.JOB_SAMPLE_BOX / 4);
    this.set(layout.JOB_SAMPLES, this.count);
    this.set(layout.JOB_WIDTH, width);
    this.set(layout.JOB_TOP, this.top);
  }

  /** Turns the links into addresses. */
  private storeExtras(records: Uint32Array, rows: number): number {
    const address = this.arena.store(records);
    const words = new Uint32Array(this.device.heap.buffer, address, records.length);
    for (let row = 0; row < rows; row++) if (words[row]) words[row] += address;
    for (let link = rows + layout.EXTRA_NEXT / 4; link < words.length; link += layout.EXTRA_BYTES / 4)
      if (words[link]) words[link] += address;
    return address;
  }
}

/** The head of a linked list for each row, then the records. Links are byte offsets. */
function recordsOf({ pixels, ids, masks, depths }: ExtraFragments, width: number, rows: number): Uint32Array {
  const words = new Uint32Array(rows + (pixels.length * layout.EXTRA_BYTES) / 4);
  const floats = new Float32Array(words.buffer);
  for (let i = pixels.length - 1; i >= 0; i--) {
    const record = rows + (i * layout.EXTRA_BYTES) / 4;
    const row = Math.floor(pixels[i] / width);
    words[record + layout.EXTRA_COLUMN / 4] = pixels[i] - row * width;
    words[record + layout.EXTRA_ID / 4] = ids[i];
    words[record + layout.EXTRA_MASK / 4] = masks[i];
    floats[record + layout.EXTRA_DEPTH / 4] = depths[i];
    words[record + layout.EXTRA_NEXT / 4] = words[row];
    words[row] = 4 * record;
  }
  return words;
}
