import { ZbError } from '@zb/math';

const PAGE_BYTES = 65536;
const MAX_PAGES = 65536;

/** A cache line, so that no two threads' blocks share one. */
const ALIGNMENT = 64;

/**
 * V8 does not count a shared memory's size, so it sees no reason to collect one, and a loop of small jobs would pile up
 * gigabytes. Each is therefore tied to a plain buffer of about its size, which is counted, and which nothing touches.
 */
const ballast = /* @__PURE__ */ new WeakMap<WebAssembly.Memory, ArrayBuffer>();

/** More than enough to start a collection. */
const MAX_BALLAST_BYTES = 2 ** 27;

/** Larger memories are left to the garbage collector. */
const MAX_RECYCLED_BYTES = 2 ** 25;

/** Hands the memories of one job's heaps to the next job's. Growing and collecting them takes much of a small job's time. */
export class HeapRecycler {
  private spare: WebAssembly.Memory[] = [];

  /** Runs a job. Jobs must not overlap, and nothing that holds a `Heap` may be used after its job. */
  async run<Result>(job: () => Promise<Result>): Promise<Result> {
    const made: Heap[] = [];
    recycling = { spare: this.spare, made };
    try {
      return await job();
    } finally {
      recycling = undefined;
      const kept = made.filter(({ shared, buffer }) => !shared && buffer.byteLength <= MAX_RECYCLED_BYTES);
      // No result may depend on the job before it.
      for (const { buffer } of kept) new Uint8Array(buffer).fill(0);
      this.spare = kept.map(({ memory }) => memory);
    }
  }
}

let recycling: { readonly spare: WebAssembly.Memory[]; readonly made: Heap[] } | undefined;

/**
 * A kernel's memory, handed out like a stack. Kernels keep no static data and allocate nothing themselves.
 * An allocation may grow the memory and so detach views of it: take views after the last one.
 */
export class Heap {
  readonly memory: WebAssembly.Memory;

  /** The end of the last allocation. Setting it back frees all that came after. Address 0 stays unused. */
  top = ALIGNMENT;

  constructor(readonly shared: boolean) {
    const spare = shared ? undefined : recycling?.spare.shift();
    this.memory = spare ?? new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared });
    recycling?.made.push(this);
  }

  get buffer(): ArrayBuffer {
    return this.memory.buffer;
  }

  /** Returns the address of `bytes` bytes, which hold whatever was there before. */
  allocate(bytes: number): number {
    const address = this.top;
    const end = address + Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
    const [have, need] = [this.buffer.byteLength / PAGE_BYTES, Math.ceil(end / PAGE_BYTES)];
    if (need > have) {
      try {
        // Growing is slow, so grow by a quarter at least. Pages cost nothing until they are touched.
        this.memory.grow(Math.max(need, Math.min(MAX_PAGES, Math.ceil(have * 1.25))) - have);
      } catch (cause) {
        const wanted = `${Math.ceil(end / 2 ** 20)} MiB`;
        throw new ZbError(
          'out-of-memory',
          `The job needs ${wanted} of WebAssembly memory, which cannot be had (the limit is 4096 MiB). Use a smaller picture or model.`,
          { cause },
        );
      }
      if (this.shared) this.addBallast();
    }
    this.top = end;
    return address;
  }

  /** Allocates a copy of some arrays, end to end. Kernels read whole vectors, so some spare bytes follow. */
  store(...arrays: readonly ArrayBufferView[]): number {
    const address = this.allocate(arrays.reduce((sum, { byteLength }) => sum + byteLength, 16));
    let at = address;
    for (const { buffer, byteOffset, byteLength } of arrays) {
      new Uint8Array(this.buffer, at, byteLength).set(new Uint8Array(buffer, byteOffset, byteLength));
      at += byteLength;
    }
    return address;
  }

  private addBallast(): void {
    const bytes = Math.min(this.buffer.byteLength, MAX_BALLAST_BYTES);
    const held = ballast.get(this.memory)?.byteLength ?? 0;
    if (bytes > 2 * held) ballast.set(this.memory, new ArrayBuffer(bytes));
  }
}
