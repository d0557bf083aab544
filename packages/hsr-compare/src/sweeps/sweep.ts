import { ZbError } from '@zb/geometry';
import { checkChoice } from '@zb/geometry/internal';
import type { ComparedMethod, CompareOptions } from '../measure/options';
import { findCrossovers, growthOf, type Crossover, type Growth, type Series } from './growth';
import { measurePoints, resultAt, type SweepPoint, type Workload } from './points';

export const SWEEP_NAMES = ['triangles', 'resolution', 'depth'] as const;
export type SweepName = (typeof SWEEP_NAMES)[number];

const BASE: Workload = { triangles: 2048, side: 512, depthComplexity: 4 };

interface Axis {
  readonly varies: keyof Workload;
  readonly values: readonly number[];
  /** What growth is measured against. */
  readonly x: (point: Workload) => number;
}

const AXES: Readonly<Record<SweepName, Axis>> = {
  triangles: { varies: 'triangles', values: [64, 256, 1024, 4096, 16384, 65536], x: ({ triangles }) => triangles },
  resolution: { varies: 'side', values: [64, 128, 256, 512, 1024], x: ({ side }) => side * side },
  depth: { varies: 'depthComplexity', values: [1, 2, 4, 8, 16, 32], x: ({ depthComplexity }) => depthComplexity },
};

export interface SweepOptions extends CompareOptions {
  /** Rising values of what the sweep varies: triangles, the picture's side, or the depth complexity. */
  readonly values?: readonly number[];
  /** What it holds still. Default: 2,048 triangles, a side of 512, a depth complexity of 4. */
  readonly base?: Partial<Workload>;
}

export interface Sweep {
  readonly name: SweepName;
  /** `x` is the triangles, the pixels or the measured depth complexity. */
  readonly points: readonly (SweepPoint & { readonly x: number })[];
  readonly growth: readonly Growth[];
  readonly crossovers: readonly Crossover[];
}

/** Shows how the time of a frame grows with one thing, while the other two stay as they are. */
export async function runSweep(
  name: SweepName,
  methods: readonly ComparedMethod[],
  options: SweepOptions = {},
): Promise<Sweep> {
  checkChoice('sweep', name, SWEEP_NAMES);
  const axis = AXES[name];
  const { values = axis.values, base } = options;
  if (values.length === 0 || values.some((value, i) => i > 0 && !(value > values[i - 1]))) {
    throw new ZbError('invalid-option', "A sweep's values must be one or more numbers in rising order.");
  }
  const { triangles = BASE.triangles, side = BASE.side, depthComplexity = BASE.depthComplexity } = base ?? {};
  const workloads = values.map((value) => ({ triangles, side, depthComplexity, [axis.varies]: value }));
  const measured = await measurePoints(name, workloads, methods, options);
  const points = measured.map((point) => ({ x: axis.x(point), ...point }));
  const series = seriesOf(points);
  return { name, points, growth: series.map(growthOf), crossovers: findCrossovers(series) };
}

export function seriesOf(points: Sweep['points']): Series[] {
  return points[0].methods.map(({ name, tunes }) => ({
    name,
    tunes,
    samples: points.flatMap((point) => {
      const { medianMs = null, quartilesMs } = resultAt(point, name) ?? {};
      return medianMs !== null && quartilesMs ? [{ x: point.x, medianMs, quartilesMs }] : [];
    }),
  }));
}
