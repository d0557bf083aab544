// What blocks the rest of the environment. It is kept for as long as the scene does not move.

import { drawSky, type Sky } from '@zb/shading/internal';
import { MOSTLY_CLEAR } from '../opacity';
import type { LitSubject } from '../subject';

export function blockSky(
  { prepared, pose, view: { clipPlane }, stored, signal }: LitSubject,
  camera: number,
): Promise<Sky | undefined> {
  const key = String(clipPlane);
  prepared.skies.keepOnly([key]);
  return prepared.skies.get(key, (arena) =>
    drawSky(arena, stored, pose.space, camera, { hidden: pose.without(MOSTLY_CLEAR), clipPlane }, signal),
  );
}
