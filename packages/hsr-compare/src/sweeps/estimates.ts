// Sutherland, Sproull and Schumacker, "A characterization of ten hidden-surface algorithms", 1974. The estimates are
// as normalised in the book Computer Graphics and Geometric Modeling.

import type { CompareOptions } from '../measure/options';
import { createMethod } from '../methods';
import type { MethodName } from '../names';
import { measurePoints, resultAt, type SweepPoint } from './points';

export const POLYGONS_1974 = [100, 2500, 60_000] as const;

/** The Z-buffer's estimate does not grow, so the polygons must shrink as they multiply, and cover the same area. */
const SETTING = { side: 500, depthComplexity: 3 };

/** The first is the unit. */
const ESTIMATES: readonly Omit<EstimateRow, 'measured'>[] = [
  { algorithm: 'Depth sort', method: 'newell', estimated: [1, 10, 507] },
  { algorithm: 'Z-buffer', method: 'zbuffer-reference', estimated: [54, 54, 54] },
  { algorithm: 'Watkins', method: 'spanning', estimated: [3, 21, 457] },
  { algorithm: 'Warnock', method: 'warnock', estimated: [11, 64, 307] },
];

/** The figures are for 100, 2,500 and 60,000 polygons, with the depth sort at 100 as 1. */
export interface EstimateRow {
  readonly algorithm: string;
  /** The method that stands for it. */
  readonly method: MethodName;
  readonly estimated: readonly number[];
  /** Null where the method, or the unit, did not finish. */
  readonly measured: readonly (number | null)[];
}

export interface Estimates {
  /** The frame time that counts as 1. */
  readonly unitMs: number | null;
  readonly rows: readonly EstimateRow[];
  readonly points: readonly SweepPoint[];
}

/** Measures the four algorithms that have an estimate from 1974, at the same numbers of polygons. */
export async function compareWith1974(options: CompareOptions = {}): Promise<Estimates> {
  const workloads = POLYGONS_1974.map((triangles) => ({ ...SETTING, triangles }));
  const methods = ESTIMATES.map(({ method }) => createMethod(method));
  const points = await measurePoints('1974', workloads, methods, options);
  const unitMs = points[0].methods[0].medianMs;
  const rows = ESTIMATES.map((row) => ({
    ...row,
    measured: workloads.map((_, i) => {
      const medianMs = points[i] && resultAt(points[i], row.method)?.medianMs;
      return medianMs && unitMs ? medianMs / unitMs : null;
    }),
  }));
  return { unitMs, rows, points };
}
