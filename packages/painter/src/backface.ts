// Back-face culling, the first step of Roberts, "Machine perception of three-dimensional solids", 1963.

import { defineMethod, type Counters, type Frame, type Method } from '@zb/geometry';
import { outlineOf, projectInSteps, type Steps } from '@zb/geometry/internal';
import { Canvas } from './canvas';

/**
 * Leaves out back faces, and paints the rest as they come, which is right for one convex solid. It culls whatever the
 * view's `cull` is, but `front` swaps the sides, to show the inside of the solid. It counts `polygons` and `writes`.
 */
export function backface(): Method {
  return defineMethod({ name: 'backface', space: 'object', solve });
}

function* solve(frame: Frame): Steps<Counters> {
  const { scene, view, meter, trace } = frame;
  const [culled, kept] = view.cull === 'front' ? (['front', 'back'] as const) : (['back', 'front'] as const);

  // Projection drops a face by the sign of its area on the screen. To show what it drops, ask it for the other sign.
  if (trace) {
    yield* projectInSteps(scene, { ...view, cull: kept }, 'reversed', (triangle, id) => {
      meter.checkTime();
      trace({ kind: 'back-face', id, outline: outlineOf(triangle) });
    });
  }

  const canvas = yield* Canvas.create({ ...frame, view: { ...view, cull: culled } });
  for (let triangle = 0; triangle < canvas.triangles.count; triangle++) {
    if (triangle % 4096 === 0) yield;
    if (!canvas.mayShow(triangle)) continue;
    canvas.paint(triangle, triangle);
    if (meter.shouldYield()) yield;
  }
  return yield* canvas.finish();
}
