import { ZbError } from '@zb/math';

const PAGE_BYTES = 65536;
const MAX_PAGES = 65536;

/** A cache line, so that no two threads' blocks share one. */
const ALIGNMENT = 64;

/** Kernels read whole vectors, so this much follows a stored array. */
const OVERREAD_BYTES = 16;

/** More than enough to start a collection. */
const MAX_BALLAST_BYTES = 2 ** 27;

interface Gap {
  start: number;
  end: number;
}

/**
 * The memory of some kernels, which keep no static data and allocate nothing themselves. Address 0 stays unused.
 *
 * An allocation may grow the memory. Unless it is shared, that detaches every view of it, so keep addresses across an
 * allocation or an `await`, and take views afterwards.
 */
export class Heap {
  readonly memory: WebAssembly.Memory;
  /** The bytes of all blocks that have not been freed. */
  usedBytes = 0;
  /**
   * By page, the size of the block that starts at each aligned address, in those units. A large `Map` takes linear time
   * to find a key that is set and deleted again and again, as a temporary block's address is.
   */
  private readonly sizes: (Uint32Array | undefined)[] = [];
  /** Free ranges below `top`, in order of address. No two touch. */
  private readonly gaps: Gap[] = [];
  private top = ALIGNMENT;
  /** Nothing from here on has been handed out, so it holds zeros and its pages cost nothing yet. */
  private untouched = ALIGNMENT;
  /** Views that were taken of a shared memory before it grew keep their own buffer object. */
  private readonly buffers = new WeakSet<ArrayBufferLike>();
  /**
   * V8 does not count a shared memory's size, so it sees no reason to collect one, and a loop of small jobs would pile up
   * gigabytes. This plain buffer of about its size is counted, and nothing touches it.
   */
  private ballast = new ArrayBuffer(0);

  constructor(readonly shared: boolean) {
    this.memory = new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared });
  }

  get buffer(): ArrayBuffer {
    return this.memory.buffer;
  }

  /** Returns the address of `bytes` zeros. */
  allocate(bytes: number): number {
    const { untouched } = this;
    const address = this.reserve(bytes);
    if (address < untouched) new Uint8Array(this.buffer, address, Math.min(bytes, untouched - address)).fill(0);
    return address;
  }

  /** As `allocate`, for a caller that writes before it reads: the block holds whatever was there before. */
  reserve(bytes: number): number {
    const size = blockSize(bytes);
    const address = this.takeGap(size) ?? this.raiseTop(size);
    this.setSize(address, size);
    this.usedBytes += size;
    return address;
  }

  /** A block for a copy of so many bytes, with zeros after them. */
  reserveFor(bytes: number): number {
    const address = this.reserve(bytes + OVERREAD_BYTES);
    new Uint8Array(this.buffer, address, this.sizeOf(address)).fill(0, bytes);
    return address;
  }

  /** Allocates a copy of some arrays, end to end. */
  store(...arrays: readonly ArrayBufferView[]): number {
    const address = this.reserveFor(arrays.reduce((sum, { byteLength }) => sum + byteLength, 0));
    const bytes = new Uint8Array(this.buffer, address, this.sizeOf(address));
    let at = 0;
    for (const { buffer, byteOffset, byteLength } of arrays) {
      bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at);
      at += byteLength;
    }
    return address;
  }

  /** Freeing address 0 does nothing. */
  free(address: number): void {
    if (address === 0) return;
    this.addGap(address, address + this.sizeOf(address));
    this.setSize(address, 0);
  }

  /** Frees all of a block but its first `bytes` bytes. */
  shrink(address: number, bytes: number): void {
    const [size, kept] = [this.sizeOf(address), blockSize(bytes)];
    if (kept >= size) return;
    this.addGap(address + kept, address + size);
    this.setSize(address, kept);
  }

  /** Returns a function that gives a view of some memory: the same one until growth has detached it. */
  lastingView<View extends ArrayBufferView>(
    Type: new (buffer: ArrayBuffer, address: number, length: number) => View,
    address: number,
    length: number,
  ): () => View {
    let view: View | undefined;
    return () => (view?.byteLength ? view : (view = new Type(this.buffer, address, length)));
  }

  /** Whether an array is a view of this memory, so that its `byteOffset` is an address. */
  holds({ buffer }: ArrayBufferView): boolean {
    return buffer === this.buffer || this.buffers.has(buffer);
  }

  sizeOf(address: number): number {
    const units = this.sizes[Math.floor(address / PAGE_BYTES)]?.[(address % PAGE_BYTES) / ALIGNMENT];
    if (!units) throw new RangeError(`No block starts at address ${address}.`);
    return units * ALIGNMENT;
  }

  private setSize(address: number, size: number): void {
    const page = (this.sizes[Math.floor(address / PAGE_BYTES)] ??= new Uint32Array(PAGE_BYTES / ALIGNMENT));
    page[(address % PAGE_BYTES) / ALIGNMENT] = size / ALIGNMENT;
  }

  private takeGap(size: number): number | undefined {
    const index = this.gaps.findIndex(({ start, end }) => end - start >= size);
    if (index < 0) return undefined;
    const gap = this.gaps[index];
    gap.start += size;
    if (gap.start === gap.end) this.gaps.splice(index, 1);
    return gap.start - size;
  }

  private addGap(start: number, end: number): void {
    const { gaps } = this;
    this.usedBytes -= end - start;
    let index = 0;
    for (let high = gaps.length; index < high;) {
      const middle = (index + high) >>> 1;
      if (gaps[middle].start < start) index = middle + 1;
      else high = middle;
    }
    if (gaps[index]?.start === end) end = gaps.splice(index, 1)[0].end;
    if (index > 0 && gaps[index - 1].end === start) start = gaps.splice(--index, 1)[0].start;
    if (end === this.top) this.top = start;
    else gaps.splice(index, 0, { start, end });
  }

  private raiseTop(size: number): number {
    const end = this.top + size;
    if (end > this.buffer.byteLength) this.grow(end);
    this.top = end;
    this.untouched = Math.max(this.untouched, end);
    return end - size;
  }

  private grow(bytes: number): void {
    const have = this.buffer.byteLength / PAGE_BYTES;
    this.buffers.add(this.buffer);
    try {
      // Growing is slow, so grow by a quarter at least.
      this.memory.grow(Math.max(Math.ceil(bytes / PAGE_BYTES), Math.min(MAX_PAGES, Math.ceil(have * 1.25))) - have);
    } catch (cause) {
      throw new ZbError(
        'out-of-memory',
        `The job needs ${Math.ceil(bytes / 2 ** 20)} MiB of WebAssembly memory, which cannot be had (the limit is 4096 MiB). Use a smaller picture or model.`,
        { cause },
      );
    }
    const ballast = Math.min(this.buffer.byteLength, MAX_BALLAST_BYTES);
    if (this.shared && ballast > 2 * this.ballast.byteLength) this.ballast = new ArrayBuffer(ballast);
  }
}

function blockSize(bytes: number): number {
  return Math.max(Math.ceil(bytes / ALIGNMENT), 1) * ALIGNMENT;
}
