import { identity, translate, type Mat4, type Vec3 } from '@zb/math';
import type { Binding } from '../animation/rig';
import { ZbError } from '../error';
import { copyInto, fillInSteps, inPieces, runStepsSync, type Steps } from '../steps';
import { checkIndices, checkSceneInSteps } from './check';
import type { Material } from './material';
import { MatrixPool } from './matrix-pool';
import type { Instance, Mesh, Scene } from './scene';

/** Like `Mesh`, but any arrays serve. */
export interface MeshArrays {
  readonly positions: ArrayLike<number>;
  /** Default: each three vertices make a triangle. */
  readonly indices?: ArrayLike<number>;
  readonly normals?: ArrayLike<number>;
  readonly flat?: boolean;
  readonly srgbGradients?: boolean;
  readonly colors?: ArrayLike<number>;
  readonly alphas?: ArrayLike<number>;
  readonly uvs?: readonly ArrayLike<number>[];
  readonly tangents?: ArrayLike<number>;
  readonly lines?: ArrayLike<number>;
  readonly points?: ArrayLike<number>;
}

export interface Part {
  readonly mesh: MeshArrays;
  /** Parts of one name make one object. A part with no name is an object by itself. */
  readonly name?: string;
  readonly transform?: Mat4;
  readonly material?: Material;
  readonly binding?: Binding;
}

interface PackedMesh {
  readonly mesh: Mesh;
  /** What was subtracted from the positions. */
  readonly origin?: Vec3;
}

/** A mesh this many of its own sizes from the origin would lose four bits or more in float32. */
const FAR_AWAY = 16;

/**
 * Builds and checks a scene. Arrays that already have a `Mesh`'s types are used as they are, not copied; parts that
 * name the same mesh share it.
 */
export function createScene(parts: readonly Part[], options: Omit<Scene, 'objects' | 'instances'> = {}): Scene {
  return runStepsSync(createSceneInSteps(parts, options));
}

export function* createSceneInSteps(
  parts: readonly Part[],
  options: Omit<Scene, 'objects' | 'instances'>,
): Steps<Scene> {
  if (!Array.isArray(parts as unknown) || !parts.every((part) => part?.mesh?.positions?.length >= 0)) {
    throw new ZbError('invalid-scene', 'Give a list of parts, each with a mesh that has positions.');
  }
  const packed = new Map<MeshArrays, PackedMesh>();
  const objectIds = new Map<string | number, number>();
  const objects: { name: string }[] = [];

  // Parts in world coordinates may share seams, which stay closed only if they are all rounded alike.
  const worldOrigin = yield* distantCentre(parts.filter((part) => !part.transform).map((part) => part.mesh));

  const instances: Instance[] = [];
  const [pool, unmoved] = [new MatrixPool(), identity()];
  for (const [index, { mesh: arrays, name, transform, material, binding }] of parts.entries()) {
    const object = objectIds.get(name ?? index) ?? objects.push({ name: name ?? `object ${objects.length + 1}` });
    objectIds.set(name ?? index, object);
    const { mesh, origin } =
      packed.get(arrays) ??
      (yield* packMesh(arrays, objects[object - 1].name, transform ? yield* distantCentre([arrays]) : worldOrigin));
    packed.set(arrays, { mesh, origin });
    // One of another length is left for the check to refuse.
    const placed = !transform || transform.length === 16 ? pool.copy(transform || unmoved) : transform;
    const instance = {
      mesh,
      transform: origin && placed.length === 16 ? translate(placed, origin) : placed,
      object,
      material,
    };
    // A deformer has positions of its own, which were not recentred.
    const offset =
      origin && binding && !binding.deformer ? translate(binding.offset ?? identity(), origin) : binding?.offset;
    instances.push(binding ? { ...instance, binding: { ...binding, offset } } : instance);
    yield;
  }

  const scene = { ...options, objects, instances };
  yield* checkSceneInSteps(scene);
  return scene;
}

function* packMesh(arrays: MeshArrays, name: string, centre: Vec3 | undefined): Steps<PackedMesh> {
  const { positions, indices, normals, colors, lines, points } = arrays;
  const vertexCount = Math.floor(positions.length / 3);
  if (arrays.uvs !== undefined && !Array.isArray(arrays.uvs as unknown)) {
    throw new ZbError(
      'invalid-scene',
      `Object ${JSON.stringify(name)}: uvs must be a list of arrays, one for each set.`,
    );
  }
  const origin = positions instanceof Float32Array ? undefined : centre;
  const uvs = [];
  for (const set of arrays.uvs ?? []) uvs.push(set && (yield* asFloats(set)));
  const mesh = {
    positions: yield* origin ? recentre(positions, origin) : asFloats(positions),
    indices: yield* indices
      ? asIndices(name, indices, vertexCount)
      : fillInSteps(new Uint32Array(lines || points ? 0 : vertexCount), (i) => i),
    normals: normals && (yield* asFloats(normals)),
    ...(arrays.flat && { flat: true }),
    ...(arrays.srgbGradients && { srgbGradients: true }),
    colors: colors && (yield* asFloats(colors)),
    alphas: arrays.alphas && (yield* asFloats(arrays.alphas)),
    uvs: arrays.uvs && uvs,
    tangents: arrays.tangents && (yield* asFloats(arrays.tangents)),
    lines: lines && (yield* asIndices(name, lines, vertexCount)),
    points: points && (yield* asIndices(name, points, vertexCount)),
  };
  return { mesh, origin };
}

function* asIndices(name: string, values: ArrayLike<number>, vertexCount: number): Steps<Uint32Array> {
  if (values instanceof Uint32Array) return values;
  // Narrowing would turn −1 or 1.5 into some other index.
  yield* checkIndices(name, values, vertexCount);
  return yield* copyInto(new Uint32Array(values.length), values);
}

function* asFloats(values: ArrayLike<number>): Steps<Float32Array> {
  return values instanceof Float32Array ? values : yield* copyInto(new Float32Array(values.length), values);
}

/** The middle of the vertices that are used and have yet to be narrowed, if it is far from the origin. */
function* distantCentre(meshes: readonly MeshArrays[]): Steps<Vec3 | undefined> {
  const seen = new Set<MeshArrays>();
  const [min, max] = [Infinity, -Infinity].map((value) => Float64Array.of(value, value, value));
  for (const mesh of meshes) {
    const { positions, indices, lines, points } = mesh;
    if (positions instanceof Float32Array || seen.has(mesh)) continue;
    seen.add(mesh);
    for (const used of indices || lines || points ? [indices ?? [], lines ?? [], points ?? []] : [undefined]) {
      yield* inPieces(used?.length ?? positions.length / 3, (start, end) => {
        for (let i = start; i < end; i++) {
          for (let axis = 0, at = 3 * (used ? used[i] : i); axis < 3; axis++, at++) {
            if (positions[at] < min[axis]) min[axis] = positions[at];
            if (positions[at] > max[axis]) max[axis] = positions[at];
          }
        }
      });
    }
    yield;
  }
  const size = Math.max(0, ...max.map((value, axis) => value - min[axis]));
  const centre: Vec3 = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2];
  return Math.max(...centre.map(Math.abs)) > FAR_AWAY * size ? centre : undefined;
}

function* recentre(positions: ArrayLike<number>, origin: Vec3): Steps<Float32Array> {
  const out = new Float32Array(positions.length);
  yield* inPieces(out.length, (start, end) => {
    for (let i = start; i < end; i++) out[i] = positions[i] - origin[i % 3];
  });
  return out;
}
