// The see-through surfaces of a view, listed near to far for each pixel.

import type { FragmentBuffer } from '@zb/a-buffer/internal';
import type { View } from '@zb/geometry';
import { checkLimit } from '@zb/geometry/internal';
import type { FragmentLists } from '@zb/shading/internal';
import type { Subject } from '../subject';

export interface Lists {
  readonly top: number;
  readonly rows: number;
  readonly addresses: FragmentLists;
  /** The ids and depths of the fragments, wherever the heap is by now. */
  read(): [Uint32Array, Float32Array];
}

/** `tally` counts the fragments of one picture against the limit. */
export async function* fragmentLists(
  { prepared, signal }: Subject,
  view: View,
  options: Parameters<FragmentBuffer['collect']>[1],
  tally: { count: number },
): AsyncGenerator<Lists> {
  const { heap } = prepared.device;
  for await (const { top, rows, starts, ids, masks, depths } of prepared.aBuffer.collect(view, {
    ...options,
    signal,
  })) {
    const [count, addresses, depthsAt] = [
      ids.length,
      { starts: starts.byteOffset, ids: ids.byteOffset, masks: masks.byteOffset },
      depths.byteOffset,
    ];
    checkLimit(prepared.limits, 'fragments', (tally.count += count), 'The picture');
    yield {
      top,
      rows,
      addresses,
      read: () => [new Uint32Array(heap.buffer, addresses.ids, count), new Float32Array(heap.buffer, depthsAt, count)],
    };
  }
}
