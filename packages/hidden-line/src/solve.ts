import type { Scene, View } from '@zb/geometry';
import {
  checkSceneInSteps,
  checkSection,
  checkView,
  hiddenInSteps,
  mapInSteps,
  sectionInset,
  type Steps,
  withoutHidden,
} from '@zb/geometry/internal';
import { addFeatures } from './edges/features';
import { SECTION } from './edges/kinds';
import { addPiercings } from './edges/piercing';
import { addSlices } from './edges/slices';
import { modelOf, type Model } from './model/model';
import { checkOptions, fail, type DrawOptions } from './options';
import { capsOf, type Caps } from './section/caps';
import { outlinesOf } from './section/outline';
import { Sight } from './sight';
import { Lines } from './visibility/lines';
import { hideLines } from './visibility/roberts';
import { survey, type Survey } from './visibility/survey';
import { Work } from './work';

/** Checks a scene and the options, and prepares the parts that they leave. */
export function* prepare(
  scene: Scene,
  view: View | undefined,
  options: DrawOptions,
  warnings: string[] = [],
): Steps<Model> {
  checkOptions(options);
  yield* checkSceneInSteps(scene);
  if (view) checkView(view);
  const { hidden, transforms } = view ?? {};
  if ([hidden, transforms].some((list) => list && list.length !== scene.instances.length)) {
    fail("A view's hidden and transforms must each have an entry for every instance.");
  }
  const unnamed = yield* hiddenInSteps(scene, options, (message) => warnings.push(message));
  const moved =
    transforms && (yield* mapInSteps(scene.instances, (instance, i) => ({ ...instance, transform: transforms[i] })));
  const left = withoutHidden(
    moved ? { ...scene, instances: moved } : scene,
    unnamed ? unnamed.map((byte, i) => byte || (hidden?.[i] ?? 0)) : hidden,
  );
  if (moved) yield* checkSceneInSteps(left);
  return yield* modelOf(left, options);
}

export interface Solved {
  readonly survey: Survey;
  /** Labelled by their kinds. */
  readonly lines: Lines;
  readonly caps?: Caps;
}

/** Finds a model's lines in a view, and what is hidden of each. `capSpacing` is that of a section's hatching, in pixels. */
export function* solve(model: Model, view: View, options: DrawOptions, capSpacing?: number): Steps<Solved> {
  const { crease, hidden = false } = options;
  if (options.section && view.clipPlane) fail("Give either a section or the view's clip plane, not both.");
  const section = options.section && checkSection(options.section);
  const clipPlane = section ? (yield* sectionInset(model.scene))(section) : view.clipPlane;
  const sight = new Sight({ ...view, clipPlane });
  const work = new Work(model.triangles);
  const surveyed = yield* survey(model, sight, hidden, work);

  const lines = new Lines(surveyed);
  yield* addFeatures(lines, surveyed, crease, hidden);
  yield* addPiercings(lines, surveyed, hidden);
  yield* addSlices(lines, surveyed, options);
  const outlines = clipPlane ? yield* outlinesOf(model, section ?? clipPlane, clipPlane, work) : [];
  for (const { sides } of outlines) {
    yield* work.over(sides.length, (start, end) => {
      for (const { from, to, instance } of sides.slice(start, end)) {
        lines.ends.set([...from, ...to]);
        lines.add(SECTION, instance, hidden, sight.frustum);
      }
    });
  }
  const caps = section && (yield* capsOf(outlines, section, surveyed, capSpacing));
  yield* hideLines(lines, surveyed, caps?.cover);
  return { survey: surveyed, lines, caps };
}
