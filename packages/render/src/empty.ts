import type { Rgba } from '@zb/shading';
import { HAS_ALPHA } from './opacity';
import type { Picture } from './passes/shading';
import type { Subject } from './subject';

export function isBlank({ color, radiance }: Picture, background: Rgba = [0, 0, 0, 0]): boolean {
  if (!color) return !radiance?.data.some(Boolean);
  const [blank] = new Uint32Array(Uint8ClampedArray.from(background).buffer);
  const pixels = new Uint32Array(color.data.buffer);
  // From the middle, where the model mostly is.
  for (let i = pixels.length >> 1; i < pixels.length; i++)
    if (pixels[i] !== blank || pixels[pixels.length - 1 - i] !== blank) return false;
  return true;
}

export function emptyWarning({ view: { mask }, section, pose }: Subject): string {
  if (mask && !mask.some(Boolean)) return 'The mask has no white pixel, so nothing is drawn.';
  const others = [mask && 'the mask', section && 'the section', pose.shows(HAS_ALPHA) && "the materials' alpha"];
  const suspects = ['where it stands and looks', 'its near and far planes', ...others.filter(Boolean)];
  return `The camera sees nothing. Check ${suspects.join(', ')}, and culling.`;
}
