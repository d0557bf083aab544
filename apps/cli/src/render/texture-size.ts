import { fittedTextureSize } from '@zb/geometry/internal';
import type { PartFlags } from '../part-flags';
import type { RenderFlags } from './flags';

/** The longest side of a texture that the pictures can show. A camera not fitted to the whole model may come close. */
export function maxTextureSizeFor(
  flags: RenderFlags & PartFlags,
  sizes: readonly { width: number; height: number }[],
): number | undefined {
  const { eye, target, camera, cameras, orthoHeight, distanceRange, only, hide } = flags;
  if ([eye, target, camera, cameras, orthoHeight, distanceRange, only, hide].some((value) => value !== undefined))
    return undefined;
  return fittedTextureSize(sizes);
}
