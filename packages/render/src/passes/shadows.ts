// A shadow map is the Z-buffer, run from a light. It is kept for as long as neither the light nor the scene moves.

import type { Image } from '@zb/shading';
import { previewShadow, shadowViews, storeShadow, type LightSource, type StoredShadow } from '@zb/shading/internal';
import { CASTS_NONE, SOLID_IN_SHADOWS } from '../opacity';
import type { ShadowQuality } from '../options';
import type { LitSubject } from '../subject';
import { solveVisibility } from './visibility';

/** Each costs up to six views of the scene. */
const MAX_SHADOWED_LAMPS = 32;

/** The side of a map is between these, by the side of the picture. A broad light's shadow has no fine detail. */
const SHARP_SIZES = [1024, 2048];
const SOFT_SIZES = [256, 512];

/** In texels: how far off its surface a point is tested. */
const BIAS = 0.6;

type Shadows = (StoredShadow | undefined)[];

/** Gives the maps of each light that casts a shadow. */
export function shadowsPass(
  subject: LitSubject,
  lights: readonly LightSource[],
  quality: ShadowQuality,
): Promise<Shadows> {
  const preview = ([first]: Shadows): Image | undefined => first && previewShadow(subject.prepared.device.heap, first);
  return subject.pass('shadows', () => castShadows(subject, lights, quality), preview);
}

async function castShadows(
  subject: LitSubject,
  lights: readonly LightSource[],
  { size, bias = BIAS, filter = true }: ShadowQuality,
): Promise<Shadows> {
  const { prepared, pose, view, stored, space, signal, warnings } = subject;
  const { clipPlane, transforms } = view;
  const hidden = pose.without(CASTS_NONE);
  if (!pose.scene.instances.some(({ mesh }, i) => !hidden?.[i] && mesh.indices.length)) return [];

  const lamps = lights.filter(({ position }) => position).sort((a, b) => Math.max(...b.color) - Math.max(...a.color));
  if (lamps.length > MAX_SHADOWED_LAMPS)
    warnings.push(
      `Of the model's ${lamps.length} point and spot lights, the brightest ${MAX_SHADOWED_LAMPS} cast shadows.`,
    );
  const unshadowed = new Set(lamps.slice(MAX_SHADOWED_LAMPS));
  const sizes = lights.map(
    (light) => size ?? sizeFor(light, Math.max(view.width, view.height), lights.length - unshadowed.size),
  );
  const keys = lights.map((light, i) => JSON.stringify([light, sizes[i], bias, filter, clipPlane]));
  prepared.shadows.keepOnly(keys);

  const solver = await prepared.zBuffer(signal);
  const options = { solidFrom: SOLID_IN_SHADOWS, without: CASTS_NONE, trianglesOnly: true };
  const shadows: Shadows = [];
  for (const [i, light] of lights.entries()) {
    if (unshadowed.has(light)) continue;
    shadows[i] = await prepared.shadows.get(keys[i], (arena) =>
      storeShadow(
        arena,
        stored.kernel,
        space,
        light,
        shadowViews(light, space, sizes[i]),
        (fromLight) => solveVisibility(subject, solver, { ...fromLight, cull: 'none', clipPlane, transforms }, options),
        { bias, filter, signal },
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
