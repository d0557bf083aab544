import { determinant, identity, multiply, scaling, type Mat4, type Vec3 } from '@zb/math';
import { eachInSteps, runStepsSync, type Steps } from '../steps';
import type { Light } from './light';
import type { Instance, Scene, SceneObject } from './scene';
import { movedLight } from './transform';

/** A whole model, as one object of a larger scene. */
export interface PlacedModel {
  /** Entries that name the same scene share its meshes. */
  readonly scene: Scene;
  readonly name: string;
  /** What the model is called, wherever it is placed. Default: `name`. */
  readonly model?: string;
  /** Default: one number for each model, after those that are given. */
  readonly class?: number;
  /** Its lengths are in the larger scene's unit. */
  readonly transform?: Mat4;
}

export interface ComposeOptions {
  /** Default: the unit that the models state, or a metre if they differ. A model that states none is taken to be in it. */
  readonly metresPerUnit?: number;
  /** Default: that of the models, or +Y if they differ. No model is turned. */
  readonly up?: Vec3;
}

/** Each entry is one object, with the id of its place in the list, from 1. */
export function composeScene(entries: readonly PlacedModel[], options: ComposeOptions = {}): Scene {
  return runStepsSync(composeInSteps(entries, options));
}

export function* composeInSteps(entries: readonly PlacedModel[], options: ComposeOptions): Steps<Scene> {
  const models = [...new Set(entries.map(({ scene }) => scene))];
  const units = new Set(models.flatMap((scene) => scene.metresPerUnit ?? []));
  const metresPerUnit = options.metresPerUnit ?? (units.size > 1 ? 1 : [...units][0]);
  const ups = new Set(models.map(({ up = [0, 1, 0] }) => up.join()));

  const classes = new Map<Scene, number>();
  let lastClass = 0;
  for (const entry of entries) {
    lastClass = Math.max(lastClass, entry.class ?? 0);
    if (entry.class !== undefined && !classes.has(entry.scene)) classes.set(entry.scene, entry.class);
  }
  for (const scene of models) if (!classes.has(scene)) classes.set(scene, ++lastClass);

  const [objects, instances, lights]: [SceneObject[], Instance[], Light[]] = [[], [], []];
  for (const { scene, transform = identity(), ...entry } of entries) {
    const pose = multiply(transform, scaling(scene.metresPerUnit ? scene.metresPerUnit / metresPerUnit : 1));
    const { name, model = name, class: kind = classes.get(scene) } = entry;
    const object = objects.push({ name, model, class: kind, pose });
    yield* eachInSteps(scene.instances, (instance) =>
      instances.push({ ...instance, transform: multiply(pose, instance.transform), binding: undefined, object }),
    );
    const factor = Math.cbrt(Math.abs(determinant(pose)));
    yield* eachInSteps(scene.lights ?? [], (light) => lights.push(movedLight(light, pose, factor)));
    yield;
  }
  return {
    objects,
    instances,
    up: options.up ?? (ups.size === 1 ? models[0].up : undefined),
    ...(lights.length > 0 && { lights }),
    metresPerUnit,
  };
}
