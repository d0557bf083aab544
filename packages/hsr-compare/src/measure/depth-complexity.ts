import { type Counters, defineMethod, forEachSpan, type Frame, type Scene, type View } from '@zb/geometry';
import { projectInSteps, type Steps } from '@zb/geometry/internal';

/**
 * How many triangles cover a pixel's centre, hidden or not, on average over the whole picture. Like any method, it
 * throws if the scene or the view cannot be used.
 */
export async function measureDepthComplexity(scene: Scene, view: View, signal?: AbortSignal): Promise<number> {
  const solver = await defineMethod({ name: 'fragments', space: 'image', solve: countFragments }).prepare(scene, {
    signal,
  });
  try {
    return (await solver.solve(view, { signal })).counters.fragments / (view.width * view.height);
  } finally {
    solver.dispose();
  }
}

function* countFragments({ scene, view }: Frame): Steps<Counters> {
  let fragments = 0;
  yield* projectInSteps(scene, view, 'reversed', (triangle) =>
    forEachSpan(triangle, view.width, view.height, (_y, start, end) => (fragments += end - start)),
  );
  return { fragments };
}
