// What a see-through face adds to a pixel. The renderer is asked, so that textures and vertex colours count.

import { depthRange, type Camera, type Instance, type View } from '@zb/geometry';
import type { FrameOptions, OutputName, Rendering } from '@zb/render';

export type Render = <Name extends OutputName>(name: Name, more?: FrameOptions<Name>) => Promise<Rendering<Name>[Name]>;

export const isSeeThrough = ({ material }: Instance): boolean => (material?.alphaMode ?? 'opaque') !== 'opaque';

/** Sees one pixel of the view, and of that only what lies between two depths. */
export function cameraThrough(view: View, x: number, y: number, from = -Infinity, to = Infinity): Camera {
  const { width, height, camera } = view;
  const p = camera.projection;
  const clipDepth = (z: number): number => (p[14] - p[10] * z) / (p[15] - p[11] * z);
  const { near, far } = depthRange(p);
  const [first, last] = [Math.max(near, from), Math.min(far, to)].map(clipDepth);
  const stretch = (clipDepth(far) - clipDepth(near)) / (last - first);

  // Each row of the matrix is scaled, and gains a multiple of the last.
  const scales = [width, height, stretch, 1];
  const shifts = [width - 2 * x - 1, 2 * y + 1 - height, clipDepth(near) - stretch * first, 0];
  const projection = Float64Array.from(p, (entry, i) => entry * scales[i % 4] + p[i | 3] * shifts[i % 4]);
  return { view: camera.view, projection };
}
