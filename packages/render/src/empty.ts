import { findInPieces, type Steps } from '@zb/geometry/internal';
import type { Rgba } from '@zb/shading';
import { HAS_ALPHA } from './opacity';
import type { Picture } from './passes/shading';
import type { Subject } from './subject';

export function* isBlank({ color, radiance }: Picture, background: Rgba = [0, 0, 0, 0]): Steps<boolean> {
  if (!color) return !radiance || (yield* isAllZero(() => radiance.data));
  const [blank] = new Uint32Array(Uint8ClampedArray.from(background).buffer);
  const pixels = new Uint32Array(color.data.buffer);
  // From the middle, where the model mostly is.
  for (let i = pixels.length >> 1; i < pixels.length; i++)
    if (pixels[i] !== blank || pixels[pixels.length - 1 - i] !== blank) return false;
  return true;
}

/** A heap may move between steps, so the values are read again after each. */
export function* isAllZero(read: () => ArrayLike<number>): Steps<boolean> {
  const first = yield* findInPieces(read().length, (start, end) => {
    for (let i = start, values = read(); i < end; i++) if (values[i]) return i;
    return -1;
  });
  return first < 0;
}

export function* emptyWarning({ view: { mask }, section, pose }: Subject): Steps<string> {
  if (mask && (yield* isAllZero(() => mask))) return 'The mask has no white pixel, so nothing is drawn.';
  const others = [mask && 'the mask', section && 'the section', pose.shows(HAS_ALPHA) && "the materials' alpha"];
  const suspects = ['where it stands and looks', 'its near and far planes', ...others.filter(Boolean)];
  return `The camera sees nothing. Check ${suspects.join(', ')}, and culling.`;
}
