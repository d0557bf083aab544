import type { Scene } from '@zb/geometry';

const MILLIMETRES = { mm: 1, cm: 10, m: 1000, in: 25.4 };

export type Unit = keyof typeof MILLIMETRES;
export const UNITS = Object.keys(MILLIMETRES) as readonly Unit[];

/** The model's unit: `--units`, or else what its file says. */
export function millimetresPerUnit({ metresPerUnit }: Scene, units: Unit | undefined): number | undefined {
  return units ? MILLIMETRES[units] : metresPerUnit && 1000 * metresPerUnit;
}
