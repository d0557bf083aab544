// What a job draws: a model, perhaps normalized or playing a clip, or the models that a BOP scene poses.

import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { posedModels, type PosedModels } from '@zb/dataset';
import { createClip, normalizeScene, type Clip, type PartOptions } from '@zb/geometry';
import { hiddenInstances, withoutHidden } from '@zb/geometry/internal';
import type { NamedCamera } from '@zb/io';
import type { FileAccess, ModelFile } from '@zb/io/node';
import type { Mat4, Vec3 } from '@zb/math';
import { loadModel, modelExtension, modelName } from '../model';
import { moves } from '../pose';
import { UsageError } from '../terminal';
import type { RenderFlags } from './flags';
import { playsClip } from './motion';
import { namesOutput, type Contents } from './names';
import { maxTextureSizeFor } from './texture-size';
import type { ViewSurvey } from './views';

export interface Subject extends ModelFile {
  readonly clip?: Clip;
  readonly posed?: PosedModels;
  readonly normalization?: Mat4;
}

export async function loadSubject(
  source: string,
  flags: RenderFlags,
  views: ViewSurvey,
  access: FileAccess,
): Promise<Subject> {
  const wantsColor = (flags.output ?? flags.points ?? flags.bop) !== undefined || !namesOutput(flags);
  const plays = playsClip(flags);
  const maxTextureSize = maxTextureSizeFor(flags, views.sizes);
  const reading = { ...flags, maxTextureSize, ...access, ...(plays && { animation: undefined }) };
  const load = (path: string): Promise<ModelFile> =>
    loadModel(path, reading, wantsColor && flags.shading !== 'clay' ? 'all' : 'alpha');

  const paths = await posedPaths(source, views);
  if (paths) {
    if (flags.normalize || plays) {
      throw new UsageError(`${plays ? '--fps' : '--normalize'}: ${flags.cameras} poses the models, at their own size.`);
    }
    return loadPosed(paths, views.file?.cameras ?? [], load);
  }
  const model = await load(source);
  const { scene, transform } = flags.normalize ? normalizeScene(model.scene) : { ...model, transform: undefined };
  const clip = plays && moves(source, scene, flags, model.warnings) ? await createClip(scene, flags) : undefined;
  const mismatch = `${flags.cameras} was saved with --normalize. Give that again, unless the model is already normalized.`;
  const warnings = views.file?.isNormalized && !flags.normalize ? [...model.warnings, mismatch] : model.warnings;
  return { ...model, scene, clip, warnings, normalization: transform };
}

/** BOP calls its models `obj_000001` and so on. */
const objIdOf = (path: string): number => Number(/^obj_(\d+)$/i.exec(modelName(path))?.[1]);

/** The model for each `obj_id`, if the camera file's objects are to be drawn. */
async function posedPaths(source: string, { file }: ViewSurvey): Promise<Map<number, string> | undefined> {
  if (!file?.cameras[0].objects) return undefined;
  const ids = new Set(file.cameras.flatMap(({ objects = [] }) => objects.map(({ model }) => model)));
  if ((await stat(source).catch(() => undefined))?.isDirectory()) {
    const names = (await readdir(source)).filter(modelExtension).sort();
    return new Map(
      [...ids].map((id) => {
        const found = names.filter((name) => objIdOf(name) === id);
        if (found.length === 1) return [id, join(source, found[0])];
        const problem = found.length ? `both ${found[0]} and ${found[1]}` : `no obj_${String(id).padStart(6, '0')}.ply`;
        throw new Error(`${source} has ${problem}, for the obj_id ${id} of ${file.files[1]}.`);
      }),
    );
  }
  if (ids.has(objIdOf(source))) return new Map([[objIdOf(source), source]]);
  if (file.hasWorld) return undefined;
  if (ids.size === 1 && Number.isNaN(objIdOf(source))) return new Map([[[...ids][0], source]]);
  throw new UsageError(
    `${file.files[1]} poses the obj_ids ${[...ids].slice(0, 8).join(', ')}, and ${basename(source)} is not named for one. Give the folder of their models.`,
  );
}

async function loadPosed(
  paths: ReadonlyMap<number, string>,
  cameras: readonly NamedCamera[],
  load: (path: string) => Promise<ModelFile>,
): Promise<Subject> {
  const models = new Map<number, ModelFile & { name: string }>();
  for (const [id, path] of paths) models.set(id, { ...(await load(path)), name: modelName(path) });
  const all = [...models.values()];
  const pictures = cameras.map(({ objects = [] }) => objects);
  const posed = posedModels(models, pictures, { up: upOf(cameras) });
  return {
    scene: { ...posed.scene, metresPerUnit: posed.scene.metresPerUnit ?? 0.001 },
    posed,
    warnings: all.flatMap(({ warnings }) => warnings),
    files: [...paths.values(), ...all.flatMap(({ files }) => files)],
    missing: all.flatMap(({ missing }) => missing),
  };
}

/** BOP does not say, so it is the axis nearest to the top of the pictures. */
function upOf(cameras: readonly NamedCamera[]): Vec3 {
  const sums = [1, 5, 9].map((i) => cameras.reduce((sum, { view }) => sum + view[i], 0));
  const sizes = sums.map(Math.abs);
  const [x, y, z] = sums.map((sum, axis) => (axis === sizes.indexOf(Math.max(...sizes)) ? Math.sign(sum) || 1 : 0));
  return [x, y, z];
}

export function contentsOf({ scene, posed }: Subject, { file }: ViewSurvey, parts: PartOptions): Contents {
  const shown = new Set(withoutHidden(scene, hiddenInstances(scene, parts)).instances.map(({ object }) => object));
  const all = scene.objects.map((_, index) => index + 1);
  const classOf = (id: number): number => scene.objects[id - 1].class ?? id;
  return {
    objectsOf: (view) => posed?.pose(file?.cameras[view].objects ?? []).listed ?? all,
    isAnnotated: (id) => shown.has(id) && classOf(id) > 0,
    classes: [...new Set(scene.instances.map(({ object }) => classOf(object)))].filter(Boolean),
  };
}
