// From the templates in the output flags to the paths of one model's files.

import { dirname, join } from 'node:path';
import { bopModelFiles, BopScene } from '@zb/dataset';
import { withoutExtension } from '../model';
import type { Guarding } from '../output/guard';
import { fileIdentity } from '../same-file';
import { UsageError } from '../terminal';
import type { OutputFlag, RenderFlags } from './flags';
import { animatedFormat, countsViews, playsClip } from './motion';
import { asTyped, checkExtension, OUTPUT_FLAGS } from './outputs';

export interface Naming {
  /** What `{model}` stands for. `{stem}` is that without its extension. */
  readonly model: string;
  /** What the names are below, if not the working folder. */
  readonly folder?: string;
}

export interface ViewNames {
  /** 1 where it depends on the length of a model's clip, until that is known. */
  readonly count: number;
  /** What a camera file calls each view. By default both are its number. */
  readonly names?: readonly string[];
  readonly ids?: readonly number[];
}

/** What only the model can tell. Without it, a plan has one object. */
export interface Contents {
  /** The ids of a view's objects. */
  objectsOf(view: number): readonly number[];
  /** Whether BOP lists it. */
  isAnnotated(object: number): boolean;
  readonly classes: readonly number[];
}

export interface PlannedFile {
  readonly flag: OutputFlag | 'saveCameras';
  readonly path: string;
}

export interface Plan {
  readonly views: readonly (readonly PlannedFile[])[];
  /** Those that hold all the views. A flag's files are in the order of their writer. */
  readonly shared: readonly PlannedFile[];
}

const VIEW = /\{(view|name)(:\d\d?)?\}/;
const OBJECT = /\{object(:\d\d?)?\}/;
/** What a name takes from the inputs. */
const DERIVED = /\{(model|stem|name)[:}]/;
const CAMERA_FILE = /\.(json|txt)$/i;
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

export function pathsOf(files: readonly PlannedFile[], flag: PlannedFile['flag']): string[] {
  return files.filter((file) => file.flag === flag).map(({ path }) => path);
}

/** In one pass, so that braces in a model's own name stay as they are. */
function expand(
  template: string,
  { model, folder }: Naming,
  values: Partial<Record<string, string | number>> = {},
): string {
  const path = template.replace(
    /\{(model|stem|view|name|object)(?::(\d\d?))?\}/g,
    (typed, key: string, digits = '0') => {
      const value = { ...values, model, stem: withoutExtension(model) }[key];
      return value === undefined ? typed : String(value).padStart(Number(digits), '0');
    },
  );
  return folder === undefined ? path : join(folder, path);
}

function refuse(flags: RenderFlags, flag: PlannedFile['flag'], problem: string): never {
  throw new UsageError(`${asTyped(flag)} ${flags[flag]}: ${problem}.`);
}

/** Whether a flag names one file or folder for all the views. */
function isShared(flags: RenderFlags, flag: OutputFlag): boolean {
  if (flag === 'output') return hasManyViews(flags) && animatedFormat(flags) !== undefined;
  return flag === 'points' ? !VIEW.test(flags.points ?? '') : ['coco', 'bop', 'bopModels'].includes(flag);
}

function checkTemplate(
  flags: RenderFlags,
  flag: OutputFlag,
  template: string,
  count: number,
  contents?: Contents,
): void {
  checkExtension(flag, template);
  if (isShared(flags, flag)) {
    if (VIEW.test(template)) refuse(flags, flag, 'it holds all the views, so it takes no {view} or {name}');
  } else if (flag === 'flow' || flag === 'flowOcclusion') {
    if (count < 2 && (contents || !playsClip(flags)))
      refuse(flags, flag, 'flow leads to the next view, and there is only one');
    if ((count > 2 || playsClip(flags)) && !VIEW.test(template)) refuse(flags, flag, 'put {view} in the name');
  } else if ((count > 1 || playsClip(flags)) && !VIEW.test(template)) {
    const views = countsViews(flags) ? `there are ${count} views` : 'there is a view for each frame';
    refuse(flags, flag, `${views}. Put {view} in the name${flag === 'output' ? ', or end it in .gif or .webp' : ''}`);
  }
  if (flag === 'amodal' && !OBJECT.test(template))
    refuse(flags, flag, 'there is a mask for each object. Put {object} in the name');
}

