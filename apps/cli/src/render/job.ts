// One model, from all its cameras, to all its files. `render`, `batch` and `worker` all run this.

import { createClip, pinholeOf, ZbError, type Clip, type Method, type PinholeCamera, type Scene } from '@zb/geometry';
import { Stage } from '@zb/geometry/internal';
import type { FileAccess, OutputFile } from '@zb/io/node';
import { createRenderer, type OutputName, type Renderer } from '@zb/render';
import { Device } from '@zb/runtime';
import type { Mask } from '@zb/stencil';
import { chooseMethod } from '../methods';
import { loadModel } from '../model';
import type { Output } from '../output/guard';
import { moves } from '../pose';
import { fileIdentity } from '../same-file';
import type { OutputFlag, RenderFlags } from './flags';
import { loadMask } from './mask';
import { animationEncoderFor, countsViews, playsClip } from './motion';
import {
  checkDistinct,
  derivedIn,
  filesOf,
  namesOutput,
  planFiles,
  type Inputs,
  type Naming,
  type Plan,
} from './names';
import { asTyped, encoderFor, KINDS, labelsOf, type Frame } from './outputs';
import { cameraFiles, checkSavedDepth } from './save-cameras';
import { shotsOf, surveyViews, unitOf, type ViewSurvey } from './views';

/** What does not depend on the model. */
export interface Setup {
  readonly flags: RenderFlags;
  readonly method: Method;
  readonly mask?: Mask;
  readonly views: ViewSurvey;
  readonly warnings: readonly string[];
}

export interface JobOptions extends FileAccess {
  readonly naming: Naming;
  /** The picture's name, should no output be named. */
  readonly defaultName?: (inputs: Inputs, viewCount: number) => Promise<string>;
  readonly warn: (text: string) => void;
  /** Writes every file or none. */
  readonly save: (outputs: AsyncIterable<Output>) => Promise<void>;
  readonly device?: Device;
}

export interface JobResult {
  readonly written: readonly string[];
  /** The model's side files, whether or not they were read. */
  readonly sideFiles: readonly string[];
  /** Where side files were sought in vain. */
  readonly missing: readonly string[];
  /** With `--json`, a description of each view. */
  readonly views: readonly object[];
}

/** Whatever is read here or for a model goes through `access`, which is how a batch learns of its inputs. */
export async function setUp(flags: RenderFlags, access: FileAccess = {}): Promise<Setup> {
  const method = await chooseMethod(flags);
  const views = await surveyViews(flags, access);
  const mask = flags.mask === undefined ? undefined : await loadMask(flags.mask, views.sizes, access);
  return { flags, method, mask, views, warnings: [...views.warnings, ...checkSavedDepth(flags)] };
}

export async function renderModel(source: string, setup: Setup, options: JobOptions): Promise<JobResult> {
  const { flags } = setup;
  const { within, onRead, naming, warn } = options;
  // Names that cannot be used are refused before any work, and again once the side files are known.
  planFor(flags, setup.views.count, naming, inputsOf(source, setup, []));
  const wantsColor = flags.output !== undefined || !namesOutput(flags);
  const textures = wantsColor && flags.shading !== 'clay' ? 'all' : 'alpha';
  const plays = playsClip(flags);
  const reading = { ...flags, within, onRead, ...(plays && { animation: undefined }) };
  const { scene, files, missing, warnings } = await loadModel(source, reading, textures);
  const clip = plays && moves(source, scene, flags, warnings) ? await createClip(scene, flags) : undefined;
  const count = clip && !countsViews(flags) ? clip.times.length : setup.views.count;
  const inputs = inputsOf(source, setup, files);
  const named = namesOutput(flags) ? flags : { ...flags, output: await options.defaultName?.(inputs, count) };
  const plan = planFor(named, count, naming, inputs);
  warnings.forEach((text) => warn(text));

  const reports: object[] = [];
  const ownDevice = clip && !options.device ? new Device({ threads: setup.method.threads }) : undefined;
  const stage = new Stage(scene, clip && { ...clip, isRigid: false }, (pose) =>
    rendererOf(source, pose, setup.method, options.device ?? ownDevice),
  );
  const templates = new Map(filesOf(plan).map(({ flag, path }) => [path, named[flag] ?? '']));
  async function* outputs(): AsyncGenerator<Output> {
    for await (const file of drawFiles(stage, scene, clip, plan, setup, options, reports)) {
      // A file that the plan does not list was not named by the user.
      yield { ...file, derivedIn: derivedIn(templates.get(file.path) ?? '{model}', naming) };
    }
  }
  try {
    await options.save(outputs());
  } finally {
    stage.dispose();
    ownDevice?.dispose();
  }
  return { written: [...templates.keys()], sideFiles: files, missing, views: reports };
}

