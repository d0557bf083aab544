import type { Heap } from './heap';

/** Blocks of a heap that are freed together: those of one scene, one frame or one command. */
export class Arena {
  private readonly addresses: number[] = [];

  constructor(readonly heap: Heap) {}

  get bytes(): number {
    return this.addresses.reduce((sum, address) => sum + this.heap.sizeOf(address), 0);
  }

  allocate(bytes: number): number {
    return this.adopt(this.heap.allocate(bytes));
  }

  reserve(bytes: number): number {
    return this.adopt(this.heap.reserve(bytes));
  }

  store(...arrays: readonly ArrayBufferView[]): number {
    return this.adopt(this.heap.store(...arrays));
  }

  /** Takes over a block that was allocated elsewhere. */
  adopt(address: number): number {
    this.addresses.push(address);
    return address;
  }

  /** Leaves its blocks to the caller. */
  giveUp(): number[] {
    return this.addresses.splice(0);
  }

  /** The arena can be used again. */
  free(): void {
    for (const address of this.giveUp().reverse()) this.heap.free(address);
  }
}
