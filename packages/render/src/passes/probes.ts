// Shadows and ambient occlusion, measured on a lattice of the picture.

import { SAMPLE_PLACES } from '@zb/geometry/internal';
import type { Arena } from '@zb/runtime';
import {
  detailFor,
  latticeWithin,
  measureProbes,
  previewProbes,
  type Lattice,
  type MeasuredProbes,
  type Shot,
} from '@zb/shading/internal';
import { addressOf } from '../address';
import { CASTS_NONE, SOLID_IN_SHADOWS } from '../opacity';
import type { LitSubject } from '../subject';
import { SEE_THROUGH, type SampledBand } from './samples';
import { solveVisibility } from './visibility';

export function probesPass(arena: Arena, subject: LitSubject, shot: Shot, first: SampledBand): Promise<MeasuredProbes> {
  return subject.pass(
    'probes',
    () => placeProbes(arena, subject, shot, first),
    (probes) => previewProbes(arena.heap, probes),
  );
}

async function placeProbes(arena: Arena, subject: LitSubject, shot: Shot, first: SampledBand): Promise<MeasuredProbes> {
  const { pose, view, stored, signal } = subject;
  const { probeStep } = detailFor(view, stored.faces);
  // Mostly the samples hold all that the probes lie on.
  const isWhole = first.rows === view.height && !pose.shows(SEE_THROUGH, CASTS_NONE);
  const lattice = isWhole
    ? latticeWithin(view, probeStep, first.ids, first.count, SAMPLE_PLACES[first.count][0])
    : await solveLattice(arena, subject, probeStep);
  return measureProbes(arena, stored.kernel, shot.camera, shot.lighting, lattice, shot.hasGround ?? false, signal);
}

async function solveLattice(arena: Arena, subject: LitSubject, probeStep: number): Promise<Lattice> {
  const { prepared, view, sizes, signal } = subject;
  const [columns, rows] = [view.width, view.height].map((side) => Math.ceil(side / probeStep));
  const step = [view.width / columns, view.height / rows] as const;
  const small = { ...view, width: columns, height: rows };
  const { lineWidth = 1.5, pointSize = 4 } = sizes;
  const scaled = { ...subject, sizes: { lineWidth: lineWidth / step[0], pointSize: pointSize / step[0] } };
  const { ids } = await solveVisibility(scaled, await prepared.zBuffer(signal), small, {
    solidFrom: SOLID_IN_SHADOWS,
    without: CASTS_NONE,
  });
  return {
    columns,
    rows,
    ids: addressOf(arena, ids),
    columnBytes: 4,
    rowBytes: 4 * columns,
    origin: [step[0] / 2, step[1] / 2],
    step,
  };
}
