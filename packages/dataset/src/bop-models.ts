// BOP has one model for each class, in millimetres, and poses that only turn and move it. So any scale goes into the model.

import { mirrors, ZbError, type Instance, type Scene } from '@zb/geometry';
import { checkSignal, runSteps } from '@zb/geometry/internal';
import { cross, identity, invert, multiply, normalize, scaling, transformPoint, type Mat4, type Vec3 } from '@zb/math';
import { diameter } from './diameter';
import { encodePly, floats } from './ply';
import { classOf, joinBytes, type DatasetFile } from './rendering';

export interface BopUnit {
  /** Default: the scene's, or else 0.001. */
  readonly metresPerUnit?: number;
}

export const millimetresOf = (scene: Scene, { metresPerUnit }: BopUnit): number =>
  1000 * (metresPerUnit ?? scene.metresPerUnit ?? 0.001);

export const sixDigits = (id: number): string => String(id).padStart(6, '0');

/** The rotation and translation of an object's pose, by Gram–Schmidt. */
export function rigidPose({ objects }: Scene, id: number): Mat4 {
  const m = objects[id - 1].pose ?? identity();
  const x = normalize([m[0], m[1], m[2]]);
  const z = normalize(cross(x, [m[4], m[5], m[6]]));
  return [...x, 0, ...cross(z, x), 0, ...z, 0, m[12], m[13], m[14], 1];
}

/** Each class's instances, in the coordinates of its rigid pose. It refuses a class whose objects differ. */
export function shapesOf(scene: Scene): Map<number, Instance[]> {
  const parts = scene.objects.map((): Instance[] => []);
  for (const instance of scene.instances) parts[instance.object - 1].push(instance);
  const shapes = new Map<number, Instance[]>();
  parts.forEach((instances, index) => {
    const kind = classOf(scene, index + 1);
    if (!kind || !instances.length) return;
    const toModel = invert(rigidPose(scene, index + 1));
    const shape = instances.map((instance) => ({ ...instance, transform: multiply(toModel, instance.transform) }));
    const first = shapes.get(kind) ?? shape;
    shapes.set(kind, first);
    if (first.length === shape.length && first.every((instance, i) => isSame(instance, shape[i]))) return;
    throw new ZbError(
      'invalid-scene',
      `BOP has one model for each class, but objects ${first[0].object} and ${index + 1} of class ${kind} differ in model or scale. Give each its own class.`,
    );
  });
  return shapes;
}

function isSame({ mesh, transform: a }: Instance, { mesh: other, transform: b }: Instance): boolean {
  const size = Math.max(...Array.from(a, Math.abs).slice(0, 12));
  const isClose = (value: number, i: number): boolean =>
    Math.abs(value - b[i]) <= 1e-4 * Math.max(size, Math.abs(value));
  return mesh === other && Array.from(a).every(isClose);
}

/** The folder `models` of a BOP set: `obj_000001.ply` and so on, with triangles only, and `models_info.json`. */
export async function bopModels(
  scene: Scene,
  options: BopUnit & { signal?: AbortSignal } = {},
): Promise<DatasetFile[]> {
  const shapes = shapesOf(scene);
  const models: Uint8Array[] = [];
  const info: Record<number, object> = {};
  for (const [kind, instances] of [...shapes].sort(([a], [b]) => a - b)) {
    await checkSignal(options.signal);
    const { positions, ply } = bake(instances, scaling(millimetresOf(scene, options)));
    models.push(ply);
    const extents = [...'xyz'].flatMap((name, axis) => {
      let [min, max] = [Infinity, -Infinity];
      for (let i = axis; i < positions.length; i += 3)
        [min, max] = [Math.min(min, positions[i]), Math.max(max, positions[i])];
      return Object.entries({ [`min_${name}`]: min, [`size_${name}`]: max - min });
    });
    info[kind] = { diameter: await runSteps(diameter(positions), options.signal), ...Object.fromEntries(extents) };
  }
  const contents = [joinBytes([JSON.stringify(info, null, 2), '\n']), ...models];
  return bopModelFiles([...shapes.keys()]).map((name, i) => ({ name, bytes: contents[i] }));
}

/** The names that `bopModels` gives, in its order. */
export function bopModelFiles(classes: readonly number[]): string[] {
  return ['models_info.json', ...[...classes].sort((a, b) => a - b).map((kind) => `obj_${sixDigits(kind)}.ply`)];
}

function bake(instances: readonly Instance[], toMillimetres: Mat4): { positions: Float32Array; ply: Uint8Array } {
  const FACE_BYTES = 13;
  const positions = new Float32Array(instances.reduce((sum, { mesh }) => sum + mesh.positions.length, 0));
  const count = instances.reduce((sum, { mesh }) => sum + mesh.indices.length / 3, 0);
  const faces = new DataView(new ArrayBuffer(FACE_BYTES * count));
  let [filled, at] = [0, 0];
  for (const { mesh, transform } of instances) {
    const order = mirrors(transform) ? [0, 2, 1] : [0, 1, 2];
    for (let i = 0; i < mesh.indices.length; i += 3, at += FACE_BYTES) {
      faces.setUint8(at, 3);
      for (let k = 0; k < 3; k++) faces.setInt32(at + 1 + 4 * k, filled / 3 + mesh.indices[i + order[k]], true);
    }
    const m = multiply(toMillimetres, transform);
    for (let i = 0; i < mesh.positions.length; i += 3, filled += 3) {
      const vertex: Vec3 = [mesh.positions[i], mesh.positions[i + 1], mesh.positions[i + 2]];
      positions.set(transformPoint(m, vertex), filled);
    }
  }
  const ply = encodePly(
    { name: 'vertex', count: filled / 3, properties: floats('x y z'), pieces: [new Uint8Array(positions.buffer)] },
    { name: 'face', count, properties: ['list uchar int vertex_indices'], pieces: [new Uint8Array(faces.buffer)] },
  );
  return { positions, ply };
}
