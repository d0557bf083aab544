// The light of a frame, as data, in shading space.

import { Bounce } from './bounce-grid';
import { Matrix } from './camera';
import { Grid } from './grid';
import { at } from './memory';
import { ShadowMap } from './shadow';
import { SkyMaps } from './sky-maps';
import { add, all, atLeast, choose, div, mul, oneMinus, saturate, square } from './vector';

/** A key light that was taken out of the environment, or one of the scene's lamps. @shared */
@unmanaged
export class Light {
  /** Homogeneous: a position, or the direction towards a distant light. */
  place: v128;
  /** The irradiance that it gives head on: at unit distance, for a lamp that has a position. */
  color: v128;
  /** From the lit points towards a spot, along its axis. */
  axis: v128;
  /** The cosine to that axis, times the one and plus the other, fades the cone. */
  coneScale: f32;
  coneOffset: f32;
  /** One over the squared range, or 0. */
  fade: f32;
  /** The sine of its angular radius. */
  size: f32;
  /** An array of `ShadowMap`. */
  shadowMaps: usize;
  shadowMapCount: i32;
  /** Its highlight comes from the prefiltered environment, which keeps its shape. */
  isBroad: bool;
  hasPosition: bool;

  @inline
  get shadowMap(): ShadowMap {
    return changetype<ShadowMap>(this.shadowMaps);
  }

  /** As KHR_lights_punctual recommends. */
  @inline
  attenuation(distanceSquared: v128, axisCosine: v128): v128 {
    const window = saturate(oneMinus(square(mul(distanceSquared, all(this.fade)))));
    const cone = saturate(add(mul(axisCosine, all(this.coneScale)), all(this.coneOffset)));
    return div(mul(window, square(cone)), atLeast(distanceSquared, all(1e-8)));
  }

  /** The clamped cosine, averaged over the light's disc, which sets gradually. */
  @inline
  horizon(cosine: v128): v128 {
    const size = all(max<f32>(this.size * 0.8, 1e-4));
    const partly = div(square(atLeast(add(cosine, size), all(0))), mul(size, all(4)));
    return choose(f32x4.gt(cosine, size), cosine, partly);
  }
}

/** @shared */
@unmanaged
export class Lighting {
  /** Shading space to the environment's. */
  toEnvironment: Matrix;
  /** An array of `Grid`, for each roughness: the environment with its broad key lights. */
  reflections: usize;
  /** Without any key light: irradiance over π, and the radiance in the cone that one axis of the sky maps stands for. */
  irradiance: Grid;
  cones: Grid;
  /** Over the cosine to the eye and the roughness: GGX's albedo for F0 and for F90, and sheen's albedo. */
  albedos: Grid;
  /** An array of `Light`, with the key lights first. */
  lights: usize;
  lightCount: i32;
  keyLightCount: i32;
  /** 1 for each broad key light. */
  broad: v128;
  /** A bit for each broad key light that has no shadow map. It is dimmed as the rest of the sky is. */
  unmapped: i32;
  /** Null without ambient occlusion. */
  sky: SkyMaps | null;
  bounce: Bounce | null;
  /** How much of the light that is blocked is let in again, because the eye is in a room: from 0 to 1. */
  fill: f32;
  /** A bit for each key light that is not broad, and has a shadow map. */
  sharpShadows: i32;
  hasLampShadows: bool;
  /** The studio's walls are whatever page the picture is put on. */
  standsForPage: bool;

  @inline
  light(index: i32): Light {
    return at<Light>(this.lights, index);
  }

  @inline
  turned(direction: v128): v128 {
    return this.toEnvironment.direction(direction);
  }
}
