import type { PartFlags } from '../part-flags';
import type { RenderFlags } from './flags';

/** A model that fits the picture shows about a texel for each pixel. The rest is for atlases, and for its near side. */
const TEXELS_PER_PIXEL = 8;
const ALWAYS_KEPT = 2048;

/** The longest side of a texture that the pictures can show. A camera not fitted to the whole model may come close. */
export function maxTextureSizeFor(
  flags: RenderFlags & PartFlags,
  sizes: readonly { width: number; height: number }[],
): number | undefined {
  const { eye, target, camera, cameras, orthoHeight, distanceRange, only, hide } = flags;
  if ([eye, target, camera, cameras, orthoHeight, distanceRange, only, hide].some((value) => value !== undefined))
    return undefined;
  return sizes.reduce(
    (most, { width, height }) => Math.max(most, TEXELS_PER_PIXEL * Math.max(width, height)),
    ALWAYS_KEPT,
  );
}
