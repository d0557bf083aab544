import type { Visibility } from '@zb/geometry';
import { colorDepth, objectIds } from '@zb/shading';
import { findNormals } from '@zb/shading/internal';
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
  { pose, view, stored, signal }: Subject,
  visibility: Visibility,
  wanted: readonly OutputName[],
): Promise<Partial<Outputs>> {
  const { width, height } = view;
  const maps: { -readonly [Key in OutputName]?: Outputs[Key] } = {};
  if (wanted.includes('depth')) maps.depth = { width, height, data: visibility.depth.slice() };
  if (wanted.includes('objects')) maps.objects = { width, height, data: objectIds(pose.scene, visibility.ids) };
  if (wanted.includes('faces')) maps.faces = { width, height, data: visibility.ids.slice() };
  if (wanted.includes('normals') && stored) {
    maps.normals = {
      width,
      height,
      data: await findNormals(stored.kernel, view, addressOf(arena, visibility.ids), signal),
    };
  }
  return maps;
}
