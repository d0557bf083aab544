import { dimetric, isometric, radians, rollPitchYaw, transpose, trimetric } from '@zb/math';

/** How far the line of sight moves right and up for each unit of depth: a lens shift, or an oblique projection. */
export type Slant = readonly [right: number, up: number];

interface NamedView {
  /** World to camera, for a world whose up is +Y and whose front faces +Z. */
  readonly rotation: () => Float64Array;
  readonly slant?: Slant;
  readonly axonometric?: boolean;
}

/** From `azimuth` degrees to the right of the front, and `elevation` degrees above it. */
function from(azimuth: number, elevation: number): () => Float64Array {
  // Quarter turns must be exact, or a face seen edge-on shows as a sliver.
  const exact = (value: number): number => (Math.abs(value - Math.round(value)) < 1e-12 ? Math.round(value) : value);
  return () => transpose(rollPitchYaw(0, -radians(elevation), radians(azimuth))).map(exact);
}

/** A view's rotation, with the angles that are given in place of its own. */
export function turned(m: Float64Array, azimuth?: number, elevation?: number): Float64Array {
  if (azimuth === undefined && elevation === undefined) return m;
  const degrees = (sine: number, cosine: number): number => (180 / Math.PI) * Math.atan2(sine, cosine);
  return from(azimuth ?? degrees(-m[8], m[0]), elevation ?? degrees(m[6], m[5]))();
}

const views = {
  front: { rotation: from(0, 0) },
  back: { rotation: from(180, 0) },
  left: { rotation: from(-90, 0) },
  right: { rotation: from(90, 0) },
  top: { rotation: from(0, 90) },
  bottom: { rotation: from(0, -90) },
  iso: { rotation: isometric, axonometric: true },
  dimetric: { rotation: dimetric, axonometric: true },
  trimetric: { rotation: () => trimetric([0.9, 1, 0.7]), axonometric: true },
  // An axis has a vanishing point unless it is parallel to the picture, so these two shift the lens instead of turning.
  'one-point': { rotation: from(0, 0), slant: [-0.45, -0.35] },
  'two-point': { rotation: from(35, 0), slant: [0, -0.35] },
  'three-point': { rotation: from(35, 25) },
} satisfies Record<string, NamedView>;

export type ViewName = keyof typeof views;
export const NAMED_VIEWS: Readonly<Record<ViewName, NamedView>> = views;
export const VIEW_NAMES = Object.keys(views) as readonly ViewName[];
