import { defineMethod, ScreenTriangles, type Counters, type Frame, type Method } from '@zb/geometry';
import type { Steps } from '@zb/geometry/internal';
import { bandFinder } from './a-buffer';

/** Keeps every fragment, and only then finds each pixel's nearest. It counts `fragments`, `bands`, `depthTests` and `writes`. */
export function aBuffer(): Method {
  return defineMethod({ name: 'abuffer', space: 'image', solve });
}

function* solve(frame: Frame): Steps<Counters> {
  const { visibility, trace } = frame;
  const { width, ids, depth } = visibility;
  const counters = { fragments: 0, bands: 0, depthTests: 0, writes: 0 };
  const next = bandFinder(frame, {}, true, yield* new ScreenTriangles().project(frame));
  for (let lists; (lists = yield* next());) {
    const { shares } = lists.resolve();
    for (let fragment = 0; fragment < shares.length; fragment++) {
      if (!shares[fragment]) continue;
      const pixel = lists.top * width + lists.pixels[fragment];
      ids[pixel] = lists.ids[fragment];
      depth[pixel] = lists.depthOf(fragment, 0);
      counters.writes++;
      if (trace)
        trace({
          kind: 'write',
          id: ids[pixel],
          y: Math.floor(pixel / width),
          start: pixel % width,
          end: (pixel % width) + 1,
        });
    }
    counters.fragments += shares.length;
    counters.bands++;
    counters.depthTests = lists.order.comparisons;
    yield;
  }
  return counters;
}
