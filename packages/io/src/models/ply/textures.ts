import type { MeshArrays, Part } from '@zb/geometry';
import { inPieces, runSteps, someInSteps, type Steps } from '@zb/geometry/internal';
import { quotePath } from '../../quote';
import { copyOfIndices, gatherGroups } from '../assemble';
import { IndexList } from '../lists';
import { pathsFor } from '../side-files';
import type { Source } from '../source';
import type { TextureLoader } from '../textures/loader';
import { VertexTable } from '../vertex-table';

/** Faces that change their image more often than this are gathered by image, since each stretch is an instance. */
const MAX_STRETCHES = 1024;

/** Lays on the images that the header names. `imageNumbers` has MeshLab's `texnumber` for each triangle, or is empty. */
export async function texturedParts(
  source: Source,
  mesh: MeshArrays,
  names: readonly string[],
  imageNumbers: Uint32Array,
  textures: TextureLoader,
): Promise<Part[]> {
  const links = names.map((name) => ({
    name: quotePath(name),
    from: pathsFor(name.replace('<this>', () => source.stem)),
  }));
  const isMixed =
    mesh.uvs &&
    links.length > 1 &&
    (await runSteps(
      someInSteps(imageNumbers, (number) => number !== imageNumbers[0]),
      source.signal,
    ));
  const pieces = isMixed
    ? await runSteps(piecesOf(mesh, imageNumbers, links.length), source.signal)
    : [{ mesh, image: links.length > 1 ? (imageNumbers[0] ?? 0) : 0 }];
  const wanted = mesh.uvs && textures.wants(false) ? pieces.flatMap(({ image }) => links[image] ?? []) : [];
  const images = await textures.load(wanted, links);
  const materials = links.map((link) => images.get(link)).map((image) => image && { colorMap: { image } });
  // Scans that hold colours as well have the same in each, so the two are not multiplied.
  return pieces.map(({ mesh, image }) => ({
    name: source.stem,
    mesh: materials[image] ? { ...mesh, colors: undefined } : mesh,
    material: materials[image],
  }));
}

/** A number that names no image becomes `imageCount`. */
function* piecesOf(
  mesh: MeshArrays,
  imageNumbers: Uint32Array,
  imageCount: number,
): Steps<{ mesh: MeshArrays; image: number }[]> {
  const { positions, normals, colors, indices = [], lines, points } = mesh;
  const imageOf = (triangle: number): number => Math.min(imageNumbers[triangle], imageCount);
  let [changes, stretch] = [0, 0];
  yield* inPieces(imageNumbers.length, (start, end) => {
    for (let triangle = start; triangle < end; triangle++) if (imageOf(triangle) !== imageOf(triangle - 1)) changes++;
  });
  const groups = new Map<number, { image: number; corners: IndexList }>();
  yield* inPieces(imageNumbers.length, (start, end) => {
    for (let triangle = start; triangle < end; triangle++) {
      const image = imageOf(triangle);
      if (image !== imageOf(triangle - 1)) stretch++;
      const key = changes > MAX_STRETCHES ? image : stretch;
      let group = groups.get(key);
      if (!group) groups.set(key, (group = { image, corners: new IndexList() }));
      for (let i = 3 * triangle; i < 3 * triangle + 3; i++) group.corners.push(indices[i]);
    }
  });

  const table = new VertexTable(positions.length / 3);
  const pieces = [];
  for (const { image, corners } of groups.values()) {
    yield* table.clear();
    const indices = yield* copyOfIndices(yield* table.renumber(corners.view()));
    const pick = (values: ArrayLike<number>, width: number): Steps<ArrayLike<number>> =>
      gatherGroups(values as Float32Array | Float64Array, table.positions.view(), width);
    const attributes = {
      normals: normals && (yield* pick(normals, 3)),
      colors: colors && (yield* pick(colors, 3)),
      uvs: mesh.uvs && [yield* pick(mesh.uvs[0], 2)],
    };
    pieces.push({ image, mesh: { positions: yield* pick(positions, 3), indices, ...attributes } });
    yield;
  }
  return lines || points ? [...pieces, { image: imageCount, mesh: { ...mesh, indices: [] } }] : pieces;
}
