import { Arena, type Heap } from '@zb/runtime';

/** Results in a heap, kept from one frame to the next for as long as each frame asks for them again. */
export class Keep<Value> {
  private readonly entries = new Map<string, { readonly arena: Arena; readonly value: Value }>();

  constructor(private readonly heap: Heap) {}

  /** Frees what has none of these keys. */
  keepOnly(keys: readonly string[]): void {
    for (const [key, { arena }] of this.entries) {
      if (keys.includes(key)) continue;
      arena.free();
      this.entries.delete(key);
    }
  }

  async get(key: string, make: (arena: Arena) => Promise<Value>): Promise<Value> {
    const known = this.entries.get(key);
    if (known) return known.value;
    const arena = new Arena(this.heap);
    try {
      const value = await make(arena);
      this.entries.set(key, { arena, value });
      return value;
    } catch (error) {
      arena.free();
      throw error;
    }
  }
}
