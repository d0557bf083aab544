import { zBuffer, type DepthFormat } from '@zb/depth-buffer';
import { FaceIndex, type CullMode, type Method, type Scene } from '@zb/geometry';
import type { MethodName } from '@zb/hsr-compare';
import { createDevice, createRenderer, type FrameOptions, type OutputName, type Rendering } from '@zb/render';
import { keepLast } from '../../jobs/keep';
import { serve } from '../../jobs/serve';
import type { Saved, Saving } from '../../jobs/use-saving';
import { DRAFT } from '../../stage/draft';
import { frameScene, sceneOf, setback } from '../../stage/frame';
import type { Pose, Shot, StageInput } from '../../stage/shot';
import type { Explanation } from './explain';
import { showCounts, showDepth, showIds, showNormals, type Shown } from './maps';
import type { Motion } from './motion';
import { pixelOf } from './spot';

export interface ViewInput
  extends
    StageInput,
    Saving<'picture' | 'values'>,
    Pick<FrameOptions, 'environment' | 'environmentRotation' | 'exposure' | 'shadows'> {
  /** The time changes as often as the camera, and so travels with it. */
  readonly shot: Shot & { readonly time: number };
  readonly animation: number;
  readonly output: 'color' | 'depth' | 'normals' | 'ids' | 'stencil' | 'overdraw';
  readonly method: MethodName;
  readonly format: DepthFormat;
  readonly cull: CullMode;
  readonly edges: boolean;
  readonly ground: boolean;
  readonly spot: readonly number[] | null;
}

export interface ViewResult extends Pick<Shown, 'image' | 'legend'>, Saved {
  readonly pose: Pose;
  readonly triangles: number;
  readonly milliseconds: number;
  readonly threads: number;
  readonly explanation?: Explanation;
}

/** Samples and shadows take more solves, so a method whose draft is slower than this is shown without them. */
const REFINED_WITHIN_MS = 400;

const device = createDevice();

const methodFor = keepLast(async (method: MethodName, format: DepthFormat) =>
  method === 'zbuffer' ? zBuffer({ format }) : (await import('./other-methods')).createMethod(method, { format }),
);
const rendererFor = keepLast((scene: Scene, method: Method) => createRenderer(scene, { method, device }), {
  lingers: true,
});
const motionFor = keepLast(async (scene: Scene, animation: number) =>
  animation ? (await import('./motion')).motionOf(scene, animation) : undefined,
);
const poseAt = keepLast((motion: Motion | undefined, time: number) => motion?.at(time));
const trianglesIn = keepLast((scene: Scene) => new FaceIndex(scene).firstLineId - 1);

/** The input whose picture the page has in full. */
let drawn: ViewInput | undefined;

const changesPicture = (input: ViewInput): boolean =>
  Object.entries(input).some(
    ([name, value]) => name !== 'spot' && name !== 'saving' && value !== drawn?.[name as keyof ViewInput],
  );

serve<ViewInput, ViewResult>(async (input, { send, rest, signal }) => {
  const { output, method, format, cull, edges, spot, shot, saving } = input;
  const still = sceneOf(input.source, input.up ?? 'auto');
  const motion = await motionFor(still, input.animation);
  const { posed: scene = still, transforms } = poseAt(motion, shot.time) ?? {};
  const framed = frameScene(motion?.swept ?? still, shot);
  const view = { ...framed.view, cull };
  const behind = setback(framed);

  const renderer = rendererFor(transforms ? still : scene, await methodFor(method, format));
  const { environment, environmentRotation, exposure, shadows } = input;
  const look = {
    environment,
    environmentRotation,
    exposure,
    shadows,
    ground: input.ground && (motion?.ground ?? true),
  };
  const render = <Name extends OutputName>(name: Name, more?: FrameOptions<Name>): Promise<Rendering<Name>[Name]> =>
    renderer
      .render({
        camera: view.camera,
        width: view.width,
        height: view.height,
        cull,
        transforms,
        ...look,
        outputs: [name],
        ...more,
      })
      .then((outputs) => outputs[name]);

  const show = async (quality: FrameOptions<'color'>): Promise<Shown> => {
    if (output === 'color') return { image: await render('color', { wireframe: edges, ...quality }) };
    if (output === 'depth') return showDepth(await render('depth'), behind);
    if (output === 'normals') return showNormals(await render('normals'));
    return output === 'ids' ? showIds(await render('faces')) : showCounts(scene, view, format, output);
  };
  const sendShown = async (quality: FrameOptions<'color'>): Promise<number> => {
    const start = performance.now();
    const { image, legend } = await show(quality);
    const milliseconds = performance.now() - start;
    send({ image, legend, milliseconds, threads: device.threads, pose: framed.pose, triangles: trianglesIn(still) });
    return milliseconds;
  };

  if (changesPicture(input)) {
    drawn = undefined;
    const milliseconds = await sendShown({ ...DRAFT, ground: false });
    await rest();
    if (output === 'color' && (method === 'zbuffer' || milliseconds < REFINED_WITHIN_MS)) await sendShown({ signal });
    drawn = input;
  }

  let explanation: Explanation | undefined;
  if (spot) {
    const [{ explain }, [x, y]] = [await import('./explain'), pixelOf(view, spot)];
    explanation = await explain(scene, view, render, { x, y, method, format, behind, blends: output === 'color' });
  }
  send({ explanation });

  if (!saving) return;
  const { pictureFile, valuesFile } = await import('./files');
  const { image, values } = await show({ signal });
  send({
    file:
      saving.format === 'values' && values
        ? valuesFile(values(), `zb-${output}`)
        : await pictureFile(image, `zb-${output}`),
  });
});
