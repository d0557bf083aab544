// Lays out the lattice on which assembly/probes.ts measures occlusion.

import type { View } from '@zb/geometry';
import type { Arena } from '@zb/runtime';
import * as structs from '../generated/structs';
import type { Kernel } from '../kernel';
import { storeStructs, writeStruct, type Values } from '../structs';
import type { StoredLighting } from './store-lighting';

/** The light is let into a room as the share of the sky that the eye sees, or that what it looks at sees, falls between these. */
const EYE_SKY_VIEW = [0.15, 0.45];
const PROBES_SKY_VIEW = [0.03, 0.15];

/** Face ids on a lattice over the picture. */
export interface Lattice {
  readonly columns: number;
  readonly rows: number;
  /** The address of the first id, and the bytes to the next one across and down. */
  readonly ids: number;
  readonly columnBytes: number;
  readonly rowBytes: number;
  /** In pixels: where the first one was seen, and how far apart they are. */
  readonly origin: readonly [x: number, y: number];
  readonly step: readonly [across: number, down: number];
}

/** Every so many pixels of a picture, which has `count` ids for each, the first of them seen at `place` within it. */
export function latticeWithin(
  view: View,
  step: number,
  ids: number,
  count: number,
  place: { x: number; y: number },
): Lattice {
  const [columns, rows] = [view.width, view.height].map((side) => Math.ceil(side / step));
  const columnBytes = 4 * count * step;
  return {
    columns,
    rows,
    ids,
    columnBytes,
    rowBytes: columnBytes * view.width,
    origin: [place.x, place.y],
    step: [step, step],
  };
}

export interface MeasuredProbes {
  readonly address: number;
  readonly fields: Values<typeof structs.Probes> & { readonly toLattice: readonly number[] };
}

export async function measureProbes(
  arena: Arena,
  kernel: Kernel,
  camera: number,
  lighting: StoredLighting,
  lattice: Lattice,
  hasGround: boolean,
  signal?: AbortSignal,
): Promise<MeasuredProbes> {
  const { columns, rows, ids, columnBytes, rowBytes, origin, step } = lattice;
  const count = (columns + 2) * (rows + 2);
  const fields = {
    toLattice: [1 / step[0], 1 / step[1], -origin[0] / step[0], -origin[1] / step[1]],
    columns,
    rows,
    planes: arena.allocate(6 * 4 * count + 16),
    planeBytes: 4 * count,
    values: arena.allocate(structs.Occlusion.bytes * count),
  };
  const address = storeStructs(arena, structs.Probes, fields);
  const band = storeStructs(arena, structs.Band, { camera, lighting: lighting.address, hasGround });
  await kernel.run('measureProbes', rows, [band, address, ids, columnBytes, rowBytes], signal);

  const halfway = arena.reserve(structs.Occlusion.bytes * count);
  await kernel.run('blurProbes', rows, [band, address, 1, fields.values, halfway], signal);
  await kernel.run('blurProbes', rows, [band, address, 0, halfway, fields.values], signal);

  const { sky } = lighting;
  const { skyViewAtEye, skyViewOfProbes } = kernel.exports;
  const fill = sky
    ? 1 - Math.min(ramp(skyViewAtEye(sky.maps, camera), EYE_SKY_VIEW), ramp(skyViewOfProbes(address), PROBES_SKY_VIEW))
    : 0;
  if (fill) await kernel.run('measureSsao', rows, [camera, address], signal);
  writeStruct(arena.heap, structs.Lighting, lighting.address, { fill });
  return { address, fields };
}

/** The same probes, for a picture of the same view that is so many times as wide and as high. */
export function rescaledProbes(arena: Arena, { fields }: MeasuredProbes, across: number, down: number): MeasuredProbes {
  const [x, y, ...offset] = fields.toLattice;
  const rescaled = { ...fields, toLattice: [x / across, y / down, ...offset] };
  return { address: storeStructs(arena, structs.Probes, rescaled), fields: rescaled };
}

function ramp(value: number, [from, to]: readonly number[]): number {
  const t = Math.min(Math.max((value - from) / (to - from), 0), 1);
  return t * t * (3 - 2 * t);
}
