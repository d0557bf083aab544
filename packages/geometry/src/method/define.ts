import type { View } from '../camera/view';
import { checkSceneInSteps } from '../scene/check';
import type { Scene } from '../scene/scene';
import { inPieces, runSteps, type Steps } from '../steps';
import type { Trace } from '../trace/step';
import { Meter } from './meter';
import type { Counters, Method, PrepareOptions, Visibility } from './method';
import { arePlacedAlike, placedScene } from './placing';
import { createSolver } from './solver';

/** One picture to solve. */
export interface Frame {
  /** With the transforms that the view asked for. What it hides has shrunk to a point. */
  readonly scene: Scene;
  readonly view: View;
  /** To be filled in. It starts as background. */
  readonly visibility: Visibility;
  readonly meter: Meter;
  readonly trace?: Trace;
}

/** Either function may be a generator. A signal is heard wherever it yields. */
export interface Algorithm<Prepared> extends Pick<Method, 'name' | 'space'> {
  /** Runs again for a view that hides or moves instances. */
  readonly prepare?: (scene: Scene, meter: Meter) => Steps<Prepared> | Prepared;
  readonly solve: (frame: Frame, prepared: Prepared) => Steps<Counters> | Counters;
}

interface Preparation<Prepared> {
  readonly scene: Scene;
  readonly meter: Meter;
  readonly prepared: Prepared;
}

/** Makes a `Method` of plain functions. It checks their input, reuses the visibility, and applies the mask. */
export function defineMethod<Prepared = undefined>({ name, space, prepare, solve }: Algorithm<Prepared>): Method {
  async function prepareFor(scene: Scene, { budget, signal }: PrepareOptions = {}): Promise<Preparation<Prepared>> {
    const meter = new Meter(budget);
    return { scene, meter, prepared: (await finish(prepare?.(scene, meter), signal)) as Prepared };
  }

  return {
    name,
    space,
    async prepare(original, options) {
      await runSteps(checkSceneInSteps(original), options?.signal);
      let last = await prepareFor(original, options);
      let visibility: Visibility | undefined;

      return createSolver(original, {
        async solve(asked, { budget, trace, signal }) {
          const scene = await runSteps(placedScene(original, asked), signal);
          const view = scene === original ? asked : { ...asked, hidden: undefined, transforms: undefined };
          if (prepare && !(await runSteps(arePlacedAlike(scene, last.scene), signal)))
            last = await prepareFor(scene, { budget, signal });
          const meter = new Meter(budget);
          meter.hold(last.meter.heldBytes);
          visibility = await runSteps(cleared(visibility, view), signal);
          const counters = await finish(solve({ scene, view, visibility, meter, trace }, last.prepared), signal);
          if (view.mask) await runSteps(applyMask(visibility, view.mask), signal);
          return { visibility, counters, bytes: Math.max(last.meter.peakBytes, meter.peakBytes) };
        },
      });
    },
  };
}

function finish<Result>(work: Steps<Result> | Result, signal: AbortSignal | undefined): Promise<Result> | Result {
  const isSteps = Object.prototype.toString.call(work) === '[object Generator]';
  return isSteps ? runSteps(work as Steps<Result>, signal) : (work as Result);
}

function* cleared(last: Visibility | undefined, { width, height }: View): Steps<Visibility> {
  if (last?.width === width && last.height === height) {
    const { ids, depth } = last;
    for (const values of [ids, depth]) yield* inPieces(values.length, (start, end) => values.fill(0, start, end));
    return { width, height, ids, depth };
  }
  return { width, height, ids: new Uint32Array(width * height), depth: new Float32Array(width * height) };
}

function applyMask({ ids, depth }: Visibility, mask: Uint8Array): Steps {
  return inPieces(mask.length, (start, end) => {
    for (let pixel = start; pixel < end; pixel++) if (!mask[pixel]) ids[pixel] = depth[pixel] = 0;
  });
}
