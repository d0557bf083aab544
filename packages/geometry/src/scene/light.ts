import type { Vec3 } from '@zb/math';
import type { PixelMap } from '../pixel-map';

/** A lamp of `KHR_lights_punctual`, in world space. */
export interface Light {
  readonly type: 'directional' | 'point' | 'spot';
  /** Linear. Default: white. */
  readonly color?: Vec3;
  /** In lux for a directional light, and in candela for the others. Default: 1. */
  readonly intensity?: number;
  /** Default: the origin. */
  readonly position?: Vec3;
  /** The way that the light travels. Default: −Z. */
  readonly direction?: Vec3;
  /** The distance at which it has faded out. Default: none. */
  readonly range?: number;
  /** From a spot's axis, in radians. Default: 0 and π/4. */
  readonly innerConeAngle?: number;
  readonly outerConeAngle?: number;
}

/** The light from every direction, as an equirectangular picture: linear red, green and blue for each pixel. */
export type EnvironmentMap = PixelMap<Float32Array>;
