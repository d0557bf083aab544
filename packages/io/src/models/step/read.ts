// STEP, ISO 10303-21.

import type { Part, Scene } from '@zb/geometry';
import { runSteps, type Steps } from '@zb/geometry/internal';
import { srgbToLinear } from '@zb/math';
import { asUtf8, decodeText } from '../../text';
import { DEFAULT_GREY } from '../attributes';
import { refuseEmpty } from '../graph/builder';
import { linearColor } from '../graph/surface';
import { refuseImpostor } from '../impostors';
import { sceneOfObjects, type NamedParts } from '../objects';
import type { Source } from '../source';
import { tessellate, type Assembly, type OcctFiles, type Solid } from './occt';

const PIECE_BYTES = 2 ** 20;
/** Longer than any keyword that is sought. */
const OVERLAP = 64;

export async function readStep(source: Source, files: OcctFiles | undefined): Promise<Scene> {
  refuseImpostor(source);
  const text = await runSteps(asUtf8(source.bytes), source.signal);
  const bytes = text[0] === 0xef ? text.subarray(3) : text;
  const stated = await runSteps(survey(source, bytes), source.signal);
  const { root, solids, remarks } = await tessellate(source, bytes, files);
  if (!root || !solids) source.fail('malformed-file', 'data', 'it is damaged, or is not as STEP lays it out');

  // Open CASCADE passes over what it cannot read or mesh, and calls the rest a success.
  const faces = solids.flatMap((solid) => solid.faces);
  const meshed = faces.filter(({ first, last }) => last >= first).length;
  const lost = Math.max(stated.faces, faces.length) - meshed;
  const hasFaults = remarks.some((line) => /\bERR\b/.test(line));
  if (lost > 0 && hasFaults)
    source.fail(
      'malformed-file',
      'data',
      `some of its records are damaged or missing, so ${lost} of its faces cannot be made`,
    );
  if (meshed === 0 && stated.namesFiles)
    source.fail('empty-scene', 'data', 'this is an assembly whose parts are in other files. Export it as one file');
  if (meshed === 0) refuseEmpty(source);
  if (lost > 0) source.warn(() => 'data', `${lost} of its faces could not be meshed, and are left out`);
  if (hasFaults) source.warn(() => 'data', 'some of its records are damaged or missing, and are passed over');
  if (stated.namesFiles) source.warn(() => 'data', 'it names other files, and any parts in those are left out');
  source.limit(
    'triangles',
    solids.reduce((sum, { indices }) => sum + indices.length / 3, 0),
    'data',
  );
  source.limit('instances', solids.length, 'data');
  const objects = await runSteps(objectsOf(root, solids, source.stem), source.signal);
  return runSteps(sceneOfObjects(source, objects, { up: [0, 0, 1], metresPerUnit: 0.001 }), source.signal);
}

/** Checks that the file is whole, and counts the faces that it states. */
function* survey(source: Source, bytes: Uint8Array): Steps<{ faces: number; namesFiles: boolean }> {
  if (!/ISO-10303-21\s*;/i.test(decodeText(bytes.subarray(0, 4096))))
    source.fail('malformed-file', 'line 1', 'a STEP file must start with "ISO-10303-21;"');
  const found = { faces: 0, namesFiles: false, ends: false };
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    const piece = bytes.subarray(at, at + PIECE_BYTES + OVERLAP);
    // One character for each byte, so that a keyword in the overlap is counted once.
    const text = new TextDecoder().decode(piece.map((byte) => byte & 0x7f));
    for (const { index } of text.matchAll(/=\s{0,8}(ADVANCED_FACE|FACE_SURFACE)\s{0,8}\(/gi))
      if (index < PIECE_BYTES) found.faces++;
    found.namesFiles ||= /=\s{0,8}DOCUMENT_FILE\s{0,8}\(/i.test(text);
    found.ends ||= /END-ISO-10303-21/i.test(text);
    yield;
  }
  if (!found.ends) source.truncated(`byte ${source.bytes.length}`, 'it does not end with "END-ISO-10303-21;"');
  return found;
}

function* objectsOf(
  { name, meshes, children }: Assembly,
  solids: readonly Solid[],
  outer: string,
  objects: NamedParts[] = [],
): Steps<NamedParts[]> {
  // Open CASCADE calls what has no name by its kind, or after itself.
  const nameOr = (own: string, other: string): string =>
    /^(|SOLID|SHELL|COMPOUND|Open CASCADE STEP translator.*)$/.test(own) ? other : own;
  for (const solid of meshes.map((index) => solids[index])) {
    if (solid.indices.length > 0)
      objects.push({ name: nameOr(solid.name, nameOr(name, outer)), parts: [partOf(solid)] });
    yield;
  }
  for (const child of children) yield* objectsOf(child, solids, nameOr(name, outer), objects);
  return objects;
}

/** Faces share no vertices, so their colours can be the vertices', and a solid stays one mesh. */
function partOf({ color, faces, positions, normals, indices }: Solid): Part {
  const mesh = { positions, normals, indices };
  const paints = faces.map((face) => face.color ?? color);
  const [paint] = paints;
  if (paints.every((each) => String(each) === String(paint)))
    return { mesh, material: paint && { color: linearColor(paint, false) } };
  const colors = new Float32Array(positions.length);
  faces.forEach(({ first, last }, face) => {
    const linear = linearColor(paints[face] ?? [srgbToLinear(DEFAULT_GREY)], false);
    for (let corner = 3 * first; corner < 3 * last + 3; corner++) colors.set(linear, 3 * indices[corner]);
  });
  return { mesh: { ...mesh, colors } };
}
