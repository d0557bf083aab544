// What the centre of each pixel sees.

import type { Solver, View, Visibility } from '@zb/geometry';
import { inPieces, runSteps, SAMPLE_PLACES } from '@zb/geometry/internal';
import { Arena } from '@zb/runtime';
import { colorIds } from '@zb/shading';
import { findSolid, type StoredScene } from '@zb/shading/internal';
import { hasMarks, Marks } from '../marks/marks';
import { HAS_ALPHA, SOLID_IN_MAPS } from '../opacity';
import type { Subject } from '../subject';
import { fragmentLists } from './fragments';

interface VisibilityOptions {
  /** The least alpha at which a surface counts. */
  readonly solidFrom: number;
  /** Leaves out the instances that have one of these flags of opacity.ts. */
  readonly without?: number;
  /** Leaves out lines, points and section caps. */
  readonly trianglesOnly?: boolean;
}

export function visibilityPass(subject: Subject): Promise<Visibility> {
  const { prepared, view, signal, pass } = subject;
  const solve = async (): Promise<Visibility> =>
    solveVisibility(subject, await prepared.solver(signal), view, { solidFrom: SOLID_IN_MAPS });
  return pass('visibility', solve, ({ width, height, ids }) =>
    colorIds({ width, height, data: ids.map((id) => id & 0xffffff) }),
  );
}

/** The solver owns the result until its next solve. */
export async function solveVisibility(
  subject: Subject,
  solver: Solver,
  view: View,
  options: VisibilityOptions,
): Promise<Visibility> {
  const { prepared, pose, section, stored, sizes, signal } = subject;
  const { solidFrom, without = 0, trianglesOnly } = options;
  const { visibility } = await solver.solve({ ...view, hidden: pose.without(HAS_ALPHA | without) }, { signal });

  const sampling = { top: 0, rows: view.height, places: SAMPLE_PLACES[1] };
  const marks =
    !trianglesOnly && hasMarks(prepared.faces)
      ? new Marks(pose.scene, prepared.faces, view, sampling, sizes)
      : undefined;
  if (marks) await runSteps(marks.draw(visibility, pose.hidden), signal);
  if (section && !trianglesOnly) await runSteps(section.caps.paint(view, visibility), signal);
  if (!stored || !pose.shows(HAS_ALPHA, without)) return visibility;

  const arena = new Arena(prepared.device.heap);
  try {
    const pixels = view.width * view.height;
    const opaqueDepth = arena.heap.lastingView(Float32Array, arena.adopt(arena.heap.reserveFor(4 * pixels)), pixels);
    const copy = (start: number, end: number): void =>
      opaqueDepth().set(marks?.hidingDepth(visibility, start, end) ?? visibility.depth.subarray(start, end), start);
    await runSteps(inPieces(pixels, copy), signal);
    await addSolid(
      { ...subject, stored },
      { ...view, hidden: pose.only(HAS_ALPHA, without) },
      visibility,
      opaqueDepth(),
      solidFrom,
    );
  } finally {
    arena.free();
  }
  return visibility;
}

/** Lays over a visibility the see-through surfaces that have enough alpha. */
async function addSolid(
  subject: Subject & { readonly stored: StoredScene },
  view: View,
  visibility: Visibility,
  opaqueDepth: Float32Array,
  solidFrom: number,
): Promise<void> {
  const { stored, signal } = subject;
  for await (const lists of fragmentLists(subject, view, { opaqueDepth }, { count: 0 })) {
    const solid = await findSolid(stored.kernel, view, lists, lists.addresses, solidFrom, signal);
    const [fragmentIds, fragmentDepths] = lists.read();
    const { ids, depth } = visibility;
    for (let i = 0, pixel = lists.top * view.width; i < solid.length; i++, pixel++) {
      if (solid[i] < 0) continue;
      ids[pixel] = fragmentIds[solid[i]];
      depth[pixel] = fragmentDepths[solid[i]];
    }
  }
}
