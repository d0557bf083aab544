import { scaleVector, subtract, transformPoint, transpose } from '@zb/math';
import type { Arena } from '@zb/runtime';
import { gridsAt } from '../environment/prefilter';
import * as structs from '../generated/structs';
import { albedoNodes } from '../generated/tables';
import { ALBEDO_SIZE, BOUNCE_CELLS, ROUGHNESS_LEVELS, SURFELS_IN_A_PIECE } from '../layout';
import type { StoredScene } from '../scene/stored-scene';
import type { ShadingSpace } from '../space';
import { storeMatrix, storeStructs, writeStruct, type Values } from '../structs';
import type { Lighting, LightSource } from './lighting';
import type { StoredShadow } from './shadow-maps';
import type { Sky } from './sky';

/** The lighting of one frame, in the kernel. */
export interface StoredLighting {
  readonly address: number;
  readonly sky?: Sky;
  /** Whether anything blocks the environment or its key lights, so that probes are needed. */
  readonly isOccluded: boolean;
}

export interface Blockers {
  /** For each of the lights. */
  readonly shadows?: readonly (StoredShadow | undefined)[];
  readonly sky?: Sky;
}

export function storeLighting(
  arena: Arena,
  stored: StoredScene,
  space: ShadingSpace,
  lighting: Lighting,
  { shadows = [], sky }: Blockers,
): StoredLighting {
  const { environment, lights } = lighting;
  const keyLights = lights.slice(0, environment.keyLights.length);
  const grids = storeStructs(arena, structs.Grid, ...gridsAt(stored.retain(environment.nodes), environment.sizes));
  const address = storeStructs(arena, structs.Lighting, {
    toEnvironment: storeMatrix(arena, transpose(lighting.environmentToWorld)),
    reflections: grids,
    irradiance: grids + ROUGHNESS_LEVELS * structs.Grid.bytes,
    cones: grids + (ROUGHNESS_LEVELS + 1) * structs.Grid.bytes,
    albedos: storeStructs(arena, structs.Grid, ...gridsAt(stored.retain(albedoNodes), [ALBEDO_SIZE])),
    lights: storeStructs(arena, structs.Light, ...lights.map((light, i) => lightFields(light, space, shadows[i]))),
    lightCount: lights.length,
    keyLightCount: keyLights.length,
    broad: keyLights.map(({ isBroad }) => Number(isBroad)),
    unmapped: bitsOf(keyLights.map(({ isBroad }, i) => isBroad && !shadows[i])),
    sharpShadows: bitsOf(keyLights.map(({ isBroad }, i) => !isBroad && shadows[i])),
    hasLampShadows: shadows.slice(keyLights.length).some(Boolean),
    standsForPage: lighting.isStudio,
    sky: sky?.maps,
  });
  return { address, sky, isOccluded: Boolean(sky) || shadows.slice(0, keyLights.length).some(Boolean) };
}

const bitsOf = (flags: readonly unknown[]): number =>
  flags.reduce<number>((bits, flag, i) => (flag ? bits | (1 << i) : bits), 0);

function lightFields(
  light: LightSource,
  space: ShadingSpace,
  shadow: StoredShadow | undefined,
): Values<typeof structs.Light> {
  const { position, direction, color, radius, isBroad, range = Infinity, cone } = light;
  const coneScale = cone ? 1 / Math.max(Math.cos(cone[0]) - Math.cos(cone[1]), 1e-3) : 0;
  return {
    place: position ? [...transformPoint(space.fromWorld, position), 1] : direction,
    color: position ? scaleVector(color, space.radius ** -2) : color,
    axis: direction,
    coneScale,
    coneOffset: cone ? -Math.cos(cone[1]) * coneScale : 1,
    fade: (space.radius / range) ** 2,
    size: Math.sin(radius),
    shadowMaps: shadow?.address,
    shadowMapCount: shadow?.count,
    isBroad,
    hasPosition: position !== undefined,
  };
}

/** Lets the surfaces light each other. `camera` is any in this shading space. */
export async function bounceLight(
  arena: Arena,
  { kernel }: StoredScene,
  space: ShadingSpace,
  camera: number,
  { address, sky }: StoredLighting,
  signal?: AbortSignal,
): Promise<void> {
  if (!sky) return;
  const { exports, job } = kernel;
  const { maps, surfels, surfelCount, surfelArea } = sky;
  exports.colorSky(address, maps);
  await kernel.run('lightSurfels', surfelCount / SURFELS_IN_A_PIECE, [camera, address, surfels, surfelArea], signal);

  // Cells may be flatter than cubes, but not so flat that a sheet is spread over all of them.
  const scale = subtract(space.bounds.max, space.bounds.min).map(
    (side) => (BOUNCE_CELLS - 1) / Math.max(side / space.radius, 0.5),
  );
  const middle = (BOUNCE_CELLS + 1) / 2 + 0.137;
  const bounce = storeStructs(arena, structs.Bounce, {
    scale: [...scale, 1],
    offset: [middle, middle, middle],
    cells: arena.reserve(exports.bounceBytes()),
  });
  exports.bounceLight(job, camera, bounce, surfels, surfelCount);
  writeStruct(arena.heap, structs.Lighting, address, { bounce });
}
