// What blocks the rest of the environment. It is kept for as long as the scene does not move.

import type { Arena } from '@zb/runtime';
import { detailFor, drawSky, previewSky, type Sky } from '@zb/shading/internal';
import { MOSTLY_CLEAR } from '../opacity';
import type { LitSubject } from '../subject';

export function skyPass(
  { prepared, pose, view, stored, space, signal, pass }: LitSubject,
  camera: number,
): Promise<Sky | undefined> {
  const [{ clipPlane }, detail] = [view, detailFor(view, prepared.faces)];
  const key = JSON.stringify([clipPlane, detail.mapSide]);
  const draw = (arena: Arena): Promise<Sky | undefined> =>
    drawSky(arena, stored, space, camera, { hidden: pose.without(MOSTLY_CLEAR), clipPlane, detail }, signal);
  prepared.skies.keepOnly([key]);
  return pass(
    'sky',
    () => prepared.skies.get(key, draw),
    (sky) => sky && previewSky(prepared.device.heap, sky),
  );
}
