import { ZbError } from '@zb/geometry';
import { checkChoice, isFiniteList } from '@zb/geometry/internal';
import type { Environment } from './environment/environment';
import type { Rgba } from './image';
import { SHADING_MODES, type ShadingMode } from './scene/looks';
import type { Look } from './scene/stored-scene';
import { decodeByte } from './srgb';

export const TONE_MAPS = ['neutral', 'none'] as const;
export type ToneMap = (typeof TONE_MAPS)[number];

const MAX_STOPS = 64;

export interface Style {
  /**
   * `smooth`, the default, is the materials in full, with the mesh's normals or derived ones. `flat` shows each triangle,
   * `clay` gives all one matt colour, and `unlit` shows base colours alone.
   */
  readonly shading?: ShadingMode;
  /** For surfaces that have no colour of their own: sRGB red, green and blue, from 0 to 255. */
  readonly color?: readonly [red: number, green: number, blue: number] | Rgba;
  /** What lights the scene. It is not drawn. A map is prepared when it is first used, and must then stay as it is. Default: `studio`. */
  readonly environment?: Environment;
  /** In degrees, counter-clockwise about the up axis. */
  readonly environmentRotation?: number;
  /** Whether the studio turns with the camera, which is the default, or stays put as a map does. */
  readonly studio?: 'camera' | 'world';
  /** In stops. Default: 0. */
  readonly exposure?: number;
  /** Khronos PBR Neutral, the default, or `none`, which clamps. */
  readonly toneMap?: ToneMap;
  /** Dims the light where the scene blocks it, and adds what bounces. Default: true. */
  readonly occlusion?: boolean;
  /** Default: transparent. */
  readonly background?: Rgba;
  /** Lays the visible edges of the triangles over the picture. */
  readonly wireframe?: boolean;
  /** In pixels. Default: 1 for a wireframe. */
  readonly lineWidth?: number;
  /**
   * For a camera in motion: shades a face once in each 2×2 pixels, and keeps every edge. It is passed over with more
   * than one sample, a wireframe, a mask or see-through surfaces.
   */
  readonly coarse?: boolean;
}

export function checkStyle(style: Style): void {
  const { shading = 'smooth', color, environment = 'studio', environmentRotation = 0, studio = 'camera' } = style;
  const { exposure = 0, toneMap = 'neutral', background, lineWidth = 1 } = style;
  checkChoice('shading', shading, SHADING_MODES);
  checkChoice('tone map', toneMap, TONE_MAPS);
  checkChoice('studio', studio, ['camera', 'world']);
  if (background !== undefined && !areBytes(background, 4))
    fail('The background must be red, green, blue and alpha, each from 0 to 255.');
  if (color !== undefined && !areBytes(color, 3) && !areBytes(color, 4))
    fail('color must be red, green and blue, each from 0 to 255.');
  if (!(lineWidth > 0)) fail(`lineWidth must be above 0, not ${lineWidth}.`);
  if (!Number.isFinite(environmentRotation)) fail('environmentRotation must be a number of degrees.');
  if (!(Number.isFinite(exposure) && Math.abs(exposure) <= MAX_STOPS))
    fail(`exposure must be from −${MAX_STOPS} to ${MAX_STOPS} stops.`);
  if (environment !== 'studio' && environment !== 'none' && !isMap(environment)) {
    fail(
      "environment must be 'studio', 'none', or a map as readEnvironment gives it: { width, height, data }, with three floats a pixel.",
    );
  }
}

export function lookOf({ shading = 'smooth', color }: Style): Look {
  return { shading, plainColor: color && [decodeByte(color[0]), decodeByte(color[1]), decodeByte(color[2])] };
}

function areBytes(values: readonly number[], count: number): boolean {
  return isFiniteList(values, count) && values.every((byte) => byte >= 0 && byte <= 255);
}

function isMap(map: Exclude<Environment, string> | null): boolean {
  if (!(map?.data instanceof Float32Array)) return false;
  return (
    [map.width, map.height].every((side) => Number.isInteger(side) && side > 0) &&
    map.data.length === 3 * map.width * map.height
  );
}

function fail(message: string): never {
  throw new ZbError('invalid-option', message);
}
