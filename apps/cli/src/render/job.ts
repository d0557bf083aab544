// One model, from all its cameras, to all its files. `render`, `batch` and `worker` all run this.

import type { Method } from '@zb/geometry';
import type { FileAccess } from '@zb/io/node';
import type { FrameOptions } from '@zb/render';
import type { Device } from '@zb/runtime';
import type { Mask } from '@zb/stencil';
import { chooseMethod } from '../methods';
import type { Output } from '../output/guard';
import { fileIdentity } from '../same-file';
import type { RenderFlags } from './flags';
import { drawFiles } from './frames';
import { environmentPath, loadEnvironment } from './light';
import { loadMask } from './mask';
import { countsViews } from './motion';
import {
  checkDistinct,
  filesOf,
  guardingOf,
  namesOutput,
  planFiles,
  type Inputs,
  type Naming,
  type ViewNames,
} from './names';
import { checkSavedCameras } from './save-cameras';
import { contentsOf, loadSubject } from './subject';
import { surveyViews, unitOf, type ViewSurvey } from './views';

/** What does not depend on the model. */
export interface Setup {
  readonly flags: RenderFlags;
  readonly method: Method;
  readonly mask?: Mask;
  /** One object for all the models, so that it is prefiltered once. */
  readonly environment: FrameOptions['environment'];
  readonly views: ViewSurvey;
  readonly warnings: readonly string[];
}

export interface JobOptions extends FileAccess {
  readonly naming: Naming;
  /** The picture's name, should no output be named. */
  readonly defaultName?: (inputs: Inputs, views: ViewNames) => Promise<string>;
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
  const environment = await loadEnvironment(flags, access);
  return { flags, method, mask, environment, views, warnings: [...views.warnings, ...checkSavedCameras(flags, views)] };
}

export async function renderModel(source: string, setup: Setup, options: JobOptions): Promise<JobResult> {
  const { flags, views } = setup;
  const { within, onRead, naming, warn, device } = options;
  // Names that cannot be used are refused before any work, and again once the model and its side files are known.
  checkDistinct(planFiles(flags, naming, views), inputsOf(source, setup, []));
  const subject = await loadSubject(source, flags, views, { within, onRead });
  const { scene, clip, files, missing, warnings } = subject;
  const counted = clip && !countsViews(flags) ? { count: clip.times.length } : views;
  const inputs = inputsOf(source, setup, files);
  const named = namesOutput(flags) ? flags : { ...flags, output: await options.defaultName?.(inputs, counted) };
  const plan = planFiles(named, naming, counted, contentsOf(subject, views, flags));
  checkDistinct(plan, inputs);
  warnings.forEach((text) => warn(text));

  const reports: object[] = [];
  const report = (view: object): void => void reports.push(view);
  const metresPerUnit = unitOf(scene, flags, views, warn);
  const flagOf = new Map(filesOf(plan).map(({ flag, path }) => [path, flag]));
  async function* outputs(): AsyncGenerator<Output> {
    for await (const file of drawFiles({ ...setup, source, plan, subject, metresPerUnit, device, warn, report })) {
      const flag = flagOf.get(file.path);
      // A file that the plan does not list was not named by the user.
      yield { ...file, ...(flag ? guardingOf(flag, named[flag] ?? '', naming) : { derivedIn: naming.folder ?? '.' }) };
    }
  }
  await options.save(outputs());
  return { written: [...flagOf.keys()], sideFiles: files, missing, views: reports };
}

function inputsOf(source: string, { flags, views }: Setup, sideFiles: readonly string[]): Inputs {
  const inputs = new Map(sideFiles.map((path) => [fileIdentity(path), 'used by the model']));
  inputs.set(fileIdentity(source), 'the model');
  if (flags.mask !== undefined) inputs.set(fileIdentity(flags.mask), 'the mask');
  const environment = environmentPath(flags);
  if (environment !== undefined) inputs.set(fileIdentity(environment), 'the environment');
  for (const path of views.file?.files ?? []) inputs.set(fileIdentity(path), 'read by --cameras');
  return inputs;
}
