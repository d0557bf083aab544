import { triangleCount, type Budget, type Scene, type View, type Visibility } from '@zb/geometry';
import { Judge, type Verdict } from '../judge/judge';
import { pause } from '../pause';
import { Contestant } from './contestant';
import { measureDepthComplexity } from './depth-complexity';
import {
  checkMethods,
  settle,
  type ComparedMethod,
  type CompareOptions,
  type Progress,
  type Settings,
} from './options';
import type { MethodResult } from './result';
import { sum } from './statistics';

export interface Picture {
  readonly visibility: Visibility;
  /** Null without a reference. */
  readonly verdict: Verdict | null;
}

export interface Comparison {
  readonly scene: Scene;
  readonly view: View;
  readonly budget: Required<Budget>;
  readonly triangles: number;
  /** How many triangles cover a pixel, on average over the whole picture. */
  readonly depthComplexity: number;
  /** The pixels at which the ray caster sees a face. Null if nothing was judged. */
  readonly coveredPixels: number | null;
  /** In the order given. */
  readonly methods: readonly MethodResult[];
  /** By name, for the methods that finished. They are the caller's to keep. */
  readonly pictures: ReadonlyMap<string, Picture>;
}

/** Measures methods on one view of one scene. One that passes its budget or throws is reported, and the others go on. */
export async function compareMethods(
  scene: Scene,
  view: View,
  methods: readonly ComparedMethod[],
  options: CompareOptions = {},
): Promise<Comparison> {
  const settings = settle(options);
  checkMethods(methods);
  settings.signal?.throwIfAborted();
  // This comes first, so that a bad scene or view is the caller's error and is not blamed on each method.
  const depthComplexity = await measureDepthComplexity(scene, view, settings.signal);

  const contestants = methods.map((method) => new Contestant(method, view, settings));
  await race(scene, contestants, settings);

  // Judging comes last: it would warm the ray caster's code before that is timed.
  let judge: Judge | undefined;
  const pictures = new Map<string, Picture>();
  for (const { method, visibility } of contestants) {
    if (!visibility) continue;
    if (settings.reference === 'raycast') {
      await announce('judge', method, settings);
      judge ??= await Judge.create(scene, view, settings);
    }
    pictures.set(method.name, { visibility, verdict: (await judge?.checkAsync(visibility, settings)) ?? null });
  }

  const results = contestants.map((contestant): MethodResult => {
    const { wrongPixels = null, excusedPixels = null } = pictures.get(contestant.method.name)?.verdict ?? {};
    return { ...contestant.result(), wrongPixels, excusedPixels };
  });
  return {
    scene,
    view,
    budget: settings.budget,
    triangles: sum(scene.instances.map(({ mesh }) => triangleCount(mesh))),
    depthComplexity,
    coveredPixels: judge?.coveredPixels ?? null,
    methods: results,
    pictures,
  };
}

async function race(scene: Scene, contestants: readonly Contestant[], settings: Settings): Promise<void> {
  const round = async (stage: Progress['stage'], run: (contestant: Contestant) => Promise<void>): Promise<void> => {
    for (const contestant of contestants.filter(({ isRunning }) => isRunning)) {
      await announce(stage, contestant.method, settings);
      await run(contestant);
    }
  };
  try {
    await round('prepare', (contestant) => contestant.prepare(scene));
    await round('warm-up', (contestant) => contestant.warmUp());
    // A frame of each in turn, so that all meet the same noise.
    while (contestants.some(({ isRunning }) => isRunning)) await round('frame', (contestant) => contestant.timeFrame());
  } finally {
    for (const contestant of contestants) contestant.retire();
  }
}

async function announce(stage: Progress['stage'], { name }: ComparedMethod, settings: Settings): Promise<void> {
  settings.onProgress?.({ stage, method: name });
  await pause(settings.signal);
}
