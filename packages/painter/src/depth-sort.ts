import { distanceAt, type Frame } from '@zb/geometry';
import { outlineOf, type Steps } from '@zb/geometry/internal';
import type { Canvas } from './canvas';
import { mergeSort } from './merge-sort';

export interface SortedList {
  /** Indices into the canvas's triangles. A trace numbers each polygon by its place here. */
  readonly order: Uint32Array;
  readonly comparisons: number;
}

/** Sorts the triangles by their farthest corners, from back to front. Of equals, the lowest id comes last. */
export function* depthSort({ view, meter, trace }: Frame, canvas: Canvas): Steps<SortedList> {
  const { triangles } = canvas;
  const farthest = meter.allocate(Float32Array, triangles.count);
  const listed = meter.allocate(Uint32Array, triangles.count);
  let count = 0;
  for (let triangle = triangles.count - 1; triangle >= 0; triangle--) {
    if (triangle % 4096 === 0) yield;
    if (!canvas.mayShow(triangle)) continue;
    farthest[count] = canvas.farthest(triangle);
    listed[count++] = triangle;
  }

  // Reversed Z is never negative, so its bits sort as its values do.
  const order = listed.subarray(0, count);
  const comparisons = yield* mergeSort(new Uint32Array(farthest.buffer, 0, count), order, meter);
  meter.release(farthest);

  trace?.({
    kind: 'depth-sort',
    list: Array.from(order, (triangle, polygon) => ({
      polygon,
      id: triangles.ids[triangle],
      outline: outlineOf(triangles.triangle(triangle)),
      farthest: distanceAt(view.camera.projection, canvas.farthest(triangle)),
      nearest: distanceAt(view.camera.projection, canvas.nearest(triangle)),
    })),
  });
  return { order, comparisons };
}
