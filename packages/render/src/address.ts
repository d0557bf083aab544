import type { Arena } from '@zb/runtime';

/** The Z-buffer's results are read where it wrote them. Those of other methods are copied in. */
export function addressOf(arena: Arena, array: ArrayBufferView): number {
  return arena.heap.holds(array) ? array.byteOffset : arena.store(array);
}
