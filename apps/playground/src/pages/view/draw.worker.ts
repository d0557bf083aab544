import type { DepthFormat } from '@zb/depth-buffer';
import { FaceIndex, type CullMode, type Method, type Scene } from '@zb/geometry';
import { createMethod, type MethodName } from '@zb/hsr-compare';
import { createRenderer, type FrameOptions, type OutputName, type Rendering } from '@zb/render';
import { keepLast } from '../../jobs/keep';
import { serve } from '../../jobs/serve';
import { frame } from '../../stage/frame';
import type { Pose, StageInput } from '../../stage/shot';
import { explain, type Explanation } from './explain';
import { showCounts, showDepth, showIds, showNormals, type Shown } from './maps';
import { pixelOf } from './spot';

export interface ViewInput extends StageInput {
  readonly output: 'color' | 'depth' | 'normals' | 'ids' | 'stencil' | 'overdraw';
  readonly method: MethodName;
  readonly format: DepthFormat;
  readonly cull: CullMode;
  readonly edges: boolean;
  readonly spot: readonly number[] | null;
}

interface Cost {
  readonly milliseconds: number;
  readonly threads: number;
}

export interface ViewResult extends Shown {
  /** Unless the picture came from no method. */
  readonly cost?: Cost;
  readonly pose: Pose;
  readonly triangles: number;
  readonly explanation?: Explanation;
}

/** Anti-aliasing takes four more solves, so a method that is slower than this goes without. */
const SMOOTH_WITHIN_MS = 400;

let cost: Cost | undefined;

/** Notes the cost of each solve. */
function timed(method: Method): Method {
  const prepare: Method['prepare'] = async (scene, given) => {
    const solver = await method.prepare(scene, given);
    const solve: typeof solver.solve = async (view, options) => {
      const start = performance.now();
      const solution = await solver.solve(view, options);
      cost = { milliseconds: performance.now() - start, threads: solution.counters.threads ?? 1 };
      return solution;
    };
    return { ...solver, solve };
  };
  return { ...method, prepare };
}

const rendererFor = keepLast((scene: Scene, method: MethodName, format: DepthFormat) =>
  createRenderer(scene, { method: timed(createMethod(method, { format })) }),
);
const trianglesIn = keepLast((scene: Scene) => new FaceIndex(scene).firstLineId - 1);

let drawnFor = '';
let drawnScene: Scene | undefined;

serve<ViewInput, ViewResult>(async (input, { send, rest, signal }) => {
  const { output, method, format, cull, edges, spot, shot } = input;
  const { scene, pose, view: framed } = frame(input);
  const view = { ...framed, cull };
  const { camera, width, height } = view;
  const renderer = rendererFor(scene, method, format);
  const render = <Name extends OutputName>(name: Name, more?: FrameOptions<Name>): Promise<Rendering<Name>[Name]> =>
    renderer.render({ camera, width, height, cull, outputs: [name], ...more }).then((outputs) => outputs[name]);

  const draft = async (): Promise<Shown> => {
    cost = undefined;
    if (output === 'color')
      return { image: await render('color', { wireframe: edges, samples: 1, occlusion: false, coarse: true }) };
    if (output === 'depth') return showDepth(await render('depth'));
    if (output === 'normals') return showNormals(await render('normals'));
    return output === 'ids' ? showIds(await render('faces')) : showCounts(scene, view, format, output);
  };

  // Picking another pixel changes no picture.
  const picture = JSON.stringify([shot, output, method, format, cull, edges]);
  if (scene !== drawnScene || picture !== drawnFor) {
    drawnScene = undefined;
    send({ legend: undefined, ...(await draft()), cost, pose, triangles: trianglesIn(scene) });
    await rest();
    if (output === 'color' && (cost?.milliseconds ?? 0) < SMOOTH_WITHIN_MS) {
      send({ image: await render('color', { wireframe: edges, signal }), cost });
    }
    [drawnScene, drawnFor] = [scene, picture];
  }
  if (!spot) return send({ explanation: undefined });
  const [x, y] = pixelOf(view, spot);
  const winner = (await render('faces')).data[y * width + x];
  send({ explanation: explain(scene, view, { x, y, method, format, winner }) });
});
