import { ZbError, type Mesh, type Scene } from '@zb/geometry';
import { transformPoint } from '@zb/math';
import { zipSync } from 'fflate';
import { readModel, type Model } from '../src';

export type Contents = string | Uint8Array;

export function toBytes(contents: Contents): Uint8Array {
  return typeof contents === 'string' ? new TextEncoder().encode(contents) : contents;
}

export function join(...pieces: Contents[]): Uint8Array {
  return Uint8Array.from(pieces.flatMap((piece) => [...toBytes(piece)]));
}

export function read(name: string, contents: Contents): Promise<Model> {
  return readModel(toBytes(contents), { name });
}

export async function readMesh(name: string, contents: Contents): Promise<Mesh> {
  return (await read(name, contents)).scene.instances[0].mesh;
}

/** "code: message" of the ZbError that a promise rejects with. */
export async function failure(promise: Promise<unknown>): Promise<string> {
  try {
    await promise;
  } catch (error) {
    if (error instanceof ZbError) return `${error.code}: ${error.message}`;
    throw error;
  }
  throw new Error('Expected a ZbError, but nothing failed');
}

/** The triple of each corner of each triangle. */
export function perCorner({ indices }: Mesh, triples?: Float32Array): number[][] {
  return [...indices].map((index) => [...(triples ?? []).slice(3 * index, 3 * index + 3)]);
}

/** Every triangle's corners, in world space. */
export function worldCorners(scene: Scene): number[][] {
  return scene.instances.flatMap(({ mesh, transform }) =>
    perCorner(mesh, mesh.positions).map((corner) => [...transformPoint(transform, corner)]),
  );
}

/** Of each triangle as seen down the z axis; positive when counter-clockwise. */
export function signedAreas(scene: Scene): number[] {
  const corners = worldCorners(scene);
  return Array.from({ length: corners.length / 3 }, (_, i) => {
    const [a, b, c] = corners.slice(3 * i, 3 * i + 3);
    return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
  });
}

/** Linear light for the sRGB values 128/255 and 2/3. */
export const MID_GREY = 0.21586;
export const DEFAULT_GREY = 0.40198;

export function rounded(triples: number[][]): number[][] {
  return triples.map((triple) => triple.map((value) => Number(value.toFixed(5))));
}

/** A resolver over files in memory, which notes each path that it is asked for. */
export function resolverOf(files: Record<string, Contents>) {
  const asked: string[] = [];
  const resolve = async (path: string) => {
    asked.push(path);
    return Object.hasOwn(files, path) ? toBytes(files[path]) : undefined;
  };
  return { resolve, asked };
}

export function zipOf(files: Record<string, Contents>, level: 0 | 6 = 6): Uint8Array {
  const entries = Object.entries(files).map(([name, contents]) => [name, toBytes(contents)]);
  return zipSync(Object.fromEntries(entries), { level, mtime: '2020-01-01' });
}
