import { FaceIndex, type Scene, type Solver, type Step, type View } from '@zb/geometry';
import { createMethod, type MethodName } from '@zb/hsr-compare';
import { dot, normalize, transformDirection, type Mat4 } from '@zb/math';
import { faceOf } from '../../stage/faces';
import type { Size } from '../../stage/shot';
import { count } from '../../ui/words';

export type TracedMethod = Exclude<MethodName, 'zbuffer'>;

export interface Recording extends Size {
  readonly method: TracedMethod;
  /** Every buffer's depth is the textbook's: cleared to 1, and less is nearer. */
  readonly steps: readonly Step[];
  /** By id, from 0 for the background. */
  readonly faces: readonly { readonly name: string; readonly color: string }[];
}

const MAX_TRIANGLES = 10_000;
const MAX_STEPS = 100_000;
const LIGHT = normalize([-0.35, 0.6, 0.7]);
const LUMA = [0.21, 0.72, 0.07] as const;
const DARKEST = 135;

export function solverOf(scene: Scene, method: TracedMethod): Promise<Solver> {
  const triangles = new FaceIndex(scene).firstLineId - 1;
  if (triangles > MAX_TRIANGLES) {
    throw new Error(
      `This scene has ${count(triangles)} triangles. Choose one with at most ${count(MAX_TRIANGLES)} to step through.`,
    );
  }
  return createMethod(method, { format: 'float32' }).prepare(scene);
}

/** The scan line's buffer holds reversed Z, which is 1 less the textbook's. */
function withForwardDepth(step: Step): Step {
  if (step.kind === 'depth-test') return { ...step, depth: 1 - step.depth, stored: 1 - step.stored };
  return step.kind === 'scan-segment' ? { ...step, depth: 1 - step.depth, depthStep: -step.depthStep } : step;
}

/** Pale enough to write on. Every other face is darker, which shows the diagonal of a flat rectangle. */
function describe(scene: Scene, index: FaceIndex, id: number, toCamera: Mat4): Recording['faces'][number] {
  const { instance, name, plane } = faceOf(scene, index, id);
  const facing = Math.abs(dot(transformDirection(toCamera, [plane[0], plane[1], plane[2]]), LIGHT));
  const light = (0.78 + 0.26 * facing) * (id % 2 ? 1 : 0.92);
  // White, which is also the colour under most textures, would be lost on the light theme.
  const own = instance.material?.color;
  const [r, g, b] = own && Math.min(...own) < 0.9 ? own : [0.5, 0.55, 0.6];
  const [red, green, blue] = [r, g, b].map((linear) => light * (55 + 215 * Math.sqrt(linear)));
  const lift = Math.max(0, DARKEST - dot(LUMA, [red, green, blue]));
  return { name, color: `rgb(${[red, green, blue].map((channel) => Math.round(channel + lift))})` };
}

export async function record(scene: Scene, view: View, method: TracedMethod, solver: Solver): Promise<Recording> {
  const steps: Step[] = [];
  const trace = (step: Step): void => {
    if (steps.push(method === 'scanline' ? withForwardDepth(step) : step) > MAX_STEPS)
      throw new Error(`This takes over ${count(MAX_STEPS)} steps. Choose a coarser grid or a simpler scene.`);
  };
  await solver.solve(view, { trace });
  const index = new FaceIndex(scene);
  const faces = Array.from({ length: index.firstLineId - 1 }, (_, i) =>
    describe(scene, index, i + 1, view.camera.view),
  );
  const { width, height } = view;
  return { method, steps, width, height, faces: [{ name: 'background', color: 'transparent' }, ...faces] };
}
