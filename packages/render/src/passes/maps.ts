import type { Visibility } from '@zb/geometry';
import { inPieces, runSteps } from '@zb/geometry/internal';
import { colorDepth } from '@zb/shading';
import { findNormals, objectIdsInSteps } from '@zb/shading/internal';
import type { Arena } from '@zb/runtime';
import { addressOf } from '../address';
import type { OutputName, Outputs } from '../options';
import type { Subject } from '../subject';

export const MAP_NAMES: readonly OutputName[] = ['depth', 'normals', 'objects', 'faces'];

/** Copies out of the visibility the maps that are wanted. */
export function mapsPass(
  arena: Arena,
  subject: Subject,
  visibility: Visibility,
  wanted: readonly OutputName[],
): Promise<Partial<Outputs>> {
  return subject.pass(
    'maps',
    () => makeMaps(arena, subject, visibility, wanted),
    ({ depth }) => depth && colorDepth(depth),
  );
}

async function makeMaps(
  arena: Arena,
  { prepared, view, stored, signal }: Subject,
  visibility: Visibility,
  wanted: readonly OutputName[],
): Promise<Partial<Outputs>> {
  const { width, height } = view;
  const maps: { -readonly [Key in OutputName]?: Outputs[Key] } = {};
  const copy = async <Out extends Float32Array | Uint32Array>(out: Out, name: 'depth' | 'ids'): Promise<Out> => {
    await runSteps(
      inPieces(out.length, (start, end) => out.set(visibility[name].subarray(start, end), start)),
      signal,
    );
    return out;
  };
  if (wanted.includes('depth'))
    maps.depth = { width, height, data: await copy(new Float32Array(width * height), 'depth') };
  if (wanted.includes('objects'))
    maps.objects = { width, height, data: await runSteps(objectIdsInSteps(prepared.faces, visibility), signal) };
  if (wanted.includes('faces'))
    maps.faces = { width, height, data: await copy(new Uint32Array(width * height), 'ids') };
  if (wanted.includes('normals') && stored) {
    maps.normals = {
      width,
      height,
      data: await findNormals(stored.kernel, view, addressOf(arena, visibility.ids), signal),
    };
  }
  return maps;
}
