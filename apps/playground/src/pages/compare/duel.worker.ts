import type { Counters, Scene, View, Visibility } from '@zb/geometry';
import { Judge } from '@zb/hsr-compare';
import { createDevice } from '@zb/render';
import { shade, type Image } from '@zb/shading';
import { keepLast } from '../../jobs/keep';
import { serve } from '../../jobs/serve';
import { frame } from '../../stage/frame';
import type { Pose, StageInput } from '../../stage/shot';
import { markWrong, revealingWipe } from './wrong';
import { createContender } from './create';
import type { Contender } from './methods';

export interface DuelInput extends StageInput {
  readonly left: Contender;
  readonly right: Contender;
}

export interface Score {
  readonly method: Contender;
  readonly prepareMs: number;
  readonly solveMs: number;
  readonly bytes?: number;
  readonly counters: Counters;
  /** Once the camera rests. */
  readonly wrongPixels?: number;
}

export interface DuelResult {
  readonly pose: Pose;
  readonly scores: readonly Score[];
  readonly leftImage: Image;
  readonly rightImage: Image;
  readonly leftMarks?: Image;
  readonly rightMarks?: Image;
  /** Where a wipe showed the wrong pixels, when the camera last rested. */
  readonly wipe?: number;
}

interface Corner {
  solve(view: View): Promise<{ visibility: Visibility; score: Score }>;
  dispose(): void;
}

async function prepareCorner(scene: Scene, method: Contender): Promise<Corner> {
  const contender = await createContender(method);
  const start = performance.now();
  const solver = await contender.prepare(scene);
  const prepareMs = performance.now() - start;
  return {
    dispose: () => solver.dispose(),
    async solve(view) {
      const start = performance.now();
      const { visibility, counters, bytes } = await solver.solve(view);
      return { visibility, score: { method, prepareMs, solveMs: performance.now() - start, bytes, counters } };
    },
  };
}

/** A first frame times the compiler as much as the method, so quick ones are solved again before the score stands. */
const WARM_ROUNDS = 2;
const QUICK_MS = 200;

const device = createDevice();
const [leftCorner, rightCorner] = [keepLast(prepareCorner), keepLast(prepareCorner)];

serve<DuelInput, DuelResult>(async (input, { send, rest, signal }) => {
  const { scene, view, pose } = frame(input);
  const corners = [await leftCorner(scene, input.left), await rightCorner(scene, input.right)];
  let [left, right] = [await corners[0].solve(view), await corners[1].solve(view)];
  // One sample and no occlusion, so that the picture shows the method's answer and nothing else.
  const light = (visibility: Visibility): Promise<Image> =>
    shade(scene, view, visibility, { device, occlusion: false });
  const [leftImage, rightImage] = [await light(left.visibility), await light(right.visibility)];
  send({ pose, scores: [left.score, right.score], leftImage, rightImage, leftMarks: undefined, rightMarks: undefined });

  await rest();
  for (let round = 0; round < WARM_ROUNDS && left.score.solveMs + right.score.solveMs < QUICK_MS; round++) {
    [left, right] = [await corners[0].solve(view), await corners[1].solve(view)];
  }
  const judge = await Judge.create(scene, view, { signal });
  const verdicts = [left, right].map(({ visibility }) => judge.check(visibility));
  const [leftMarks, rightMarks] = verdicts.map(markWrong);
  send({
    scores: [left, right].map(({ score }, i) => ({ ...score, wrongPixels: verdicts[i].wrongPixels })),
    leftMarks,
    rightMarks,
    wipe: revealingWipe(verdicts[0], verdicts[1]),
  });
});
