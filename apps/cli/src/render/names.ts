// From the templates in the output flags to the paths of one model's files.

import { dirname, extname, join } from 'node:path';
import { fileIdentity } from '../same-file';
import { UsageError } from '../terminal';
import type { OutputFlag, RenderFlags } from './flags';
import { animatedFormat, countsViews, playsClip } from './motion';
import { asTyped, encoderFor, OUTPUT_FLAGS } from './outputs';

export interface Naming {
  /** What `{model}` stands for. `{stem}` is that without its extension. */
  readonly model: string;
  /** What the names are below, if not the working folder. */
  readonly folder?: string;
}

export interface PlannedFile {
  readonly flag: OutputFlag | 'saveCameras';
  readonly path: string;
}

export interface Plan {
  readonly views: readonly (readonly (PlannedFile & { readonly flag: OutputFlag })[])[];
  /** In the order of `writeCameras`. */
  readonly cameras: readonly string[];
}

const VIEW = /\{view(?::\d\d?)?\}/;
/** What a name takes from the inputs. */
const DERIVED = /\{(model|stem|name)\}/;
const CAMERA_FILES = {
  nerfstudio: ['transforms.json'],
  colmap: ['cameras.txt', 'images.txt', 'points3D.txt'],
  bop: ['scene_camera.json'],
  blender: ['transforms_train.json'],
};

export function namesOutput(flags: RenderFlags): boolean {
  return OUTPUT_FLAGS.some((flag) => flags[flag] !== undefined);
}

export function hasManyViews(flags: RenderFlags): boolean {
  return countsViews(flags) || playsClip(flags);
}

/** In one pass, so that braces in a model's own name stay as they are. */
function expand(template: string, { model, folder }: Naming, view: number): string {
  const path = template.replace(/\{(model|stem|view(?::(\d\d?))?)\}/g, (_, key: string, digits?: string) => {
    if (key === 'model') return model;
    if (key === 'stem') return model.slice(0, model.length - extname(model).length);
    return String(view).padStart(Number(digits ?? 0), '0');
  });
  return folder === undefined ? path : join(folder, path);
}

export function planFiles(flags: RenderFlags, naming: Naming, viewCount: number): Plan {
  const templates = OUTPUT_FLAGS.flatMap((flag) => {
    const template = flags[flag];
    if (template === undefined) return [];
    encoderFor(flag, template);
    const holdsAll = flag === 'output' && animatedFormat(flags);
    if ((viewCount > 1 || playsClip(flags)) && !VIEW.test(template) && !holdsAll) {
      const views = countsViews(flags) ? `there are ${viewCount} views` : 'there is a view for each frame';
      const other = flag === 'output' ? ', or end it in .gif or .webp' : '';
      throw new UsageError(`${asTyped(flag)} ${template}: ${views}. Put {view} in the name${other}.`);
    }
    return { flag, template };
  });
  const views = Array.from({ length: viewCount }, (_, view) =>
    templates.map(({ flag, template }) => ({ flag, path: expand(template, naming, view) })),
  );
  return { views, cameras: cameraPaths(flags, naming) };
}

function cameraPaths({ saveCameras, cameraFormat }: RenderFlags, naming: Naming): string[] {
  if (saveCameras === undefined) return [];
  const refuse = (problem: string): never => {
    throw new UsageError(`--save-cameras ${saveCameras}: ${problem}.`);
  };
  if (VIEW.test(saveCameras)) refuse('it holds all the views, so it takes no {view}');
  const path = expand(saveCameras, naming, 0);
  if (!/\.(json|txt)$/i.test(saveCameras)) return CAMERA_FILES[cameraFormat].map((name) => join(path, name));
  if (cameraFormat === 'colmap') refuse('COLMAP takes a folder, not a file');
  if (!/\.json$/i.test(saveCameras)) refuse('name a .json file or a folder, and --camera-format colmap for COLMAP');
  return [path];
}

export function filesOf({ views, cameras }: Plan): PlannedFile[] {
  // An animated picture is listed by every view.
  const isRepeated = ({ flag, path }: PlannedFile): boolean => flag === 'output' && path === views[0][0].path;
  const files = views.flatMap((own, view) => (view === 0 ? own : own.filter((file) => !isRepeated(file))));
  return [...files, ...cameras.map((path) => ({ flag: 'saveCameras' as const, path }))];
}

/** For a template that takes a name from the inputs, the last folder before any placeholder. */
export function derivedIn(template: string, { folder = '' }: Naming): string | undefined {
  return DERIVED.test(template) ? join(folder, dirname(template.replace(/\{.*/s, '_'))) : undefined;
}

/** The files that a job reads, by `fileIdentity`, each with what it is. */
export type Inputs = ReadonlyMap<string, string>;

/** No output may replace an input, or another output. */
export function checkDistinct(plan: Plan, inputs: Inputs): void {
  const users = new Map(inputs);
  for (const { flag, path } of filesOf(plan)) {
    const identity = fileIdentity(path);
    const other = users.get(identity);
    if (other) throw new UsageError(`${asTyped(flag)} ${path}: that file is also ${other}. Choose another name.`);
    users.set(identity, asTyped(flag));
  }
}
