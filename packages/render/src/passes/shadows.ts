// A shadow map is the Z-buffer, run from a light. It is kept for as long as neither the light nor the scene moves.

import { shadowViews, storeShadow, type LightSource, type StoredShadow } from '@zb/shading/internal';
import { CASTS_NONE, SOLID_IN_SHADOWS } from '../opacity';
import type { LitSubject } from '../subject';
import { solveVisibility } from './visibility';

/** Each costs up to six views of the scene. */
const MAX_SHADOWED_LAMPS = 32;

/** The side of a map is between these, by the side of the picture. A broad light's shadow has no fine detail. */
const SHARP_SIZES = [1024, 2048];
const SOFT_SIZES = [256, 512];

/** Gives the maps of each light that casts a shadow. */
export async function castShadows(
  subject: LitSubject,
  lights: readonly LightSource[],
  warn: (message: string) => void,
): Promise<(StoredShadow | undefined)[]> {
  const { prepared, pose, view, stored, signal } = subject;
  const { clipPlane, transforms } = view;
  const hidden = pose.without(CASTS_NONE);
  if (!pose.scene.instances.some(({ mesh }, i) => !hidden?.[i] && mesh.indices.length)) return [];

  const lamps = lights.filter(({ position }) => position).sort((a, b) => Math.max(...b.color) - Math.max(...a.color));
  if (lamps.length > MAX_SHADOWED_LAMPS)
    warn(`Of the model's ${lamps.length} point and spot lights, the brightest ${MAX_SHADOWED_LAMPS} cast shadows.`);
  const unshadowed = new Set(lamps.slice(MAX_SHADOWED_LAMPS));
  const sizes = lights.map((light) =>
    sizeFor(light, Math.max(view.width, view.height), lights.length - unshadowed.size),
  );
  const keys = lights.map((light, i) => JSON.stringify([light, sizes[i], clipPlane]));
  prepared.shadows.keepOnly(keys);

  const solver = await prepared.zBuffer(signal);
  const options = { solidFrom: SOLID_IN_SHADOWS, without: CASTS_NONE, trianglesOnly: true };
  const shadows: (StoredShadow | undefined)[] = [];
  for (const [i, light] of lights.entries()) {
    if (unshadowed.has(light)) continue;
    shadows[i] = await prepared.shadows.get(keys[i], (arena) =>
      storeShadow(
        arena,
        stored.kernel,
        pose.space,
        light,
        shadowViews(light, pose.space, sizes[i]),
        (fromLight) => solveVisibility(subject, solver, { ...fromLight, cull: 'none', clipPlane, transforms }, options),
        signal,
      ),
    );
  }
  return shadows;
}

function sizeFor({ isBroad }: LightSource, side: number, lights: number): number {
  const [least, most] = isBroad ? SOFT_SIZES : SHARP_SIZES;
  const size = side > 512 ? most : least;
  // Many lights share the memory of four.
  return Math.max(size >> Math.ceil(Math.log2(Math.max(lights / 4, 1)) / 2), SOFT_SIZES[0]);
}
