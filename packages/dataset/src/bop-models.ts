// BOP has one model for each class, in millimetres, and poses that only turn and move it. So any scale goes into the model.

import { mirrors, ZbError, type Instance, type Scene } from '@zb/geometry';
import {
  checkSignal,
  copyInto,
  eachInPieces,
  eachInSteps,
  mapInSteps,
  runSteps,
  type Steps,
} from '@zb/geometry/internal';
import { cross, identity, invert, multiply, normalize, scaling, transformPoint, type Mat4, type Vec3 } from '@zb/math';
import { boundsOf, diameter } from './diameter';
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
export function* shapesOf(scene: Scene): Steps<Map<number, Instance[]>> {
  const parts = yield* mapInSteps(scene.objects, (): Instance[] => []);
  yield* eachInSteps(scene.instances, (instance) => parts[instance.object - 1].push(instance));
  const shapes = new Map<number, Instance[]>();
  for (const [index, instances] of parts.entries()) {
    yield;
    const kind = classOf(scene, index + 1);
    if (!kind || !instances.length) continue;
    const toModel = invert(rigidPose(scene, index + 1));
    const shape = yield* mapInSteps(instances, (instance) => ({
      ...instance,
      transform: multiply(toModel, instance.transform),
    }));
    const first = shapes.get(kind) ?? shape;
    shapes.set(kind, first);
    if (first === shape) continue;
    const matches =
      first.length === shape.length ? yield* mapInSteps(first, (instance, i) => isSame(instance, shape[i])) : [false];
    if (matches.every(Boolean)) continue;
    throw new ZbError(
      'invalid-scene',
      `BOP has one model for each class, but objects ${first[0].object} and ${index + 1} of class ${kind} differ in model or scale. Give each its own class.`,
    );
  }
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
  await checkSignal(options.signal);
  return runSteps(modelsOf(scene, millimetresOf(scene, options)), options.signal);
}

function* modelsOf(scene: Scene, millimetres: number): Steps<DatasetFile[]> {
  const shapes = yield* shapesOf(scene);
  const models: Uint8Array[] = [];
  const info: Record<number, object> = {};
  for (const [kind, instances] of [...shapes].sort(([a], [b]) => a - b)) {
    const { positions, ply } = yield* bake(instances, scaling(millimetres));
    models.push(ply);
    const { min, max } = yield* boundsOf(positions);
    const extents = [...'xyz'].flatMap((name, axis) =>
      Object.entries({ [`min_${name}`]: min[axis], [`size_${name}`]: max[axis] - min[axis] }),
    );
    info[kind] = { diameter: yield* diameter(positions), ...Object.fromEntries(extents) };
    yield;
  }
  const contents = [joinBytes([JSON.stringify(info, null, 2), '\n']), ...models];
  return bopModelFiles([...shapes.keys()]).map((name, i) => ({ name, bytes: contents[i] }));
}

/** The names that `bopModels` gives, in its order. */
export function bopModelFiles(classes: readonly number[]): string[] {
  return ['models_info.json', ...[...classes].sort((a, b) => a - b).map((kind) => `obj_${sixDigits(kind)}.ply`)];
}

function* bake(
  instances: readonly Instance[],
  toMillimetres: Mat4,
): Steps<{ positions: Float32Array; ply: Uint8Array }> {
  const FACE_BYTES = 13;
  const positions = new Float32Array(instances.reduce((sum, { mesh }) => sum + mesh.positions.length, 0));
  const count = instances.reduce((sum, { mesh }) => sum + mesh.indices.length / 3, 0);
  const header = encodePly(
    { name: 'vertex', count: positions.length / 3, properties: floats('x y z'), pieces: [] },
    { name: 'face', count, properties: ['list uchar int vertex_indices'], pieces: [] },
  );
  const ply = new Uint8Array(header.length + positions.byteLength + FACE_BYTES * count);
  ply.set(header);

  const firstVertices: number[] = [];
  let filled = 0;
  yield* eachInPieces(
    instances,
    ({ mesh }) => mesh.positions.length / 3,
    ({ mesh, transform }, start, end, instance) => {
      firstVertices[instance] ??= filled / 3;
      const m = multiply(toMillimetres, transform);
      for (let i = 3 * start; i < 3 * end; i += 3, filled += 3) {
        const vertex: Vec3 = [mesh.positions[i], mesh.positions[i + 1], mesh.positions[i + 2]];
        positions.set(transformPoint(m, vertex), filled);
      }
    },
  );
  yield* copyInto(ply.subarray(header.length), new Uint8Array(positions.buffer));

  const faces = new DataView(ply.buffer, header.length + positions.byteLength);
  let at = 0;
  yield* eachInPieces(
    instances,
    ({ mesh }) => mesh.indices.length / 3,
    ({ mesh, transform }, start, end, instance) => {
      const order = mirrors(transform) ? [0, 2, 1] : [0, 1, 2];
      for (let i = 3 * start; i < 3 * end; i += 3, at += FACE_BYTES) {
        faces.setUint8(at, 3);
        for (let k = 0; k < 3; k++)
          faces.setInt32(at + 1 + 4 * k, firstVertices[instance] + mesh.indices[i + order[k]], true);
      }
    },
  );
  return { positions, ply };
}
