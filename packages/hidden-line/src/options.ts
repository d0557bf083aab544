import { ZbError, type LimitOptions, type PartOptions } from '@zb/geometry';
import { checkChoice, checkObject, isFiniteList } from '@zb/geometry/internal';
import type { Plane, Vec3 } from '@zb/math';
import { DEFAULT_CREASE } from './edges/creases';
import { checkSlices, type SliceOptions } from './edges/slices';
import { LAYER_RULES, type LayerRule } from './pens';

export interface LineOptions extends PartOptions, SliceOptions, LimitOptions {
  /** An edge is a crease where the surface bends by more than this many degrees. Default: 30, but for ragged flecks. */
  readonly crease?: number;
  /** Gives the hidden lines too. Default: false. */
  readonly hidden?: boolean;
  /** Cuts away everything where Ax + By + Cz + D > 0, and caps the cut. */
  readonly section?: Plane;
}

export interface DrawOptions extends LineOptions {
  /** Adds tone, as strokes that are denser where there is less light. Default: false. */
  readonly hatch?: boolean;
  /** Between the closest of those strokes, in pixels. Default: 4. */
  readonly hatchSpacing?: number;
  /** Towards the light, in world space. Default: above the camera and to its left. */
  readonly light?: Vec3;
  /** Gives each part, or each colour of material, a pen of its own. */
  readonly layers?: LayerRule;
  /** Finds the circles and arcs of a parallel view. Default: true. */
  readonly arcs?: boolean;
}

export function checkOptions(options: DrawOptions): void {
  checkObject('The options', options);
  const { crease = DEFAULT_CREASE, hatchSpacing, light, layers } = options;
  if (!(crease >= 0 && crease <= 180)) fail(`The crease angle must be from 0 to 180 degrees, not ${crease}.`);
  if (hatchSpacing !== undefined && !(hatchSpacing >= 0.5 && hatchSpacing < Infinity)) {
    fail(`The hatch spacing must be at least half a pixel, not ${hatchSpacing}.`);
  }
  if (light !== undefined && !(isFiniteList(light, 3) && light.some(Boolean))) {
    fail('The light must be three finite numbers that are not all 0.');
  }
  if (layers !== undefined) checkChoice('rule for layers', layers, LAYER_RULES);
  checkSlices(options);
}

export function fail(message: string): never {
  throw new ZbError('invalid-option', message);
}
