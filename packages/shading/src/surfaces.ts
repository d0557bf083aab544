// What the maps need to know of the surfaces that pixel centres see.

import type { View } from '@zb/geometry';
import { Arena } from '@zb/runtime';
import { Fragments } from './generated/structs';
import type { Kernel } from './kernel';
import type { FragmentLists } from './paint';
import { storeCamera } from './space';
import { storeStructs } from './structs';

const BAND_PIXELS = 2 ** 19;

/** x, y and z for each pixel, in camera space: of unit length, on the side that is seen, and before any normal map. */
export async function findNormals(
  kernel: Kernel,
  view: View,
  ids: number,
  signal?: AbortSignal,
): Promise<Float32Array> {
  const { width, height } = view;
  const normals = new Float32Array(3 * width * height);
  const bandRows = Math.min(Math.ceil(BAND_PIXELS / width), height);
  const arena = new Arena(kernel.device.heap);
  try {
    const [camera, out] = [storeCamera(arena, kernel, view), arena.reserve(12 * bandRows * width)];
    for (let top = 0; top < height; top += bandRows) {
      const rows = Math.min(bandRows, height - top);
      await kernel.run('findNormals', rows, [camera, top, ids + 4 * top * width, out], signal);
      normals.set(new Float32Array(arena.heap.buffer, out, 3 * rows * width), 3 * top * width);
    }
    return normals;
  } finally {
    arena.free();
  }
}

/** For each pixel of some rows, the index of its nearest fragment whose alpha is `solidFrom` or more; or −1. */
export async function findSolid(
  kernel: Kernel,
  view: View,
  { top, rows }: { top: number; rows: number },
  lists: FragmentLists,
  solidFrom: number,
  signal?: AbortSignal,
): Promise<Int32Array> {
  const arena = new Arena(kernel.device.heap);
  try {
    const out = arena.reserve(4 * rows * view.width);
    await kernel.run(
      'findSolid',
      rows,
      [storeCamera(arena, kernel, view), storeStructs(arena, Fragments, lists), top, solidFrom, out],
      signal,
    );
    return new Int32Array(arena.heap.buffer, out, rows * view.width).slice();
  } finally {
    arena.free();
  }
}
