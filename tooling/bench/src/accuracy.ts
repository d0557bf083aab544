import { zBuffer } from '@zb/depth-buffer';
import { rayCasting } from '@zb/raycast';
import type { Case } from './cases';

const TOLERANCE = 1e-4;

/** Of the pixels that either method covers, the share whose depths agree within the relative tolerance. */
export async function depthAccuracy(
  { scene, view }: Case,
  method = zBuffer(),
): Promise<{ covered: number; within: number }> {
  const solvers = [await method.prepare(scene), await rayCasting().prepare(scene)];
  const [ours, exact] = (await Promise.all(solvers.map((solver) => solver.solve(view)))).map(
    ({ visibility }) => visibility,
  );
  let [covered, close] = [0, 0];
  exact.depth.forEach((z, pixel) => {
    if (!exact.ids[pixel] && !ours.ids[pixel]) return;
    covered++;
    if (Math.abs(ours.depth[pixel] - z) <= TOLERANCE * z) close++;
  });
  for (const solver of solvers) solver.dispose();
  return { covered, within: close / covered };
}
