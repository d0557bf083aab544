import { ZbError } from '@zb/geometry';
import { checkImageSize } from '@zb/geometry/internal';
import { compareMethods } from '../measure/compare';
import { checkMethods, settle, type ComparedMethod, type CompareOptions } from '../measure/options';
import type { MethodResult } from '../measure/result';
import { scatteredCubes } from './cubes';

const MAX_TRIANGLES = 20_000_000;

export interface Workload {
  readonly triangles: number;
  /** The width and the height of the picture, in pixels. */
  readonly side: number;
  /** How many triangles cover a pixel, on average. */
  readonly depthComplexity: number;
}

/** Its `depthComplexity` is the one that was measured, not the one that was asked for. */
export interface SweepPoint extends Workload {
  /** Without those that dropped out at an earlier point. */
  readonly methods: readonly MethodResult[];
}

/** Compares methods on ever larger workloads. A method that does not finish one is not tried on the next. */
export async function measurePoints(
  name: string,
  workloads: readonly Workload[],
  methods: readonly ComparedMethod[],
  options: CompareOptions,
): Promise<SweepPoint[]> {
  const settings = settle(options);
  checkMethods(methods);
  workloads.forEach(checkWorkload);

  const points: SweepPoint[] = [];
  let left = methods;
  for (const { triangles, side, depthComplexity } of workloads) {
    if (left.length === 0) break;
    settings.signal?.throwIfAborted();
    const { scene, camera } = await scatteredCubes(triangles, depthComplexity, settings.signal);
    const sweep = { name, point: points.length + 1, points: workloads.length };
    const comparison = await compareMethods(scene, { camera, width: side, height: side }, left, {
      ...settings,
      onProgress: (progress) => settings.onProgress?.({ ...progress, sweep }),
    });
    points.push({ triangles, side, depthComplexity: comparison.depthComplexity, methods: comparison.methods });
    left = left.filter((_, i) => comparison.methods[i].status === 'ok');
  }
  return points;
}

export function resultAt({ methods }: SweepPoint, name: string): MethodResult | undefined {
  return methods.find((result) => result.name === name);
}

function checkWorkload({ triangles, side, depthComplexity }: Workload): void {
  checkImageSize(side, side);
  if (!(Number.isInteger(triangles) && triangles > 0 && triangles <= MAX_TRIANGLES)) {
    throw new ZbError('invalid-option', `A sweep takes 1 to ${MAX_TRIANGLES} whole triangles, not ${triangles}.`);
  }
  // However large it is, a cube covers a pixel once.
  if (!(depthComplexity > 0 && depthComplexity <= triangles / 8)) {
    throw new ZbError(
      'invalid-option',
      `With ${triangles} triangles the depth complexity must be above 0 and at most ${triangles / 8}, not ${depthComplexity}.`,
    );
  }
}
