// Gives the kernel the light and what blocks it, and lets the surfaces light each other.

import type { Arena } from '@zb/runtime';
import {
  bounceLight,
  previewBounce,
  storeLighting,
  type Blockers,
  type Lighting,
  type StoredLighting,
} from '@zb/shading/internal';
import type { LitSubject } from '../subject';

export async function bouncePass(
  arena: Arena,
  subject: LitSubject,
  camera: number,
  light: Lighting,
  blockers: Blockers,
): Promise<StoredLighting> {
  const { view, stored, space, signal, pass } = subject;
  const { sky } = blockers;
  const lighting = storeLighting(arena, stored, space, light, blockers);
  if (sky)
    await pass(
      'bounce',
      () => bounceLight(arena, stored, space, camera, lighting, signal),
      () => previewBounce(arena.heap, sky, view, space),
    );
  return lighting;
}
