// Lays out what assembly/occluders.ts and assembly/sky-maps.ts work on.

import { transformHomogeneous, transpose, type Plane } from '@zb/math';
import { Arena } from '@zb/runtime';
import { Occluders, SkyMaps, Surfel } from '../generated/structs';
import { SKY_AXES } from '../layout';
import type { StoredScene } from '../scene/stored-scene';
import type { ShadingSpace } from '../space';
import { readNumber, storeStructs } from '../structs';
import type { Detail } from './detail';

const MAX_OCCLUDERS = 2 ** 16;

/** The occluders' cells in a unit of shading space, for each texel of a map's side. A cell is then about a texel. */
const DENSITY = 0.6;
const MIN_DENSITY = 8;

/** Past this area, as in a heap of large sheets, the maps shrink so that drawing them takes no longer. */
const MAX_AREA = 200;

/** What blocks the environment. It holds for as long as the scene does not move. */
export interface Sky {
  readonly maps: number;
  readonly surfels: number;
  readonly surfelCount: number;
  readonly surfelArea: number;
}

export interface Casters {
  /** A byte for each instance, not 0 for those that block no light. */
  readonly hidden?: Uint8Array;
  readonly clipPlane?: Plane;
  readonly detail: Detail;
}

/** `camera` is any in this shading space. Gives nothing if nothing blocks light. */
export async function drawSky(
  arena: Arena,
  stored: StoredScene,
  space: ShadingSpace,
  camera: number,
  casters: Casters,
  signal?: AbortSignal,
): Promise<Sky | undefined> {
  const { kernel, device } = stored;
  const { mapSide, surfelPairs } = casters.detail;
  const scratch = new Arena(device.heap);
  try {
    const occluders = await gather(scratch, stored, space, camera, casters, signal);
    const area = readNumber(device.heap, Occluders, occluders, 'area');
    if (!(area > 0)) return undefined;

    const mapTexels = 4 * Math.max(Math.ceil((mapSide ** 2 / 4) * Math.min(MAX_AREA / area, 1)), 64);
    const maps = storeStructs(arena, SkyMaps, {
      groups: arena.allocate(kernel.exports.skyGroupBytes()),
      heights: arena.reserve(4 * SKY_AXES * mapTexels + 16),
      mapTexels,
      axes: arena.store(axes()),
    });
    const bytes = 16 * (readNumber(device.heap, Occluders, occluders, 'vertexCount') + 4);
    await kernel.run('drawSkyMap', SKY_AXES, [maps, occluders, scratch.reserve(device.threads * bytes), bytes], signal);
    const surfels = arena.allocate(2 * surfelPairs * Surfel.bytes);
    kernel.exports.placeSurfels(kernel.job, occluders, surfels, surfelPairs);
    return { maps, surfels, surfelCount: 2 * surfelPairs, surfelArea: area / surfelPairs };
  } finally {
    scratch.free();
  }
}

/** Tries coarser grids until the occluders fit. */
async function gather(
  arena: Arena,
  stored: StoredScene,
  space: ShadingSpace,
  camera: number,
  casters: Casters,
  signal?: AbortSignal,
): Promise<number> {
  const { firstIds } = stored.faces;
  const { hidden = new Uint8Array((firstIds.length - 1) / 3), clipPlane } = casters;
  const triangles = hidden.reduce((sum, isHidden, i) => sum + (isHidden ? 0 : firstIds[i + 1] - firstIds[i]), 0);
  const capacity = Math.min(5 * triangles + 8, MAX_OCCLUDERS);
  const slots = 2 ** Math.ceil(Math.log2(2 * capacity));
  for (let density = DENSITY * casters.detail.mapSide; ;) {
    arena.free();
    const occluders = storeStructs(arena, Occluders, {
      clipPlane:
        clipPlane && transformHomogeneous(transpose(space.toWorld), clipPlane).map((value) => value / space.radius),
      density,
      hidden: arena.store(hidden),
      table: arena.allocate(8 * slots),
      tableMask: slots - 1,
      vertices: arena.reserve(16 * capacity),
      triangles: arena.reserve(16 * capacity),
      capacity,
    });
    await stored.kernel.run('gatherOccluders', 0, [camera, occluders], signal);
    const done = readNumber(arena.heap, Occluders, occluders, 'trianglesSeen') / triangles;
    // Large triangles survive any grid. If they alone are too many, the first of them stand for all.
    if (!(done < 1) || density < MIN_DENSITY) return occluders;
    density *= Math.min(Math.max(0.9 * Math.sqrt(done), 0.4), 0.8);
  }
}

/** Evenly over a hemisphere, by the golden angle. */
function axes(): Float32Array {
  const vectors = new Float32Array(4 * SKY_AXES);
  for (let i = 0; i < SKY_AXES; i++) {
    const [y, angle] = [(i + 0.5) / SKY_AXES, i * Math.PI * (3 - Math.sqrt(5))];
    vectors.set([Math.sqrt(1 - y * y) * Math.cos(angle), y, Math.sqrt(1 - y * y) * Math.sin(angle)], 4 * i);
  }
  return vectors;
}