export function planFiles(flags: RenderFlags, naming: Naming, views: ViewNames, contents?: Contents): Plan {
  const { count, names, ids } = views;
  const given = OUTPUT_FLAGS.flatMap((flag) => (flags[flag] === undefined ? [] : { flag, template: flags[flag] }));
  for (const { flag, template } of given) checkTemplate(flags, flag, template, count, contents);
  checkNames(flags, names ?? []);

  function ofView(flag: OutputFlag, template: string, view: number): string[] {
    const values = { view, name: names?.[view] ?? view };
    const objects = (): readonly number[] => contents?.objectsOf(view) ?? [1];
    if (flag === 'bop') {
      const annotated = objects().filter((object) => contents?.isAnnotated(object) ?? true);
      return BopScene.filesOf(ids?.[view] ?? view, annotated.length).map((name) =>
        join(expand(template, naming), name),
      );
    }
    if (isShared(flags, flag) || (flag.startsWith('flow') && view > 0 && view === count - 1)) return [];
    if (flag === 'amodal') return objects().map((object) => expand(template, naming, { ...values, object }));
    return [expand(template, naming, values)];
  }
  function ofAll(flag: OutputFlag, template: string): string[] {
    const inFolder = flag === 'bop' ? BopScene.FILES : flag === 'bopModels' && bopModelFiles(contents?.classes ?? []);
    const path = expand(template, naming);
    return inFolder ? inFolder.map((name) => join(path, name)) : isShared(flags, flag) ? [path] : [];
  }
  const listed = (paths: (flag: OutputFlag, template: string) => string[]): PlannedFile[] =>
    given.flatMap(({ flag, template }) => paths(flag, template).map((path) => ({ flag, path })));
  return {
    views: Array.from({ length: count }, (_, view) => listed((flag, template) => ofView(flag, template, view))),
    shared: [...listed(ofAll), ...cameraPaths(flags, naming).map((path) => ({ flag: 'saveCameras' as const, path }))],
  };
}

/** The names come from a file, so none may lead elsewhere, or stand for two views. */
function checkNames(flags: RenderFlags, names: readonly string[]): void {
  for (const flag of OUTPUT_FLAGS.filter((each) => /\{name[:}]/.test(flags[each] ?? ''))) {
    const seen = new Set<string>();
    for (const name of names) {
      if (/^\.*$|\p{Cc}/u.test(name))
        refuse(flags, flag, `${JSON.stringify(name)} of --cameras is no file's name. Use {view}`);
      if (seen.has(name) && !flags[flag]?.includes('{view')) {
        refuse(flags, flag, `two views of --cameras are called ${JSON.stringify(name)}. Add {view}`);
      }
      seen.add(name);
    }
  }
}

export function cameraPaths(flags: RenderFlags, naming: Naming): string[] {
  const { saveCameras, cameraFormat } = flags;
  if (saveCameras === undefined) return [];
  if (VIEW.test(saveCameras)) refuse(flags, 'saveCameras', 'it holds all the views, so it takes no {view}');
  const path = expand(saveCameras, naming);
  if (!CAMERA_FILE.test(saveCameras)) return CAMERA_FILES[cameraFormat].map((name) => join(path, name));
  if (cameraFormat === 'colmap') refuse(flags, 'saveCameras', 'COLMAP takes a folder, not a file');
  if (!/\.json$/i.test(saveCameras)) {
    refuse(flags, 'saveCameras', 'name a .json file or a folder, and --camera-format colmap for COLMAP');
  }
  return [path];
}

export function filesOf({ views, shared }: Plan): PlannedFile[] {
  return [...views.flat(), ...shared];
}

/** What a flag's files may replace: anything, only if the user named them in full. */
export function guardingOf(flag: PlannedFile['flag'], template: string, { folder = '' }: Naming): Guarding {
  if (DERIVED.test(template)) return { derivedIn: join(folder, dirname(template.replace(/\{.*/s, '_'))) };
  if (flag === 'bop' || flag === 'bopModels') return { derivedIn: join(folder, template) };
  return { isInCameraFolder: flag === 'saveCameras' && !CAMERA_FILE.test(template) };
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
