import type { Mat4 } from '@zb/math';
import { isFiniteList } from '../camera/view';
import { ZbError } from '../error';
import { findInPieces, runStepsSync, type Steps } from '../steps';
import { ALPHA_MODES, MATERIAL_FACTORS, TEXTURE_SLOTS, WRAP_MODES, type Material } from './material';
import { faceCount, type Mesh, type Scene } from './scene';

/** Ids are compared as signed 32-bit integers. */
const MAX_FACES = 2 ** 31 - 1;

function fail(name: string, problem: string): never {
  throw new ZbError('invalid-scene', `Object ${JSON.stringify(name)}: ${problem}.`);
}

/** Throws unless every array of the scene has the right length, and every number is finite and in range. */
export function checkScene(scene: Scene): void {
  runStepsSync(checkSceneInSteps(scene));
}

export function* checkSceneInSteps(scene: Scene): Steps {
  if (!(Array.isArray(scene?.instances) && Array.isArray(scene.objects))) {
    throw new ZbError('invalid-scene', 'Give a Scene, such as createScene makes, or the `scene` of a model.');
  }
  const checked = new Set<Mesh | Material>();
  let faces = 0;
  for (let i = 0; i < scene.instances.length; i++) {
    const { mesh, transform, object, material } = scene.instances[i];
    const name = scene.objects[object - 1]?.name;
    if (name === undefined) {
      throw new ZbError(
        'invalid-scene',
        `An instance names object ${object}, but ids run from 1 to ${scene.objects.length}.`,
      );
    }
    if (!isAffine(transform))
      fail(name, 'its transform must be an affine, column-major matrix of 16 finite numbers, the last 1');
    const known = checked.size;
    if (!checked.has(mesh)) yield* checkMesh(name, mesh);
    if (material === null) fail(name, 'its material must be an object, or left out');
    if (material && !checked.has(material)) checkMaterial(name, material);
    checked.add(mesh).add(material ?? mesh);
    faces += faceCount(mesh);
    if (checked.size > known || i % 2 ** 15 === 0) yield;
  }
  if (faces > MAX_FACES) {
    throw new ZbError(
      'limit-exceeded',
      `The scene has ${faces} triangles, lines and points; the limit is ${MAX_FACES}.`,
    );
  }
}

export function isAffine(m: Mat4): boolean {
  if (m?.length !== 16 || m[3] !== 0 || m[7] !== 0 || m[11] !== 0 || !(Math.abs(m[15] - 1) <= 1e-9)) return false;
  for (let i = 0; i < 16; i++) if (!Number.isFinite(m[i])) return false;
  return true;
}

function* checkMesh(name: string, mesh: Mesh): Steps {
  const positions = mesh?.positions;
  if (!(positions instanceof Float32Array && mesh.indices instanceof Uint32Array)) {
    fail(name, 'positions must be a Float32Array and indices a Uint32Array; createScene converts other arrays');
  }
  for (const [key, group] of [
    ['positions', 3],
    ['indices', 3],
    ['lines', 2],
  ] as const) {
    const count = mesh[key]?.length ?? 0;
    if (count % group !== 0) fail(name, `${key} holds ${count} numbers, which is not a multiple of ${group}`);
  }
  const { normals, colors, alphas, tangents, uvs = [] } = mesh;
  const attributes: [key: string, values: Float32Array | undefined, perVertex: number][] = [
    ['positions', positions, 3],
    ['normals', normals, 3],
    ['colors', colors, 3],
    ['alphas', alphas, 1],
    ['tangents', tangents, 4],
    ...uvs.map((values, set): [string, Float32Array, number] => [`uvs[${set}]`, values, 2]),
  ];
  for (const [key, values, perVertex] of attributes) {
    if (!values) continue;
    if (3 * values.length !== perVertex * positions.length) {
      fail(
        name,
        `${key} holds ${values.length} numbers, but there are ${positions.length / 3} vertices of ${perVertex} each`,
      );
    }
    const bad = yield* findInPieces(values.length, (start, end) => firstNonFinite(values, start, end));
    if (bad >= 0) fail(name, `${key}[${bad}], of vertex ${Math.floor(bad / perVertex)}, is ${values[bad]}`);
  }
  for (const indices of [mesh.indices, mesh.lines, mesh.points]) {
    if (indices) yield* checkIndices(name, indices, positions.length / 3);
  }
}

function checkMaterial(name: string, material: Material): void {
  const checkNumbers = (key: string, values: readonly number[] | undefined, length: number): void => {
    if (values !== undefined && !isFiniteList(values, length))
      fail(name, `its material's ${key} must be ${length} finite number(s)`);
  };
  const checkWord = (key: string, word: string | undefined, words: readonly string[]): void => {
    if (word !== undefined && !words.includes(word))
      fail(name, `its material's ${key} must be one of ${words.join(', ')}`);
  };
  checkWord('alphaMode', material.alphaMode, ALPHA_MODES);
  // A material states few of its many fields, and a scene may have a material for each instance.
  for (const key in material) {
    const standard = MATERIAL_FACTORS[key as keyof typeof MATERIAL_FACTORS];
    const value = material[key as keyof typeof MATERIAL_FACTORS];
    if (typeof standard === 'number') checkNumbers(key, [(value ?? 0) as number], 1);
    else if (Array.isArray(standard)) checkNumbers(key, value as readonly number[] | undefined, standard.length);
    const slot = key as (typeof TEXTURE_SLOTS)[number];
    const texture = !standard && TEXTURE_SLOTS.includes(slot) && material[slot];
    if (!texture) continue;
    if (!texture.image?.data) fail(name, `its material's ${slot} must have an image: { width, height, data }`);
    const { width, height, data } = texture.image;
    if (![width, height].every((side) => Number.isInteger(side) && side > 0) || data.length !== width * height * 4) {
      fail(
        name,
        `its material's ${slot} must have four bytes for each of ${width}×${height} pixels, not ${data.length} in all`,
      );
    }
    checkNumbers(`${slot}.transform`, texture.transform, 6);
    for (const key of ['wrapU', 'wrapV'] as const) checkWord(`${slot}.${key}`, texture[key], WRAP_MODES);
  }
}

export function* checkIndices(name: string, indices: ArrayLike<number>, vertexCount: number): Steps {
  const bad = yield* findInPieces(indices.length, (start, end) =>
    indices instanceof Uint32Array
      ? firstTooLarge(indices, vertexCount, start, end)
      : firstNonIndex(indices, vertexCount, start, end),
  );
  if (bad >= 0) fail(name, `index ${bad} is ${indices[bad]}, but its ${vertexCount} vertices are numbered from 0`);
}

function firstNonIndex(values: ArrayLike<number>, count: number, start: number, end: number): number {
  for (let i = start; i < end; i++) if (values[i] >>> 0 !== values[i] || values[i] >= count) return i;
  return -1;
}

/** `firstNonIndex` takes any list, and is several times slower for it. */
function firstTooLarge(indices: Uint32Array, count: number, start: number, end: number): number {
  for (let i = start; i < end; i++) if (indices[i] >= count) return i;
  return -1;
}

function firstNonFinite(values: Float32Array, start: number, end: number): number {
  for (let i = start; i < end; i++) if (!Number.isFinite(values[i])) return i;
  return -1;
}
