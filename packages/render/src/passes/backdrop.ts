// A picture of the opaque scene, for the glass that bends or blurs it.

import type { View } from '@zb/geometry';
import type { Arena } from '@zb/runtime';
import {
  paintBackdrop,
  previewBackdrop,
  rescaledProbes,
  storeCamera,
  storeFilm,
  type Shot,
} from '@zb/shading/internal';
import { addressOf } from '../address';
import type { LitSubject } from '../subject';
import { SEE_THROUGH } from './samples';
import { solveVisibility } from './visibility';

/** It is finer than a small picture, since glass shrinks what it shows, and coarser than a large one. */
const PIXELS = [2 ** 18, 2 ** 20];

/** Gives its address. */
export function backdropPass(arena: Arena, subject: LitSubject, shot: Shot): Promise<number> {
  const { prepared, view, pass } = subject;
  const pixels = view.width * view.height;
  const scale = Math.min(Math.sqrt(Math.min(Math.max(pixels, PIXELS[0]), PIXELS[1]) / pixels), 2);
  const [width, height] = [view.width, view.height].map((side) =>
    Math.min(Math.max(Math.round(side * scale), 2), prepared.limits.imageSide),
  );
  const small = { ...view, width, height };
  return pass(
    'backdrop',
    () => drawBackdrop(arena, subject, shot, small),
    (backdrop) => previewBackdrop(arena.heap, backdrop, small),
  );
}

async function drawBackdrop(arena: Arena, subject: LitSubject, shot: Shot, small: View): Promise<number> {
  const { prepared, view, stored, space, signal } = subject;
  const { width, height } = small;
  const visibility = await solveVisibility(subject, await prepared.zBuffer(signal), small, {
    solidFrom: 1,
    without: SEE_THROUGH,
  });
  const behind: Shot = {
    view: small,
    camera: storeCamera(arena, stored.kernel, small, space),
    lighting: shot.lighting,
    film: storeFilm(arena, {}),
    probes: shot.probes && rescaledProbes(arena, shot.probes, width / view.width, height / view.height),
    hasGround: shot.hasGround,
  };
  return paintBackdrop(
    arena,
    stored.kernel,
    space,
    behind,
    addressOf(arena, visibility.ids),
    addressOf(arena, visibility.depth),
    signal,
  );
}