function inputsOf(source: string, { flags, views }: Setup, sideFiles: readonly string[]): Inputs {
  const inputs = new Map(sideFiles.map((path) => [fileIdentity(path), 'used by the model']));
  inputs.set(fileIdentity(source), 'the model');
  if (flags.mask !== undefined) inputs.set(fileIdentity(flags.mask), 'the mask');
  for (const path of views.file?.files ?? []) inputs.set(fileIdentity(path), 'read by --cameras');
  return inputs;
}

function planFor(flags: RenderFlags, viewCount: number, naming: Naming, inputs: Inputs): Plan {
  const plan = planFiles(flags, naming, viewCount);
  checkDistinct(plan, inputs);
  return plan;
}

function rendererOf(source: string, scene: Scene, method: Method, device?: Device): Renderer {
  try {
    return createRenderer(scene, { method, device });
  } catch (error) {
    if (error instanceof ZbError && error.code === 'empty-scene') error.message = `${source}: ${error.message}`;
    throw error;
  }
}

/** A view is drawn only when the last one's files have been taken, so memory does not grow with their number. */
async function* drawFiles(
  stage: Stage<Renderer>,
  scene: Scene,
  clip: Clip | undefined,
  plan: Plan,
  { flags, views, mask }: Setup,
  { warn }: JobOptions,
  reports: object[],
): AsyncGenerator<OutputFile> {
  const { cull, shading, occlusion, background, wireframe, lineWidth, pointSize, aa: samples, section } = flags;
  const look = { cull, shading, occlusion, background, wireframe, lineWidth, pointSize, samples, mask, section };
  const outputs: OutputName[] = plan.views[0].map(({ flag }) => KINDS[flag].needs);
  if (flags.json) outputs.push('objects');
  const metresPerUnit = unitOf(scene, flags, views, warn);

  const animation = animationEncoderFor(flags, plan.views.length);
  const cameras: PinholeCamera[] = [];
  const viewsWarned = new Map<string, number[]>();
  let view = 0;
  for (const { name, cameraFor, ...size } of shotsOf(scene, flags, views, metresPerUnit, clip)) {
    const { pose, renderer } = await stage.at(view);
    const frame = { ...(await renderer.render({ ...size, camera: cameraFor(pose), ...look, outputs })), scene: pose };
    // Its threads can end while the last files are being encoded.
    if (view === plan.views.length - 1) stage.dispose();
    const files = plan.views[view];
    if (plan.cameras.length) cameras.push(pinholeOf(frame.view));
    for (const text of frame.warnings) {
      if (!viewsWarned.get(text)?.push(view)) viewsWarned.set(text, [view]);
    }
    if (flags.json) {
      const paths = files.map(({ flag, path }) => [flag === 'output' ? 'color' : flag, path]);
      reports.push({
        name,
        time: clip?.times[view % clip.times.length],
        ...labelsOf(frame),
        outputs: Object.fromEntries(paths),
      });
    }
    await animation?.add(frame.color);
    const stills = files.filter(({ flag }) => !(animation && flag === 'output'));
    yield* await Promise.all(
      stills.map(async ({ flag, path }) => ({ path, bytes: await encode(flag, path, frame, flags) })),
    );
    view++;
  }
  if (animation) yield { path: plan.views[0][0].path, bytes: await animation.finish() };
  for (const [text, which] of viewsWarned) warn(which.length < view ? `${listViews(which)}: ${text}` : text);
  if (cameras.length) yield* cameraFiles(cameras, plan, flags, metresPerUnit);
}

async function encode(flag: OutputFlag, path: string, frame: Frame, flags: RenderFlags): Promise<Uint8Array> {
  try {
    return await encoderFor(flag, path)(frame, flags);
  } catch (error) {
    (error as Error).message = `${asTyped(flag)} ${path}: ${(error as Error).message}`;
    throw error;
  }
}

function listViews(views: readonly number[]): string {
  const rest = views.length > 8 ? ` and ${views.length - 8} more` : '';
  return `${views.length > 1 ? 'Views' : 'View'} ${views.slice(0, 8).join(', ')}${rest}`;
}
