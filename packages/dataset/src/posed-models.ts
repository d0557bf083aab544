import { composeScene, type ComposeOptions, type Scene, type View } from '@zb/geometry';
import type { ObjectPose } from '@zb/io';
import { identity, multiply, type Mat4 } from '@zb/math';

export interface PosedModels {
  /** For `createRenderer`: each model as often as any picture has it. An object's class is its model's number. */
  readonly scene: Scene;
  /** One picture's objects: the scene as posed, the ids that it lists, and the frame options that draw it so. */
  pose(
    objects: readonly ObjectPose[],
  ): Required<Pick<View, 'hidden' | 'transforms'>> & { scene: Scene; listed: number[] };
}

/** For pictures that each list their own objects, as BOP's do. `models` are by `obj_id`; an object that has none is left out. */
export function posedModels(
  models: ReadonlyMap<number, { readonly name: string; readonly scene: Scene }>,
  pictures: readonly (readonly ObjectPose[])[],
  options?: ComposeOptions,
): PosedModels {
  const most = new Map<number, number>();
  for (const objects of pictures) {
    for (const [i, copy] of copiesOf(objects).entries()) {
      most.set(objects[i].model, Math.max(most.get(objects[i].model) ?? 0, copy + 1));
    }
  }
  const entries = [...most]
    .sort(([a], [b]) => a - b)
    .flatMap(([id, count]) => {
      const model = models.get(id);
      return model ? Array.from({ length: count }, () => ({ ...model, class: id })) : [];
    });
  const scene = composeScene(entries, options);

  return {
    scene,
    pose(annotated) {
      const objects = annotated.filter(({ model }) => models.has(model));
      const copies = copiesOf(objects);
      const listed = objects.map(({ model }, i) => 1 + copies[i] + entries.findIndex((entry) => entry.class === model));
      const poses = new Map(listed.map((id, i) => [id, objects[i].pose]));
      const moved = (id: number, m: Mat4 = identity()): Mat4 => multiply(poses.get(id) ?? identity(), m);
      const instances = scene.instances.map((it) => ({ ...it, transform: moved(it.object, it.transform) }));
      return {
        scene: { ...scene, instances, objects: scene.objects.map((it, i) => ({ ...it, pose: moved(i + 1, it.pose) })) },
        listed,
        hidden: Uint8Array.from(instances, ({ object }) => Number(!poses.has(object))),
        transforms: instances.map(({ transform }) => transform),
      };
    },
  };
}

/** For each object, how many of the same model come before it. */
function copiesOf(objects: readonly ObjectPose[]): number[] {
  const counts = new Map<number, number>();
  return objects.map(({ model }) => {
    const before = counts.get(model) ?? 0;
    counts.set(model, before + 1);
    return before;
  });
}
