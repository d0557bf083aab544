import type { EnvironmentMap } from '@zb/geometry';
import { runSteps } from '@zb/geometry/internal';
import { Arena } from '@zb/runtime';
import { Grid, Sphere } from '../generated/structs';
import type { Kernel } from '../kernel';
import { ROUGHNESS_LEVELS } from '../layout';
import { storeStructs, writeStruct, type Values } from '../structs';
import { splitEnvironment, type KeyLight } from './key-lights';

/** An environment, ready to light any scene on any device. */
export interface PrefilteredEnvironment {
  readonly keyLights: readonly KeyLight[];
  /** The nodes of its grids, end to end: one for each roughness, then the irradiance, then the cones. */
  readonly nodes: Float32Array;
  readonly sizes: readonly number[];
}

/** About the cone that one end of an axis of the sky maps stands for. */
const CONE_ALPHA = 0.3;
const SMOOTH_SIZE = 16;
const MAX_TREE_SIZE = 256;
const QUARTERS_BYTES = 128;

export async function prefilter(
  kernel: Kernel,
  map: EnvironmentMap,
  maxLights: number,
  signal?: AbortSignal,
): Promise<PrefilteredEnvironment> {
  const arena = new Arena(kernel.device.heap);
  try {
    return await blur(kernel, arena, map, maxLights, signal);
  } finally {
    arena.free();
  }
}

export const gridBytes = (size: number): number => 16 * (size + 2) ** 2;

/** The structs for grids of these sizes that lie end to end. */
export function gridsAt(address: number, sizes: readonly number[]): Values<typeof Grid>[] {
  return sizes.map((size) => ({
    size: [size, size],
    rowBytes: 16 * (size + 1),
    nodes: (address += gridBytes(size)) - gridBytes(size),
  }));
}

async function blur(
  kernel: Kernel,
  arena: Arena,
  map: EnvironmentMap,
  maxLights: number,
  signal?: AbortSignal,
): Promise<PrefilteredEnvironment> {
  const { lights, rest } = await runSteps(splitEnvironment(map, maxLights), signal);
  const sharpSize = Math.max(2 ** Math.floor(Math.log2(rest.width)) / 2, 2 * SMOOTH_SIZE);
  const treeSize = Math.min(sharpSize, MAX_TREE_SIZE);
  const sizeFor = (level: number): number =>
    level ? Math.max(treeSize >> level, (level < 4 ? 2 : 1) * SMOOTH_SIZE) : sharpSize;
  const sizes = [...Array.from({ length: ROUGHNESS_LEVELS }, (_, level) => sizeFor(level)), SMOOTH_SIZE, SMOOTH_SIZE];
  const bytes = sizes.reduce((sum, size) => sum + gridBytes(size), 0);
  const nodes = arena.allocate(bytes);
  const grids = storeStructs(arena, Grid, ...gridsAt(nodes, sizes));
  const sphere = storeStructs(arena, Sphere, {
    pixels: arena.store(rest.data),
    width: rest.width,
    height: rest.height,
    sharp: grids,
    tree: arena.reserve(((treeSize ** 2 - 1) / 3) * QUARTERS_BYTES),
    depth: Math.log2(treeSize),
  });
  const blurInto = (index: number, alpha: number): Promise<void> =>
    kernel.run(
      'blurSphere',
      sizes[index] + 1,
      [sphere, grids + index * Grid.bytes, Math.max(alpha, 1 / treeSize)],
      signal,
    );

  await kernel.run('resampleSphere', sharpSize + 1, [sphere], signal);
  kernel.exports.buildSphereTree(sphere);
  for (let level = 1; level < ROUGHNESS_LEVELS; level++) await blurInto(level, (level / (ROUGHNESS_LEVELS - 1)) ** 2);
  writeStruct(arena.heap, Sphere, sphere, { leavesKeyLightsOut: true });
  kernel.exports.buildSphereTree(sphere);
  await blurInto(ROUGHNESS_LEVELS, 1);
  await blurInto(ROUGHNESS_LEVELS + 1, CONE_ALPHA);
  return { keyLights: lights, nodes: new Float32Array(arena.heap.buffer, nodes, bytes / 4).slice(), sizes };
}
