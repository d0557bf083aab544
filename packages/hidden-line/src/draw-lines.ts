import type { Scene, View } from '@zb/geometry';
import { checkSignal, runSteps, runStepsSync, type Steps } from '@zb/geometry/internal';
import { DEFAULT_CREASE } from './edges/creases';
import { isDrawn, SLICE } from './edges/kinds';
import type { Model } from './model/model';
import type { DrawOptions } from './options';
import { withArcs } from './paths/arcs';
import { Chains } from './paths/chains';
import { orderForPen } from './paths/order';
import { lengthOf, type Drawing, type Path } from './paths/path';
import { HALF_PIXEL, tidy } from './paths/tidy';
import { Pens } from './pens';
import { prepare, solve } from './solve';
import { hatch } from './tone/hatch';
import { Work } from './work';

// In pixels, of which paper has five to the millimetre.
const HATCH_SPACING = 4;
const CAP_SPACING = 10;

/** The silhouettes, creases, boundaries and piercing curves of a scene, as paths that are ready for a pen. */
export function drawLines(scene: Scene, view: View, options: DrawOptions = {}): Drawing {
  return runStepsSync(drawScene(scene, view, options));
}

/** The same, but a signal stops it. */
export async function drawLinesAsync(
  scene: Scene,
  view: View,
  options: DrawOptions & { readonly signal?: AbortSignal } = {},
): Promise<Drawing> {
  await checkSignal(options?.signal);
  return runSteps(drawScene(scene, view, options), options?.signal);
}

function* drawScene(scene: Scene, view: View, options: DrawOptions): Steps<Drawing> {
  const warnings: string[] = [];
  const drawing = yield* drawModel(yield* prepare(scene, view, options, warnings), view, options);
  return warnings.length ? { ...drawing, warnings: [...warnings, ...(drawing.warnings ?? [])] } : drawing;
}

export function* drawModel(model: Model, view: View, options: DrawOptions): Steps<Drawing> {
  const { crease = DEFAULT_CREASE, hatchSpacing = HATCH_SPACING, light } = options;
  const { survey, lines, caps } = yield* solve(model, view, options, CAP_SPACING);
  const { sight } = survey;
  const pens = new Pens(model.scene, options.layers);
  const { groups } = pens;
  const work = new Work();

  const [visible, hidden, slices] = [new Chains(), new Chains(), new Chains()];
  yield* lines.forEachPiece((ends, isVisible, label, instance) => {
    if (!isDrawn(label, isVisible, options.hidden)) return;
    (label === SLICE ? slices : isVisible ? visible : hidden).add(ends, groups[instance]);
  });

  const fitsArcs = !sight.eye[3] && options.arcs !== false;
  function* finish(paths: readonly Path[]): Steps<Path[]> {
    const finished: Path[] = [];
    for (const ofOnePen of pens.byPen(paths)) {
      for (const path of yield* orderForPen(ofOnePen, work)) {
        finished.push(fitsArcs ? withArcs(path, crease) : path);
        if (work.spend(64 * path.points.length)) yield;
      }
    }
    return finished;
  }

  const outlines = yield* tidy(yield* visible.paths(sight, work), [], work);
  const drawing: { -readonly [Key in keyof Drawing]: Drawing[Key] } = {
    width: view.width,
    height: view.height,
    visible: yield* finish(outlines),
  };
  if (options.hidden) {
    drawing.hidden = yield* finish(yield* tidy(yield* hidden.paths(sight, work), outlines, work, HALF_PIXEL));
  }
  if (options.slices) drawing.slices = yield* finish(yield* tidy(yield* slices.paths(sight, work), outlines, work));
  if (options.hatch) {
    drawing.hatch = yield* finish(yield* hatch(survey, caps?.cover, { spacing: hatchSpacing, crease, light, groups }));
  }
  if (caps) {
    const strokes = caps.hatching.map(({ points, instance }) => ({ points, object: groups[instance] }));
    drawing.section = yield* finish(strokes.filter((stroke) => lengthOf(stroke) >= HALF_PIXEL));
    drawing.caps = caps.areas;
    drawing.warnings = caps.warnings;
  }
  if (pens.pens) drawing.pens = pens.pens;
  if (!sight.eye[3]) drawing.pixelSize = sight.pixel;
  return drawing;
}
